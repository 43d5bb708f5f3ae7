//! WAV files as they really come: cut off, as RF64, or from a recorder that
//! crashed or wrote to a pipe, and so never filled in its sizes.

use crate::Error;
use crate::chunks::{chunks, field};

/// Sizes from here up stand for "unknown".
const UNKNOWN_BYTES: usize = 0x7FFF_0000;
const MAX_CHANNELS: u16 = 32;

/// The two chunks that a decoder needs.
pub struct Wave<'a> {
    /// A sound header for `data`, which ends where the audio begins.
    pub header: Vec<u8>,
    pub data: &'a [u8],
    pub is_cut_off: bool,
}

impl<'a> Wave<'a> {
    pub fn is_one(file: &[u8]) -> bool {
        matches!(file.first_chunk(), Some(b"RIFF" | b"RF64")) && field(file, 8) == Some(*b"WAVE")
    }

    pub fn new(file: &'a [u8]) -> Result<Self, Error> {
        let find = |id| {
            chunks(&file[12..], u32::from_le_bytes).find(|chunk| chunk.0 == id).map(|chunk| chunk.1)
        };
        let (Some(format), Some(data)) = (find(b"fmt "), find(b"data")) else {
            return Err(Error::Damaged("it is damaged, or cut off before its audio".into()));
        };
        let word = |offset| field(format, offset).map_or(0, u16::from_le_bytes);
        let (channels, block_bytes, bits) = (word(2), usize::from(word(12)), word(14));
        if !(1..=MAX_CHANNELS).contains(&channels) || bits > 64 {
            return Err(Error::Damaged(format!("it states {channels} channels of {bits} bits")));
        }

        let start = data.as_ptr().addr() - file.as_ptr().addr();
        let long_size = find(b"ds64")
            .and_then(|sizes| field(sizes, 8))
            .map(|size| u64::from_le_bytes(size) as usize);
        let stated = long_size
            .or(field(file, start - 4).map(|size| u32::from_le_bytes(size) as usize))
            .unwrap_or(0);
        let rest = &file[start..];
        // An empty chunk that others follow is counted in the file's own size.
        let never_closed = stated == 0
            && field(file, 4).is_some_and(|size| u32::from_le_bytes(size) as usize <= start);
        let bytes = if never_closed { rest.len() } else { stated.min(rest.len()) };
        let data = &rest[..bytes - bytes % block_bytes.max(1)];

        let format = &format[..format.len() & !1];
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let [whole, format_size, data_size] =
            [20 + format.len() + data.len().next_multiple_of(2), format.len(), data.len()]
                .map(size);
        let header =
            [b"RIFF", &whole[..], b"WAVEfmt ", &format_size, format, b"data", &data_size].concat();
        Ok(Self { header, data, is_cut_off: (rest.len() + 1..UNKNOWN_BYTES).contains(&stated) })
    }
}
