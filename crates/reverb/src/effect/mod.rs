//! The reverb as an effect on a track, at any host rate.
//!
//! ```text
//! in ─┬─ trim ─ to 44.1 kHz ─ 16 bits ─ pre-delay ─ reverb ─ to the host ─ width ─ wet ─┬─ out
//!     └───────────────────────────── latency ───────────────────────────────────── dry ─┘
//! ```
//!
//! Only [`Effect::new`] allocates, and the cut of the blocks changes nothing.

mod pre_delay;
mod wet_path;

use crate::Settings;
use crate::ramp::Ramp;
use crate::shaping::{power, within};
use fearless_simd::{Level, dispatch};
use spume_resample::{CHIP_RATE, HOST_RATES};
use std::ops::RangeInclusive;
use wet_path::{PIECE_FRAMES, WetPath};

const GLIDE_SECONDS: f32 = 0.02;
/// Far below one step of 16 bits. Dropping less keeps subnormal numbers out of the filters.
const FAINTEST_INPUT: f32 = 1e-7;
/// Enough above full scale that the 16 bits do the clipping, and not this.
const LOUDEST_INPUT: f32 = 16.0;

/// The controls outside the chip. Levels are plain factors. A value outside its range acts as the nearer end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mix {
    /// The level into the reverb. The dry signal does not pass through it.
    pub trim: f32,
    pub pre_delay_seconds: f32,
    /// 0 is mono, and 1 is the chip's own.
    pub width: f32,
    pub dry: f32,
    pub wet: f32,
    pub bypass: bool,
}

impl Mix {
    /// The chip's output and nothing else.
    pub const WET_ONLY: Self =
        Self { trim: 1.0, pre_delay_seconds: 0.0, width: 1.0, dry: 0.0, wet: 1.0, bypass: false };
    /// The level of a new effect's reverb, beside a dry signal at 0 dB.
    pub const DEFAULT_WET_DB: f32 = -12.0;
    pub const GAINS: RangeInclusive<f32> = 0.0..=16.0;
    pub const PRE_DELAYS_SECONDS: RangeInclusive<f32> = 0.0..=0.5;
    pub const WIDTHS: RangeInclusive<f32> = 0.0..=2.0;

    /// The factor for a level. At 0 dB it is exactly 1.
    pub fn gain(decibels: f32) -> f32 {
        power(10.0, decibels / 20.0)
    }
}

/// Peaks, where 1 is full scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Levels {
    /// After the trim.
    pub input: [f32; 2],
    pub output: [f32; 2],
    /// Whether the reverb's input or output met the limit of 16 bits.
    pub clipped: bool,
}

pub struct Effect {
    wet_path: WetPath,
    /// For each channel, the dry frames that are still to come out, then room for a piece.
    dry_lines: [Vec<f32>; 2],
    /// How long the input has been zeros, in whole blocks.
    silent_frames: usize,
    trim: Ramp,
    width: Ramp,
    dry: Ramp,
    wet: Ramp,
    glide_frames: usize,
    is_bypassed: bool,
    /// A bypass drops the tail once it has faded, so that it cannot come back.
    frames_to_clear: Option<usize>,
    /// Until the first frame, the controls jump to where they are set.
    is_fresh: bool,
    levels: Levels,
    host_rate: u32,
    simd_level: Level,
}

impl Effect {
    /// Hall, with [`Mix::WET_ONLY`].
    pub fn new(host_rate: u32) -> Self {
        let host_rate = host_rate.clamp(*HOST_RATES.start(), *HOST_RATES.end());
        let wet_path = WetPath::new(host_rate);
        Self {
            dry_lines: [(); 2].map(|()| vec![0.0; wet_path.latency() + PIECE_FRAMES]),
            wet_path,
            silent_frames: usize::MAX,
            trim: Ramp::at(1.0),
            width: Ramp::at(1.0),
            dry: Ramp::at(0.0),
            wet: Ramp::at(1.0),
            glide_frames: (GLIDE_SECONDS * host_rate as f32) as usize,
            is_bypassed: false,
            frames_to_clear: None,
            is_fresh: true,
            levels: Levels::default(),
            host_rate,
            simd_level: Level::new(),
        }
    }

