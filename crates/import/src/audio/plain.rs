//! WAV and AIFF files as they really come: cut off, as RF64, with chunks that a decoder dislikes,
//! or from a recorder that crashed or wrote to a pipe, and so never filled in its sizes.

use crate::Error;
use crate::chunks::{chunks, field};

/// Sizes from here up stand for "unknown".
const UNKNOWN_BYTES: usize = 0x7FFF_0000;
const MAX_CHANNELS: u16 = 32;
/// An AIFF's sound chunk begins with an offset and a block size.
const SSND_FIELD_BYTES: usize = 8;

/// A file of only the two chunks that a decoder needs, with true sizes.
pub struct Plain<'a> {
    /// All that comes before `data`.
    pub header: Vec<u8>,
    pub data: &'a [u8],
    pub is_cut_off: bool,
    /// Of its sound, if it says.
    stated_bytes: Option<usize>,
    sample_bits: u16,
}

impl<'a> Plain<'a> {
    /// None for a file of another format.
    pub fn of(file: &'a [u8]) -> Result<Option<Self>, Error> {
        let (is_wav, kind) = match (file.first_chunk(), field::<4>(file, 8)) {
            (Some(b"RIFF" | b"RF64"), Some(kind)) if &kind == b"WAVE" => (true, kind),
            (Some(b"FORM"), Some(kind)) if matches!(&kind, b"AIFF" | b"AIFC") => (false, kind),
            _ => return Ok(None),
        };
        let [magic, format_id, data_id] =
            if is_wav { [b"RIFF", b"fmt ", b"data"] } else { [b"FORM", b"COMM", b"SSND"] };
        let size_of = if is_wav { u32::from_le_bytes } else { u32::from_be_bytes };
        let find =
            |id| chunks(&file[12..], size_of).find(|chunk| chunk.0 == id).map(|chunk| chunk.1);
        let (Some(format), Some(data)) = (find(format_id), find(data_id)) else {
            return Err(Error::Damaged("it is damaged, or cut off before its audio".into()));
        };
        let word = |offset| {
            field(format, offset)
                .map_or(0, if is_wav { u16::from_le_bytes } else { u16::from_be_bytes })
        };
        let (channels, bits) = if is_wav { (word(2), word(14)) } else { (word(0), word(6)) };
        if !(1..=MAX_CHANNELS).contains(&channels) || bits > 64 {
            return Err(Error::Damaged(format!("it states {channels} channels of {bits} bits")));
        }

        let start = data.as_ptr().addr() - file.as_ptr().addr();
        let rest = &file[start..];
        let size_at = |offset| field(file, offset).map_or(0, size_of) as usize;
        let long_size = find(b"ds64").and_then(|sizes| field(sizes, 8)).map(u64::from_le_bytes);
        let stated = long_size.map_or(size_at(start - 4), |size| size as usize);
        // An empty chunk that others follow is counted in the file's own size.
        let never_closed = stated == 0 && size_at(4) <= start;
        let data = rest.get(..stated).filter(|_| !never_closed).unwrap_or_else(|| {
            let (fields, frame) = if is_wav {
                (0, word(12))
            } else {
                (SSND_FIELD_BYTES, channels * bits.div_ceil(8))
            };
            &rest[..rest.len() - rest.len().saturating_sub(fields) % usize::from(frame.max(1))]
        });

        let format = [format, &[0][..format.len() % 2]].concat();
        let size = |bytes: usize| {
            if is_wav { (bytes as u32).to_le_bytes() } else { (bytes as u32).to_be_bytes() }
        };
        let whole = size(20 + format.len() + data.len().next_multiple_of(2));
        let header = [
            &magic[..],
            &whole,
            &kind,
            format_id,
            &size(format.len()),
            &format,
            data_id,
            &size(data.len()),
        ]
        .concat();
        Ok(Some(Self {
            header,
            data,
            is_cut_off: (rest.len() + 1..UNKNOWN_BYTES).contains(&stated),
            stated_bytes: Some(stated).filter(|_| !never_closed),
            sample_bits: bits,
        }))
    }

    /// About how many samples a file of `file_bytes` has that begins like this one.
    pub fn samples_in(&self, file_bytes: u64) -> Option<u64> {
        let bytes = self.stated_bytes.map_or(file_bytes, |stated| file_bytes.min(stated as u64));
        (8 * bytes).checked_div(self.sample_bits.into())
    }
}
