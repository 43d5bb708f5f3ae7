//! The controls that the registers' offsets start from.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use nice_plug::prelude::*;
use spume_reverb::{Echo, MODELS, Mode, Settings, Shaping, TempoSync, choose, model_name};

use super::move_to;
use crate::params::controls::typed_quantity;
use crate::params::{Changes, typed_number};

/// The value of `feedback` that leaves it to the mode.
const MODES_FEEDBACK: i32 = -1;

/// The four of the shaping, and depth, are in per cent.
#[derive(Params)]
pub struct ReverbControls {
    /// An index into [`Mode::ALL`].
    #[id = "reverb_mode"]
    pub mode: IntParam,
    #[id = "reverb_depth"]
    pub depth: FloatParam,
    /// An index into [`MODELS`].
    #[id = "reverb_model"]
    pub model: IntParam,
    #[id = "reverb_size"]
    pub size: FloatParam,
    #[id = "reverb_decay"]
    pub decay: FloatParam,
    #[id = "reverb_damping"]
    pub damping: FloatParam,
    #[id = "reverb_diffusion"]
    pub diffusion: FloatParam,
    /// Sony's 1 to 127. This and the next two are for Echo and Delay.
    #[id = "echo_time"]
    pub time: IntParam,
    /// Sony's 0 to 127, or -1 for the mode's own.
    #[id = "echo_feedback"]
    pub feedback: IntParam,
    /// An index into [`TempoSync::all`].
    #[id = "echo_sync"]
    pub sync: IntParam,
    /// The bits of the host's tempo.
    tempo_bpm: AtomicU32,
}

