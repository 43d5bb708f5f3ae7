//! Everything around the chip's reverb.
//!
//! [`Settings`] says what the reverb should be, and turns that into registers. A [`Controller`]
//! drives the chip's reverb from it, for the instrument and the effect alike.
//! [`Effect`] puts that on a track. [`Preset`], [`Table`] and [`Quantity`] are its forms as text.

mod controller;
mod echo;
mod effect;
mod plot;
mod preset;
mod ramp;
mod settings;
mod shaping;
mod table;
mod taps;
mod value;

pub use controller::Controller;
pub use echo::{Echo, TempoSync};
pub use effect::{Effect, Levels, Mix};
pub use plot::TailPlot;
pub use preset::{MODELS, Preset, PresetError, choose, model_name, scaled};
pub use ramp::{Ramp, nearest_i16};
pub use settings::Settings;
pub use shaping::Shaping;
pub use spume_resample::{CHIP_RATE, HOST_RATES};
pub use spume_spu::reverb::{Mode, Model, Register, Registers};
pub use table::{Table, TableError, TableStyle};
pub use value::Quantity;
