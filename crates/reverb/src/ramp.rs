//! A straight glide from one value to another, counted in frames so that no cut of the blocks moves it.

#[derive(Clone, Copy)]
pub struct Ramp {
    target: f32,
    step: f32,
    frames_left: usize,
}

impl Ramp {
    pub const fn at(value: f32) -> Self {
        Self { target: value, step: 0.0, frames_left: 0 }
    }

    pub fn glide_to(&mut self, target: f32, frames: usize) {
        if target != self.target {
            *self =
                Self { target, step: (target - self.value()) / frames as f32, frames_left: frames };
        }
    }

    pub fn frames_left(&self) -> usize {
        self.frames_left
    }

    pub fn rests_at(&self, value: f32) -> bool {
        self.frames_left == 0 && self.target == value
    }

    #[inline(always)]
    pub fn value(&self) -> f32 {
        self.value_after(0)
    }

    #[inline(always)]
    pub fn value_after(&self, frames: usize) -> f32 {
        self.target - self.step * (self.frames_left as i32 - frames as i32).max(0) as f32
    }

    /// For a ramp between 0 and 1: the same fade without corners.
    #[inline(always)]
    pub fn eased_after(&self, frames: usize) -> f32 {
        let value = self.value_after(frames);
        value * value * (3.0 - 2.0 * value)
    }

    pub fn advance(&mut self, frames: usize) {
        self.frames_left = self.frames_left.saturating_sub(frames);
    }

    /// Uses a ramp between 0 and 1 as a fade on both channels, and advances it.
    #[inline(always)]
    pub fn fade(&mut self, channels: [&mut [i16]; 2]) {
        let frames = channels[0].len();
        if !self.rests_at(1.0) {
            for channel in channels {
                for (at, sample) in channel.iter_mut().enumerate() {
                    *sample = nearest_i16(f32::from(*sample) * self.eased_after(at));
                }
            }
        }
        self.advance(frames);
    }
}

/// Rounds and saturates. Unlike a cast, this vectorises: the sum leaves the integer in the low bits.
#[inline(always)]
pub fn nearest_i16(value: f32) -> i16 {
    (value.clamp(-32768.0, 32767.0) + 12_582_912.0).to_bits() as i16
}
