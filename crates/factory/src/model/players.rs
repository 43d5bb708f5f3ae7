//! One player or a section, holding a note: bowed, blown, sung, or a synthesiser's oscillators.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;
use serde::Deserialize;

use super::audible_harmonics;
use crate::curve::Curve;
use crate::dice::Dice;
use crate::spectrum::Spectrum;
use crate::take::Take;
use crate::units::{fall, fallen, gain, ratio, rise};

/// How many sets of phases are tried for each harmonic of a section.
const DRAWS: usize = 64;
/// The times in the loop at which they are judged.
const PROBES: usize = 96;
/// How fast lips or a reed flutter before they lock to the note.
const FLUTTER_HZ: f64 = 47.0;
const VIBRATO_ONSET_MS: f64 = 120.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Players {
    spectrum: Spectrum,
    /// One player if left out.
    count: usize,
    /// The outermost players' distance from the note.
    detune_cents: f64,
    /// How late the last player may come in.
    stagger_ms: f64,
    /// Rounded to whole cycles a loop.
    vibrato_hz: f64,
    vibrato_cents: f64,
    /// How far the level moves with the vibrato; by harmonic number.
    tremolo_db: Curve,
    /// By harmonic number: a wind instrument's upper harmonics speak late.
    rise_ms: Curve,
    /// How far off the note starts, and the time constant of its arrival and of the flutter.
    scoop_cents: f64,
    scoop_ms: f64,
    flutter_cents: f64,
    /// Extra level at the start, by frequency, and its time constant.
    accent_db: Curve,
    accent_ms: f64,
    /// By frequency.
    damping_db_per_s: Curve,
    /// From 0, a soloist's sharp pulse, to 1, phases scrambled by a body or a room.
    diffusion: f64,
    filter: Option<Filter>,
}

/// A synthesiser's four-pole ladder, with its cutoff in multiples of the fundamental.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Filter {
    /// By milliseconds.
    cutoff: Curve,
    /// It would ring for ever at 4.
    feedback: f64,
}

struct Player {
    detune_cents: f64,
    late_s: f64,
    vibrato_hz: f64,
    vibrato_phase: f64,
    scoop_cents: f64,
}

impl Players {
    pub fn render(&self, take: &Take, dice: &mut Dice, out: &mut [f64]) {
        let players = self.seat(take, dice);
        let amplitude =
            |n: f64, cents: f64| self.spectrum.gain(take.key, n, n * take.hz * ratio(cents));
        for (n, centre) in audible_harmonics(take, |n| amplitude(n, 0.0)) {
            let hz = n * take.hz;
            // Vibrato carries each harmonic up and down the body's resonances.
            let tilt =
                (amplitude(n, self.vibrato_cents) / amplitude(n, -self.vibrato_cents)).sqrt();
            let swing = (tilt * gain(self.tremolo_db.at(n))).ln();
            let held = |player: &Player, t: f64| {
                let depth = 1.0 - take.attack_window(t) * fall(take.age(t), VIBRATO_ONSET_MS);
                let (sin, cos) = (TAU * player.vibrato_hz * t + player.vibrato_phase).sin_cos();
                let vibrato = depth * offset_hz(hz, self.vibrato_cents) / player.vibrato_hz * sin;
                let detune = TAU * take.snap_inward(offset_hz(hz, player.detune_cents)) * t;
                Complex64::from_polar((swing * depth * cos).exp(), detune + vibrato)
            };
            let weights = match players.len() {
                1 => vec![Complex64::cis(self.diffusion * dice.phase())],
                _ => steadiest_mix(take, &players, held, dice),
            };
            let (rise_ms, accent_db) = (self.rise_ms.at(n), self.accent_db.at_hz(hz));
            let damping = self.damping_db_per_s.at_hz(hz);
            take.add_partial(out, hz, |t| {
                let age = take.age(t);
                let each = players.iter().zip(&weights).map(|(player, weight)| {
                    weight * held(player, t) * self.onset(player, hz, rise_ms, age)
                });
                let filter = self.filter.as_ref().map_or(1.0.into(), |filter| filter.at(n, age));
                let db = accent_db * fall(age, self.accent_ms) - damping * age;
                each.sum::<Complex64>() * filter * centre * gain(db)
            });
        }
    }

