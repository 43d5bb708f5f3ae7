//! Finds what `convert` is to write, and loads it with its ADPCM as it is.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use spume_bank::export::Format;
use spume_bank::{Bank, Content, FIRST_KIT, InFile, Item, Sample, counted, file};
use spume_library::{Entry, Options};
use spume_spu::adpcm::BLOCK_SAMPLES;

use super::Args;
use crate::input::{self, Input};
use crate::output::note;

/// The item, and the options that loading it has not used up.
pub fn select(args: &Args, format: Format) -> Result<(Item, Options)> {
    let input = Input::open(&args.input)?;
    let path = args.input.display();
    let wants_bank = format.holds_a_bank() || args.sample.is_some();
    let is_sound = |entry: &Entry| !entry.is_bank() && !entry.is_song();
    let suits = |entry: &Entry| match format {
        Format::Midi => entry.is_song(),
        _ if wants_bank => entry.is_bank(),
        _ => is_sound(entry),
    };
    let main_song = input.library.main_song.filter(|_| format == Format::Midi);
    let entry = input.choose(args.item.or(main_song), suits)?;
    let suiting = input.entries().iter().filter(|entry| suits(entry)).count();
    let sounds: Vec<_> = input.entries().iter().filter(|entry| is_sound(entry)).collect();
    let mut options = args.import.options(args.rate);

    let is_chosen = args.item.or(args.sample).is_some() || args.right.is_some();
    if wants_bank && !is_chosen && suiting == 0 && sounds.len() > 1 {
        return Ok((gather(&sounds, args, format)?, options));
    }
    let mut item = if entry.format != spume_library::Format::Imported {
        input::load(entry, &Options::default())?
    } else if wants_bank && args.right.is_none() {
        let bank = input::load_bank(entry, &std::mem::take(&mut options))?;
        Item::new(&entry.name, Content::Bank(bank))
    } else {
        input::load(entry, &std::mem::take(&mut options))?
    };
    if args.item.is_none() && suiting > 1 {
        note(format_args!(
            "{path}: took {} of {suiting} that suit; --item takes another",
            entry.name
        ));
    }
    if let Some(right) = &args.right {
        join(&mut item, right, &args.import.options(args.rate))?;
    }
    Ok((narrow(item, args, format).with_context(|| path.to_string())?, options))
}

/// Loose samples and streams, such as a lone VB's, as a program each.
fn gather(sounds: &[&Entry], args: &Args, format: Format) -> Result<Item> {
    let (path, count) = (args.input.display(), sounds.len());
    ensure!(
        count <= FIRST_KIT.into(),
        "{path}: {count} sounds, and a bank has {FIRST_KIT} programs; choose one with --item"
    );
    let mut bank = Bank::new(file::stem(&args.input));
    for (number, entry) in (0..).zip(sounds) {
        let item = narrow(input::load(entry, &Options::default())?, args, format);
        bank.add_as_program(number, item.with_context(|| path.to_string())?)?;
        bank.validate().in_file(&args.input)?;
    }
    Ok(Item::new(bank.name.clone(), Content::Bank(bank)))
}

fn join(left: &mut Item, right_path: &Path, options: &Options) -> Result<()> {
    let right = input::load(Input::open(right_path)?.choose(None, |_| true)?, options)?;
    match (&mut left.content, right.content) {
        (Content::Sample(left), Content::Sample(right))
            if left.len() == 1 && right.len() == 1 && left[0].rate_hz == right[0].rate_hz =>
        {
            left.extend(right);
            Ok(())
        }
        _ => bail!("{}: --right joins two mono samples of one rate", right_path.display()),
    }
}

fn narrow(mut item: Item, args: &Args, format: Format) -> Result<Item> {
    if let Some(number) = args.sample {
        let Content::Bank(bank) = &item.content else { bail!("--sample needs a bank") };
        let count = counted(bank.samples.len(), "sample");
        let sample = bank.samples.get(number.wrapping_sub(1));
        let sample = sample
            .with_context(|| format!("there is no sample {number}; it has {count}, from 1"))?;
        item = Item::new(
            &sample.name,
            Content::Sample(vec![Sample { recording: None, ..Sample::clone(sample) }]),
        );
    }
    match &mut item.content {
        Content::Sample(channels) => {
            channels.iter_mut().try_for_each(|sample| relabel(sample, args))?
        }
        Content::Bank(bank)
            if bank.samples.len() > 1 && matches!(format, Format::Wav | Format::Vag) =>
        {
            let count = bank.samples.len();
            bail!("a bank of {count} samples; choose one with --sample, or use `spume extract`")
        }
        _ => ensure!(
            args.source_rate.is_none() && args.repeat_from.is_none(),
            "--source-rate and --repeat-from need a sample"
        ),
    }
    Ok(item)
}

fn relabel(sample: &mut Sample, args: &Args) -> Result<()> {
    if let Some(rate_hz) = args.source_rate {
        // A guess was heard at the old rate, and the pitch moves with it.
        if let Some(root) = sample.root.as_mut().filter(|root| root.guessed) {
            root.key += 12.0 * (f64::from(rate_hz) / f64::from(sample.rate_hz)).log2();
        }
        sample.rate_hz = rate_hz;
    }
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
