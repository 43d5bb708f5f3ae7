//! The instrument's editor: the layout of its window, and what passes between its views.

mod browser;
mod desk;
mod envelope;
mod footer;
mod header;
mod master;
mod modulation;
mod parts;
mod player;
mod program;
mod ram;
mod sample;
mod saving;
mod tone;
mod zones;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Event, Key, Modifiers, Rect, Ui, Vec2, vec2};
use nice_plug::prelude::ParamSetter;
use spume_bank::Sound;
use spume_reverb::Preset;

use super::files::{self, Preferences};
use super::look::theme::{self, CORAL};
use super::look::{Cut, GAP, Icon, Type, paint};
use super::reverb::{Owner, ReverbPanel};
use super::shell::{self, View};
use super::widgets::param::Control;
use super::widgets::{self, Button, Shape, text};
use crate::params::{InstrumentParams, ReverbParams};
use browser::{Browser, Intent};
use desk::Desk;
use envelope::EnvelopeCard;
use footer::Footer;
use header::Header;
use parts::Parts;
use sample::SampleCard;
use zones::Zones;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Sound,
    Modulation,
    Reverb,
    Master,
}

const PAGES: [(Page, &str); 4] = [
    (Page::Sound, "Sound"),
    (Page::Modulation, "Modulation"),
    (Page::Reverb, "Reverb"),
    (Page::Master, "Master"),
];

pub struct InstrumentView {
    desk: Desk,
    page: Page,
    header: Header,
    parts: Parts,
    browser: Browser,
    zones: Zones,
    sample: SampleCard,
    envelope: EnvelopeCard,
    reverb: ReverbPanel,
    footer: Footer,
    banner_is_dismissed: bool,
}

impl InstrumentView {
    /// Recent files and the user's presets are kept in `settings_folder`.
    pub fn new(params: Arc<InstrumentParams>, settings_folder: Option<PathBuf>) -> Self {
        let (preferences, repaint) =
            (Preferences::new(settings_folder), params.window.repaint().clone());
        Self {
            desk: Desk::new(params, &preferences),
            page: Page::Sound,
            header: Header::default(),
            parts: Parts::default(),
            browser: Browser::new(&preferences, &repaint),
            zones: Zones::default(),
            sample: SampleCard::new(&repaint),
            envelope: EnvelopeCard::default(),
            reverb: ReverbPanel::new(&preferences, &repaint),
            footer: Footer::default(),
            banner_is_dismissed: false,
        }
    }

    /// Shortcuts, and a pasted path.
    fn take_input(&mut self, ui: &Ui) {
        let starts_a_gesture = |event: &Event| {
            matches!(
                event,
                Event::PointerButton { pressed: true, .. }
                    | Event::Key { pressed: true, repeat: false, .. }
            )
        };
        if ui.input(|input| input.events.iter().any(starts_a_gesture)) {
            self.desk.document.begin_gesture();
        }
        if ui.ctx().text_edit_focused() || self.desk.saving.is_asking() || self.browser.is_asking()
        {
            return;
        }
        let pressed = |modifiers: Modifiers, key: Key| {
            ui.input_mut(|input| input.consume_key(modifiers, key))
        };
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed(Modifiers::COMMAND, Key::Y)
        {
            self.desk.redo();
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.desk.undo();
        }
        // The reverb's page takes register tables, which may also start with a slash.
        let is_path = |text: &str| {
            files::typed_path(text).is_absolute()
                && !text.starts_with("/*")
                && !text.starts_with("//")
        };
        if let Some(pasted) =
            text::take_pasted(ui, |text| self.page != Page::Reverb || is_path(text))
        {
            self.browser.go_to(files::typed_path(&pasted));
        }
    }

    fn page(&mut self, ui: &mut Ui, mut rect: Rect, setter: &ParamSetter) {
        let params = self.desk.params.clone();
        match (self.page, self.desk.tone()) {
            (Page::Reverb, _) => {
                self.reverb.show(ui, rect, &*params, setter, &mut self.desk.notices)
            }
            (Page::Master, _) => master::show(ui, rect, &mut self.desk, setter),
            (_, None) => {
                paint::plate(ui, rect);
                if program::invitation(ui, rect, &self.desk) {
                    self.browser.ask_for_file(Intent::AddTone);
                }
            }
            (Page::Modulation, Some(mut tone)) => {
                modulation::show(ui, rect, self.desk.bank(), &mut tone, &mut self.envelope);
                self.desk.set_tone("Edit the modulation", tone);
            }
            (Page::Sound, Some(mut tone)) => {
                let mut lower = rect.cut_bottom((0.46 * rect.height()).clamp(164.0, 230.0), GAP);
                let envelope = lower.cut_left(0.48 * lower.width(), GAP);
                // A stream bypasses the voices, and with them the envelope.
                widgets::enabled(ui, !matches!(tone.sound, Sound::Stream(_)), |ui| {
                    self.envelope.show(ui, envelope, "Envelope", &mut tone.adsr)
                });
                self.desk.set_tone("Edit the envelope", tone);
                tone::show(ui, lower, self.desk.bank(), &mut tone);
                self.desk.set_tone("Edit the tone", tone);
                self.sample.show(ui, rect, &mut self.desk);
            }
        }
    }
}