    fn seat(&self, take: &Take, dice: &mut Dice) -> Vec<Player> {
        let count = self.count.max(1);
        let variety = f64::from(count > 1);
        let player = |seat: usize| Player {
            detune_cents: self.detune_cents * ((2 * seat + 1) as f64 - count as f64)
                / (count - 1).max(1) as f64,
            late_s: if seat == count / 2 { 0.0 } else { self.stagger_ms / 1000.0 * dice.unit() },
            vibrato_hz: take
                .snap_slow(self.vibrato_hz.max(0.1) * (1.0 + 0.3 * variety * dice.signed())),
            vibrato_phase: dice.phase(),
            scoop_cents: self.scoop_cents * (1.0 + 0.8 * variety * dice.signed()),
        };
        (0..count).map(player).collect()
    }

    fn onset(&self, player: &Player, hz: f64, rise_ms: f64, age: f64) -> Complex64 {
        let age = age - player.late_s;
        let scoop = TAU * offset_hz(hz, player.scoop_cents) * fallen(age, self.scoop_ms);
        let flutter = offset_hz(hz, self.flutter_cents) / FLUTTER_HZ
            * (TAU * FLUTTER_HZ * age).sin()
            * fall(age, self.scoop_ms);
        Complex64::from_polar(rise(age, rise_ms), scoop + flutter)
    }
}

impl Filter {
    fn at(&self, harmonic: f64, age: f64) -> Complex64 {
        let pole = Complex64::new(1.0, harmonic / self.cutoff.at(age * 1000.0));
        (1.0 + self.feedback) / (pole.powi(4) + self.feedback)
    }
}

fn offset_hz(hz: f64, cents: f64) -> f64 {
    hz * cents * (std::f64::consts::LN_2 / 1200.0)
}

/// Weights for the players' shares of one harmonic, which together have unit power.
///
/// In a loop this short, chance phases can cancel a harmonic, make it throb once a pass or pull it
/// off pitch. Of several draws, this keeps the one that strays least from a plain steady sine.
fn steadiest_mix(
    take: &Take,
    players: &[Player],
    held: impl Fn(&Player, f64) -> Complex64,
    dice: &mut Dice,
) -> Vec<Complex64> {
    let span_s = take.seconds(take.loop_frames.unwrap_or(take.attack_frames));
    let time =
        |probe: usize| take.seconds(take.attack_frames) + span_s * probe as f64 / PROBES as f64;
    let probes: Vec<Vec<Complex64>> = (0..=PROBES)
        .map(|probe| players.iter().map(|player| held(player, time(probe))).collect())
        .collect();
    let draws = (0..DRAWS).map(|_| {
        let weights: Vec<_> = players.iter().map(|_| Complex64::cis(dice.phase())).collect();
        let mix = |probe: &Vec<Complex64>| probe.iter().zip(&weights).map(|(p, w)| p * w).sum();
        let sums: Vec<Complex64> = probes.iter().map(mix).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let variance = |values: &[f64], about: f64| {
            values.iter().map(|value| (value - about).powi(2)).sum::<f64>() / values.len() as f64
        };
        let powers: Vec<_> = sums[1..].iter().map(|sum| sum.norm_sqr()).collect();
        let power = mean(&powers);
        // In turns a loop, each over a third of the loop: a vibrato averages out, a drift does not.
        let turning =
            |pair: &[Complex64]| (pair[1] * pair[0].conj()).im / power * PROBES as f64 / TAU;
        let turns = sums.windows(2).map(turning).collect::<Vec<_>>().repeat(2);
        let drifts: Vec<_> = turns.windows(PROBES / 3).take(PROBES).map(mean).collect();
        let unsteadiness = variance(&powers, power) / power.powi(2) + variance(&drifts, 0.0);
        (unsteadiness, weights.iter().map(|weight| weight / power.sqrt()).collect())
    });
    draws.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, weights)| weights).unwrap_or_default()
}
