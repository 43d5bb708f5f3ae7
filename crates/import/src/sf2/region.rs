//! One instrument zone as one preset zone plays it.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use spume_bank::{Loop, Span};

use super::file::{Generator as G, Generators, SampleHeader};
use crate::draft::{Level, Zone};
use crate::envelope::Times;
use crate::notes::Notes;
use crate::source::Source;

/// The timecents of a phase that takes no time.
const INSTANT: i32 = -12_000;
/// The cutoff, in cents, of a filter that is open.
const OPEN: i32 = 13_500;
/// A cutoff above this, 8 kHz, is hardly missed.
const AUDIBLE_CUTOFF: i32 = 11_900;
const PITCH_HEARD_S: f32 = 0.1;
/// Fonts are voiced on Creative's cards, which apply this share of a stated attenuation.
const ATTENUATION_SHARE: f64 = 0.4;
/// A decay or release time is that of a fall by 96 dB.
const FALL_SHARE: f32 = 60.0 / 96.0;

pub struct Region<'a> {
    preset: &'a Generators,
    instrument: &'a Generators,
    pub sample: &'a SampleHeader,
    keys: Span,
    velocities: Span,
}

/// The part of the font's audio that a region plays.
#[derive(Clone)]
pub struct Cut {
    pub frames: Range<usize>,
    /// From the start of `frames`.
    pub looped: Option<Loop>,
    pub rate_hz: u32,
    pub root_key: f64,
}

impl Cut {
    /// Regions with the same key share a sample.
    pub fn key(&self) -> (Range<usize>, Option<(usize, usize)>, u32) {
        (self.frames.clone(), self.looped.map(|looped| (looped.start, looped.end)), self.rate_hz)
    }
}

impl<'a> Region<'a> {
    pub fn new(
        preset: &'a Generators,
        instrument: &'a Generators,
        sample: &'a SampleHeader,
    ) -> Option<Self> {
        let common = |range: G| {
            let [[a, b], [c, d]] = [preset, instrument]
                .map(|zone| (zone.get(range).unwrap_or(0x7F00) as u16).to_le_bytes());
            Some(Span { low: a.max(c), high: b.min(d).min(127) })
                .filter(|span| span.low <= span.high)
        };
        Some(Self {
            preset,
            instrument,
            sample,
            keys: common(G::Keys)?,
            velocities: common(G::Velocities)?,
        })
    }

    /// A preset's value is added to the instrument's.
    fn sum(&self, generator: G, default: i32) -> i32 {
        self.instrument.get(generator).unwrap_or(default) + self.preset.get(generator).unwrap_or(0)
    }

    /// For what only an instrument may say.
    fn own(&self, generator: G) -> i32 {
        self.instrument.get(generator).unwrap_or(0)
    }

    fn key(&self, generator: G) -> Option<f64> {
        self.instrument.get(generator).filter(|key| (0..128).contains(key)).map(f64::from)
    }

    fn centre_key(&self) -> f64 {
        let stated = if self.sample.root_key < 128 { self.sample.root_key } else { 60 };
        self.key(G::RootKey).unwrap_or(stated.into())
    }

    pub fn cut(&self, font_frames: usize) -> Cut {
        let at = |base: i64, fine: G, coarse: G| {
            (base + i64::from(self.own(fine)) + 32_768 * i64::from(self.own(coarse)))
                .clamp(0, font_frames as i64) as usize
        };
        let sample = self.sample;
        let start = at(sample.start, G::Start, G::StartCoarse);
        let end = at(sample.end, G::End, G::EndCoarse).max(start);
        let looped = Loop::forward(
            at(sample.loop_start, G::LoopStart, G::LoopStartCoarse).saturating_sub(start),
            at(sample.loop_end, G::LoopEnd, G::LoopEndCoarse).saturating_sub(start),
        );
        Cut {
            frames: start..end,
            looped: looped.within(end - start).filter(|_| self.own(G::SampleModes) & 1 != 0),
            rate_hz: sample.rate_hz,
            root_key: self.centre_key() - f64::from(sample.correction) / 100.0,
        }
    }

