//! Writes an item in the format that a file's extension names. What the format cannot carry is
//! either refused or named in a note.

mod audio;
mod losses;
mod sfz;
mod sfz_envelope;
mod vab;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::slice;

use crate::file::{self, Batch};
use crate::vab::pair::partner_name;
use crate::{Bank, Content, DEFAULT_ROOT_KEY, Error, InFile, Item, Result, Sample, counted};
use crate::{native, vag};

/// Added to a bank's name to name the folder of its samples.
pub const SAMPLES_FOLDER: &str = "-samples";

/// The second file or the folder that an export to `path` writes beside it.
pub fn companion(path: &Path) -> Option<PathBuf> {
    match file::extension(path).as_str() {
        "vh" => Some(partner_name(path, "vb")),
        "vb" => Some(partner_name(path, "vh")),
        "sfz" => Some(path.with_file_name(sfz::folder_name(path))),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Wav,
    Vag,
    Vab,
    /// A VH and a VB of the same stem.
    VhVb,
    /// With a folder of WAVs beside it.
    Sfz,
    Spume,
    Midi,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Wav, Self::Vag, Self::Vab, Self::VhVb, Self::Sfz, Self::Spume, Self::Midi];

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Wav => &["wav"],
            Self::Vag => &["vag"],
            Self::Vab => &["vab"],
            Self::VhVb => &["vh", "vb"],
            Self::Sfz => &["sfz"],
            Self::Spume => &["spume"],
            Self::Midi => &["mid", "midi"],
        }
    }

    pub fn of(path: &Path) -> Result<Self> {
        let extension = file::extension(path);
        let known = Self::ALL.into_iter().find(|format| format.extensions().contains(&&*extension));
        known.ok_or_else(|| {
            let all = Self::ALL.map(|format| format.extensions()[0]).join(", .");
            Error::unsupported(format!("the name must end in one of .{all}")).in_file(path)
        })
    }

    pub fn holds_a_bank(self) -> bool {
        matches!(self, Self::Vab | Self::VhVb | Self::Sfz | Self::Spume)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A stream's WAV is at 44.1 kHz, through the console's filter, and not at its own rate.
    pub console_filter: bool,
}

#[derive(Debug)]
pub struct Exported {
    pub files: Vec<PathBuf>,
    /// A line for each thing that the format could not carry.
    pub notes: Vec<String>,
}

/// Writes `item` to `path`, with any files that go with it. After a refusal nothing has changed.
pub fn export(item: &Item, path: &Path) -> Result<Exported> {
    let mut batch = Batch::default();
    let notes = add(&mut batch, item, path, Options::default())?;
    Ok(Exported { files: batch.commit()?, notes })
}

/// As [`export`], into a batch that the caller commits. Gives the notes.
pub fn add(batch: &mut Batch, item: &Item, path: &Path, options: Options) -> Result<Vec<String>> {
    let format = Format::of(path)?;
    let written = match (&item.content, format) {
        (Content::Sample(channels), Format::Wav | Format::Vag) => {
            add_sample(batch, channels, &item.name, path, format)
        }
        (Content::Bank(bank), Format::Wav | Format::Vag) => {
            add_only_sample(batch, bank, path, format)
        }
        (Content::Song(song), Format::Midi) => {
            song.to_midi().and_then(|(bytes, notes)| batch.add_bytes(path, &bytes).map(|()| notes))
        }
        (Content::Stream(stream), Format::Wav) => {
            batch.add(path, |out| audio::write_stream(out, stream, options)).map(|()| Vec::new())
        }
        (Content::Stream(_), Format::Vag | Format::Vab | Format::VhVb) => Err(Error::unsupported(
            "an XA stream is not SPU-ADPCM; save it as a WAV and import that",
        )),
        (Content::Sample(_) | Content::Stream(_) | Content::Bank(_), _)
            if format.holds_a_bank() =>
        {
            as_bank(item).and_then(|bank| add_bank(batch, &bank, path, format))
        }
        _ => {
            let (kind, extension) = (item.summary().kind(), format.extensions()[0]);
            Err(Error::unsupported(format!("a {kind} cannot be written as .{extension}")))
        }
    };
    written.in_file(path)
}

