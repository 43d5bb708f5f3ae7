//! Unpacks the archive outside the checkout, and plays what it holds in other people's hosts:
//! the demo and the plugin's own tests in clack-host, and then the Python tests in `xtask/hosts`.

use std::fs::File;
use std::process::Command;

use anyhow::{Context, Result};

use crate::bundle::Build;
use crate::{demo, package, run};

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
        let mut build = Build { debug: self.debug, ..Build::default() };
        if self.debug {
            // With the features of the tests below, so that the plugin is compiled only once.
            let targets = ["--workspace", "--lib", "--bin=spume", "--test=clap"];
            build.cargo_args = targets.map(String::from).into();
        }
        let archive = package::run(&build)?;
        let elsewhere = tempfile::tempdir()?;
        zip::ZipArchive::new(File::open(&archive)?)?.extract(&elsewhere)?;
        let unpacked = elsewhere.path().join(archive.file_stem().context("a nameless archive")?);
        let clap = unpacked.join("Spume.clap");
        demo::play(&clap, &elsewhere.path().join("demo.wav"))?;
        run(Command::new(env!("CARGO"))
            .env("SPUME_CLAP", clap)
            .args(["test", "--quiet", "--workspace", "--test", "clap", "--"])
            .args(["--include-ignored", "--skip", "editor::"]))?;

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
            .env("SPUME_BUNDLED", unpacked)
            .args(["-p", "no:cacheprovider", "-rs"])
            .args(self.pytest_args))
    }
}
