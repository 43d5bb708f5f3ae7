//! A voice's ADSR envelope.

use std::ops::Range;

use fearless_simd::Simd;

use crate::block::Block;
use crate::ramp::{FROZEN, Ramp};
use crate::{Adsr, Slope};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Off,
    Attack,
    Decay,
    Sustain,
    Release,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Envelope {
    /// 0 to 7FFFh.
    pub level: i16,
    pub phase: Phase,
}

impl Envelope {
    pub const fn keyed_on() -> Self {
        Self { level: 0, phase: Phase::Attack }
    }

    pub fn release(&mut self) {
        if self.phase != Phase::Off {
            self.phase = Phase::Release;
        }
    }

    /// Runs for up to `frames` frames from the chip's `clock` on, stopping at a change of phase,
    /// and returns how many it ran. Its time grows with the steps taken, not with the frames.
    pub fn advance(&mut self, adsr: Adsr, clock: u32, frames: usize) -> usize {
        let ramp = self.ramp(adsr);
        let mut done = 0;
        while let Some((wait, level)) =
            ramp.next_step(self.level.into(), clock.wrapping_add(done as u32))
            && wait <= frames - done
        {
            done += wait;
            let at_rest = level == self.level.into();
            self.level = level as i16;
            if self.phase.ends_at(level, adsr) {
                self.phase = self.phase.next();
                return done;
            } else if at_rest {
                break;
            }
        }
        frames
    }

    /// Writes the level after each frame of `span`, in a block that starts at `clock`. It is zero
    /// in the rest of the block's `frames`.
    #[inline(always)]
    pub(crate) fn render<S: Simd>(
        &mut self,
        simd: S,
        adsr: Adsr,
        clock: u32,
        span: Range<usize>,
        frames: usize,
        levels: &mut Block,
    ) {
        if span == (0..frames)
            && let Some(line) = self.ramp(adsr).line(self.level.into(), clock, frames)
            && !self.phase.ends_at(self.level.into(), adsr)
            && !self.phase.ends_at(line.end, adsr)
        {
            line.draw(simd, frames, levels);
            self.level = line.end as i16;
        } else {
            *levels = Block::ZERO;
            self.walk(adsr, clock.wrapping_add(span.start as u32), &mut levels.0[span]);
        }
    }

    fn walk(&mut self, adsr: Adsr, clock: u32, levels: &mut [i32]) {
        let mut level = self.level.into();
        let mut done = 0;
        while let Some(frames) = self.ramp(adsr).walk(
            &mut level,
            clock.wrapping_add(done as u32),
            &mut levels[done..],
            |level| self.phase.ends_at(level, adsr),
        ) {
            done += frames;
            self.phase = self.phase.next();
        }
        self.level = level as i16;
    }

    #[inline(always)]
    fn ramp(self, adsr: Adsr) -> Ramp {
        let (Slope { rate, exponential }, falling) = match self.phase {
            Phase::Off => (Slope { rate: FROZEN, exponential: false }, true),
            Phase::Attack => (adsr.attack(), false),
            Phase::Decay => (Slope { rate: adsr.decay_rate() * 4, exponential: true }, true),
            Phase::Sustain => (adsr.sustain(), adsr.sustain_falls()),
            Phase::Release => {
                let Slope { rate, exponential } = adsr.release();
                let rate = if rate == Adsr::MAX_RELEASE_RATE { FROZEN } else { rate * 4 };
                (Slope { rate, exponential }, true)
            }
        };
        Ramp { rate, exponential, falling, negative: false }
    }
}

impl Phase {
    /// The console tests this only after a step, so every phase takes at least one.
    #[inline(always)]
    fn ends_at(self, level: i32, adsr: Adsr) -> bool {
        match self {
            Self::Attack => level == i16::MAX.into(),
            Self::Decay => level < (i32::from(adsr.sustain_level()) + 1) * 0x800,
            Self::Release => level == 0,
            Self::Sustain | Self::Off => false,
        }
    }

    fn next(self) -> Self {
        match self {
            Self::Attack => Self::Decay,
            Self::Decay | Self::Sustain => Self::Sustain,
            Self::Release | Self::Off => Self::Off,
        }
    }
}
