//! The `spume` program. Each subcommand is one file, with its `Args` and its `run`.

mod convert;
mod extract;
mod import_options;
mod info;
mod input;
mod output;
mod progress;
mod render;
mod reverb;
mod trace;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

/// The sound of the PlayStation's chip, from a shell
#[derive(Parser)]
#[command(name = "spume", version)]
enum Command {
    /// List the samples, streams, banks and songs in a file
    Info(info::Args),
    /// Write one item of a file in the format that OUT's extension names
    Convert(convert::Args),
    /// Play a song on a bank, into a WAV file
    Render(render::Args),
    /// Write everything in a file into a folder
    Extract(extract::Args),
    /// Put an audio file through the chip's reverb
    Reverb(Box<reverb::Args>),
    /// Render a trace of register writes on the bare chip
    Trace(trace::Args),
}

fn main() -> ExitCode {
    // A decoder's panic on a damaged file becomes a refusal, which is one line.
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = spume_bank::fault::contain(|| parse().and_then(run));
    let Err(error) = outcome.map_err(anyhow::Error::msg).flatten() else {
        output::print_notes();
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` has all that it wants.
    if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    output::print(format_args!("{error:#}"));
    ExitCode::FAILURE
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Info(args) => info::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Extract(args) => extract::run(&args),
        Command::Reverb(args) => reverb::run(&args),
        Command::Trace(args) => trace::run(&args),
    }
}

/// A wrong argument is refused in one line, like anything else.
fn parse() -> anyhow::Result<Command> {
    Command::try_parse().map_err(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        let text = error.to_string();
        let lines = text
            .lines()
            .take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
        let words: Vec<_> = lines.flat_map(str::split_whitespace).skip(1).collect();
        anyhow::anyhow!("{} (see --help)", words.join(" "))
    })
}
