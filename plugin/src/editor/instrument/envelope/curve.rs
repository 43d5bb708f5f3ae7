//! An envelope as the chip runs it, laid out in a rectangle, and the way back from a point to registers.
//!
//! Times span six orders of magnitude, so the width of a phase grows with the logarithm of its time.

use egui::{Pos2, Rect, lerp, pos2, remap_clamp};
use spume_bank::Sweep;
use spume_import::envelope::{
    attack_seconds, decay_seconds, fade_seconds, nearest_sustain_level, release_seconds,
};
use spume_spu::{Adsr, Envelope, Phase, RATE_HZ, Slope};

use crate::editor::units::nearest;

/// For how long the picture holds the key after the decay.
pub const HELD_SECONDS: f64 = 2.0;
const POINTS_PER_PHASE: usize = 40;
/// The times that take no width, and all that a phase may have.
const SHORTEST_SECONDS: f64 = 0.002;
const LONGEST_SECONDS: f64 = 60.0;
/// Shares of the whole width.
const NARROWEST: f32 = 0.035;
const WIDEST: f32 = 0.27;
const HELD_WIDTH: f32 = 0.19;

/// The chip's levels, from 0 to 1, at even steps through each phase.
pub struct Curve {
    pub adsr: Adsr,
    phases: [Vec<f32>; 4],
}

/// A falling sustain is negative, a rising one positive, and the faster the further from 0.
pub fn slope_of(adsr: Adsr) -> i32 {
    let speed = i32::from(Adsr::MAX_SUSTAIN_RATE - adsr.sustain().rate);
    if adsr.sustain_falls() { -speed } else { speed }
}

pub fn with_slope(adsr: Adsr, slope: i32) -> Adsr {
    let rate = Adsr::MAX_SUSTAIN_RATE - slope.unsigned_abs() as u8;
    adsr.with_sustain(Slope { rate, ..adsr.sustain() }).with_sustain_falling(slope <= 0)
}

pub fn with_attack_rate(adsr: Adsr, rate: i32) -> Adsr {
    adsr.with_attack(Slope { rate: rate as u8, ..adsr.attack() })
}

pub fn with_release_rate(adsr: Adsr, rate: i32) -> Adsr {
    adsr.with_release(Slope { rate: rate as u8, ..adsr.release() })
}

/// The time that the controls show for each phase.
pub fn seconds(adsr: Adsr) -> [f64; 4] {
    let sustain = if adsr.sustain_falls() {
        fade_seconds(adsr.sustain())
    } else {
        attack_seconds(adsr.sustain())
    };
    [
        attack_seconds(adsr.attack()),
        decay_seconds(adsr.decay_rate()),
        sustain,
        release_seconds(adsr.release()),
    ]
    .map(f64::from)
}

fn width(seconds: f64) -> f32 {
    let share = (seconds / SHORTEST_SECONDS).ln_1p() / (LONGEST_SECONDS / SHORTEST_SECONDS).ln_1p();
    lerp(NARROWEST..=WIDEST, share.min(1.0) as f32)
}

/// Runs `envelope` through its present phase, for `seconds` at most.
fn run(envelope: &mut Envelope, adsr: Adsr, seconds: f64) -> Vec<f32> {
    let (phase, limit) = (envelope.phase, (seconds * f64::from(RATE_HZ)) as usize);
    let frames = { *envelope }.advance(adsr, 0, limit);
    // A phase of a few frames would look like stairs.
    let (points, mut done) = (frames.clamp(1, POINTS_PER_PHASE), 0);
    let level_at = |point: usize| {
        let due = frames * point / points;
        if envelope.phase == phase {
            envelope.advance(adsr, done as u32, due - done);
        }
        done = due;
        f32::from(envelope.level) / f32::from(i16::MAX)
    };
    (0..=points).map(level_at).collect()
}

/// A volume sweep over [`HELD_SECONDS`]. The chip runs it as it does a sustain.
pub fn sweep_levels(Sweep { falling, exponential, rate }: Sweep) -> Vec<f32> {
    let mut envelope =
        Envelope { level: if falling { i16::MAX } else { 0 }, phase: Phase::Sustain };
    run(
        &mut envelope,
        Adsr::GATE.with_sustain(Slope { rate, exponential }).with_sustain_falling(falling),
        HELD_SECONDS,
    )
}

impl Curve {
    pub fn new(adsr: Adsr) -> Self {
        let mut envelope = Envelope::keyed_on();
        let [attack, _, _, release] = seconds(adsr).map(|seconds| seconds.min(3600.0));
        let phases = [
            (Phase::Attack, 2.0 * attack),
            (Phase::Decay, 3600.0),
            (Phase::Sustain, HELD_SECONDS),
            (Phase::Release, release),
        ];
        let phases = phases.map(|(phase, longest)| {
            envelope.phase = phase;
            run(&mut envelope, adsr, longest)
        });
        Self { adsr, phases }
    }

