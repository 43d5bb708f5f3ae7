//! Files on disk: reads with a limit, and writes that leave the old file or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, InFile, Result};

/// The whole of `path`, or a refusal if it has more than `max_bytes`.
pub fn read(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let file = File::open(path).in_file(path)?;
    let stated_bytes = file.metadata().in_file(path)?.len();
    if stated_bytes <= max_bytes as u64 {
        let mut bytes = Vec::with_capacity(stated_bytes as usize);
        // A pipe or a device states no size.
        file.take(max_bytes as u64 + 1).read_to_end(&mut bytes).in_file(path)?;
        if bytes.len() <= max_bytes {
            return Ok(bytes);
        }
    }
    Err(Error::over_limit(format!("larger than the limit of {} MB", max_bytes >> 20)).in_file(path))
}

/// Replaces `path` with `bytes` in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut staged = Staged::create(path)?;
    staged.write_all(bytes).in_file(path)?;
    staged.commit()
}

/// Whether both paths lead to one existing file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// The name of a file without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A file being written. It takes its name at [`Staged::commit`], and vanishes if dropped before.
pub struct Staged {
    path: PathBuf,
    target: Target,
    out: BufWriter<NamedTempFile>,
}

enum Target {
    New,
    /// The file behind any symbolic links, which stay as they are.
    Existing(PathBuf),
    /// Such as a pipe or /dev/null, which a rename would destroy.
    Device,
}

impl Staged {
    pub fn create(path: &Path) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(ErrorKind::Io, cause).in_file(path));
        let old = fs::metadata(path).ok();
        let target = match &old {
            None => Target::New,
            Some(old) if old.is_dir() => return refuse("is a folder"),
            Some(old) if !old.is_file() => Target::Device,
            Some(old) if old.permissions().readonly() => return refuse("is read-only"),
            Some(_) => Target::Existing(path.canonicalize().in_file(path)?),
        };
        let folder = match &target {
            Target::New => folder_of(path).to_owned(),
            Target::Existing(real) => folder_of(real).to_owned(),
            Target::Device => std::env::temp_dir(),
        };
        // Opened here so that it has an ordinary file's permissions, not a temporary one's.
        let file = tempfile::Builder::new()
            .prefix(".spume-")
            .make_in(folder, |name| File::create_new(name))
            .in_file(path)?;
        if let Some(old) = old.filter(fs::Metadata::is_file) {
            file.as_file().set_permissions(old.permissions()).in_file(path)?;
        }
        Ok(Self { path: path.to_owned(), target, out: BufWriter::with_capacity(1 << 16, file) })
    }

    pub fn commit(self) -> Result<()> {
        let finish = || -> io::Result<()> {
            let mut file = self.out.into_inner()?;
            match self.target {
                Target::New => drop(file.persist(&self.path)?),
                Target::Existing(real) => {
                    // Otherwise a power cut could leave neither the old contents nor the new.
                    file.as_file().sync_data()?;
                    file.persist(real)?;
                }
                Target::Device => {
                    file.rewind()?;
                    io::copy(&mut file, &mut File::options().write(true).open(&self.path)?)?;
                }
            }
            Ok(())
        };
        finish().in_file(&self.path)
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Seek for Staged {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.out.seek(to)
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
