//! Spume's plugins: parameters, saved state, host glue and editors. The sound is the engine's.

pub mod editor;
mod fault;
mod instrument;
mod notes;
pub mod params;
mod shared;
mod state;

use nice_plug::prelude::*;

pub use instrument::Spume;
pub use shared::Shared;

// Hosts that load one plugin from a bundle take the first.
nice_export_clap!(Spume);
nice_export_vst3!(Spume);
