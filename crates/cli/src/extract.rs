//! `spume extract`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use spume_bank::export::{self, Format, Options, SAMPLES_FOLDER};
use spume_bank::file::{Batch, Names};
use spume_bank::{Content, Item, counted};

use crate::{input, output};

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
    let items = input::open(&args.file)?;
    let mut batch = Batch::sparing(&[&args.file]);
    batch.add_folder(&args.output)?;
    let mut names = Names::in_folder(&args.output);
    let mut notes = Vec::new();
    for item in &items {
        notes.extend(add(&mut batch, &mut names, item, args)?);
    }
    let files = batch.commit()?;
    notes.iter().for_each(output::note);
    writeln!(io::stdout(), "{} in {}", counted(files.len(), "file"), args.output.display())?;
    Ok(())
}

/// Gives notes on what the formats could not carry.
fn add(batch: &mut Batch, names: &mut Names, item: &Item, args: &Args) -> Result<Vec<String>> {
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
    let notes = export::add(batch, item, &path, Options::default())?;
    // An SFZ brings its own.
    if let (Content::Bank(bank), false) = (&item.content, format == Format::Sfz) {
        export::add_samples(batch, bank, &args.output.join(stem + SAMPLES_FOLDER), sample_format)?;
    }
    Ok(notes.into_iter().map(|note| format!("{}: {note}", path.display())).collect())
}
