//! Makes parameters that report their changes and take values as people type them.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nice_plug::prelude::*;

/// Whether any parameter made through it has moved, so that a callback need not read them all.
#[derive(Clone)]
pub struct Changes(Arc<AtomicBool>);

impl Default for Changes {
    fn default() -> Self {
        Self(Arc::new(AtomicBool::new(true)))
    }
}

impl Changes {
    /// True the first time, and then once after any change.
    #[inline]
    pub fn take(&self) -> bool {
        self.0.load(Ordering::Relaxed) && self.0.swap(false, Ordering::Acquire)
    }

    pub fn mark(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// For a parameter's `with_callback`.
    pub fn callback<T>(&self) -> Arc<dyn Fn(T) + Send + Sync> {
        let changes = self.clone();
        Arc::new(move |_| changes.mark())
    }

    /// Shown to one decimal place.
    pub fn float(
        &self,
        name: &str,
        default: f32,
        range: FloatRange,
        unit: &'static str,
    ) -> FloatParam {
        FloatParam::new(name, default, range)
            // So that a round value survives the host's trip through 0 to 1.
            .with_step_size(0.01)
            .with_unit(unit)
            .with_value_to_string(formatters::v2s_f32_rounded(1))
            .with_string_to_value(Arc::new(move |text| typed_quantity(text, unit)))
            .with_callback(self.callback())
    }

    pub fn decibels(&self, name: &str, default: f32, range: RangeInclusive<f32>) -> FloatParam {
        let (min, max) = range.into_inner();
        self.float(name, default, FloatRange::Linear { min, max }, " dB")
    }

    pub fn int(
        &self,
        name: impl Into<String>,
        default: i32,
        range: RangeInclusive<i32>,
        unit: &'static str,
    ) -> IntParam {
        let (min, max) = range.into_inner();
        IntParam::new(name, default, IntRange::Linear { min, max })
            .with_unit(unit)
            .with_string_to_value(Arc::new(|text| Some(typed_number(text)?.0.round() as i32)))
            .with_callback(self.callback())
    }

    pub fn switch(&self, name: &str, default: bool) -> BoolParam {
        let typed = |text: &str| match text.trim().to_lowercase().as_str() {
            "on" | "yes" | "true" | "1" => Some(true),
            "off" | "no" | "false" | "0" => Some(false),
            _ => None,
        };
        BoolParam::new(name, default)
            .with_string_to_value(Arc::new(typed))
            .with_callback(self.callback())
    }
}

/// The number that a text starts with, and what follows it. A comma may stand for the point.
pub fn typed_number(text: &str) -> Option<(f32, &str)> {
    let text = text.trim();
    let end =
        text.find(|c: char| !c.is_ascii_digit() && !"+-−.,".contains(c)).unwrap_or(text.len());
    let (number, rest) = text.split_at(end);
    Some((number.replace(',', ".").replace('−', "-").parse().ok()?, rest.trim()))
}

/// A value in `unit`, with or without it. Times may also be typed in seconds.
pub(super) fn typed_quantity(text: &str, unit: &str) -> Option<f32> {
    let (number, typed_unit) = typed_number(text)?;
    let in_seconds = unit.trim() == "ms" && typed_unit.to_lowercase().starts_with('s');
    Some(if in_seconds { number * 1000.0 } else { number })
}
