//! Test signals, and measures of them.

use spume_reverb::{Echo, Mode, Settings};
use spume_spu::reverb::Reverb;

pub const SECOND: usize = 44_100;

pub type Stereo<T = i16> = [Vec<T>; 2];

pub fn silence(frames: usize) -> Stereo {
    [vec![0; frames], vec![0; frames]]
}

/// At half of full scale, different on each side.
pub fn noise(frames: usize) -> Stereo {
    let mut state = 1u32;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i16 / 2
    };
    [(); 2].map(|()| (0..frames).map(|_| next()).collect())
}

/// 100 Hz with a slow start, so that any corner in what comes out was made on the way.
pub fn hum(frames: usize) -> Stereo {
    let at = |n: usize| {
        (n as f64 / 2000.0).min(1.0) * 8000.0 * (n as f64 * std::f64::consts::TAU / 441.0).sin()
    };
    [(); 2].map(|()| (0..frames).map(|n| at(n) as i16).collect())
}

pub fn join<T: Clone>(parts: &[Stereo<T>]) -> Stereo<T> {
    [0, 1].map(|side| parts.iter().flat_map(|part| part[side].clone()).collect())
}

pub fn cut<T: Clone>(signal: &Stereo<T>, span: std::ops::Range<usize>) -> Stereo<T> {
    signal.each_ref().map(|side| side[span.clone()].to_vec())
}

pub fn peak(signal: &[i16]) -> i32 {
    signal.iter().map(|x| i32::from(*x).abs()).max().unwrap()
}

pub fn swing(signal: &[i16]) -> i32 {
    i32::from(*signal.iter().max().unwrap()) - i32::from(*signal.iter().min().unwrap())
}

/// The largest second difference, which a click makes large and a low tone does not.
pub fn sharpest_corner<T: Copy + Into<f64>>(signal: &[T]) -> f64 {
    signal
        .windows(3)
        .map(|x| (x[0].into() - 2.0 * x[1].into() + x[2].into()).abs())
        .fold(0.0, f64::max)
}

pub fn echo(delay: u8, feedback: u8) -> Settings {
    Settings {
        echo: Echo { delay, feedback: Some(feedback), ..Echo::DEFAULT },
        ..Settings::of(Mode::Echo)
    }
}

/// The chip's reverb with nothing around it.
pub fn bare(settings: &Settings, send: &Stereo) -> Stereo {
    let mut reverb = Reverb::new();
    reverb.set_model(settings.model);
    reverb.set_base(settings.base);
    reverb.set_registers(&settings.registers());
    (reverb.out_volume, reverb.writes_enabled) = (settings.out_volume(), true);
    let [mut left, mut right] = silence(send[0].len());
    reverb.render([&send[0], &send[1]], [&mut left, &mut right]);
    [left, right]
}
