//! A bank whose samples are yet to be made. Every importer fills one in, and so does an edit.
//!
//! `plan` chooses each source's rates, `budget` lowers them to fit, and `build` encodes the
//! samples and turns zones into tones.

mod budget;
mod build;
mod plan;
mod reopen;

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_4, SQRT_2};

use spume_bank::{Bank, Program, Side, Sound, Span, Tone, Tuning};

use crate::Error;
use crate::notes::Notes;
use crate::source::Source;

pub use build::encode_source;
pub use plan::Plan;

/// How far back a zone looks for one to join.
const NEIGHBOURS_SOUGHT: usize = 128;

#[derive(Clone)]
pub struct Draft {
    /// With the samples that stay or are replaced, and programs that have no tones yet.
    pub bank: Bank,
    pub sources: Vec<Source>,
    pub zones: BTreeMap<u8, Vec<Zone>>,
    pub notes: Notes,
}

/// A tone that may become several: a stereo pair, and others for its high keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    /// With a source, its sound means nothing and its tuning is for the source's own rate.
    pub tone: Tone,
    pub source: Option<usize>,
    /// The one side that it plays, if its source is a pair.
    pub side: Option<Side>,
}

impl Zone {
    /// Plays source `index` on every key, so that it sounds as recorded on `root_key`.
    pub fn new(index: usize, source: &Source, root_key: f64) -> Self {
        let tone = Tone::new(Sound::Sample(0), Tuning::for_rate(source.rate_hz.into(), root_key));
        Self { tone, source: Some(index), side: None }
    }

    /// The zones that raise the pitch by `semitones_a_key` from `centre_key`, where this one
    /// raises it by 1. The driver knows no other scale, so each key gets its own.
    pub fn scaled(self, semitones_a_key: f64, centre_key: f64) -> Vec<Self> {
        if semitones_a_key == 1.0 {
            return vec![self];
        }
        let one_key = |key: u8| {
            let unity_key = self.tone.tuning.unity_key()
                + (f64::from(key) - centre_key) * (1.0 - semitones_a_key);
            let tuning = Tuning::for_rate(spume_spu::RATE_HZ.into(), unity_key);
            Self { tone: Tone { keys: Span { low: key, high: key }, tuning, ..self.tone }, ..self }
        };
        (self.tone.keys.low..=self.tone.keys.high).map(one_key).collect()
    }
}

/// A sampler's level and pan, which keeps the power constant.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// The amplitude on each side when it is centred.
    pub gain: f64,
    /// From -1 to 1.
    pub pan: f64,
}

pub type Levelled = Vec<(Zone, Level)>;

impl Level {
    fn sides(self) -> (f64, f64) {
        let angle = (self.pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4;
        (SQRT_2 * self.gain * angle.cos(), SQRT_2 * self.gain * angle.sin())
    }

    fn louder_side(self) -> f64 {
        self.sides().0.max(self.sides().1)
    }

    /// Sony's volumes and pans are squared, and a pan only lowers the far side.
    fn apply(self, tone: &mut Tone, full: f64) {
        let (left, right) = self.sides();
        let far = (63.0 * (left.min(right) / self.louder_side().max(1e-30)).sqrt()).round() as u8;
        tone.volume = (127.0 * (self.louder_side() / full).sqrt()).round() as u8;
        tone.pan = if far >= 63 {
            64
        } else if left > right {
            far
        } else {
            127 - far
        };
    }
}

impl Draft {
    pub fn new(name: &str) -> Self {
        Self {
            bank: Bank::new(name),
            sources: Vec::new(),
            zones: BTreeMap::new(),
            notes: Notes::default(),
        }
    }

    pub fn add_program(&mut self, number: u8, name: &str, zones: Vec<Zone>) {
        self.bank.programs.insert(number, Program::new(name, Vec::new()));
        self.zones.insert(number, zones);
    }

