//! A recipe's sound: parts mixed, at each of several keys, into samples.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use spume_bank::{Root, Sample};
use spume_spu::adpcm::{self, BLOCK_SAMPLES};

use crate::curve::Curve;
use crate::dice::Dice;
use crate::model::Model;
use crate::take::{MARGIN_FRAMES, Take};
use crate::units::{ease, gain, ratio};

/// A part's level is that of its loudest stretch of this length.
const LEVEL_WINDOW_S: f64 = 0.025;
/// The share of a one-shot over which it fades out.
const FADE_OUT: f64 = 0.3;
/// Making up all that the Gaussian filter takes would raise the ADPCM's hiss with it.
const EMPHASIS: f32 = 0.65;
const SHORT_LOOP_FRAMES: usize = 8 * BLOCK_SAMPLES;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    /// A sample is made for each, in rising order.
    #[serde(default = "middle_c")]
    pub keys: Vec<u8>,
    /// The rate and the lengths are by key.
    rate_hz: Curve,
    attack_ms: Option<Curve>,
    loop_ms: Option<Curve>,
    length_ms: Option<Curve>,
    /// As a share of full scale.
    #[serde(default = "room_for_overshoot")]
    pub peak: f64,
    /// How far the peak is driven into a soft clipper, as a drum's is on tape.
    squash_db: Option<f64>,
    parts: Vec<Part>,
}

fn middle_c() -> Vec<u8> {
    vec![60]
}

fn room_for_overshoot() -> f64 {
    0.92
}

#[derive(Debug, Deserialize)]
struct Part {
    /// By key.
    #[serde(default)]
    level_db: Curve,
    /// The semitones above the key at which the model plays, all at once.
    #[serde(default = "unison")]
    notes: Vec<f64>,
    /// It is over before the loop begins, so it need not fit the loop.
    #[serde(default)]
    attack_only: bool,
    #[serde(default)]
    delay_ms: f64,
    #[serde(flatten)]
    model: Model,
}

fn unison() -> Vec<f64> {
    vec![0.0]
}

impl Sound {
    pub fn take(&self, key: u8) -> Result<Take> {
        let key = f64::from(key);
        let seconds = |ms: &Curve| ms.at(key) / 1000.0;
        let (attack_s, loop_s) = match (&self.attack_ms, &self.loop_ms, &self.length_ms) {
            (Some(attack), Some(looped), None) => (seconds(attack), Some(seconds(looped))),
            (None, None, Some(length)) => (seconds(length), None),
            _ => bail!("it needs attack_ms and loop_ms, or else length_ms"),
        };
        let rate_hz = self.rate_hz.at(key);
        ensure!((1e3..=1e5).contains(&rate_hz), "its rate_hz must be from 1,000 to 100,000");
        ensure!(attack_s + loop_s.unwrap_or(0.0) <= 10.0, "it is longer than 10 seconds");
        Ok(Take::plan(key, rate_hz, attack_s, loop_s))
    }

    pub fn sample(&self, name: String, take: &Take) -> Result<Sample> {
        let mut mix = vec![0.0; take.frames()];
        for (index, part) in self.parts.iter().enumerate() {
            part.add_to(&mut mix, take, &mut Dice::named(&format!("{name} {index}")))?;
        }
        if take.loop_frames.is_none() {
            for (index, frame) in mix.iter_mut().enumerate() {
                *frame *= ease((1.0 - index as f64 / take.attack_frames as f64) / FADE_OUT);
            }
        }
        let mut mix: Vec<f32> = mix.iter().map(|&frame| frame as f32).collect();
        spume_import::emphasise(&mut mix, EMPHASIS);
        mix.truncate(take.frames() - MARGIN_FRAMES);
        if let Some(db) = self.squash_db {
            let drive = gain(db) / peak_of(&mix);
            mix.iter_mut().for_each(|x| *x = (f64::from(*x) * drive).tanh() as f32);
        }

        let rate_hz = take.rate_hz.round();
        let key = take.key + 12.0 * (rate_hz / take.rate_hz).log2();
        // A logarithm's last bits differ between systems, and the bank's bytes must not.
        let root = Some(Root { key: (key * 1e4).round() / 1e4, guessed: false });
        Ok(Sample { root, ..Sample::new(name, encode(&mix, take, self.peak), rate_hz as u32) })
    }
}

/// A short loop repeats its encoding error as a buzz, and how large that is depends on luck. So it
/// is encoded at several levels just under `peak`, and the cleanest is kept.
fn encode(mix: &[f32], take: &Take, peak: f64) -> Vec<u8> {
    let loudest = peak_of(mix);
    let loop_block = take.loop_frames.map(|_| take.attack_frames / BLOCK_SAMPLES);
    let short = take.loop_frames.is_some_and(|frames| frames <= SHORT_LOOP_FRAMES);
    let attempt = |percent_under: u8| {
        let level = 1.0 - f64::from(percent_under) / 100.0;
        let scale = level * peak * f64::from(i16::MAX) / loudest;
        let pcm: Vec<i16> = mix.iter().map(|&x| (f64::from(x) * scale).round() as i16).collect();
        let adpcm = spume_import::encode(&pcm, loop_block);
        let decoded = adpcm::decode(&adpcm);
        let looped = pcm.iter().zip(&decoded[BLOCK_SAMPLES..]).skip(take.attack_frames);
        (looped.map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum::<u64>(), adpcm)
    };
    (0..if short { 8 } else { 1 }).map(attempt).min().unwrap_or_default().1
}

fn peak_of(mix: &[f32]) -> f64 {
    mix.iter().fold(0.0, |peak: f32, frame| peak.max(frame.abs())).into()
}

impl Part {
    fn add_to(&self, mix: &mut [f64], take: &Take, dice: &mut Dice) -> Result<()> {
        let loop_frames = take.loop_frames.filter(|_| !self.attack_only);
        ensure!(
            self.delay_ms == 0.0 || loop_frames.is_none(),
            "a part in the loop cannot be delayed"
        );
        let mut part = vec![0.0; mix.len()];
        let delay_frames = ((self.delay_ms / 1000.0 * take.rate_hz) as usize).min(mix.len());
        for semitones in &self.notes {
            let note = Take { hz: take.hz * ratio(semitones * 100.0), loop_frames, ..*take };
            self.model.render(&note, dice, &mut part[delay_frames..]);
        }
        if self.attack_only {
            for (index, frame) in part.iter_mut().enumerate() {
                *frame *= take.attack_window(take.seconds(index));
            }
        }
        let window = ((LEVEL_WINDOW_S * take.rate_hz) as usize).clamp(1, part.len());
        let power = |frames: &[f64]| frames.iter().map(|x| x * x).sum::<f64>() / window as f64;
        let loudest =
            part.windows(window).step_by(window.div_ceil(4)).map(power).fold(0.0, f64::max);
        ensure!(loudest > 0.0, "a part is silent");
        let scale = gain(self.level_db.at(take.key)) / loudest.sqrt();
        for (frame, part) in mix.iter_mut().zip(part) {
            *frame += part * scale;
        }
        Ok(())
    }
}
