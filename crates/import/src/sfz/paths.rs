//! Finds the files that an SFZ names, as the system that it was written on would.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Finder {
    /// Each folder's names by their lower case, since thousands of regions may ask.
    folders: HashMap<PathBuf, Vec<(String, OsString)>>,
    /// The text was not UTF-8, and a few letters can be too few to tell its code page by.
    pub doubts_accents: bool,
}

impl Finder {
    /// `name` may have either kind of slash, and letters in the wrong case.
    pub fn find(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        if folder.join(&name).is_file() {
            return Some(folder.join(name));
        }
        let mut path = folder.to_owned();
        for part in name.split('/').filter(|part| !part.is_empty()) {
            path = if path.join(part).exists() {
                path.join(part)
            } else {
                path.join(self.alike(&path, part)?)
            };
        }
        path.is_file().then_some(path)
    }

    /// The one name in `folder` that `part` can stand for.
    fn alike(&mut self, folder: &Path, part: &str) -> Option<&OsString> {
        let names = self.folders.entry(folder.into()).or_insert_with(|| {
            let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            entries
                .map(|entry| {
                    (entry.file_name().to_string_lossy().to_lowercase(), entry.file_name())
                })
                .collect()
        });
        let wanted = part.to_lowercase();
        let only = |fits: fn(char, char) -> bool| {
            let mut found = names.iter().filter(|(name, _)| {
                wanted.chars().count() == name.chars().count()
                    && wanted.chars().zip(name.chars()).all(|(a, b)| fits(a, b))
            });
            found.next().filter(|_| found.next().is_none()).map(|found| &found.1)
        };
        let but_for_accents = || only(|a, b| a == b || !a.is_ascii() && !b.is_ascii());
        only(|a, b| a == b).or_else(|| self.doubts_accents.then(but_for_accents)?)
    }
}
