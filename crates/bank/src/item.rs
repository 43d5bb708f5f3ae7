//! What a file holds, whatever its format.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::{
    Bank, DEFAULT_ROOT_KEY, Error, Program, Result, Sample, Song, Sound, Stream, Tone, Tuning,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// One a channel, left first.
    Sample(Vec<Sample>),
    Stream(Stream),
    Bank(Bank),
    Song(Song),
}

/// An item's figures, as `spume info` gives them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Summary {
    Sample { channels: usize, rate: u32, frames: usize, loop_start: Option<usize> },
    Stream { channels: usize, rate: u32, frames: usize },
    Bank { programs: usize, tones: usize, samples: usize, bytes: usize },
    Song { notes: usize, seconds: f64 },
}

impl Item {
    pub fn new(name: impl Into<String>, content: Content) -> Self {
        Self { name: name.into(), content }
    }

    pub fn summary(&self) -> Summary {
        match &self.content {
            Content::Sample(channels) => Summary::of_channels(channels),
            Content::Stream(stream) => Summary::Stream {
                channels: stream.channels(),
                rate: stream.rate_hz(),
                frames: stream.frames(),
            },
            Content::Bank(bank) => Summary::Bank {
                programs: bank.programs.len(),
                tones: bank.tones().count(),
                samples: bank.samples.len(),
                bytes: bank.adpcm_bytes(),
            },
            Content::Song(song) => Summary::Song { notes: song.notes(), seconds: song.seconds() },
        }
    }

    /// A bank as it is, or one whose program 0 plays the sample or stream on every key.
    pub fn into_bank(self) -> Result<Bank> {
        if let Content::Bank(bank) = self.content {
            return Ok(bank);
        }
        let mut bank = Bank::new(self.name.clone());
        bank.add_as_program(0, self)?;
        bank.validate()?;
        Ok(bank)
    }
}

impl Bank {
    /// Makes program `number` play a sample or stream item on every key. A stereo sample becomes
    /// two tones, panned apart.
    pub fn add_as_program(&mut self, number: u8, item: Item) -> Result<()> {
        let tones = match item.content {
            Content::Sample(channels) => {
                let pans = if channels.len() == 1 { [64, 64] } else { [0, 127] };
                let add = |(sample, pan): (Sample, u8)| {
                    let tone = Tone::new(Sound::Sample(self.samples.len()), sample.tuning());
                    self.samples.push(Arc::new(sample));
                    Tone { pan, ..tone }
                };
                channels.into_iter().zip(pans.into_iter().cycle()).map(add).collect()
            }
            Content::Stream(stream) => {
                let sound = Sound::Stream(self.streams.len());
                self.streams.push(Arc::new(stream));
                vec![Tone::new(sound, Tuning { centre: DEFAULT_ROOT_KEY as u8, shift: 0 })]
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "{} is not a sample or a stream",
                    item.name
                )));
            }
        };
        self.programs.insert(number, Program::new(item.name, tones));
        Ok(())
    }
}

impl Summary {
    pub fn of_channels(channels: &[Sample]) -> Self {
        Self::Sample {
            channels: channels.len(),
            rate: channels.first().map_or(0, |first| first.rate_hz),
            frames: channels.iter().map(Sample::frames).max().unwrap_or(0),
            loop_start: channels.first().and_then(Sample::loop_start),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sample { .. } => "sample",
            Self::Stream { .. } => "stream",
            Self::Bank { .. } => "bank",
            Self::Song { .. } => "song",
        }
    }
}

/// The figures without the kind, such as `mono, 22050 Hz, 1.50 s, loops from frame 28`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let audio = |channels: usize, rate: u32, frames: usize| {
            let layout = match channels {
                1 => "mono".into(),
                2 => "stereo".into(),
                _ => counted(channels, "channel"),
            };
            format!("{layout}, {rate} Hz, {:.2} s", frames as f64 / f64::from(rate))
        };
        match *self {
            Self::Sample { channels, rate, frames, loop_start: Some(start) } => {
                write!(f, "{}, loops from frame {start}", audio(channels, rate, frames))
            }
            Self::Sample { channels, rate, frames, .. }
            | Self::Stream { channels, rate, frames } => {
                f.write_str(&audio(channels, rate, frames))
            }
            Self::Bank { programs, tones, samples, bytes } => {
                let counts = [(programs, "program"), (tones, "tone"), (samples, "sample")];
                let counts = counts.map(|(count, noun)| counted(count, noun));
                write!(f, "{}, {} KB", counts.join(", "), bytes.div_ceil(1024))
            }
            Self::Song { notes, seconds } => {
                write!(f, "{}, {seconds:.1} s", counted(notes, "note"))
            }
        }
    }
}

/// `1 tone`, `2 tones`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
