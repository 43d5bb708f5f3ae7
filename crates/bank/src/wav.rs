//! Writes 16-bit WAV files, with a `smpl` chunk for a loop and a root note.

use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;

use crate::{Error, Result};

const HEADER_BYTES: u32 = 44;
/// RIFF's sizes have 32 bits, and the `smpl` chunk needs room too.
const MAX_DATA_BYTES: u64 = u32::MAX as u64 - 256;
const FRAMES_AT_ONCE: usize = 1 << 14;

/// What a sampler needs besides the sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    /// A MIDI key, with its fraction.
    pub root_key: f64,
    pub loop_frames: Option<Range<usize>>,
}

/// A whole file, from one slice a channel.
pub fn write(
    out: impl Write + Seek,
    rate_hz: u32,
    channels: &[Vec<i16>],
    sampler: Option<&Sampler>,
) -> Result<()> {
    let mut wav = Writer::new(out, rate_hz, channels.len() as u16)?;
    wav.write(channels)?;
    wav.finish(sampler).map(drop)
}

/// Takes audio in pieces, and fills in the sizes at the end.
pub struct Writer<W> {
    out: W,
    rate_hz: u32,
    channels: u16,
    data_bytes: u64,
    interleaved: Vec<[u8; 2]>,
}

impl<W: Write + Seek> Writer<W> {
    pub fn new(mut out: W, rate_hz: u32, channels: u16) -> Result<Self> {
        out.write_all(&[0; HEADER_BYTES as usize])?;
        Ok(Self { out, rate_hz, channels, data_bytes: 0, interleaved: Vec::new() })
    }

    /// Appends one slice a channel. Silence fills any that is shorter than the longest.
    pub fn write(&mut self, channels: &[impl AsRef<[i16]>]) -> Result<()> {
        let width = usize::from(self.channels);
        let frames = channels.iter().map(|channel| channel.as_ref().len()).max().unwrap_or(0);
        self.data_bytes += 2 * (frames * width) as u64;
        if self.data_bytes > MAX_DATA_BYTES {
            return Err(Error::over_limit("the audio is longer than the 4 GB that a WAV holds"));
        }
        for start in (0..frames).step_by(FRAMES_AT_ONCE) {
            self.interleaved.clear();
            self.interleaved.resize(FRAMES_AT_ONCE.min(frames - start) * width, [0; 2]);
            let rests =
                channels.iter().map(|channel| channel.as_ref().get(start..).unwrap_or_default());
            interleave(&rests.collect::<Vec<_>>(), width, &mut self.interleaved);
            self.out.write_all(self.interleaved.as_flattened())?;
        }
        Ok(())
    }

    pub fn finish(mut self, sampler: Option<&Sampler>) -> Result<W> {
        let smpl = sampler.map(|sampler| sampler.chunk(self.rate_hz)).unwrap_or_default();
        self.out.write_all(&smpl)?;
        let data_bytes = self.data_bytes as u32;
        let frame_bytes = 2 * self.channels;
        let header: [&[u8]; 12] = [
            b"RIFF",
            &(HEADER_BYTES - 8 + data_bytes + smpl.len() as u32).to_le_bytes(),
            b"WAVEfmt ",
            &16_u32.to_le_bytes(),
            &1_u16.to_le_bytes(),
            &self.channels.to_le_bytes(),
            &self.rate_hz.to_le_bytes(),
            &self.rate_hz.saturating_mul(frame_bytes.into()).to_le_bytes(),
            &frame_bytes.to_le_bytes(),
            &16_u16.to_le_bytes(),
            b"data",
            &data_bytes.to_le_bytes(),
        ];
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(&header.concat())?;
        Ok(self.out)
    }
}

/// The usual layouts have loops of their own, which become vector code.
fn interleave(channels: &[&[i16]], width: usize, out: &mut [[u8; 2]]) {
    match (channels, width) {
        ([mono], 1) => out.iter_mut().zip(*mono).for_each(|(out, x)| *out = x.to_le_bytes()),
        ([left, right], 2) if left.len() == right.len() => {
            for (out, (left, right)) in
                out.as_chunks_mut().0.iter_mut().zip(left.iter().zip(*right))
            {
                *out = [left.to_le_bytes(), right.to_le_bytes()];
            }
        }
        _ => {
            for (index, channel) in channels.iter().enumerate().take(width) {
                for (frame, sample) in out.chunks_exact_mut(width).zip(*channel) {
                    frame[index] = sample.to_le_bytes();
                }
            }
        }
    }
}

impl Sampler {
    fn chunk(&self, rate_hz: u32) -> Vec<u8> {
        let key = self.root_key.clamp(0.0, 127.0);
        let fraction = (key.fract() * 2_f64.powi(32)) as u32;
        let period_ns = 1_000_000_000 / rate_hz.max(1);
        let loops = self.loop_frames.is_some().into();
        // Maker, product, period, key, fraction, SMPTE format and offset, loops, extra bytes.
        let mut words = vec![0, 0, period_ns, key as u32, fraction, 0, 0, loops, 0];
        if let Some(frames) = &self.loop_frames {
            // Cue, type (forward), first frame, last frame, fraction, count (endless).
            words.extend([0, 0, frames.start as u32, (frames.end as u32).saturating_sub(1), 0, 0]);
        }
        let head = [u32::from_le_bytes(*b"smpl"), 4 * words.len() as u32];
        head.iter().chain(&words).flat_map(|word| word.to_le_bytes()).collect()
    }
}
