//! The chip's nearest envelope to given times. The times of its rates are measured on the chip's
//! own code.
//!
//! The time of a linear fall is that from full level to nothing. The time of an exponential one
//! is that in which it would lose 60 dB, at the pace of its first 20.

use std::sync::OnceLock;

use spume_spu::{Adsr, Envelope, Phase, RATE_HZ, Slope};

/// Beyond this the rates repeat, until the last, which never moves.
const SLOWEST_RATE: u8 = 107;

/// An envelope as a musician gives it. An infinite time never ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub attack_s: f32,
    /// At full level, before the decay. The chip has no such phase, so it lengthens the decay.
    pub hold_s: f32,
    pub decay_s: f32,
    /// The amplitude at which the decay ends, from 0 to 1.
    pub sustain: f32,
    /// A further fall while the key is held.
    pub fade_s: Option<f32>,
    pub release_s: f32,
}

impl Default for Times {
    fn default() -> Self {
        Self::GATE
    }
}

impl Times {
    /// For a recorded note, which has an attack and a decay of its own.
    pub(crate) const RECORDED_NOTE: Self = Self { release_s: 0.3, ..Self::GATE };
    /// For a drum, which sounds to its end however short the note.
    pub(crate) const ONE_SHOT: Self = Self { release_s: f32::INFINITY, ..Self::GATE };
    const GATE: Self = Self {
        attack_s: 0.0,
        hold_s: 0.0,
        decay_s: 0.0,
        sustain: 1.0,
        fade_s: None,
        release_s: 0.02,
    };

    /// With a linear attack and exponential falls.
    pub fn nearest(&self) -> Adsr {
        let fall_s = |by_db: f32| self.decay_s + self.hold_s * 60.0 / by_db;
        // A decay to nothing is left to the sustain phase, which has four times as many rates.
        let (level, fade_s) = if self.sustain < 1.0 / 32.0 {
            (Adsr::MAX_SUSTAIN_LEVEL, fall_s(20.0))
        } else {
            (nearest_sustain_level(self.sustain), self.fade_s.unwrap_or(f32::INFINITY))
        };
        // Every decay takes one step, so where none is wanted it must be a small and early one.
        let decay_rate = match level {
            Adsr::MAX_SUSTAIN_LEVEL => 11,
            _ => nearest_decay_rate(fall_s(-20.0 * sustain_amplitude(level).log10())),
        };
        Adsr::default()
            .with_attack(nearest_attack(self.attack_s, false))
            .with_decay_rate(decay_rate)
            .with_sustain_level(level)
            .with_sustain(nearest_fade(fade_s, true))
            .with_sustain_falling(true)
            .with_release(nearest_release(self.release_s, true))
    }
}

pub fn nearest_attack(seconds: f32, exponential: bool) -> Slope {
    let slope = |rate| Slope { rate, exponential };
    slope(nearest(seconds, SLOWEST_RATE, |rate| attack_seconds(slope(rate))))
}

pub fn nearest_decay_rate(seconds: f32) -> u8 {
    nearest(seconds, Adsr::MAX_DECAY_RATE, decay_seconds)
}

pub fn nearest_sustain_level(amplitude: f32) -> u8 {
    ((amplitude * 16.0).round() as u8).clamp(1, 16) - 1
}

/// The slope of a falling sustain.
pub fn nearest_fade(seconds: f32, exponential: bool) -> Slope {
    let slope = |rate| Slope { rate, exponential };
    slope(match seconds {
        f32::INFINITY => Adsr::MAX_SUSTAIN_RATE,
        _ => nearest(seconds, SLOWEST_RATE, |rate| fade_seconds(slope(rate))),
    })
}

pub fn nearest_release(seconds: f32, exponential: bool) -> Slope {
    let slope = |rate| Slope { rate, exponential };
    slope(match seconds {
        f32::INFINITY => Adsr::MAX_RELEASE_RATE,
        _ => nearest(seconds, SLOWEST_RATE / 4, |rate| release_seconds(slope(rate))),
    })
}

/// From nothing to full level.
pub fn attack_seconds(slope: Slope) -> f32 {
    seconds(slope, false)
}

pub fn decay_seconds(rate: u8) -> f32 {
    fade_seconds(Slope { rate: 4 * (rate & Adsr::MAX_DECAY_RATE), exponential: true })
}

pub fn sustain_amplitude(level: u8) -> f32 {
    (f32::from(level) + 1.0) / 16.0
}

pub fn fade_seconds(slope: Slope) -> f32 {
    seconds(slope, true)
}

pub fn release_seconds(slope: Slope) -> f32 {
    match slope.rate {
        Adsr::MAX_RELEASE_RATE.. => f32::INFINITY,
        rate => fade_seconds(Slope { rate: 4 * rate, ..slope }),
    }
}

/// The rate up to `slowest` whose time is in the closest ratio to `wanted`.
fn nearest(wanted: f32, slowest: u8, seconds: impl Fn(u8) -> f32) -> u8 {
    let rates: Vec<u8> = (0..slowest).collect();
    rates.partition_point(|&rate| (seconds(rate) * seconds(rate + 1)).sqrt() < wanted) as u8
}

fn seconds(slope: Slope, falling: bool) -> f32 {
    static MEASURED: [[[OnceLock<f32>; 127]; 2]; 2] =
        [const { [const { [const { OnceLock::new() }; 127] }; 2] }; 2];
    let known =
        MEASURED[usize::from(falling)][usize::from(slope.exponential)].get(usize::from(slope.rate));
    known.map_or(f32::INFINITY, |known| *known.get_or_init(|| measure(slope, falling)))
}

fn measure(slope: Slope, falling: bool) -> f32 {
    let (from, to, times) = match (falling, slope.exponential) {
        (false, _) => (0, i16::MAX, 1.0),
        (true, false) => (i16::MAX, 0, 1.0),
        (true, true) => (i16::MAX, i16::MAX / 10, 3.0),
    };
    // The sustain phase can make every kind of ramp, and never ends by itself.
    let adsr = Adsr::default().with_sustain(slope).with_sustain_falling(falling);
    let mut envelope = Envelope { level: from, phase: Phase::Sustain };
    let mut frames = 0;
    while if falling { envelope.level > to } else { envelope.level < to } {
        frames += envelope.advance(adsr, frames as u32, 1 + frames / 256);
    }
    times * frames as f32 / RATE_HZ as f32
}
