//! Outputs appear whole or not at all, and never in an input's place.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use spume_bank::file::{self, Staged};
use spume_bank::{InFile, one_line, wav};

static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// A line for standard error. It waits until the work has succeeded, so that a refusal stands alone.
pub fn note(text: impl Display) {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner).push(text.to_string());
}

pub fn print_notes() {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(print);
}

pub fn print(text: impl Display) {
    // With standard error closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "spume: {}", one_line(text));
}

/// A 16-bit WAV, written in pieces. Nothing appears unless [`WavOutput::finish`] succeeds.
pub struct WavOutput {
    path: PathBuf,
    writer: wav::Writer<Staged>,
}

impl WavOutput {
    pub fn create(path: &Path, inputs: &[&Path], rate_hz: u32, channels: u16) -> Result<Self> {
        file::spare_inputs(path, inputs)?;
        let writer = wav::Writer::new(Staged::create(path)?, rate_hz, channels).in_file(path)?;
        Ok(Self { path: path.to_owned(), writer })
    }

    /// Appends one slice a channel.
    pub fn write(&mut self, channels: &[impl AsRef<[i16]>]) -> Result<()> {
        Ok(self.writer.write(channels).in_file(&self.path)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.writer.finish(None).in_file(&self.path)?.commit()?)
    }
}
