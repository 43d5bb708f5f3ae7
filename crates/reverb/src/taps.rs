//! What follows from where the registers put the taps: the memory needed and the tail's length.
//!
//! The work area is a ring that turns under the taps. A sample that is written at one address
//! passes each lower address in turn, until the next write replaces it.

use crate::{Register, Registers};
use Register::*;
use spume_resample::CHIP_RATE;

/// An address register counts units of four samples at half the chip's rate.
pub const UNIT_BYTES: usize = 8;
pub const UNIT_FRAMES: u32 = 8;
pub const UNITS_PER_SECOND: f32 = CHIP_RATE as f32 / UNIT_FRAMES as f32;
const MEMORY_UNITS: i32 = 0x1_0000;

/// The natural logarithm of the fall from full scale to half a step of 16 bits.
const FALL_NEPERS: f32 = 11.1;
/// A tail that outlasts an hour counts as endless.
const LONGEST_TAIL_FRAMES: f32 = 3600.0 * CHIP_RATE as f32;

pub struct AllPass {
    pub lines: [Register; 2],
    pub delay: Register,
    pub gain: Register,
}

pub const ALL_PASSES: [AllPass; 2] = [
    AllPass { lines: [MLApf1, MRApf1], delay: DApf1, gain: VApf1 },
    AllPass { lines: [MLApf2, MRApf2], delay: DApf2, gain: VApf2 },
];
const WRITES: [Register; 8] = [MLSame, MRSame, MLDiff, MRDiff, MLApf1, MRApf1, MLApf2, MRApf2];
const WALL_READS: [Register; 4] = [DLSame, DRSame, DLDiff, DRDiff];

pub struct Taps<'a> {
    registers: &'a Registers,
    ring_units: i32,
}

impl<'a> Taps<'a> {
    pub fn new(registers: &'a Registers, base: u16) -> Self {
        Self { registers, ring_units: MEMORY_UNITS - i32::from(base) }
    }

    fn at(&self, register: Register) -> i32 {
        self.registers[register].into()
    }

    pub fn highest_unit(&self) -> u16 {
        self.registers.0[MLSame as usize..=MRApf2 as usize].iter().fold(0, |a, b| a.max(*b))
    }

    /// The least ring that holds every tap, or the whole ring if that is smaller.
    pub fn span_units(&self) -> u32 {
        let lowest = ALL_PASSES
            .iter()
            .flat_map(|pass| pass.lines.map(|line| self.at(line) - self.at(pass.delay)))
            .fold(0, i32::min);
        (i32::from(self.highest_unit()) - lowest + 1).min(self.ring_units) as u32
    }

    /// The longest that a sound can stay in the work area unheard and still come out.
    pub fn loop_frames(&self) -> u32 {
        // A tap at or above the highest write hears the lowest one, after most of a turn of the ring.
        let highest_write = WRITES.map(|write| self.at(write)).into_iter().fold(0, i32::max);
        let combs = [MLComb1, MRComb1, MLComb2, MRComb2, MLComb3, MRComb3, MLComb4, MRComb4];
        let wraps = WALL_READS.into_iter().chain(combs).any(|read| self.at(read) >= highest_write)
            || ALL_PASSES.iter().any(|pass| self.all_pass_units(pass) > self.span_units() as i32);
        let units =
            if wraps && !self.is_deaf() { self.ring_units as u32 } else { self.span_units() };
        units * UNIT_FRAMES
    }

    /// Whether the input cannot get in.
    pub fn is_deaf(&self) -> bool {
        self.at(VLIn) == 0 && self.at(VRIn) == 0
    }

    /// How long ago the sample at this address was written.
    fn age_units(&self, address: i32) -> i32 {
        let age = |write: Register| self.at(write) - address - 1;
        // The usual ring, the whole memory, needs no division.
        let ages = match self.ring_units {
            MEMORY_UNITS => WRITES.map(|write| age(write).rem_euclid(MEMORY_UNITS)),
            ring_units => WRITES.map(|write| age(write).rem_euclid(ring_units)),
        };
        ages.into_iter().fold(i32::MAX, i32::min) + 1
    }

    fn all_pass_units(&self, pass: &AllPass) -> i32 {
        let [left, right] =
            pass.lines.map(|line| self.age_units(self.at(line) - self.at(pass.delay)));
        left.max(right)
    }

    /// The longest time between two reflections from the walls.
    pub fn wall_frames(&self) -> u32 {
        WALL_READS.map(|read| self.age_units(self.at(read))).into_iter().fold(0, i32::max) as u32
            * UNIT_FRAMES
    }

    fn gain(&self, register: Register) -> f32 {
        self.registers.gain(register) as f32 / 32768.0
    }

    /// Errs on the long side. `None` if the tail may never end.
    pub fn tail_frames(&self) -> Option<u32> {
        let fall_frames =
            |lap_frames: f32, gain: f32| lap_frames * FALL_NEPERS / gain.abs().ln().abs();
        let smoothing = self.gain(VIir);
        let lag_frames = if smoothing > 0.0 { 2.0 / smoothing } else { 0.0 };
        let walls = fall_frames(self.wall_frames() as f32 + lag_frames, self.gain(VWall))
            + lag_frames * FALL_NEPERS;
        let [first, second] = ALL_PASSES.each_ref().map(|pass| {
            fall_frames(self.all_pass_units(pass) as f32 * UNIT_FRAMES as f32, self.gain(pass.gain))
        });
        // Decays in series last longer than the longest of them, and less than their sum.
        let frames =
            self.loop_frames() as f32 + (walls * walls + first * first + second * second).sqrt();
        (smoothing >= 0.0 && frames < LONGEST_TAIL_FRAMES).then_some(frames as u32)
    }

    /// The most that rounding can keep going for ever, from lowest to highest in steps of 16 bits:
    /// a sample stops falling once a lap takes less than a step from it.
    pub fn residue_swing(&self) -> i32 {
        let loss = |gain: Register| 1.0 - self.gain(gain).abs();
        (4.0 / (self.gain(VIir) * loss(VWall)).min(loss(VApf1)).min(loss(VApf2))) as i32
    }

    /// Whether the chip's rounding, which is always downward, can add up to an offset that matters.
    /// It settles at about one step of 16 bits over the share of an offset that a lap loses.
    pub fn builds_offset(&self) -> bool {
        self.gain(VIir) * (1.0 - self.gain(VWall)) < 1.0 / 32.0
    }
}
