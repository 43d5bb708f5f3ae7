//! Everything around the chip's reverb.
//!
//! [`Settings`] says what the reverb should be, and turns that into registers. A [`Controller`]
//! drives the chip's reverb from it, for the instrument and the effect alike.

mod controller;
mod echo;
mod ramp;
mod settings;
mod shaping;
mod taps;

pub use controller::Controller;
pub use echo::{Echo, TempoSync};
pub use settings::Settings;
pub use shaping::Shaping;
pub use spume_spu::reverb::{Mode, Model, Register, Registers};