impl ReverbControls {
    pub(super) fn new(changes: &Changes, default: &Settings, prefix: &str) -> Self {
        let named = |name: &str| format!("{prefix}{name}");
        let choice = |name: &str, default: usize, names: Vec<&'static str>| {
            let typed = names.clone();
            let index = move |text: &str| {
                Some(choose(text, typed.iter().zip(0..), |(name, _)| name).ok()?.1)
            };
            changes
                .int(name, default as i32, 0..=names.len() as i32 - 1, "")
                .with_value_to_string(Arc::new(move |index| {
                    names.get(index as usize).unwrap_or(&"").to_string()
                }))
                .with_string_to_value(Arc::new(index))
        };
        // With 100 % in the middle of the knob's travel.
        let factor = |name: &str, range: RangeInclusive<f32>| {
            let (min, max) = (100.0 * range.start(), 100.0 * range.end());
            let factor = 0.5_f32.ln() / ((100.0 - min) / (max - min)).ln();
            changes.float(&named(name), 100.0, FloatRange::Skewed { min, max, factor }, " %")
        };
        let linear = |name: &str, default: f32, min: f32| {
            changes.float(&named(name), default, FloatRange::Linear { min, max: 100.0 }, " %")
        };
        Self {
            mode: choice(&named("Mode"), default.mode as usize, Mode::ALL.map(Mode::name).into()),
            depth: linear("Depth", depth_percent(default.depth), 0.0),
            model: choice(&named("Model"), default.model as usize, MODELS.map(model_name).into()),
            size: factor("Size", Shaping::SIZES),
            decay: factor("Decay", Shaping::DECAYS),
            damping: linear("Damping", 0.0, -100.0),
            diffusion: linear("Diffusion", 0.0, -100.0),
            time: changes
                .int("Echo Time", Echo::DEFAULT.delay.into(), 1..=127, "")
                .with_value_to_string(Arc::new(|delay| {
                    format!("{:.1} ms", 1000.0 * Echo::delay_seconds(delay as u8))
                }))
                .with_string_to_value(Arc::new(typed_time)),
            feedback: changes
                .int("Echo Feedback", MODES_FEEDBACK, MODES_FEEDBACK..=127, "")
                .with_value_to_string(Arc::new(shown_feedback))
                .with_string_to_value(Arc::new(typed_feedback)),
            sync: choice("Echo Sync", 0, TempoSync::all().map(TempoSync::name).collect()),
            tempo_bpm: AtomicU32::new(Echo::DEFAULT.tempo_bpm.to_bits()),
        }
    }

    /// With no offsets.
    pub(super) fn settings(&self) -> Settings {
        let mode = Mode::ALL.get(self.mode.value() as usize).copied().unwrap_or(Mode::Off);
        let [size, decay, damping, diffusion] =
            self.shaping().map(|param| scaled_down(param, 100.0));
        Settings {
            model: MODELS.get(self.model.value() as usize).copied().unwrap_or_default(),
            depth: (self.depth.value() / 100.0 * f32::from(i16::MAX)).round() as i16,
            shaping: Shaping { size, decay, damping, diffusion },
            echo: Echo {
                delay: self.time.value() as u8,
                feedback: self.feedback.value().try_into().ok(),
                sync: TempoSync::from_index(self.sync.value() as usize),
                tempo_bpm: f32::from_bits(self.tempo_bpm.load(Ordering::Relaxed)),
            },
            ..Settings::of(mode)
        }
    }

    pub(super) fn apply(&self, settings: &Settings, setter: &ParamSetter) {
        let Settings { mode, model, echo, shaping, depth, .. } = *settings;
        move_to(setter, &self.mode, mode as i32);
        move_to(setter, &self.model, model as i32);
        move_to(setter, &self.depth, depth_percent(depth));
        let Shaping { size, decay, damping, diffusion } = shaping;
        for (param, value) in self.shaping().into_iter().zip([size, decay, damping, diffusion]) {
            move_to(setter, param, 100.0 * value);
        }
        move_to(setter, &self.time, echo.delay.into());
        move_to(setter, &self.feedback, echo.feedback.map_or(MODES_FEEDBACK, i32::from));
        move_to(setter, &self.sync, echo.sync.index() as i32);
    }

    fn shaping(&self) -> [&FloatParam; 4] {
        [&self.size, &self.decay, &self.damping, &self.diffusion]
    }

    /// Returns whether that may move a register.
    #[inline]
    pub(super) fn set_tempo(&self, bpm: f32) -> bool {
        let is_new = self.tempo_bpm.load(Ordering::Relaxed) != bpm.to_bits();
        if is_new {
            self.tempo_bpm.store(bpm.to_bits(), Ordering::Relaxed);
        }
        is_new && self.sync.value() != 0
    }
}

/// A parameter's hundredths over `scale`, to the bit as a preset file with those digits gives it.
pub fn scaled_down(param: &FloatParam, scale: f64) -> f32 {
    (f64::from((param.value() * 100.0 + 0.5_f32.copysign(param.value())) as i32) / 100.0 / scale)
        as f32
}

fn depth_percent(depth: i16) -> f32 {
    (f32::from(depth) / f32::from(i16::MAX) * 1e4).round() / 100.0
}

/// The nearest of Sony's steps to a time in milliseconds, or in seconds if it says so.
fn typed_time(text: &str) -> Option<i32> {
    let seconds = typed_quantity(text, "ms")? / 1000.0;
    let error = |delay: &u8| (Echo::delay_seconds(*delay) - seconds).abs();
    (1..=127).min_by(|a, b| error(a).total_cmp(&error(b))).map(i32::from)
}

fn shown_feedback(feedback: i32) -> String {
    match u8::try_from(feedback) {
        Ok(feedback) => format!("{feedback} ({:+.1} %)", f32::from(Echo::wall(feedback)) / 327.68),
        Err(_) => "Auto".to_owned(),
    }
}

/// Sony's number, or a share in per cent.
fn typed_feedback(text: &str) -> Option<i32> {
    if text.eq_ignore_ascii_case("auto") {
        return Some(MODES_FEEDBACK);
    }
    let (number, unit) = typed_number(text)?;
    Some(if unit == "%" { number.clamp(0.0, 100.0) * 1.26 } else { number }.round() as i32)
}
