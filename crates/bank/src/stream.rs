//! One XA-ADPCM stream.

use serde::{Deserialize, Serialize};

use crate::xa::{Coding, GROUP_BYTES};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream {
    pub name: String,
    /// The coding byte of its sectors' subheaders.
    pub coding: u8,
    /// Its 128-byte sound groups, 18 to a sector.
    #[serde(with = "serde_bytes")]
    pub sound_groups: Vec<u8>,
}

impl Stream {
    pub fn new(name: impl Into<String>, coding: u8) -> Self {
        Self { name: name.into(), coding, sound_groups: Vec::new() }
    }

    pub fn channels(&self) -> usize {
        Coding(self.coding).channels()
    }

    pub fn rate_hz(&self) -> u32 {
        Coding(self.coding).rate_hz()
    }

    /// At its own rate.
    pub fn frames(&self) -> usize {
        self.sound_groups.len() / GROUP_BYTES * Coding(self.coding).group_frames()
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate_hz())
    }
}
