//! Files made for the tests and the benchmark, straight from the formats' descriptions.

#![allow(dead_code)]

use std::io::Write;

use fastrand::Rng;
use flate2::{Compression, Crc, write::ZlibEncoder};
use spume_spu::adpcm::{FILTERS, predict};

pub const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];

pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// A few partials over a little noise, dying away or not.
pub fn sound(rng: &mut Rng, frames: usize) -> Vec<i16> {
    let step = 0.01 * 60_f64.powf(rng.f64());
    let level = 24_000.0 * 0.02_f64.powf(rng.f64());
    let hiss = [0.0, 0.002, 0.05, 0.6][rng.usize(..4)];
    let decay = [0.0, 1.0, 5.0][rng.usize(..3)] / frames as f64;
    let partials: Vec<_> =
        (1..rng.u32(2..8)).map(|n| (f64::from(n), (0.3 + rng.f64()) / f64::from(n))).collect();
    let frame = |at: usize| {
        let tone: f64 = partials.iter().map(|(n, gain)| gain * (n * step * at as f64).sin()).sum();
        (level * (-decay * at as f64).exp() * (0.6 * tone + hiss * (rng.f64() - 0.5))) as i16
    };
    (0..frames).map(frame).collect()
}

/// A plain encoder of the kind that games were made with: the filter that leaves least, and the
/// shift that fits it. Its blocks have no flags.
pub fn encode(pcm: &[i16]) -> Vec<[u8; 16]> {
    let mut history = [0, 0];
    let block = |frames: &[i16; 28]| {
        let peak = |filter: usize| {
            let [mut old, mut older] = history;
            let residual = |&frame: &i16| {
                let residual = i32::from(frame) - predict(old, older, FILTERS[filter]);
                (old, older) = (frame.into(), old);
                residual.abs()
            };
            frames.iter().map(residual).max().unwrap()
        };
        let filter = (0..5).min_by_key(|&filter| peak(filter)).unwrap();
        let shift = (0..=12).rev().find(|shift| peak(filter) <= 7 << (12 - shift)).unwrap_or(0);
        let mut block = [0; 16];
        block[0] = (filter << 4 | shift) as u8;
        for (at, &frame) in frames.iter().enumerate() {
            let (predicted, step) =
                (predict(history[0], history[1], FILTERS[filter]), 1 << (12 - shift));
            let nibble = (i32::from(frame) - predicted + step / 2).div_euclid(step).clamp(-8, 7);
            block[2 + at / 2] |= (nibble as u8 & 15) << (4 * (at % 2));
            history = [(predicted + nibble * step).clamp(-32_768, 32_767), history[0]];
        }
        block
    };
    pcm.as_chunks().0.iter().map(block).collect()
}

/// `blocks` with the flags of a loop from `loop_block`, or of a one-shot.
pub fn flagged(mut blocks: Vec<[u8; 16]>, loop_block: Option<usize>) -> Vec<u8> {
    if let Some(start) = loop_block {
        blocks[start..].iter_mut().for_each(|block| block[1] = 2);
        blocks[start][1] = 6;
    }
    blocks.last_mut().unwrap()[1] |= 1;
    blocks.into_flattened()
}

/// A sample of `blocks` blocks, the first of them silent.
pub fn sample(seed: u64, blocks: usize, loop_block: Option<usize>) -> Vec<u8> {
    let body = encode(&sound(&mut Rng::with_seed(seed), 28 * (blocks - 1)));
    flagged([vec![[0; 16]], body].concat(), loop_block)
}

pub fn vag(adpcm: &[u8], rate_hz: u32, name: &str) -> Vec<u8> {
    let mut bytes = [
        *b"VAGp",
        0x20_u32.to_be_bytes(),
        [0; 4],
        (adpcm.len() as u32).to_be_bytes(),
        rate_hz.to_be_bytes(),
    ]
    .concat();
    bytes.resize(32, 0);
    bytes.extend(name.bytes());
    bytes.resize(48, 0);
    [&bytes, adpcm].concat()
}

