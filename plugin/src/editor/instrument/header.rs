//! The bar along the top: the bank, its files, undo, and the output.

use egui::{Rect, Ui};
use nice_plug::prelude::ParamSetter;
use spume_bank::{Bank, Sound};
use spume_engine::Event;

use super::browser::{Browser, Intent};
use super::desk::Desk;
use crate::editor::look::theme::{ON_SCREEN, RADIUS, SCREEN};
use crate::editor::look::{Cut, Icon, Type, paint};
use crate::editor::shell;
use crate::editor::widgets::param::Control;
use crate::editor::widgets::{self, Button, Flash, LevelMeter, Shape, menu, text};

const HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct Header {
    meter: LevelMeter,
    clip_light: Flash,
}

impl Header {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        bar: Rect,
        desk: &mut Desk,
        browser: &mut Browser,
        setter: &ParamSetter,
    ) {
        let (mut ui, rest) = shell::title_bar(ui, bar, "");
        let (ui, mut rest) = (&mut ui, rest.band(HEIGHT));
        self.output(ui, &mut rest, desk, setter);
        bank_name(ui, rest.cut_left((rest.width() - 338.0).min(260.0), 10.0), desk);
        files(ui, &mut rest, desk, browser);
        history(ui, rest, desk);
    }

    fn output(&mut self, ui: &mut Ui, rest: &mut Rect, desk: &mut Desk, setter: &ParamSetter) {
        let help = "The chip mixes in 16 bits, and this lights when it runs out of them. Lower Level on the Master page.";
        widgets::warning_light(
            ui,
            rest.cut_right(38.0, 8.0),
            "Clip",
            self.clip_light.brightness(ui, desk.snapshot.clips, 1.5),
            help,
        );
        self.meter.show(ui, rest.cut_right(84.0, 10.0), "Output level", desk.peak);
        Control::new(&desk.params.output, "Gain", "The gain after the chip.").show(
            ui,
            rest.cut_right(100.0, 6.0),
            Shape::Field,
            setter,
        );
        if Button::icon(Icon::Stop, "Stop all sound").clicked(ui, rest.cut_right(HEIGHT, 12.0)) {
            desk.player.stop();
            desk.remote().send(Event::Panic);
        }
    }
}

fn bank_name(ui: &mut Ui, mut rect: Rect, desk: &mut Desk) {
    ui.painter().rect_filled(rect, RADIUS, SCREEN);
    rect.cut_right(2.0, 0.0);
    paint::right(ui.painter(), rect.cut_left(40.0, 2.0), "BANK", Type::Heading, ON_SCREEN.dim);
    if let Some(name) =
        text::name(ui, rect.band(22.0), "Bank name", &desk.bank().name, Type::Strong)
    {
        desk.edit("Rename the bank", |bank| Ok(std::mem::replace(&mut bank.name, name)));
    }
}

fn files(ui: &mut Ui, rest: &mut Rect, desk: &mut Desk, browser: &mut Browser) {
    let new = Button::new("New")
        .named("New bank")
        .help("Starts an empty bank. Undo brings this one back.");
    if new.clicked(ui, rest.cut_left(50.0, 3.0)) {
        desk.document.cancel_work();
        desk.edit("Start a new bank", |bank| Ok(std::mem::replace(bank, Bank::new("My bank"))));
    }
    let open = Button::new("Open").named("Open a file").with_icon(Icon::Folder);
    if open
        .help("A recording, a bank, a PSF, a disc image or a song. You can also paste a path.")
        .clicked(ui, rest.cut_left(72.0, 3.0))
    {
        browser.ask_for_file(Intent::Use);
    }
    let save = Button::new("Save")
        .named("Save the bank")
        .help("As a .spume file, for other projects. This project keeps its own copy anyway.");
    if save.clicked(ui, rest.cut_left(52.0, 3.0)) {
        desk.saving.save_bank(desk.bank().clone());
    }
    menu::under(&Button::new("Export").show(ui, rest.cut_left(60.0, 12.0)), 250.0, |ui| {
        if menu::item(ui, "The bank as VAB, VH and VB, or SFZ…", false) {
            desk.saving.export_bank(desk.bank().clone());
        }
        let sound = desk
            .tone()
            .map(|tone| tone.sound)
            .filter(|sound| !matches!(sound, Sound::Noise { .. }));
        let item = ui.add_enabled_ui(sound.is_some(), |ui| {
            menu::item(ui, "This tone's sample as WAV or VAG…", false)
        });
        if let Some(sound) = sound.filter(|_| item.inner) {
            desk.saving.export_sound(&desk.bank().clone(), sound);
        }
    });
}

fn history(ui: &mut Ui, mut rest: Rect, desk: &mut Desk) {
    let history = &desk.document;
    let steps = [
        (Icon::Undo, "Undo", 'Z', history.undo_label()),
        (Icon::Redo, "Redo", 'Y', history.redo_label()),
    ];
    let command = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
    let [undo, redo] = steps.map(|(icon, verb, key, label)| {
        let help = label.map_or(format!("Nothing to {}", verb.to_lowercase()), |label| {
            format!("{verb}: {label} ({command}+{key})")
        });
        Button::icon(icon, verb)
            .help(&help)
            .enabled(label.is_some())
            .clicked(ui, rest.cut_left(30.0, 3.0))
    });
    if undo {
        desk.undo();
    } else if redo {
        desk.redo();
    }
}
