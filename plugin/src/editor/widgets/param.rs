//! Controls for host parameters. Every move reaches the host inside a gesture.

use egui::{Rect, Ui};
use nice_plug::prelude::{BoolParam, Param, ParamSetter};

use super::value::{Shape, Value};

#[must_use]
pub struct Control<'a, P> {
    param: &'a P,
    label: &'a str,
    help: &'a str,
    centred: bool,
}

impl<'a, P: Param> Control<'a, P> {
    pub fn new(param: &'a P, label: &'a str, help: &'a str) -> Self {
        Self { param, label, help, centred: false }
    }

    /// The arc grows both ways from the default.
    pub fn centred(self) -> Self {
        Self { centred: true, ..self }
    }

    pub fn show(self, ui: &mut Ui, rect: Rect, shape: Shape, setter: &ParamSetter) {
        let param = self.param;
        let (position, default) =
            (param.unmodulated_normalized_value(), param.default_normalized_value().into());
        let value = Value {
            name: param.name(),
            label: self.label,
            position: position.into(),
            default,
            origin: if self.centred { default } else { 0.0 },
            steps: param.step_count(),
            text: param.normalized_value_to_string(position, true),
            help: self.help,
            detail: "",
            parse: &|text| param.string_to_normalized_value(text).map(f64::from),
        };
        let gesture = value.show(ui, rect, shape);
        if gesture.began {
            setter.begin_set_parameter(param);
        }
        if let Some(position) = gesture.position {
            setter.set_parameter(param, param.preview_plain(position as f32));
        }
        if gesture.ended {
            setter.end_set_parameter(param);
        }
    }
}

/// A whole gesture.
pub fn set<P: Param>(setter: &ParamSetter, param: &P, value: P::Plain) {
    setter.begin_set_parameter(param);
    setter.set_parameter(param, value);
    setter.end_set_parameter(param);
}

pub fn switch(
    ui: &Ui,
    rect: Rect,
    param: &BoolParam,
    label: &str,
    help: &str,
    setter: &ParamSetter,
) {
    if let Some(on) = super::switch(ui, rect, label, param.value(), help) {
        set(setter, param, on);
    }
}
