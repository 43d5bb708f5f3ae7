//! A sound decoded for drawing. It is made on a worker.

use std::ops::Range;
use std::sync::Arc;

use spume_bank::{Bank, PackedAudio, Sample, Sound, Stream, xa};
use spume_import::Original;
use spume_spu::RATE_HZ;
use spume_spu::adpcm::{self, BLOCK_BYTES, BLOCK_SAMPLES};

use crate::editor::document::edits;
use crate::editor::lane::Outcome;

/// The frames to each coarse pair of extremes.
const COARSE: usize = 256;
/// The frames on either side of the seam.
pub const SEAM_FRAMES: usize = 2 * BLOCK_SAMPLES;

/// What a picture is of. Holding it keeps its address from being used again.
#[derive(Clone)]
pub enum Subject {
    Sample(Arc<Sample>, Option<Arc<PackedAudio>>),
    Stream(Arc<Stream>),
}

#[derive(Clone)]
pub struct Picture {
    pub subject: Subject,
    /// Of the recording if there is one, else of the ADPCM.
    pub wave: Arc<Wave>,
    pub original: Option<Arc<Original>>,
    /// The end of the loop and then its start, as the chip decodes them.
    pub seam: Option<Vec<i16>>,
}

pub struct Wave {
    pub rate_hz: u32,
    pcm: Vec<i16>,
    coarse: Vec<(i16, i16)>,
}

impl Subject {
    pub fn of(bank: &Bank, sound: Sound) -> Option<Self> {
        match sound {
            Sound::Sample(index) => {
                Some(Self::Sample(bank.samples[index].clone(), bank.recorded_audio(index).cloned()))
            }
            Sound::Stream(index) => Some(Self::Stream(bank.streams[index].clone())),
            Sound::Noise { .. } => None,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sample(a, _), Self::Sample(b, _)) => Arc::ptr_eq(a, b),
            (Self::Stream(a), Self::Stream(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Whether one is an edit of the other, and so has the same waveform.
    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sample(_, Some(a)), Self::Sample(_, Some(b))) => Arc::ptr_eq(a, b),
            (Self::Sample(a, None), Self::Sample(b, None)) => {
                (&a.name, a.adpcm.len()) == (&b.name, b.adpcm.len())
            }
            _ => self.is(other),
        }
    }
}

impl Picture {
    /// Takes the unpacked recording from `earlier` if it has the same.
    pub fn new(
        bank: &Bank,
        sound: Sound,
        subject: Subject,
        earlier: Option<Self>,
    ) -> Outcome<Self> {
        let (sample, recorded, index) = match (&subject, sound) {
            (Subject::Sample(sample, recording), Sound::Sample(index)) => {
                (sample.clone(), recording.is_some(), index)
            }
            (Subject::Stream(stream), _) => {
                return Ok(Self {
                    wave: Arc::new(Wave::new(stream_pcm(stream), RATE_HZ)),
                    subject,
                    original: None,
                    seam: None,
                });
            }
            _ => return Err("it has no waveform".into()),
        };
        let seam = seam(&sample);
        if let Some(earlier) =
            earlier.filter(|earlier| recorded && earlier.subject.looks_like(&subject))
        {
            return Ok(Self { subject, seam, ..earlier });
        }
        let original = (sample.frames() > 0)
            .then(|| Original::of(bank, index))
            .transpose()
            .map_err(|error| error.to_string())?;
        let wave = match original.as_ref().filter(|_| recorded).map(Original::audio) {
            Some(audio) => Wave::new(
                audio.mono().iter().map(|value| (value * 32_767.0) as i16).collect(),
                audio.rate_hz,
            ),
            None => Wave::new(
                adpcm::decode(&sample.adpcm[..edits::sounding_blocks(&sample) * BLOCK_BYTES]),
                sample.rate_hz,
            ),
        };
        Ok(Self { subject, wave: Arc::new(wave), original: original.map(Arc::new), seam })
    }
}

fn seam(sample: &Sample) -> Option<Vec<i16>> {
    let (played, start) = (sample.played(), sample.loop_start()? / BLOCK_SAMPLES * BLOCK_BYTES);
    // The second pass starts from the decoder's state at the end of the first.
    let again = played[start..].iter().cycle().take(SEAM_FRAMES / BLOCK_SAMPLES * BLOCK_BYTES);
    let pcm = adpcm::decode(&played.iter().chain(again).copied().collect::<Vec<u8>>());
    Some(pcm[pcm.len().checked_sub(2 * SEAM_FRAMES)?..].to_vec())
}

fn stream_pcm(stream: &Stream) -> Vec<i16> {
    let (mut player, mut pcm) = (xa::Player::new(), Vec::new());
    let [mut left, mut right] = [[0; 4096]; 2];
    while let made @ 1.. = player.render(stream, [&mut left, &mut right]) {
        pcm.extend(left.iter().zip(right).take(made).map(|(left, right)| left.midpoint(right)));
    }
    pcm
}

fn extremes(pairs: impl Iterator<Item = (i16, i16)>) -> (i16, i16) {
    pairs.fold((i16::MAX, i16::MIN), |(low, high), pair| (low.min(pair.0), high.max(pair.1)))
}

impl Wave {
    fn new(pcm: Vec<i16>, rate_hz: u32) -> Self {
        let coarse = pcm
            .chunks(COARSE)
            .map(|chunk| extremes(chunk.iter().map(|value| (*value, *value))))
            .collect();
        Self { rate_hz, pcm, coarse }
    }

    pub fn pcm(&self) -> &[i16] {
        &self.pcm
    }

    /// The lowest and highest value in `frames`, or near them.
    pub fn extremes(&self, frames: Range<usize>) -> Option<(i16, i16)> {
        let frames = frames.start..frames.end.min(self.pcm.len());
        match frames.len() {
            0 => None,
            1..COARSE => Some(extremes(self.pcm[frames].iter().map(|value| (*value, *value)))),
            _ => Some(extremes(
                self.coarse[frames.start / COARSE..frames.end.div_ceil(COARSE)].iter().copied(),
            )),
        }
    }
}
