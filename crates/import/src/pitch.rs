//! Root detection, by McLeod and Wyvill's normalised square difference.

use std::f32::consts::PI;

use crate::signal::{dot, levels, peak};

const LOWEST_HZ: usize = 25;
const HIGHEST_HZ: f32 = 5000.0;
const WINDOWS: usize = 9;
/// How alike a window must be to itself one period on, to count as pitched.
const MIN_LIKENESS: f32 = 0.75;
/// The period is the shortest lag whose likeness is this near the best.
const NEAR_BEST: f32 = 0.95;
/// The lags on each side that interpolation reads.
const REACH: usize = 6;

/// The MIDI key, with its fraction, at which `pcm` sounds, or none if it has no steady pitch.
/// A loop of a few periods should be repeated first.
pub fn detect_root(pcm: &[f32], rate_hz: u32) -> Option<f64> {
    let span = (2 * (rate_hz as usize / LOWEST_HZ).max(64)).min(pcm.len());
    let body = body(pcm, rate_hz, span)?;
    let count = (1 + 2 * (body.len() - span) / span).min(WINDOWS);
    let mut keys: Vec<f64> = (0..count)
        .filter_map(|n| {
            let start = (body.len() - span) * (2 * n + 1) / (2 * count);
            period(&body[start..start + span], rate_hz as f32 / HIGHEST_HZ)
        })
        .map(|period| 69.0 + 12.0 * (f64::from(rate_hz) / f64::from(period) / 440.0).log2())
        .collect();
    keys.sort_by(f64::total_cmp);
    let median = *keys.get(keys.len() / 2)?;
    keys.retain(|key| (key - median).abs() < 0.7);
    (2 * keys.len() > count).then(|| keys.iter().sum::<f64>() / keys.len() as f64)
}

/// From just after the attack until the sound has fallen by 26 dB, and `span` frames at least.
fn body(pcm: &[f32], rate_hz: u32, span: usize) -> Option<&[f32]> {
    let hop = (rate_hz as usize / 50).max(1);
    let levels = levels(pcm, hop);
    let loudest = peak(&levels);
    let onset = levels.iter().position(|&level| level > loudest / 2.0)?;
    let end = levels.iter().rposition(|&level| level > loudest / 20.0)?.min(onset + 200) + 1;
    let start = ((onset + 2) * hop).min(pcm.len() - span);
    Some(&pcm[start..(end * hop).clamp(start + span, pcm.len())])
}

/// In frames.
fn period(window: &[f32], shortest: f32) -> Option<f32> {
    let likeness = likeness(window);
    let lags = likeness.len().checked_sub(REACH + 1)?;
    let first_dip = likeness.iter().position(|&value| value < 0.0)?;
    let peaks: Vec<(f32, f32)> = (first_dip.max(1)..lags)
        .filter(|&lag| {
            likeness[lag] > 0.3
                && likeness[lag] > likeness[lag - 1]
                && likeness[lag] >= likeness[lag + 1]
        })
        .map(|lag| summit(&likeness, lag))
        .collect();
    let best = peaks.iter().map(|peak| peak.1).fold(0.0, f32::max);
    let (mut period, height) = *peaks.iter().find(|peak| peak.1 >= NEAR_BEST * best)?;
    if height < MIN_LIKENESS || period < shortest {
        return None;
    }
    // The error in a peak's place is shared among the periods that lead up to it.
    let mut periods = 2.0;
    while let Some(&(lag, _)) = peaks.iter().find(|&&(lag, further)| {
        (lag - periods * period).abs() < period / 16.0 && further > NEAR_BEST * height
    }) {
        period = lag / periods;
        periods *= 2.0;
    }
    Some(period)
}

/// For each lag up to half the window, from -1 to 1.
fn likeness(window: &[f32]) -> Vec<f32> {
    let mean = window.iter().sum::<f32>() / window.len() as f32;
    let window: Vec<f32> = window.iter().map(|sample| sample - mean).collect();
    let half = window.len() / 2;
    let head = &window[..half];
    let head_energy = f64::from(dot(head, head));
    let mut energy = head_energy;
    let mut likeness = Vec::with_capacity(half);
    for lag in 0..half {
        // The geometric mean, so that a decaying note is as like itself as a steady one.
        let norm = (head_energy * energy.max(head_energy / 100.0)).sqrt().max(1e-30);
        likeness.push((f64::from(dot(head, &window[lag..])) / norm) as f32);
        energy += f64::from(window[lag + half]).powi(2) - f64::from(window[lag]).powi(2);
    }
    likeness
}

/// The place and height of the peak near `lag`. A bright, high note's peak is narrower than a
/// frame, so a parabola through three lags would miss it.
fn summit(likeness: &[f32], lag: usize) -> (f32, f32) {
    let sinc = |x: f32| if x.abs() < 1e-6 { 1.0 } else { (PI * x).sin() / (PI * x) };
    let between = |offset: f32| {
        let (mut sum, mut weights) = (0.0, 0.0);
        for n in -(REACH as isize)..=REACH as isize {
            let weight = sinc(n as f32 - offset) * sinc((n as f32 - offset) / (REACH + 1) as f32);
            sum += weight * likeness[(lag as isize + n).unsigned_abs()];
            weights += weight;
        }
        sum / weights
    };
    let vertex = |a: f32, b: f32, c: f32| {
        let offset = ((c - a) / (2.0 * (2.0 * b - a - c).max(1e-12))).clamp(-1.0, 1.0);
        (offset, b + (c - a) * offset / 4.0)
    };
    let (rough, height) = vertex(likeness[lag - 1], likeness[lag], likeness[lag + 1]);
    if 2.0 * likeness[lag] - likeness[lag - 1] - likeness[lag + 1] < 0.1 {
        return (lag as f32 + rough, height);
    }
    let (fine, height) = vertex(between(rough - 0.25), between(rough), between(rough + 0.25));
    (lag as f32 + rough + fine / 4.0, height)
}
