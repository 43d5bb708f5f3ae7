//! The host's parameters, as the instrument takes them.

use spume_spu::{Adsr, Slope, VOICES};

use crate::PARTS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Scales every voice's volume registers. At 0 dB they are Sony's, and a chord clips the chip.
    pub level_db: f32,
    /// After the chip.
    pub output_gain_db: f32,
    pub tuning_cents: f32,
    pub envelope: EnvelopeOffsets,
    /// 1 to 24.
    pub voice_limit: u8,
    /// Every part that is not on a kit plays one note at a time, legato.
    pub mono: bool,
    /// How long a legato note takes to reach its pitch.
    pub glide_ms: f32,
    /// 0 to 127 mean what a program change means: on part 10 the kits, if the bank has any.
    /// 128 and up are the kits on any part.
    pub programs: [u8; PARTS],
    pub reverb: spume_reverb::Settings,
    /// A song may set the reverb's depth, but neither change its mode nor switch it off.
    pub keeps_reverb_mode: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            // Eight full-scale notes at velocity 100 come to 13.9 dB, and the reverb needs room too.
            level_db: -15.0,
            output_gain_db: 0.0,
            tuning_cents: 0.0,
            envelope: EnvelopeOffsets::default(),
            voice_limit: VOICES as u8,
            mono: false,
            glide_ms: 0.0,
            programs: [0; PARTS],
            reverb: spume_reverb::Settings {
                depth: spume_reverb::Settings::depth_from_midi(40),
                ..spume_reverb::Settings::default()
            },
            keeps_reverb_mode: false,
        }
    }
}

/// Steps of the envelope's registers, added to every tone's. More is longer, or higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EnvelopeOffsets {
    /// Four steps double the time.
    pub attack: i8,
    /// A step doubles the time.
    pub decay: i8,
    /// A step is a sixteenth of full level.
    pub sustain: i8,
    /// A step doubles the time.
    pub release: i8,
}

impl EnvelopeOffsets {
    /// An offset never stops a phase that moved, as the highest rate would.
    pub fn apply(self, adsr: Adsr) -> Adsr {
        let add = |value: u8, offset: i8, most: u8| value.saturating_add_signed(offset).min(most);
        let moved = |slope: Slope, offset: i8, frozen: u8| Slope {
            rate: add(slope.rate, offset, slope.rate.max(frozen - 1)),
            ..slope
        };
        adsr.with_attack(moved(adsr.attack(), self.attack, Adsr::MAX_ATTACK_RATE))
            .with_decay_rate(add(adsr.decay_rate(), self.decay, Adsr::MAX_DECAY_RATE))
            .with_sustain_level(add(adsr.sustain_level(), self.sustain, Adsr::MAX_SUSTAIN_LEVEL))
            .with_release(moved(adsr.release(), self.release, Adsr::MAX_RELEASE_RATE))
    }
}

/// A gain of at most 60 dB. What is not a number is silence.
pub(crate) fn gain_of(db: f32) -> f32 {
    if db.is_nan() { 0.0 } else { 10f64.powf(f64::from(db.min(60.0)) / 20.0) as f32 }
}
