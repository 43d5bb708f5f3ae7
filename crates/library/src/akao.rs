//! Square's AKAO sample sets: a record an instrument, then the ADPCM that the records point into.
//!
//! ```text
//! 00 "AKAO" | 06 zero (a song's length) | 10 sound RAM address | 14 ADPCM bytes
//! 18 first instrument | 1C count (late) or end (early) | 40 records
//! ```
//!
//! Final Fantasy VII keeps early records in INSTR.DAT, and the ADPCM in INSTR.ALL after its address
//! and size.

use std::collections::BTreeMap;
use std::sync::Arc;

use spume_bank::sample::{is_end, is_filling, is_plausible, through_first_end};
use spume_bank::{
    Bank, Error, FIRST_KIT, Program, Reader, Result, Root, Sample, Sound, Tone, Tuning,
};
use spume_spu::adpcm::{BLOCK_BYTES, FLAG_END, FLAG_REPEAT};
use spume_spu::{Adsr, PITCH_UNITY, RAM_BYTES, RATE_HZ, Slope};

pub const MAGIC: &[u8; 4] = b"AKAO";
/// The first address of sound RAM that is free for samples. Both INSTR files begin with it.
pub const INSTR_ADDRESS: &[u8; 4] = &0x1010_u32.to_le_bytes();
pub const INSTR_TABLE_BYTES: usize = 128 * WIDE_RECORD_BYTES;
pub const INSTR_BODY_AT: usize = 0x10;
/// No set is longer.
pub const MAX_BYTES: usize = RECORDS_AT + MAX_INSTRUMENTS * WIDE_RECORD_BYTES + RAM_BYTES;
/// Enough of a set, or of either INSTR file, for the functions that only look at its start.
pub const HEAD_BYTES: usize = 0x80;

const RECORDS_AT: usize = 0x40;
const WIDE_RECORD_BYTES: usize = 64;
const MAX_INSTRUMENTS: usize = 256;
const INSTR2_FIRST_INSTRUMENT: usize = 53;
/// The key of the first of a wide record's twelve pitches.
const PITCH_TABLE_KEY: f64 = 72.0;

#[derive(Clone, Copy)]
enum Dialect {
    /// 64-byte records with sound RAM addresses and a table of pitches.
    Early,
    /// Another Mind's: offsets as in a late set, and a table of pitches.
    Hybrid,
    /// 16-byte records with offsets, a root key and a fine tuning.
    Late,
}

struct Record {
    start: usize,
    repeat: usize,
    /// The key that plays the sample at 44.1 kHz.
    unity_key: f64,
    adsr: Adsr,
}

/// One way to read a set. The header does not say which is right.
struct Reading<'a> {
    dialect: Dialect,
    records: &'a [u8],
    first_instrument: usize,
    /// What the records call the first byte of `adpcm`.
    address: usize,
    adpcm: &'a [u8],
}

struct Header {
    address: usize,
    adpcm_bytes: usize,
    first_instrument: usize,
    count_or_end: usize,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let word = |at| Reader::at(bytes, at).u32_le().map(|word| word as usize);
        let header = Self {
            address: word(0x10)?,
            adpcm_bytes: word(0x14)?,
            first_instrument: word(0x18)?,
            count_or_end: word(0x1C)?,
        };
        let is_set = bytes.starts_with(MAGIC)
            && Reader::at(bytes, 6).u16_le()? == 0
            && (BLOCK_BYTES..=RAM_BYTES).contains(&header.adpcm_bytes)
            && header.first_instrument < MAX_INSTRUMENTS
            && [0, header.address].contains(&word(RECORDS_AT)?);
        if is_set { Ok(header) } else { Err(Error::unrecognised("not an AKAO sample set")) }
    }
}

/// Whether `bytes` begin as a sample set does. Songs have the same magic.
pub fn detect(bytes: &[u8]) -> bool {
    Header::parse(bytes).is_ok()
}

