//! Lowers rates until the samples fit, where it is heard least.
//!
//! Each source is offered a ladder of rates. A rung loses the share of the source's loudness that
//! lies above its band, at the pitch where its zones play it. One price a byte is then sought at
//! which the sources, each choosing its cheapest rung, fit together.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use rayon::prelude::*;

use super::{Draft, Plan};
use crate::source::{Origin, Source};
use crate::{Error, Progress};

const RUNGS_AN_OCTAVE: f64 = 8.0;
const WINDOW: usize = 1024;
const WINDOWS: usize = 16;
/// The upper edge of each band, in bins: about a quarter of an octave wide.
const BAND_ENDS: [usize; 27] = [
    2, 4, 6, 8, 10, 12, 14, 16, 19, 23, 27, 32, 38, 45, 54, 64, 76, 91, 108, 128, 152, 181, 215,
    256, 323, 406, 512,
];
/// Loudness grows as this power of energy (Stevens's law).
const LOUDNESS_EXPONENT: f32 = 0.3;
/// Where the ear's interest in treble has halved.
const HEARING_HZ: f64 = 11_000.0;
/// The share of its rate that a sample keeps through the resampler.
const BAND: f64 = 0.45;
/// The loss of encoding a second time, where there is no recording.
const SECOND_GENERATION: f64 = 0.02;
/// The loudness of ADPCM's noise against the strongest band, 45 dB down. Losing that is no loss.
const ADPCM_NOISE: f32 = 0.045;

struct Rung {
    rate_hz: Option<u32>,
    bytes: usize,
    loss: f64,
}

impl Draft {
    /// What it takes as it is, at most.
    pub fn bytes(&self) -> usize {
        let planned =
            self.plans().into_iter().zip(&self.sources).map(|(plan, source)| plan.bytes(source));
        self.fixed_bytes() + planned.sum::<usize>()
    }

    fn fixed_bytes(&self) -> usize {
        let replaced = self.sources.iter().flat_map(|source| &source.replaces);
        self.bank.ram_bytes()
            - replaced.map(|&index| self.bank.samples[index].adpcm.len()).sum::<usize>()
    }

    /// Brings it to `max_bytes` with no rate under `floor_hz`, or returns the least that it can
    /// take and changes nothing.
    pub fn fit(
        &mut self,
        max_bytes: usize,
        floor_hz: u32,
        progress: &Progress,
    ) -> Result<Option<usize>, Error> {
        if self.bytes() <= max_bytes {
            return Ok(None);
        }
        let raises = self.raises();
        let mut ladders: Vec<Vec<Rung>> = self
            .sources
            .iter()
            .zip(&raises)
            .map(|(source, raises)| ladder(source, raises, floor_hz))
            .collect();
        let least = self.fixed_bytes()
            + ladders.iter().flat_map(|it| it.iter().map(|rung| rung.bytes).min()).sum::<usize>();
        if least > max_bytes {
            return Ok(Some(least));
        }
        let uses = self.uses();
        ladders.par_iter_mut().zip(&self.sources).zip(uses).try_for_each(
            |((ladder, source), (weight, raise))| weigh(ladder, source, weight, raise, progress),
        )?;

        let chosen = choose(&ladders, max_bytes - self.fixed_bytes());
        let mut lowered = Vec::new();
        for ((source, ladder), rung) in
            self.sources.iter_mut().zip(&ladders).zip(chosen).filter(|(_, rung)| *rung > 0)
        {
            source.settings.rate_hz = ladder[rung].rate_hz;
            lowered.extend(ladder[rung].rate_hz);
            if matches!(source.origin, Origin::Encoded(_)) {
                self.notes.about("encoded a second time, having no recording", &source.name);
            }
        }
        lowered.sort_unstable();
        if let Some(lowest) = lowered.first() {
            let size = if max_bytes >= 1 << 21 {
                format!("{} MB", max_bytes >> 20)
            } else {
                format!("{} KB", max_bytes.div_ceil(1024))
            };
            let (count, all, median) = (
                lowered.len(),
                spume_bank::counted(ladders.len(), "recording"),
                lowered[lowered.len() / 2],
            );
            self.notes.add(format!("to fit {size}, the rate of {count} of {all} was lowered (median {median} Hz, lowest {lowest} Hz)"));
        }
        Ok(None)
    }

    /// For each source, how much it matters and how far its usual key raises it. A program's
    /// sources matter less the more of them there are, and less on keys that are seldom played.
    fn uses(&self) -> Vec<(f64, f64)> {
        let mut uses = vec![(1e-3, 0.0); self.sources.len()];
        for zones in self.zones.values() {
            let sources: BTreeSet<usize> = zones.iter().filter_map(|zone| zone.source).collect();
            let mut seen = BTreeSet::new();
            for (zone, index) in zones.iter().filter_map(|zone| Some((zone, zone.source?))) {
                let keys = zone.tone.keys;
                let usual = |key: u8| key.clamp(30, 90).max(keys.low).min(keys.high);
                let key = usual(keys.low).midpoint(usual(keys.high));
                let share = if (24..=96).contains(&key) { 1.0 } else { 0.25 };
                if seen.insert(index) {
                    let weight = share / (sources.len() as f64).sqrt();
                    uses[index].0 += weight;
                    uses[index].1 += weight * zone.raise_semitones(key, &self.sources[index]);
                }
            }
        }
        uses.into_iter().map(|(weight, raise)| (weight, raise / weight)).collect()
    }
}

