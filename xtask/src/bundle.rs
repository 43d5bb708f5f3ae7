//! Builds the plugin bundles and the program.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

const PLUGIN: &str = "spume-plugin";
pub const PACKAGES: [&str; 2] = [PLUGIN, "spume-cli"];
const MACOS_TARGETS: [&str; 2] = ["x86_64-apple-darwin", "aarch64-apple-darwin"];

#[derive(clap::Args, Default)]
pub struct Build {
    /// Build quickly, with debug checks, instead of for speed
    #[arg(long)]
    pub debug: bool,
    /// Build for another platform
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// On macOS, build for both Intel and Arm
    #[arg(long, conflicts_with = "target")]
    pub universal: bool,
    /// More arguments for `cargo build`
    #[arg(last = true)]
    pub cargo_args: Vec<String>,
}

/// Where the results lie. On some platforms a bundle is a folder.
pub struct Built {
    pub clap: PathBuf,
    pub vst3: PathBuf,
    pub program: PathBuf,
}

impl Build {
    pub fn target_args(&self) -> Vec<String> {
        let universal = MACOS_TARGETS.into_iter().filter(|_| self.universal);
        universal.chain(self.target.as_deref()).map(|to| format!("--target={to}")).collect()
    }

    pub fn run(&self) -> Result<Built> {
        let mut args = [self.cargo_args.clone(), self.target_args()].concat();
        if !self.debug {
            args.push("--release".into());
        }
        nice_plug_xtask::build(&PACKAGES.map(String::from), &args)?;
        let folder = crate::target_folder()?;
        nice_plug_xtask::bundle(&folder, PLUGIN, &args, self.universal)?;

        let for_windows = self.target.as_ref().map_or(cfg!(windows), |to| to.contains("windows"));
        let name = if for_windows { "spume.exe" } else { "spume" };
        let profile = if self.debug { "debug" } else { "release" };
        let compiled = |target: &str| folder.join(target).join(profile).join(name);
        let [clap, vst3, program] =
            ["Spume.clap", "Spume.vst3", name].map(|name| folder.join("bundled").join(name));
        if self.universal {
            let mut lipo = Command::new("lipo");
            crate::run(
                lipo.args(["-create", "-output"]).arg(&program).args(MACOS_TARGETS.map(compiled)),
            )?;
        } else {
            fs::copy(compiled(self.target.as_deref().unwrap_or_default()), &program)?;
        }
        eprintln!("Created the program at '{}'", program.display());
        Ok(Built { clap, vst3, program })
    }
}