/// Reads a set at the start of a longer buffer, and counts its bytes.
pub fn parse(bytes: &[u8], name: &str) -> Result<(Bank, usize)> {
    let Header { address, adpcm_bytes, first_instrument, count_or_end } = Header::parse(bytes)?;
    let early_count = |end: usize| end.saturating_sub(first_instrument);
    let guesses = [
        (Dialect::Late, count_or_end, 0),
        (Dialect::Hybrid, count_or_end, 0),
        // SaGa Frontier's driver takes the end to be 128, whatever is written.
        (Dialect::Early, early_count(128), address),
        (
            Dialect::Early,
            early_count(if count_or_end == 0 { MAX_INSTRUMENTS } else { count_or_end }),
            address,
        ),
    ];
    let read = |(dialect, count, address): (Dialect, usize, usize)| {
        let mut reader = Reader::at(bytes, RECORDS_AT);
        let records = reader
            .take(Some(count).filter(|&count| count <= MAX_INSTRUMENTS)? * dialect.record_bytes())
            .ok()?;
        // A cut-off set fails here. Its samples are still found, without their tuning.
        let adpcm = reader.take(adpcm_bytes).ok()?;
        let (bank, fit) =
            Reading { dialect, records, first_instrument, address, adpcm }.bank(name)?;
        Some((fit, bank, reader.position()))
    };
    let best = guesses.into_iter().filter_map(read).max_by_key(|(fit, ..)| *fit);
    best.map(|(_, bank, used)| (bank, used))
        .ok_or_else(|| Error::malformed("the AKAO sample set is damaged or cut off"))
}

/// Whether `bytes` begin with an early record, as INSTR.DAT does.
pub fn is_instr_table(bytes: &[u8]) -> bool {
    Dialect::Early
        .record(bytes)
        .is_some_and(|record| record.start < RAM_BYTES && record.repeat < RAM_BYTES)
}

/// The length of an INSTR.ALL, if `bytes` begin as one does.
pub fn instr_body_bytes(bytes: &[u8]) -> Option<usize> {
    let mut reader = Reader::new(bytes);
    let (address, adpcm_bytes) = (reader.u32_le().ok()? as usize, reader.u32_le().ok()? as usize);
    let (blocks, _) = bytes.get(INSTR_BODY_AT..)?.as_chunks();
    let blocks = &blocks[..blocks.len().min(adpcm_bytes / BLOCK_BYTES).min(4)];
    let is_body = (0x1000..RAM_BYTES).contains(&address)
        && (BLOCK_BYTES..=RAM_BYTES).contains(&adpcm_bytes)
        && blocks.iter().all(is_plausible);
    is_body.then_some(INSTR_BODY_AT + adpcm_bytes)
}

/// Reads an INSTR.DAT with its INSTR.ALL.
pub fn read_instr(table: &[u8], body: &[u8], name: &str) -> Result<Bank> {
    let mismatch = || Error::malformed("the instrument table does not fit the samples");
    let end = instr_body_bytes(body).ok_or_else(mismatch)?;
    let is_second = name.eq_ignore_ascii_case("INSTR2") && is_instr_table(table);
    let reading = Reading {
        dialect: Dialect::Early,
        records: &table[..table.len().min(INSTR_TABLE_BYTES)],
        first_instrument: if is_second { INSTR2_FIRST_INSTRUMENT } else { 0 },
        address: Reader::new(body).u32_le()? as usize,
        adpcm: &body[INSTR_BODY_AT..end.min(body.len())],
    };
    reading.bank(name).map(|(bank, _)| bank).ok_or_else(mismatch)
}

