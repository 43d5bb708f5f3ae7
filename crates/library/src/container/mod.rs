//! Opens containers within containers, until only files to scan or import are left.

mod chd;
mod cue;
mod disc;
mod folder;
mod iso9660;
mod psf;
mod sectors;
mod zip;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use spume_bank::{Error, ErrorKind, Result};
use spume_import::Progress;

pub use folder::{Neighbours, name_of};
pub use psf::Rip;
pub use sectors::{DATA_BYTES, Sector, Sectors};

use crate::data::Data;
use crate::{Notice, NoticeKind, Place};

/// More than any CD holds.
pub const MAX_UNPACKED_FILE_BYTES: u64 = 1_000_000_000;
/// Enough for a game on five discs.
pub const MAX_UNPACKED_BYTES: u64 = 4_000_000_000;
const MAX_NESTING: usize = 4;
/// Of a folder with all its subfolders, or of a ZIP.
const MAX_ENTRIES: usize = 100_000;
const MAX_TRACKS: usize = 99;
const HEAD_BYTES: u64 = 16;
const ECM_ADVICE: &str = "an ECM file; restore its BIN with unecm or ecm2bin, and open that";
const PBP_ADVICE: &str =
    "a PSP package (PBP); extract its BIN and CUE with PSXPackager or PSX2PSP, and open those";

#[derive(Clone)]
pub struct File {
    pub place: Place,
    pub data: Data,
    /// The sectors that `data` lies in, if they can hold XA audio too.
    pub sectors: Option<Sectors>,
    pub disk_path: Option<PathBuf>,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Named,
    OnDisc,
    /// Sectors that no file claims.
    Unlisted,
    /// A PSF's memory.
    Rip(Arc<Rip>),
    /// The audio files of a folder.
    Kit,
}

enum Kind {
    Cue,
    Psf,
    Zip,
    Chd,
    Sectors(Sectors),
    Import(spume_import::Kind),
    Plain,
}

impl File {
    pub fn new(place: Place, data: Data) -> Self {
        Self { place, data, sectors: None, disk_path: None, origin: Origin::Named }
    }

    pub fn on_disk(place: Place, path: &Path) -> Result<Self> {
        Ok(Self { disk_path: Some(path.to_owned()), ..Self::new(place, Data::from_path(path)?) })
    }

    fn kind(&self) -> Result<Kind> {
        let head = self.data.read(0..HEAD_BYTES)?;
        let is_on_disc = matches!(self.origin, Origin::OnDisc);
        let refuse = |what: &str| Err(Error::unsupported(format!("it is {what}")));
        match head[..] {
            _ if matches!(self.origin, Origin::Kit) => {
                return Ok(Kind::Import(spume_import::Kind::Folder));
            }
            _ if psf::detect(&head) => return Ok(Kind::Psf),
            _ if zip::MAGICS.iter().any(|magic| head.starts_with(*magic)) => return Ok(Kind::Zip),
            _ if head.starts_with(chd::MAGIC) => return Ok(Kind::Chd),
            _ if is_on_disc => {
                return Ok(Sectors::detect_framed(&self.data)?.map_or(Kind::Plain, Kind::Sectors));
            }
            [b'E', b'C', b'M', 0, ..] => return refuse(ECM_ADVICE),
            [0, b'P', b'B', b'P', ..] => return refuse(PBP_ADVICE),
            [b'7', b'z', 0xBC, 0xAF, ..] => return refuse("a 7z archive; unpack it first"),
            [b'R', b'a', b'r', b'!', ..] => return refuse("a RAR archive; unpack it first"),
            _ => {}
        }
        if let Some(sectors) = Sectors::detect(&self.data)? {
            Ok(Kind::Sectors(sectors))
        } else if let Some(kind) = spume_import::Kind::sniff(&head, self.place.file_name()) {
            Ok(Kind::Import(kind))
        } else if self.data.len() <= cue::MAX_BYTES
            && cue::detect(&self.data.read(0..cue::SNIFFED_BYTES)?)
        {
            Ok(Kind::Cue)
        } else {
            Ok(Kind::Plain)
        }
    }
}

pub struct Walk<'a> {
    pub progress: &'a Progress,
    /// The files to scan.
    pub leaves: Vec<File>,
    pub imports: Vec<(File, spume_import::Kind)>,
    pub notices: Vec<Notice>,
    /// Scanning that was announced ahead of time, so that progress does not step back.
    pub announced_bytes: u64,
    /// Files that are a part of another: a cue sheet's tracks and a PSF's libraries.
    parts: HashSet<Place>,
    nesting: usize,
    unpacked_bytes: u64,
    spool: Option<Arc<Mutex<std::fs::File>>>,
}

