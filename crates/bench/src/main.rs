//! Times the built plugins and program, and prints Markdown tables. `docs/speed.md` has the method.

mod callbacks;
mod chip;
mod encoder;
mod inputs;
mod instances;
mod plugins;
mod program;
mod ruler;
mod workload;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use cpu_time::ThreadTime;
use spume_host::Library;

use ruler::Ruler;

#[derive(Parser)]
struct Args {
    #[arg(long)]
    clap: PathBuf,
    #[arg(long)]
    program: PathBuf,
    /// One a process, so that none finds the factory bank already prepared by another
    section: Section,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    Instances,
    Chip,
    Plugins,
    Callbacks,
    Program,
    Encoder,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let library = Library::open(&args.clap)?;
    match args.section {
        Section::Instances => instances::run(&library),
        Section::Chip => chip::run(Ruler::measure()?),
        Section::Plugins => plugins::run(&library, Ruler::measure()?),
        Section::Callbacks => callbacks::run(&library),
        Section::Program => program::run(&args.program),
        Section::Encoder => encoder::run(),
    }
}

/// Other work on the machine only ever adds time, so every figure is the least of so many runs.
const RUNS: usize = 7;

fn least(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| Ok(least.min(measure()?)))
}

fn cpu_ns(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = ThreadTime::now();
    work()?;
    Ok(start.elapsed().as_nanos() as f64)
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// A table's last cell.
fn verdict(target: &str, met: bool) -> String {
    if met { target.into() } else { format!("{target}, **missed**") }
}
