//! What plays through the chip's CD input: a bank's stream, or a clip.

use std::sync::Arc;

use spume_bank::xa::Player;
use spume_resample::{Sample, ToChip};
use spume_reverb::nearest_i16;

use crate::PreparedBank;
use crate::loan::Loan;

/// The CD input has no envelope, so a stop is faded before it.
const FADE_FRAMES: usize = 256;

/// Audio that is heard as it is, without ADPCM or interpolation, to compare a sample with.
pub struct Clip([Vec<i16>; 2]);

impl Clip {
    /// Converts it to the chip's rate, which takes time. For mono, give one channel twice.
    pub fn new<T: Sample>(channels: [&[T]; 2], rate_hz: u32) -> Arc<Self> {
        let mut converter = ToChip::new(rate_hz);
        let frames = channels[0].len().max(channels[1].len()) + 2 * converter.latency();
        let [left, right] = channels.map(|channel| {
            let samples = channel.iter().map(|sample| sample.to_f32());
            samples.chain(std::iter::repeat(0.0)).take(frames).collect::<Vec<f32>>()
        });
        let mut converted = [(); 2].map(|()| vec![0.0; converter.chip_frames(frames)]);
        converter.process([&left, &right], converted.each_mut().map(Vec::as_mut_slice));
        let to_pcm = |sample: f32| nearest_i16(sample * 32768.0);
        Arc::new(Self(converted.map(|channel| channel.into_iter().map(to_pcm).collect())))
    }

    /// At 44.1 kHz.
    pub fn frames(&self) -> usize {
        self.0[0].len()
    }
}

pub(crate) enum Track {
    Stream { bank: Loan<PreparedBank>, index: usize },
    Clip(Loan<Clip>),
}

#[derive(Default)]
pub(crate) struct Drive {
    track: Option<Track>,
    player: Player,
    position: usize,
    /// Where the fade ends.
    stop: Option<usize>,
}

impl Drive {
    pub fn play(&mut self, track: Track) {
        (self.track, self.position, self.stop) = (Some(track), 0, None);
        self.player.restart();
    }

    pub fn fade_out(&mut self) {
        self.stop.get_or_insert(self.position + FADE_FRAMES);
    }

    pub fn eject(&mut self) {
        self.track = None;
    }

    pub fn playhead(&self) -> Option<usize> {
        self.track.as_ref().map(|_| self.position)
    }

    pub fn plays_clip(&self) -> bool {
        matches!(self.track, Some(Track::Clip(_)))
    }

    /// Fills `out`, with silence once the track is over.
    pub fn render(&mut self, mut out: [&mut [i16]; 2]) {
        let frames = out[0].len();
        let made = match &self.track {
            None => 0,
            Some(Track::Stream { bank, index }) => {
                let out = out.each_mut().map(|side| &mut side[..]);
                bank.bank().streams.get(*index).map_or(0, |stream| self.player.render(stream, out))
            }
            Some(Track::Clip(clip)) => {
                let made = frames.min(clip.frames() - self.position);
                for (out, channel) in out.iter_mut().zip(&clip.0) {
                    out[..made].copy_from_slice(&channel[self.position..][..made]);
                }
                made
            }
        };
        for out in out {
            out[made..].fill(0);
            let Some(stop) = self.stop else { continue };
            for (sample, position) in out.iter_mut().zip(self.position..) {
                let gain = stop.saturating_sub(position) as i32;
                *sample = (i32::from(*sample) * gain / FADE_FRAMES as i32) as i16;
            }
        }
        self.position += made;
        if made < frames || self.stop.is_some_and(|stop| self.position >= stop) {
            self.eject();
        }
    }
}