impl<'a> Walk<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self {
            progress,
            leaves: Vec::new(),
            imports: Vec::new(),
            notices: Vec::new(),
            announced_bytes: 0,
            parts: HashSet::new(),
            nesting: 0,
            unpacked_bytes: 0,
            spool: None,
        }
    }

    pub fn add_folder(&mut self, path: &Path, place: &Place) -> Result<()> {
        let files = folder::list(path, place, self)?;
        self.add_files(files)
    }

    /// Adds the file that the user chose. What is wrong with it is an error, not a notice.
    pub fn add_root(&mut self, file: &File) -> Result<()> {
        self.add(file, file.kind()?, &Neighbours::new(std::slice::from_ref(file)))
    }

    fn add_files(&mut self, files: Vec<File>) -> Result<()> {
        let neighbours = Neighbours::new(&files);
        let progress = self.progress;
        let kinds: Vec<_> = files
            .par_iter()
            .map(|file| check_cancelled(progress).and_then(|()| file.kind()))
            .collect();
        let mut files: Vec<_> = files.iter().zip(kinds).collect();
        // A file that names others goes first, so that those are known to be parts of it.
        files.sort_by_key(|(_, kind)| !matches!(kind, Ok(Kind::Cue | Kind::Psf)));
        for (file, kind) in files {
            if !self.parts.contains(&file.place) {
                let added = kind.and_then(|kind| self.add(file, kind, &neighbours));
                self.survive(&file.place, added)?;
            }
        }
        let parts = &self.parts;
        self.leaves
            .retain(|leaf| !(matches!(leaf.origin, Origin::Rip(_)) && parts.contains(&leaf.place)));
        Ok(())
    }

    fn add(&mut self, file: &File, kind: Kind, neighbours: &Neighbours) -> Result<()> {
        match kind {
            Kind::Plain => self.leaves.push(file.clone()),
            Kind::Import(kind) => self.imports.push((file.clone(), kind)),
            Kind::Psf => {
                let rip = Arc::new(Rip::open(file, neighbours)?);
                self.parts.extend(rip.places().filter(|&place| *place != file.place).cloned());
                let memory = File::new(file.place.clone(), rip.clone().memory());
                self.leaves.push(File { origin: Origin::Rip(rip), ..memory });
            }
            Kind::Zip => {
                self.nested(|walk| zip::list(file, walk).and_then(|files| walk.add_files(files)))?
            }
            Kind::Sectors(sectors) => {
                self.nested(|walk| walk.add_track(&file.place, &sectors, true))?
            }
            Kind::Chd => {
                self.nested(|walk| walk.add_disc(&file.place, &chd::open(&file.data.unpacked()?)?))?
            }
            Kind::Cue => {
                let tracks = self.cue_tracks(file, neighbours)?;
                self.nested(|walk| walk.add_disc(&file.place, &tracks))?;
            }
        }
        Ok(())
    }

    fn nested(&mut self, open: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.nesting == MAX_NESTING {
            return Err(Error::over_limit(format!(
                "its containers lie more than {MAX_NESTING} deep"
            )));
        }
        self.nesting += 1;
        let opened = open(self);
        self.nesting -= 1;
        opened
    }

    /// One bad file in a container costs a notice, not the rest. A limit stops everything.
    pub fn survive<T>(&mut self, place: &Place, result: Result<T>) -> Result<Option<T>> {
        self.check_cancelled()?;
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() == ErrorKind::OverLimit && self.nesting > 0 => Err(error),
            Err(error) => {
                let is_named = error.file().is_some_and(|file| file.ends_with(place.file_name()));
                let text = if is_named { error.cause().to_owned() } else { error.to_string() };
                self.notice(NoticeKind::Unreadable, place, text);
                Ok(None)
            }
        }
    }

    pub fn notice(&mut self, kind: NoticeKind, place: &Place, text: impl Display) {
        self.notices.push(Notice::new(kind, place, text));
    }

    pub fn check_cancelled(&self) -> Result<()> {
        check_cancelled(self.progress)
    }

    fn expect_unpacking(&mut self, bytes: u64, work_per_byte: u64) {
        self.progress.add_work(bytes * (work_per_byte + 1));
        self.announced_bytes += bytes;
    }
}

pub fn check_cancelled(progress: &Progress) -> Result<()> {
    progress.check().map_err(|cancelled| Error::new(ErrorKind::Io, cancelled))
}

fn unpacks_past_limit(limit_bytes: u64) -> Error {
    Error::over_limit(format!("it unpacks past the limit of {} GB", limit_bytes / 1_000_000_000))
}

/// Hidden files, and what macOS adds to an archive.
fn is_clutter(name: &str) -> bool {
    name.starts_with('.') && name != ".." || name == "__MACOSX"
}
