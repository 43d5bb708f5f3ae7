//! The reverb's parameters, which are the same in both plugins.

mod controls;
mod registers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nice_plug::prelude::*;
use spume_reverb::{Preset, Register, Settings};

pub use controls::ReverbControls;
pub(super) use controls::scaled_down;
pub use registers::RegisterParams;

use super::Changes;

#[derive(Params)]
pub struct ReverbParams {
    /// Shared with the registers, which show the values that result.
    #[nested]
    pub controls: Arc<ReverbControls>,
    /// Acts when it is switched on.
    #[id = "reverb_clear"]
    pub clear: BoolParam,
    #[nested(group = "Registers")]
    pub registers: RegisterParams,
    clear_is_due: Arc<AtomicBool>,
    changes: Changes,
}

impl ReverbParams {
    /// `prefix` goes before each name but a register's.
    pub(super) fn new(changes: &Changes, default: &Settings, prefix: &str) -> Self {
        let controls = Arc::new(ReverbControls::new(changes, default, prefix));
        let clear_is_due = Arc::new(AtomicBool::new(false));
        let (is_due, changed) = (clear_is_due.clone(), changes.clone());
        let clear = changes.switch(&format!("Clear {prefix}Tail"), false).with_callback(Arc::new(
            move |is_on| {
                is_due.fetch_or(is_on, Ordering::Relaxed);
                changed.mark();
            },
        ));
        Self {
            registers: RegisterParams::new(changes, &controls),
            controls,
            clear,
            clear_is_due,
            changes: changes.clone(),
        }
    }

    pub fn settings(&self) -> Settings {
        self.registers.added_to(self.controls.settings())
    }

    /// Moves the parameters that differ from `settings`.
    pub fn apply(&self, settings: &Settings, setter: &ParamSetter) {
        let (old, new) = (self.settings().registers(), settings.registers());
        // Taps that jump would click, and play what other taps had left. Nothing is marked as changed,
        // so that the fade begins only when the host has passed the new values on.
        if Register::ALL
            .into_iter()
            .any(|register| !register.is_gain() && old[register] != new[register])
        {
            self.clear_is_due.store(true, Ordering::Relaxed);
        }
        self.controls.apply(settings, setter);
        self.registers.apply(settings, setter);
    }

    pub fn preset(&self, name: &str) -> Preset {
        Preset::new(name, &self.settings())
    }

    pub fn apply_preset(&self, preset: &Preset, setter: &ParamSetter) {
        self.apply(&preset.applied_to(&self.settings()), setter);
    }

    /// Clears the tail, from any thread.
    pub fn request_clear(&self) {
        self.clear_is_due.store(true, Ordering::Relaxed);
        self.changes.mark();
    }

    /// For the audio thread, after a change.
    pub(crate) fn take_clear(&self) -> bool {
        self.clear_is_due.load(Ordering::Relaxed)
            && self.clear_is_due.swap(false, Ordering::Relaxed)
    }

    /// For the audio thread, before it looks for changes.
    #[inline]
    pub(crate) fn follow_tempo(&self, transport: &Transport) {
        if transport.tempo.is_some_and(|bpm| self.controls.set_tempo(bpm as f32)) {
            self.changes.mark();
        }
    }
}

/// One whole gesture, unless the parameter has that value already.
pub(super) fn move_to<P: Param>(setter: &ParamSetter, param: &P, value: P::Plain) {
    let normalized = param.preview_normalized(value);
    if param.preview_plain(normalized) != param.unmodulated_plain_value() {
        setter.begin_set_parameter(param);
        setter.set_parameter_normalized(param, normalized);
        setter.end_set_parameter(param);
    }
}
