//! How many steps of the reverb can be worked out at once.
//!
//! A batch reads every comb and all-pass tap first, then runs the reflections one step at a time,
//! and writes the all-pass cells last. That is exact as long as nothing in the batch touches a
//! cell too early, before a write that the chip would already have made.

use super::Registers;
use super::area::{COMBS, Tap, Taps};
use crate::block::LANES;

/// Zero if even the two sides of one step depend on each other.
#[inline(always)]
pub(super) fn lookahead_steps(taps: &Taps, cells: u32, registers: &Registers) -> usize {
    let mut any_tap = [false; LANES];
    any_tap[..=Tap::Apf2 as usize].fill(true);
    for (comb, gain) in COMBS {
        any_tap[comb as usize] = registers[gain] != 0;
    }
    let mut read_first = [false; LANES];
    let early = Tap::Comb1 as usize..=Tap::Apf2Source as usize;
    read_first[early.clone()].copy_from_slice(&any_tap[early]);

    let mut steps = cells;
    for writing_side in 0..2 {
        for (write, overtaking) in [
            (Tap::Same, &read_first),
            (Tap::Diff, &read_first),
            (Tap::Apf1, &any_tap),
            (Tap::Apf2, &any_tap),
        ] {
            let written = taps[writing_side][write as usize];
            let write_order = writing_side * LANES + write as usize;
            for (order, &cell) in taps.as_flattened().iter().enumerate() {
                let ahead = written.wrapping_sub(cell);
                let distance = ahead.min(ahead.wrapping_add(cells));
                let follows_write = (distance != 0) | (order > write_order);
                let matters = overtaking[order % LANES] & follows_write;
                steps = steps.min(if matters { distance } else { cells });
            }
        }
    }
    steps as usize
}
