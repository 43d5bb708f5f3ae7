//! Bytes that are read when they are needed, wherever they lie.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub trait Source: Send + Sync {
    /// Fills all of `buffer`.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// A stretch of a source. It is cheap to clone.
#[derive(Clone)]
pub struct Data {
    source: Arc<dyn Source>,
    start: u64,
    len: u64,
    /// If a part of the source costs as much to read as the whole, its length.
    packed_len: Option<u64>,
}

impl Data {
    pub fn new(source: impl Source + 'static, len: u64) -> Self {
        Self { source: Arc::new(source), start: 0, len, packed_len: None }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(bytes, len)
    }

    pub fn from_path(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Self::new(std::path::absolute(path)?, metadata.len()))
    }

    /// Bytes that `unpack` makes again for each use, so that they take no memory in between. It is
    /// told how many of the first bytes are wanted.
    pub fn packed(
        len: u64,
        unpack: impl Fn(u64) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { packed_len: Some(len), ..Self::new(Packed(unpack), len) }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// As much of `range` as there is.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let start = range.start.min(self.len);
        let len = range.end.clamp(start, self.len) - start;
        Self { start: self.start + start, len, ..self.clone() }
    }

    /// As much of `range` as there is.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let part = self.slice(range);
        let mut bytes = vec![0; usize::try_from(part.len).map_err(io::Error::other)?];
        part.read_at(0, &mut bytes)?;
        Ok(bytes)
    }

    pub fn read_all(&self) -> io::Result<Vec<u8>> {
        self.read(0..self.len)
    }

    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.len {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if buffer.is_empty() { Ok(()) } else { self.source.read_at(self.start + offset, buffer) }
    }

    /// The same bytes in a form that is cheap to read many times.
    pub fn unpacked(&self) -> io::Result<Self> {
        let Some(len) = self.packed_len else { return Ok(self.clone()) };
        let whole = Self { start: 0, len, ..self.clone() };
        Ok(Self::from_bytes(whole.read_all()?).slice(self.start..self.start + self.len))
    }

    pub fn is_packed(&self) -> bool {
        self.packed_len.is_some()
    }

    pub fn reader(&self) -> Reader {
        Reader { data: self.clone(), position: 0 }
    }
}

impl Source for Vec<u8> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut cursor = io::Cursor::new(self);
        cursor.set_position(offset);
        cursor.read_exact(buffer)
    }
}

/// The file is opened for each read: a folder may hold more files than a process may keep open,
/// and Windows would not let the user move one that is.
impl Source for PathBuf {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_file_at(&File::open(self)?, offset, buffer)
    }
}

impl Source for Arc<Mutex<File>> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_file_at(&self.lock().unwrap_or_else(PoisonError::into_inner), offset, buffer)
    }
}

fn read_file_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

struct Packed<F>(F);

impl<F: Fn(u64) -> io::Result<Vec<u8>> + Send + Sync> Source for Packed<F> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (self.0)(offset + buffer.len() as u64)?.read_at(offset, buffer)
    }
}

/// [`Data`] for the crates that want a file.
#[derive(Clone)]
pub struct Reader {
    data: Data,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.data.slice(self.position..u64::MAX);
        let count = rest.len.min(buffer.len() as u64) as usize;
        rest.read_at(0, &mut buffer[..count])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.data.len.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
