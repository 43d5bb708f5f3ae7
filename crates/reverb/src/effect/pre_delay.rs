//! A delay before the reverb, in whole chip frames. A new time fades in over the old, so the pitch never bends.

use super::Mix;
use super::wet_path::PIECE_FRAMES;
use crate::controller::FADE_IN_FRAMES;
use crate::ramp::{Ramp, nearest_i16};
use spume_resample::CHIP_RATE;

pub const LONGEST_FRAMES: usize = (*Mix::PRE_DELAYS_SECONDS.end() * CHIP_RATE as f32) as usize;
const RING_FRAMES: usize = (LONGEST_FRAMES + PIECE_FRAMES).next_power_of_two();
const CROSSFADE_FRAMES: usize = 1024;

pub struct PreDelay {
    rings: [Vec<i16>; 2],
    write_at: usize,
    /// The delay that is fading out, the one fading in, and the one that waits for that to end.
    old_frames: usize,
    frames: usize,
    wanted_frames: usize,
    crossfade: Ramp,
    input_fade: Ramp,
}

impl PreDelay {
    pub fn new() -> Self {
        Self {
            rings: [(); 2].map(|()| vec![0; RING_FRAMES]),
            write_at: 0,
            old_frames: 0,
            frames: 0,
            wanted_frames: 0,
            crossfade: Ramp::at(1.0),
            input_fade: Ramp::at(1.0),
        }
    }

    pub fn wanted_frames(&self) -> usize {
        self.wanted_frames
    }

    /// At most `LONGEST_FRAMES`.
    pub fn set(&mut self, frames: usize) {
        self.wanted_frames = frames;
    }

    /// Jumps to the time that was set.
    pub fn settle(&mut self) {
        (self.frames, self.crossfade, self.input_fade) =
            (self.wanted_frames, Ramp::at(1.0), Ramp::at(1.0));
    }

    pub fn reset(&mut self) {
        self.rings.iter_mut().for_each(|ring| ring.fill(0));
        self.settle();
    }

    /// Drops what is on its way. What follows fades in, since it may be the middle of a sound.
    pub fn clear(&mut self) {
        if self.frames > 0 {
            self.rings.iter_mut().for_each(|ring| ring.fill(0));
            self.input_fade = Ramp::at(0.0);
            self.input_fade.glide_to(1.0, FADE_IN_FRAMES);
        }
    }

    /// In place of processing silence, once nothing else is left in it.
    #[inline(always)]
    pub fn skip(&mut self, mut frames: usize) {
        self.input_fade.advance(frames);
        while frames > 0 {
            let span = self.begin_span(frames);
            self.crossfade.advance(span);
            frames -= span;
        }
    }

    /// How many of `frames` come before the next crossfade can begin.
    #[inline(always)]
    fn begin_span(&mut self, frames: usize) -> usize {
        if self.crossfade.frames_left() == 0 {
            if self.frames == self.wanted_frames {
                return frames;
            }
            (self.old_frames, self.frames, self.crossfade) =
                (self.frames, self.wanted_frames, Ramp::at(0.0));
            self.crossfade.glide_to(1.0, CROSSFADE_FRAMES);
        }
        frames.min(self.crossfade.frames_left())
    }

    /// In place, on at most `PIECE_FRAMES`.
    #[inline(always)]
    pub fn process(&mut self, channels: [&mut [i16]; 2]) {
        let [left, right] = channels;
        self.input_fade.fade([left, right]);
        let mut done = 0;
        while done < left.len() {
            let span = self.begin_span((left.len() - done).min(RING_FRAMES - self.write_at));
            let behind = |frames: usize| (self.write_at + RING_FRAMES - frames) % RING_FRAMES;
            let (new_at, old_at) = (behind(self.frames), behind(self.old_frames));
            for (ring, channel) in self.rings.iter_mut().zip([&mut *left, &mut *right]) {
                let channel = &mut channel[done..done + span];
                ring[self.write_at..][..span].copy_from_slice(channel);
                if self.frames > 0 {
                    read(ring, new_at, channel);
                }
                if self.crossfade.frames_left() > 0 {
                    let old = &mut [0; PIECE_FRAMES][..span];
                    read(ring, old_at, old);
                    for (at, (new, old)) in channel.iter_mut().zip(old).enumerate() {
                        let old = f32::from(*old);
                        *new = nearest_i16(
                            old + (f32::from(*new) - old) * self.crossfade.eased_after(at),
                        );
                    }
                }
            }
            self.crossfade.advance(span);
            self.write_at = (self.write_at + span) % RING_FRAMES;
            done += span;
        }
    }
}

fn read(ring: &[i16], at: usize, into: &mut [i16]) {
    let (before_wrap, after_wrap) = into.split_at_mut(into.len().min(RING_FRAMES - at));
    before_wrap.copy_from_slice(&ring[at..][..before_wrap.len()]);
    after_wrap.copy_from_slice(&ring[..after_wrap.len()]);
}
