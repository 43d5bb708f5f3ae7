//! The bank: what every format becomes, and what a project stores.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Program, Sample, Stream, Tone};

/// The most ADPCM, of samples and streams together, that a bank holds.
pub const MAX_BANK_BYTES: usize = 32 << 20;
/// Programs from this number up are drum kits, which part 10 reaches as programs 0 and up.
pub const FIRST_KIT: u8 = 128;

/// Which of Sony's two formulas turns a note into a pitch register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PitchLaw {
    /// Before library 4.3: 16 steps a semitone.
    Early,
    /// 128 steps a semitone.
    #[default]
    Late,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bank {
    pub name: String,
    /// 0 to 127.
    pub volume: u8,
    pub pitch_law: PitchLaw,
    pub programs: BTreeMap<u8, Program>,
    /// The program that plays in place of an empty one, where the bank's author chose it.
    pub stand_ins: BTreeMap<u8, u8>,
    /// Shared, so that an edited copy of the bank costs no ADPCM.
    pub samples: Vec<Arc<Sample>>,
    pub streams: Vec<Arc<Stream>>,
}

impl Bank {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            volume: 127,
            pitch_law: PitchLaw::default(),
            programs: BTreeMap::new(),
            stand_ins: BTreeMap::new(),
            samples: Vec::new(),
            streams: Vec::new(),
        }
    }

    /// The sound RAM that the samples would take on a console.
    pub fn ram_bytes(&self) -> usize {
        self.samples.iter().map(|sample| sample.adpcm.len()).sum()
    }

    /// Samples and streams together, which [`MAX_BANK_BYTES`] limits.
    pub fn adpcm_bytes(&self) -> usize {
        self.ram_bytes()
            + self.streams.iter().map(|stream| stream.sound_groups.len()).sum::<usize>()
    }

    pub fn tones(&self) -> impl Iterator<Item = &Tone> {
        self.programs.values().flat_map(|program| &program.tones)
    }

    /// The number of the program that plays when `number` is asked for: itself if it has tones,
    /// else its stand-in, else the nearest that has, of its own kind (kit or not) if possible.
    pub fn sounding_program(&self, number: u8) -> Option<u8> {
        let sounds = |n: &u8| self.programs.get(n).is_some_and(|program| !program.tones.is_empty());
        let distance = |n: &u8| ((*n >= FIRST_KIT) != (number >= FIRST_KIT), n.abs_diff(number));
        let chosen = [Some(number), self.stand_ins.get(&number).copied()];
        (chosen.into_iter().flatten().find(sounds))
            .or_else(|| self.programs.keys().copied().filter(sounds).min_by_key(distance))
    }
}
