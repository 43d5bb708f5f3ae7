//! Each register as a parameter. It holds an offset from what the controls give, since a plugin
//! cannot move its own parameters when the mode changes. It shows and takes the value that results.

use std::sync::Arc;

use nice_plug::prelude::*;
use spume_reverb::{Quantity, Register, Settings};

use super::{ReverbControls, move_to};
use crate::params::Changes;

/// Reaches any value from any other.
const MAX_OFFSET: i32 = 0xFFFF;

pub struct RegisterParams {
    /// In the order of [`Register::ALL`].
    pub offsets: [IntParam; 32],
    /// Offsets from the depth.
    pub out_volume: [IntParam; 2],
    /// A plain value.
    pub base: IntParam,
}

impl RegisterParams {
    pub(super) fn new(changes: &Changes, controls: &Arc<ReverbControls>) -> Self {
        let offset = |name: &str, quantity: Quantity, register: Option<Register>| {
            let controls = controls.clone();
            let start = move || {
                let settings = controls.settings();
                register.map_or(settings.depth.into(), |register| {
                    quantity.number(settings.shaped_registers()[register])
                })
            };
            let typed_start = start.clone();
            changes
                .int(name, 0, -MAX_OFFSET..=MAX_OFFSET, "")
                .with_value_to_string(Arc::new(move |offset| {
                    quantity.show(quantity.clamp(start() + offset))
                }))
                .with_string_to_value(Arc::new(move |text| {
                    Some(quantity.number(quantity.parse(text)?) - typed_start())
                }))
        };
        Self {
            offsets: Register::ALL
                .map(|register| offset(register.name(), Quantity::of(register), Some(register))),
            out_volume: ["vLOUT", "vROUT"].map(|name| offset(name, Quantity::Gain, None)),
            base: changes
                .int("mBASE", 0, 0..=0xFFFF, "")
                .with_value_to_string(Arc::new(|base| Quantity::Base.show(base as u16)))
                .with_string_to_value(Arc::new(|text| Quantity::Base.parse(text).map(i32::from))),
        }
    }

    pub(super) fn added_to(&self, settings: Settings) -> Settings {
        Settings {
            offsets: self.offsets.each_ref().map(IntParam::value),
            depth_offsets: self.out_volume.each_ref().map(IntParam::value),
            base: self.base.value() as u16,
            ..settings
        }
    }

    pub(super) fn apply(&self, settings: &Settings, setter: &ParamSetter) {
        let values = settings
            .offsets
            .into_iter()
            .chain(settings.depth_offsets)
            .chain([settings.base.into()]);
        for (param, value) in self.all().zip(values) {
            move_to(setter, param, value);
        }
    }

    fn all(&self) -> impl Iterator<Item = &IntParam> {
        self.offsets.iter().chain(&self.out_volume).chain([&self.base])
    }
}

// Written out, so that each id is the register's name and not a place in an array.
#[expect(unsafe_code, reason = "the framework's trait is unsafe")]
// SAFETY: every pointer is to a field of `self`.
unsafe impl Params for RegisterParams {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        self.all().map(|param| (param.name().to_owned(), param.as_ptr(), String::new())).collect()
    }
}
