//! `spume info`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use spume_bank::{Bank, Content, Sound, Summary, Tone, one_line};

use crate::input;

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
struct Listing {
    items: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(flatten)]
    summary: Summary,
}

pub fn run(args: &Args) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if let Some(index) = args.item {
        let item = input::open_item(&args.file, args.item, |_| true)?;
        write_row(&mut out, index, &item.name, &item.summary())?;
        if let Content::Bank(bank) = &item.content {
            write_bank(&mut out, bank)?;
        }
        return Ok(out.flush()?);
    }
    let items = input::open(&args.file)?;
    let rows = items.iter().map(|item| Row { name: item.name.clone(), summary: item.summary() });
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&Listing { items: rows.collect() })?)?;
    } else {
        for (index, row) in rows.enumerate() {
            write_row(&mut out, index, &row.name, &row.summary)?;
        }
    }
    Ok(out.flush()?)
}

fn write_row(out: &mut impl Write, index: usize, name: &str, summary: &Summary) -> io::Result<()> {
    writeln!(out, "{index:>3}  {:<6}  {}: {summary}", summary.kind(), one_line(name))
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
    if *velocities != spume_bank::Span::ALL {
        write!(out, "velocities {}-{}, ", velocities.low, velocities.high)?;
    }
    write!(out, "centre {}, shift {}, volume {volume}, pan {pan}, ", tuning.centre, tuning.shift)?;
    let reverb = if tone.reverb { ", reverb" } else { "" };
    writeln!(out, "ADSR {:04X} {:04X}{reverb}", adsr.adsr1, adsr.adsr2)
}
