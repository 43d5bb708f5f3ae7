//! Sines through a non-linearity: FM, an overdriven amplifier, an electric piano's pickup.
//!
//! One cycle is shaped and analysed at a time and the harmonics are then played back, so that
//! nothing aliases.

use std::f64::consts::TAU;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use serde::Deserialize;

use crate::curve::Curve;
use crate::spectrum::Spectrum;
use crate::take::Take;
use crate::units::{fall, gain, rise};

const CYCLE_POINTS: usize = 1024;
const CYCLES_PER_S: f64 = 500.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shaper {
    shape: Shape,
    /// `[harmonic, first amplitude, last amplitude, time constant in ms]`.
    sines: Vec<[f64; 4]>,
    /// Scales the sines; by key.
    drive: Curve,
    /// Added to the sines, which brings in even harmonics.
    #[serde(default)]
    bias: f64,
    /// How fast the second harmonic slips against the first; higher ones slip faster.
    #[serde(default)]
    slip_hz: f64,
    /// Applied to the result.
    #[serde(default)]
    spectrum: Spectrum,
    #[serde(default)]
    damping_db_per_s: f64,
    rise_ms: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    /// The sines modulate the phase of the fundamental.
    Fm,
    /// They are clipped softly.
    Overdrive,
    /// They are a tine's distance from the axis of a magnet, and the result is the flux.
    Pickup,
}

impl Shaper {
    pub fn render(&self, take: &Take, out: &mut [f64]) {
        let last_cycle = (take.age(take.seconds(take.frames())) * CYCLES_PER_S) as usize + 2;
        let fft = RealFftPlanner::new().plan_fft_forward(CYCLE_POINTS);
        let analyse = |index: usize| {
            let mut harmonics = fft.make_output_vec();
            let mut cycle = self.cycle(take.key, index as f64 / CYCLES_PER_S);
            fft.process(&mut cycle, &mut harmonics).expect("the buffers have the plan's lengths");
            harmonics
        };
        let cycles: Vec<Vec<Complex64>> = (0..=last_cycle).map(analyse).collect();

        for n in take.harmonics().take(CYCLE_POINTS / 2) {
            let amplitude = self.spectrum.gain(take.key, n, n * take.hz);
            take.add_partial(out, n * take.hz, |t| {
                let age = take.age(t);
                let at = age * CYCLES_PER_S;
                let [from, to] =
                    [0, 1].map(|next| cycles[(at as usize + next).min(last_cycle)][n as usize]);
                let level =
                    amplitude * rise(age, self.rise_ms) * gain(-self.damping_db_per_s * age);
                (from + (to - from) * at.fract()) * Complex64::i() * level
            });
        }
    }

    fn cycle(&self, key: f64, age: f64) -> Vec<f64> {
        let sine = |&[n, first, last, ms]: &[f64; 4]| {
            let amplitude = self.drive.at(key) * (last + (first - last) * fall(age, ms));
            (n, amplitude, TAU * self.slip_hz * (n - 1.0) * age)
        };
        let sines: Vec<_> = self.sines.iter().map(sine).collect();
        let point = |index: usize| {
            let angle = TAU * index as f64 / CYCLE_POINTS as f64;
            let each =
                sines.iter().map(|(n, amplitude, slip)| amplitude * (n * angle + slip).sin());
            let x = self.bias + each.sum::<f64>();
            match self.shape {
                Shape::Fm => (angle + x).sin(),
                Shape::Overdrive => x.tanh(),
                Shape::Pickup => 1.0 / (1.0 + x * x),
            }
        };
        (0..CYCLE_POINTS).map(point).collect()
    }
}
