//! Text and surfaces that many views draw.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::epaint::tessellator::path;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, Galley, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};

use super::theme::{self, CARD, CARD_EDGE, RADIUS, SCREEN};
use super::{Cut, GAP, Ink, ROW, Type};

/// One line, cut short with an ellipsis if it is longer than `width`.
pub fn line(painter: &Painter, text: &str, kind: Type, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), kind.font(), colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    if let (Type::Heading | Type::Logo, Some(section)) = (kind, job.sections.first_mut()) {
        section.format.extra_letter_spacing = 0.8;
    }
    painter.layout_job(job)
}

/// A [`line`] inside `rect`. Returns where it lies.
pub fn text(
    painter: &Painter,
    rect: Rect,
    align: Align2,
    text: &str,
    kind: Type,
    colour: Color32,
) -> Rect {
    let galley = line(painter, text, kind, colour, rect.width());
    let place = align.align_size_within_rect(galley.size(), rect);
    painter.galley(place.min, galley, colour);
    place
}

pub fn left(painter: &Painter, rect: Rect, words: &str, kind: Type, colour: Color32) -> Rect {
    text(painter, rect, Align2::LEFT_CENTER, words, kind, colour)
}

pub fn centred(painter: &Painter, rect: Rect, words: &str, kind: Type, colour: Color32) -> Rect {
    text(painter, rect, Align2::CENTER_CENTER, words, kind, colour)
}

pub fn right(painter: &Painter, rect: Rect, words: &str, kind: Type, colour: Color32) -> Rect {
    text(painter, rect, Align2::RIGHT_CENTER, words, kind, colour)
}

