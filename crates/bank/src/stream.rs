//! One XA-ADPCM stream.

use serde::{Deserialize, Serialize};

use crate::xa::{self, Coding, Decoder, GROUP_BYTES, SECTOR_AUDIO_BYTES};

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

    /// Appends the sound of one sector, given the data that follows its subheaders.
    pub fn push_sector(&mut self, data: &[u8]) {
        let (groups, _) = data[..data.len().min(SECTOR_AUDIO_BYTES)].as_chunks::<GROUP_BYTES>();
        let start = self.sound_groups.len();
        self.sound_groups.extend_from_slice(groups.as_flattened());
        self.sound_groups[start..].as_chunks_mut().0.iter_mut().for_each(xa::mend);
    }

    /// All of it at its own rate, a channel each. [`xa::Player`] gives 44.1 kHz.
    pub fn decode(&self) -> Vec<Vec<i16>> {
        let mut channels = vec![Vec::new(); self.channels()];
        Decoder::default().decode(&self.sound_groups, Coding(self.coding), &mut channels);
        channels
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
