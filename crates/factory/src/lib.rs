//! Builds the factory bank from its recipes and the demo song from its score.
//!
//! The plugin and the program embed the results and do not depend on this crate.

#![forbid(unsafe_code)]

mod curve;
mod dice;
mod envelope;
mod layer;
mod level;
mod model;
mod recipes;
pub mod score;
mod sound;
mod spectrum;
mod take;
mod units;
mod zones;

use std::path::{Path, PathBuf};

pub use level::loudness_lufs;
pub use recipes::{ProgramRecipe, Recipes};
pub use units::key_hz;

/// A file or folder in the repository's `presets`.
pub fn preset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../presets").join(name)
}
