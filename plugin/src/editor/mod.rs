//! The instrument's editor: opens a file, and shows the parameters and what went wrong.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::LogicalSize;
use nice_plug::prelude::*;
use nice_plug_egui::baseview::HandlerError;
use nice_plug_egui::widgets::generic_ui::{self, GenericSlider};
use nice_plug_egui::{
    EguiEditor, EguiEditorState, EguiNiceSettings, Frame, NiceEguiApp, RepaintNotifier,
};

use crate::params::InstrumentParams;
use crate::{Shared, fault};

pub type InstrumentEditor = EguiEditor<App>;

pub(crate) fn instrument(params: Arc<InstrumentParams>) -> Option<InstrumentEditor> {
    let window = EguiEditorState::from_size(LogicalSize::new(520.0, 600.0), 1.0);
    let settings = EguiNiceSettings::new().with_tile("Spume");
    let app = App { params, host: None, path: String::new(), opening: None, error: None };
    nice_plug_egui::create_egui_editor(window, RepaintNotifier::new(), settings, app)
}

pub struct App {
    params: Arc<InstrumentParams>,
    host: Option<GuiContext>,
    path: String,
    opening: Option<Receiver<Result<(), String>>>,
    error: Option<String>,
}

impl NiceEguiApp for App {
    fn build(
        &mut self,
        _: egui::Context,
        host: GuiContext,
        _: &mut Frame,
    ) -> Result<(), HandlerError> {
        self.host = Some(host);
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut Frame) {
        let Some(host) = self.host.clone() else { return };
        let draw =
            || egui::CentralPanel::default().show(ui, |ui| self.show(ui, &host.param_setter()));
        if let Err(message) = fault::contain(draw) {
            self.error = Some(message);
        }
    }
}

impl App {
    fn show(&mut self, ui: &mut egui::Ui, setter: &ParamSetter) {
        if let Some(result) = self.opening.as_ref().and_then(|opening| opening.try_recv().ok()) {
            (self.opening, self.error) = (None, result.err());
        }
        let shared = self.params.shared.clone();
        shared.announce_edits(setter);

        ui.heading(&shared.bank().name);
        ui.add_enabled_ui(self.opening.is_none(), |ui| ui.horizontal(|ui| self.file_row(ui)));
        for message in [shared.stored_bank_problem(), self.error.clone()].into_iter().flatten() {
            ui.colored_label(ui.visuals().error_fg_color, message);
        }
        ui.separator();
        generic_ui::create(ui, self.params.clone(), setter, GenericSlider);
    }

    fn file_row(&mut self, ui: &mut egui::Ui) {
        let field =
            egui::TextEdit::singleline(&mut self.path).hint_text("Path of a sample or bank");
        let entered = ui.add(field.desired_width(440.0)).lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.button("Open").clicked() || entered {
            // Windows puts quotes around a copied path.
            let path = PathBuf::from(self.path.trim().trim_matches('"'));
            let (shared, window) = (self.params.shared.clone(), ui.ctx().clone());
            let (done, opening) = mpsc::channel();
            self.opening = Some(opening);
            thread::spawn(move || {
                let opened =
                    fault::contain(|| open(&shared, &path).map_err(|error| error.to_string()));
                // Nobody listens if the plugin has gone.
                done.send(opened.flatten()).ok();
                window.request_repaint();
            });
        }
    }
}

fn open(shared: &Shared, path: &Path) -> spume_bank::Result<()> {
    let item = spume_bank::read_file(path)?.into_iter().next();
    let item = item.ok_or_else(|| spume_bank::Error::malformed("it holds no sound"));
    let bank = item.and_then(spume_bank::Item::into_bank).map_err(|error| error.in_file(path))?;
    shared.replace_bank(Arc::new(bank));
    Ok(())
}
