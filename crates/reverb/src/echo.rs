//! Time and feedback, for the modes Echo and Delay.

use crate::taps::UNITS_PER_SECOND;
use crate::{Mode, Register, Registers};

/// Each side has half of the work area, of which this many units lie outside its delay line.
const OVERHEAD_UNITS: u32 = 6;
const LONGEST_LINE_UNITS: u32 = 0x8000 - OVERHEAD_UNITS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// Sony's 1 to 127, in steps of 5.8 ms. 0 acts as 1, since Sony's addresses wrap there.
    pub delay: u8,
    /// Sony's 0 to 127, or `None` for the mode's own: 127 for Echo and 0 for Delay.
    pub feedback: Option<u8>,
    /// Takes the place of `delay`.
    pub sync: TempoSync,
    pub tempo_bpm: f32,
}

impl Echo {
    pub const DEFAULT: Self =
        Self { delay: 127, feedback: None, sync: TempoSync::OFF, tempo_bpm: 120.0 };

    pub fn applies_to(mode: Mode) -> bool {
        matches!(mode, Mode::Echo | Mode::Delay)
    }

    /// The time between echoes for one of Sony's steps.
    pub fn delay_seconds(delay: u8) -> f32 {
        Self::sonys_line_units(delay) as f32 / UNITS_PER_SECOND
    }

    /// vWALL for one of Sony's steps. It overflows at 127, so that those echoes alternate in sign.
    pub fn wall(feedback: u8) -> i16 {
        (0x8100 * u32::from(feedback.min(127)) / 127) as i16
    }

    fn sonys_line_units(delay: u8) -> u32 {
        Self::sonys_units(delay, 4096) - OVERHEAD_UNITS
    }

    fn sonys_units(delay: u8, at_most: u32) -> u32 {
        at_most * u32::from(delay.clamp(1, 127)) / 127
    }

    fn synced_line_units(&self) -> Option<u32> {
        let mut units = self.sync.beats()? * 60.0 / self.tempo_bpm.max(1.0) * UNITS_PER_SECOND;
        // A note that is too long for the memory stays in time at half its length.
        while units > LONGEST_LINE_UNITS as f32 {
            units /= 2.0;
        }
        Some((units.round() as u32).max(1))
    }

    /// `size` stretches Sony's time, but not a synced one.
    pub(crate) fn write(&self, registers: &mut Registers, size: f32) {
        let stretched = (size != 1.0)
            .then(|| (Self::sonys_line_units(self.delay) as f32 * size).round() as u32);
        let (half, whole) = match self.synced_line_units().or(stretched) {
            Some(line) => (line + OVERHEAD_UNITS, 2 * (line + OVERHEAD_UNITS)),
            None => (Self::sonys_units(self.delay, 4096), Self::sonys_units(self.delay, 8192)),
        };
        for (register, units) in [
            (Register::MLSame, whole - 1),
            (Register::MRSame, half - 1),
            (Register::MLComb1, half + 5),
            (Register::DLSame, half + 5),
            (Register::MLApf1, half + 4),
            (Register::MRApf1, half + 2),
        ] {
            registers[register] = units as u16;
        }
        if let Some(feedback) = self.feedback {
            registers[Register::VWall] = Self::wall(feedback) as u16;
        }
    }
}

/// A note length, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TempoSync(usize);

/// Names, and lengths in 24ths of a beat. Projects store the index, so the order is fixed.
const NOTES: [(&str, u8); 16] = [
    ("Off", 0),
    ("1/32", 3),
    ("1/16 triplet", 4),
    ("1/16", 6),
    ("1/8 triplet", 8),
    ("1/16 dotted", 9),
    ("1/8", 12),
    ("1/4 triplet", 16),
    ("1/8 dotted", 18),
    ("1/4", 24),
    ("1/2 triplet", 32),
    ("1/4 dotted", 36),
    ("1/2", 48),
    ("1/1 triplet", 64),
    ("1/2 dotted", 72),
    ("1/1", 96),
];

impl TempoSync {
    pub const OFF: Self = Self(0);
    pub const COUNT: usize = NOTES.len();

    /// Off, then from short to long.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub fn from_index(index: usize) -> Self {
        Self(index.min(Self::COUNT - 1))
    }

    pub fn index(self) -> usize {
        self.0
    }

    pub fn name(self) -> &'static str {
        NOTES[self.0].0
    }

    pub fn beats(self) -> Option<f32> {
        (self != Self::OFF).then(|| f32::from(NOTES[self.0].1) / 24.0)
    }
}
