//! The ISO 9660 tree of a data track.

use std::collections::HashSet;
use std::ops::Range;

use spume_bank::{Error, Reader, Result};

use super::sectors::DATA_BYTES;
use crate::data::Data;
use crate::text;

pub const DESCRIPTOR_SECTOR: u64 = 16;
pub const DESCRIPTOR_MAGIC: &[u8; 6] = b"\x01CD001";

const VOLUME_SECTORS_AT: usize = 80;
const ROOT_RECORD_AT: usize = 156;
const RECORD_NAME_AT: usize = 33;
const FLAG_DIRECTORY: u8 = 2;
const XA_FORM_2: u16 = 0x1000;
const XA_INTERLEAVED: u16 = 0x2000;
const XA_CD_AUDIO: u16 = 0x4000;
/// The standard allows 8.
const MAX_DEPTH: usize = 32;
/// Room for about 150,000 files.
const MAX_DIRECTORY_BYTES: u64 = 8 << 20;

pub struct Volume {
    /// The whole disc's, CD audio included.
    pub sectors: u64,
    pub files: Vec<DiscFile>,
    pub lacks_directories: bool,
}

pub struct DiscFile {
    pub path: Vec<String>,
    pub first_sector: u64,
    pub bytes: u64,
    xa_attributes: u16,
}

impl DiscFile {
    pub fn sectors(&self) -> Range<u64> {
        self.first_sector..self.first_sector + self.bytes.div_ceil(DATA_BYTES)
    }

    /// Whether it only points at a CD audio track.
    pub fn is_cd_audio(&self) -> bool {
        self.xa_attributes & XA_CD_AUDIO != 0
    }

    /// Whether it has sectors that hold more than 2,048 bytes.
    pub fn is_xa(&self) -> bool {
        self.xa_attributes & (XA_FORM_2 | XA_INTERLEAVED) != 0
    }
}

/// Reads the tree from the track's 2,048-byte sectors. A track need not have one.
pub fn read(track: &Data) -> Result<Option<Volume>> {
    let descriptor =
        track.read(DESCRIPTOR_SECTOR * DATA_BYTES..(DESCRIPTOR_SECTOR + 1) * DATA_BYTES)?;
    let root = descriptor.get(ROOT_RECORD_AT..).map(|bytes| parse_record(bytes, &[]));
    let (true, Some(Ok((root, _)))) = (descriptor.starts_with(DESCRIPTOR_MAGIC), root) else {
        return Ok(None);
    };
    let sectors = Reader::at(&descriptor, VOLUME_SECTORS_AT).u32_le()?.into();
    let mut tree = Tree {
        track,
        volume: Volume { sectors, files: Vec::new(), lacks_directories: false },
        ancestors: Vec::new(),
        visited: HashSet::new(),
        directory_bytes: 0,
    };
    tree.descend(&DiscFile { path: Vec::new(), ..root })?;
    Ok(Some(tree.volume))
}

struct Tree<'a> {
    track: &'a Data,
    volume: Volume,
    ancestors: Vec<u64>,
    visited: HashSet<u64>,
    directory_bytes: u64,
}

impl Tree<'_> {
    fn descend(&mut self, directory: &DiscFile) -> Result<()> {
        if self.ancestors.contains(&directory.first_sector) {
            let name = directory.path.join("/");
            return Err(Error::malformed(format!(
                "its directories form a cycle: {name} contains itself"
            )));
        }
        if !self.visited.insert(directory.first_sector) {
            return Ok(());
        }
        let start = directory.first_sector * DATA_BYTES;
        let records = self.track.slice(start..start + directory.bytes);
        self.volume.lacks_directories |= records.len() < directory.bytes;
        self.directory_bytes += records.len();
        if self.directory_bytes > MAX_DIRECTORY_BYTES || self.ancestors.len() > MAX_DEPTH {
            let megabytes = MAX_DIRECTORY_BYTES >> 20;
            let cause =
                format!("its directories pass the limit of {megabytes} MB or {MAX_DEPTH} levels");
            return Err(Error::over_limit(cause));
        }
        self.ancestors.push(directory.first_sector);
        // No record crosses from one sector to the next.
        for mut rest in records.read_all()?.chunks(DATA_BYTES as usize) {
            while let Some((record, after)) =
                rest.first().and_then(|&len| rest.split_at_checked(len.into()))
                && let Ok((entry, is_directory)) = parse_record(record, &directory.path)
            {
                rest = after;
                let is_self_or_parent = matches!(record[RECORD_NAME_AT - 1..], [1, 0 | 1, ..]);
                match (is_self_or_parent, is_directory) {
                    (true, _) => {}
                    (false, true) => self.descend(&entry)?,
                    (false, false) => self.volume.files.push(entry),
                }
            }
        }
        self.ancestors.pop();
        Ok(())
    }
}

/// An entry, and whether it is a directory.
fn parse_record(record: &[u8], parent: &[String]) -> Result<(DiscFile, bool)> {
    let attribute_sectors = u64::from(Reader::at(record, 1).u8()?);
    let first_sector = u64::from(Reader::at(record, 2).u32_le()?) + attribute_sectors;
    let bytes = Reader::at(record, 10).u32_le()?.into();
    let is_directory = Reader::at(record, 25).u8()? & FLAG_DIRECTORY != 0;
    let mut reader = Reader::at(record, RECORD_NAME_AT - 1);
    let name_bytes = reader.u8()?;
    let name = text::name_of(reader.take(name_bytes.into())?);
    let name = name.split(';').next().unwrap_or_default().trim_end_matches('.');
    let xa_attributes = match record.get(reader.position().next_multiple_of(2)..) {
        Some(&[_, _, _, _, high, low, b'X', b'A', ..]) => u16::from_be_bytes([high, low]),
        _ => 0,
    };
    let path = [parent, &[spume_bank::one_line(name)]].concat();
    Ok((DiscFile { path, first_sector, bytes, xa_attributes }, is_directory))
}
