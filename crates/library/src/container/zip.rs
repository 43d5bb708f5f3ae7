//! ZIP archives. Small entries are unpacked for each use, and large ones once, to a temporary file.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use ::zip::{CompressionMethod, ZipArchive};
use spume_bank::{Error, InFile, Result, fault, one_line};

use super::{
    File, MAX_ENTRIES, MAX_UNPACKED_BYTES, MAX_UNPACKED_FILE_BYTES, Walk, unpacks_past_limit,
};
use crate::data::{Data, Reader};
use crate::text;

pub const MAGICS: [&[u8; 4]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

const MAX_IN_MEMORY_BYTES: u64 = 4 << 20;
const STEP_BYTES: usize = 1 << 20;
/// Unpacking a byte takes about as long as scanning this many.
const WORK_PER_BYTE: u64 = 3;

/// The archive's files, by name.
pub fn list(zip: &File, walk: &mut Walk) -> Result<Vec<File>> {
    let damaged = |error| Error::malformed(format!("the ZIP is damaged or cut off ({error})"));
    let data = zip.data.unpacked()?;
    let mut archive = guarded(|| Ok(ZipArchive::new(data.reader())))?.map_err(damaged)?;
    if archive.len() > MAX_ENTRIES {
        return Err(Error::over_limit(format!("it passes the limit of {MAX_ENTRIES} files")));
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let archive = &mut archive;
        let entry = guarded(move || Ok(archive.by_index_raw(index)))?.map_err(damaged)?;
        let name = text::name_of(entry.name_raw());
        let parts: Vec<_> = text::path_parts(&name).map(one_line).collect();
        if entry.size() == 0
            || entry.is_symlink()
            || parts.iter().any(|part| super::is_clutter(part))
        {
            continue;
        }
        walk.unpacked_bytes = walk.unpacked_bytes.saturating_add(entry.size());
        if entry.size() > MAX_UNPACKED_FILE_BYTES {
            return Err(unpacks_past_limit(MAX_UNPACKED_FILE_BYTES));
        } else if walk.unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(unpacks_past_limit(MAX_UNPACKED_BYTES));
        }
        let is_stored = entry.compression() == CompressionMethod::Stored && !entry.encrypted();
        let stored_at = entry.data_start().filter(|_| is_stored);
        entries.push((zip.place.join(&parts), index, entry.size(), stored_at));
    }
    entries.sort();

    let spooled = entries
        .iter()
        .filter(|(_, _, len, stored_at)| stored_at.is_none() && *len > MAX_IN_MEMORY_BYTES);
    walk.expect_unpacking(spooled.map(|(_, _, len, _)| len).sum(), WORK_PER_BYTE);
    let mut files = Vec::new();
    for (place, index, len, stored_at) in entries {
        let data = match stored_at {
            Some(start) => Ok(data.slice(start..start.saturating_add(len))),
            None if len <= MAX_IN_MEMORY_BYTES => Ok(packed(archive.clone(), index, len)),
            None => spool(&mut archive, index, len, walk),
        };
        walk.check_cancelled()?;
        files.extend(walk.survive(&place, data)?.map(|data| File::new(place, data)));
    }
    Ok(files)
}

/// A decoder's fault on a damaged archive must not take a DAW down with it.
fn guarded<T>(call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    fault::contain(call).unwrap_or_else(|_| Err(io::Error::other("the ZIP is damaged")))
}

fn open_entry(archive: &mut ZipArchive<Reader>, index: usize) -> io::Result<impl Read> {
    let advised = |error| io::Error::other(format!("{error}; unpack the ZIP first"));
    guarded(move || archive.by_index(index).map_err(advised))
}

fn packed(archive: ZipArchive<Reader>, index: usize, len: u64) -> Data {
    Data::packed(len, move |wanted| {
        let mut bytes = Vec::with_capacity(wanted.min(len) as usize);
        // Only a read past its end checks an entry's CRC.
        let limit = if wanted < len { wanted } else { len + 1 };
        guarded(|| open_entry(&mut archive.clone(), index)?.take(limit).read_to_end(&mut bytes))?;
        if bytes.len() as u64 > len { Err(larger_than_stated()) } else { Ok(bytes) }
    })
}

fn spool(
    archive: &mut ZipArchive<Reader>,
    index: usize,
    len: u64,
    walk: &mut Walk,
) -> Result<Data> {
    let mut entry = open_entry(archive, index)?.take(len + 1);
    let shared = match &walk.spool {
        Some(shared) => shared.clone(),
        None => walk
            .spool
            .insert(Arc::new(Mutex::new(tempfile::tempfile().in_file(std::env::temp_dir())?)))
            .clone(),
    };
    // The archive may itself lie in the spool, so the lock is not held while it is read.
    let append = |bytes: &[u8]| {
        let file: &mut fs::File = &mut shared.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| start)
    };
    let start = append(&[])?;
    let mut step = Vec::with_capacity(STEP_BYTES);
    while guarded(|| entry.by_ref().take(STEP_BYTES as u64).read_to_end(&mut step))? > 0 {
        walk.check_cancelled()?;
        append(&step).in_file(std::env::temp_dir())?;
        walk.progress.advance(step.len() as u64 * WORK_PER_BYTE);
        step.clear();
    }
    if entry.limit() == 0 {
        return Err(larger_than_stated().into());
    }
    let end = append(&[])?;
    Ok(Data::new(shared, end).slice(start..end))
}

fn larger_than_stated() -> io::Error {
    io::Error::other("it unpacks past the size that the ZIP states for it")
}
