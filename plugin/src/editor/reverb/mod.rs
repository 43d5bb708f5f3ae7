//! The reverb's panel, which is the same in both plugins.

mod presets;
mod registers;
mod tail;

use egui::{Rect, Ui};
use nice_plug::prelude::ParamSetter;
use nice_plug_egui::RepaintNotifier;
use spume_reverb::{Echo, MODELS, Mode, Preset, Settings, model_name};

use super::files::Preferences;
use super::look::{Cut, GAP, Icon, ROW, paint, theme};
use super::notices::Notices;
use super::widgets::param::{self, Control};
use super::widgets::{self, Button, Shape};
use crate::params::ReverbParams;
use presets::Presets;
use registers::RegisterTable;
use tail::Tail;

/// Of the tail or the register table, and all that lies above it.
const LOWEST_PLATE: f32 = 230.0;
/// Beside the register table, a narrower plot is left out.
const NARROWEST_PLOT: f32 = 120.0;

/// What differs between the two plugins.
pub trait Owner {
    /// How many knobs [`Self::levels`] shows.
    const LEVELS: usize;

    fn reverb(&self) -> &ReverbParams;
    fn preset(&self, name: &str) -> Preset;
    fn apply_preset(&self, preset: &Preset, setter: &ParamSetter);
    fn levels(&self, ui: &mut Ui, rect: Rect, setter: &ParamSetter);
}

pub struct ReverbPanel {
    presets: Presets,
    tail: Tail,
    table: RegisterTable,
    table_is_shown: bool,
}

