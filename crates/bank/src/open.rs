//! Tells a file's format by its content, and only then by its extension.

use std::path::Path;

use crate::{Content, Error, InFile, Item, Result, file, native, raw, song, vag};

/// The largest file that is read whole.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// Fails with [`crate::ErrorKind::Unrecognised`] if the file is in none of this crate's formats.
pub fn read_file(path: &Path) -> Result<Vec<Item>> {
    let bytes = file::read(path, MAX_FILE_BYTES)?;
    read_bytes(&bytes, path)
}

/// Reads a whole file from memory. `path` gives names and the extension, and is never opened.
pub fn read_bytes(bytes: &[u8], path: &Path) -> Result<Vec<Item>> {
    read_known(bytes, &file::stem(path), &file::extension(path)).in_file(path)
}

fn read_known(bytes: &[u8], name: &str, extension: &str) -> Result<Vec<Item>> {
    let one = |content: Content| Ok(vec![Item::new(name, content)]);
    if bytes.is_empty() {
        Err(Error::malformed("the file is empty"))
    } else if bytes.starts_with(native::MAGIC) {
        one(Content::Bank(native::read(bytes)?))
    } else if vag::detect(bytes) {
        one(Content::Sample(vag::read(bytes, name)?))
    } else if bytes.starts_with(raw::APCM_MAGIC) {
        one(Content::Sample(raw::parse_apcm(bytes, name)?.0))
    } else if song::midi::detect(bytes) {
        one(Content::Song(song::midi::read(bytes)?))
    } else if extension == "spume" {
        one(Content::Bank(native::read(bytes)?))
    } else {
        Err(Error::unrecognised("not in a format that Spume reads"))
    }
}
