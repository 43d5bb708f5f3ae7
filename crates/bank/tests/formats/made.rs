//! Files made byte by byte, without the crate's own writers.

use std::path::Path;

use spume_bank::{Bank, Content, Item, Sample, read_bytes};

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

pub fn bank(item: Item) -> Bank {
    match item.content {
        Content::Bank(bank) => bank,
        other => panic!("{other:?} is not a bank"),
    }
}

/// A VAB's tone with a different value in each field.
pub fn tone(sample: u8) -> [u8; 32] {
    let mut record = [0; 32];
    record[..8].copy_from_slice(&[9, 4, 101, 33, 72, 70, 40, 80]);
    record[12..14].copy_from_slice(&[5, 7]);
    record[16..24].copy_from_slice(&[0xFF, 0x80, 0xCD, 0x5F, 99, 0, sample, 0]);
    record
}

/// A VH and its VB. Each program is its slot and its tones.
pub fn vh_and_vb(
    version: u8,
    programs: &[(usize, Vec<[u8; 32]>)],
    samples: &[Vec<u8>],
) -> [Vec<u8>; 2] {
    let (slots, unit) = if version < 5 { (64, 4) } else { (128, 8) };
    let mut vh = vec![0; 32 + 16 * slots];
    vh[..5].copy_from_slice(&[b'p', b'B', b'A', b'V', version]);
    (vh[18], vh[22], vh[24]) = (programs.len() as u8, samples.len() as u8, 120);
    for (slot, tones) in programs {
        vh[32 + 16 * slot..][..5].copy_from_slice(&[tones.len() as u8, 110, 255, 255, 50]);
        vh.extend(tones.concat());
        vh.extend(vec![0; 32 * (16 - tones.len())]);
    }
    let size = |n: usize| samples.get(n.wrapping_sub(1)).map_or(0, |body| body.len() / unit);
    vh.extend((0..256).flat_map(|n| (size(n) as u16).to_le_bytes()));
    [vh, samples.concat()]
}

/// Three programs with gaps between them, and four samples: one empty and one unused.
pub fn usual_vh_and_vb(version: u8, seed: u32) -> [Vec<u8>; 2] {
    let programs = [(2, vec![tone(1), tone(3)]), (7, vec![tone(2)]), (63, vec![tone(255)])];
    let spared = [one_shot(seed, 5), filled(0, 7, 0x77)].concat();
    vh_and_vb(version, &programs, &[spared, vec![], adpcm(seed + 1, &[0, 6, 2, 3]), one_shot(9, 3)])
}

/// A 2336-byte XA sector of varied sound.
pub fn sector(seed: u32, [file, channel, submode, coding]: [u8; 4]) -> Vec<u8> {
    let mut random = noise(seed);
    let mut sector = [file, channel, submode, coding].repeat(2);
    for _ in 0..18 {
        let mut headers = || [0; 4].map(|_| ((random() % 4) << 4) | (random() % 13)).repeat(2);
        sector.extend([headers(), headers()].concat());
        sector.extend((0..112).map(|_| random()));
    }
    sector.resize(2336, 0);
    sector
}

pub fn with_sync(sectors: &[Vec<u8>]) -> Vec<u8> {
    sectors
        .iter()
        .flat_map(|sector| [&[0], &[255; 10][..], &[0, 0, 2, 0, 2], sector].concat())
        .collect()
}
