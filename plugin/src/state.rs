//! Makes saved parameters safe. The framework takes whatever a project holds.

use nice_plug::plugin::ParamValue;
use nice_plug::prelude::*;

/// The default and the range of each of a plugin's parameters.
pub struct Limits(Vec<Limit>);

struct Limit {
    id: String,
    default: ParamValue,
    is_enum: bool,
    min: f32,
    max: f32,
}

impl Limits {
    pub fn of<P: Plugin>() -> Self {
        let params = P::default().params();
        let limits = params.param_map().into_iter().map(|(id, param, _)| {
            #[expect(unsafe_code, reason = "the framework lists parameters only as pointers")]
            // SAFETY: `params` outlives them.
            let [default, first, last] = unsafe {
                [param.default_plain_value(), param.preview_plain(0.0), param.preview_plain(1.0)]
            };
            let default = match param {
                ParamPtr::FloatParam(_) => ParamValue::F32(default),
                ParamPtr::IntParam(_) | ParamPtr::EnumParam(_) => ParamValue::I32(default as i32),
                ParamPtr::BoolParam(_) => ParamValue::Bool(default > 0.5),
            };
            let is_enum = matches!(param, ParamPtr::EnumParam(_));
            Limit { id, default, is_enum, min: first.min(last), max: first.max(last) }
        });
        Self(limits.collect())
    }

    /// Clamps each value. One that is missing, as in a project older than the parameter, or of the
    /// wrong type, becomes the default, so that the result never depends on what was loaded before.
    pub fn apply(&self, state: &mut PluginState) {
        use ParamValue::{Bool, F32, I32, String};
        for Limit { id, default, is_enum, min, max } in &self.0 {
            let value = match (state.params.remove(id), default) {
                (Some(F32(value)), F32(_)) if !value.is_nan() => F32(value.clamp(*min, *max)),
                (Some(I32(value)), I32(_)) => I32(value.clamp(*min as i32, *max as i32)),
                (Some(value @ Bool(_)), Bool(_)) => value,
                (Some(value @ String(_)), _) if *is_enum => value,
                _ => default.clone(),
            };
            state.params.insert(id.clone(), value);
        }
    }
}
