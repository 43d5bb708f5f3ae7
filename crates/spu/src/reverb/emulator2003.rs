//! The reverb as Neill Corlett's notes give it. Both sides run on every odd frame, between
//! 8-tap filters, and the output is taken from the cells that the all-passes write.

use super::area::{Area, COMBS, INPUT_GAINS, Tap};
use super::{Register, Run};
use crate::block::{BLOCK_FRAMES, Block};
use crate::saturate;

/// Over 65,536.
pub(super) const FILTER: [i32; 8] = [1283, 5344, 10895, 15243, 15243, 10895, 5344, 1283];
const HISTORY_FRAMES: usize = FILTER.len() - 1;

/// The filters' histories, left and right.
#[derive(Default)]
pub(super) struct Emulator2003 {
    input: [[i32; HISTORY_FRAMES]; 2],
    output: [[i32; HISTORY_FRAMES]; 2],
}

impl Emulator2003 {
    #[inline(always)]
    pub fn render(&mut self, area: &mut Area, run: Run, send: &[Block; 2], wet: &mut [Block; 2]) {
        let mut input = *send;
        for (block, history) in input.iter_mut().zip(&mut self.input) {
            filter(history, block, run.frames, 16);
        }
        *wet = [Block::ZERO; 2];
        for frame in (usize::from(!run.starts_odd)..run.frames).step_by(2) {
            if run.writes {
                step(area, [input[0].0[frame], input[1].0[frame]]);
            }
            for (side, wet) in wet.iter_mut().enumerate() {
                let cell = |tap| i32::from(area.memory[area.index(side, tap)]);
                wet.0[frame] = (cell(Tap::Apf1) + cell(Tap::Apf2)) / 3;
            }
            area.advance(1);
        }
        // Twice the gain makes up for the zeros between the samples.
        for (block, history) in wet.iter_mut().zip(&mut self.output) {
            filter(history, block, run.frames, 15);
        }
    }
}

/// The taps sum to less than 65,536, so the sum fits.
#[inline(always)]
fn filter(history: &mut [i32; HISTORY_FRAMES], block: &mut Block, frames: usize, shift: u32) {
    let mut line = [0; HISTORY_FRAMES + BLOCK_FRAMES];
    line[..HISTORY_FRAMES].copy_from_slice(history);
    for (slot, &sample) in line[HISTORY_FRAMES..].iter_mut().zip(&block.0) {
        *slot = saturate(sample);
    }
    for (out, window) in block.0.iter_mut().zip(line.windows(FILTER.len())) {
        let sum: i32 = window.iter().zip(FILTER).map(|(sample, tap)| sample * tap).sum();
        *out = saturate(sum >> shift);
    }
    history.copy_from_slice(&line[frames..frames + HISTORY_FRAMES]);
}

/// Every cast to `i16` saturates, and rounds towards zero so that a tail dies out.
#[inline(always)]
fn step(area: &mut Area, input: [i32; 2]) {
    let registers = *area.registers();
    let fraction = |word: u16| f32::from(word as i16) / 32768.0;
    let gain = |register| fraction(registers[register]);
    let read = |area: &Area, side, tap| f32::from(area.memory[area.index(side, tap)]);

    let reflections = [
        (0, Tap::SameSource, Tap::Same),
        (1, Tap::SameSource, Tap::Same),
        (0, Tap::DiffSource, Tap::Diff),
        (1, Tap::DiffSource, Tap::Diff),
    ];
    let mut reflected = [0; 4];
    for (out, (side, source, target)) in reflected.iter_mut().zip(reflections) {
        let fed = read(area, side, source) * gain(Register::VWall)
            + input[side] as f32 * gain(INPUT_GAINS[side]);
        let alpha = gain(Register::VIir);
        *out = (fed * alpha + read(area, side, target) * (1.0 - alpha)) as i16;
    }
    for (value, (side, _, target)) in reflected.into_iter().zip(reflections) {
        area.memory[area.next_index(side, target)] = value;
    }

    let (alpha, flipped_alpha) =
        (gain(Register::VApf1), fraction(registers[Register::VApf1] ^ 0x8000));
    let mut mixed = [[0; 2]; 2];
    for (side, out) in mixed.iter_mut().enumerate() {
        let combs: f32 =
            COMBS.iter().map(|&(tap, register)| read(area, side, tap) * gain(register)).sum();
        let (first, second) =
            (read(area, side, Tap::Apf1Source), read(area, side, Tap::Apf2Source));
        *out = [
            (combs - first * alpha) as i16,
            (combs * alpha - first * flipped_alpha - second * gain(Register::VApf2)) as i16,
        ];
    }
    for (stage, tap) in [Tap::Apf1, Tap::Apf2].into_iter().enumerate() {
        for (side, values) in mixed.iter().enumerate() {
            area.memory[area.index(side, tap)] = values[stage];
        }
    }
}
