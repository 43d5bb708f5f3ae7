//! XA and STR files: runs of CD sectors, copied with more or less of their framing.

use super::splitter::is_audio;
use super::{GROUP_BYTES, SECTOR_AUDIO_BYTES, Splitter, Track, looks_like_groups};
use crate::{Error, Result, Stream};

/// The cause to give for what [`is_cut_to_2048`] finds.
pub const CUT_SECTORS: &str = "XA audio cut to 2048-byte sectors, which loses a ninth of its sound; \
    open the raw disc image (BIN and CUE, or CHD) instead";

/// What a raw sector begins with.
pub const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
const RAW_SECTOR_BYTES: usize = 2352;
/// A sector from its subheaders on.
const MODE_2_BYTES: usize = 2336;
const SUBHEADER_BYTES: usize = 8;
const CDXA_HEADER_BYTES: usize = 44;
const VIDEO_MAGIC: [u8; 4] = [0x60, 0x01, 0x01, 0x80];

/// Whether `bytes` begin as an XA or STR file. A disc image does not.
pub fn detect(bytes: &[u8]) -> bool {
    Sectors::detect(bytes).is_some()
}

/// Whether `bytes` begin as an XA or STR file that was copied from a disc as ordinary data.
pub fn is_cut_to_2048(bytes: &[u8]) -> bool {
    let is_uniform = |data: &[u8]| data.iter().all(|&byte| byte == data[0]);
    let mut sectors = bytes.chunks_exact(2048).take(64).filter(|sector| !is_uniform(sector));
    // Sparse tables and flat pictures have matching headers too.
    let is_telling =
        |group: &&[u8]| group[4..8] != [0; 4] && !is_uniform(group) && looks_like_groups(group);
    sectors.clone().any(|sector| sector.chunks(GROUP_BYTES).filter(is_telling).count() >= 12)
        && sectors.all(|sector| looks_like_groups(sector) || sector.starts_with(&VIDEO_MAGIC))
}

/// Every stream in a file.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Stream>> {
    let Some(sectors) = Sectors::detect(bytes) else {
        return Err(if is_cut_to_2048(bytes) {
            Error::unsupported(CUT_SECTORS)
        } else if bytes.starts_with(&VIDEO_MAGIC) {
            Error::unsupported(
                "a video in 2048-byte sectors; for its sound, open the raw disc image",
            )
        } else {
            Error::unrecognised("not XA audio: it has no CD sectors of 2352 or 2336 bytes")
        });
    };
    let mut splitter = Splitter::new();
    for (index, ([subheader, _], _)) in (0..).zip(sectors.iter()) {
        splitter.push(index, subheader);
    }
    let tracks = splitter.finish();
    if tracks.is_empty() {
        return Err(Error::unsupported("its sectors hold video or data, but no XA audio"));
    }
    let stream = |(track, name): (&Track, String)| {
        let mut stream = Stream::new(name, track.coding.0);
        stream.sound_groups.reserve_exact(track.sectors.len() * SECTOR_AUDIO_BYTES);
        let found = track.sectors.iter().filter_map(|&index| sectors.get(index as usize));
        found.for_each(|(_, data)| stream.push_sector(data));
        stream
    };
    Ok(tracks.iter().zip(Track::names(&tracks, name)).map(stream).collect())
}

struct Sectors<'a> {
    bytes: &'a [u8],
    sector_bytes: usize,
}

/// The subheader and its copy, then the data.
type Sector<'a> = ([[u8; 4]; 2], &'a [u8]);

impl<'a> Sectors<'a> {
    fn detect(bytes: &'a [u8]) -> Option<Self> {
        if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"CDXA") {
            let bytes = bytes.get(CDXA_HEADER_BYTES..)?;
            return Some(Self { bytes, sector_bytes: RAW_SECTOR_BYTES });
        }
        let raw = bytes.starts_with(&SYNC);
        let sectors =
            Self { bytes, sector_bytes: if raw { RAW_SECTOR_BYTES } else { MODE_2_BYTES } };
        let is_disc = sectors.get(16).is_some_and(|(_, data)| data[1..].starts_with(b"CD001"));
        let known = if raw { bytes.get(15) == Some(&2) } else { sectors.have_subheaders() };
        (known && !is_disc).then_some(sectors)
    }

    /// With no sync pattern, the only signs are doubled subheaders and what they announce.
    fn have_subheaders(&self) -> bool {
        // Some encoders mark the end of a file in one copy only.
        let doubled =
            |([a, b], _): &Sector| a[..2] == b[..2] && (a[2] ^ b[2]) & 0x7F == 0 && a[3] == b[3];
        self.iter().take_while(doubled).any(|([subheader, _], data)| {
            is_audio(subheader) && looks_like_groups(&data[..SECTOR_AUDIO_BYTES])
                || data.starts_with(&VIDEO_MAGIC)
        })
    }

    /// A last sector counts if all its sound is there.
    fn get(&self, index: usize) -> Option<Sector<'a>> {
        let start = (index + 1).checked_mul(self.sector_bytes)? - MODE_2_BYTES;
        let sector = self.bytes.get(start..)?.get(..SUBHEADER_BYTES + SECTOR_AUDIO_BYTES)?;
        let (first, rest) = sector.split_first_chunk()?;
        let (copy, data) = rest.split_first_chunk()?;
        Some(([*first, *copy], data))
    }

    fn iter(&self) -> impl Iterator<Item = Sector<'a>> {
        (0..).map_while(|index| self.get(index))
    }
}
