//! Audio as a project stores it: FLAC of 16 or 24 bits.

use flacenc::bitsink::ByteSink;
use flacenc::component::BitRepr;
use flacenc::error::Verify;
use flacenc::source::MemSource;
use spume_bank::{PackedAudio, SAMPLE_RATES_HZ};

use super::Audio;
use crate::{Error, Progress};

const BLOCK_FRAMES: usize = 4096;
/// A FLAC block holds at least 16 frames, and the encoder's predictors want more.
const PADDING_FRAMES: usize = 64;
const STEPS_24: f32 = (1 << 23) as f32;

impl Audio {
    /// The power of two that 24-bit full scale stands for. Very quiet floats keep their detail.
    fn scale(&self) -> f32 {
        match self.peak() {
            peak if peak > 1.0 || (1e-20..1.0 / 512.0).contains(&peak) => {
                peak.log2().floor().exp2() * 2.0
            }
            _ => 1.0,
        }
    }

    /// Makes it what packing will keep, so that a later encoding starts from the same samples as
    /// the first: at most two channels, of 24 bits. Integer mono and stereo stay as they are.
    pub(crate) fn storable(mut self) -> Self {
        if self.channels.len() > 2 {
            self.channels = vec![self.mono().into_owned()];
        }
        let steps = STEPS_24 / self.scale();
        for sample in self.channels.iter_mut().flatten() {
            *sample = to_24_bits(*sample, steps) as f32 / steps;
        }
        self
    }

    pub(crate) fn pack(&self) -> Option<PackedAudio> {
        let (scale, count) = (self.scale(), self.channels.len());
        let mut words = vec![0; self.frames().next_multiple_of(PADDING_FRAMES) * count];
        for (n, channel) in self.channels.iter().enumerate() {
            for (frame, &sample) in words.chunks_exact_mut(count).zip(channel) {
                frame[n] = to_24_bits(sample, STEPS_24 / scale);
            }
        }
        let bits = if words.iter().all(|word| word & 0xFF == 0) { 16 } else { 24 };
        words.iter_mut().for_each(|word| *word >>= 24 - bits);

        let mut config = flacenc::config::Encoder::default();
        // Fitted predictors save a few percent and take most of the time.
        config.subframe_coding.use_lpc = false;
        let source = MemSource::from_samples(&words, count, bits, 44_100);
        let config = config.into_verified().ok()?;
        let mut stream =
            flacenc::encode_with_fixed_block_size(&config, source, BLOCK_FRAMES).ok()?;
        // Decoders take unequal sizes to mean that frames are numbered by sample.
        stream.stream_info_mut().set_block_sizes(BLOCK_FRAMES, BLOCK_FRAMES).ok()?;
        let mut sink = ByteSink::new();
        stream.write(&mut sink).ok()?;
        Some(PackedAudio {
            flac: sink.into_inner(),
            rate_hz: self.rate_hz,
            frames: self.frames(),
            scale,
        })
    }

    pub(crate) fn unpack(packed: &PackedAudio, progress: &Progress) -> Result<Self, Error> {
        let mut audio = super::decode::decode(&packed.flac, progress)?;
        let whole = audio.damage.is_none() && (1..=audio.frames()).contains(&packed.frames);
        if !whole || !SAMPLE_RATES_HZ.contains(&packed.rate_hz) || !packed.scale.is_normal() {
            return Err(Error::Damaged("the stored recording is damaged".into()));
        }
        for channel in &mut audio.channels {
            channel.truncate(packed.frames);
            channel.iter_mut().for_each(|sample| *sample *= packed.scale);
        }
        Ok(Self::new(packed.rate_hz, audio.channels))
    }
}

fn to_24_bits(sample: f32, steps: f32) -> i32 {
    crate::signal::nearest(sample * steps).min((1 << 23) - 1)
}
