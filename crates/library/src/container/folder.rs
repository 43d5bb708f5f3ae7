//! Folders on disk, and the files that a cue sheet or a PSF names beside itself.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use spume_bank::{Error, ErrorKind, Result, one_line};

use super::{File, MAX_ENTRIES, Origin, Walk, is_clutter};
use crate::data::Data;
use crate::{Place, text};

const MAX_DEPTH: usize = 32;

/// Every file under `path`, by name. The audio files of each folder come as one [`Origin::Kit`].
pub fn list(path: &Path, place: &Place, walk: &mut Walk) -> Result<Vec<File>> {
    let mut lister = Lister { walk, visited: HashSet::new(), entries: 0, files: Vec::new() };
    lister.descend(path, place)?;
    Ok(lister.files)
}

struct Lister<'a, 'b> {
    walk: &'a mut Walk<'b>,
    /// Links can lead to a folder twice, or round in a ring.
    visited: HashSet<PathBuf>,
    entries: usize,
    files: Vec<File>,
}

impl Lister<'_, '_> {
    fn descend(&mut self, folder: &Path, place: &Place) -> Result<()> {
        self.walk.check_cancelled()?;
        if !self.visited.insert(folder.canonicalize()?) {
            return Ok(());
        }
        let mut paths =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        self.entries += paths.len();
        if self.entries > MAX_ENTRIES || place.path.len() > MAX_DEPTH {
            let cause = format!(
                "it passes the limit of {MAX_ENTRIES} files or {MAX_DEPTH} levels; open a smaller folder"
            );
            return Err(Error::over_limit(cause));
        }
        if paths.iter().any(|path| spume_import::is_audio_name(path)) {
            let kit = File::new(place.clone(), Data::from_bytes(Vec::new()));
            self.files.push(File {
                disk_path: Some(folder.to_owned()),
                origin: Origin::Kit,
                ..kit
            });
        }
        for path in paths
            .iter()
            .filter(|path| !spume_import::is_audio_name(path) && !is_clutter(&name_of(path)))
        {
            let place = place.join(&[name_of(path)]);
            let listed = if path.is_dir() {
                self.descend(path, &place)
            } else {
                File::on_disk(place.clone(), path).map(|file| self.files.push(file))
            };
            match listed {
                Err(error) if error.kind() == ErrorKind::OverLimit => return Err(error),
                listed => self.walk.survive(&place, listed)?,
            };
        }
        Ok(())
    }
}

/// The last part of `path`, for the user to read.
pub fn name_of(path: &Path) -> String {
    one_line(text::name_of(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes()))
}

/// The files of one container.
pub struct Neighbours<'a> {
    by_path: HashMap<String, &'a File>,
}

impl<'a> Neighbours<'a> {
    pub fn new(files: &'a [File]) -> Self {
        Self {
            by_path: files
                .iter()
                .map(|file| (file.place.to_string().to_lowercase(), file))
                .collect(),
        }
    }

    /// The file that `from` calls `name`, in any letter case. If nothing is at that path, which
    /// is often one on another computer, the file may lie beside `from`.
    pub fn find(&self, from: &File, name: &str) -> Option<File> {
        let parts: Vec<_> = text::path_parts(name).collect();
        let beside = &parts[parts.len().checked_sub(1)?..];
        let absolute = || {
            let path = from
                .disk_path
                .as_ref()
                .and(Some(Path::new(name)))
                .filter(|path| path.is_absolute())?;
            File::on_disk(Place::new(name), path).ok()
        };
        self.follow(from, &parts).or_else(|| self.follow(from, beside)).or_else(absolute)
    }

    fn follow(&self, from: &File, parts: &[&str]) -> Option<File> {
        let mut path = from.place.folder().to_vec();
        let mut disk_path =
            from.disk_path.as_deref().map(|from| spume_bank::file::folder_of(from).to_owned());
        for &part in parts {
            disk_path = match disk_path {
                Some(folder) => Some(child(&folder, part)?),
                None => None,
            };
            match part {
                ".." => drop(path.pop()),
                _ => path.push(disk_path.as_deref().map_or_else(|| part.to_owned(), name_of)),
            }
        }
        let place = Place { path: path.into(), offset: 0 };
        let listed = self.by_path.get(&place.to_string().to_lowercase()).map(|&file| file.clone());
        let Some(disk_path) = disk_path else { return listed };
        let is_same = |file: &File| {
            file.disk_path
                .as_deref()
                .is_some_and(|path| spume_bank::file::is_same(path, &disk_path))
        };
        listed.filter(is_same).or_else(|| File::on_disk(place, &disk_path).ok())
    }
}

fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let in_any_case = || {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| name_of(path).to_lowercase() == name.to_lowercase()).min()
    };
    Some(folder.join(name)).filter(|exact| exact.exists()).or_else(in_any_case)
}
