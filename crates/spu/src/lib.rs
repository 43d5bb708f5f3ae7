//! The PlayStation's sound chip (SPU): integers at 44.1 kHz. It knows no files, MIDI or host.
//!
//! [`Spu`] renders blocks of any length, and how a span is cut into blocks changes nothing.
//! Only [`Spu::new`], [`Wave::prepare`] and [`trace`] allocate.

#![forbid(unsafe_code)]

pub mod adpcm;
mod adsr;
mod block;
mod bus;
mod chip;
mod envelope;
mod gauss;
mod noise;
mod ramp;
pub mod reverb;
mod simd;
pub mod trace;
mod voice;
mod volume;
mod wave;

pub use adsr::{Adsr, Slope};
pub use chip::{CdInput, Spu};
pub use envelope::{Envelope, Phase};
pub use gauss::WEIGHTS as GAUSS_WEIGHTS;
pub use reverb::Reverb;
pub use simd::simd_levels;
pub use voice::{KEY_ON_FRAMES, Voice};
pub use volume::Volume;
pub use wave::{MUTE_LEAD_SAMPLES, Wave};

/// The only rate at which the chip runs.
pub const RATE_HZ: u32 = 44_100;
pub const VOICES: usize = 24;
/// The console's sound RAM, which samples share with the reverb's work area.
pub const RAM_BYTES: usize = 0x8_0000;
/// The pitch register that plays a sample at [`RATE_HZ`].
pub const PITCH_UNITY: u16 = 0x1000;
/// Higher pitch registers play as this one.
pub const PITCH_LIMIT: u16 = 0x3FFF;

#[inline(always)]
fn saturate(value: i32) -> i32 {
    value.clamp(i16::MIN.into(), i16::MAX.into())
}
