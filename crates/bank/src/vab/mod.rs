//! VAB, Sony's bank. A VH is all of it up to the sample bodies, and a VB is the bodies.
//!
//! ```text
//! header 20h | program slots 128 x 10h | tone blocks N x 16 x 20h | sizes 256 x 2 | bodies
//! ```

mod header;
pub(crate) mod pair;

pub use header::Header;

use crate::{Bank, Result};

pub const MAGIC: &[u8; 4] = b"pBAV";
pub const PROGRAM_SLOTS: usize = 128;
pub const TONES_PER_PROGRAM: usize = 16;
pub const MAX_SAMPLES: usize = 254;
/// What Sony's driver leaves of sound RAM.
pub const MAX_BODY_BYTES: usize = 0x7_E000;

pub(crate) const SLOT_BYTES: usize = 16;
pub(crate) const TONE_BYTES: usize = 32;
pub(crate) const SIZE_ENTRIES: usize = 256;
pub(crate) const MODE_REVERB: u8 = 4;
pub(crate) const NOISE_SAMPLE: u16 = 0xFF;

/// Reads a whole VAB at the start of a longer buffer, and counts its bytes.
pub fn parse(bytes: &[u8], name: &str) -> Result<(Bank, usize)> {
    let header = Header::parse(bytes)?;
    let bank = header.bank(&bytes[header.header_bytes()..], name)?;
    Ok((bank, header.header_bytes() + header.body_bytes()))
}
