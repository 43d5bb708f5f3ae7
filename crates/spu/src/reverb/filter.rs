//! The 39-tap half-band filter on each side of the console's reverb.
//!
//! Left and right take alternate frames, and every other tap but the centre is zero. So both sides
//! share one line here, each frame holding the side whose turn it is, and one pass filters both.

use fearless_simd::{i32x16, prelude::*};

use crate::block::{BLOCK_FRAMES, LANES, load};

pub(super) const HISTORY_FRAMES: usize = 38;
/// The centre tap is 4000h.
pub(super) const CENTRE_SHIFT: u32 = 14;
/// The taps that are not zero, from either end up to the centre, as psx-spx gives them.
const OUTER_TAPS: [i32; 10] = [-1, 2, -10, 35, -103, 266, -616, 1332, -2960, 10246];

/// The history, then a block, then room for a vector that starts at the block's last frame.
pub(super) struct Line([i32; HISTORY_FRAMES + BLOCK_FRAMES + 2 * LANES]);

impl Line {
    pub const SILENT: Self = Self([0; _]);

    #[inline(always)]
    pub fn block(&mut self) -> &mut [i32] {
        &mut self.0[HISTORY_FRAMES..]
    }

    /// The sum of all products but the centre's, for the frames from `at` on.
    #[inline(always)]
    pub fn outer_sum<S: Simd>(&self, simd: S, at: usize) -> i32x16<S> {
        let window = &self.0[at..at + HISTORY_FRAMES + LANES];
        let mut sum = i32x16::splat(simd, 0);
        for (index, tap) in OUTER_TAPS.into_iter().enumerate() {
            let (older, newer) = (2 * index, HISTORY_FRAMES - 2 * index);
            sum += (load(simd, window, older) + load(simd, window, newer)) * tap;
        }
        sum
    }

    /// What lies under the centre tap, for the frames from `at` on.
    #[inline(always)]
    pub fn centre<S: Simd>(&self, simd: S, at: usize) -> i32x16<S> {
        load(simd, &self.0, at + HISTORY_FRAMES / 2)
    }

    #[inline(always)]
    pub fn advance(&mut self, frames: usize) {
        self.0.copy_within(frames..frames + HISTORY_FRAMES, 0);
    }
}
