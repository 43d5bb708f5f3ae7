//! The effect's parameters: the reverb's, and those outside the chip.

use std::sync::Arc;

use nice_plug::prelude::*;
use spume_reverb::{Mix, Preset, Settings};

use super::reverb::{move_to, scaled_down};
use super::{Changes, ReverbParams, typed_number};
use crate::editor::Window;
use crate::meters::Meters;

/// The bottom of a level's range, where it is off.
const OFF_DB: f32 = -60.0;

#[derive(Params)]
pub struct EffectParams {
    #[id = "dry"]
    pub dry: FloatParam,
    #[id = "wet"]
    pub wet: FloatParam,
    /// Into the chip, where too much clips.
    #[id = "trim"]
    pub trim: FloatParam,
    #[id = "pre_delay"]
    pub pre_delay: FloatParam,
    #[id = "width"]
    pub width: FloatParam,
    #[id = "bypass"]
    pub bypass: BoolParam,
    #[nested]
    pub reverb: ReverbParams,
    #[nested]
    pub window: Arc<Window>,
    pub meters: Meters,
    pub(crate) changes: Changes,
}

impl Default for EffectParams {
    fn default() -> Self {
        let changes = Changes::default();
        let level = |name, default_db| {
            changes
                .decibels(name, default_db, OFF_DB..=12.0)
                .with_unit("")
                .with_value_to_string(Arc::new(shown_level))
                .with_string_to_value(Arc::new(typed_level))
        };
        let max = 1000.0 * Mix::PRE_DELAYS_SECONDS.end();
        let pre_delays =
            FloatRange::Skewed { min: 0.0, max, factor: FloatRange::skew_factor(-1.0) };
        Self {
            dry: level("Dry", 0.0),
            wet: level("Wet", Mix::DEFAULT_WET_DB),
            trim: changes.decibels("Input Trim", 0.0, -24.0..=24.0),
            pre_delay: changes.float("Pre-delay", 0.0, pre_delays, " ms"),
            width: changes.float(
                "Width",
                100.0,
                FloatRange::Linear { min: 0.0, max: 100.0 * Mix::WIDTHS.end() },
                " %",
            ),
            bypass: changes.switch("Bypass", false).make_bypass(),
            reverb: ReverbParams::new(&changes, &Settings::default(), ""),
            window: Arc::default(),
            meters: Meters::default(),
            changes,
        }
    }
}

impl EffectParams {
    pub fn mix(&self) -> Mix {
        let level =
            |param: &FloatParam| if is_off(param.value()) { 0.0 } else { Mix::gain(param.value()) };
        Mix {
            trim: Mix::gain(self.trim.value()),
            pre_delay_seconds: scaled_down(&self.pre_delay, 1000.0),
            width: scaled_down(&self.width, 100.0),
            dry: level(&self.dry),
            wet: level(&self.wet),
            bypass: self.bypass.value(),
        }
    }

    pub fn preset(&self, name: &str) -> Preset {
        let Mix { pre_delay_seconds, width, .. } = self.mix();
        Preset { pre_delay_seconds, width, ..self.reverb.preset(name) }
    }

    /// The levels stay as they are.
    pub fn apply_preset(&self, preset: &Preset, setter: &ParamSetter) {
        self.reverb.apply_preset(preset, setter);
        move_to(setter, &self.pre_delay, 1000.0 * preset.pre_delay_seconds);
        move_to(setter, &self.width, 100.0 * preset.width);
    }
}

/// Whether it would be shown as the bottom of the range.
fn is_off(decibels: f32) -> bool {
    decibels < OFF_DB + 0.055
}

fn shown_level(decibels: f32) -> String {
    if is_off(decibels) {
        "Off".to_owned()
    } else {
        format!("{} dB", formatters::v2s_f32_rounded(1)(decibels))
    }
}

fn typed_level(text: &str) -> Option<f32> {
    let lower = text.to_lowercase();
    let means_off = ["off", "inf", "∞"].iter().any(|word| lower.contains(word));
    if means_off { Some(OFF_DB) } else { Some(typed_number(text)?.0) }
}
