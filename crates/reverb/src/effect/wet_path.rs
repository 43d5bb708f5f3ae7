//! From the host's rate through the chip's reverb and back.

use super::pre_delay::{LONGEST_FRAMES, PreDelay};
use crate::Controller;
use crate::ramp::nearest_i16;
use spume_resample::{CHIP_RATE, ToChip, ToHost};
use spume_spu::reverb::Reverb;

/// The most frames at a time, at either rate.
pub const PIECE_FRAMES: usize = 256;

pub struct WetPath {
    /// The signal at the host's rate: the input before [`Self::process`], and the reverb after it.
    pub host: [[f32; PIECE_FRAMES]; 2],
    pub pre_delay: PreDelay,
    pub controller: Controller,
    reverb: Reverb,
    to_chip: ToChip,
    to_host: ToHost,
    chip: [[f32; PIECE_FRAMES]; 2],
    send: [[i16; PIECE_FRAMES]; 2],
    wet: [[i16; PIECE_FRAMES]; 2],
    piece_frames: usize,
    /// Chip frames since the input's filter was last seen to hold anything.
    unfed_frames: usize,
    /// Nothing but zeros is left anywhere, so that skipping is the same as processing silence.
    is_idle: bool,
}

impl WetPath {
    pub fn new(host_rate: u32) -> Self {
        Self {
            host: [[0.0; PIECE_FRAMES]; 2],
            pre_delay: PreDelay::new(),
            controller: Controller::new(),
            reverb: Reverb::new(),
            to_chip: ToChip::new(host_rate),
            to_host: ToHost::new(host_rate),
            chip: [[0.0; PIECE_FRAMES]; 2],
            send: [[0; PIECE_FRAMES]; 2],
            wet: [[0; PIECE_FRAMES]; 2],
            piece_frames: PIECE_FRAMES * host_rate.min(CHIP_RATE) as usize / CHIP_RATE as usize,
            unfed_frames: 0,
            is_idle: true,
        }
    }

    pub fn reset(&mut self) {
        self.pre_delay.reset();
        self.controller.reset(&mut self.reverb);
        self.to_chip.reset();
        self.to_host.reset();
        self.is_idle = true;
    }

    pub fn clear(&mut self) {
        self.pre_delay.clear();
        self.controller.clear();
    }

    pub fn latency(&self) -> usize {
        self.to_chip.latency() + self.to_host.latency()
    }

    /// The most host frames that one call takes.
    pub fn piece_frames(&self) -> usize {
        self.piece_frames
    }

    pub fn is_idle(&self) -> bool {
        self.is_idle
    }

    #[inline(always)]
    pub fn skip(&mut self, host_frames: usize) {
        let chip_frames = self.to_host.skip(host_frames);
        self.to_chip.skip(host_frames);
        self.pre_delay.skip(chip_frames);
        self.controller.skip(chip_frames);
    }

    /// Works on the start of `host`. `is_fed` tells whether that holds anything but zeros.
    #[inline(always)]
    pub fn process(&mut self, host_frames: usize, is_fed: bool) {
        if self.is_idle && !is_fed {
            return self.skip(host_frames);
        }
        let was_silent = !is_fed && self.to_chip.is_silent();
        let frames = self.to_chip.chip_frames(host_frames);
        self.to_chip.process(first(&self.host, host_frames), first_mut(&mut self.chip, frames));
        for (send, chip) in self.send.iter_mut().zip(&self.chip) {
            // Whole vectors cost less than a ragged end.
            for (send, chip) in send.iter_mut().zip(chip).take(frames.next_multiple_of(32)) {
                *send = nearest_i16(chip * 32768.0);
            }
        }
        self.pre_delay.process(first_mut(&mut self.send, frames));
        self.controller.render(
            &mut self.reverb,
            first(&self.send, frames),
            first_mut(&mut self.wet, frames),
        );
        self.to_host.process(first(&self.wet, frames), first_mut(&mut self.host, host_frames));

        self.unfed_frames = if was_silent { self.unfed_frames.saturating_add(frames) } else { 0 };
        self.is_idle = self.unfed_frames > LONGEST_FRAMES
            && self.controller.is_asleep()
            && self.to_host.is_silent();
    }
}

#[inline(always)]
fn first<T>(channels: &[[T; PIECE_FRAMES]; 2], frames: usize) -> [&[T]; 2] {
    [&channels[0][..frames], &channels[1][..frames]]
}

#[inline(always)]
fn first_mut<T>(channels: &mut [[T; PIECE_FRAMES]; 2], frames: usize) -> [&mut [T]; 2] {
    let [left, right] = channels;
    [&mut left[..frames], &mut right[..frames]]
}
