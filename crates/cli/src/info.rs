//! `spume info`

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use spume_bank::{Bank, Sound, Span, Summary, Tone, one_line};
use spume_library::{Entry, Format, Notice, Options};

use crate::input::{self, Input};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Only this item, and for a bank its programs, tones and samples
    #[arg(long, value_name = "N")]
    item: Option<usize>,
    /// Print {"items": [...]} for a script to read
    #[arg(long, conflicts_with = "item")]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    items: Vec<Row<'a>>,
    notices: &'a [Notice],
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    #[serde(flatten)]
    summary: &'a Summary,
    format: Format,
    file: String,
    offset: u64,
    /// A song's likeliest bank, by its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    bank: Option<usize>,
    /// The other files that hold the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    copies: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    tags: BTreeMap<String, String>,
}

pub fn run(args: &Args) -> Result<()> {
    let input = Input::open(&args.file)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if let Some(index) = args.item {
        let entry = input.choose(args.item, |_| true)?;
        let bank =
            entry.is_bank().then(|| input::load_bank(entry, &Options::default())).transpose()?;
        write_row(&mut out, index, entry)?;
        bank.iter().try_for_each(|bank| write_bank(&mut out, bank))?;
    } else if args.json {
        let items = input.entries().iter().map(row).collect();
        let listing = Listing { items, notices: &input.library.notices };
        writeln!(out, "{}", serde_json::to_string_pretty(&listing)?)?;
    } else {
        for (index, entry) in input.entries().iter().enumerate() {
            write_row(&mut out, index, entry)?;
        }
    }
    Ok(out.flush()?)
}

fn row(entry: &Entry) -> Row<'_> {
    let Entry { name, summary, format, place, bank, .. } = entry;
    Row {
        name,
        summary,
        format: *format,
        file: place.to_string(),
        offset: place.offset,
        bank: *bank,
        copies: entry.copies.iter().map(ToString::to_string).collect(),
        tags: entry.tags.iter().cloned().collect(),
    }
}

fn write_row(out: &mut impl Write, index: usize, entry: &Entry) -> io::Result<()> {
    let Entry { name, summary, place, .. } = entry;
    write!(out, "{index:>3}  {:<6}  {}: {summary}", summary.kind(), one_line(name))?;
    if entry.format == Format::Headerless {
        write!(out, " (no header, so its rate and root are guesses)")?;
    }
    if let Some(bank) = entry.bank {
        write!(out, ", for bank {bank}")?;
    }
    if let [_, inside @ ..] = &place.path[..]
        && !inside.is_empty()
    {
        write!(out, "  [{}]", one_line(inside.join("/")))?;
    }
    writeln!(out)
}

fn write_bank(out: &mut impl Write, bank: &Bank) -> io::Result<()> {
    writeln!(out, "\nPrograms")?;
    for (number, program) in &bank.programs {
        let name = one_line(&program.name);
        writeln!(out, "{number:>3}  {name}: volume {}, pan {}", program.volume, program.pan)?;
        program.tones.iter().try_for_each(|tone| write_tone(out, tone))?;
    }
    writeln!(out, "\nSamples")?;
    for (number, sample) in (1..).zip(&bank.samples) {
        let summary = Summary::of_channels(std::slice::from_ref(sample));
        let root = sample.root.map_or(String::new(), |root| {
            format!(", root {:.2}{}", root.key, if root.guessed { " (a guess)" } else { "" })
        });
        writeln!(out, "{number:>3}  {}: {summary}{root}", one_line(&sample.name))?;
    }
    Ok(())
}

fn write_tone(out: &mut impl Write, tone: &Tone) -> io::Result<()> {
    let sound = match tone.sound {
        Sound::Sample(index) => format!("sample {}", index + 1),
        Sound::Stream(index) => format!("stream {}", index + 1),
        Sound::Noise { .. } => "noise".into(),
    };
    let Tone { keys, velocities, tuning, volume, pan, adsr, .. } = tone;
    write!(out, "       {sound}: keys {}-{}, ", keys.low, keys.high)?;
    if *velocities != Span::ALL {
        write!(out, "velocities {}-{}, ", velocities.low, velocities.high)?;
    }
    write!(out, "centre {}, shift {}, volume {volume}, pan {pan}, ", tuning.centre, tuning.shift)?;
    let reverb = if tone.reverb { ", reverb" } else { "" };
    writeln!(out, "ADSR {:04X} {:04X}{reverb}", adsr.adsr1, adsr.adsr2)
}
