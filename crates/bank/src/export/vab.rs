//! A bank as a version 7 VAB.

use std::collections::BTreeMap;

use super::losses::Losses;
use crate::vab::{MAGIC, MAX_BODY_BYTES, MAX_SAMPLES, MODE_REVERB, NOISE_SAMPLE, PROGRAM_SLOTS};
use crate::vab::{SIZE_ENTRIES, SLOT_BYTES, TONE_BYTES, TONES_PER_PROGRAM};
use crate::{Bank, Error, FIRST_KIT, Program, Result, Sound, Span, Tone};

const VERSION: u32 = 7;
const HEADER_BYTES: usize = 32;
/// Of tones that are layered by velocity, those that sound at this one are kept.
const KEPT_VELOCITY: u8 = 100;

pub struct Vab {
    pub header: Vec<u8>,
    pub body: Vec<u8>,
    pub notes: Vec<String>,
}

pub fn write(bank: &Bank) -> Result<Vab> {
    let mut notes = losses(bank);
    let programs = place_programs(bank, &mut notes)?;
    let (sizes, body) = write_samples(bank)?;
    let mut slots = [[0; SLOT_BYTES]; PROGRAM_SLOTS];
    let mut blocks = Vec::new();
    for (&number, program) in &programs {
        let head = [program.tones.len() as u8, program.volume, 0, 0, program.pan];
        slots[usize::from(number)][..head.len()].copy_from_slice(&head);
        let mut block = [[0; TONE_BYTES]; TONES_PER_PROGRAM];
        block.iter_mut().zip(&program.tones).for_each(|(at, tone)| *at = write_tone(tone, number));
        blocks.extend(block.as_flattened());
    }
    let tones: usize = programs.values().map(|program| program.tones.len()).sum();
    let total = HEADER_BYTES + size_of_val(&slots) + blocks.len() + sizes.len() + body.len();
    let counts = [0xEEEE, programs.len(), tones, bank.samples.len()];
    let header: [&[u8]; 7] = [
        MAGIC,
        &[VERSION, 0, total as u32].map(u32::to_le_bytes).concat(),
        &counts.map(|count| (count as u16).to_le_bytes()).concat(),
        &[bank.volume, 64, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF],
        slots.as_flattened(),
        &blocks,
        &sizes,
    ];
    Ok(Vab { header: header.concat(), body, notes })
}

fn losses(bank: &Bank) -> Vec<String> {
    let mut losses = Losses::new(bank, "a VAB");
    losses.tones("XA streams, so their tones are left out", is_stream);
    let layers = format!("velocity layers, so only the one at velocity {KEPT_VELOCITY} is kept");
    losses.tones(&layers, |tone| tone.velocities != Span::ALL);
    losses.tones("choke groups", |tone| tone.choke_group.is_some());
    losses.tones("fixed noise clock, so it follows the key", |tone| {
        matches!(tone.sound, Sound::Noise { clock: Some(_) }) && tone.keys.low < tone.keys.high
    });
    let named = bank.programs.iter().any(|(n, program)| program.name != format!("Program {n}"))
        || (1..).zip(&bank.samples).any(|(n, sample)| sample.name != format!("Sample {n}"));
    losses.bank("names for programs or samples", named);
    losses.notes
}

fn is_stream(tone: &Tone) -> bool {
    matches!(tone.sound, Sound::Stream(_))
}

/// The programs by slot, with only the tones that a VAB can have. Kits take the last free slots.
fn place_programs(bank: &Bank, notes: &mut Vec<String>) -> Result<BTreeMap<u8, Program>> {
    let mut placed = BTreeMap::new();
    for (&number, program) in &bank.programs {
        let tones = one_layer(&program.tones);
        if tones.len() > TONES_PER_PROGRAM {
            let count = tones.len();
            let cause = format!(
                "program {number} has {count} tones, and a VAB's has at most {TONES_PER_PROGRAM}"
            );
            return Err(Error::over_limit(cause));
        }
        if tones.is_empty() {
            continue;
        }
        let mut slot = number;
        if number >= FIRST_KIT {
            slot =
                (0..FIRST_KIT).rev().find(|slot| !placed.contains_key(slot)).ok_or_else(|| {
                    Error::over_limit(format!(
                        "a VAB has {PROGRAM_SLOTS} programs, which leaves none for the drum kits"
                    ))
                })?;
            notes.push(format!("a VAB has no drum kits, so {} is program {slot}", program.name));
        }
        placed.insert(slot, Program { tones, ..program.clone() });
    }
    if placed.is_empty() && bank.ram_bytes() == 0 {
        return Err(Error::unsupported("the bank has nothing that a VAB can hold"));
    }
    Ok(placed)
}

/// Leaves out a tone of another velocity only where one of [`KEPT_VELOCITY`] covers for it.
fn one_layer(tones: &[Tone]) -> Vec<Tone> {
    let voiced = || tones.iter().filter(|tone| !is_stream(tone));
    let is_main = |tone: &&Tone| tone.velocities.contains(KEPT_VELOCITY);
    let overlap = |a: Span, b: Span| a.low <= b.high && b.low <= a.high;
    let is_covered =
        |tone: &Tone| voiced().filter(is_main).any(|main| overlap(main.keys, tone.keys));
    voiced().filter(|tone| is_main(tone) || !is_covered(tone)).copied().collect()
}

/// The size table and the bodies.
fn write_samples(bank: &Bank) -> Result<(Vec<u8>, Vec<u8>)> {
    let count = bank.samples.len();
    if count > MAX_SAMPLES {
        return Err(Error::over_limit(format!(
            "the bank has {count} samples, and a VAB holds {MAX_SAMPLES}"
        )));
    }
    let bodies: Vec<_> = bank.samples.iter().map(|sample| sample.for_console()).collect();
    let bytes: usize = bodies.iter().map(|body| body.len()).sum();
    if bytes > MAX_BODY_BYTES {
        let cause = format!("the samples take {bytes} bytes, and a VAB holds {MAX_BODY_BYTES}");
        return Err(Error::over_limit(cause));
    }
    let mut sizes = [[0; 2]; SIZE_ENTRIES];
    for (size, body) in sizes[1..].iter_mut().zip(&bodies) {
        *size = ((body.len() / 8) as u16).to_le_bytes();
    }
    Ok((sizes.concat(), bodies.concat()))
}

fn write_tone(tone: &Tone, program: u8) -> [u8; TONE_BYTES] {
    let (sample, centre) = match tone.sound {
        Sound::Sample(index) => (index as u16 + 1, tone.tuning.centre),
        // The driver takes the clock from the distance to the centre note.
        Sound::Noise { clock: Some(clock) } => {
            (NOISE_SAMPLE, tone.keys.low.wrapping_sub(clock) & 63)
        }
        _ => (NOISE_SAMPLE, tone.tuning.centre),
    };
    let mode = if tone.reverb { MODE_REVERB } else { 0 };
    let mut record = [0; TONE_BYTES];
    record[..4].copy_from_slice(&[tone.priority, mode, tone.volume, tone.pan]);
    record[4..8].copy_from_slice(&[centre, tone.tuning.shift, tone.keys.low, tone.keys.high]);
    record[0x0C..0x0E].copy_from_slice(&[tone.bend_down_semitones, tone.bend_up_semitones]);
    let words = [tone.adsr.adsr1, tone.adsr.adsr2, program.into(), sample];
    record[0x10..0x18].copy_from_slice(words.map(u16::to_le_bytes).as_flattened());
    record
}
