//! Runs the benchmarks on a release build.

use std::process::Command;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::bundle::Build;

const SECTIONS: [&str; 8] =
    ["instances", "chip", "plugins", "callbacks", "program", "encoder", "scan", "editor"];

#[derive(clap::Args)]
pub struct Bench {
    #[arg(value_parser = PossibleValuesParser::new(SECTIONS), default_values = SECTIONS)]
    sections: Vec<String>,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let built = Build::default().run()?;
        for section in &self.sections {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.arg("--quiet");
            match section.as_str() {
                "scan" => cargo.args(["bench", "-p", "spume-library", "--bench", "scan"]),
                "editor" => cargo.args(["bench", "-p", "spume-plugin", "--bench", "editor"]),
                _ => {
                    cargo.args(["run", "--release", "-p", "spume-bench", "--", section]);
                    cargo.arg("--clap").arg(&built.clap).arg("--program").arg(&built.program)
                }
            };
            crate::run(&mut cargo)?;
        }
        Ok(())
    }
}
