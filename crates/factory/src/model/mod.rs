//! The ways of making a sound. A sample is a mix of parts, each from one model.

mod modes;
mod noise;
mod players;
mod shaper;
mod string;

use serde::Deserialize;

use crate::dice::Dice;
use crate::take::Take;

/// Partials quieter than this share of the loudest are lost in the ADPCM's own noise.
const AUDIBLE: f64 = 3e-4;

#[derive(Debug, Deserialize)]
#[serde(tag = "model", rename_all = "snake_case")]
pub enum Model {
    String(string::StiffString),
    Modes(modes::Modes),
    Players(Box<players::Players>),
    Shaper(shaper::Shaper),
    Noise(noise::Noise),
}

impl Model {
    /// Adds the sound to `out`, at no particular level.
    pub fn render(&self, take: &Take, dice: &mut Dice, out: &mut [f64]) {
        match self {
            Self::String(model) => model.render(take, dice, out),
            Self::Modes(model) => model.render(take, dice, out),
            Self::Players(model) => model.render(take, dice, out),
            Self::Shaper(model) => model.render(take, out),
            Self::Noise(model) => model.render(take, dice, out),
        }
    }
}

/// The number and amplitude of each harmonic that is worth computing.
fn audible_harmonics(take: &Take, amplitude: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let mut harmonics: Vec<_> = take.harmonics().map(|n| (n, amplitude(n))).collect();
    let loudest = harmonics.iter().map(|harmonic| harmonic.1).fold(0.0, f64::max);
    harmonics.retain(|harmonic| harmonic.1 > loudest * AUDIBLE);
    harmonics
}
