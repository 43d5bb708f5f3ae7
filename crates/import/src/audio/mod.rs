//! Audio files as floating-point PCM, with the root and loop that they state.

mod decode;
mod length;
mod markers;
mod packed;
mod plain;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use spume_bank::{InFile, Loop, Side};

use crate::{Error, Progress};

/// The most samples, of all channels together, that a file may decode to: 50 minutes of CD audio.
pub const MAX_AUDIO_SAMPLES: usize = 1 << 28;
/// A larger file is measured before it is read.
const CHECKED_UNREAD_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    pub rate_hz: u32,
    /// All of one length, and finite. Full scale is 1.
    pub channels: Vec<Vec<f32>>,
    /// The MIDI key, with its fraction, at which the file says that it sounds.
    pub root_key: Option<f64>,
    pub looped: Option<Loop>,
    /// What was wrong with the file, if it was read all the same.
    pub damage: Option<String>,
}

impl Audio {
    pub fn new(rate_hz: u32, channels: Vec<Vec<f32>>) -> Self {
        Self { rate_hz, channels, ..Self::default() }
    }

    /// Reads a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|file| file.len() > CHECKED_UNREAD_BYTES) {
            length::check(std::fs::File::open(path).in_file(path)?)?;
        }
        Self::decode(crate::files::read(path)?, progress)
    }

    /// Knows the format by its content. The result has at least one frame.
    pub fn decode(bytes: impl AsRef<[u8]>, progress: &Progress) -> Result<Self, Error> {
        let mut audio = decode::decode(bytes.as_ref(), progress)?;
        let markers = markers::read(bytes.as_ref());
        audio.root_key = markers.root_key;
        audio.looped =
            markers.looped.or(audio.looped).and_then(|looped| looped.within(audio.frames()));
        Ok(audio)
    }

    pub fn frames(&self) -> usize {
        self.channels.first().map_or(0, Vec::len)
    }

    /// The mean of the channels.
    pub fn mono(&self) -> Cow<'_, [f32]> {
        if let [only] = &self.channels[..] {
            return Cow::Borrowed(only);
        }
        let mut mix = vec![0.0; self.frames()];
        let share = 1.0 / self.channels.len() as f32;
        for channel in &self.channels {
            mix.iter_mut().zip(channel).for_each(|(mixed, sample)| *mixed += sample * share);
        }
        Cow::Owned(mix)
    }

    /// One side of stereo audio, or else the mix.
    pub(crate) fn side(&self, side: Option<Side>) -> Cow<'_, [f32]> {
        match (side, &self.channels[..]) {
            (Some(Side::Left), [left, _]) => Cow::Borrowed(left),
            (Some(Side::Right), [_, right]) => Cow::Borrowed(right),
            _ => self.mono(),
        }
    }

    /// The one channel in which to seek a pitch or a loop.
    pub(crate) fn telling(&self) -> Cow<'_, [f32]> {
        self.side(self.cancels_in_mono().then_some(Side::Left))
    }

    pub(crate) fn peak(&self) -> f32 {
        self.channels.iter().map(|channel| crate::signal::peak(channel)).fold(0.0, f32::max)
    }

    /// Whether the sides are so opposed that their mix would lose over 9 dB.
    pub(crate) fn cancels_in_mono(&self) -> bool {
        let energy = |pcm: &[f32]| crate::signal::dot(pcm, pcm);
        matches!(&self.channels[..], [l, r] if 16.0 * energy(&self.mono()) < energy(l) + energy(r))
    }

    /// The part of `frames` that it has, without its markers.
    pub(crate) fn cropped(&self, frames: Range<usize>) -> Self {
        let frames = frames.start..frames.end.min(self.frames());
        let crop = |channel: &Vec<f32>| channel.get(frames.clone()).unwrap_or_default().to_vec();
        Self::new(self.rate_hz, self.channels.iter().map(crop).collect())
    }
}
