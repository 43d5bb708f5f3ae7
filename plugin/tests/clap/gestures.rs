use std::sync::Mutex;

use nice_plug::prelude::{GuiContextInner, ParamPtr, PluginApi, PluginState};

/// The gestures that an editor makes, as a host would see and obey them.
#[derive(Default)]
pub struct Gestures(pub Mutex<Vec<String>>);

#[expect(unsafe_code, reason = "the framework's methods are unsafe")]
impl GuiContextInner for Gestures {
    fn plugin_api(&self) -> PluginApi {
        PluginApi::Clap
    }
    unsafe fn raw_begin_set_parameter(&self, _: ParamPtr) {
        self.0.lock().unwrap().push("begin".into());
    }
    unsafe fn raw_set_parameter_normalized(&self, param: ParamPtr, value: f32) {
        // SAFETY: the setter has borrowed the parameter.
        unsafe { param._internal_set_normalized_value(value) };
        self.0.lock().unwrap().push(format!("{value:.3}"));
    }
    unsafe fn raw_end_set_parameter(&self, _: ParamPtr) {
        self.0.lock().unwrap().push("end".into());
    }
    fn get_state(&self) -> PluginState {
        unreachable!()
    }
    fn set_state(&self, _: PluginState) {}
    fn request_restart(&self) {}
}
