//! The map of the console's sound RAM: every sample in its place, and the reverb's work area.

use std::ops::Range;

use egui::{Rect, Role, Sense, Ui, lerp};
use spume_bank::Sound;
use spume_engine::Source;
use spume_spu::RAM_BYTES;

use super::desk::Desk;
use super::program::title;
use crate::editor::look::theme::{BLUE, CORAL, ON_SCREEN, TEAL};
use crate::editor::look::{Cut, Ink, Type, paint};
use crate::editor::{units, widgets};

const ROW_HEIGHT: f32 = 18.0;

/// Addresses run along each row, and then down.
struct Layout {
    rect: Rect,
    rows: usize,
    row_bytes: usize,
}

impl Layout {
    /// A piece in each row that `bytes` reach.
    fn pieces(&self, bytes: Range<usize>) -> impl Iterator<Item = Rect> {
        let height = (self.rect.height() + 2.0) / self.rows as f32;
        (bytes.start / self.row_bytes..bytes.end.div_ceil(self.row_bytes)).map(move |row| {
            let x = |byte: usize| {
                let share =
                    byte.saturating_sub(row * self.row_bytes) as f32 / self.row_bytes as f32;
                lerp(self.rect.x_range(), share.min(1.0)).round()
            };
            let top = self.rect.top() + row as f32 * height;
            Rect::from_x_y_ranges(
                x(bytes.start)..=x(bytes.end),
                top.round()..=(top + height).round() - 2.0,
            )
        })
    }
}

pub fn map(ui: &mut Ui, rect: Rect, desk: &mut Desk) {
    let (mut head, body) = paint::card(ui, rect, "Sound RAM");
    let bank = desk.bank().clone();
    let (used, reverb) = (bank.ram_bytes(), desk.params.reverb.settings().work_area_bytes());
    let end = RAM_BYTES.max(used + reverb);
    let mut ours = vec![false; bank.samples.len()];
    for mut tone in desk.program().into_iter().flat_map(|program| program.tones.clone()) {
        tone.samples_mut().for_each(|(index, _)| ours[*index] = true);
    }
    let our_bytes = bank
        .samples
        .iter()
        .zip(&ours)
        .filter(|(_, ours)| **ours)
        .map(|(sample, _)| sample.adpcm.len())
        .sum();
    let others = ON_SCREEN.hover.lerp_to_gamma(TEAL, 0.12);
    let legend = [
        if end > RAM_BYTES {
            ("over", end - RAM_BYTES, CORAL)
        } else {
            ("free", end - used - reverb, ON_SCREEN.well)
        },
        ("reverb", reverb, BLUE),
        ("other samples", used - our_bytes, others),
        ("this program", our_bytes, TEAL),
    ];
    for (what, bytes, colour) in legend {
        let words = format!("{} {what}", units::size(bytes));
        let written = paint::right(ui.painter(), head, &words, Type::Label, Ink::of(ui).dim);
        widgets::describe(ui, written, &words, "");
        head.max.x = written.left().round() - 5.0;
        ui.painter().rect_filled(head.cut_right(9.0, 14.0).band(9.0), 2.0, colour);
    }

    let screen = paint::screen(ui, body);
    let (rect, painter) = (body.shrink(5.0), screen.painter());
    let rows = ((rect.height() / ROW_HEIGHT) as usize).max(1);
    let layout = Layout { rect, rows, row_bytes: end.div_ceil(rows) };
    let response = widgets::area(&screen, rect, "RAM map", Role::Image, Sense::CLICK);
    let fill = |bytes: Range<usize>, colour| {
        layout.pieces(bytes).for_each(|piece| _ = painter.rect_filled(piece, 0.0, colour))
    };
    fill(0..end, ON_SCREEN.well);
    fill(0..used, others);
    fill(end - reverb..end, BLUE.gamma_multiply(0.8));

    let live = desk.snapshot.voices.iter().flatten().filter(|voice| voice.source == Source::Live);
    let sounding: Vec<Sound> = live.chain(desk.voices()).map(|voice| voice.sound).collect();
    let (mut start, mut hovered, pointer) = (0, None, response.hover_pos());
    for (index, sample) in bank.samples.iter().enumerate() {
        for piece in
            layout.pieces(start..start + sample.adpcm.len()).filter(|piece| piece.width() > 0.0)
        {
            let is_hovered = pointer.is_some_and(|pointer| piece.contains(pointer));
            hovered = hovered.or(is_hovered.then_some(index));
            if is_hovered || sounding.contains(&Sound::Sample(index)) {
                painter.rect_filled(piece, 0.0, ON_SCREEN.text);
            } else if ours[index] {
                painter.rect_filled(piece, 0.0, TEAL);
            }
            if piece.width() > 3.0 {
                painter.rect_filled(piece.with_min_x(piece.right() - 1.0), 0.0, ON_SCREEN.well);
            }
        }
        start += sample.adpcm.len();
    }
    layout.pieces(RAM_BYTES..end).for_each(|piece| {
        _ = painter.rect_filled(piece.with_min_y(piece.bottom() - 3.0), 0.0, CORAL)
    });

    let Some(index) = hovered else { return };
    let user = bank.programs.iter().find_map(|(number, program)| {
        Some((*number, program.tones.iter().position(|tone| tone.sound == Sound::Sample(index))?))
    });
    let sample = &bank.samples[index];
    let place = user.map_or("No tone plays it.".into(), |(number, _)| {
        format!("Click to select it in {}.", title(&bank, number))
    });
    let response = response.on_hover_text_at_pointer(format!(
        "{}, {}. {place}",
        sample.name,
        units::size(sample.adpcm.len())
    ));
    if let Some((number, tone)) = user.filter(|_| response.clicked()) {
        desk.choose_program(number);
        desk.choose_tone(tone);
        desk.hear_tone();
    }
}
