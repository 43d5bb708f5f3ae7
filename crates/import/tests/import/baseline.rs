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

/// The best of all 65 filters and shifts for each block, with the nearest nibble for each sample,
/// as the console decodes it.
pub fn greedy(pcm: &[i16]) -> Vec<i16> {
    let mut decoded = Vec::new();
    let mut history = (0, 0);
    for block in pcm.chunks(28) {
        let mut best = (i64::MAX, [0; 28], history);
        for (filter, bits) in FILTERS.into_iter().flat_map(|f| (0..=12).map(move |bits| (f, bits)))
        {
            let (mut error, mut out, (mut old, mut older)) = (0, [0; 28], history);
            for (out, &wanted) in out.iter_mut().zip(block) {
                let predicted = adpcm::predict(old, older, filter);
                let nibble =
                    ((i32::from(wanted) - predicted + (1 << bits >> 1)) >> bits).clamp(-8, 7);
                (old, older) = ((predicted + (nibble << bits)).clamp(-32768, 32767), old);
                *out = old as i16;
                error += i64::from(old - i32::from(wanted)).pow(2);
                if error >= best.0 {
                    break;
                }
            }
            if error < best.0 {
                best = (error, out, (old, older));
            }
        }
        decoded.extend(best.1);
        history = best.2;
    }
    decoded
}

pub fn snr_db(wanted: &[i16], decoded: &[i16]) -> f64 {
    let signal: f64 = wanted.iter().map(|&x| f64::from(x).powi(2)).sum();
    let noise: f64 =
        wanted.iter().zip(decoded).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (signal / noise).log10()
}
