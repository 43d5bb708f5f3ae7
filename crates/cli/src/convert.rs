//! `spume convert`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use spume_bank::{InFile, file, native};

use crate::{input, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Ends in .spume
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let name = args.output.display();
    ensure!(file::extension(&args.output) == "spume", "{name}: the name must end in .spume");
    output::spare_inputs(&args.output, &[&args.input])?;
    let bank = input::open_item(&args.input, None, |_| true)?.into_bank().in_file(&args.input)?;
    Ok(file::write(&args.output, &native::write(&bank))?)
}
