//! Noise whose bands each rise and die at their own pace: breath, bows, snares and cymbals.

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use serde::Deserialize;

use crate::curve::Curve;
use crate::dice::Dice;
use crate::take::Take;
use crate::units::{fall, gain, rise};

const BANDS_PER_OCTAVE: f64 = 2.0;
const LOWEST_HZ: f64 = 25.0;
/// The width of a pipe's resonances, as a share of its fundamental.
const PIPE_WIDTH: f64 = 0.05;
/// The average distance between a cymbal's modes that stand out.
const METAL_SPACING_HZ: f64 = 70.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// These three are by frequency. The decay is a time constant.
    body_db: Curve,
    rise_ms: Curve,
    decay_ms: Curve,
    /// The share of the level that does not decay.
    sustain: f64,
    /// Peaks at the note's harmonics, as breath has in a pipe.
    pipe_db: f64,
    /// Lines at random, up to this far above the rest, as in a plate of metal.
    metal_db: f64,
    /// Further strikes, as `[ms, dB]`: the hands of a clap, the ridges of a guiro.
    strikes: Vec<[f64; 2]>,
}

impl Noise {
    pub fn render(&self, take: &Take, dice: &mut Dice, out: &mut [f64]) {
        let period = take.loop_frames.unwrap_or(take.frames().next_power_of_two());
        let fft = RealFftPlanner::new().plan_fft_inverse(period);
        let line_hz = take.rate_hz / period as f64;
        let band_of = |hz: f64| ((hz / LOWEST_HZ).log2() * BANDS_PER_OCTAVE).floor();

        for band in 0..=band_of(take.rate_hz / 2.0) as usize {
            let mut lines = fft.make_input_vec();
            for (index, line) in lines.iter_mut().enumerate() {
                let hz = index as f64 * line_hz;
                if band_of(hz) == band as f64 {
                    let rings = dice.unit() < line_hz / METAL_SPACING_HZ;
                    let metal_db = if rings { self.metal_db * dice.unit().sqrt() } else { 0.0 };
                    let level = gain(self.level_db(take, hz) + metal_db) * take.band_gain(hz);
                    *line = Complex64::from_polar(level, dice.phase());
                }
            }
            let mut noise = fft.make_output_vec();
            fft.process(&mut lines, &mut noise).expect("the first and last lines are empty");

            let centre_hz = LOWEST_HZ * ((band as f64 + 0.5) / BANDS_PER_OCTAVE).exp2();
            let (rise_ms, decay_ms) =
                (self.rise_ms.at_hz(centre_hz), self.decay_ms.at_hz(centre_hz));
            let strike = |age: f64| {
                rise(age, rise_ms) * (self.sustain + (1.0 - self.sustain) * fall(age, decay_ms))
            };
            for (index, (frame, noise)) in out.iter_mut().zip(noise.iter().cycle()).enumerate() {
                let age = take.age(take.seconds(index));
                let later =
                    self.strikes.iter().map(|[ms, db]| gain(*db) * strike(age - ms / 1000.0));
                *frame += noise * later.fold(strike(age), f64::max);
            }
        }
    }

    fn level_db(&self, take: &Take, hz: f64) -> f64 {
        let harmonic = hz / take.hz;
        let distance = (harmonic - harmonic.round().max(1.0)) / PIPE_WIDTH;
        self.body_db.at_hz(hz) + self.pipe_db / (1.0 + distance * distance).sqrt()
    }
}
