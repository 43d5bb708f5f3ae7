//! Files that take their names only once they are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{folder_of, spare_inputs};
use crate::{Error, ErrorKind, InFile, Result};

/// Writes this large cost Linux half as much as those of 64 KB.
const BUFFER_BYTES: usize = 1 << 20;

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

/// Written and closed, but not yet in its place.
struct Whole {
    path: PathBuf,
    target: Target,
    temporary: TempPath,
}

impl Staged {
    pub fn create(path: &Path) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(ErrorKind::Io, cause).in_file(path));
        let old = fs::metadata(path).ok();
        let target = match &old {
            None if !folder_of(path).is_dir() => return refuse("its folder does not exist"),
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
            // Some file systems have no permissions to set.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        Ok(Self {
            path: path.to_owned(),
            target,
            out: BufWriter::with_capacity(BUFFER_BYTES, file),
        })
    }

    pub fn commit(self) -> Result<()> {
        self.close()?.commit()
    }

    fn close(self) -> Result<Whole> {
        let Self { path, target, out } = self;
        let file = out.into_inner().map_err(io::Error::from).in_file(&path)?;
        // Otherwise a power cut could leave neither the old contents nor the new.
        if let Target::Existing(_) = target {
            file.as_file().sync_data().in_file(&path)?;
        }
        Ok(Whole { path, target, temporary: file.into_temp_path() })
    }
}

impl Whole {
    fn commit(self) -> Result<()> {
        let done = match self.target {
            Target::New => self.temporary.persist(&self.path).map_err(io::Error::from),
            Target::Existing(real) => self.temporary.persist(real).map_err(io::Error::from),
            Target::Device => {
                File::options().write(true).open(&self.path).and_then(|mut device| {
                    io::copy(&mut File::open(&self.temporary)?, &mut device).map(drop)
                })
            }
        };
        done.in_file(&self.path)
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

/// Files that belong together. None appears until all are whole, and if the batch is dropped
/// before [`Batch::commit`], the folders that it made go too.
#[derive(Default)]
pub struct Batch {
    inputs: Vec<PathBuf>,
    files: Vec<Whole>,
    new_folders: Vec<PathBuf>,
}

impl Batch {
    /// A batch that refuses to replace any of `inputs`.
    pub fn sparing(inputs: &[impl AsRef<Path>]) -> Self {
        let inputs = inputs.iter().map(|input| input.as_ref().to_owned()).collect();
        Self { inputs, files: Vec::new(), new_folders: Vec::new() }
    }

    /// Makes a folder, and any above it, unless it exists.
    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        let missing =
            path.ancestors().take_while(|above| *above != Path::new("") && !above.exists());
        let start = self.new_folders.len();
        self.new_folders.extend(missing.map(Path::to_owned));
        self.new_folders[start..].reverse();
        fs::create_dir_all(path).in_file(path)
    }

    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut Staged) -> Result<()>,
    ) -> Result<()> {
        spare_inputs(path, &self.inputs)?;
        let mut staged = Staged::create(path)?;
        write(&mut staged).in_file(path)?;
        self.files.push(staged.close()?);
        Ok(())
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add(path, |out| Ok(out.write_all(bytes)?))
    }

    /// Gives every file its name, and lists them.
    pub fn commit(mut self) -> Result<Vec<PathBuf>> {
        let paths = self.files.iter().map(|file| file.path.clone()).collect();
        self.files.drain(..).try_for_each(Whole::commit)?;
        self.new_folders.clear();
        Ok(paths)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.files.clear();
        for folder in self.new_folders.iter().rev() {
            // One that something else has been put in stays.
            let _ = fs::remove_dir(folder);
        }
    }
}
