//! One thing that was found, and where.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use spume_bank::Summary;

use crate::load::Loader;
use crate::text;

/// It is cheap to clone and can go to another thread. See [`Entry::load`] for its sound.
#[derive(Clone, Debug)]
pub struct Entry {
    /// From a file's name or a tag, so it is neither unique nor safe as a file name.
    pub name: String,
    pub place: Place,
    pub format: Format,
    pub summary: Summary,
    /// Where else the same thing lies.
    pub copies: Vec<Place>,
    /// For a song, the index in its library of the likeliest bank.
    pub bank: Option<usize>,
    /// Those of the PSF that it lies in, with their names in lower case.
    pub tags: Arc<[(String, String)]>,
    pub(crate) loader: Loader,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// From the name of what was opened down to the file, through folders and containers.
    pub path: Arc<[String]>,
    /// In bytes from the start of the file. In a PSF it is the address in main memory.
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// A whole file that says what it is, and needed no search.
    File,
    Vab,
    /// A VH with a VB that lies apart from it.
    VhVb,
    Vag,
    Seq,
    Xa,
    Akao,
    /// ADPCM alone. Its rate is unknown and its root is a guess.
    Headerless,
    /// Audio, SF2 or SFZ, which is encoded when it is loaded.
    Imported,
}

impl Entry {
    pub(crate) fn new(
        name: impl Into<String>,
        place: Place,
        format: Format,
        summary: Summary,
        loader: Loader,
    ) -> Self {
        Self {
            name: name.into(),
            place,
            format,
            summary,
            copies: Vec::new(),
            bank: None,
            tags: Arc::default(),
            loader,
        }
    }

    pub fn is_song(&self) -> bool {
        matches!(self.summary, Summary::Song { .. })
    }

    pub fn is_bank(&self) -> bool {
        matches!(self.summary, Summary::Bank { .. })
    }

    /// Its place, then those of its copies.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.place].into_iter().chain(&self.copies)
    }
}

impl Place {
    pub(crate) fn new(name: &str) -> Self {
        Self { path: [name.to_owned()].into(), offset: 0 }
    }

    pub(crate) fn join(&self, parts: &[String]) -> Self {
        Self { path: self.path.iter().chain(parts).cloned().collect(), offset: 0 }
    }

    pub(crate) fn at(&self, offset: u64) -> Self {
        Self { path: self.path.clone(), offset }
    }

    pub fn file_name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The path without the file.
    pub fn folder(&self) -> &[String] {
        self.path.split_last().map_or(&[], |(_, folder)| folder)
    }

    pub(crate) fn stem(&self) -> &str {
        text::split_name(self.file_name()).0
    }

    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        text::split_name(self.file_name()).1.eq_ignore_ascii_case(extension)
    }

    pub(crate) fn shares_stem(&self, other: &Self) -> bool {
        self.stem().eq_ignore_ascii_case(other.stem())
    }
}

/// The path, with `/` between its parts.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path.join("/"))
    }
}
