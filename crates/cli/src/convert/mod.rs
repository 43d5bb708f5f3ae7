//! `spume convert`

mod remake;
mod select;

use std::path::PathBuf;

use anyhow::{Context, Result};
use spume_bank::SAMPLE_RATES_HZ;
use spume_bank::export::{self, Format};
use spume_bank::file::{self, Batch};

use crate::import_options::ImportArgs;
use crate::output::note;
use remake::Product;

#[derive(clap::Args)]
pub struct Args {
    /// Anything that `spume info` lists, or audio, a folder, an SF2 or an SFZ to import
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Ends in .wav, .vag, .vab, .vh, .sfz, .spume or .mid
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Which item, as `spume info` numbers them [default: the first that OUT can hold]
    #[arg(long, value_name = "N")]
    item: Option<usize>,
    /// One sample of a bank, counted from 1
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Resample. XA at 44100 goes through the console's own filter
    #[arg(long, value_name = "HZ", value_parser = rate_hz)]
    rate: Option<u32>,
    /// A second mono file, to be the right channel
    #[arg(long, value_name = "FILE")]
    right: Option<PathBuf>,
    /// The rate that a sample really has, for raw ADPCM or a wrong header. Nothing is resampled
    #[arg(long, value_name = "HZ", value_parser = rate_hz)]
    source_rate: Option<u32>,
    /// Where a sample that repeats without marking a start repeats from: a multiple of 28
    #[arg(long, value_name = "FRAME")]
    repeat_from: Option<usize>,
    #[command(flatten)]
    import: ImportArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let format = Format::of(&args.output)?;
    let inputs: Vec<_> = [&args.input].into_iter().chain(&args.right).collect();
    // The batch checks too, but only after an import that may be slow.
    file::spare_inputs(&args.output, &inputs)?;
    let (item, options) = select::select(args, format)?;
    let product =
        remake::remake(item, options, format).with_context(|| args.input.display().to_string())?;
    let mut batch = Batch::sparing(&inputs);
    match product {
        Product::Item(item, options) => {
            for text in export::add(&mut batch, &item, &args.output, options)? {
                note(format_args!("{}: {text}", args.output.display()));
            }
        }
        Product::Pcm { channels, rate_hz, sampler } => batch.add(&args.output, |out| {
            spume_bank::wav::write(out, rate_hz, &channels, sampler.as_ref())
        })?,
    }
    batch.commit()?;
    Ok(())
}

fn rate_hz(text: &str) -> Result<u32> {
    let (low, high) = SAMPLE_RATES_HZ.into_inner();
    let rate_hz = text.parse().ok().filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz));
    rate_hz.with_context(|| format!("expected a whole number of Hz from {low} to {high}"))
}
