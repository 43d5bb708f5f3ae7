//! Files made byte by byte, without the crate's own writers.

use std::path::Path;

use spume_bank::{Content, Item, Sample, read_bytes};

/// Blocks of varied sound, one for each of `flags`.
pub fn adpcm(seed: u32, flags: &[u8]) -> Vec<u8> {
    let mut random = noise(seed);
    let block = |&flag: &u8| {
        let header = ((random() % 4) << 4) | (4 + random() % 8);
        [header, flag].into_iter().chain((0..14).map(|_| random())).collect::<Vec<_>>()
    };
    flags.iter().flat_map(block).collect()
}

pub fn noise(seed: u32) -> impl FnMut() -> u8 {
    let mut state = seed.wrapping_mul(2_654_435_761) | 1;
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    }
}

pub fn one_shot(seed: u32, blocks: usize) -> Vec<u8> {
    adpcm(seed, &[vec![0; blocks - 1], vec![1]].concat())
}

pub fn filled(first: u8, flags: u8, filling: u8) -> Vec<u8> {
    [vec![first, flags], vec![filling; 14]].concat()
}

pub fn vag_header(magic: &[u8; 4], size: usize, rate: u32) -> Vec<u8> {
    let words = [0x20, 0, size as u32, rate].map(u32::to_be_bytes).concat();
    [&magic[..], &words, &[0; 12], b"inner\0junk\0\0\0\0\0\0"].concat()
}

pub fn vag(body: &[u8]) -> Vec<u8> {
    [&vag_header(b"VAGp", body.len(), 22_050), body].concat()
}

pub fn only(bytes: &[u8], name: &str) -> Item {
    let mut items = read_bytes(bytes, Path::new(name)).unwrap();
    assert_eq!(items.len(), 1);
    items.remove(0)
}

pub fn channels(bytes: &[u8], name: &str) -> Vec<Sample> {
    match only(bytes, name).content {
        Content::Sample(channels) => channels,
        other => panic!("{other:?} is not a sample"),
    }
}

/// The message, which must be one line that begins with the file's name.
pub fn refusal(bytes: &[u8], name: &str) -> String {
    let message = read_bytes(bytes, Path::new(name)).unwrap_err().to_string();
    assert!(message.starts_with(&format!("{name}: ")) && !message.contains('\n'), "{message}");
    message
}