impl View for InstrumentView {
    const NAME: &str = "Spume";
    const SIZE: Vec2 = vec2(1120.0, 740.0);
    const SMALLEST: Vec2 = vec2(980.0, 660.0);

    fn show(&mut self, ui: &mut Ui, mut rect: Rect, setter: &ParamSetter) {
        self.take_input(ui);
        self.desk.follow(ui);
        self.browser.follow(ui, &mut self.desk);

        let (header, footer) = (rect.cut_top(shell::BAR_HEIGHT, 0.0), rect.cut_bottom(40.0, 0.0));
        text::set_subject(ui, self.desk.subject());
        self.header.show(ui, header, &mut self.desk, &mut self.browser, setter);
        let problem = self.desk.params.shared.stored_bank_problem();
        let parts = rect.cut_top(42.0, 0.0);
        self.banner_is_dismissed &= problem.is_some();
        match problem.filter(|_| !self.banner_is_dismissed) {
            Some(problem) => self.banner_is_dismissed = banner(ui, parts, &problem),
            None => self.parts.show(&theme::on_screen(ui, parts), parts, &mut self.desk),
        }

        let mut main = rect.shrink(GAP);
        let browser = main.cut_left((0.22 * main.width()).clamp(228.0, 320.0), GAP);
        self.browser.show(&mut paint::screen(ui, browser), browser, &mut self.desk);
        let zones = main.cut_top((0.28 * main.height()).clamp(140.0, 230.0), 2.0);
        if program::show(ui, zones, &mut self.desk, &mut self.zones) {
            self.browser.ask_for_file(Intent::AddTone);
        }
        let mut tabs = main.cut_top(26.0, 5.0);
        widgets::tabs(ui, tabs.cut_left(376.0, GAP), &PAGES, &mut self.page);
        if matches!(self.page, Page::Sound | Page::Modulation) {
            program::tone_stepper(ui, tabs.band(22.0).translate(vec2(0.0, 2.0)), &mut self.desk);
        } else if self.page == Page::Reverb && self.desk.snapshot.reverb_is_overridden {
            let words = "A song or an NRPN has set another reverb for now";
            let written = paint::right(
                ui.painter(),
                tabs.shrink2(vec2(4.0, 0.0)),
                words,
                Type::Strong,
                theme::ON_CASE.text,
            );
            widgets::describe(ui, written, words, "");
        }
        text::set_subject(ui, self.desk.subject());
        self.page(ui, main, setter);

        self.footer.show(
            &mut theme::on_screen(ui, footer),
            footer,
            &mut self.desk,
            &mut self.browser,
        );
        self.desk.notices.show(ui, rect);
        self.desk.finish(ui, setter);
    }

    fn is_busy(&self) -> bool {
        let page = match self.page {
            Page::Sound => self.desk.tone().is_some() && self.sample.is_busy(),
            Page::Reverb => self.reverb.is_busy(),
            Page::Modulation | Page::Master => false,
        };
        page || self.desk.is_busy() || self.browser.is_busy()
    }

    fn carry_on(&mut self) -> bool {
        self.desk.follow_document();
        self.browser.follow_workers(0.0, &mut self.desk);
        // The window may be open, and only slow to draw.
        self.desk.params.window.wake();
        self.desk.document.is_busy() || self.browser.is_reading()
    }

    fn rest(&mut self) {
        self.zones.let_go(&self.desk);
        self.desk.rest();
        self.browser.rest();
        self.reverb.rest();
        self.banner_is_dismissed = false;
    }
}

/// Comes back with each window for as long as the problem lasts. Returns whether it was dismissed.
fn banner(ui: &mut Ui, rect: Rect, problem: &str) -> bool {
    ui.painter().rect_filled(rect, 0.0, CORAL);
    widgets::describe(ui, rect, problem, problem);
    let (mut rest, ink) = (rect.shrink2(vec2(14.0, 0.0)), theme::ON_CASE.text);
    let close = rest.cut_right(24.0, 10.0).band(24.0);
    Icon::Warning.paint(ui.painter(), rest.cut_left(16.0, 10.0).center(), ink);
    let words = ui.painter().layout(problem.into(), Type::Body.font(), ink, rest.width());
    let top = rest.band(words.size().y.min(rest.height())).min;
    ui.painter().with_clip_rect(rect).galley(top, words, ink);
    Button::icon(Icon::Close, "Show the parts").clicked(ui, close)
}

impl Owner for InstrumentParams {
    const LEVELS: usize = 1;

    fn reverb(&self) -> &ReverbParams {
        &self.reverb
    }

    fn preset(&self, name: &str) -> Preset {
        self.reverb.preset(name)
    }

    fn apply_preset(&self, preset: &Preset, setter: &ParamSetter) {
        self.reverb.apply_preset(preset, setter);
    }

    fn levels(&self, ui: &mut Ui, rect: Rect, setter: &ParamSetter) {
        let help =
            "The level of the reverb, for all parts. Each tone has a switch that sends it there.";
        Control::new(&self.reverb.controls.depth, "Depth", help).show(
            ui,
            rect,
            Shape::Knob,
            setter,
        );
    }
}
