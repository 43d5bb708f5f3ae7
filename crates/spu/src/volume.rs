//! A volume register, of one side of a voice or of the main output.
//!
//! ```text
//! fixed  15 clear | 14-0 half the level, signed
//! sweep  15 set | 14 exponential | 13 falling | 12 negative phase | 6-0 rate
//! ```

use fearless_simd::{Simd, i32x16, prelude::*};

use crate::block::Block;
use crate::ramp::Ramp;

const SWEEP: u16 = 0x8000;
const EXPONENTIAL: u16 = 0x4000;
const FALLING: u16 = 0x2000;
const NEGATIVE: u16 = 0x1000;
const RATE: u16 = 0x007F;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Volume {
    register: u16,
    level: i16,
}

impl Volume {
    /// The register value that starts a sweep from the present level.
    pub const fn sweep_register(rate: u8, exponential: bool, falling: bool) -> u16 {
        SWEEP
            | (EXPONENTIAL * exponential as u16)
            | (FALLING * falling as u16)
            | (rate as u16 & RATE)
    }

    pub fn write(&mut self, register: u16) {
        self.register = register;
        if !self.sweeps() {
            self.level = (register << 1) as i16;
        }
    }

    /// The gain in force, where 8000h would be 1.
    pub const fn level(self) -> i16 {
        self.level
    }

    #[inline(always)]
    pub const fn sweeps(self) -> bool {
        self.register & SWEEP != 0
    }

    /// The gain on each of the next `frames` frames.
    #[inline(always)]
    pub(crate) fn gains<'a, S: Simd>(
        &mut self,
        simd: S,
        clock: u32,
        frames: usize,
        scratch: &'a mut Block,
    ) -> Gains<'a> {
        if !self.sweeps() {
            return Gains::Fixed(self.level.into());
        }
        let ramp = Ramp {
            rate: (self.register & RATE) as u8,
            exponential: self.register & EXPONENTIAL != 0,
            falling: self.register & FALLING != 0,
            negative: self.register & NEGATIVE != 0,
        };
        let mut level = self.level.into();
        if let Some(line) = ramp.line(level, clock, frames) {
            line.draw(simd, frames, scratch);
            level = line.end;
        } else {
            ramp.walk(&mut level, clock, &mut scratch.0[..frames], |_| false);
        }
        // Unlike an envelope, a sweep steps after it is applied.
        scratch.0.copy_within(..frames - 1, 1);
        scratch.0[0] = self.level.into();
        self.level = level as i16;
        Gains::Swept(scratch)
    }
}

pub(crate) enum Gains<'a> {
    Fixed(i32),
    Swept(&'a Block),
}

impl Gains<'_> {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, at: usize, samples: i32x16<S>) -> i32x16<S> {
        let gains = match self {
            Self::Fixed(gain) => i32x16::splat(simd, *gain),
            Self::Swept(gains) => gains.get(simd, at),
        };
        (samples * gains) >> 15
    }
}
