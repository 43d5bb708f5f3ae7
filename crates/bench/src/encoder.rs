//! The ADPCM encoder on one core, at its default effort.

use anyhow::{Context, Result};
use spume_import::{Encoder, Progress};
use spume_spu::simd_levels;

use crate::ruler::SOUNDFONT;
use crate::{cpu_ns, heading, least, verdict};

const TARGET_MILLIONS_A_SECOND: f64 = 2.0;
const PIECES: usize = 64;
const PIECE_SAMPLES: usize = 4096;

pub fn run() -> Result<()> {
    // Between its header and its tables, a SoundFont is 16-bit recordings end to end.
    let font = std::fs::read(SOUNDFONT).context("the benchmark needs timgm6mb-soundfont")?;
    let pcm: Vec<i16> = font.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    let pieces = pcm.chunks_exact(pcm.len() / (PIECES + 4)).skip(1).take(PIECES);

    heading(&["Encoder, one core", "Million samples a second", "Target"]);
    for (index, (name, level)) in simd_levels().into_iter().enumerate() {
        let encoder = Encoder { level, effort: Default::default(), progress: &Progress::default() };
        let encode = |piece: &[i16]| Ok(encoder.encode(&piece[..PIECE_SAMPLES], None).map(drop)?);
        let ns = least(|| cpu_ns(|| pieces.clone().try_for_each(encode)))?;
        let millions = (PIECES * PIECE_SAMPLES) as f64 / ns * 1e3;
        let met = millions >= TARGET_MILLIONS_A_SECOND;
        let target = (index == 0).then(|| verdict(&TARGET_MILLIONS_A_SECOND.to_string(), met));
        println!("| {name} | {millions:.1} | {} |", target.unwrap_or_default());
    }
    Ok(())
}