impl Reading<'_> {
    /// The bank, and how well the records fit the ADPCM.
    fn bank(&self, name: &str) -> Option<(Bank, isize)> {
        let mut bank = Bank::new(name);
        let mut sample_indices = BTreeMap::new();
        let mut instruments = Vec::new();
        let (mut aligned, mut unreadable) = (0, 0);
        for (number, bytes) in
            (self.first_instrument..).zip(self.records.chunks_exact(self.dialect.record_bytes()))
        {
            let name = format!("Instrument {number}");
            let record = self.dialect.record(bytes);
            let Some((sample, record)) =
                record.and_then(|record| Some((self.sample(&record, &name)?, record)))
            else {
                unreadable += isize::from(bytes.iter().any(|&byte| byte != 0));
                continue;
            };
            let before = self.adpcm[..record.start - self.address].last_chunk();
            aligned += isize::from(before.is_none_or(|block| is_end(block) || is_filling(block)));
            let tuning = sample.tuning();
            let index = *sample_indices.entry((record.start, record.repeat)).or_insert_with(|| {
                bank.samples.push(Arc::new(sample));
                bank.samples.len() - 1
            });
            let tone = Tone { adsr: record.adsr, ..Tone::new(Sound::Sample(index), tuning) };
            instruments.push((number, Program::new(name, vec![tone])));
        }
        if 2 * aligned <= instruments.len() as isize {
            return None;
        }
        // A program change cannot reach the higher numbers.
        let keeps_numbers = instruments.iter().all(|(number, _)| *number < FIRST_KIT.into());
        for (index, (number, program)) in instruments.into_iter().enumerate() {
            bank.programs.insert(if keeps_numbers { number } else { index } as u8, program);
        }
        bank.validate().ok().map(|()| (bank, aligned - unreadable))
    }

    fn sample(&self, record: &Record, name: &str) -> Option<Sample> {
        let blocks_at = |address: usize| {
            let offset = address
                .checked_sub(self.address)
                .filter(|offset| offset.is_multiple_of(BLOCK_BYTES))?;
            let blocks = through_first_end(self.adpcm.get(offset..)?);
            (blocks.iter().all(is_plausible) && !blocks.iter().all(is_filling)).then_some(blocks)
        };
        let mut blocks = blocks_at(record.start)?.to_vec();
        let repeat_block = record.repeat.checked_sub(record.start).map(|bytes| bytes / BLOCK_BYTES);
        let repeat_block =
            repeat_block.filter(|&block| block < blocks.len()).unwrap_or(blocks.len());
        // The driver writes the repeat address itself, so an attack can lead into another's loop.
        if repeat_block == blocks.len()
            && let Some(last) =
                blocks.last_mut().filter(|last| last[1] & 7 == FLAG_END | FLAG_REPEAT)
            && let Some(sustain) = blocks_at(record.repeat)
        {
            last[1] &= !FLAG_END;
            blocks.extend(sustain);
        }
        let root = Some(Root { key: record.unity_key, guessed: false });
        Some(Sample { repeat_block, root, ..Sample::new(name, blocks.into_flattened(), RATE_HZ) })
    }
}

impl Dialect {
    fn record_bytes(self) -> usize {
        match self {
            Self::Early | Self::Hybrid => WIDE_RECORD_BYTES,
            Self::Late => 16,
        }
    }

    fn record(self, bytes: &[u8]) -> Option<Record> {
        let mut reader = Reader::new(bytes);
        let (start, repeat) = (reader.u32_le().ok()? as usize, reader.u32_le().ok()? as usize);
        let (unity_key, adsr) = match self {
            Self::Early => {
                let adsr = envelope(reader.array().ok()?);
                (table_unity_key(&mut reader, 1.0)?, adsr)
            }
            Self::Hybrid => (table_unity_key(&mut reader, 256.0)?, envelope(reader.array().ok()?)),
            Self::Late if bytes.iter().all(|&byte| byte == 0) => return None,
            Self::Late => {
                let (fine, root_key) = (reader.i16_le().ok()?, reader.i16_le().ok()?);
                // Fine tuning reaches an octave either way, in steps of frequency.
                let ratio = 1.0 + f64::from(fine) / if fine < 0 { 65_536.0 } else { 32_768.0 };
                let adsr = Adsr { adsr1: reader.u16_le().ok()?, adsr2: reader.u16_le().ok()? };
                (f64::from(root_key) - 12.0 * ratio.log2(), adsr)
            }
        };
        // A tuning cannot hold a key outside a byte.
        (Tuning::for_rate(RATE_HZ.into(), unity_key).unity_key() - unity_key)
            .abs()
            .lt(&1.0)
            .then_some(Record { start, repeat, unity_key, adsr })
    }
}

/// Reads an octave of pitch registers, each times `scale`. They must rise by semitones.
fn table_unity_key(reader: &mut Reader, scale: f64) -> Option<f64> {
    let mut keys = [0.0; 12];
    for (semitone, key) in (0..).zip(&mut keys) {
        let pitch = f64::from(reader.u32_le().ok().filter(|&pitch| pitch > 0)?) / scale;
        *key =
            PITCH_TABLE_KEY + f64::from(semitone) - 12.0 * (pitch / f64::from(PITCH_UNITY)).log2();
    }
    let mean = keys.iter().sum::<f64>() / 12.0;
    keys.iter().all(|key| (key - mean).abs() < 0.5).then_some(mean)
}

fn envelope(
    [attack, decay, level, sustain, release, attack_mode, sustain_mode, release_mode]: [u8; 8],
) -> Adsr {
    Adsr::default()
        .with_attack(Slope { rate: attack, exponential: attack_mode == 5 })
        .with_decay_rate(decay)
        .with_sustain_level(level)
        .with_sustain(Slope { rate: sustain, exponential: sustain_mode & 4 != 0 })
        .with_sustain_falling(sustain_mode & 2 != 0)
        .with_release(Slope { rate: release, exponential: release_mode == 7 })
}
