//! `spume trace`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use spume_bank::file;
use spume_bank::text::text_of;
use spume_spu::RATE_HZ;
use spume_spu::trace::Trace;

use crate::output::WavOutput;

const MAX_TEXT_BYTES: usize = 32 << 20;
/// A CD input as long as the longest trace.
const MAX_INPUT_BYTES: usize = 304 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Register writes and runs, one a line
    trace: PathBuf,
    /// The WAV file to write
    #[arg(short, long)]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let text = file::read(&args.trace, MAX_TEXT_BYTES)?;
    let text = text_of(&text).replace("\r\n", "\n").replace('\r', "\n");
    let mut inputs = vec![args.trace.clone()];
    let load = |name: &str| {
        let path = args.trace.with_file_name("").join(name);
        let bytes =
            file::read(&path, MAX_INPUT_BYTES).map_err(|e| std::io::Error::other(e.cause()));
        inputs.push(path);
        bytes
    };
    let trace = Trace::parse(&text, load).with_context(|| args.trace.display().to_string())?;
    ensure!(trace.frames() > 0, "{}: it has no `run`, so nothing to render", args.trace.display());
    let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
    let mut wav = WavOutput::create(&args.output, &inputs, RATE_HZ, 2)?;
    wav.write(&trace.render())?;
    wav.finish()
}
