//! What the encoder is measured against, and on.

use std::path::PathBuf;

use spume_import::{Audio, Progress, is_audio_name};
use spume_spu::adpcm::{self, FILTERS};

/// Debian's hydrogen-data, mixed to mono.
pub fn recordings() -> Vec<(PathBuf, Vec<i16>)> {
    let kits = std::fs::read_dir("/usr/share/hydrogen/data/drumkits").expect("hydrogen-data");
    let files = kits.flat_map(|kit| std::fs::read_dir(kit.unwrap().path()).unwrap());
    let mut paths: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| is_audio_name(path)).collect();
    paths.sort();
    let read = |path: PathBuf| {
        let audio = Audio::open(&path, &Progress::default()).unwrap();
        (path, audio.mono().iter().map(|x| (x * 32768.0).round() as i16).collect())
    };
    paths.into_iter().map(read).collect()
}

/// The samples of Debian's timgm6mb-soundfont, most of which are pitched.
pub fn font_samples() -> Vec<Vec<i16>> {
    let font = std::fs::read("/usr/share/sounds/sf2/TimGM6mb.sf2").expect("timgm6mb-soundfont");
    let word =
        |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let chunk = |id: &[u8]| {
        let at = font.windows(4).rposition(|window| window == id).unwrap();
        &font[at + 8..][..word(&font, at + 4)]
    };
    let (pcm, _) = chunk(b"smpl").as_chunks();
    let read = |header: &[u8]| -> Vec<i16> {
        pcm[word(header, 20)..word(header, 24)].iter().map(|&x| i16::from_le_bytes(x)).collect()
    };
    chunk(b"shdr").chunks(46).map(read).filter(|pcm| pcm.len() >= 280).collect()
}

/// The best of all 65 filters and shifts for each block, with the nearest nibble for each sample,
/// as the console decodes it.
pub fn greedy(pcm: &[i16]) -> Vec<i16> {
    beam(pcm, 1)
}

/// As [`greedy`], but within each block the best `width` runs of nibbles are kept.
pub fn beam(pcm: &[i16], width: usize) -> Vec<i16> {
    let mut decoded = Vec::new();
    let (mut history, mut header) = ((0, 0), (FILTERS[0], 12));
    for block in pcm.chunks(28) {
        let mut best = Path { error: i64::MAX, history, decoded: [0; 28] };
        let all = FILTERS.into_iter().flat_map(|filter| (0..=12).map(move |bits| (filter, bits)));
        // The last block's header is a good first bound on the error.
        for tried in [header].into_iter().chain(all) {
            if let Some(path) = search(block, history, tried, width, best.error) {
                (best, header) = (path, tried);
            }
        }
        decoded.extend(best.decoded);
        history = best.history;
    }
    decoded
}

#[derive(Clone, Copy)]
struct Path {
    error: i64,
    history: (i32, i32),
    decoded: [i16; 28],
}

/// The best path through `block` whose error is under `bound`.
fn search(
    block: &[i16],
    history: (i32, i32),
    (filter, bits): ([i32; 2], i32),
    width: usize,
    bound: i64,
) -> Option<Path> {
    let (mut paths, mut children) =
        (vec![Path { error: 0, history, decoded: [0; 28] }], Vec::new());
    for (at, &wanted) in block.iter().enumerate() {
        for path in paths.drain(..) {
            let (old, older) = path.history;
            let predicted = adpcm::predict(old, older, filter);
            let below = ((i32::from(wanted) - predicted) >> bits).clamp(-8, 6);
            for nibble in [below + 1, below] {
                let sample = (predicted + (nibble << bits)).clamp(-32768, 32767);
                let error = path.error + i64::from(sample - i32::from(wanted)).pow(2);
                if error < bound {
                    children.push_mut(Path { error, history: (sample, old), ..path }).decoded[at] =
                        sample as i16;
                }
            }
        }
        children.sort_by_key(|path| path.error);
        children.truncate(width);
        children.first()?;
        std::mem::swap(&mut paths, &mut children);
    }
    paths.first().copied()
}

pub fn snr_db(wanted: &[i16], decoded: &[i16]) -> f64 {
    let signal: f64 = wanted.iter().map(|&x| f64::from(x).powi(2)).sum();
    let noise: f64 =
        wanted.iter().zip(decoded).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (signal / noise).log10()
}
