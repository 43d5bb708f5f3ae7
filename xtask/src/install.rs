//! Puts the bundles where hosts look for them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::bundle::Built;

pub fn run(built: &Built) -> Result<()> {
    let home = if cfg!(windows) {
        env::var_os("LOCALAPPDATA").map(PathBuf::from)
    } else {
        env::home_dir()
    };
    let home = home.context("cannot find your home folder")?;
    for (bundle, folder) in [&built.clap, &built.vst3].into_iter().zip(folders(env::consts::OS)) {
        let folder = home.join(folder);
        copy_into(bundle, &folder).with_context(|| {
            format!("cannot install into {} (is a DAW using the plugin?)", folder.display())
        })?;
        println!(
            "Installed {} in {}",
            bundle.file_name().unwrap_or_default().display(),
            folder.display()
        );
    }
    Ok(())
}

/// The user's own CLAP and VST3 folders, as the two specifications give them.
fn folders(os: &str) -> [&'static str; 2] {
    match os {
        "windows" => [r"Programs\Common\CLAP", r"Programs\Common\VST3"],
        "macos" => ["Library/Audio/Plug-Ins/CLAP", "Library/Audio/Plug-Ins/VST3"],
        _ => [".clap", ".vst3"],
    }
}

/// Copies a file, or a folder with all that it holds, into `folder`.
pub fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(source.parent().unwrap_or(source))?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            // Writing over a library crashes a DAW that has it loaded. Renaming over it does not.
            let new = NamedTempFile::new_in(folder)?.into_temp_path();
            fs::copy(entry.path(), &new)?;
            new.persist(copy)?;
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn installing_again_leaves_a_loaded_library_whole() {
        let root = tempfile::tempdir().unwrap();
        let [bundle, folder] = ["Spume.vst3", "home/.vst3"].map(|name| root.path().join(name));
        fs::create_dir_all(bundle.join("Contents")).unwrap();
        let install = |version: &str| {
            fs::write(bundle.join("Contents/Spume.so"), version).unwrap();
            copy_into(&bundle, &folder).unwrap();
            fs::File::open(folder.join("Spume.vst3/Contents/Spume.so")).unwrap()
        };
        let opened = ["old", "new"].map(install);
        assert_eq!(opened.map(|file| std::io::read_to_string(file).unwrap()), ["old", "new"]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