    pub fn zones(&self, index: usize, source: &Source) -> Vec<(Zone, Level)> {
        let cents =
            self.sum(G::FineTune, 0) + i32::from(self.sample.correction) + self.enveloped_cents();
        let mut raise = f64::from(self.sum(G::CoarseTune, 0)) + f64::from(cents) / 100.0;
        let mut scale = f64::from(self.sum(G::ScaleTuning, 100)) / 100.0;
        if let Some(key) = self.key(G::FixedKey) {
            (raise, scale) = (raise + (key - self.centre_key()) * scale, 0.0);
        }
        let mut zone = Zone::new(index, source, self.centre_key() - raise);
        (zone.tone.keys, zone.tone.velocities) = (self.keys, self.velocities);
        zone.tone.adsr = self.times().nearest();
        zone.tone.choke_group =
            u8::try_from(self.own(G::ExclusiveClass)).ok().filter(|&class| class != 0);
        let attenuation_db =
            ATTENUATION_SHARE * f64::from(self.sum(G::Attenuation, 0).max(0)) / 10.0;
        let gain = FRAC_1_SQRT_2 * 10f64.powf(-attenuation_db / 20.0);
        let level = Level { gain, pan: f64::from(self.sum(G::Pan, 0)) / 500.0 };
        zone.scaled(scale, self.centre_key()).into_iter().map(|zone| (zone, level)).collect()
    }

    /// Where the pitch envelope stands when the ear takes the note's pitch.
    fn enveloped_cents(&self) -> i32 {
        let seconds = |phase: G| (self.sum(phase, INSTANT) as f32 / 1200.0).exp2();
        let rising_s = PITCH_HEARD_S - seconds(G::ModDelay);
        let falling_s = (rising_s - seconds(G::ModAttack) - seconds(G::ModHold)).max(0.0);
        let fallen =
            (falling_s / seconds(G::ModDecay)).min(self.sum(G::ModSustain, 0) as f32 / 1000.0);
        let level = (rising_s / seconds(G::ModAttack)).min(1.0 - fallen).clamp(0.0, 1.0);
        (level * self.sum(G::ModEnvToPitch, 0) as f32) as i32
    }

    /// Where times follow the key, those of the zone's middle.
    fn times(&self) -> Times {
        let usual = |key: u8| key.clamp(36, 84).max(self.keys.low).min(self.keys.high);
        let below_c4 = 60 - i32::from(usual(self.keys.low).midpoint(usual(self.keys.high)));
        let seconds = |phase: G, by_key: i32| {
            ((self.sum(phase, INSTANT) + by_key * below_c4).clamp(INSTANT, 8000) as f32 / 1200.0)
                .exp2()
        };
        Times {
            attack_s: if self.sum(G::Attack, INSTANT) <= INSTANT {
                0.0
            } else {
                seconds(G::Attack, 0)
            },
            hold_s: seconds(G::Hold, self.sum(G::KeyToHold, 0)),
            decay_s: FALL_SHARE * seconds(G::Decay, self.sum(G::KeyToDecay, 0)),
            sustain: 10f32.powf(-self.sum(G::Sustain, 0).max(0) as f32 / 200.0),
            fade_s: None,
            release_s: (FALL_SHARE * seconds(G::Release, 0)).max(Times::default().release_s),
        }
    }

    /// Names what is heard in the font and has no like on the chip.
    pub fn note_losses(&self, preset: &str, notes: &mut Notes) {
        let any =
            |generators: &[G]| generators.iter().any(|&generator| self.sum(generator, 0) != 0);
        let losses = [
            (
                self.sum(G::FilterCutoff, OPEN) < AUDIBLE_CUTOFF,
                "the chip has no filter, so these are brighter",
            ),
            (
                any(&[G::ModLfoToPitch, G::VibLfoToPitch, G::ModLfoToVolume]),
                "vibrato and tremolo were left out of",
            ),
            (any(&[G::ModEnvToPitch]), "pitch envelopes were held still in"),
            (self.sum(G::Delay, INSTANT) > -7200, "the delay before the attack was left out of"),
            (self.own(G::SampleModes) & 3 == 3, crate::notes::LOOPS_IN_RELEASE),
        ];
        losses.into_iter().filter(|loss| loss.0).for_each(|loss| notes.about(loss.1, preset));
    }
}