/// A VH and a VB in which each of `programs` has one tone, on a sample of its own.
pub fn vh_vb(seed: u64, programs: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let samples: Vec<_> =
        (0..programs.len()).map(|n| sample(seed * 1000 + n as u64, 40 + 7 * n, Some(5))).collect();
    let count = programs.len() as u8;
    let mut vh = [
        *b"pBAV",
        [7, 0, 0, 0],
        [0; 4],
        [0; 4],
        [0xEE, 0xEE, count, 0],
        [count, 0, count, 0],
        [127, 64, 0, 0],
        [0xFF; 4],
    ]
    .concat();
    vh.resize(0x820 + 512 * programs.len() + 512, 0);
    for (n, &program) in programs.iter().enumerate() {
        vh[0x20 + 16 * usize::from(program)..][..5].copy_from_slice(&[1, 127, 0, 0, 64]);
        let tone = &mut vh[0x820 + 512 * n..];
        tone[..8].copy_from_slice(&[0, 0, 127, 64, 60, 0, 0, 127]);
        tone[16..24].copy_from_slice(&[0xFF, 0, 0xC8, 0x1F, program, 0, n as u8 + 1, 0]);
        vh[0x822 + 512 * programs.len() + 2 * n..][..2]
            .copy_from_slice(&(samples[n].len() as u16 / 8).to_le_bytes());
    }
    (vh, samples.concat())
}

pub fn vab(seed: u64, programs: &[u8]) -> Vec<u8> {
    let (vh, vb) = vh_vb(seed, programs);
    [vh, vb].concat()
}

/// The seven bytes of tempo and time, and `notes` quarter notes on `program`.
fn song(program: u8, notes: u8) -> ([u8; 7], Vec<u8>) {
    let played = (0..notes).flat_map(|n| [0, 0x90, 48 + n, 100, 48, 48 + n, 0]);
    (
        [0, 48, 0x07, 0xA1, 0x20, 4, 2],
        [0, 0xC0, program].into_iter().chain(played).chain([0, 0xFF, 0x2F, 0]).collect(),
    )
}

pub fn seq(program: u8, notes: u8) -> Vec<u8> {
    let (timing, events) = song(program, notes);
    [&b"pQES\0\0\0\x01"[..], &timing, &events].concat()
}

pub fn sep(songs: &[(u8, u8)]) -> Vec<u8> {
    let mut bytes = b"pQES\0\0".to_vec();
    for (id, &(program, notes)) in (0_u16..).zip(songs) {
        let (timing, events) = song(program, notes);
        bytes.extend(
            [&id.to_be_bytes()[..], &timing, &(events.len() as u32).to_be_bytes(), &events]
                .concat(),
        );
    }
    bytes
}

pub fn psf(address: u32, text: &[u8], tags: &[u8]) -> Vec<u8> {
    let mut exe = b"PS-X EXE".to_vec();
    exe.resize(0x18, 0);
    exe.extend([address, text.len() as u32].map(u32::to_le_bytes).concat());
    exe.resize(0x800, 0);
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&[&exe, text].concat()).unwrap();
    let packed = packer.finish().unwrap();
    let mut crc = Crc::new();
    crc.update(&packed);
    [
        &b"PSF\x01"[..],
        &[0, packed.len() as u32, crc.sum()].map(u32::to_le_bytes).concat(),
        &packed,
        b"[TAG]",
        tags,
    ]
    .concat()
}

/// A sector from its subheader on.
pub fn mode_2(subheader: [u8; 4], data: &[u8]) -> Vec<u8> {
    let mut sector = [&subheader[..], &subheader, data].concat();
    sector.resize(2336, 0);
    sector
}

pub fn data_sector(data: &[u8]) -> Vec<u8> {
    mode_2([0, 0, 0x08, 0], data)
}

pub fn xa_sector(channel: u8, seed: u64) -> Vec<u8> {
    let mut groups = noise(seed, 2304);
    groups.chunks_mut(128).for_each(|group| group[..16].fill(0x18));
    mode_2([1, channel, 0x64, 0x01], &groups)
}

