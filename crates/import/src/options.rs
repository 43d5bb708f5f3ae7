//! What the user chooses about an import.

use spume_bank::Loop;
use spume_spu::RAM_BYTES;

use crate::Error;

/// The sound RAM that samples can have on a console: all but the chip's capture buffers and the
/// block on which Sony's driver parks voices.
pub const CONSOLE_SAMPLE_BYTES: usize = RAM_BYTES - 0x1010;
pub const IMPORT_RATES_HZ: std::ops::RangeInclusive<u32> = 200..=176_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The rate of a single recording, or the highest for the samples of a folder, SF2 or SFZ.
    pub rate_hz: Option<u32>,
    /// Where a single recording starts and ends.
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
    /// Cuts what lies 60 dB under the peak at either end.
    pub trim_silence: bool,
    pub looping: Looping,
    /// With none, as much as the loop needs.
    pub crossfade_s: Option<f64>,
    pub normalise: bool,
    /// From 0 to 1.
    pub emphasis: f32,
    /// The key at which a single recording sounds.
    pub root_key: Option<f64>,
    /// Whether stereo becomes a pair of tones. With none, only if its sides cancel in mono.
    pub pair: Option<bool>,
    /// The programs to keep.
    pub programs: Option<Vec<u8>>,
    /// The programs that a song asks for. Only those that would sound for them are made.
    pub wanted_programs: Option<Vec<u8>>,
    /// The SF2 bank whose presets come before those of bank 0.
    pub variation: Option<u16>,
    /// Lowers rates until the samples take no more than this.
    pub fit_bytes: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Looping {
    /// The loop that the file states, if any.
    #[default]
    Stated,
    Off,
    Find,
    /// From the start to the end, after trimming.
    Whole,
    /// For a single recording.
    At(Loop),
}

impl Options {
    pub(crate) fn check(&self, single_recording: bool) -> Result<(), Error> {
        let times = [self.start_s, self.end_s, self.crossfade_s];
        let for_one = self.start_s.or(self.end_s).or(self.root_key).is_some()
            || matches!(self.looping, Looping::At(_));
        if times.into_iter().flatten().any(|seconds| !(0.0..1e9).contains(&seconds)) {
            Err(Error::Setting("a time must be zero or more seconds".into()))
        } else if for_one && !single_recording {
            Err(Error::Setting(
                "a start, end, root or loop points can be given only for one recording".into(),
            ))
        } else {
            check_settings(self.rate_hz, self.emphasis, self.root_key)
        }
    }
}

pub(crate) fn check_settings(
    rate_hz: Option<u32>,
    emphasis: f32,
    root_key: Option<f64>,
) -> Result<(), Error> {
    Err(Error::Setting(if rate_hz.is_some_and(|rate| !IMPORT_RATES_HZ.contains(&rate)) {
        format!("the rate must be from {} to {} Hz", IMPORT_RATES_HZ.start(), IMPORT_RATES_HZ.end())
    } else if !(0.0..=1.0).contains(&emphasis) {
        "the emphasis must be from 0 to 100%".into()
    } else if root_key.is_some_and(|key| !(-128.0..=255.0).contains(&key)) {
        "the root must be a MIDI key".into()
    } else {
        return Ok(());
    }))
}
