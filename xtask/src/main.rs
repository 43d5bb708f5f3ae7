//! `cargo xtask`: the project's chores. Each runs in the workspace's root.

mod bench;
mod bundle;
mod demo;
mod factory;
mod hosts;
mod install;
mod licences;
mod package;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use bundle::Build;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", about)]
enum Task {
    /// Build Spume.clap, Spume.vst3 and the spume program into target/bundled
    Bundle(Build),
    /// Build the bundles and put them in your plugin folders
    Install(Build),
    /// Build everything, and play the demo song through the CLAP file into a WAV
    Demo(demo::Demo),
    /// Time a release build against FluidSynth and ffmpeg (see docs/speed.md)
    Bench(bench::Bench),
    /// Rebuild the factory bank and the demo song from their sources in presets
    Factory,
    /// Check the built plugins in real hosts (needs Python; .ci/setup lists the rest)
    Hosts(hosts::Hosts),
    /// Make one archive of the bundles, the program, the presets, the manual and the licences
    Package(Build),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let invoked_in = std::env::current_dir()?;
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    match task {
        Task::Bundle(build) => build.run().map(drop),
        Task::Install(build) => install::run(&build.run()?),
        Task::Demo(demo) => demo.run(&invoked_in),
        Task::Package(build) => package::run(&build).map(drop),
        Task::Bench(bench) => bench.run(),
        Task::Factory => factory::run(),
        Task::Hosts(hosts) => hosts.run(),
    }
}

fn target_folder() -> Result<PathBuf> {
    Ok(cargo_metadata::MetadataCommand::new().no_deps().exec()?.target_directory.into())
}

/// Runs a program to its end, and fails if it does.
fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
