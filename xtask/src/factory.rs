//! `cargo xtask factory`

use std::process::Command;

use anyhow::Result;

/// The synthesis is a program of its own, so that the other tasks need not compile it.
pub fn run() -> Result<()> {
    crate::run(Command::new(env!("CARGO")).args(["run", "--package", "spume-factory"]))
}
