//! MAME's compressed disc images.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ::chd::Chd;
use ::chd::header::Header;
use ::chd::map::{CompressionTypeLegacy, CompressionTypeV5, MapEntry};
use ::chd::metadata::KnownMetadata;
use spume_bank::{Error, Result, fault};

use super::sectors::{Framing, Sectors};
use crate::data::{Data, Reader, Source};

pub const MAGIC: &[u8; 8] = b"MComprHD";

/// A sector and its subcode, whatever the track's type.
const FRAME_BYTES: u64 = 2448;
const TRACK_PADDING_FRAMES: u64 = 4;
const HUNK_BYTES: std::ops::RangeInclusive<u32> = 2048..=1 << 22;
const CACHE_BYTES: usize = 8 << 20;

pub enum Track {
    Data(Sectors),
    Audio,
}

/// The disc's tracks in order. An image that was not made from a CD is one track of plain bytes.
pub fn open(file: &Data) -> Result<Vec<Track>> {
    let header = guarded(|| Header::try_read_header(&mut file.reader()))?;
    if header.has_parent() {
        return Err(Error::unsupported(
            "this CHD needs a parent CHD; merge them with `chdman copy`",
        ));
    }
    if header.logical_bytes() > super::MAX_UNPACKED_FILE_BYTES {
        return Err(super::unpacks_past_limit(super::MAX_UNPACKED_FILE_BYTES));
    }
    let hunk_bytes = u64::from(header.hunk_size());
    if !HUNK_BYTES.contains(&header.hunk_size())
        || u64::from(header.hunk_count()) > header.logical_bytes() / hunk_bytes + 1
        || !map_fits(&header, file)?
    {
        return Err(damaged().into());
    }
    let mut decoder = open_decoder(file)?;
    if !copies_are_direct(&decoder) {
        return Err(damaged().into());
    }
    let descriptions = guarded(|| track_descriptions(&mut decoder))?;
    let hunks = Hunks {
        file: file.clone(),
        hunk_bytes,
        idle: Mutex::new(vec![decoder]),
        recent: Mutex::default(),
    };
    let frames = Data::new(hunks, header.logical_bytes());
    if descriptions.is_empty() {
        let sectors =
            Sectors::detect(&frames)?.unwrap_or_else(|| Sectors::new(frames, Framing::Plain));
        return Ok(vec![Track::Data(sectors)]);
    }
    let mut first_frame = 0;
    let track = |description: &String| {
        let field = |key| description.split([' ', '\0']).find_map(|field| field.strip_prefix(key));
        let count =
            |key| field(key).and_then(|count| count.parse::<u32>().ok()).map_or(0, u64::from);
        let has_pregap = field("PGTYPE:").is_some_and(|kind| kind.starts_with('V'));
        let start = first_frame + if has_pregap { count("PREGAP:") } else { 0 };
        let raw = frames.slice(start * FRAME_BYTES..(first_frame + count("FRAMES:")) * FRAME_BYTES);
        first_frame += count("FRAMES:").next_multiple_of(TRACK_PADDING_FRAMES);
        let framing = match field("TYPE:") {
            Some("AUDIO") => return Track::Audio,
            Some("MODE1_RAW" | "MODE2_RAW") => Framing::Raw,
            Some("MODE2" | "MODE2_FORM_MIX") => Framing::Subheader,
            _ => Framing::Plain,
        };
        Track::Data(Sectors::new(raw, framing).with_stride(FRAME_BYTES))
    };
    Ok(descriptions.iter().map(track).collect())
}

/// The decoder sets aside as much memory as a packed map says that it takes.
fn map_fits(header: &Header, file: &Data) -> io::Result<bool> {
    let Header::V5Header(header) = header else { return Ok(true) };
    let mut stated_bytes = [0; 4];
    if header.compression[0] != 0 {
        file.read_at(header.map_offset, &mut stated_bytes).map_err(|_| damaged())?;
    }
    Ok(u64::from(u32::from_be_bytes(stated_bytes)) <= file.len())
}

type Decoder = Chd<Reader>;

fn open_decoder(file: &Data) -> io::Result<Decoder> {
    guarded(|| Chd::open(file.reader(), None))
}

fn track_descriptions(decoder: &mut Decoder) -> ::chd::Result<Vec<String>> {
    use ::chd::metadata::MetadataTag;
    const MAX_DESCRIPTION_BYTES: usize = 256;
    const TAGS: [u32; 2] = [KnownMetadata::CdRomTrack as u32, KnownMetadata::CdRomTrack2 as u32];
    let entries =
        decoder.metadata_refs().take(2 * super::MAX_TRACKS).collect::<::chd::Result<Vec<_>>>()?;
    (entries.iter().filter(|entry| TAGS.contains(&entry.metatag())))
        .map(|entry| {
            let mut text = entry.read(decoder.inner())?.value;
            text.truncate(MAX_DESCRIPTION_BYTES);
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
        .collect()
}

/// The decoder follows a hunk that copies another by recursion, so a ring of them would end it.
fn copies_are_direct(decoder: &Decoder) -> bool {
    let original = |entry: MapEntry| match entry {
        MapEntry::V5Compressed(entry) => {
            matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf))
                .then(|| entry.block_offset())
        }
        MapEntry::LegacyEntry(entry) => {
            matches!(entry.hunk_type(), Ok(CompressionTypeLegacy::SelfHunk))
                .then(|| entry.block_offset())
        }
        MapEntry::V5Uncompressed(_) => None,
    };
    let map = decoder.map();
    (map.iter().filter_map(original))
        .all(|hunk| map.get_entry(hunk as u32 as usize).and_then(original).is_none())
}

fn damaged() -> io::Error {
    io::Error::other("the CHD is damaged or cut off")
}

/// The decoder trusts some lengths in the file, and panics if they are wrong.
fn guarded<T>(call: impl FnOnce() -> ::chd::Result<T>) -> io::Result<T> {
    fault::contain(call).ok().and_then(|result| result.ok()).ok_or_else(damaged)
}

struct Hunks {
    file: Data,
    hunk_bytes: u64,
    /// One is opened for each thread that reads at a time.
    idle: Mutex<Vec<Decoder>>,
    /// Small files share a hunk, and whatever is found is read again to check it.
    recent: Mutex<VecDeque<(u32, Arc<Vec<u8>>)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Hunks {
    fn hunk(&self, number: u32) -> io::Result<Arc<Vec<u8>>> {
        if let Some((_, hunk)) = lock(&self.recent).iter().find(|(cached, _)| *cached == number) {
            return Ok(hunk.clone());
        }
        let idle = lock(&self.idle).pop();
        let mut decoder = idle.map_or_else(|| open_decoder(&self.file), Ok)?;
        let mut hunk = decoder.get_hunksized_buffer();
        let decoded = guarded(|| decoder.hunk(number)?.read_hunk_in(&mut Vec::new(), &mut hunk));
        lock(&self.idle).push(decoder);
        decoded?;
        let hunk = Arc::new(hunk);
        let mut recent = lock(&self.recent);
        recent.truncate(CACHE_BYTES / hunk.len());
        recent.push_front((number, hunk.clone()));
        Ok(hunk)
    }
}

impl Source for Hunks {
    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let hunk = self.hunk((offset / self.hunk_bytes) as u32)?;
            offset +=
                io::Write::write(&mut buffer, &hunk[(offset % self.hunk_bytes) as usize..])? as u64;
        }
        Ok(())
    }
}
