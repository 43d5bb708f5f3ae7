//! The stepping rule that envelopes and volume sweeps share.
//!
//! All ramps run off the chip's one clock: a ramp with a period of P frames steps on the frames
//! where `clock % P == P / 2`.

use fearless_simd::Simd;

use crate::block::{Block, chunks, counting_from};
use crate::saturate;

/// The rate that never steps.
pub(crate) const FROZEN: u8 = 127;
/// From this level up, an exponential rise is four times slower.
const KNEE: i32 = 0x6000;

#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    pub rate: u8,
    pub exponential: bool,
    pub falling: bool,
    /// A sweep's phase bit: it works below zero.
    pub negative: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Step {
    size: i32,
    period_log2: u32,
}

impl Step {
    /// Frames since the last step, as of the frame before `clock`.
    #[inline(always)]
    fn elapsed(self, clock: u32) -> u32 {
        let last = (1 << self.period_log2) - 1;
        clock.wrapping_add(last >> 1) & last
    }
}

/// A stretch over which every step of a ramp is the same.
pub(crate) struct Line {
    start: i32,
    step: Step,
    elapsed: u32,
    pub end: i32,
}

impl Line {
    /// Writes the level after each frame.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, frames: usize, levels: &mut Block) {
        for at in chunks(frames) {
            let steps =
                counting_from(simd, at + 1 + self.elapsed as usize) >> self.step.period_log2;
            levels.set(at, steps * self.step.size + self.start);
        }
    }
}

impl Ramp {
    #[inline(always)]
    fn step(self, level: i32) -> Step {
        let shift = u32::from(self.rate >> 2);
        let mut size = 7 - i32::from(self.rate & 3);
        if self.falling != self.negative || (self.falling && self.exponential) {
            size = !size;
        }
        size <<= 11_u32.saturating_sub(shift);
        let mut period_log2 = shift.saturating_sub(11);
        if self.exponential && self.falling {
            size = (size * level) >> 15;
        } else if self.exponential && level >= KNEE {
            // The factor of four comes out of the step while it has bits to spare.
            let spare_bits = 11_u32.saturating_sub(shift).min(2);
            size >>= spare_bits;
            period_log2 += 2 - spare_bits;
        }
        Step { size, period_log2: period_log2.min(15) }
    }

    #[inline(always)]
    fn bounded(self, level: i32) -> i32 {
        saturate(match (self.falling, self.negative) {
            (false, _) => level,
            (true, false) => level.max(0),
            (true, true) => level.min(0),
        })
    }

    /// The frames from `clock` up to and including the next step, and the level after it.
    #[inline(always)]
    pub fn next_step(self, level: i32, clock: u32) -> Option<(usize, i32)> {
        let step = self.step(level);
        let frames = (1 << step.period_log2) - step.elapsed(clock);
        (self.rate != FROZEN).then_some((frames as usize, self.bounded(level + step.size)))
    }

    /// The next `frames` frames as one line, if they are one. Even an exponential ramp mostly is,
    /// because its step is rounded to a small integer.
    #[inline(always)]
    pub fn line(self, start: i32, clock: u32, frames: usize) -> Option<Line> {
        let step = self.step(start);
        let elapsed = step.elapsed(clock);
        let steps = ((elapsed + frames as u32) >> step.period_log2) as i32;
        let first = self.bounded(start + step.size);
        if self.rate == FROZEN || steps == 0 || first == start {
            return Some(Line { start, step: Step { size: 0, ..step }, elapsed, end: start });
        }
        // A step's size is monotonic in the level, so the two ends speak for all between.
        let end = start + step.size * steps;
        (first == start + step.size && self.bounded(end) == end && self.step(end) == step)
            .then_some(Line { start, step, elapsed, end })
    }

    /// Writes the level after each frame, step by step, up to the first step to a level that
    /// `stops`. Returns how many frames that was, if it came.
    pub fn walk(
        self,
        level: &mut i32,
        clock: u32,
        levels: &mut [i32],
        stops: impl Fn(i32) -> bool,
    ) -> Option<usize> {
        let mut done = 0;
        while let Some((wait, next)) = self.next_step(*level, clock.wrapping_add(done as u32))
            && wait <= levels.len() - done
        {
            if wait > 1 {
                levels[done..done + wait].fill(*level);
            }
            done += wait;
            (*level, levels[done - 1]) = (next, next);
            if stops(next) {
                return Some(done);
            }
        }
        levels[done..].fill(*level);
        None
    }
}