    /// Silences it at once and keeps its settings, so that a bounce repeats.
    pub fn reset(&mut self) {
        self.wet_path.reset();
        self.dry_lines.iter_mut().for_each(|line| line.fill(0.0));
        self.advance_ramps(usize::MAX);
        (self.silent_frames, self.frames_to_clear, self.is_fresh) = (usize::MAX, None, true);
    }

    pub fn set_reverb(&mut self, settings: &Settings) {
        self.wet_path.controller.set(settings);
    }

    pub fn set_mix(&mut self, mix: &Mix) {
        let gain = |gain: f32, bypassed: f32| {
            if mix.bypass { bypassed } else { within(gain, Mix::GAINS, 0.0) }
        };
        self.trim.glide_to(gain(mix.trim, 0.0), self.glide_frames);
        self.dry.glide_to(gain(mix.dry, 1.0), self.glide_frames);
        self.wet.glide_to(gain(mix.wet, 0.0), self.glide_frames);
        self.width.glide_to(within(mix.width, Mix::WIDTHS, 1.0), self.glide_frames);
        let pre_delay =
            within(mix.pre_delay_seconds, Mix::PRE_DELAYS_SECONDS, 0.0) * CHIP_RATE as f32;
        self.wet_path.pre_delay.set((pre_delay + 0.5) as usize);
        if mix.bypass != self.is_bypassed {
            self.is_bypassed = mix.bypass;
            self.frames_to_clear = mix.bypass.then_some(self.glide_frames + self.latency());
        }
        if self.is_fresh {
            self.advance_ramps(usize::MAX);
            self.wet_path.pre_delay.settle();
            self.frames_to_clear = None;
        }
    }

    /// Fades the tail out and forgets it.
    pub fn clear(&mut self) {
        if !self.is_fresh {
            self.wet_path.clear();
        }
    }

    /// In host frames, for wet and dry alike.
    pub fn latency(&self) -> usize {
        self.wet_path.latency()
    }

    /// How many host frames after the last input the output is silence, at most. `None` if it may never be.
    pub fn tail_frames(&self) -> Option<u64> {
        let chip_frames = u64::from(self.wet_path.controller.tail_frames()?)
            + self.wet_path.pre_delay.wanted_frames() as u64;
        Some(
            (chip_frames * u64::from(self.host_rate)).div_ceil(CHIP_RATE.into())
                + 2 * self.latency() as u64,
        )
    }

    /// Whether the output is silence until there is input.
    pub fn is_silent(&self) -> bool {
        self.wet_path.is_idle() && self.silent_frames > self.latency()
    }

    /// The peaks since the last call.
    pub fn take_levels(&mut self) -> Levels {
        let levels = std::mem::take(&mut self.levels);
        let clipped =
            self.wet_path.controller.take_clipped() || levels.input.iter().any(|peak| *peak > 1.0);
        Levels { clipped, ..levels }
    }

    /// In place. Both channels are of one length.
    pub fn process(&mut self, channels: [&mut [f32]; 2]) {
        dispatch!(self.simd_level, _simd => self.process_vectorised(channels, false));
    }

    /// Feeds both sides of the reverb, and gives their mean.
    pub fn process_mono(&mut self, channel: &mut [f32]) {
        let mut twin = [0.0; PIECE_FRAMES];
        for piece in channel.chunks_mut(PIECE_FRAMES) {
            let twin = &mut twin[..piece.len()];
            twin.copy_from_slice(piece);
            dispatch!(self.simd_level, _simd => self.process_vectorised([piece, twin], true));
        }
    }

