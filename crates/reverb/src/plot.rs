//! A picture of the tail, made by playing a burst through the real reverb.

use crate::taps::Taps;
use crate::{Controller, Settings};
use spume_resample::CHIP_RATE;
use spume_spu::reverb::Reverb;

/// 5 ms.
const POINT_FRAMES: usize = 220;
const BURST_FRAMES: usize = 128;
/// 20 s. The decay of a longer tail is worked out from its slope.
const MOST_POINTS: usize = 4000;
/// Low enough to stay clear of clipping, and high enough to leave 70 dB above the rounding.
const BURST_PEAK: f32 = 16384.0;

#[derive(Clone, Debug, PartialEq)]
pub struct TailPlot {
    /// The left and right peak in each stretch of [`Self::POINT_SECONDS`], where the burst's is 1.
    pub peaks: Vec<[f32; 2]>,
    /// From the burst until the tail has lost 60 dB. 0 if there is none, and `None` if it never does.
    pub decay_seconds: Option<f32>,
}

impl TailPlot {
    pub const POINT_SECONDS: f32 = POINT_FRAMES as f32 / CHIP_RATE as f32;

    /// At full depth, since depth changes only the level. It allocates, and takes from 1 to 10 ms.
    pub fn new(settings: &Settings) -> Self {
        let (mut controller, mut reverb) = (Controller::new(), Reverb::new());
        controller.set(&Settings { depth: i16::MAX, depth_offsets: [0; 2], ..*settings });
        let (mut peaks, mut energies) = (Vec::new(), Vec::new());
        let (mut send, mut wet) = (burst(), [[0; POINT_FRAMES]; 2]);
        while peaks.len() < MOST_POINTS && (peaks.is_empty() || !controller.is_asleep()) {
            controller.render(&mut reverb, [&send; 2], wet.each_mut().map(|wet| &mut wet[..]));
            send.fill(0);
            let [left, right] = wet.each_ref().map(|wet| peak_and_energy(wet));
            peaks.push([left.0, right.0]);
            energies.push(left.1 + right.1);
        }
        let decay_points = if controller.is_asleep() {
            Some(decay_of_whole(&energies))
        } else {
            let lap_frames = Taps::new(&settings.registers(), settings.base).wall_frames();
            decay_from_slope(&energies, f64::from(lap_frames) / POINT_FRAMES as f64)
        };
        let is_heard = |peaks: &[f32; 2]| peaks.iter().any(|peak| *peak > 2.0 / BURST_PEAK);
        peaks.truncate(peaks.iter().rposition(is_heard).map_or(0, |last| last + 1));
        Self {
            peaks,
            decay_seconds: decay_points.map(|points| points as f32 * Self::POINT_SECONDS),
        }
    }
}

/// A sweep up to 5 kHz, which has the even spectrum of a click and far more energy.
fn burst() -> [i16; POINT_FRAMES] {
    let top_cycles = 5000.0 / CHIP_RATE as f32 * BURST_FRAMES as f32;
    std::array::from_fn(|frame| {
        let time = (frame as f32 / BURST_FRAMES as f32).min(1.0);
        let fade = (8.0 * (1.0 - time)).min(1.0);
        (BURST_PEAK * fade * (std::f32::consts::PI * top_cycles * time * time).sin()) as i16
    })
}

/// Both without the offset that rounding leaves.
fn peak_and_energy(wet: &[i16]) -> (f32, f64) {
    let (low, high) =
        wet.iter().fold((i16::MAX, i16::MIN), |(low, high), x| (low.min(*x), high.max(*x)));
    let (sum, squares) = wet
        .iter()
        .map(|x| i64::from(*x))
        .fold((0, 0), |(sum, squares), x| (sum + x, squares + x * x));
    let energy = squares as f64 - (sum * sum) as f64 / wet.len() as f64;
    ((f32::from(high) - f32::from(low)) / 2.0 / BURST_PEAK, energy)
}

/// Schroeder's method: the energy still to come falls from -5 to -35 dB in half the decay time.
/// The time to -5 dB counts as it is, so that a lone echo decays when it has sounded.
fn decay_of_whole(energies: &[f64]) -> f64 {
    let total: f64 = energies.iter().sum();
    let points_until = |decibels: f64| {
        let mut to_come = total;
        let is_above = |energy: &&f64| {
            let is_above = to_come > total * 10_f64.powf(decibels / 10.0);
            to_come -= **energy;
            is_above
        };
        energies.iter().take_while(is_above).count() as f64
    };
    let (early, late) = (points_until(-5.0), points_until(-35.0));
    early + (late - early) * 55.0 / 30.0
}

/// Compares the last two stretches of whole laps, which so hold the same number of echoes.
fn decay_from_slope(energies: &[f64], lap_points: f64) -> Option<f64> {
    let third = energies.len() as f64 / 3.0;
    let stretch = (((third / lap_points).floor().max(1.0) * lap_points).round() as usize)
        .min(energies.len() / 2);
    let mut stretches = energies.rchunks_exact(stretch).map(|stretch| stretch.iter().sum::<f64>());
    let (last, before) = (stretches.next()?, stretches.next()?);
    if last < energies.iter().sum::<f64>() * 1e-4 {
        return Some(decay_of_whole(energies));
    }
    let fall_decibels = 10.0 * (before / last).log10();
    let points = 60.0 / fall_decibels * stretch as f64;
    (0.0..3600.0 / f64::from(TailPlot::POINT_SECONDS)).contains(&points).then_some(points)
}
