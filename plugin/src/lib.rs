//! Spume's plugins: parameters, saved state, host glue and editors. The sound is the engine's.

pub mod editor;
mod effect;
mod instrument;
mod meters;
mod notes;
pub mod params;
mod shared;
mod state;

use nice_plug::prelude::*;
use spume_bank::fault;

pub use effect::SpumeReverb;
pub use instrument::Spume;
pub use meters::Meters;
pub use shared::Shared;

// Hosts that load one plugin from a bundle take the first.
nice_export_clap!(Spume, SpumeReverb);
nice_export_vst3!(Spume, SpumeReverb);