/// The first rung leaves the source as it is.
fn ladder(source: &Source, raises: &[[f64; 2]], floor_hz: u32) -> Vec<Rung> {
    let rate =
        |n: i32| (f64::from(source.wanted_hz()) / (f64::from(n) / RUNGS_AN_OCTAVE).exp2()) as u32;
    let lower = (1..).map(rate).take_while(|&rate_hz| rate_hz >= floor_hz).map(Some);
    let mut source = source.clone();
    let rates: Vec<Option<u32>> = std::iter::once(source.settings.rate_hz).chain(lower).collect();
    let rung = |rate_hz| {
        source.settings.rate_hz = rate_hz;
        Rung { rate_hz, bytes: Plan::new(&source, raises).bytes(&source), loss: 0.0 }
    };
    rates.into_iter().map(rung).collect()
}

fn weigh(
    ladder: &mut [Rung],
    source: &Source,
    weight: f64,
    raise: f64,
    progress: &Progress,
) -> Result<(), Error> {
    progress.check()?;
    let audio = (source.load)(progress)?;
    let settings = crate::source::settled(&source.settings, audio.frames());
    let end = settings.looped.map(|looped| looped.end).or(settings.end).unwrap_or(audio.frames());
    let bin_hz = f64::from(source.rate_hz) / WINDOW as f64;
    let is_encoded = matches!(source.origin, Origin::Encoded(_));
    let loudness = band_loudness(&audio.channels[0][settings.start..end]);
    let noise =
        if is_encoded { ADPCM_NOISE * loudness.into_iter().fold(0.0, f32::max) } else { 0.0 };
    let bands: Vec<(f64, f64, f64)> = (loudness.into_iter().map(|band| (band - noise).max(0.0)))
        .zip([0].into_iter().chain(BAND_ENDS).zip(BAND_ENDS))
        .map(|(loudness, (low, high))| {
            let (low_hz, high_hz) = (low as f64 * bin_hz, high as f64 * bin_hz);
            let heard_hz = low_hz.midpoint(high_hz) * (raise / 12.0).exp2();
            (low_hz, high_hz, f64::from(loudness) / (1.0 + (heard_hz / HEARING_HZ).powi(4)))
        })
        .collect();
    let total = bands.iter().map(|band| band.2).sum::<f64>().max(1e-30);
    let again = if is_encoded { SECOND_GENERATION } else { 0.0 };
    for (n, rung) in ladder.iter_mut().enumerate() {
        let top_hz = BAND * f64::from(rung.rate_hz.unwrap_or(source.wanted_hz()));
        let lost = bands.iter().map(|(low, high, loudness)| {
            loudness * ((high - top_hz) / (high - low)).clamp(0.0, 1.0)
        });
        // Losing half of one sound is worse than losing a little of many.
        let share = lost.sum::<f64>() / total;
        rung.loss = weight * (share + 4.0 * share * share + if n > 0 { again } else { 0.0 });
    }
    Ok(())
}

/// Summed over windows spread through `pcm`, the first of them centred on its attack.
fn band_loudness(pcm: &[f32]) -> [f32; BAND_ENDS.len()] {
    let hann: [f32; WINDOW] =
        std::array::from_fn(|n| (PI * n as f32 / WINDOW as f32).sin().powi(2));
    let mut loudness = [0.0; BAND_ENDS.len()];
    for centre in
        (WINDOW / 8..pcm.len().max(WINDOW / 4)).step_by((pcm.len() / WINDOWS).max(WINDOW / 2))
    {
        let sample = |n: usize| (centre + n).checked_sub(WINDOW / 2).and_then(|at| pcm.get(at));
        let mut window = std::array::from_fn(|n| hann[n] * sample(n).unwrap_or(&0.0));
        let bins = microfft::real::rfft_1024(&mut window);
        let mut low = 1;
        for (loudness, high) in loudness.iter_mut().zip(BAND_ENDS) {
            *loudness += bins[low..high]
                .iter()
                .map(|bin| bin.norm_sqr())
                .sum::<f32>()
                .powf(LOUDNESS_EXPONENT);
            low = high;
        }
    }
    loudness
}

/// A rung of each ladder. Their smallest rungs must fit together.
fn choose(ladders: &[Vec<Rung>], max_bytes: usize) -> Vec<usize> {
    let at_price = |price: f64| -> Vec<usize> {
        let cost = |rung: &Rung| rung.loss + price * rung.bytes as f64;
        let cheapest = |ladder: &Vec<Rung>| {
            (0..ladder.len()).min_by(|&a, &b| cost(&ladder[a]).total_cmp(&cost(&ladder[b])))
        };
        ladders.iter().filter_map(cheapest).collect()
    };
    let bytes = |chosen: &[usize]| {
        ladders.iter().zip(chosen).map(|(ladder, &n)| ladder[n].bytes).sum::<usize>()
    };
    let (mut too_low, mut enough) = (1e-18_f64, 1e6_f64);
    for _ in 0..40 {
        let price = (too_low * enough).sqrt();
        if bytes(&at_price(price)) <= max_bytes { enough = price } else { too_low = price }
    }
    // Whatever room is left buys rates back.
    let mut chosen = at_price(enough);
    let mut spare = max_bytes.saturating_sub(bytes(&chosen));
    for (ladder, chosen) in ladders.iter().zip(&mut chosen) {
        spare += ladder[*chosen].bytes;
        *chosen = ladder.iter().position(|rung| rung.bytes <= spare).unwrap_or(*chosen);
        spare -= ladder[*chosen].bytes;
    }
    chosen
}
