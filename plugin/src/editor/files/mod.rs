//! Finding and naming files, with or without a system dialog.

mod folder;
mod listing;
mod picker;
mod preferences;

use std::path::{Path, PathBuf};

pub use folder::{Choice, Folder};
pub use picker::{FileKind, Picker};
pub use preferences::{Preferences, default_folder};

/// A path as people paste it: in quotes, as a `file:` address, or from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().lines().next().unwrap_or_default().trim().trim_matches(['"', '\'']);
    if let Some(address) = text.strip_prefix("file://") {
        let path = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
        // A drive letter follows the third slash.
        return path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into();
    }
    match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

pub fn name_of(path: &Path) -> String {
    spume_bank::one_line(path.file_name().unwrap_or(path.as_os_str()).display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_the_same_however_it_was_copied() {
        let plain = "/music/é 1.vab";
        for text in [
            plain,
            " \"/music/é 1.vab\"\r\n",
            "'/music/é 1.vab'",
            "file:///music/%C3%A9%201.vab\r\nfile:///b",
        ] {
            assert_eq!(typed_path(text), Path::new(plain));
        }
        assert_eq!(typed_path("~/a.wav"), std::env::home_dir().unwrap().join("a.wav"));
    }
}
