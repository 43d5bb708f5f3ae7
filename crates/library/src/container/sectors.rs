//! CD sectors, with more or less of their framing.

use std::io;
use std::ops::Range;

use spume_bank::xa;

use super::iso9660::{DESCRIPTOR_MAGIC, DESCRIPTOR_SECTOR};
use crate::data::{Data, Source};

/// What a sector holds of an ordinary file.
pub const DATA_BYTES: u64 = 2048;

const RAW_BYTES: u64 = 2352;
const RAW_WITH_SUBCODE_BYTES: u64 = 2448;
const MODE_AT: usize = 15;
const SUBHEADER_BYTES: usize = 8;
const CDXA_HEADER_BYTES: u64 = 44;
/// An XA file may open with empty filler.
const SNIFFED_SECTORS: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// 2,048 bytes of data alone.
    Plain,
    /// 2,336 bytes, from the subheader on.
    Subheader,
    /// 2,352 bytes, from the sync pattern on.
    Raw,
}

#[derive(Clone)]
pub struct Sectors {
    stored: Data,
    framing: Framing,
    stride: u64,
}

pub enum Sector<'a> {
    /// From its data to its end, with its subheader if it has one.
    Data(Option<[u8; 4]>, &'a [u8]),
    CdAudio,
    Empty,
}

impl Framing {
    fn sector_bytes(self) -> u64 {
        match self {
            Self::Plain => DATA_BYTES,
            Self::Subheader => 2336,
            Self::Raw => RAW_BYTES,
        }
    }

    fn sector(self, bytes: &[u8]) -> Sector<'_> {
        let with_subheader = |at: usize| {
            Sector::Data(bytes[at..].first_chunk().copied(), &bytes[at + SUBHEADER_BYTES..])
        };
        match self {
            Self::Plain => Sector::Data(None, bytes),
            Self::Subheader => with_subheader(0),
            Self::Raw if bytes.starts_with(&xa::SYNC) && bytes[MODE_AT] == 1 => {
                Sector::Data(None, &bytes[MODE_AT + 1..])
            }
            Self::Raw if bytes.starts_with(&xa::SYNC) => with_subheader(MODE_AT + 1),
            Self::Raw if bytes.iter().any(|&byte| byte != 0) => Sector::CdAudio,
            Self::Raw => Sector::Empty,
        }
    }
}

impl Sector<'_> {
    /// What it holds of a file. Sound reads as zeros, so that no scan looks into it.
    pub fn file_data(&self) -> &[u8] {
        match *self {
            Self::Data(subheader, data) if !subheader.is_some_and(xa::is_audio) => {
                &data[..DATA_BYTES as usize]
            }
            _ => &[0; DATA_BYTES as usize],
        }
    }
}

impl Sectors {
    pub fn new(stored: Data, framing: Framing) -> Self {
        Self { stored, framing, stride: framing.sector_bytes() }
    }

    /// For sectors that each have more after them.
    #[must_use]
    pub fn with_stride(self, stride: u64) -> Self {
        Self { stride, ..self }
    }

    /// Knows a disc image, or an XA or STR file, by its content.
    pub fn detect(stored: &Data) -> io::Result<Option<Self>> {
        if let Some(sectors) = Self::detect_framed(stored)? {
            return Ok(Some(sectors));
        }
        for framing in [Framing::Plain, Framing::Subheader, Framing::Raw] {
            let sectors = Self::new(stored.clone(), framing);
            let at = DESCRIPTOR_SECTOR * DATA_BYTES;
            if sectors.data().read(at..at + DESCRIPTOR_MAGIC.len() as u64)? == DESCRIPTOR_MAGIC {
                return Ok(Some(sectors));
            }
        }
        Ok(None)
    }

    /// As [`Self::detect`], but only by the first sectors' own framing.
    pub fn detect_framed(stored: &Data) -> io::Result<Option<Self>> {
        let head = stored.read(0..RAW_WITH_SUBCODE_BYTES + xa::SYNC.len() as u64)?;
        let has_sync =
            |at: u64| head.get(at as usize..).is_some_and(|rest| rest.starts_with(&xa::SYNC));
        Ok(match head[..] {
            [b'R', b'I', b'F', b'F', _, _, _, _, b'C', b'D', b'X', b'A', ..] => {
                Some(Self::new(stored.slice(CDXA_HEADER_BYTES..u64::MAX), Framing::Raw))
            }
            _ if has_sync(0) && has_sync(RAW_WITH_SUBCODE_BYTES) => {
                Some(Self::new(stored.clone(), Framing::Raw).with_stride(RAW_WITH_SUBCODE_BYTES))
            }
            _ if has_sync(0) && (has_sync(RAW_BYTES) || head.len() as u64 == RAW_BYTES) => {
                Some(Self::new(stored.clone(), Framing::Raw))
            }
            [file, channel, _, _, same_file, same_channel, ..]
                if [file, channel] == [same_file, same_channel] =>
            {
                let is_xa = xa::detect(&stored.read(0..SNIFFED_SECTORS * RAW_BYTES)?);
                is_xa.then(|| Self::new(stored.clone(), Framing::Subheader))
            }
            _ => None,
        })
    }

    pub fn framing(&self) -> Framing {
        self.framing
    }

    /// A last sector counts if all its sound is there.
    pub fn count(&self) -> u64 {
        let after_sound =
            Framing::Subheader.sector_bytes() - (SUBHEADER_BYTES + xa::SECTOR_AUDIO_BYTES) as u64;
        match self.framing {
            Framing::Plain => self.stored.len().div_ceil(self.stride),
            _ => (self.stored.len() + after_sound) / self.stride,
        }
    }

    pub fn ends_within_a_sector(&self) -> bool {
        !self.stored.len().is_multiple_of(self.stride)
    }

    #[must_use]
    pub fn slice(&self, sectors: Range<u64>) -> Self {
        Self {
            stored: self.stored.slice(sectors.start * self.stride..sectors.end * self.stride),
            ..*self
        }
    }

    pub fn unpacked(&self) -> io::Result<Self> {
        Ok(Self { stored: self.stored.unpacked()?, ..*self })
    }

    /// Each sector's [`Sector::file_data`], end to end.
    pub fn data(&self) -> Data {
        if self.stride == DATA_BYTES {
            self.stored.clone()
        } else {
            Data::new(self.clone(), self.count() * DATA_BYTES)
        }
    }

    /// Reads as many of `sectors` as there are, and hands each to `visit` with its number.
    pub fn read(&self, sectors: Range<u64>, mut visit: impl FnMut(u64, Sector)) -> io::Result<()> {
        let sectors = sectors.start.min(self.count())..sectors.end.min(self.count());
        let mut bytes = self.slice(sectors.clone()).stored.read_all()?;
        bytes.resize(bytes.len().next_multiple_of(self.stride as usize), 0);
        for (number, sector) in sectors.zip(bytes.chunks(self.stride as usize)) {
            visit(number, self.framing.sector(&sector[..self.framing.sector_bytes() as usize]));
        }
        Ok(())
    }
}

impl Source for Sectors {
    fn read_at(&self, offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let sectors = offset / DATA_BYTES..(offset + buffer.len() as u64).div_ceil(DATA_BYTES);
        self.read(sectors, |number, sector| {
            let data = &sector.file_data()[offset.saturating_sub(number * DATA_BYTES) as usize..];
            let count = data.len().min(buffer.len());
            if let Some(filled) = buffer.split_off_mut(..count) {
                filled.copy_from_slice(&data[..count]);
            }
        })
    }
}
