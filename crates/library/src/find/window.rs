//! The part of a file that a scan has in memory. It grows to take in whatever is asked for.

use std::io;
use std::ops::Range;

use crate::data::Data;

const MIN_GROWTH_BYTES: u64 = 16 << 10;

pub struct Window<'a> {
    data: &'a Data,
    start: u64,
    bytes: Vec<u8>,
}

impl<'a> Window<'a> {
    /// `bytes` are those of `data` from `start`.
    pub fn new(data: &'a Data, start: u64, bytes: Vec<u8>) -> Self {
        Self { data, start, bytes }
    }

    /// As much of `range` as the file has.
    #[inline]
    pub fn get(&mut self, range: Range<u64>) -> io::Result<&[u8]> {
        let end = range.end.min(self.data.len());
        let start = range.start.min(end);
        if start < self.start || end > self.end() {
            self.grow(start..end)?;
        }
        Ok(&self.bytes[(start - self.start) as usize..(end - self.start) as usize])
    }

    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    #[cold]
    fn grow(&mut self, range: Range<u64>) -> io::Result<()> {
        if range.end > self.end() {
            let more = self.data.read(self.end()..range.end.max(self.end() + MIN_GROWTH_BYTES))?;
            self.bytes.reserve_exact(more.len());
            self.bytes.extend(more);
        }
        if range.start < self.start {
            let start = range.start.min(self.start.saturating_sub(MIN_GROWTH_BYTES));
            self.bytes = [self.data.read(start..self.start)?.as_slice(), &self.bytes].concat();
            self.start = start;
        }
        Ok(())
    }
}
