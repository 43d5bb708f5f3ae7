//! What the user's computer remembers across projects: recent files, and their own presets.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use spume_bank::file;

const FILE: &str = "editor.json";
const MOST_RECENT: usize = 12;

pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("spume"))
}

/// Each call goes to the disk, so that all instances agree. Make them on a worker.
#[derive(Clone)]
pub struct Preferences {
    folder: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    recent: Vec<PathBuf>,
}

impl Preferences {
    /// With no folder, nothing is remembered.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder }
    }

    pub fn reverb_presets(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("reverb"))
    }

    /// The latest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let stored = || {
            serde_json::from_slice::<Stored>(
                &file::read(&self.folder.as_ref()?.join(FILE), 1 << 20).ok()?,
            )
            .ok()
        };
        stored().unwrap_or_default().recent
    }

    pub fn last_folder(&self) -> Option<PathBuf> {
        Some(self.recent().first()?.parent()?.to_owned())
    }

    /// A failure is not worth troubling the user with.
    pub fn remember(&self, path: &Path) {
        let others = self.recent().into_iter().filter(|other| other != path);
        let recent = std::iter::once(path.to_owned()).chain(others).take(MOST_RECENT).collect();
        if let (Some(folder), Ok(text)) =
            (&self.folder, serde_json::to_vec_pretty(&Stored { recent }))
        {
            std::fs::create_dir_all(folder).ok();
            file::write(&folder.join(FILE), &text).ok();
        }
    }
}
