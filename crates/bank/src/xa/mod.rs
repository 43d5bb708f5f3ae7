//! XA-ADPCM: the compressed audio that the console's CD drive decodes by itself.

mod decode;
mod player;
mod sectors;
mod splitter;

pub use decode::Decoder;
pub use player::Player;
pub use sectors::{CUT_SECTORS, SYNC, detect, is_cut_to_2048, read};
pub use splitter::{Splitter, Track, is_audio};

pub const GROUP_BYTES: usize = 128;
pub const SECTOR_GROUPS: usize = 18;
/// The part of a form 2 sector's data that holds sound.
pub const SECTOR_AUDIO_BYTES: usize = SECTOR_GROUPS * GROUP_BYTES;

/// A header for each block of 28 samples at 04h, between two halves of a copy, then their samples
/// interleaved in 28 words.
pub type Group = [u8; GROUP_BYTES];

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

/// Where the copy of each header byte lies.
fn copy_of(header_at: usize) -> usize {
    if header_at < 8 { header_at - 4 } else { header_at + 4 }
}

fn is_possible_header(byte: u8) -> bool {
    byte >> 4 <= 3 && byte & 15 <= spume_spu::adpcm::MAX_SHIFT
}

/// Replaces each header that no encoder would write with its copy, if that one is possible.
pub(crate) fn mend(group: &mut Group) {
    if group[..4] == group[4..8] && group[8..12] == group[12..16] {
        return;
    }
    for at in 4..12 {
        if !is_possible_header(group[at]) && is_possible_header(group[copy_of(at)]) {
            group[at] = group[copy_of(at)];
        }
    }
}

/// Whether most of the groups in `data` have possible headers that agree with their copies.
fn looks_like_groups(data: &[u8]) -> bool {
    let (groups, _) = data.as_chunks::<GROUP_BYTES>();
    let sound = |group: &&Group| {
        (4..12).all(|at| is_possible_header(group[at]) && group[at] == group[copy_of(at)])
    };
    2 * groups.iter().filter(sound).count() > groups.len()
}
