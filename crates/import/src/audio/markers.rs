//! The root and loop that a sampler's file states.

use spume_bank::Loop;

use crate::chunks::{Chunk, chunks, field};

#[derive(Default)]
pub struct Markers {
    pub root_key: Option<f64>,
    pub looped: Option<Loop>,
}

pub fn read(file: &[u8]) -> Markers {
    let body = file.get(12..).unwrap_or_default();
    let found: Vec<Chunk> = match file.first_chunk() {
        Some(b"RIFF" | b"RF64") => chunks(body, u32::from_le_bytes).filter(is_wanted).collect(),
        Some(b"FORM") => chunks(body, u32::from_be_bytes).filter(is_wanted).collect(),
        Some(b"fLaC") => kept_in_flac(&file[4..]),
        _ => Vec::new(),
    };
    let chunk = |id: &[u8; 4]| found.iter().find(|chunk| chunk.0 == id).map(|chunk| chunk.1);
    let (smpl, inst) = (chunk(b"smpl"), chunk(b"INST"));
    Markers {
        root_key: smpl.and_then(smpl_root).or_else(|| inst_root(inst.or(chunk(b"inst"))?)),
        looped: smpl.and_then(smpl_loop).or_else(|| inst_loop(inst?, chunk(b"MARK")?)),
    }
}

fn is_wanted(chunk: &Chunk) -> bool {
    matches!(chunk.0, b"smpl" | b"inst" | b"INST" | b"MARK")
}

/// The chunks of the original that `flac --keep-foreign-metadata` stores in application blocks.
fn kept_in_flac(mut blocks: &[u8]) -> Vec<Chunk<'_>> {
    let mut found = Vec::new();
    while let Some((&[kind, a, b, c], rest)) = blocks.split_first_chunk()
        && let Some((body, rest)) = rest.split_at_checked(u32::from_be_bytes([0, a, b, c]) as usize)
    {
        match (kind & 127, body.split_first_chunk()) {
            (2, Some((b"riff", kept))) => found.extend(chunks(kept, u32::from_le_bytes).next()),
            (2, Some((b"aiff", kept))) => found.extend(chunks(kept, u32::from_be_bytes).next()),
            _ => {}
        }
        blocks = if kind & 128 == 0 { rest } else { &[] };
    }
    found
}

/// Programs that know no root write 0.
fn stated_key(key: u32) -> Option<f64> {
    (1..=127).contains(&key).then_some(key.into())
}

fn smpl_root(smpl: &[u8]) -> Option<f64> {
    let word = |offset| field(smpl, offset).map(u32::from_le_bytes);
    Some(stated_key(word(12)?)? + f64::from(word(16)?) / 2f64.powi(32))
}

fn smpl_loop(smpl: &[u8]) -> Option<Loop> {
    let word = |offset| field(smpl, offset).map(|bytes| u32::from_le_bytes(bytes) as usize);
    word(28).filter(|&loops| loops > 0)?;
    Some(Loop { start: word(44)?, end: word(48)?.saturating_add(1), alternating: word(40)? == 1 })
}

/// Both WAV's `inst` and AIFF's `INST` give the cents by which to raise the sound in playing it.
fn inst_root(inst: &[u8]) -> Option<f64> {
    let [key, cents] = field(inst, 0)?;
    Some(stated_key(key.into())? - f64::from(cents as i8) / 100.0)
}

/// The sustain loop, or else the release loop.
fn inst_loop(inst: &[u8], mark: &[u8]) -> Option<Loop> {
    [8, 14].into_iter().find_map(|offset| {
        let mode = field(inst, offset).map(u16::from_be_bytes).filter(|&mode| mode != 0)?;
        let position = |at| marker_position(mark, field(inst, offset + at)?);
        Some(Loop { start: position(2)?, end: position(4)?, alternating: mode == 2 })
    })
}

fn marker_position(mark: &[u8], id: [u8; 2]) -> Option<usize> {
    let mut offset = 2;
    while field(mark, offset)? != id {
        // The name has a length byte, and is padded to an even size.
        offset += 6 + (usize::from(*mark.get(offset + 6)?) + 1).next_multiple_of(2);
    }
    Some(u32::from_be_bytes(field(mark, offset + 2)?) as usize)
}
