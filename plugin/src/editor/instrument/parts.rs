//! The 16 parts, one for each MIDI channel.

use egui::{Color32, Rect, Role, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use spume_engine::{PARTS, Source};

use super::desk::Desk;
use crate::editor::look::theme::{self, BAR, ON_SCREEN, RADIUS, SCREEN, TEAL};
use crate::editor::look::{Cut, GAP, Type, paint};
use crate::editor::widgets::{self, Flash};

#[derive(Default)]
pub struct Parts {
    lights: [Flash; PARTS],
}

impl Parts {
    pub fn show(&mut self, ui: &Ui, rect: Rect, desk: &mut Desk) {
        ui.painter().rect_filled(rect, 0.0, BAR);
        let row = rect.shrink2(vec2(GAP, 0.0)).with_max_y(rect.bottom() - 7.0);
        let prepared = desk.remote().bank();
        for (part, light) in (0..).zip(&mut self.lights) {
            let tile = row.column(part.into(), PARTS, 2.0);
            let number = prepared.program_for(part, desk.setting(part));
            let name = number
                .map_or("Empty".into(), |number| super::program::title(prepared.bank(), number));
            let response =
                widgets::area(ui, tile, &format!("Part {}", part + 1), Role::Tab, Sense::click());

            let held =
                desk.snapshot.voices.iter().flatten().any(|voice| {
                    voice.part == part && voice.held && voice.source != Source::Audition
                });
            let lit = light
                .brightness(ui, desk.snapshot.part_notes[usize::from(part)], 0.25)
                .max(if held { 0.8 } else { 0.0 });
            draw(
                ui,
                tile,
                part,
                &name,
                (part == desk.part, response.hovered() || response.has_focus()),
                lit,
            );
            let help = |ui: &mut Ui| {
                _ = ui.label(format!(
                    "MIDI channel {} plays {name}. Click it, then a program, to change that.",
                    part + 1
                ))
            };
            if response.on_hover_ui(help).clicked() {
                desk.choose_part(part);
            }
        }
    }
}

fn draw(ui: &Ui, tile: Rect, part: u8, name: &str, (selected, hovered): (bool, bool), lit: f32) {
    let (fill, edge) = match (selected, hovered) {
        (true, _) => (SCREEN.lerp_to_gamma(TEAL, 0.16), TEAL),
        (false, true) => (ON_SCREEN.button, Color32::TRANSPARENT),
        (false, false) => (SCREEN, Color32::TRANSPARENT),
    };
    let painter = ui.painter();
    painter.rect(tile, RADIUS, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let [top, bottom] = tile.shrink2(vec2(4.0, 3.0)).rows(0.0);
    paint::left(
        painter,
        top,
        &(part + 1).to_string(),
        Type::Strong,
        if selected { TEAL } else { ON_SCREEN.text },
    );
    paint::lamp(painter, pos2(top.right() - 5.0, top.center().y), theme::part_colour(part), lit);
    paint::left(
        painter,
        bottom.with_max_x(tile.right() - 2.0),
        name,
        Type::Tiny,
        if selected { ON_SCREEN.text } else { ON_SCREEN.dim },
    );
}
