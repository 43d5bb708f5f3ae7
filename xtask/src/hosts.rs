//! Runs the Python tests in `xtask/hosts`, which load the bundles in other people's hosts.

use std::process::Command;

use anyhow::{Context, Result};

use crate::bundle::Build;
use crate::run;

#[derive(clap::Args)]
pub struct Hosts {
    /// Check a debug build, which aborts if the audio thread allocates
    #[arg(long)]
    debug: bool,
    /// Arguments for pytest, such as `-k Pedalboard`
    #[arg(last = true)]
    pytest_args: Vec<String>,
}

impl Hosts {
    pub fn run(self) -> Result<()> {
        let built = Build { debug: self.debug, ..Build::default() }.run()?;
        let environment = crate::target_folder()?.join("hosts");
        let python =
            environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if !python.exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
        }
        let python = |module: &str| {
            let mut command = Command::new(&python);
            command.current_dir("xtask/hosts").args(["-m", module]);
            command
        };
        run(python("pip").args([
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "-r",
            "requirements.txt",
        ]))?;
        run(python("pytest")
            .env("SPUME_BUNDLED", built.program.parent().context("the program is in no folder")?)
            .args(["-p", "no:cacheprovider", "-rs"])
            .args(self.pytest_args))
    }
}
