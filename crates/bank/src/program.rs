//! Programs and their tones. Volumes, pans and priorities run from 0 to 127, as in a VAB.

use serde::{Deserialize, Serialize};
use spume_spu::{Adsr, RATE_HZ};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub volume: u8,
    pub pan: u8,
    /// Each tone whose keys and velocities hold a note takes a voice for it, in this order.
    pub tones: Vec<Tone>,
}

impl Program {
    pub fn new(name: impl Into<String>, tones: Vec<Tone>) -> Self {
        Self { name: name.into(), volume: 127, pan: 64, tones }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tone {
    pub sound: Sound,
    pub keys: Span,
    pub velocities: Span,
    pub tuning: Tuning,
    pub volume: u8,
    pub pan: u8,
    /// A note steals only from tones of its own priority or lower.
    pub priority: u8,
    pub reverb: bool,
    pub bend_down_semitones: u8,
    pub bend_up_semitones: u8,
    pub adsr: Adsr,
    /// A note cuts off its part's earlier notes of the same group, as a closed hi-hat does an
    /// open one.
    pub choke_group: Option<u8>,
    pub modulator: Option<Modulator>,
    /// Left and right.
    pub sweeps: [Option<Sweep>; 2],
}

impl Tone {
    pub fn new(sound: Sound, tuning: Tuning) -> Self {
        Self {
            sound,
            keys: Span::ALL,
            velocities: Span::ALL,
            tuning,
            volume: 127,
            pan: 64,
            priority: 64,
            reverb: true,
            bend_down_semitones: 2,
            bend_up_semitones: 2,
            adsr: Adsr::GATE,
            choke_group: None,
            modulator: None,
            sweeps: [None; 2],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sound {
    /// An index into the bank's samples.
    Sample(usize),
    /// The chip's one noise generator, at a clock from 0 to 63. With none, the clock follows the
    /// key as in a VAB: `(key - centre) & 63`.
    Noise { clock: Option<u8> },
    /// An index into the bank's streams. It plays through the CD input and takes no voice.
    Stream(usize),
}

/// Keys or velocities, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub low: u8,
    pub high: u8,
}

impl Span {
    pub const ALL: Self = Self { low: 0, high: 127 };

    pub fn contains(self, value: u8) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// Which key plays a sample at 44.1 kHz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    pub centre: u8,
    /// Raises the pitch, in 128ths of a semitone.
    pub shift: u8,
}

impl Tuning {
    /// The tuning under which `root_key`, which may lie between keys, plays a sample at `rate_hz`.
    pub fn for_rate(rate_hz: f64, root_key: f64) -> Self {
        let unity_key = root_key + 12.0 * (f64::from(RATE_HZ) / rate_hz).log2();
        let steps = (unity_key.clamp(0.0, 255.0) * 128.0).round() as u32;
        let centre = steps.div_ceil(128);
        Self { centre: centre as u8, shift: (centre * 128 - steps) as u8 }
    }

    /// The key, with its fraction, that plays at 44.1 kHz.
    pub fn unity_key(self) -> f64 {
        f64::from(self.centre) - f64::from(self.shift) / 128.0
    }
}

/// A second, silent voice whose output moves the tone's pitch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modulator {
    /// An index into the bank's samples.
    pub sample: usize,
    pub tuning: Tuning,
    /// Whether its pitch follows the note. If not, it always plays as key 60 would.
    pub follows_key: bool,
    /// The chip takes a modulator before its volume, so this and the sample's level set the depth.
    pub adsr: Adsr,
}

/// The chip's own volume ramp on one side of a voice, started at key-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    /// From the note's volume down to nothing; otherwise from nothing up to the note's volume.
    pub falling: bool,
    pub exponential: bool,
    /// 0 to 127, on the scale of the envelope's attack.
    pub rate: u8,
}
