//! A struck or plucked string, as the sum of its decaying modes.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;
use serde::Deserialize;

use super::audible_harmonics;
use crate::curve::Curve;
use crate::dice::Dice;
use crate::spectrum::Spectrum;
use crate::take::Take;
use crate::units::{fall, fallen, gain, ratio, rise};

const TWANG_MS: f64 = 35.0;
/// How much one mode's damping may differ from its neighbour's.
const DAMPING_SCATTER: f64 = 0.3;
/// The second string's amplitude. Equal strings could enter the loop while cancelling.
const UNISON_GAIN: f64 = 0.35;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StiffString {
    spectrum: Spectrum,
    /// The inharmonicity coefficient B, in millionths; by key.
    stiffness_ppm: Curve,
    /// By frequency.
    damping_db_per_s: Curve,
    /// Added for each step up the harmonics; by key.
    harmonic_damping_db_per_s: Curve,
    /// A quick first fall, before the slow aftersound; both by key.
    prompt_db: Curve,
    prompt_ms: Curve,
    /// The mistuning of a second string, or of the one string's second plane of motion.
    unison_cents: f64,
    /// How sharp the note starts, stretched by the pluck.
    twang_cents: f64,
    /// From 0, the string's own sharp pulse, to 1, phases scrambled by a soundboard.
    diffusion: f64,
    /// By frequency.
    rise_ms: Curve,
}

impl StiffString {
    pub fn render(&self, take: &Take, dice: &mut Dice, out: &mut [f64]) {
        let stiffness = self.stiffness_ppm.at(take.key) * 1e-6;
        let mode_hz = |n: f64| n * take.hz * ((1.0 + stiffness * n * n) / (1.0 + stiffness)).sqrt();
        let aftersound = gain(self.prompt_db.at(take.key));
        let prompt_ms = self.prompt_ms.at(take.key);
        let harmonic_damping = self.harmonic_damping_db_per_s.at(take.key);
        let unison_gain = if self.unison_cents == 0.0 { 0.0 } else { UNISON_GAIN };

        for (n, amplitude) in
            audible_harmonics(take, |n| self.spectrum.gain(take.key, n, mode_hz(n)))
        {
            let hz = mode_hz(n);
            let damping = (self.damping_db_per_s.at_hz(hz) + harmonic_damping * (n - 1.0))
                * (1.0 + DAMPING_SCATTER * dice.signed());
            let phase = self.diffusion * dice.phase();
            // The bridge couples the strings differently at each mode.
            let beat_hz = hz * (ratio(self.unison_cents * (1.0 + 0.6 * dice.signed())) - 1.0);
            let twang_hz = hz * (ratio(self.twang_cents) - 1.0);
            let off_grid_hz = hz - take.snap(hz);
            let rise_ms = self.rise_ms.at_hz(hz);
            take.add_partial(out, hz, |t| {
                let age = take.age(t);
                let prompt = aftersound + (1.0 - aftersound) * fall(age, prompt_ms);
                let level = amplitude * rise(age, rise_ms) * prompt * gain(-damping * age);
                let turns = off_grid_hz * age + twang_hz * fallen(age, TWANG_MS);
                let strings = 1.0 + Complex64::from_polar(unison_gain, TAU * beat_hz * age);
                strings * Complex64::from_polar(level, phase + TAU * turns)
            });
        }
    }
}
