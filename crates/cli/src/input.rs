//! The one way in for every subcommand.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use spume_bank::{Bank, Content, Item, Loop, counted};
use spume_import::Audio;
use spume_library::{Entry, Library, Loaded, Options};

use crate::output::note;
use crate::progress::with_progress;

/// The 16-bit value that 1 stands for in an [`Audio`].
pub const FULL_SCALE: f32 = 32_768.0;

/// A file or a folder, with its items in the order that `--item` counts.
pub struct Input {
    pub path: PathBuf,
    pub library: Library,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let library =
            with_progress("Scanning", |progress| spume_library::open(path, progress, |_| {}))?;
        library.notices.iter().for_each(note);
        Ok(Self { path: path.to_owned(), library })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.library.entries
    }

    /// Item number `chosen` or, with none chosen, the first that `suits`, else the first.
    pub fn choose(&self, chosen: Option<usize>, suits: impl Fn(&Entry) -> bool) -> Result<&Entry> {
        let entries = self.entries();
        let index = chosen.or_else(|| entries.iter().position(suits)).unwrap_or(0);
        entries.get(index).with_context(|| {
            let (path, count) = (self.path.display(), counted(entries.len(), "item"));
            format!("{path}: there is no item {index}; it has {count}, from 0")
        })
    }
}

pub fn load(entry: &Entry, options: &Options) -> Result<Item> {
    Ok(noted(entry, with_progress("Loading", |progress| entry.load(options, progress))?))
}

/// As something to play: a sample or a stream becomes program 0.
pub fn load_bank(entry: &Entry, options: &Options) -> Result<Bank> {
    Ok(noted(entry, with_progress("Loading", |progress| entry.load_bank(options, progress))?))
}

/// What was loaded, with its notes passed on to the user.
pub fn noted<T>(entry: &Entry, loaded: Loaded<T>) -> T {
    loaded.notes.iter().for_each(|text| note(format_args!("{}: {text}", entry.place)));
    loaded.value
}

/// A sample or a stream as a recording, with a sample's loop and root.
pub fn decode(content: &Content) -> Result<Audio> {
    let audio = |rate_hz, channels: Vec<Vec<i16>>| {
        let frames = channels.iter().map(Vec::len).max().unwrap_or(0);
        let padded = |pcm: Vec<i16>| pcm.into_iter().chain(std::iter::repeat(0)).take(frames);
        let floats = |pcm| padded(pcm).map(|x| f32::from(x) / FULL_SCALE).collect();
        Audio::new(rate_hz, channels.into_iter().map(floats).collect())
    };
    match content {
        Content::Stream(stream) => Ok(audio(stream.rate_hz(), stream.decode())),
        Content::Sample(channels) => {
            let first = &channels[0];
            Ok(Audio {
                root_key: Some(first.root_key()),
                looped: first.loop_start().map(|start| Loop::forward(start, first.frames())),
                ..audio(first.rate_hz, channels.iter().map(|sample| sample.decode()).collect())
            })
        }
        _ => bail!("this needs a sample or a stream"),
    }
}
