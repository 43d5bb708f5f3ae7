//! The `.spume` bank file, which is also how a project stores its bank.
//!
//! ```text
//! 00  "SPUMBANK"
//! 08  CRC-32 of all that follows, little-endian
//! 0C  format version, little-endian
//! 10  the `Bank` as MessagePack, with fields and variants by name
//! ```
//!
//! The first 16 bytes mean the same in every version, which tells a newer file from a damaged one.
//! The names in the model are therefore for life: never rename one, give a new field a default,
//! and raise [`VERSION`] with it, so that an older release refuses what it would otherwise drop.

use serde::Deserialize;

use crate::{Bank, Error, ErrorKind, Reader, Result};

pub const MAGIC: &[u8; 8] = b"SPUMBANK";
pub const VERSION: u32 = 1;

const CHECKED_FROM: usize = 12;
const MAX_NESTING: usize = 32;

pub fn write(bank: &Bank) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(bank.adpcm_bytes() + (1 << 16));
    bytes.extend(MAGIC.iter().chain(&[0; 4]).chain(&VERSION.to_le_bytes()));
    rmp_serde::encode::write_named(&mut bytes, bank)
        .expect("a bank is plain data, and a Vec grows");
    let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
    bytes[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Fails with [`ErrorKind::Newer`] for a sound file of a later version, and as damaged otherwise.
pub fn read(bytes: &[u8]) -> Result<Bank> {
    let damaged = |cause: &str| Error::malformed(format!("the bank is damaged: {cause}"));
    let mut reader = Reader::new(bytes);
    let (Ok(magic), Ok(checksum), Ok(version)) = (reader.array(), reader.u32_le(), reader.u32_le())
    else {
        return Err(damaged("it is cut off"));
    };
    if magic != *MAGIC {
        return Err(damaged("it does not begin as a Spume bank"));
    }
    if checksum != crc32fast::hash(&bytes[CHECKED_FROM..]) {
        return Err(damaged("its checksum is wrong"));
    }
    if version > VERSION {
        let cause =
            format!("the bank is from a newer Spume (format {version}; this reads {VERSION})");
        return Err(Error::new(ErrorKind::Newer, cause));
    }
    let mut body = rmp_serde::Deserializer::from_read_ref(reader.rest());
    body.set_max_depth(MAX_NESTING);
    let bank = Bank::deserialize(&mut body).map_err(|error| damaged(&error.to_string()))?;
    bank.validate().map_err(|error| damaged(error.cause()))?;
    Ok(bank)
}
