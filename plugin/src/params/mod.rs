//! Host parameters. Projects store their ids and automate their ranges, so both are for life.

mod controls;
mod effect;
mod part;
mod reverb;

use std::sync::Arc;

use nice_plug::prelude::*;
use spume_engine::{EnvelopeOffsets, Settings};

pub use controls::{Changes, typed_number};
pub use effect::EffectParams;
pub use part::PartParams;
pub use reverb::{RegisterParams, ReverbControls, ReverbParams};

use crate::Shared;
use crate::editor::Window;

#[derive(Params)]
pub struct InstrumentParams {
    /// Into the chip, where too much clips.
    #[id = "level"]
    pub level: FloatParam,
    /// After the chip.
    #[id = "output"]
    pub output: FloatParam,
    #[id = "tuning"]
    pub tuning: FloatParam,
    #[id = "coarse"]
    pub coarse_tuning: IntParam,
    /// This and the next three are offsets to every tone's registers.
    #[id = "attack"]
    pub attack: IntParam,
    #[id = "decay"]
    pub decay: IntParam,
    #[id = "sustain"]
    pub sustain: IntParam,
    #[id = "release"]
    pub release: IntParam,
    #[id = "voices"]
    pub voice_limit: IntParam,
    #[id = "mono"]
    pub mono: BoolParam,
    #[id = "glide"]
    pub glide: FloatParam,
    #[nested(array, group = "Part")]
    pub parts: [PartParams; 16],
    #[nested(group = "Reverb")]
    pub reverb: ReverbParams,
    #[nested]
    pub shared: Arc<Shared>,
    #[nested]
    pub window: Arc<Window>,
    pub(crate) changes: Changes,
}

impl InstrumentParams {
    pub fn new(shared: Arc<Shared>) -> Self {
        let changes = Changes::default();
        let default = Settings::default();
        let offset = |name, steps: i32| changes.int(name, 0, -steps..=steps, " steps");
        let glide =
            FloatRange::Skewed { min: 0.0, max: 5000.0, factor: FloatRange::skew_factor(-2.0) };
        Self {
            level: changes.decibels("Level", default.level_db, -48.0..=12.0),
            output: changes.decibels("Output", default.output_gain_db, -48.0..=24.0),
            tuning: changes.float(
                "Tuning",
                0.0,
                FloatRange::Linear { min: -100.0, max: 100.0 },
                " cents",
            ),
            coarse_tuning: changes.int("Coarse Tuning", 0, -24..=24, " semitones"),
            attack: offset("Attack", 127),
            decay: offset("Decay", 15),
            sustain: offset("Sustain", 15),
            release: offset("Release", 31),
            voice_limit: changes.int("Voice Limit", default.voice_limit.into(), 1..=24, " voices"),
            mono: changes.switch("Mono", default.mono),
            glide: changes.float("Glide", default.glide_ms, glide, " ms"),
            parts: std::array::from_fn(|part| {
                PartParams::new(part as u8, default.programs[part], &changes, shared.remote())
            }),
            reverb: ReverbParams::new(&changes, &default.reverb, "Reverb "),
            shared,
            window: Arc::default(),
            changes,
        }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            level_db: self.level.value(),
            output_gain_db: self.output.value(),
            tuning_cents: self.tuning.value() + 100.0 * self.coarse_tuning.value() as f32,
            envelope: EnvelopeOffsets {
                attack: self.attack.value() as i8,
                decay: self.decay.value() as i8,
                sustain: self.sustain.value() as i8,
                release: self.release.value() as i8,
            },
            voice_limit: self.voice_limit.value() as u8,
            mono: self.mono.value(),
            glide_ms: self.glide.value(),
            programs: self.parts.each_ref().map(|part| part.program.value() as u8),
            reverb: self.reverb.settings(),
            ..Settings::default()
        }
    }

    pub(crate) fn follow_program_change(&self, part: u8, program: u8) {
        if let Some(part) = self.parts.get(usize::from(part)) {
            part.follow_program_change(program);
        }
    }
}
