//! The reverb's parameters.

use std::sync::Arc;

use nice_plug::prelude::*;
use spume_reverb::{Mode, Settings};

use super::Changes;

#[derive(Params)]
pub struct ReverbParams {
    /// An index into [`Mode::ALL`].
    #[id = "reverb_mode"]
    pub mode: IntParam,
    #[id = "reverb_depth"]
    pub depth: FloatParam,
}

impl ReverbParams {
    pub(super) fn new(changes: &Changes, default: &Settings) -> Self {
        let named =
            |text: &str| Mode::ALL.iter().position(|mode| mode.name().eq_ignore_ascii_case(text));
        let percent = (f32::from(default.depth) / f32::from(i16::MAX) * 1e4).round() / 100.0;
        Self {
            mode: changes
                .int("Reverb Mode", default.mode as i32, 0..=Mode::ALL.len() as i32 - 1, "")
                .with_value_to_string(Arc::new(|index| mode(index).name().into()))
                .with_string_to_value(Arc::new(move |text| Some(named(text)? as i32))),
            depth: changes.float(
                "Reverb Depth",
                percent,
                FloatRange::Linear { min: 0.0, max: 100.0 },
                " %",
            ),
        }
    }

    pub fn settings(&self) -> Settings {
        let depth = (self.depth.value() / 100.0 * f32::from(i16::MAX)).round() as i16;
        Settings { depth, ..Settings::of(mode(self.mode.value())) }
    }
}

fn mode(index: i32) -> Mode {
    Mode::ALL.get(index as usize).copied().unwrap_or(Mode::Off)
}