/// Sector `number` with its sync pattern, address and mode.
pub fn raw_sector(number: usize, mode_2: &[u8]) -> Vec<u8> {
    let frame = number + 150;
    let address =
        [frame / 4500, frame / 75 % 60, frame % 75].map(|part| (part / 10 * 16 + part % 10) as u8);
    [&SYNC[..], &address, &[2], mode_2].concat()
}

/// The raw image of `iso`. Each of its sectors that holds only `XA` and a channel becomes audio.
pub fn raw_image(iso: &[u8]) -> Vec<u8> {
    let sector = |(number, data): (usize, &[u8])| match data {
        [b'X', b'A', channel, rest @ ..] if rest.iter().all(|&byte| byte == 0) => {
            raw_sector(number, &xa_sector(*channel, number as u64))
        }
        _ => raw_sector(number, &data_sector(data)),
    };
    iso.chunks(2048).enumerate().flat_map(sector).collect()
}

/// A file for [`raw_image`] to turn into `sectors` sectors of each of `channels` streams.
pub fn xa_placeholder(channels: u8, sectors: usize) -> Vec<u8> {
    let sector = |channel| [&[b'X', b'A', channel][..], &[0; 2045]].concat();
    (0..sectors).flat_map(|_| (0..channels).flat_map(sector)).collect()
}

pub const ROOT_SECTOR: usize = 18;

pub fn directory_record(name: &[u8], sector: usize, len: usize, is_directory: bool) -> Vec<u8> {
    let both = |value: usize| [(value as u32).to_le_bytes(), (value as u32).to_be_bytes()].concat();
    let flags = [2 * u8::from(is_directory), 0, 0, 1, 0, 0, 1, name.len() as u8];
    let mut record = [&[0, 0][..], &both(sector), &both(len), &[0; 7], &flags, name].concat();
    record.resize(record.len().next_multiple_of(2), 0);
    record[0] = record.len() as u8;
    record
}

/// The sectors up to and with a root directory of one sector.
pub fn iso_head(sectors: usize, records: &[Vec<u8>]) -> Vec<u8> {
    let mut head = vec![0; (ROOT_SECTOR + 1) * 2048];
    let own = |name| directory_record(&[name], ROOT_SECTOR, 2048, true);
    let mut put = |at: usize, bytes: &[u8]| head[at..][..bytes.len()].copy_from_slice(bytes);
    put(16 * 2048, b"\x01CD001\x01");
    put(16 * 2048 + 80, &(sectors as u32).to_le_bytes());
    put(16 * 2048 + 156, &own(0));
    put(17 * 2048, b"\xFFCD001\x01");
    put(ROOT_SECTOR * 2048, &[own(0), own(1), records.concat()].concat());
    head
}

/// A 2,048-byte image. A file with no name is left out of the directory.
pub fn iso(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let (mut records, mut data) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        if !name.is_empty() {
            records.push(directory_record(
                format!("{name};1").as_bytes(),
                ROOT_SECTOR + 1 + data.len() / 2048,
                bytes.len(),
                false,
            ));
        }
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(2048), 0);
    }
    [iso_head(ROOT_SECTOR + 1 + data.len() / 2048, &records), data].concat()
}

pub fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A sample of at least ten blocks as one of several encoders would leave it: what is written,
/// and how much of that is the sample.
pub fn varied_sample(rng: &mut Rng) -> (Vec<u8>, usize) {
    let blocks = (10.0 * 100_f64.powf(rng.f64())) as usize;
    let silent = usize::from(rng.u8(..4) > 0);
    let body = [vec![[0; 16]; silent], encode(&sound(rng, 28 * (blocks - silent)))].concat();
    let loop_block = rng.bool().then(|| rng.usize(1..blocks - 1));
    let mut bytes = flagged(body, loop_block);
    if loop_block.is_none() && rng.bool() {
        bytes.extend([0, 7].into_iter().chain([0x77; 14]));
    }
    (bytes, 16 * blocks)
}