/// Writes each of a bank's samples that has sound into `folder`, as WAV or VAG.
pub fn add_samples(batch: &mut Batch, bank: &Bank, folder: &Path, format: Format) -> Result<()> {
    batch.add_folder(folder)?;
    for (index, sample) in bank.samples.iter().enumerate().filter(|(_, s)| !s.adpcm.is_empty()) {
        let path = folder.join(sample_file_name(index, sample, format));
        add_sample(batch, slice::from_ref(sample), &sample.name, &path, format)?;
    }
    Ok(())
}

/// The number keeps the bank's order, and keeps samples of one name apart.
fn sample_file_name(index: usize, sample: &Sample, format: Format) -> String {
    let (number, extension) = (index + 1, format.extensions()[0]);
    if sample.name == format!("Sample {number}") {
        format!("{number:03}.{extension}")
    } else {
        format!("{number:03} {}.{extension}", file::safe_name(&sample.name))
    }
}

fn as_bank(item: &Item) -> Result<Cow<'_, Bank>> {
    match &item.content {
        Content::Bank(bank) => bank.validate().map(|()| Cow::Borrowed(bank)),
        _ => item.clone().into_bank().map(Cow::Owned),
    }
}

fn add_bank(batch: &mut Batch, bank: &Bank, path: &Path, format: Format) -> Result<Vec<String>> {
    match format {
        Format::Sfz => sfz::add(batch, bank, path),
        Format::Vab | Format::VhVb => {
            let vab = vab::write(bank)?;
            if format == Format::Vab {
                batch.add_bytes(path, &[vab.header, vab.body].concat())?;
            } else {
                for (extension, bytes) in [("vb", &vab.body), ("vh", &vab.header)] {
                    let named = file::extension(path) == extension;
                    let path = if named { path.to_owned() } else { partner_name(path, extension) };
                    batch.add_bytes(&path, bytes)?;
                }
            }
            Ok(vab.notes)
        }
        _ => batch.add_bytes(path, &native::write(bank)).map(|()| Vec::new()),
    }
}

fn add_only_sample(
    batch: &mut Batch,
    bank: &Bank,
    path: &Path,
    format: Format,
) -> Result<Vec<String>> {
    let ([sample], []) = (&bank.samples[..], &bank.streams[..]) else {
        let sounds = counted(bank.samples.len() + bank.streams.len(), "sample");
        return Err(Error::unsupported(format!(
            "the bank has {sounds}, and this format holds one"
        )));
    };
    let mut notes = add_sample(batch, slice::from_ref(sample), &bank.name, path, format)?;
    notes.push("only the bank's sample was written, without its programs and envelopes".into());
    Ok(notes)
}

fn add_sample(
    batch: &mut Batch,
    channels: &[Sample],
    name: &str,
    path: &Path,
    format: Format,
) -> Result<Vec<String>> {
    let Some(first) = channels.first().filter(|first| !first.adpcm.is_empty()) else {
        return Err(Error::unsupported("the sample is empty"));
    };
    let mut notes = Vec::new();
    if format == Format::Vag {
        batch.add_bytes(path, &vag::write(channels, name))?;
        if first.root_key() != DEFAULT_ROOT_KEY {
            notes.push(format!("a VAG has no root key; this sample's is {:.2}", first.root_key()));
        }
    } else {
        batch.add(path, |out| audio::write_sample(out, channels))?;
        let span = |sample: &Sample| sample.loop_start().map(|start| start..sample.frames());
        if channels.iter().any(|channel| span(channel) != span(first)) {
            notes.push(
                "the channels loop differently, and a WAV keeps only the first's loop".into(),
            );
        }
    }
    Ok(notes)
}
