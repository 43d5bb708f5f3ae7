//! Everything between a bank with MIDI, and samples at the host's rate.
//!
//! An [`Instrument`] belongs to the audio thread, where it never allocates, frees or locks. Every
//! other thread reaches it through its [`Remote`]. Inside it the console runs at 44.1 kHz: the
//! driver turns events into the chip's registers, by Sony's [`formulas`].

#![forbid(unsafe_code)]

mod cd;
mod console;
mod driver;
mod event;
mod factory;
pub mod formulas;
mod instrument;
mod loan;
mod prepared;
mod remote;
mod sequencer;
mod settings;
mod snapshot;
mod wanted;

pub use cd::Clip;
pub use event::Event;
pub use factory::factory_bank;
pub use instrument::{Instrument, RateError};
pub use prepared::PreparedBank;
pub use remote::Remote;
pub use settings::{EnvelopeOffsets, Settings};
pub use snapshot::{Snapshot, SongPosition, Source, VoiceSnapshot};
pub use wanted::wanted_programs;

pub const PARTS: usize = spume_bank::song::CHANNELS;
/// Part 10, counted from 0.
pub const KIT_PART: u8 = 9;
