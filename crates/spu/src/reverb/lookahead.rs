//! How many steps of the reverb can be worked out at once.
//!
//! A batch reads every comb and all-pass tap first, then runs the reflections one step at a time,
//! and writes the all-pass cells last. That is exact as long as nothing in the batch touches a
//! cell too early, before a write that the chip would already have made.

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::Registers;
use super::area::{COMBS, Tap, Taps};
use crate::block::{LANES, counting_from};

/// One bit a tap.
const ANY_TAP: u64 = (2 << Tap::Apf2 as u32) - 1;
const READ_FIRST: u64 = (2 << Tap::Apf2Source as u32) - (1 << Tap::Comb1 as u32);
/// Each write, and the taps that a batch may touch before it.
const OVERTAKEN: [(Tap, u64); 4] =
    [(Tap::Same, READ_FIRST), (Tap::Diff, READ_FIRST), (Tap::Apf1, ANY_TAP), (Tap::Apf2, ANY_TAP)];

/// Zero if even the two sides of one step depend on each other.
#[inline(always)]
pub(super) fn lookahead_steps<S: Simd>(
    simd: S,
    taps: &Taps,
    cells: u32,
    registers: &Registers,
) -> usize {
    let unheard = COMBS.map(|(comb, gain)| u64::from(registers[gain] == 0) << comb as u32);
    let heard = !unheard.iter().sum::<u64>();
    let mut steps = u32x16::splat(simd, cells);
    for (write, overtaking) in OVERTAKEN {
        let overtaking = mask32x16::from_bitmask(simd, overtaking & heard);
        for (writing_side, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let written = u32x16::splat(simd, taps[writing_side][write as usize]);
            let ahead = written - u32x16::from_slice(simd, &taps[side]);
            let distance = ahead.min(ahead + cells);
            let write_order = (writing_side * LANES) as i32 + write as i32;
            let follows =
                distance.simd_ne(0) | counting_from(simd, side * LANES).simd_gt(write_order);
            steps = (overtaking & follows).select(steps.min(distance), steps);
        }
    }
    steps.reduce_min() as usize
}