    /// Adds programs whose zones have levels. If any is above a tone's full volume, all are
    /// lowered together, which keeps their balance.
    pub fn add_levelled(&mut self, programs: Vec<(u8, String, Levelled)>) {
        let levels =
            programs.iter().flat_map(|program| &program.2).map(|(_, level)| level.louder_side());
        let full = levels.fold(1.0, f64::max);
        for (number, name, zones) in programs {
            let levelled = |(mut zone, level): (Zone, Level)| {
                level.apply(&mut zone.tone, full);
                zone
            };
            self.add_program(number, &name, joined(zones.into_iter().map(levelled)));
        }
    }

    /// Leaves out every other program, and the sources that only they play.
    pub fn keep_programs(&mut self, chosen: &[u8]) -> Result<(), Error> {
        keep_programs(&mut self.bank, chosen, &mut self.notes)?;
        self.keep_zones_of(chosen);
        Ok(())
    }

    /// Keeps what plays when these programs are asked for. Nothing is lost, so nothing is noted.
    pub fn keep_sounding(&mut self, wanted: &[u8]) {
        let mut whole = self.bank.clone();
        for (number, zones) in &self.zones {
            let tones = zones.iter().map(|zone| zone.tone).collect();
            whole.programs.entry(*number).and_modify(|program| program.tones = tones);
        }
        let kept: Vec<u8> =
            wanted.iter().flat_map(|&number| whole.sounding_program(number)).collect();
        if keep_programs(&mut self.bank, &kept, &mut Notes::default()).is_ok() {
            self.keep_zones_of(&kept);
        }
    }

    fn keep_zones_of(&mut self, programs: &[u8]) {
        self.zones.retain(|number, _| programs.contains(number));
        self.drop_unplayed_sources();
    }

    pub fn drop_unplayed_sources(&mut self) {
        let mut unplaced: Vec<Option<Source>> =
            std::mem::take(&mut self.sources).into_iter().map(Some).collect();
        let mut places = vec![0; unplaced.len()];
        for index in self.zones.values_mut().flatten().flat_map(|zone| &mut zone.source) {
            if let Some(source) = unplaced[*index].take() {
                places[*index] = self.sources.len();
                self.sources.push(source);
            }
            *index = places[*index];
        }
    }
}

/// Makes one zone of neighbours that differed only in what the chip lacks, such as a filter. A VAB
/// has room for 16 tones a program.
fn joined(zones: impl Iterator<Item = Zone>) -> Vec<Zone> {
    let mut joined: Vec<Zone> = Vec::new();
    for zone in zones {
        let Tone { keys, velocities, .. } = zone.tone;
        let union = |a: Span, b: Span| {
            let touch = a.high + 1 == b.low || b.high + 1 == a.low;
            touch.then(|| Span { low: a.low.min(b.low), high: a.high.max(b.high) })
        };
        let widen = |other: &mut Zone| {
            let alike = Zone { tone: Tone { keys, velocities, ..other.tone }, ..*other } == zone;
            let (span, with) = match &mut other.tone {
                tone if alike && tone.velocities == velocities => (&mut tone.keys, keys),
                tone if alike && tone.keys == keys => (&mut tone.velocities, velocities),
                _ => return false,
            };
            union(*span, with).map(|union| *span = union).is_some()
        };
        if !joined.iter_mut().rev().take(NEIGHBOURS_SOUGHT).any(widen) {
            joined.push(zone);
        }
    }
    joined
}

/// Removes the programs that are not `chosen`, but not their samples.
pub fn keep_programs(bank: &mut Bank, chosen: &[u8], notes: &mut Notes) -> Result<(), Error> {
    let (there, missing): (Vec<u8>, Vec<u8>) =
        chosen.iter().partition(|number| bank.programs.contains_key(number));
    if there.is_empty() {
        let numbers: Vec<String> = bank.programs.keys().map(u8::to_string).collect();
        return Err(Error::Setting(format!(
            "it has none of the chosen programs; it has {}",
            numbers.join(", ")
        )));
    }
    missing.iter().for_each(|number| notes.about("it has no program", &number.to_string()));
    for (number, program) in bank.programs.extract_if(.., |number, _| !chosen.contains(number)) {
        notes.about("left out, as not chosen", format!("{number} {}", program.name).trim_end());
    }
    bank.stand_ins.retain(|_, stand_in| chosen.contains(stand_in));
    Ok(())
}
