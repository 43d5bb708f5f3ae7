//! The reverb's memory, and the taps that the registers put on it.
//!
//! The work area runs from mBASE to the end of the memory. Every tap moves on by one cell a step,
//! and wraps inside the area.

use std::ops::Range;

use fearless_simd::Simd;

use super::lookahead::lookahead_steps;
use super::{Register, Registers};
use crate::RAM_BYTES;
use crate::block::LANES;

const CELLS: usize = RAM_BYTES / 2;
/// An address register counts units of 8 bytes.
const CELLS_PER_UNIT: i32 = 4;

/// A place that one side of the reverb reads or writes, in the order that it does so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tap {
    SameSource,
    SameLast,
    DiffSource,
    DiffLast,
    Same,
    Diff,
    Comb1,
    Comb2,
    Comb3,
    Comb4,
    Apf1Source,
    Apf2Source,
    Apf1,
    Apf2,
}

pub(super) const COMBS: [(Tap, Register); 4] = [
    (Tap::Comb1, Register::VComb1),
    (Tap::Comb2, Register::VComb2),
    (Tap::Comb3, Register::VComb3),
    (Tap::Comb4, Register::VComb4),
];
pub(super) const INPUT_GAINS: [Register; 2] = [Register::VLIn, Register::VRIn];

/// Each tap's cell in the area, for the left and the right. The two spare places fill a vector.
pub(super) type Taps = [[u32; LANES]; 2];

pub(super) struct Area {
    /// With room for a whole vector after the last cell.
    pub memory: Box<[i16; CELLS + LANES]>,
    registers: Registers,
    base_cell: u32,
    cursor: u32,
    taps: Taps,
    lookahead_steps: usize,
    /// The taps are placed when next needed, since registers often change many at a time.
    taps_stale: bool,
    /// Whether the memory may hold anything but zeros.
    pub written: bool,
}

impl Area {
    pub fn new() -> Self {
        Self {
            memory: bytemuck::zeroed_box(),
            registers: Registers::default(),
            base_cell: 0,
            cursor: 0,
            taps: Taps::default(),
            lookahead_steps: 0,
            taps_stale: true,
            // So that the first reset, and not the audio thread, waits for the system to map it.
            written: true,
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.written) {
            self.memory.fill(0);
        }
    }

    pub fn silence_units(&mut self, units: Range<u16>) {
        if self.written && !units.is_empty() {
            let area = &mut self.memory[self.base_cell as usize..CELLS];
            let count = (units.len() * CELLS_PER_UNIT as usize).min(area.len());
            let start = (self.cursor as usize + usize::from(units.start) * CELLS_PER_UNIT as usize)
                % area.len();
            let wrapped = (start + count).saturating_sub(area.len());
            area[start..start + count - wrapped].fill(0);
            area[..wrapped].fill(0);
        }
    }

    #[inline(always)]
    pub fn registers(&self) -> &Registers {
        &self.registers
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        self.taps_stale |= *registers != self.registers;
        self.registers = *registers;
    }

    pub fn set_base(&mut self, base: u16) {
        (self.base_cell, self.cursor) = (u32::from(base) * CELLS_PER_UNIT as u32, 0);
        self.taps_stale = true;
    }

    #[inline(always)]
    fn cells(&self) -> u32 {
        CELLS as u32 - self.base_cell
    }

    /// Call before a block.
    #[inline(always)]
    pub fn place_taps<S: Simd>(&mut self, simd: S) {
        if std::mem::take(&mut self.taps_stale) {
            for (side, taps) in self.taps.iter_mut().enumerate() {
                let cells = CELLS as i32 - self.base_cell as i32;
                for (tap, offset) in taps.iter_mut().zip(tap_offsets(&self.registers, side)) {
                    let cell = self.cursor as i32 + offset;
                    // Most taps are inside the area already, and a division is slow.
                    *tap = if (0..cells).contains(&cell) { cell } else { cell.rem_euclid(cells) }
                        as u32;
                }
            }
            self.lookahead_steps = lookahead_steps(simd, &self.taps, self.cells(), &self.registers);
        }
    }

    /// Where a tap is in `memory`.
    #[inline(always)]
    pub fn index(&self, side: usize, tap: Tap) -> usize {
        // The mask changes nothing, but spares a check of bounds at every use.
        (self.base_cell + self.taps[side][tap as usize]) as usize & (CELLS - 1)
    }

    /// Where a tap will be one step on.
    #[inline(always)]
    pub fn next_index(&self, side: usize, tap: Tap) -> usize {
        let next = self.index(side, tap) + 1;
        if next == CELLS { self.base_cell as usize } else { next }
    }

    /// See [`lookahead_steps`].
    #[inline(always)]
    pub fn lookahead_steps(&self) -> usize {
        self.lookahead_steps
    }

    #[inline(always)]
    pub fn steps_before_wrap(&self) -> usize {
        let furthest = self.taps.as_flattened().iter().fold(0, |a, &b| a.max(b));
        (self.cells() - furthest) as usize
    }

    /// Moves on by no more than [`Area::steps_before_wrap`].
    #[inline(always)]
    pub fn advance(&mut self, steps: usize) {
        let cells = self.cells();
        let moved = |cell: u32| {
            let next = cell + steps as u32;
            next.min(next.wrapping_sub(cells))
        };
        self.cursor = moved(self.cursor);
        for tap in self.taps.as_flattened_mut() {
            *tap = moved(*tap);
        }
    }
}

/// In the order of [`Tap`].
#[inline(always)]
fn tap_offsets(registers: &Registers, side: usize) -> [i32; LANES] {
    use Register::*;
    let at = |register: Register| i32::from(registers[register]) * CELLS_PER_UNIT;
    let own = |left: Register, right: Register| at([left, right][side]);
    let (same, diff) = (own(MLSame, MRSame), own(MLDiff, MRDiff));
    let (apf1, apf2) = (own(MLApf1, MRApf1), own(MLApf2, MRApf2));
    [
        own(DLSame, DRSame),
        same - 1,
        own(DRDiff, DLDiff),
        diff - 1,
        same,
        diff,
        own(MLComb1, MRComb1),
        own(MLComb2, MRComb2),
        own(MLComb3, MRComb3),
        own(MLComb4, MRComb4),
        apf1 - at(DApf1),
        apf2 - at(DApf2),
        apf1,
        apf2,
        apf2,
        apf2,
    ]
}
