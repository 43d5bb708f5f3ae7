//! The rates at which a source is encoded, so that every key that plays it is in tune.
//!
//! The chip plays no faster than four times 44.1 kHz. Where a zone reaches a little past that, the
//! rate is lowered. Where it reaches far, lowering would dull the keys near the root, so the high
//! keys get a small copy at a lower rate, which lacks only what they would play above hearing.

use spume_bank::{MAX_SAMPLES, MAX_TONES_PER_PROGRAM};
use spume_spu::{PITCH_LIMIT, PITCH_UNITY, RATE_HZ};

use super::{Draft, Zone};
use crate::shape::Layout;
use crate::source::{Origin, Source};
use crate::{Error, IMPORT_RATES_HZ};

const TOP_HZ: f64 = RATE_HZ as f64 * PITCH_LIMIT as f64 / PITCH_UNITY as f64;
/// Room for the rounding of tunings, rates and the pitch register.
const MARGIN_SEMITONES: f64 = 0.05;
/// An overshoot up to this lowers the rate, and makes no copy.
const MAX_LOWERING_SEMITONES: f64 = 3.0;
const MAX_COPY_SEMITONES: f64 = 28.0;
/// The upward bend that the top key has room for.
const MAX_BEND_SEMITONES: u8 = 2;

#[derive(Clone, Debug)]
pub struct Plan {
    /// From the highest rate to the lowest.
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tier {
    pub layout: Layout,
    /// It plays the keys that raise the source by no more than this, and no earlier tier does.
    pub reach_semitones: f64,
}

impl Zone {
    /// How far `key`, bent up, raises the source above its recorded pitch.
    pub(super) fn raise_semitones(&self, key: u8, source: &Source) -> f64 {
        let root_key = self.tone.tuning.unity_key()
            + 12.0 * (f64::from(source.rate_hz) / f64::from(RATE_HZ)).log2();
        f64::from(key) + f64::from(self.tone.bend_up_semitones.min(MAX_BEND_SEMITONES)) - root_key
    }
}

/// The least and the most that each zone of a source raises it.
pub type Raises = Vec<[f64; 2]>;

impl Draft {
    pub(super) fn raises(&self) -> Vec<Raises> {
        let mut raises = vec![Vec::new(); self.sources.len()];
        for zone in self.zones.values().flatten() {
            if let Some(index) = zone.source {
                let keys = [zone.tone.keys.low, zone.tone.keys.high];
                raises[index].push(keys.map(|key| zone.raise_semitones(key, &self.sources[index])));
            }
        }
        raises
    }

    /// How many tones each program will have, and how many samples the bank.
    pub fn tones_and_samples(&self) -> (Vec<usize>, usize) {
        let plans = self.plans();
        let tones = |zone: &Zone| {
            let Some((source, plan)) = zone.source.map(|n| (&self.sources[n], &plans[n])) else {
                return 1;
            };
            let [low, high] = [zone.tone.keys.low, zone.tone.keys.high]
                .map(|key| plan.tier_for(zone, key, source));
            (1 + high.saturating_sub(low)) << u8::from(source.is_pair())
        };
        let samples = plans
            .iter()
            .zip(&self.sources)
            .map(|(plan, source)| plan.tiers.len() << u8::from(source.is_pair()));
        (self.zones.values().map(|zones| zones.iter().map(tones).sum()).collect(), samples.sum())
    }

    /// Refuses what no bank can hold, before any time is spent on it.
    pub fn check_counts(&self) -> Result<(), Error> {
        let (tones, samples) = self.tones_and_samples();
        let mut programs = self.bank.programs.iter().zip(tones);
        if let Some(((number, program), tones)) =
            programs.find(|(_, tones)| *tones > MAX_TONES_PER_PROGRAM)
        {
            let name = &program.name;
            Err(Error::TooLarge(format!(
                "program {number} ({name}) needs {tones} tones, and one holds {MAX_TONES_PER_PROGRAM}"
            )))
        } else if samples > MAX_SAMPLES {
            Err(Error::TooLarge(format!(
                "it needs {samples} samples, and a bank holds {MAX_SAMPLES}"
            )))
        } else {
            Ok(())
        }
    }

