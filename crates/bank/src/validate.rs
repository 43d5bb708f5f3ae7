//! The rules that every bank keeps, so that nothing downstream has to check again.

use std::ops::RangeInclusive;

use spume_spu::adpcm::BLOCK_BYTES;

use crate::{Bank, Error, MAX_BANK_BYTES, Result, Sample, Sound, Stream, Tone, xa};

pub const MAX_TONES_PER_PROGRAM: usize = 1024;
/// Of samples, and of streams.
pub const MAX_SAMPLES: usize = 16_384;
pub const SAMPLE_RATES_HZ: RangeInclusive<u32> = 100..=768_000;

impl Bank {
    /// Checks every index, range and limit. Readers return only banks that pass.
    pub fn validate(&self) -> Result<()> {
        self.check_limits()?;
        at_most("volume", self.volume, 127).map_err(Error::malformed)?;
        for (number, program) in &self.programs {
            let fault = |fault: String| Error::malformed(format!("program {number}: {fault}"));
            at_most("volume", program.volume, 127).map_err(fault)?;
            at_most("pan", program.pan, 127).map_err(fault)?;
            for (index, tone) in program.tones.iter().enumerate() {
                self.check_tone(tone).map_err(|cause| fault(format!("tone {index}: {cause}")))?;
            }
        }
        for (index, sample) in self.samples.iter().enumerate() {
            check_sample(sample).map_err(|e| Error::malformed(format!("sample {index}: {e}")))?;
        }
        for (index, stream) in self.streams.iter().enumerate() {
            check_stream(stream).map_err(|e| Error::malformed(format!("stream {index}: {e}")))?;
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<()> {
        let bytes = self.adpcm_bytes();
        let count = self.samples.len().max(self.streams.len());
        let tones = self.programs.values().map(|program| program.tones.len()).max().unwrap_or(0);
        Err(Error::over_limit(if bytes > MAX_BANK_BYTES {
            format!(
                "{} MB of ADPCM, and a bank holds {}",
                bytes.div_ceil(1 << 20),
                MAX_BANK_BYTES >> 20
            )
        } else if count > MAX_SAMPLES {
            format!("{count} samples, and a bank holds {MAX_SAMPLES}")
        } else if tones > MAX_TONES_PER_PROGRAM {
            format!("a program of {tones} tones, and one holds {MAX_TONES_PER_PROGRAM}")
        } else {
            return Ok(());
        }))
    }

    fn check_tone(&self, tone: &Tone) -> Check {
        match tone.sound {
            Sound::Sample(index) => exists("sample", index, &self.samples)?,
            Sound::Stream(index) => exists("stream", index, &self.streams)?,
            Sound::Noise { clock } => at_most("noise clock", clock.unwrap_or(0), 63)?,
        }
        if let Some(modulator) = tone.modulator {
            exists("sample", modulator.sample, &self.samples)?;
        }
        for sweep in tone.sweeps.iter().flatten() {
            at_most("sweep rate", sweep.rate, 127)?;
        }
        let fields = [
            ("key", tone.keys.low.max(tone.keys.high)),
            ("velocity", tone.velocities.low.max(tone.velocities.high)),
            ("volume", tone.volume),
            ("pan", tone.pan),
            ("priority", tone.priority),
            ("bend range", tone.bend_down_semitones.max(tone.bend_up_semitones)),
        ];
        fields.into_iter().try_for_each(|(field, value)| at_most(field, value, 127))
    }
}

type Check = std::result::Result<(), String>;

fn check_sample(sample: &Sample) -> Check {
    let blocks = sample.adpcm.len() / BLOCK_BYTES;
    if !sample.adpcm.len().is_multiple_of(BLOCK_BYTES) {
        Err("it ends inside a block".into())
    } else if sample.repeat_block > blocks {
        Err(format!("it repeats from block {} of {blocks}", sample.repeat_block))
    } else if !SAMPLE_RATES_HZ.contains(&sample.rate_hz) {
        Err(format!("its rate is {} Hz", sample.rate_hz))
    } else if !(-128.0..=255.0).contains(&sample.root_key()) {
        Err(format!("its root key is {}", sample.root_key()))
    } else {
        Ok(())
    }
}

fn check_stream(stream: &Stream) -> Check {
    let whole = stream.sound_groups.len().is_multiple_of(xa::GROUP_BYTES);
    if whole { Ok(()) } else { Err("it ends inside a sound group".into()) }
}

fn at_most(field: &str, value: u8, most: u8) -> Check {
    if value <= most { Ok(()) } else { Err(format!("{field} {value} is above {most}")) }
}

fn exists<T>(kind: &str, index: usize, all: &[T]) -> Check {
    if index < all.len() { Ok(()) } else { Err(format!("there is no {kind} {index}")) }
}
