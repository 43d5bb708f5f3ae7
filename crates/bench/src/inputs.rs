//! Made banks and files. A decoder's speed does not depend on what the audio is.

use std::sync::Arc;

use fastrand::Rng;
use spume_bank::{Bank, Modulator, Program, Sample, Sound, Span, Tone, Tuning};
use spume_spu::adpcm::{BLOCK_BYTES, Block, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};
use spume_spu::{Adsr, RATE_HZ, VOICES};

/// Random nibbles under random filters. Like a game's, its loop does not begin from silence.
pub fn sample(random: &mut Rng, bytes: usize) -> Sample {
    let mut blocks = vec![Block::default(); bytes / BLOCK_BYTES];
    for block in &mut blocks {
        block[0] = (random.u8(1..5) << 4) | random.u8(5..10);
        random.fill(&mut block[2..]);
    }
    let last = blocks.len() - 1;
    blocks[last / 8][1] |= FLAG_LOOP_START;
    blocks[last][1] |= FLAG_END | FLAG_REPEAT;
    Sample::new("Made", blocks.into_flattened(), RATE_HZ)
}

/// One program, with a sample of its own on each key of the workload.
pub fn bank(bytes: usize, edit: fn(&mut Tone)) -> Bank {
    let mut random = Rng::with_seed(bytes as u64);
    let mut bank = Bank::new("Made");
    let tone = |index: u8| {
        bank.samples.push(Arc::new(sample(&mut random, bytes / VOICES)));
        let mut tone = Tone::new(Sound::Sample(index.into()), Tuning { centre: 60, shift: 0 });
        tone.keys = Span { low: 48 + index, high: 48 + index };
        edit(&mut tone);
        tone
    };
    let tones = (0..VOICES as u8).map(tone).collect();
    bank.programs.insert(0, Program::new("Made", tones));
    bank
}

pub fn modulate(tone: &mut Tone) {
    tone.modulator =
        Some(Modulator { sample: 0, tuning: tone.tuning, follows_key: true, adsr: Adsr::GATE });
}

/// Raw sectors of one 4-bit stereo stream at 37.8 kHz.
pub fn xa_file(sectors: usize) -> Vec<u8> {
    let mut random = Rng::with_seed(1);
    let mut file = Vec::new();
    for _ in 0..sectors {
        file.extend([0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 2, 0, 2]);
        file.extend([1, 0, 0x64, 1].repeat(2));
        for _ in 0..18 {
            for _ in 0..2 {
                file.extend([(); 4].map(|()| (random.u8(..4) << 4) | random.u8(5..10)).repeat(2));
            }
            file.extend([(); 112].map(|()| random.u8(..)));
        }
        file.extend([0; 24]);
    }
    file
}
