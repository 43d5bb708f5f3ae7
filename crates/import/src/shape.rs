//! From a recording and its settings to the PCM that is encoded.

use spume_bank::ImportSettings;
use spume_spu::adpcm::{BLOCK_BYTES, BLOCK_SAMPLES};

use crate::encoder::{MAX_TURNS, encoded_bytes};
use crate::signal::{RESAMPLER_REACH, emphasise, resample};
use crate::source::{Source, settled};
use crate::{Error, looping};

/// How far a loop may move the rate. A loop too short for that is repeated.
const MAX_RATE_CHANGE: f64 = 0.03;
/// The frames, at the lower rate, after which the filters have forgotten what led into a loop.
const SETTLING_FRAMES: f64 = 20.0;
/// A trimmed end fades over this, so that it makes no click.
const FADE_S: f64 = 0.002;

/// The shape of a sample, known before any audio is touched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Its rate over the recording's.
    ratio: f64,
    pub rate_hz: u32,
    pub frames: usize,
    pub loop_block: Option<usize>,
}

impl Layout {
    /// At `wanted_hz`, or for a loop at the nearest rate, up to `limit_hz`, that makes a whole
    /// number of its passes a whole number of blocks.
    pub fn new(source: &Source, wanted_hz: f64, limit_hz: f64) -> Self {
        let settings = settled(&source.settings, source.frames);
        let source_hz = f64::from(source.rate_hz);
        let layout = |ratio: f64, frames, loop_block| Self {
            ratio,
            rate_hz: (source_hz * ratio).round() as u32,
            frames,
            loop_block,
        };
        let Some(looped) = settings.looped else {
            let ratio = wanted_hz.floor() / source_hz;
            let frames = settings.end.unwrap_or(source.frames) - settings.start;
            return layout(ratio, (frames as f64 * ratio).ceil() as usize, None);
        };

        let (intro, pass) = looping::intro_and_pass_frames(
            source.frames,
            settings.start,
            looped,
            settings.crossfade,
        );
        let wanted = wanted_hz / source_hz;
        let blocks_a_pass = pass as f64 * wanted / BLOCK_SAMPLES as f64;
        let mut passes = blocks_a_pass.recip().floor().max(1.0);
        let (blocks, ratio) = loop {
            let ratio = |blocks: f64| blocks * BLOCK_SAMPLES as f64 / (passes * pass as f64);
            let nearest = (passes * blocks_a_pass).round();
            let blocks =
                if ratio(nearest) * source_hz > limit_hz { nearest - 1.0 } else { nearest };
            if (ratio(blocks) / wanted - 1.0).abs() <= MAX_RATE_CHANGE {
                break (blocks as usize, ratio(blocks));
            }
            passes += 1.0;
        };
        // The sound repeats from the loop's start on, so any later block may begin the loop.
        let filtered = ratio != 1.0 || settings.emphasis > 0.0;
        let settling = if filtered { SETTLING_FRAMES * ratio.max(1.0) } else { 0.0 };
        let loop_block = ((intro as f64 * ratio + settling) / BLOCK_SAMPLES as f64).ceil() as usize;
        layout(ratio, (loop_block + blocks) * BLOCK_SAMPLES, Some(loop_block))
    }

    /// At most, since the encoder may turn a loop.
    pub fn bytes(&self) -> usize {
        let looped = self.loop_block.is_some();
        encoded_bytes(self.frames, looped) + usize::from(looped) * MAX_TURNS * BLOCK_BYTES
    }

    /// `pcm` is one channel of the whole recording.
    pub fn render(&self, pcm: &[f32], source: &Source) -> Result<Vec<f32>, Error> {
        let settings = settled(&source.settings, source.frames);
        if pcm.len() != source.frames {
            return Err(Error::Damaged(format!("{} changed while it was being read", source.name)));
        }
        let mut played = self.played(pcm, &settings, source.rate_hz);
        if self.ratio != 1.0 {
            played = resample(&played, self.ratio)?;
        }
        if settings.emphasis > 0.0 {
            emphasise(&mut played, settings.emphasis);
        }
        played.resize(self.frames, 0.0);
        Ok(played)
    }

    /// What a held note would play of the recording, for as long as the filters look.
    fn played(&self, pcm: &[f32], settings: &ImportSettings, rate_hz: u32) -> Vec<f32> {
        let Some(looped) = settings.looped else {
            let mut played = pcm[settings.start..settings.end.unwrap_or(pcm.len())].to_vec();
            let fade = settings
                .end
                .map_or(0, |_| (FADE_S * f64::from(rate_hz)) as usize)
                .min(played.len() / 2);
            for (n, sample) in played.iter_mut().rev().take(fade).enumerate() {
                *sample *= n as f32 / fade as f32;
            }
            return played;
        };
        let (mut played, pass) =
            looping::intro_and_pass(pcm, settings.start, looped, settings.crossfade);
        let reach = (RESAMPLER_REACH + 8) as f64 / self.ratio.min(1.0);
        let wanted = (self.frames as f64 / self.ratio + reach) as usize;
        played.extend(pass.iter().cycle().take(wanted.saturating_sub(played.len())));
        played
    }
}
