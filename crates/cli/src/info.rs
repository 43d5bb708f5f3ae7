//! `spume info`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use spume_bank::{Summary, one_line};

use crate::input;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Print {"items": [...]} for a script to read
    #[arg(long)]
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
    let items = input::open(&args.file)?;
    let rows = items.iter().map(|item| Row { name: item.name.clone(), summary: item.summary() });
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&Listing { items: rows.collect() })?)?;
        return Ok(());
    }
    for (index, Row { name, summary }) in rows.enumerate() {
        writeln!(out, "{index:>3}  {:<6}  {}: {summary}", summary.kind(), one_line(name))?;
    }
    Ok(())
}
