//! How loud each harmonic is: a source, heard through a body that does not move with the note.

use std::f64::consts::PI;

use serde::Deserialize;

use crate::curve::Curve;
use crate::units::{ease, gain};

/// No real hammer or finger is narrow enough to silence a harmonic altogether.
const NODE_FLOOR: f64 = 0.08;

/// All of these multiply.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spectrum {
    /// For each doubling of the harmonic's number; by key. A sawtooth has -6.
    slope_db: Curve,
    /// By harmonic number.
    harmonics_db: Curve,
    /// The even harmonics alone; by frequency.
    even_db: Curve,
    /// Where a string is struck or picked up, as a share of its length; or a pulse's width.
    positions: Vec<f64>,
    /// Above this the sound falls by 18 dB an octave; by key.
    cutoff_hz: Option<Curve>,
    /// By frequency.
    body_db: Curve,
    /// Peaks, as `[centre in Hz, width in Hz, height in dB]`.
    formants: Vec<[f64; 3]>,
    /// The depth of a wooden body's many small resonances.
    ripple_db: f64,
}

impl Spectrum {
    /// The amplitude of harmonic `n` of `key`, which lies at `hz`.
    pub fn gain(&self, key: f64, n: f64, hz: f64) -> f64 {
        let even_db = if n % 2.0 == 0.0 { self.even_db.at_hz(hz) } else { 0.0 };
        let source_db = self.slope_db.at(key) * n.log2() + self.harmonics_db.at(n) + even_db;
        let nodes = self.positions.iter().map(|at| (PI * n * at).sin().hypot(NODE_FLOOR));
        let above_cutoff = self.cutoff_hz.as_ref().map_or(0.0, |cutoff| hz / cutoff.at(key));
        gain(source_db + self.resonance_db(hz)) * nodes.product::<f64>()
            / (1.0 + above_cutoff.powi(2)).powf(1.5)
    }

    fn resonance_db(&self, hz: f64) -> f64 {
        let peak =
            |&[centre, width, db]: &[f64; 3]| db / (1.0 + (2.0 * (hz - centre) / width).powi(2));
        // Three waves that never line up, and spare the low notes' fundamentals.
        let ripple: f64 = [23.0, 41.0, 67.0].iter().map(|turns| (turns * hz.ln()).sin()).sum();
        self.body_db.at_hz(hz)
            + self.formants.iter().map(peak).sum::<f64>()
            + self.ripple_db * ripple * 0.8 * ease(hz / 1000.0)
    }
}
