//! How a value is drawn.

use std::f32::consts::PI;

use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::value::{Shape, Value};
use crate::editor::look::theme::RADIUS;
use crate::editor::look::{Cut, Ink, ROW, Type, paint};

const LABEL_HEIGHT: f32 = 14.0;
const READOUT_HEIGHT: f32 = 16.0;
const LARGEST_DIAL: f32 = 56.0;

/// The label, the dial and the readout, centred in `rect`.
fn knob_parts(rect: Rect) -> [Rect; 3] {
    let mut rest = rect.band(rect.height().min(LABEL_HEIGHT + LARGEST_DIAL + READOUT_HEIGHT));
    let (label, readout) = (rest.cut_top(LABEL_HEIGHT, 3.0), rest.cut_bottom(READOUT_HEIGHT, -3.0));
    [label, rest, readout.shrink2(vec2((readout.width() / 2.0 - 42.0).max(0.0), 0.0))]
}

/// Where the value is written, and typed.
pub fn readout(rect: Rect, shape: Shape) -> Rect {
    match shape {
        Shape::Knob => knob_parts(rect)[2],
        Shape::Stacked => rect.with_min_y(rect.bottom() - ROW),
        Shape::Field | Shape::Cell => rect,
    }
}

pub fn paint(ui: &Ui, rect: Rect, shape: Shape, value: &Value, hot: bool, typing: bool) {
    let (ink, painter, readout) = (Ink::of(ui), ui.painter(), readout(rect, shape));
    let text = if typing { "" } else { &value.text };
    match shape {
        Shape::Knob => {
            let [label, dial, _] = knob_parts(rect);
            paint::centred(
                painter,
                label.expand2(vec2(3.0, 0.0)),
                value.label,
                Type::Label,
                ink.dim,
            );
            knob(ui, dial, value, hot);
            paint::centred(painter, readout.expand2(vec2(3.0, 0.0)), text, Type::Label, ink.text);
        }
        Shape::Field => {
            well(painter, readout, ink, hot);
            let inside = readout.shrink2(vec2(7.0, 0.0));
            let written = paint::right(painter, inside, text, Type::Body, ink.text);
            paint::left(
                painter,
                inside.with_max_x(written.left() - 3.0),
                value.label,
                Type::Label,
                ink.dim,
            );
        }
        Shape::Stacked => {
            let label =
                readout.translate(vec2(0.0, -LABEL_HEIGHT - 1.0)).cut_top(LABEL_HEIGHT, 0.0);
            paint::centred(painter, label, value.label, Type::Label, ink.dim);
            well(painter, readout, ink, hot);
            paint::centred(painter, readout, text, Type::Body, ink.text);
        }
        Shape::Cell => {
            if hot {
                well(painter, readout, ink, hot);
            }
            let word = text.split(' ').next().unwrap_or_default();
            paint::left(painter, readout.shrink2(vec2(3.0, 0.0)), word, Type::Code, ink.text);
        }
    }
}

pub fn well(painter: &Painter, rect: Rect, ink: &Ink, hot: bool) {
    let edge = if hot { ink.dim } else { ink.well.lerp_to_gamma(ink.line, 0.6) };
    painter.rect(rect, RADIUS, ink.well, Stroke::new(1.0, edge), StrokeKind::Inside);
}

fn knob(ui: &Ui, rect: Rect, value: &Value, hot: bool) {
    let (ink, painter) = (Ink::of(ui), ui.painter());
    let (centre, radius) = (rect.center(), rect.height().min(0.8 * rect.width()) / 2.0 - 2.0);
    let towards = |position: f32| Vec2::angled(PI * (0.75 + 1.5 * position));
    let arc = |from: f32, to: f32, colour: Color32| {
        let pieces = ((to - from).abs() * 32.0).ceil().max(1.0);
        let point =
            |piece: usize| centre + radius * towards(from + (to - from) * piece as f32 / pieces);
        painter.line(
            (0..=pieces as usize).map(point).collect::<Vec<Pos2>>(),
            Stroke::new(3.0, colour),
        );
    };
    let (position, origin) = (value.position as f32, value.origin as f32);
    arc(0.0, 1.0, ink.line);
    if (position - origin).abs() > 0.004 {
        arc(origin, position, ink.accent);
    }

    if origin > 0.0 {
        painter.line_segment(
            [-1.5, 1.5].map(|out| centre + (radius + out) * towards(origin)),
            (1.5, ink.accent),
        );
    }

    // A faded cap would show its own shadow through itself, so one that is off is grey.
    let (solid, cap) = (paint::solid(ui), radius - 5.0);
    let tint = |grey: u8| {
        let grey = grey + if hot { 14 } else { 0 };
        let colour = Color32::from_rgb(grey, grey + 3, grey + 10);
        colour.lerp_to_gamma(ink.well, if ui.is_enabled() { 0.0 } else { 0.78 })
    };
    for (drop, alpha) in [(3.0, 26), (1.5, 60)] {
        painter.circle_filled(
            centre + vec2(0.0, drop),
            cap + 0.3 * drop,
            Color32::from_black_alpha(alpha),
        );
    }
    paint::dome(&solid, centre, cap, [tint(112), tint(24)]);
    solid.circle_stroke(centre, cap - 0.5, (1.2, tint(28)));
    paint::dome(&solid, centre, 0.8 * cap, [tint(58), tint(74)]);
    solid.circle_stroke(centre, 0.8 * cap - 0.5, (1.0, tint(66)));
    let pointer = [0.3 * cap, cap - 1.5].map(|distance| centre + distance * towards(position));
    solid.line_segment(pointer, Stroke::new(2.0, Color32::from_gray(245)));
}
