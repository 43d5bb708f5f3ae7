//! Buttons, switches and rows of choices.

use egui::{
    Color32, CornerRadius, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2,
    vec2,
};

use super::{focus_ring, id_at, with_help};
use crate::editor::look::theme::{self, RADIUS};
use crate::editor::look::{Cut, Icon, Ink, Type, paint};

#[derive(Clone, Copy)]
#[must_use]
pub struct Button<'a> {
    name: &'a str,
    text: &'a str,
    icon: Option<Icon>,
    help: &'a str,
    enabled: bool,
    primary: bool,
    flat: bool,
    chosen: Option<bool>,
}

impl<'a> Button<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            name: text,
            text,
            icon: None,
            help: "",
            enabled: true,
            primary: false,
            flat: false,
            chosen: None,
        }
    }

    /// Only an icon, with its name as the tooltip.
    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self { text: "", icon: Some(icon), help: name, ..Self::new(name) }
    }

    pub fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// An accessible name that says more than the text.
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// The likeliest action among its neighbours.
    pub fn primary(self) -> Self {
        Self { primary: true, ..self }
    }

    /// With no face until it is hovered.
    pub fn flat(self) -> Self {
        Self { flat: true, ..self }
    }

    /// Makes it one that stays down.
    pub fn chosen(self, chosen: bool) -> Self {
        Self { chosen: Some(chosen), ..self }
    }

    pub fn clicked(self, ui: &mut Ui, rect: Rect) -> bool {
        self.show(ui, rect).clicked()
    }

    pub fn show(self, ui: &mut Ui, rect: Rect) -> Response {
        super::enabled(ui, self.enabled, |ui| {
            let response = pressable(ui, rect, self.name, Role::Button, self.chosen);
            self.paint(ui, &response);
            with_help(response, self.help)
        })
    }

    fn paint(self, ui: &Ui, response: &Response) {
        let (ink, rect, painter) = (Ink::of(ui), response.rect, ui.painter());
        let lit = (self.primary && self.enabled) || self.chosen == Some(true);
        let (face, colour) = match (lit, response.hovered()) {
            (true, true) => (ink.accent.lerp_to_gamma(Color32::WHITE, 0.12), ink.on_accent),
            (true, false) => (ink.accent, ink.on_accent),
            (false, true) => (ink.hover, ink.text),
            (false, false) => (ink.button, ink.text),
        };
        if !self.flat || lit || response.hovered() {
            let pressed = if response.is_pointer_button_down_on() { 0.15 } else { 0.0 };
            let face = face.lerp_to_gamma(Color32::BLACK, pressed);
            let (gloss, edge) = match (lit, ui.visuals().dark_mode) {
                (true, _) => (0.1, face),
                (false, true) => (0.04, ink.hover),
                (false, false) => (0.6, ink.line),
            };
            paint::relief(
                painter,
                rect,
                RADIUS,
                [face.lerp_to_gamma(Color32::WHITE, gloss), face],
                edge,
            );
        }
        let kind = if lit { Type::Strong } else { Type::Body };
        match self.icon {
            Some(icon) if self.text.is_empty() => icon.paint(painter, rect.center(), colour),
            Some(icon) => {
                let words = paint::centred(
                    painter,
                    rect.with_min_x(rect.left() + 18.0),
                    self.text,
                    kind,
                    colour,
                );
                icon.paint(painter, pos2(words.left() - 12.0, rect.center().y), colour);
            }
            None => _ = paint::centred(painter, rect.shrink(2.0), self.text, kind, colour),
        }
    }
}

pub(super) fn pressable(
    ui: &Ui,
    rect: Rect,
    name: &str,
    role: Role,
    chosen: Option<bool>,
) -> Response {
    let response = ui.interact(rect, id_at(ui, rect, name), Sense::click());
    response.widget_info(|| WidgetInfo {
        selected: chosen,
        ..WidgetInfo::labeled(role, ui.is_enabled(), name)
    });
    focus_ring(ui, &response);
    response
}

/// A slide switch with its label. Returns the new state.
pub fn switch(ui: &Ui, mut rect: Rect, label: &str, on: bool, help: &str) -> Option<bool> {
    let response = with_help(pressable(ui, rect, label, Role::Switch, Some(on)), help);
    let (ink, painter) = (Ink::of(ui), ui.painter());
    let track = rect.cut_left(24.0, 6.0).band(14.0);
    painter.rect_filled(
        track,
        7.0,
        if on { ink.accent } else { ink.line.lerp_to_gamma(ink.dim, 0.3) },
    );
    let thumb = pos2(if on { track.right() - 7.0 } else { track.left() + 7.0 }, track.center().y);
    painter.circle_filled(thumb, if response.hovered() { 5.5 } else { 5.0 }, theme::ON_CASE.hover);
    paint::left(painter, rect, label, Type::Label, ink.text);
    response.clicked().then_some(!on)
}

/// One of a few choices, side by side. Returns the index of a new one.
pub fn segments(
    ui: &Ui,
    rect: Rect,
    name: &str,
    choices: &[&str],
    chosen: usize,
    help: &str,
) -> Option<usize> {
    let (ink, painter) = (Ink::of(ui), ui.painter());
    painter.rect_filled(rect, RADIUS, ink.well);
    let mut picked = None;
    for (index, choice) in choices.iter().enumerate() {
        let (cell, on) = (rect.column(index, choices.len(), 0.0), index == chosen);
        let response =
            pressable(ui, cell, &format!("{name}: {choice}"), Role::RadioButton, Some(on));
        if on {
            painter.rect(cell, RADIUS, ink.hover, Stroke::new(1.0, ink.line), StrokeKind::Inside);
        }
        let colour = if on || response.hovered() { ink.text } else { ink.dim };
        paint::centred(painter, cell, choice, Type::Label, colour);
        if with_help(response, help).clicked() && !on {
            picked = Some(index);
        }
    }
    picked
}

/// The headings of pages that share one place.
pub fn tabs<T: Copy + PartialEq>(ui: &Ui, rect: Rect, pages: &[(T, &str)], shown: &mut T) {
    let (ink, painter) = (Ink::of(ui), ui.painter());
    for (index, &(page, name)) in pages.iter().enumerate() {
        let (cell, on) = (rect.column(index, pages.len(), 0.0), page == *shown);
        let response = pressable(ui, cell, name, Role::Tab, Some(on));
        let colour = if on || response.hovered() { ink.text } else { ink.dim };
        paint::centred(painter, cell, name, Type::Strong, colour);
        if on {
            let line = cell.with_min_y(cell.bottom() - 2.0).shrink2(vec2(8.0, 0.0));
            painter.rect_filled(line, CornerRadius::same(1), ink.accent);
        }
        if response.clicked() {
            *shown = page;
        }
    }
}
