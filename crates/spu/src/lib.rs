//! The PlayStation's sound chip (SPU): integers at 44.1 kHz. It knows no files, MIDI or host.

#![forbid(unsafe_code)]

pub mod adpcm;
mod adsr;

pub use adsr::{Adsr, Slope};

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