    #[inline(always)]
    fn process_vectorised(&mut self, channels: [&mut [f32]; 2], is_mono: bool) {
        let [mut left, mut right] = channels;
        while !left.is_empty() {
            let frames = left
                .len()
                .min(self.frames_to_clear.unwrap_or(usize::MAX))
                .min(self.wet_path.piece_frames());
            let (piece_left, piece_right);
            (piece_left, left) = left.split_at_mut(frames);
            (piece_right, right) = right.split_at_mut(frames);
            self.process_piece([piece_left, piece_right], is_mono);
            self.advance_ramps(frames);
            self.is_fresh = false;
            self.frames_to_clear = self.frames_to_clear.map(|left| left - frames);
            if self.frames_to_clear.take_if(|left| *left == 0).is_some() {
                self.clear();
            }
        }
    }

    #[inline(always)]
    fn process_piece(&mut self, mut channels: [&mut [f32]; 2], is_mono: bool) {
        let frames = channels[0].len();
        let is_zeros = channels[0]
            .iter()
            .zip(&*channels[1])
            .fold(0, |bits, (l, r)| bits | l.to_bits() | r.to_bits())
            == 0;
        let stays_silent = is_zeros && self.is_silent();
        self.silent_frames = if is_zeros { self.silent_frames.saturating_add(frames) } else { 0 };
        if stays_silent {
            return self.wet_path.skip(frames);
        }

        let (mut is_fed, trim, latency) = (false, self.trim, self.latency());
        for (side, channel) in channels.iter_mut().enumerate() {
            let send = &mut self.wet_path.host[side][..frames];
            for (at, (send, input)) in send.iter_mut().zip(channel.iter()).enumerate() {
                let level = input * trim.value_after(at);
                // Not a number fails the comparison too.
                *send = if level.abs() >= FAINTEST_INPUT {
                    level.clamp(-LOUDEST_INPUT, LOUDEST_INPUT)
                } else {
                    0.0
                };
            }
            let peak = peak(send);
            is_fed |= peak > 0.0;
            self.levels.input[side] = self.levels.input[side].max(peak);

            if latency > 0 {
                let line = &mut self.dry_lines[side];
                line[latency..][..frames].copy_from_slice(channel);
                channel.copy_from_slice(&line[..frames]);
                line.copy_within(frames..frames + latency, 0);
            }
        }
        self.wet_path.process(frames, is_fed);

        let [left, right] = channels;
        // No arithmetic at all then, so that every bit of the input comes through.
        if !(self.dry.rests_at(1.0) && self.wet.rests_at(0.0)) {
            self.mix([left, right], if is_mono { Ramp::at(0.0) } else { self.width });
        }
        self.levels.output =
            [self.levels.output[0].max(peak(left)), self.levels.output[1].max(peak(right))];
    }

    #[inline(always)]
    fn mix(&self, channels: [&mut [f32]; 2], width: Ramp) {
        let (dry, wet) = (self.dry, self.wet);
        for (side, channel) in channels.into_iter().enumerate() {
            let reverb = self.wet_path.host[side].iter().zip(&self.wet_path.host[1 - side]);
            for (at, (sample, (own, other))) in channel.iter_mut().zip(reverb).enumerate() {
                let crossed = 0.5 - 0.5 * width.value_after(at);
                // The resampler can overshoot, and width can add.
                let reverb = (own + (other - own) * crossed).clamp(-1.0, 1.0);
                let dry = dry.value_after(at);
                *sample =
                    if dry == 0.0 { 0.0 } else { *sample * dry } + reverb * wet.value_after(at);
            }
        }
    }

    fn advance_ramps(&mut self, frames: usize) {
        for ramp in [&mut self.trim, &mut self.width, &mut self.dry, &mut self.wet] {
            ramp.advance(frames);
        }
    }
}

/// Positive floats are in the order of their bits, and a maximum of integers vectorises.
#[inline(always)]
fn peak(samples: &[f32]) -> f32 {
    let bits = samples.iter().fold(0, |bits, sample| sample.abs().to_bits().max(bits));
    f32::from_bits(bits.min(LOUDEST_INPUT.to_bits()))
}
