//! `spume extract`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use spume_bank::export::{self, Format, Options, SAMPLES_FOLDER};
use spume_bank::file::{Batch, Names};
use spume_bank::{Content, Item, counted};
use spume_library::Progress;

use crate::input::{self, Input};
use crate::output::note;
use crate::progress::with_progress;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// The folder to write into. It is made if missing, and nothing in it is replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The format of samples
    #[arg(long, value_enum, ignore_case = true, default_value = "wav")]
    samples: SampleFormat,
    /// The format of banks
    #[arg(long, value_enum, ignore_case = true, default_value = "spume")]
    banks: BankFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum SampleFormat {
    Wav,
    Vag,
}

#[derive(Clone, Copy, ValueEnum)]
enum BankFormat {
    Spume,
    Vab,
    Vh,
    Sfz,
}

pub fn run(args: &Args) -> Result<()> {
    let input = Input::open(&args.file)?;
    let mut batch = Batch::sparing(&[&args.file]);
    batch.add_folder(&args.output)?;
    let mut names = Names::in_folder(&args.output);
    let mut faults = Vec::new();
    with_progress("Extracting", |progress| -> Result<()> {
        progress.add_work(input.entries().len() as u64);
        for entry in input.entries() {
            match entry.load(&Default::default(), &Progress::default()) {
                Ok(loaded) => add(&mut batch, &mut names, &input::noted(entry, loaded), args)?,
                Err(fault) => faults.push(fault),
            }
            progress.advance(1);
        }
        Ok(())
    })?;
    // One bad item does not cost the user the rest of a disc.
    if faults.len() == input.entries().len() {
        return Err(faults.swap_remove(0).into());
    }
    faults.iter().for_each(|fault| note(format_args!("left out {fault}")));
    let files = batch.commit()?;
    writeln!(io::stdout(), "{} in {}", counted(files.len(), "file"), args.output.display())?;
    Ok(())
}

fn add(batch: &mut Batch, names: &mut Names, item: &Item, args: &Args) -> Result<()> {
    let sample_format = match args.samples {
        SampleFormat::Wav => Format::Wav,
        SampleFormat::Vag => Format::Vag,
    };
    let format = match (&item.content, args.banks) {
        (Content::Sample(_), _) => sample_format,
        (Content::Stream(_), _) => Format::Wav,
        (Content::Song(_), _) => Format::Midi,
        (Content::Bank(_), BankFormat::Spume) => Format::Spume,
        (Content::Bank(_), BankFormat::Vab) => Format::Vab,
        (Content::Bank(_), BankFormat::Vh) => Format::VhVb,
        (Content::Bank(_), BankFormat::Sfz) => Format::Sfz,
    };
    let mut endings: Vec<_> =
        format.extensions().iter().map(|ending| format!(".{ending}")).collect();
    endings.extend(format.holds_a_bank().then(|| SAMPLES_FOLDER.into()));
    let stem = names.claim(&item.name, &endings);
    let path = args.output.join(format!("{stem}{}", endings[0]));
    for text in export::add(batch, item, &path, Options::default())? {
        note(format_args!("{}: {text}", path.display()));
    }
    // An SFZ brings its own.
    if let (Content::Bank(bank), false) = (&item.content, format == Format::Sfz) {
        export::add_samples(batch, bank, &args.output.join(stem + SAMPLES_FOLDER), sample_format)?;
    }
    Ok(())
}