    /// Where each phase starts, and where the last one ends.
    pub fn edges(&self, rect: Rect) -> [f32; 5] {
        let [attack, decay, _, release] = seconds(self.adsr).map(width);
        let mut x = rect.left();
        [0.0, attack, decay, HELD_WIDTH, release].map(|share| {
            x += share * rect.width();
            x
        })
    }

    pub fn points(&self, rect: Rect) -> Vec<Pos2> {
        let edges = self.edges(rect);
        let phases = self.phases.iter().zip(edges.windows(2)).flat_map(|(levels, edge)| {
            let x =
                |point: usize| lerp(edge[0]..=edge[1], point as f32 / (levels.len() - 1) as f32);
            levels
                .iter()
                .enumerate()
                .skip(1)
                .map(move |(point, level)| pos2(x(point), y(rect, *level)))
        });
        std::iter::once(rect.left_bottom()).chain(phases).collect()
    }

    /// One at the end of each phase.
    pub fn handles(&self, rect: Rect) -> [Pos2; 4] {
        let edges = self.edges(rect);
        std::array::from_fn(|phase| {
            let levels = &self.phases[phase];
            pos2(edges[phase + 1], y(rect, levels[levels.len() - 1]))
        })
    }

    /// The registers that bring the handle of `phase` nearest to `to`.
    pub fn dragged(&self, rect: Rect, phase: usize, to: Pos2) -> Adsr {
        let adsr = self.adsr;
        let share = f64::from((to.x - self.edges(rect)[phase]) / rect.width()).min(WIDEST.into());
        let level = remap_clamp(to.y, rect.bottom()..=rect.top(), 0.0..=1.0);
        let by_width = |most: u8, with: &dyn Fn(i32) -> Adsr| {
            with(nearest(0..=most.into(), share, |rate| width(seconds(with(rate))[phase]).into()))
        };
        match phase {
            0 => by_width(Adsr::MAX_ATTACK_RATE, &|rate| with_attack_rate(adsr, rate)),
            1 => by_width(Adsr::MAX_DECAY_RATE, &|rate| adsr.with_decay_rate(rate as u8))
                .with_sustain_level(nearest_sustain_level(level)),
            2 => with_slope(adsr, self.slope_to(level)),
            _ => by_width(Adsr::MAX_RELEASE_RATE, &|rate| with_release_rate(adsr, rate)),
        }
    }

    /// The gentlest slope that ends the held time at `level`.
    fn slope_to(&self, level: f32) -> i32 {
        let start = self.phases[2][0];
        let direction = if level < start { -1 } else { 1 };
        let travel = |speed: i32| {
            let mut envelope =
                Envelope { level: (start * f32::from(i16::MAX)) as i16, phase: Phase::Sustain };
            envelope.advance(
                with_slope(self.adsr, direction * speed),
                0,
                (HELD_SECONDS * f64::from(RATE_HZ)) as usize,
            );
            f64::from((f32::from(envelope.level) / f32::from(i16::MAX) - start).abs())
        };
        // A little slack lets the hand find "hold", and the top and the floor be reached.
        let wanted = f64::from((level - start).abs() - 0.02);
        direction * nearest(0..=Adsr::MAX_SUSTAIN_RATE.into(), wanted, travel)
    }
}

fn y(rect: Rect, level: f32) -> f32 {
    lerp(rect.bottom()..=rect.top(), level)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECT: Rect = Rect { min: pos2(0.0, 0.0), max: pos2(400.0, 100.0) };

    #[test]
    fn a_handle_dropped_on_another_envelopes_handle_gives_that_envelope() {
        let start = Adsr::GATE.with_sustain_level(9).with_decay_rate(7);
        let goals = [
            with_attack_rate(start, 61),
            start.with_decay_rate(11).with_sustain_level(4),
            start,
            with_release_rate(start, 14),
        ];
        for (phase, goal) in goals.into_iter().enumerate() {
            let handle = Curve::new(goal).handles(RECT)[phase];
            assert_eq!(
                seconds(Curve::new(start).dragged(RECT, phase, handle)),
                seconds(goal),
                "phase {phase}"
            );
        }
    }

    #[test]
    fn the_sustain_handle_follows_the_pointer_up_and_down() {
        let curve = Curve::new(Adsr::GATE.with_sustain_level(7).with_decay_rate(5));
        for height in [10.0, 30.0, 70.0, 90.0] {
            let reached = Curve::new(curve.dragged(RECT, 2, pos2(0.0, height))).handles(RECT)[2];
            assert!((reached.y - height).abs() < 7.0, "{height} gave {reached:?}");
        }
    }

    #[test]
    fn every_curve_stays_inside_its_rectangle() {
        for bits in (0..=u32::MAX).step_by(0x0135_79BD).chain([u32::MAX]) {
            let points =
                Curve::new(Adsr { adsr1: bits as u16, adsr2: (bits >> 16) as u16 }).points(RECT);
            assert!(points.iter().all(|point| RECT.expand(0.01).contains(*point)), "{bits:08X}");
        }
    }
}