impl ReverbPanel {
    pub fn new(preferences: &Preferences, repaint: &RepaintNotifier) -> Self {
        let presets = Presets::new(preferences, repaint);
        Self {
            presets,
            tail: Tail::new(repaint),
            table: RegisterTable::new(repaint),
            table_is_shown: false,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.presets.is_busy() || self.tail.is_busy() || self.table.is_busy()
    }

    pub fn rest(&mut self) {
        self.presets.rest();
    }

    pub fn show<O: Owner>(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        owner: &O,
        setter: &ParamSetter,
        notices: &mut Notices,
    ) {
        let (params, settings) = (owner.reverb(), owner.reverb().settings());
        let ui = &mut theme::on_reverb_case(ui, rect);
        let knobs_height = (0.29 * rect.height()).clamp(112.0, 140.0);
        // In a low window the register table takes the knobs' place.
        if !self.table_is_shown || rect.height() - knobs_height - GAP >= LOWEST_PLATE {
            knobs(ui, rect.cut_bottom(knobs_height, GAP), owner, &settings, setter);
        }

        paint::plate(ui, rect);
        let mut rect = rect.shrink(GAP);
        let mut head = rect.cut_top(ROW, 6.0);
        self.tools(ui, &mut head, params, &settings, setter);
        self.presets.show(ui, head, owner, setter, notices);
        modes(ui, rect.cut_top(ROW + 2.0, 6.0), params, &settings, setter);

        self.table.follow(ui, params, setter, notices);
        if self.table_is_shown {
            let fits = rect.width() - registers::WIDTH - 6.0 >= NARROWEST_PLOT;
            let table = rect.cut_right(if fits { registers::WIDTH } else { rect.width() }, 6.0);
            self.table.show(&mut paint::screen(ui, table), table, params, setter, notices);
        }
        self.tail.follow(&settings, notices);
        if rect.width() >= NARROWEST_PLOT {
            self.tail.show(&paint::screen(ui, rect), rect, &settings);
        }
    }

    fn tools(
        &mut self,
        ui: &mut Ui,
        head: &mut Rect,
        params: &ReverbParams,
        settings: &Settings,
        setter: &ParamSetter,
    ) {
        let moved = registers::moved_count(settings);
        let text = if moved == 0 { "Registers".into() } else { format!("Registers · {moved}") };
        let table = Button::new(&text).named("Registers").chosen(self.table_is_shown);
        let table = table.help(
            "The chip's own reverb registers. The number counts those that were set by hand.",
        );
        self.table_is_shown ^= table.clicked(ui, head.cut_right(100.0, 4.0));

        let clear = Button::new("Clear tail")
            .with_icon(Icon::Close)
            .help("Silences what is still ringing.");
        if clear.clicked(ui, head.cut_right(90.0, 12.0)) {
            params.request_clear();
        }
        let help = "Console is the chip's own reverb. Emulator 2003 is the brighter one of early emulators and PSF players.";
        let model = MODELS.iter().position(|model| *model == settings.model).unwrap_or(0);
        if let Some(model) = widgets::segments(
            ui,
            head.cut_right(184.0, 12.0),
            "Model",
            &MODELS.map(model_name),
            model,
            help,
        ) {
            param::set(setter, &params.controls.model, model as i32);
        }
    }
}

fn modes(
    ui: &mut Ui,
    mut rect: Rect,
    params: &ReverbParams,
    settings: &Settings,
    setter: &ParamSetter,
) {
    let widths =
        Mode::ALL.map(|mode| paint::text_width(ui, mode.name(), super::look::Type::Strong));
    let spare = (rect.width() + 3.0 - widths.iter().sum::<f32>()) / widths.len() as f32 - 3.0;
    for (index, (mode, width)) in Mode::ALL.into_iter().zip(widths).enumerate() {
        let width = if index + 1 == widths.len() { rect.width() } else { width + spare };
        if Button::new(mode.name())
            .chosen(mode == settings.mode)
            .clicked(ui, rect.cut_left(width, 3.0))
        {
            params.apply(&settings.in_mode(mode), setter);
        }
    }
}

fn knobs<O: Owner>(
    ui: &mut Ui,
    mut rect: Rect,
    owner: &O,
    settings: &Settings,
    setter: &ParamSetter,
) {
    let controls = &owner.reverb().controls;
    // Echo's readouts are long, so its knobs count for more.
    let (shape, echo, levels) = (4.0, 3.6, (O::LEVELS as f32).max(1.5));
    let knob_width = (rect.width() - 8.0 * GAP) / (shape + echo + levels);
    let mut card = |ui: &Ui, knobs: f32, title: &str| {
        paint::card(ui, rect.cut_left(knobs * knob_width + 2.0 * GAP, GAP), title)
    };

    let (_, body) = card(ui, shape, "Shape");
    let shaping = [
        (&controls.size, "Size", "Stretches every delay of the mode."),
        (&controls.decay, "Decay", "Lengthens or shortens the tail."),
        (&controls.damping, "Damping", "Darkens the tail as it dies, or brightens it."),
        (&controls.diffusion, "Diffusion", "Blurs the echoes together, or draws them apart."),
    ];
    for ((param, label, help), cell) in shaping.into_iter().zip(body.columns::<4>(0.0)) {
        Control::new(param, label, help).centred().show(ui, cell, Shape::Knob, setter);
    }

    let (head, body) = card(ui, echo, "Echo");
    let applies = Echo::applies_to(settings.mode);
    if !applies {
        paint::right(
            ui.painter(),
            head,
            "in Echo and Delay",
            super::look::Type::Label,
            super::look::Ink::of(ui).dim,
        );
    }
    let echoing = [
        (
            &controls.time,
            "Time",
            "The time between echoes, in Sony's steps.",
            controls.sync.value() == 0,
        ),
        (
            &controls.feedback,
            "Feedback",
            "How much of each echo comes round again. Auto is the mode's own.",
            true,
        ),
        (&controls.sync, "Sync", "Takes the time from the host's tempo.", true),
    ];
    for ((param, label, help, acts), cell) in echoing.into_iter().zip(body.columns::<3>(0.0)) {
        widgets::enabled(ui, applies && acts, |ui| {
            Control::new(param, label, help).show(ui, cell, Shape::Knob, setter)
        });
    }

    let (_, body) = paint::card(ui, rect, "Levels");
    owner.levels(ui, body, setter);
}
