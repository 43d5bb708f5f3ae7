//! SPU-ADPCM with little or no header: raw files, a VB without its VH, and `APCM`.

use spume_spu::RATE_HZ;
use spume_spu::adpcm::{BLOCK_BYTES, Block};

use crate::sample::{is_end, is_filling, is_plausible, through_first_end};
use crate::{Error, Reader, Result, SAMPLE_RATES_HZ, Sample};

pub const APCM_MAGIC: &[u8; 4] = b"APCM";
/// `APCM` gives a pitch register of the PS2, whose chip runs at this rate.
const PS2_RATE_HZ: u64 = 48_000;

/// Whether all of `bytes` is ADPCM, with enough variety that other data would not pass by chance.
pub fn detect(bytes: &[u8]) -> bool {
    let (blocks, _) = bytes.as_chunks();
    let sounding = || blocks.iter().filter(|block| !is_filling(block));
    // Quiet PCM and sparse tables pass as blocks too, but as ones with no filter and no shift.
    let shifted = sounding().filter(|block| block[0] != 0).count();
    blocks.iter().all(is_plausible) && shifted >= 2 && 2 * shifted > sounding().count()
}

/// Splits at end flags. There is no rate to read, so each sample gets 44.1 kHz.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Sample>> {
    let (blocks, _) = bytes.as_chunks();
    if !is_mostly_plausible(blocks) {
        return Err(Error::malformed("not SPU-ADPCM"));
    }
    let mut pieces = Vec::new();
    for mut piece in blocks.split_inclusive(is_end) {
        // Some encoders leave the flags off the spare block that follows an end.
        if let [first, rest @ ..] = piece
            && !pieces.is_empty()
            && is_filling(first)
            && first[2] != 0
        {
            piece = rest;
        }
        if !piece.iter().all(is_filling) {
            pieces.push(piece);
        }
    }
    let sample = |name: String, piece: &[Block]| Sample::new(name, piece.concat(), RATE_HZ);
    match pieces[..] {
        [] => Err(Error::malformed("it holds only silence")),
        [only] => Ok(vec![sample(name.into(), only)]),
        _ => Ok((1..).zip(pieces).map(|(n, piece)| sample(format!("{name} {n}"), piece)).collect()),
    }
}

/// Reads the `.adp` of PS2 homebrew, whose channels lie one after another, and counts its bytes.
pub fn parse_apcm(bytes: &[u8], name: &str) -> Result<(Vec<Sample>, usize)> {
    let mut reader = Reader::new(bytes);
    if reader.array()? != *APCM_MAGIC {
        return Err(Error::unrecognised("not an APCM file"));
    }
    let [_version, channel_count, _loops, _] = reader.array()?;
    let (pitch, frames) = (reader.u32_le()?, reader.u32_le()?);
    // The register was rounded down from a rate, most often a round one.
    let exact_hz = (u64::from(pitch) * PS2_RATE_HZ).div_ceil(4096);
    let round_hz = exact_hz.next_multiple_of(25);
    let rate_hz = if round_hz * 4096 / PS2_RATE_HZ == pitch.into() { round_hz } else { exact_hz };
    let rate_hz = u32::try_from(rate_hz).ok().filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz));
    let (Some(rate_hz), 1..=2) = (rate_hz, channel_count) else {
        return Err(Error::malformed("the APCM header's pitch or channel count is impossible"));
    };
    let mut channels = Vec::new();
    for _ in 0..channel_count {
        let mut blocks = through_first_end(reader.rest());
        if !blocks.last().is_some_and(is_end) {
            blocks = &blocks[..blocks.len().min((frames as usize).div_ceil(28))];
        }
        if blocks.is_empty() || !is_mostly_plausible(blocks) {
            return Err(Error::malformed("the APCM file is damaged or cut off"));
        }
        reader.skip(size_of_val(blocks))?;
        if reader.rest().first_chunk().is_some_and(|block| is_end(block) && is_filling(block)) {
            reader.skip(BLOCK_BYTES)?;
        }
        channels.push(blocks.to_vec());
    }
    Ok((channel_samples(channels, name, rate_hz), reader.position()))
}

/// A few odd blocks are a blemish, which the chip plays. More would be loud noise.
pub(crate) fn is_mostly_plausible<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> bool {
    // Up to a quarter may be odd.
    blocks.into_iter().map(|block| if is_plausible(block) { 1 } else { -3 }).sum::<i64>() >= 0
}

pub(crate) fn channel_samples(channels: Vec<Vec<Block>>, name: &str, rate_hz: u32) -> Vec<Sample> {
    let count = channels.len();
    let sample = |(index, blocks): (usize, Vec<Block>)| {
        let name = match count {
            1 => name.to_owned(),
            2 => format!("{name} {}", ["L", "R"][index]),
            _ => format!("{name} {}", index + 1),
        };
        Sample::new(name, blocks.into_flattened(), rate_hz)
    };
    channels.into_iter().enumerate().map(sample).collect()
}
