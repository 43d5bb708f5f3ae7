//! The encoder's quality and speed on Debian's hydrogen-data:
//! `cargo run --release -p spume-import --example encoder`

#[path = "../tests/import/baseline.rs"]
mod baseline;

use std::time::Instant;

use spume_import::{Encoder, Progress, encode};
use spume_spu::adpcm::decode;

fn main() {
    let recordings = baseline::recordings();
    let mut rows: Vec<(f64, f64, String)> = Vec::new();
    for (path, pcm) in &recordings {
        let ours = baseline::snr_db(pcm, &decode(&encode(pcm, None))[28..]);
        let gain = ours - baseline::snr_db(pcm, &baseline::greedy(pcm));
        rows.push((gain, ours, path.file_name().unwrap_or_default().display().to_string()));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = rows.len() as f64;
    let (gain, snr) = rows.iter().fold((0.0, 0.0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
    println!("{count} recordings: {:.2} dB, {:.2} dB over best greedy", snr / count, gain / count);
    for (gain, snr, name) in rows.iter().take(3).chain(rows.last()) {
        println!("  {name}: {snr:.2} dB, {gain:.2} dB over");
    }

    // The best of several short runs, which other work on the machine disturbs least.
    let pieces: Vec<&[i16]> = recordings.iter().filter_map(|(_, pcm)| pcm.get(..4096)).collect();
    for (name, level) in spume_spu::simd_levels() {
        let encoder = Encoder { level, effort: Default::default(), progress: &Progress::default() };
        let time = |pcm: &[i16]| {
            let start = Instant::now();
            std::hint::black_box(encoder.encode(pcm, None)).ok();
            start.elapsed().as_secs_f64()
        };
        let seconds: f64 =
            pieces.iter().map(|pcm| (0..5).map(|_| time(pcm)).fold(f64::MAX, f64::min)).sum();
        println!(
            "{name}: {:.1} million samples a second",
            (4096 * pieces.len()) as f64 / seconds / 1e6
        );
    }
}
