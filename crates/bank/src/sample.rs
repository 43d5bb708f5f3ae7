//! One mono SPU-ADPCM sample.

use serde::{Deserialize, Serialize};

use crate::Recording;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    /// Whole blocks with their flags, as they lie in sound RAM. It may be empty.
    #[serde(with = "serde_bytes")]
    pub adpcm: Vec<u8>,
    /// The voice's repeat address at key-on. A loop-start flag overrides it.
    pub repeat_block: usize,
    /// The rate at which it sounds as `root`. Tones have their own tuning, which is what plays.
    pub rate_hz: u32,
    pub root: Option<Root>,
    /// What it was encoded from, if it was imported.
    pub recording: Option<Recording>,
}

/// The pitch of a sample at its own rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    /// A MIDI key, with its fraction.
    pub key: f64,
    /// Detected from the sound, not stated by a file or the user.
    pub guessed: bool,
}

impl Sample {
    pub fn new(name: impl Into<String>, adpcm: Vec<u8>, rate_hz: u32) -> Self {
        Self { name: name.into(), adpcm, repeat_block: 0, rate_hz, root: None, recording: None }
    }
}
