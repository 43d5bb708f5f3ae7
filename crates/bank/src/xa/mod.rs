//! XA-ADPCM: the compressed audio that the console's CD drive decodes by itself.

pub const GROUP_BYTES: usize = 128;
pub const SECTOR_GROUPS: usize = 18;

/// A subheader's coding byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Coding(pub u8);

impl Coding {
    pub fn channels(self) -> usize {
        if self.0 & 0x01 != 0 { 2 } else { 1 }
    }

    pub fn rate_hz(self) -> u32 {
        if self.0 & 0x04 != 0 { 18_900 } else { 37_800 }
    }

    pub fn bits(self) -> usize {
        if self.0 & 0x10 != 0 { 8 } else { 4 }
    }

    pub fn group_frames(self) -> usize {
        112 * 8 / self.bits() / self.channels()
    }

    pub fn sector_frames(self) -> usize {
        SECTOR_GROUPS * self.group_frames()
    }
}
