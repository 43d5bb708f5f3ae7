//! What lies in a folder. All of this touches the disk, so it runs on a worker.

use std::fs;
use std::path::{Path, PathBuf};

use spume_bank::{InFile, file};

use super::name_of;
use crate::editor::lane::Outcome;
use crate::editor::look::Icon;

/// A folder with more is listed in part, and says so.
pub const MOST_ENTRIES: usize = 100_000;

pub struct Entry {
    pub name: String,
    pub lowercase: String,
    pub path: PathBuf,
    pub icon: Icon,
    /// None for a folder.
    pub bytes: Option<u64>,
}

pub enum Visit {
    Folder(PathBuf, Vec<Entry>),
    Places(Vec<Entry>),
    File(PathBuf),
}

impl Entry {
    fn of(path: PathBuf) -> Option<Self> {
        let about = fs::metadata(&path).ok().filter(|about| about.is_dir() || about.is_file())?;
        let (name, bytes) = (name_of(&path), about.is_file().then_some(about.len()));
        let icon = if about.is_dir() { Icon::Folder } else { icon_for(&path) };
        Some(Self { lowercase: name.to_lowercase(), name, path, icon, bytes })
    }
}

/// Only a hint: files are known by their content when they are opened.
fn icon_for(path: &Path) -> Icon {
    match file::extension(path).as_str() {
        "vab" | "vh" | "vb" | "spume" | "sf2" | "sfz" => Icon::Bank,
        "cue" | "bin" | "iso" | "img" | "chd" | "zip" => Icon::Disc,
        "seq" | "sep" | "mid" | "midi" | "psf" | "minipsf" => Icon::Note,
        "vag" | "xa" | "str" => Icon::Wave,
        _ if spume_import::is_audio_name(path) => Icon::Wave,
        _ => Icon::File,
    }
}

pub fn visit(path: &Path) -> Outcome<Visit> {
    let read = || {
        let path = std::path::absolute(path)?;
        if !fs::metadata(&path)?.is_dir() {
            return Ok(Visit::File(path));
        }
        let shown = fs::read_dir(&path)?
            .flatten()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut entries: Vec<Entry> =
            shown.filter_map(|entry| Entry::of(entry.path())).take(MOST_ENTRIES).collect();
        entries.sort_by(|a, b| {
            (a.bytes.is_some(), &a.lowercase).cmp(&(b.bytes.is_some(), &b.lowercase))
        });
        Ok::<_, std::io::Error>(Visit::Folder(path, entries))
    };
    read().in_file(path).map_err(|error| error.to_string())
}

/// The recent files that are still there, then the usual folders and the drives.
pub fn places(recent: Vec<PathBuf>) -> Visit {
    let recent =
        recent.into_iter().filter_map(Entry::of).map(|entry| Entry { icon: Icon::Clock, ..entry });
    let own = [
        dirs::home_dir(),
        dirs::desktop_dir(),
        dirs::document_dir(),
        dirs::download_dir(),
        dirs::audio_dir(),
    ];
    let mut folders: Vec<PathBuf> = own.into_iter().flatten().collect();
    if cfg!(windows) {
        folders.extend(('C'..='Z').map(|drive| PathBuf::from(format!("{drive}:\\"))));
    } else {
        folders.extend(["/Volumes", "/media", "/"].map(PathBuf::from));
    }
    folders.dedup();
    Visit::Places(recent.chain(folders.into_iter().filter_map(Entry::of)).collect())
}
