//! Reads a VH, and joins it to its bodies.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use spume_spu::adpcm::{BLOCK_BYTES, Block};
use spume_spu::{Adsr, RATE_HZ};

use super::{MAGIC, MODE_REVERB, NOISE_SAMPLE, PROGRAM_SLOTS, SIZE_ENTRIES};
use super::{SLOT_BYTES, TONE_BYTES, TONES_PER_PROGRAM};
use crate::sample::{is_end, is_filling, through_first_end};
use crate::{Bank, DEFAULT_ROOT_KEY, Error, Program, Reader, Result, Root, Sample, Sound, Span};
use crate::{Tone, Tuning, raw};

const LAST_VERSION: u32 = 0x20;
/// Earlier versions have half the program slots, and count sizes in 4 bytes, not 8.
const FIRST_LARGE_VERSION: u32 = 5;

#[derive(Clone, Debug)]
pub struct Header {
    header_bytes: usize,
    volume: u8,
    programs: BTreeMap<u8, Program>,
    /// Where each sample lies in the body.
    samples: Vec<Range<usize>>,
}

/// How tones name their samples and state their fine tuning.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// From 1, and in 128ths of a semitone.
    Sony,
    /// From 0, and in signed cents, as one modern converter has it.
    FromZero,
}

impl Header {
    /// Reads a VH at the start of a longer buffer. Program code that holds the magic is refused.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.array()? != *MAGIC {
            return Err(Error::unrecognised("not a VAB"));
        }
        let version = reader.u32_le()?;
        if version > LAST_VERSION {
            return Err(Error::malformed(format!("there is no VAB version {version:X}h")));
        }
        let large = version >= FIRST_LARGE_VERSION;
        let (slot_count, size_unit) =
            if large { (PROGRAM_SLOTS, 8) } else { (PROGRAM_SLOTS / 2, 4) };
        reader.skip(10)?;
        let (block_count, _tones) = (usize::from(reader.u16_le()?), reader.u16_le()?);
        // Sony's driver reads only the low byte of the count.
        let [sample_count, _, volume, ..] = reader.array::<10>()?;
        if block_count > slot_count {
            return Err(Error::malformed(format!(
                "the VAB claims {block_count} programs of {slot_count}"
            )));
        }
        let (slots, _) = reader.take(slot_count * SLOT_BYTES)?.as_chunks();
        let (tones, _) = reader.take(block_count * TONES_PER_PROGRAM * TONE_BYTES)?.as_chunks();
        let (sizes, _) = reader.take(2 * SIZE_ENTRIES)?.as_chunks();
        let (samples, dialect) = place_samples(sizes, size_unit, sample_count.into());
        if samples.iter().all(Range::is_empty) && block_count == 0 {
            return Err(Error::malformed("the VAB has no programs and no samples"));
        }
        let programs = read_programs(slots, tones, dialect, samples.len())?;
        Ok(Self { header_bytes: reader.position(), volume: volume.min(127), programs, samples })
    }

    /// The length of the VH.
    pub fn header_bytes(&self) -> usize {
        self.header_bytes
    }

    /// The length of the VB.
    pub fn body_bytes(&self) -> usize {
        self.samples.last().map_or(0, |last| last.end)
    }

    /// Where each sample lies in the body, empty ones too.
    pub fn sample_ranges(&self) -> &[Range<usize>] {
        &self.samples
    }

    pub fn programs(&self) -> &BTreeMap<u8, Program> {
        &self.programs
    }

    /// Whether the start of `body` has its end flags where this header's samples end. It tells
    /// a header's own body from others of the same size.
    pub fn fits(&self, body: &[u8]) -> bool {
        let ends_there = |range: &&Range<usize>| {
            let blocks = blocks_in(body, range);
            let played = through_first_end(blocks.as_flattened());
            played.last().is_some_and(is_end) && blocks[played.len()..].iter().all(is_filling)
        };
        // A ripped soundtrack has zeros in place of the samples that it does not play.
        let is_stored =
            |range: &&Range<usize>| blocks_in(body, range).iter().any(|block| *block != [0; _]);
        let stored = || self.samples.iter().filter(is_stored);
        body.len() >= self.body_bytes()
            && 2 * stored().filter(ends_there).count() > stored().count()
    }

    /// The bank that this header makes of the start of `body`.
    pub fn bank(&self, body: &[u8], name: &str) -> Result<Bank> {
        if body.len() < self.body_bytes() {
            let (has, needs) = (body.len(), self.body_bytes());
            return Err(Error::malformed(format!(
                "cut off: it has {has} of the bank's {needs} bytes of samples"
            )));
        }
        let played = self.samples.iter().map(|range| through_first_end(&body[range.clone()]));
        if !raw::is_mostly_plausible(played.flatten()) {
            return Err(Error::malformed("the bank's samples are damaged, or are not SPU-ADPCM"));
        }
        let mut bank =
            Bank { volume: self.volume, programs: self.programs.clone(), ..Bank::new(name) };
        for (index, range) in self.samples.iter().enumerate() {
            let adpcm = blocks_in(body, range).as_flattened().to_vec();
            let mut sample = Sample::new(format!("Sample {}", index + 1), adpcm, RATE_HZ);
            if let Some(tone) = bank.tones().find(|tone| tone.sound == Sound::Sample(index)) {
                set_rate_as_played(&mut sample, tone);
            }
            bank.samples.push(Arc::new(sample));
        }
        Ok(bank)
    }
}

