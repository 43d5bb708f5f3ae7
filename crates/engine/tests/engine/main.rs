//! The instrument through its public API. Every call that the audio thread would make is checked
//! for allocation: see `rig`.

mod controllers;
mod handover;
mod host;
mod notes;
mod properties;
mod rig;
mod songs;
mod tones;
mod vectors;
