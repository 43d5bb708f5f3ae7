//! Makes the archive that users download.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::bundle::{Build, Built};
use crate::licences;

const FROM_CHECKOUT: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE", "docs", "presets"];

pub fn run(build: &Build) -> Result<PathBuf> {
    let Built { clap, vst3, program } = build.run()?;
    let platform = match &build.target {
        Some(target) => target.clone(),
        None => format!("{}-{OS}", if build.universal { "universal" } else { ARCH }),
    };
    let name = format!("spume-{}-{platform}", env!("CARGO_PKG_VERSION"));
    let path = crate::target_folder()?.join(format!("{name}.zip"));
    let licences = licences::text(build)?;

    let mut archive = ZipWriter::new(File::create(&path)?);
    for source in [clap, vst3, program].into_iter().chain(FROM_CHECKOUT.map(PathBuf::from)) {
        add(&mut archive, &source, Path::new(&name))?;
    }
    archive.start_file(format!("{name}/THIRD-PARTY-LICENSES.txt"), SimpleFileOptions::default())?;
    io::copy(&mut licences.as_bytes(), &mut archive)?;
    archive.finish()?;
    println!("Wrote {}", path.display());
    Ok(path)
}

/// Adds a file, or all the files under a folder, to `folder` in the archive.
fn add(archive: &mut ZipWriter<File>, source: &Path, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(source).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let options = SimpleFileOptions::default();
            #[cfg(unix)]
            let options =
                options.unix_permissions(std::os::unix::fs::MetadataExt::mode(&entry.metadata()?));
            let inside = entry.path().strip_prefix(source.parent().unwrap_or(source))?;
            archive.start_file_from_path(folder.join(inside), options)?;
            io::copy(&mut fs::File::open(entry.path())?, archive)?;
        }
    }
    Ok(())
}
