//! Names what a bank has and a format lacks.

use crate::{Bank, PitchLaw, Tone};

const MOST_PROGRAMS_NAMED: usize = 8;

pub struct Losses<'a> {
    bank: &'a Bank,
    /// Such as `a VAB`.
    format: &'static str,
    pub notes: Vec<String>,
}

impl<'a> Losses<'a> {
    /// Begins with what only a `.spume` file carries.
    pub fn new(bank: &'a Bank, format: &'static str) -> Self {
        let mut losses = Self { bank, format, notes: Vec::new() };
        losses.tones("pitch modulation", |tone| tone.modulator.is_some());
        losses.tones("volume sweeps", |tone| tone.sweeps != [None; 2]);
        losses.bank("stand-ins for empty programs", !bank.stand_ins.is_empty());
        losses.bank("setting for the early pitch law", bank.pitch_law == PitchLaw::Early);
        let imported = bank.samples.iter().any(|sample| sample.recording.is_some());
        losses.bank("source recordings or import settings", imported);
        losses
    }

    pub fn bank(&mut self, what: &str, is_lost: bool) {
        if is_lost {
            self.notes.push(format!("{} has no {what}", self.format));
        }
    }

    /// Notes the programs that have a tone for which `is_lost`.
    pub fn tones(&mut self, what: &str, is_lost: impl Fn(&Tone) -> bool) {
        let programs = self.bank.programs.iter();
        let hit = programs.filter(|(_, program)| program.tones.iter().any(&is_lost));
        let mut numbers: Vec<_> = hit.map(|(number, _)| number.to_string()).collect();
        let plural = if numbers.len() == 1 { "" } else { "s" };
        let more = match numbers.len().saturating_sub(MOST_PROGRAMS_NAMED) {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        numbers.truncate(MOST_PROGRAMS_NAMED);
        let what = format!("{what} (program{plural} {}{more})", numbers.join(", "));
        self.bank(&what, !numbers.is_empty());
    }
}
