//! `spume convert`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use spume_bank::export::{self, Format};
use spume_bank::file::Batch;
use spume_bank::{Content, Item, SAMPLE_RATES_HZ, Sample, Summary, counted};
use spume_spu::RATE_HZ;
use spume_spu::adpcm::BLOCK_SAMPLES;

use crate::{input, output};

#[derive(clap::Args)]
pub struct Args {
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
}

pub fn run(args: &Args) -> Result<()> {
    let format = Format::of(&args.output)?;
    let suits: fn(&Item) -> bool = match format {
        Format::Midi => |item| matches!(item.summary(), Summary::Song { .. }),
        _ if format.holds_a_bank() || args.sample.is_some() => {
            |item| matches!(item.content, Content::Bank(_))
        }
        _ => |item| matches!(item.content, Content::Sample(_) | Content::Stream(_)),
    };
    let mut item = input::open_item(&args.input, args.item, suits)?;
    if let Some(right) = &args.right {
        item = join(item, right)?;
    }
    let named = || args.input.display().to_string();
    let item = adjust(item, args, format).with_context(named)?;
    let options = export::Options { console_filter: args.rate == Some(RATE_HZ) };
    let inputs: Vec<_> = [&args.input].into_iter().chain(&args.right).collect();
    let mut batch = Batch::sparing(&inputs);
    let notes = export::add(&mut batch, &item, &args.output, options)?;
    batch.commit()?;
    notes.iter().for_each(|note| output::note(format_args!("{}: {note}", args.output.display())));
    Ok(())
}

fn rate_hz(text: &str) -> Result<u32> {
    let (low, high) = SAMPLE_RATES_HZ.into_inner();
    let rate_hz = text.parse().ok().filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz));
    rate_hz.with_context(|| format!("expected a whole number of Hz from {low} to {high}"))
}

fn join(mut left: Item, right_path: &Path) -> Result<Item> {
    let right = input::open_item(right_path, None, |_| true)?;
    match (&mut left.content, right.content) {
        (Content::Sample(left), Content::Sample(right))
            if left.len() == 1 && right.len() == 1 && left[0].rate_hz == right[0].rate_hz =>
        {
            left.extend(right);
        }
        _ => bail!("{}: --right joins two mono samples of one rate", right_path.display()),
    }
    Ok(left)
}

fn adjust(mut item: Item, args: &Args, format: Format) -> Result<Item> {
    if let Some(number) = args.sample {
        let Content::Bank(bank) = &item.content else { bail!("--sample needs a bank") };
        let count = counted(bank.samples.len(), "sample");
        let sample = bank.samples.get(number.wrapping_sub(1));
        let sample = sample
            .with_context(|| format!("there is no sample {number}; it has {count}, from 1"))?;
        item = Item::new(&sample.name, Content::Sample(vec![Sample::clone(sample)]));
    }
    match &mut item.content {
        Content::Sample(channels) => {
            channels.iter_mut().try_for_each(|sample| relabel(sample, args))?
        }
        _ if args.source_rate.is_some() || args.repeat_from.is_some() => {
            bail!("--source-rate and --repeat-from need a sample")
        }
        Content::Bank(bank)
            if bank.samples.len() > 1 && matches!(format, Format::Wav | Format::Vag) =>
        {
            let count = bank.samples.len();
            bail!("a bank of {count} samples; choose one with --sample, or use `spume extract`")
        }
        _ => {}
    }
    Ok(item)
}

fn relabel(sample: &mut Sample, args: &Args) -> Result<()> {
    sample.rate_hz = args.source_rate.unwrap_or(sample.rate_hz);
    if let Some(frame) = args.repeat_from {
        ensure!(sample.loop_start().is_some(), "the sample does not repeat");
        let frames = sample.frames();
        ensure!(
            frame.is_multiple_of(BLOCK_SAMPLES) && frame < frames,
            "--repeat-from takes a multiple of {BLOCK_SAMPLES} below the sample's {frames} frames"
        );
        sample.repeat_block = frame / BLOCK_SAMPLES;
        ensure!(sample.loop_start() == Some(frame), "the sample marks its own loop start");
    }
    Ok(())
}
