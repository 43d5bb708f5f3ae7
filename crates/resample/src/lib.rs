//! Stereo conversion between the chip's 44.1 kHz and a host's rate.
//!
//! Both directions keep the same time: the first `n` host frames hold `ceil(n * 44100 / rate)` chip
//! frames. The phase is an integer, so the clocks never drift and the cut of the blocks changes
//! nothing. Each direction delays by a whole number of host frames, and at 44.1 kHz by none.
//!
//! Only the constructors allocate.

mod converter;
mod filter;

use converter::Converter;
use filter::Side;
use std::ops::RangeInclusive;

pub const CHIP_RATE: u32 = 44_100;

/// A host rate outside this range is taken as the nearer end.
pub const HOST_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// What a converter takes in.
pub trait Sample: Copy {
    /// The value on a scale where full scale is 1.
    fn to_f32(self) -> f32;
}

impl Sample for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }
}

impl Sample for i16 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        f32::from(self) / 32768.0
    }
}

/// From the chip to the host. The host's block sets the pace.
pub struct ToHost(Converter);

impl ToHost {
    pub fn new(host_rate: u32) -> Self {
        Self(Converter::new(host_rate, Side::Output))
    }

    /// The delay, in host frames.
    pub fn latency(&self) -> usize {
        self.0.latency()
    }

    /// How many chip frames the next `host_frames` take. An event at that offset in the host's
    /// block belongs at this offset in the chip's.
    pub fn chip_frames(&self, host_frames: usize) -> usize {
        self.0.inputs_before(host_frames)
    }

    /// The most host frames that take no more than `chip_frames`.
    pub fn host_frames(&self, chip_frames: usize) -> usize {
        self.0.outputs_within(chip_frames)
    }

    /// Fills `host` from `chip`, whose length must be `chip_frames` of the length of `host`.
    pub fn process<T: Sample>(&mut self, chip: [&[T]; 2], host: [&mut [f32]; 2]) {
        debug_assert_eq!(chip[0].len(), self.chip_frames(host[0].len()));
        self.0.process(chip, host);
    }

    /// Whether silence in would give silence out from now on.
    pub fn is_silent(&self) -> bool {
        self.0.is_silent()
    }

    /// Passes over silence at no cost, once `is_silent`. Returns the chip frames that went by.
    pub fn skip(&mut self, host_frames: usize) -> usize {
        let chip_frames = self.chip_frames(host_frames);
        self.0.skip(chip_frames, host_frames);
        chip_frames
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }
}

/// From the host to the chip. It stays in step with a [`ToHost`] that is given the same blocks.
pub struct ToChip(Converter);

impl ToChip {
    pub fn new(host_rate: u32) -> Self {
        Self(Converter::new(host_rate, Side::Input))
    }

    /// The delay, in host frames.
    pub fn latency(&self) -> usize {
        self.0.latency()
    }

    /// How many chip frames the next `host_frames` give.
    pub fn chip_frames(&self, host_frames: usize) -> usize {
        self.0.outputs_before(host_frames)
    }

    /// Fills `chip`, whose length must be `chip_frames` of the length of `host`.
    pub fn process(&mut self, host: [&[f32]; 2], chip: [&mut [f32]; 2]) {
        debug_assert_eq!(chip[0].len(), self.chip_frames(host[0].len()));
        self.0.process(host, chip);
    }

    /// Whether silence in would give silence out from now on.
    pub fn is_silent(&self) -> bool {
        self.0.is_silent()
    }

    /// Passes over silence at no cost, once `is_silent`. Returns the chip frames that went by.
    pub fn skip(&mut self, host_frames: usize) -> usize {
        let chip_frames = self.chip_frames(host_frames);
        self.0.skip(host_frames, chip_frames);
        chip_frames
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }
}
