//! A struck bar, bell, skin or box, from a list of its modes.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;
use serde::Deserialize;

use crate::dice::Dice;
use crate::take::Take;
use crate::units::{fallen, gain, ratio, rise};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Modes {
    /// `[ratio to the note, dB, seconds to fall by 60 dB]`.
    ratios: Vec<[f64; 3]>,
    /// The same in Hz, for what does not follow the note.
    hz: Vec<[f64; 3]>,
    /// How long the beater is in contact.
    rise_ms: f64,
    /// How sharp a skin starts, and the time constant of its return.
    bend_cents: f64,
    bend_ms: f64,
    /// No real bell is round, so its modes come in pairs, up to this far apart.
    beat_hz: f64,
}

impl Modes {
    pub fn render(&self, take: &Take, dice: &mut Dice, out: &mut [f64]) {
        let tuned = self.ratios.iter().map(|&[ratio, db, t60]| [ratio * take.hz, db, t60]);
        for (index, [hz, db, t60_s]) in tuned.chain(self.hz.iter().copied()).enumerate() {
            let bend_hz = hz * (ratio(self.bend_cents) - 1.0);
            // A lower and an upper twin of equal weight leave the pitch where it is.
            let beat_hz = take.snap(self.beat_hz * (0.7 + 0.3 * dice.signed()));
            // Modes that all set off the same way would spend the headroom on one spike.
            let sign = if index % 2 == 0 { 1.0 } else { -1.0 };
            take.add_partial(out, hz, |t| {
                let age = take.age(t);
                let beating = 1.0 + 0.3 * (TAU * beat_hz * t).cos();
                let level =
                    sign * beating * rise(age, self.rise_ms) * gain(db - 60.0 * age / t60_s);
                Complex64::from_polar(level, TAU * bend_hz * fallen(age, self.bend_ms))
            });
        }
    }
}