    pub fn plans(&self) -> Vec<Plan> {
        self.sources
            .iter()
            .zip(self.raises())
            .map(|(source, raises)| Plan::new(source, &raises))
            .collect()
    }
}

impl Source {
    /// The rate that it has unless a key needs less. Above 48 kHz nothing more is heard.
    pub(super) fn wanted_hz(&self) -> u32 {
        let own = if self.rate_hz > 48_000 && !matches!(self.origin, Origin::Encoded(_)) {
            RATE_HZ
        } else {
            self.rate_hz
        };
        // Settings that a bank stored have passed no check.
        self.settings.rate_hz.filter(|rate_hz| IMPORT_RATES_HZ.contains(rate_hz)).unwrap_or(own)
    }

    /// Its sample, if that can stay as it is.
    pub(super) fn unchanged(&self) -> Option<&std::sync::Arc<spume_bank::Sample>> {
        match &self.origin {
            Origin::Encoded(sample) if self.settings.rate_hz.is_none() => Some(sample),
            _ => None,
        }
    }
}

impl Plan {
    /// For a sample that belongs to no zone.
    pub fn alone(source: &Source, rate_hz: u32) -> Self {
        let layout = Layout::new(source, rate_hz.into(), f64::INFINITY);
        Self { tiers: vec![Tier { layout, reach_semitones: f64::INFINITY }] }
    }

    pub(super) fn new(source: &Source, raises: &[[f64; 2]]) -> Self {
        let reach = |rate_hz: f64| 12.0 * (TOP_HZ / rate_hz).log2() - MARGIN_SEMITONES;
        let limit_hz = |reach: f64| {
            (TOP_HZ / ((reach + MARGIN_SEMITONES) / 12.0).exp2())
                .max(f64::from(*IMPORT_RATES_HZ.start()))
        };
        let wanted_hz = f64::from(source.wanted_hz());
        let top = raises.iter().map(|raise| raise[1]).fold(f64::NEG_INFINITY, f64::max);
        let lowering = if source.settings.rate_hz.is_some() { 0.0 } else { MAX_LOWERING_SEMITONES };
        let over = top - reach(wanted_hz);

        let mut reaches = vec![top];
        if over > lowering && source.unchanged().is_none() {
            let copies = (over / MAX_COPY_SEMITONES).ceil();
            reaches = (0..copies as usize)
                .map(|n| reach(wanted_hz) + over * n as f64 / copies)
                .chain(reaches)
                .collect();
        }
        let (mut tiers, mut below) = (Vec::new(), f64::NEG_INFINITY);
        for reach_semitones in reaches {
            if raises.is_empty()
                || raises.iter().any(|raise| raise[0] <= reach_semitones && raise[1] > below)
            {
                let limit_hz = limit_hz(reach_semitones) + 1e-6;
                tiers.push(Tier {
                    layout: Layout::new(source, wanted_hz.min(limit_hz), limit_hz),
                    reach_semitones,
                });
            }
            below = reach_semitones;
        }
        if tiers.is_empty() {
            return Self::new(source, &[]);
        }
        Self { tiers }
    }

    /// At most.
    pub fn bytes(&self, source: &Source) -> usize {
        let one_side: usize = self.tiers.iter().map(|tier| tier.layout.bytes()).sum();
        source
            .unchanged()
            .map_or(one_side << u8::from(source.is_pair()), |sample| sample.adpcm.len())
    }

    /// The tier that plays `key` of a zone.
    pub(super) fn tier_for(&self, zone: &Zone, key: u8, source: &Source) -> usize {
        let raise = zone.raise_semitones(key, source);
        self.tiers
            .iter()
            .position(|tier| raise <= tier.reach_semitones)
            .unwrap_or(self.tiers.len() - 1)
    }
}
