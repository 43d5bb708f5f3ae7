//! The two editors.
//!
//! A [`View`] is all that one editor shows and remembers, and needs only an `egui::Ui`, so tests
//! drive it with no window. A [`Shell`] goes around it for as long as a window is open. Whatever
//! is slow runs on a `Lane`, and every change to the bank goes through the `Document`. A
//! [`Keeper`] takes in the results while no window is open.

mod document;
mod effect;
mod files;
mod instrument;
mod lane;
mod look;
mod notices;
mod reverb;
mod shell;
mod units;
mod widgets;

use std::sync::Arc;

pub use effect::EffectView;
pub use instrument::InstrumentView;
pub use shell::{Editor, Keeper, Shell, View, Window};

use crate::params::{EffectParams, InstrumentParams};

pub(crate) fn instrument(params: Arc<InstrumentParams>) -> Editor<InstrumentView> {
    let window = params.window.clone();
    Editor::new(InstrumentView::new(params, files::default_folder()), window)
}

pub(crate) fn effect(params: Arc<EffectParams>) -> Editor<EffectView> {
    let window = params.window.clone();
    Editor::new(EffectView::new(params, files::default_folder()), window)
}
