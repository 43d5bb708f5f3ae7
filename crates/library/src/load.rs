//! Reads an entry's sound from where the scan found it.

use std::fmt;
use std::sync::Arc;

use spume_bank::xa::{self, Track};
use spume_bank::{
    Bank, Content, Error, ErrorKind, InFile, Item, Result, Root, Sample, Stream, Summary,
};
use spume_import::{Audio, Counts, Instruments, Kind, Options, Progress, detect_root};
use spume_spu::RATE_HZ;

use crate::container::{File, Sector, Sectors, check_cancelled};
use crate::data::Data;
use crate::find::Reader;
use crate::pair::Halves;
use crate::{Entry, Format};

const SECTORS_PER_READ: u32 = 1024;
/// Root detection hears this much, so a short loop is played until it is as long.
const ROOT_FRAMES: usize = RATE_HZ as usize;

/// What was loaded, with a line for each thing that an import left out.
#[derive(Clone, Debug)]
pub struct Loaded<T> {
    pub value: T,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub enum Loader {
    Ready(Arc<Item>),
    /// The item of this index, of those that `reader` gets from `data`.
    Parsed {
        data: Data,
        reader: Reader,
        index: usize,
    },
    Halves(Arc<Halves>),
    Stream(Sectors, Arc<Track>),
    Headerless(Data),
    Import(Arc<File>, Kind),
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Entry {
    /// The thing as it is. `options` only bear on what is imported.
    pub fn load(&self, options: &Options, progress: &Progress) -> Result<Loaded<Item>> {
        self.load_content(options, progress).in_file(self.place.to_string())
    }

    /// Something to play: a bank as it is, or one that has the sample or stream as program 0.
    pub fn load_bank(&self, options: &Options, progress: &Progress) -> Result<Loaded<Bank>> {
        let load = || match &self.loader {
            Loader::Import(file, kind) => import_bank(file, *kind, options, progress),
            _ => {
                let Loaded { value, notes } = self.load_content(options, progress)?;
                Ok(Loaded { value: value.into_bank()?, notes })
            }
        };
        load().in_file(self.place.to_string())
    }

    fn load_content(&self, options: &Options, progress: &Progress) -> Result<Loaded<Item>> {
        let name = self.name.as_str();
        let mut notes = Vec::new();
        let mut content = match &self.loader {
            Loader::Ready(item) => item.content.clone(),
            Loader::Parsed { data, reader, index } => {
                let (items, _) = reader.read(&data.read_all()?, name, &self.place)?;
                items.into_iter().nth(*index).ok_or_else(changed)?.content
            }
            Loader::Halves(halves) => Content::Bank(halves.bank(name)?),
            Loader::Stream(sectors, track) => {
                Content::Stream(read_stream(sectors, track, name, progress)?)
            }
            Loader::Headerless(data) => {
                Content::Sample(vec![Sample::new(name, data.read_all()?, RATE_HZ)])
            }
            Loader::Import(file, Kind::Audio) => {
                let samples;
                (samples, notes) =
                    spume_import::samples(name, audio(file, progress)?, options, progress)?;
                Content::Sample(samples)
            }
            Loader::Import(file, kind) => {
                let imported = import_bank(file, *kind, options, progress)?;
                notes = imported.notes;
                Content::Bank(imported.value)
            }
        };
        if let (Format::Headerless, Content::Sample(channels)) = (self.format, &mut content) {
            channels.iter_mut().for_each(guess_root);
        }
        let item = Item::new(name, content);
        if self.format != Format::Imported && item.summary() != self.summary {
            return Err(changed());
        }
        Ok(Loaded { value: item, notes })
    }
}

fn changed() -> Error {
    Error::new(ErrorKind::Io, "it has changed since it was opened; open it again")
}

fn read_stream(
    sectors: &Sectors,
    track: &Track,
    name: &str,
    progress: &Progress,
) -> Result<Stream> {
    let sectors = sectors.unpacked()?;
    let mut stream = Stream::new(name, track.coding.0);
    stream.sound_groups.reserve_exact(track.sectors.len() * xa::SECTOR_AUDIO_BYTES);
    progress.add_work(track.sectors.len() as u64);
    for near in track.sectors.chunk_by(|a, b| a / SECTORS_PER_READ == b / SECTORS_PER_READ) {
        check_cancelled(progress)?;
        let span = u64::from(near[0])..u64::from(near[near.len() - 1]) + 1;
        sectors.read(span, |number, sector| {
            if let (Ok(_), Sector::Data(_, data)) = (near.binary_search(&(number as u32)), sector) {
                stream.push_sector(data);
            }
        })?;
        progress.advance(near.len() as u64);
    }
    Ok(stream)
}

fn guess_root(sample: &mut Sample) {
    let mut pcm: Vec<f32> =
        sample.decode().into_iter().map(|frame| f32::from(frame) / 32_768.0).collect();
    if let Some(start) = sample.loop_start() {
        let end = pcm.len();
        while pcm.len() < ROOT_FRAMES {
            pcm.extend_from_within(start..end);
        }
    }
    sample.root = detect_root(&pcm, sample.rate_hz).map(|key| Root { key, guessed: true });
}

/// The figures of something to import, without encoding it.
pub fn import_summary(file: &File, kind: Kind, progress: &Progress) -> Result<Summary> {
    if kind == Kind::Audio {
        let audio = audio(file, progress)?;
        return Ok(Summary::Sample {
            channels: audio.channels.len(),
            rate: audio.rate_hz,
            frames: audio.channels.first().map_or(0, Vec::len),
            loop_start: audio.looped.map(|looped| looped.start),
        });
    }
    let Counts { programs, tones, samples, bytes } =
        instruments(file, kind, &Options::default(), progress)?.counts();
    Ok(Summary::Bank { programs, tones, samples, bytes })
}

fn import_bank(
    file: &File,
    kind: Kind,
    options: &Options,
    progress: &Progress,
) -> Result<Loaded<Bank>> {
    let imported = instruments(file, kind, options, progress)?.encode(progress)?;
    Ok(Loaded { value: imported.bank, notes: imported.notes })
}

fn instruments(
    file: &File,
    kind: Kind,
    options: &Options,
    progress: &Progress,
) -> Result<Instruments> {
    let name = file.place.stem();
    let opened = match (&file.disk_path, kind) {
        (Some(path), _) => Instruments::open(path, options, progress),
        (None, Kind::Audio) => Instruments::from_audio(name, audio(file, progress)?, options),
        (None, Kind::Sf2) => Instruments::from_sf2(name, file.data.read_all()?, options),
        (None, Kind::Sfz | Kind::Folder) => {
            return Err(Error::unsupported("an SFZ opens only from a folder; unpack it first"));
        }
    };
    Ok(opened?)
}

fn audio(file: &File, progress: &Progress) -> Result<Audio> {
    let opened = match &file.disk_path {
        Some(path) => Audio::open(path, progress),
        None => Audio::decode(file.data.read_all()?, progress),
    };
    Ok(opened?)
}
