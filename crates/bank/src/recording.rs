//! The audio that an imported sample was encoded from, and how. `spume-import` reads and writes
//! it. All of this is stored in projects, so a new field needs a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The most packed audio that the recordings of one bank hold.
pub const MAX_RECORDING_BYTES: usize = 64 << 20;

/// Kept with a sample so that its import settings stay editable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The same in all of a bank's samples that were made from one recording, and in no other.
    pub id: u64,
    /// Held by one of those samples only, so that it is stored once.
    pub audio: Option<Arc<PackedAudio>>,
    pub settings: ImportSettings,
    /// Which of a stereo pair this sample is.
    pub side: Option<Side>,
    /// A copy at a lower rate, for keys that the first sample cannot reach under the pitch limit.
    pub for_high_keys: bool,
}

impl Recording {
    /// What it counts against [`MAX_RECORDING_BYTES`].
    pub fn packed_bytes(&self) -> usize {
        self.audio.as_ref().map_or(0, |audio| audio.flac.len())
    }
}

/// Mono or stereo audio, losslessly compressed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedAudio {
    /// A whole FLAC stream. Its own rate means nothing, and it may end in padding.
    #[serde(with = "serde_bytes")]
    pub flac: Vec<u8>,
    pub rate_hz: u32,
    pub frames: usize,
    /// What full scale in the stream stands for: a power of two, and 1 unless the source was
    /// floating point.
    pub scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Left,
    Right,
}

/// How a recording becomes a sample. Positions are frames of the whole recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportSettings {
    /// With none, the recording's own rate, lowered as far as the top key needs. A loop moves
    /// either a little, to lie on the block grid.
    pub rate_hz: Option<u32>,
    /// The first frame kept.
    pub start: usize,
    /// The first frame left out. A loop ends the sample by itself.
    pub end: Option<usize>,
    pub looped: Option<Loop>,
    /// The frames over which the loop's end fades into its start.
    pub crossfade: usize,
    /// Brings the peak to full scale.
    pub normalise: bool,
    /// From 0 to 1, which offsets the treble that the chip's Gaussian filter takes.
    pub emphasis: f32,
    /// Stereo becomes a left and a right sample, and not one mix.
    pub pair: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    pub start: usize,
    /// The first frame after the loop.
    pub end: usize,
    /// Forwards and backwards in turn.
    pub alternating: bool,
}

impl Loop {
    pub fn forward(start: usize, end: usize) -> Self {
        Self { start, end, alternating: false }
    }

    pub fn frames(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// The part of it inside a recording of `frames`, if that is long enough to make a sound.
    pub fn within(self, frames: usize) -> Option<Self> {
        Some(Self { end: self.end.min(frames), ..self }).filter(|inside| inside.frames() >= 2)
    }
}
