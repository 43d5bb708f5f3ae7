//! The instrument as a program, for playing without a DAW.

use std::process::ExitCode;

fn main() -> ExitCode {
    let ran = nice_plug::prelude::nice_export_standalone::<spume_plugin::Spume>();
    if ran { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