/// Wrapped and centred: what a view says when it has nothing to show.
pub fn placeholder(ui: &Ui, rect: Rect, words: &str) {
    let colour = Ink::of(ui).dim;
    let mut job = LayoutJob::simple(
        words.into(),
        Type::Body.font(),
        colour,
        (rect.width() - 32.0).min(420.0),
    );
    job.halign = egui::Align::Center;
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(rect.center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

pub fn text_width(ui: &Ui, words: &str, kind: Type) -> f32 {
    ui.painter().layout_no_wrap(words.into(), kind.font(), Color32::PLACEHOLDER).size().x.ceil()
}

/// A convex outline whose colour runs from `top` to `bottom`. Its edge is not smoothed, so give it a stroke.
fn shaded(painter: &Painter, outline: &[Pos2], [top, bottom]: [Color32; 2]) {
    let (mut mesh, bounds) = (Mesh::default(), Rect::from_points(outline));
    for (index, point) in (0..).zip(outline) {
        mesh.colored_vertex(
            *point,
            top.lerp_to_gamma(bottom, (point.y - bounds.top()) / bounds.height()),
        );
        if index > 1 {
            mesh.add_triangle(0, index - 1, index);
        }
    }
    painter.add(mesh);
}

/// A rounded rectangle that is lit from above, inside an `edge`.
pub fn relief(painter: &Painter, rect: Rect, radius: f32, colours: [Color32; 2], edge: Color32) {
    let mut outline = Vec::new();
    path::rounded_rectangle(&mut outline, egui::epaint::RoundedRect::new(rect.shrink(0.5), radius));
    shaded(painter, &outline, colours);
    painter.rect_stroke(rect, radius, (1.0, edge), StrokeKind::Inside);
}

/// A disc that is lit from above.
pub fn dome(painter: &Painter, centre: Pos2, radius: f32, colours: [Color32; 2]) {
    let outline: [Pos2; 40] =
        std::array::from_fn(|step| centre + radius * Vec2::angled(step as f32 * TAU / 40.0));
    shaded(painter, &outline, colours);
}

/// A rectangle whose colour runs from top to bottom.
pub fn wash(painter: &Painter, rect: Rect, colours: [Color32; 2]) {
    shaded(
        painter,
        &[rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
        colours,
    );
}

/// For the case and its screens, which stay solid where the controls on them are faded.
pub fn solid(ui: &Ui) -> Painter {
    ui.ctx().layer_painter(ui.layer_id()).with_clip_rect(ui.clip_rect())
}

/// A raised part of the case.
pub fn plate(ui: &Ui, rect: Rect) {
    let painter = solid(ui);
    for (drop, alpha) in [(2.0, 16), (1.0, 44)] {
        painter.rect_filled(
            rect.translate(vec2(0.0, drop)).expand(drop - 1.0),
            7.0,
            Color32::from_black_alpha(alpha),
        );
    }
    relief(&painter, rect, 6.0, CARD, CARD_EDGE);
}

/// A plate with a title. Returns the rest of the title's row, and the room below it.
pub fn card(ui: &Ui, rect: Rect, title: &str) -> (Rect, Rect) {
    plate(ui, rect);
    let mut body = rect.shrink(GAP).with_min_y(rect.top() + 6.0);
    let mut head = body.cut_top(ROW, 5.0);
    let title = left(
        ui.painter(),
        head.shrink2(vec2(2.0, 0.0)),
        &title.to_uppercase(),
        Type::Heading,
        Ink::of(ui).text,
    );
    head.cut_left(title.width(), 14.0);
    (head, body)
}

/// A dark display. Returns a `Ui` that is clipped to it.
pub fn screen(ui: &mut Ui, rect: Rect) -> Ui {
    let painter = solid(ui);
    painter.rect_filled(rect.translate(vec2(0.0, 1.0)), RADIUS, Color32::from_white_alpha(90));
    painter.rect_filled(rect, RADIUS, SCREEN);
    let mut inside = theme::on_screen(ui, rect);
    inside.shrink_clip_rect(rect);
    inside
}

/// A line one pixel wide, on a pixel.
pub fn rule_x(painter: &Painter, x: f32, across: Rect, colour: Color32) {
    painter.vline(x, across.y_range(), Stroke::new(1.0, colour));
}

pub fn rule_y(painter: &Painter, y: f32, across: Rect, colour: Color32) {
    painter.hline(across.x_range(), y, Stroke::new(1.0, colour));
}

/// A curve with a glow that fades towards `floor`.
pub fn filled_curve(painter: &Painter, points: Vec<Pos2>, floor: f32, top: f32, colour: Color32) {
    let mut mesh = Mesh::default();
    for (index, point) in (0..).zip(&points) {
        let height = ((floor - point.y) / (floor - top)).clamp(0.0, 1.0);
        mesh.colored_vertex(*point, colour.gamma_multiply(0.05 + 0.25 * height));
        mesh.colored_vertex(pos2(point.x, floor), colour.gamma_multiply(0.05));
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(mesh);
    painter.add(Shape::line(points, Stroke::new(1.5, colour)));
}

/// Diagonal lines, so that a marked span does not rely on colour.
pub fn hatch(painter: &Painter, rect: Rect, colour: Color32) {
    let rect = rect.intersect(painter.clip_rect());
    let painter = painter.with_clip_rect(rect);
    for step in 0..((rect.width() + rect.height()) / 6.0) as usize {
        let x = rect.left() + 6.0 * step as f32;
        painter.line_segment(
            [pos2(x, rect.top()), pos2(x - rect.height(), rect.bottom())],
            Stroke::new(1.0, colour),
        );
    }
}

/// A light: filled and glowing when `lit` is 1, a dark socket when it is 0.
pub fn lamp(painter: &Painter, centre: Pos2, colour: Color32, lit: f32) {
    painter.circle_filled(centre, 6.0, colour.gamma_multiply(0.25 * lit));
    painter.circle_filled(
        centre,
        3.0,
        Color32::from_gray(48).lerp_to_gamma(colour, 0.25 + 0.75 * lit),
    );
}

/// A point for each sample, scaled so that they fill `graph`.
pub fn trace(graph: Rect, pcm: &[i16]) -> Vec<Pos2> {
    let peak = f32::from(pcm.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0).max(256));
    let point = |(frame, value): (usize, &i16)| {
        pos2(
            egui::lerp(graph.x_range(), frame as f32 / (pcm.len() - 1).max(1) as f32),
            graph.center().y - f32::from(*value) / peak * graph.height() / 2.0,
        )
    };
    pcm.iter().enumerate().map(point).collect()
}

/// Spume's mark: four bubbles, in the four accents.
pub fn foam(painter: &Painter, centre: Pos2, scale: f32) {
    let bubbles = [
        (-4.0, 3.0, 7.0, theme::TEAL),
        (7.0, -3.0, 4.2, theme::BLUE),
        (-1.0, -8.5, 2.8, theme::AMBER),
        (7.5, 6.5, 2.2, theme::CORAL),
    ];
    for (x, y, radius, colour) in bubbles {
        painter.circle_filled(centre + scale * vec2(x, y), scale * radius, colour);
    }
}
