//! Files on disk: reads with a limit, and writes that leave the old file or the whole new one.

mod names;
mod staged;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

pub use names::{Names, safe_name};
pub use staged::{Batch, Staged};

use crate::{Error, InFile, Result};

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
    Err(too_large(max_bytes).in_file(path))
}

pub fn too_large(max_bytes: usize) -> Error {
    let (size, unit) = match max_bytes.ilog2() {
        ..20 => (max_bytes >> 10, "KB"),
        20..30 => (max_bytes >> 20, "MB"),
        _ => (max_bytes >> 30, "GB"),
    };
    Error::over_limit(format!("larger than the limit of {size} {unit}"))
}

/// Replaces `path` with `bytes` in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut staged = Staged::create(path)?;
    staged.write_all(bytes).in_file(path)?;
    staged.commit()
}

/// Whether both paths lead to one existing file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Refuses an output that would replace one of `inputs`, or a file inside one that is a folder.
pub fn spare_inputs(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let mut inputs = inputs.iter().filter_map(|input| input.as_ref().canonicalize().ok());
    if inputs.any(|input| existing.starts_with(input)) {
        let cause = "this is an input, so choose another name for the output";
        return Err(Error::unsupported(cause).in_file(output));
    }
    Ok(())
}

/// The name of a file without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
