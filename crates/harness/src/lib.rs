//! One function for each reader, shared by the fuzzers in `fuzz/` and by this crate's tests.
//!
//! Each takes any bytes, uses whatever the reader accepts as the product would, and returns whether
//! it accepted them. A fault is a panic.

mod checksums;
mod exercise;
mod files;
#[cfg(feature = "plugin")]
mod state;
mod text;

pub use files::*;
#[cfg(feature = "plugin")]
pub use state::state;
pub use text::{preset, registers, trace};
