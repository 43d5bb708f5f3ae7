//! Finds the files that an SFZ names, as the system that it was written on would.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Remembers each folder's names, since thousands of regions may ask.
#[derive(Default)]
pub struct Finder(HashMap<PathBuf, Vec<(String, OsString)>>);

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

    /// The one name in `folder` that `part` can stand for. Letters that were not UTF-8, as in a
    /// file that Notepad saved as ANSI, stand for any that are not ASCII.
    fn alike(&mut self, folder: &Path, part: &str) -> Option<&OsString> {
        let names = self.0.entry(folder.into()).or_insert_with(|| {
            let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            entries
                .map(|entry| {
                    (entry.file_name().to_string_lossy().to_lowercase(), entry.file_name())
                })
                .collect()
        });
        let wanted = part.to_lowercase();
        let fits = |a: char, b: char| a == b || a == char::REPLACEMENT_CHARACTER && !b.is_ascii();
        let mut found = names.iter().filter(|(name, _)| {
            wanted.chars().count() == name.chars().count()
                && wanted.chars().zip(name.chars()).all(|(a, b)| fits(a, b))
        });
        found.next().filter(|_| found.next().is_none()).map(|found| &found.1)
    }
}
