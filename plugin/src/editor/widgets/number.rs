//! A control for a whole number of the bank, shown in its unit.

use std::ops::RangeInclusive;

use egui::{Rect, Ui};

use super::value::{Shape, Value};
use crate::editor::units;

type Show<'a> = Box<dyn Fn(i32) -> String + 'a>;
type Parse<'a> = Box<dyn Fn(&str) -> Option<i32> + 'a>;

#[must_use]
pub struct Number<'a> {
    name: &'a str,
    label: &'a str,
    value: i32,
    range: RangeInclusive<i32>,
    default: i32,
    centred: bool,
    help: &'a str,
    detail: String,
    show: Show<'a>,
    parse: Parse<'a>,
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str, value: impl Into<i32>, range: RangeInclusive<i32>) -> Self {
        Self {
            name,
            label: name,
            value: value.into(),
            default: *range.start(),
            range,
            centred: false,
            help: "",
            detail: String::new(),
            show: Box::new(|value| value.to_string()),
            parse: Box::new(units::typed_whole),
        }
    }

    pub fn key(name: &'a str, key: impl Into<i32>, range: RangeInclusive<i32>) -> Self {
        let key = key.into();
        Self::new(name, key, range)
            .unit(units::key_name, units::typed_key)
            .detail(format!("key {key}"))
    }

    /// One of Sony's volumes, which the driver squares.
    pub fn volume(name: &'a str, volume: u8) -> Self {
        let gain = |volume: i32| (f64::from(volume) / 127.0).powi(2);
        let parse =
            move |text: &str| Some(units::nearest(0..=127, units::typed_decibels(text)?, gain));
        let number = Self::new(name, volume, 0..=127)
            .unit(move |volume| units::decibels(gain(volume)), parse);
        number.default(127).detail(format!("{volume} of 127"))
    }

    pub fn pan(name: &'a str, pan: u8) -> Self {
        Self::new(name, pan, 0..=127)
            .unit(units::pan, units::typed_pan)
            .centred(64)
            .detail(format!("{pan} of 127"))
    }

    /// A shorter text than the name, where the place says the rest.
    pub fn label(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    pub fn default(self, default: impl Into<i32>) -> Self {
        Self { default: default.into(), ..self }
    }

    /// A default from which the arc grows both ways.
    pub fn centred(self, default: i32) -> Self {
        Self { default, centred: true, ..self }
    }

    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    pub fn detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    pub fn unit(
        self,
        show: impl Fn(i32) -> String + 'a,
        parse: impl Fn(&str) -> Option<i32> + 'a,
    ) -> Self {
        Self { show: Box::new(show), parse: Box::new(parse), ..self }
    }

    pub fn suffix(self, suffix: &'a str) -> Self {
        self.unit(move |value| format!("{value}{suffix}"), units::typed_whole)
    }

    /// Returns a new value, which is within the range.
    pub fn show(self, ui: &mut Ui, rect: Rect, shape: Shape) -> Option<i32> {
        let first = f64::from(*self.range.start());
        let span = (f64::from(*self.range.end()) - first).max(0.0);
        let position = |value: i32| ((f64::from(value) - first) / span.max(1.0)).clamp(0.0, 1.0);
        let value = Value {
            name: self.name,
            label: self.label,
            position: position(self.value),
            default: position(self.default),
            origin: if self.centred { position(self.default) } else { 0.0 },
            steps: Some((span as usize).max(1)),
            text: (self.show)(self.value),
            help: self.help,
            detail: &self.detail,
            parse: &|text| (self.parse)(text).map(position),
        };
        let moved = value.show(ui, rect, shape).position?;
        Some((first + moved * span).round() as i32).filter(|new| *new != self.value)
    }

    /// [`Self::show`] for a field of one byte, which it sets.
    pub fn set(self, ui: &mut Ui, rect: Rect, shape: Shape, field: &mut u8) {
        if let Some(value) = self.show(ui, rect, shape) {
            *field = value as u8;
        }
    }
}