fn blocks_in<'a>(body: &'a [u8], range: &Range<usize>) -> &'a [Block] {
    body.get(range.clone()).unwrap_or_default().as_chunks::<BLOCK_BYTES>().0
}

fn place_samples(sizes: &[[u8; 2]], unit: usize, count: usize) -> (Vec<Range<usize>>, Dialect) {
    let mut end = 0;
    let place = |size: &[u8; 2]| {
        let start = end;
        end += unit * usize::from(u16::from_le_bytes(*size));
        start..end
    };
    let mut entries: Vec<_> = sizes.iter().take(count + 1).map(place).collect();
    if !entries[0].is_empty() && entries[count].is_empty() {
        entries.pop();
        (entries, Dialect::FromZero)
    } else {
        entries.remove(0);
        (entries, Dialect::Sony)
    }
}

/// Tone blocks are packed: each belongs to the next slot that has tones.
fn read_programs(
    slots: &[[u8; SLOT_BYTES]],
    tones: &[[u8; TONE_BYTES]],
    dialect: Dialect,
    sample_count: usize,
) -> Result<BTreeMap<u8, Program>> {
    let used = (0..).zip(slots).filter(|(_, slot)| slot[0] != 0);
    let mut programs = BTreeMap::new();
    for ((number, &[count, volume, _, _, pan, ..]), block) in
        used.zip(tones.chunks(TONES_PER_PROGRAM))
    {
        let records = block.get(..count.into()).ok_or_else(|| {
            Error::malformed(format!(
                "program {number} claims {count} tones of {TONES_PER_PROGRAM}"
            ))
        })?;
        let tones = records.iter().filter_map(|record| read_tone(record, dialect, sample_count));
        let program = Program::new(format!("Program {number}"), tones.collect());
        programs.insert(number, Program { volume: volume.min(127), pan: pan.min(127), ..program });
    }
    Ok(programs)
}

/// Gives nothing for a tone that can never sound, such as one whose sample does not exist.
fn read_tone(record: &[u8; TONE_BYTES], dialect: Dialect, sample_count: usize) -> Option<Tone> {
    let [priority, mode, volume, pan, centre, shift, low, high, ..] = *record;
    let word = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
    let sound = match word(0x16) & 0xFF {
        NOISE_SAMPLE => Sound::Noise { clock: None },
        number => {
            let index = usize::from(number).checked_sub((dialect == Dialect::Sony).into())?;
            (index < sample_count).then_some(Sound::Sample(index))?
        }
    };
    let tuning = match dialect {
        Dialect::Sony => Tuning { centre, shift },
        Dialect::FromZero => {
            Tuning::for_rate(RATE_HZ.into(), f64::from(centre) - f64::from(shift as i8) / 100.0)
        }
    };
    (low <= 127).then(|| Tone {
        keys: Span { low, high: high.min(127) },
        volume: volume.min(127),
        pan: pan.min(127),
        priority: priority.min(127),
        reverb: mode & MODE_REVERB != 0,
        bend_down_semitones: record[0x0C].min(127),
        bend_up_semitones: record[0x0D].min(127),
        adsr: Adsr { adsr1: word(0x10), adsr2: word(0x12) },
        ..Tone::new(sound, tuning)
    })
}

/// A VAB stores no rates. Taking the tone's key nearest middle C as the root gives a drum or an
/// effect its natural speed in an audio player, and keeps any sample in tune in a sampler.
fn set_rate_as_played(sample: &mut Sample, tone: &Tone) {
    let unity_key = tone.tuning.unity_key();
    let key = DEFAULT_ROOT_KEY.max(tone.keys.low.into()).min(tone.keys.high.into());
    // From about 5.5 to 88 kHz, which any program opens.
    let key = key.clamp(unity_key.ceil() - 36.0, unity_key.floor() + 12.0);
    sample.rate_hz = (f64::from(RATE_HZ) * ((key - unity_key) / 12.0).exp2()).round() as u32;
    sample.root = Some(Root { key, guessed: false });
}
