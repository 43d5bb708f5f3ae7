//! A short run of one signal, and the vector operations on it.
//!
//! Loops work on whole vectors, so the lanes past a block's last frame hold values of no meaning.

use fearless_simd::{Simd, i16x16, i32x16, mask32x16, prelude::*};

pub(crate) const BLOCK_FRAMES: usize = 64;
pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Block(pub [i32; BLOCK_FRAMES]);

impl Block {
    pub const ZERO: Self = Self([0; BLOCK_FRAMES]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, at: usize) -> i32x16<S> {
        load(simd, &self.0, at)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, at: usize, values: i32x16<S>) {
        values.store_slice(&mut self.0[at..at + LANES]);
    }

    #[inline(always)]
    pub fn widen<S: Simd>(&mut self, simd: S, samples: &[i16; BLOCK_FRAMES], frames: usize) {
        for at in chunks(frames) {
            self.set(at, load_wide(simd, samples, at));
        }
    }

    /// Saturated to 16 bits.
    #[inline(always)]
    pub fn narrowed<S: Simd>(&self, simd: S, frames: usize) -> [i16; BLOCK_FRAMES] {
        let mut samples = [0; BLOCK_FRAMES];
        for at in chunks(frames) {
            narrow(self.get(simd, at)).store_slice(&mut samples[at..at + LANES]);
        }
        samples
    }

    #[inline(always)]
    pub fn read_from<S: Simd>(&mut self, simd: S, samples: &[i16]) {
        let mut padded = [0; BLOCK_FRAMES];
        padded[..samples.len()].copy_from_slice(samples);
        self.widen(simd, &padded, samples.len());
    }

    #[inline(always)]
    pub fn write_to<S: Simd>(&self, simd: S, samples: &mut [i16]) {
        samples.copy_from_slice(&self.narrowed(simd, samples.len())[..samples.len()]);
    }
}

/// The first frame of each vector that covers `frames` frames.
#[inline(always)]
pub(crate) fn chunks(frames: usize) -> impl Iterator<Item = usize> {
    (0..frames.div_ceil(LANES).min(BLOCK_FRAMES / LANES)).map(|chunk| chunk * LANES)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[i32], at: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub(crate) fn load_wide<S: Simd>(simd: S, samples: &[i16], at: usize) -> i32x16<S> {
    let (low, high) = i16x16::from_slice(simd, &samples[at..at + LANES]).widen();
    low.combine(high)
}

#[inline(always)]
pub(crate) fn narrow<S: Simd>(values: i32x16<S>) -> i16x16<S> {
    let (low, high) = values.split();
    low.saturating_narrow(high)
}

#[inline(always)]
pub(crate) fn saturate_lanes<S: Simd>(values: i32x16<S>) -> i32x16<S> {
    values.clamp(i32::from(i16::MIN), i32::from(i16::MAX))
}

/// `first`, `first + 1` and so on.
#[inline(always)]
pub(crate) fn counting_from<S: Simd>(simd: S, first: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) + first as i32
}

/// Which lanes of the vector at `at` lie inside a block of `frames` frames.
#[inline(always)]
pub(crate) fn in_block<S: Simd>(simd: S, at: usize, frames: usize) -> mask32x16<S> {
    counting_from(simd, at).simd_lt(frames as i32)
}
