//! The time base of one sample, which makes its loop seamless by construction.
//!
//! Every frequency is snapped to a whole number of cycles a loop, and every envelope runs on a
//! clock that slows to a stop before the loop begins. No crossfade is needed.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;
use spume_spu::adpcm::BLOCK_SAMPLES;

use crate::units::{ease, key_hz};

/// Envelopes are computed once in this many frames. It divides a block, and so any loop.
const CONTROL_FRAMES: usize = 4;
/// The sound is periodic for this long either side of the loop, so a short filter keeps it so.
pub const MARGIN_FRAMES: usize = BLOCK_SAMPLES;
/// The share of the attack over which the envelopes' clock slows.
const SETTLING: f64 = 0.4;
/// Partials fade out between these fractions of the rate. The Gaussian filter would leave the
/// mirror image of a higher one nearly as loud as the partial itself.
const BAND_EDGE: [f64; 2] = [0.37, 0.47];
/// A loop may lose this much of a block before it gains a whole one.
const SPARED_BLOCKS: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub struct Take {
    pub key: f64,
    /// The fundamental.
    pub hz: f64,
    pub rate_hz: f64,
    /// All of a one-shot.
    pub attack_frames: usize,
    pub loop_frames: Option<usize>,
}

impl Take {
    /// Raises the rate until whole cycles lie in whole blocks.
    pub fn plan(key: f64, rate_hz: f64, attack_s: f64, loop_s: Option<f64>) -> Self {
        let hz = key_hz(key);
        let whole_blocks = |frames: f64| {
            (frames / BLOCK_SAMPLES as f64 - SPARED_BLOCKS).ceil().max(1.0) as usize * BLOCK_SAMPLES
        };
        let least_s = (BLOCK_SAMPLES as f64 / rate_hz).max(1.0 / hz);
        let loop_s = loop_s.map(|seconds| (seconds.max(least_s) * hz).round() / hz);
        let loop_frames = loop_s.map(|seconds| whole_blocks(seconds * rate_hz));
        let rate_hz = loop_s.zip(loop_frames).map_or(rate_hz, |(s, frames)| frames as f64 / s);
        Self { key, hz, rate_hz, attack_frames: whole_blocks(attack_s * rate_hz), loop_frames }
    }

    /// The sample's length and the margin after it.
    pub fn frames(&self) -> usize {
        self.attack_frames + self.loop_frames.unwrap_or(0) + MARGIN_FRAMES
    }

    pub fn seconds(&self, frames: usize) -> f64 {
        frames as f64 / self.rate_hz
    }

    /// The nearest frequency that the loop holds whole cycles of.
    pub fn snap(&self, hz: f64) -> f64 {
        self.grid_hz().map_or(hz, |grid_hz| (hz / grid_hz).round() * grid_hz)
    }

    /// [`Self::snap`] for a detuning, which would throb once a pass if it were rounded up.
    pub fn snap_inward(&self, hz: f64) -> f64 {
        self.grid_hz().map_or(hz, |grid_hz| (hz / grid_hz).trunc() * grid_hz)
    }

    /// [`Self::snap`] for a vibrato or the like, which must not become no movement at all.
    pub fn snap_slow(&self, hz: f64) -> f64 {
        self.snap(hz).max(self.grid_hz().unwrap_or(0.0))
    }

    fn grid_hz(&self) -> Option<f64> {
        self.loop_frames.map(|frames| self.rate_hz / frames as f64)
    }

    /// The length of the part of the attack in which things settle, and how far into it `t` is.
    fn settling(&self, t: f64) -> (f64, f64) {
        let end_s = self.seconds(self.attack_frames - MARGIN_FRAMES).max(1e-9);
        (end_s * SETTLING, (t / end_s - 1.0) / SETTLING + 1.0)
    }

    /// 1 early in the attack, falling to 0 by its end.
    pub fn attack_window(&self, t: f64) -> f64 {
        1.0 - ease(self.settling(t).1)
    }

    /// The envelopes' clock: the integral of [`Self::attack_window`] if there is a loop.
    pub fn age(&self, t: f64) -> f64 {
        let (span_s, x) = self.settling(t);
        if self.loop_frames.is_none() || x <= 0.0 {
            return t;
        }
        let x = x.min(1.0);
        span_s * (1.0 / SETTLING - 1.0 + x - x.powi(3) + x.powi(4) / 2.0)
    }

    pub fn band_gain(&self, hz: f64) -> f64 {
        let [from, to] = BAND_EDGE;
        1.0 - ease((hz / self.rate_hz - from) / (to - from))
    }

    /// The numbers of the harmonics that the rate can hold.
    pub fn harmonics(&self) -> impl Iterator<Item = f64> + use<> {
        (1..=(BAND_EDGE[1] * self.rate_hz / self.hz) as u32).map(f64::from)
    }

    /// Adds a sine near `hz`, whose amplitude and phase at each time are `envelope`.
    pub fn add_partial(&self, out: &mut [f64], hz: f64, envelope: impl Fn(f64) -> Complex64) {
        let band_gain = self.band_gain(hz);
        if band_gain == 0.0 {
            return;
        }
        let turn = Complex64::cis(TAU * self.snap(hz) / self.rate_hz);
        let mut carrier = Complex64::from(band_gain);
        let mut from = envelope(0.0);
        for (step, frames) in out.chunks_mut(CONTROL_FRAMES).enumerate() {
            let to = envelope(self.seconds((step + 1) * CONTROL_FRAMES));
            let slope = (to - from) / CONTROL_FRAMES as f64;
            for (i, frame) in frames.iter_mut().enumerate() {
                *frame += (carrier * (from + slope * i as f64)).im;
                carrier *= turn;
            }
            from = to;
        }
    }
}
