//! Four controls for those who do not think in registers. They only move registers.

use crate::taps::ALL_PASSES;
use crate::{Register, Registers};
use std::ops::RangeInclusive;

/// The share of vIIR that full damping leaves. It puts the walls' cutoff at about 300 Hz.
const MOST_DAMPED: f32 = 0.1;
/// Past this gain an all-pass filter rings more than it diffuses.
const MOST_DIFFUSE: f32 = 0.85;

/// A value outside its range acts as the nearer end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shaping {
    /// A factor on every delay.
    pub size: f32,
    /// A factor on the time that the tail takes to die.
    pub decay: f32,
    /// From -1, where the walls keep all treble, to 1.
    pub damping: f32,
    /// From -1, where the reflections stay apart, to 1.
    pub diffusion: f32,
}

impl Shaping {
    /// Leaves a mode exact.
    pub const NEUTRAL: Self = Self { size: 1.0, decay: 1.0, damping: 0.0, diffusion: 0.0 };
    pub const SIZES: RangeInclusive<f32> = 0.25..=4.0;
    pub const DECAYS: RangeInclusive<f32> = 0.125..=8.0;
    pub const AMOUNTS: RangeInclusive<f32> = -1.0..=1.0;

    pub(crate) fn size(&self) -> f32 {
        within(self.size, Self::SIZES, 1.0)
    }

    /// Scales the gaps between the taps and keeps each at least a unit wide. Sony's delay lines lie
    /// end to end, so taps that rounding had merged would make one line feed the next.
    pub(crate) fn resize(&self, registers: &mut Registers) {
        let size = self.size();
        if size == 1.0 {
            return;
        }
        let old = *registers;
        let is_address =
            |register: &Register| (Register::MLSame..=Register::MRApf2).contains(register);
        let addresses = Register::ALL.into_iter().filter(is_address);
        let all_pass_tap = |line: Register, delay: Register| old[line].saturating_sub(old[delay]);
        let all_pass_taps = ALL_PASSES
            .iter()
            .flat_map(|pass| pass.lines.map(|line| all_pass_tap(line, pass.delay)));

        let mut taps = [0; 24];
        for (slot, tap) in taps
            .iter_mut()
            .zip(addresses.clone().map(|register| old[register]).chain(all_pass_taps))
        {
            *slot = tap;
        }
        taps.sort_unstable();
        let (mut scaled, mut below) = ([0; 24], (0, 0));
        for (scaled, tap) in scaled.iter_mut().zip(taps) {
            let least = below.1 + u16::from(tap > below.0);
            *scaled = ((f32::from(tap) * size + 0.5) as u16).max(least);
            below = (tap, *scaled);
        }
        let new = |tap: u16| scaled[taps.partition_point(|other| *other < tap)];

        for register in addresses {
            registers[register] = new(old[register]);
        }
        for pass in &ALL_PASSES {
            let [left, right] =
                pass.lines.map(|line| new(old[line]) - new(all_pass_tap(line, pass.delay)));
            registers[pass.delay] = left.min(right);
        }
    }

    pub(crate) fn shape_gains(&self, registers: &mut Registers) {
        let decay = within(self.decay, Self::DECAYS, 1.0);
        let damping = within(self.damping, Self::AMOUNTS, 0.0);
        let diffusion = within(self.diffusion, Self::AMOUNTS, 0.0);
        let decayed = |gain: f32, decay: f32| {
            if decay == 1.0 { gain } else { power(gain.abs(), 1.0 / decay).copysign(gain) }
        };
        let mut reshape = |register: Register, shape: &dyn Fn(f32) -> f32| {
            let gain = shape(registers.gain(register) as f32 / 32768.0);
            registers[register] = (gain * 32768.0).round() as i16 as u16;
        };

        reshape(Register::VWall, &|gain| decayed(gain, decay));
        reshape(Register::VIir, &|gain| {
            if damping > 0.0 {
                gain * power(MOST_DAMPED, damping)
            } else {
                gain - (1.0 - gain) * damping
            }
        });
        for pass in &ALL_PASSES {
            // In the large modes these ring as long as the walls, so a shorter decay must take them along.
            reshape(pass.gain, &|gain| {
                let room = if diffusion > 0.0 { MOST_DIFFUSE - gain } else { gain };
                decayed(gain + room * diffusion, decay.min(1.0))
            });
        }
    }
}

/// In double precision, since platforms differ in the last bit and a project must sound the same on all.
pub(crate) fn power(base: f32, exponent: f32) -> f32 {
    f64::from(base).powf(exponent.into()) as f32
}

pub(crate) fn within(value: f32, range: RangeInclusive<f32>, if_not_a_number: f32) -> f32 {
    if value.is_nan() { if_not_a_number } else { value.clamp(*range.start(), *range.end()) }
}
