//! The one way in for any path: a loose file, a folder, a ZIP, a PSF rip or a disc image.
//!
//! [`open`] lists what is there as [`Entry`]s. An entry holds no sound, only where to find it, and
//! is loaded when it is wanted.
//!
//! ```text
//! path > container (unwraps to files) > find (hits in each piece of a file)
//!      > collect (pairs halves, folds duplicates, names) > songs (a bank for each) > Library
//! ```

#![forbid(unsafe_code)]

mod akao;
mod collect;
mod container;
mod data;
mod entry;
mod find;
mod load;
mod loose;
mod pair;
mod songs;
mod text;

use std::fmt;
use std::path::Path;

use serde::Serialize;
use spume_bank::{Error, InFile, Result, one_line};

use container::{File, Walk};
use data::Data;
pub use entry::{Entry, Format, Place};
pub use load::Loaded;
pub use spume_import::{Options, Progress};

/// What a file browser should offer. [`open`] goes by content, and takes any other file too.
pub const EXTENSIONS: [&str; 38] = [
    "spume", "vab", "vh", "vb", "vag", "adp", "adpcm", "spu", "xa", "str", "seq", "sep", "mid",
    "midi", "cue", "bin", "iso", "img", "chd", "psf", "psf1", "minipsf", "minipsf1", "psflib",
    "zip", "all", "dat", "sf2", "sfz", "wav", "wave", "aif", "aiff", "aifc", "flac", "ogg", "oga",
    "mp3",
];

/// All that was found at one path.
#[derive(Clone, Debug)]
pub struct Library {
    /// Never empty. By file, then by offset, and the same on every run.
    pub entries: Vec<Entry>,
    pub notices: Vec<Notice>,
    /// The index of the song to play if the user names none: a PSF's own, or else the first.
    pub main_song: Option<usize>,
}

/// Something that the user should know, though it did not stop the scan.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Notice {
    pub kind: NoticeKind,
    /// The file that it is about, as a [`Place`] shows it.
    pub file: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    CutOff,
    CdAudioSkipped,
    /// A file in a container is damaged, lacks its other half, or is of a kind that is refused.
    Unreadable,
    /// There are sounds, but no song in a format that Spume reads.
    NoSong,
    /// A PSF holds several songs, and only its program knows which it plays.
    SongUnknown,
}

/// Lists what `path` holds. It takes as long as a scan does, so call it on a worker thread.
///
/// `on_found` gets entries as they are found, and they can be loaded at once. The library that is
/// returned replaces them: it is in order, its names are final, and its songs have their banks.
/// Finding nothing is an error, and so is a cancelled `progress`.
pub fn open(path: &Path, progress: &Progress, mut on_found: impl FnMut(&Entry)) -> Result<Library> {
    let mut open = || {
        if path.is_dir() {
            let place = Place::new(&container::name_of(&path.canonicalize()?));
            let mut walk = Walk::new(progress);
            walk.add_folder(path, &place)?;
            return collect::collect(walk, &mut on_found)?.or_refuse(&place);
        }
        let place = Place::new(&container::name_of(path));
        let file = if path.metadata()?.is_file() {
            File::on_disk(place, path)?
        } else {
            // A pipe can be read only once.
            File::new(place, Data::from_bytes(spume_bank::file::read(path, loose::MAX_BYTES)?))
        };
        open_file(&file, progress, &mut on_found)
    };
    open().in_file(path)
}

/// As [`open`], for a file in memory that has no others beside it.
pub fn open_bytes(name: &str, bytes: Vec<u8>, progress: &Progress) -> Result<Library> {
    open_file(&File::new(Place::new(name), Data::from_bytes(bytes)), progress, &mut |_| {})
        .in_file(name)
}

fn open_file(
    file: &File,
    progress: &Progress,
    on_found: &mut dyn FnMut(&Entry),
) -> Result<Library> {
    let mut walk = Walk::new(progress);
    walk.add_root(file)?;
    if loose::is_loose(&walk, file) {
        return loose::open(walk, file, on_found);
    }
    collect::collect(walk, on_found)?.or_refuse(&file.place)
}

/// Whether `path` has one of [`EXTENSIONS`].
pub fn is_openable_name(path: &Path) -> bool {
    EXTENSIONS.contains(&spume_bank::file::extension(path).as_str())
}

impl Library {
    /// Gives the likeliest cause if nothing was found in `root`.
    fn or_refuse(self, root: &Place) -> Result<Self> {
        if !self.entries.is_empty() {
            return Ok(self);
        }
        let tell = |notice: &Notice| {
            if notice.file == root.to_string() { notice.text.clone() } else { notice.to_string() }
        };
        if let Some(fault) =
            self.notices.iter().find(|notice| notice.kind == NoticeKind::Unreadable)
        {
            return Err(Error::malformed(tell(fault)));
        }
        let notices: String =
            self.notices.iter().take(3).map(|notice| format!("; {}", tell(notice))).collect();
        Err(Error::unrecognised(format!(
            "found no sound or song in a format that Spume reads{notices}"
        )))
    }
}

impl Notice {
    fn new(kind: NoticeKind, place: &Place, text: impl fmt::Display) -> Self {
        Self { kind, file: place.to_string(), text: one_line(text) }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.text)
    }
}
