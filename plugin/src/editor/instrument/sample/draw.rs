//! How a waveform and a loop's seam look.

use egui::{Align2, Color32, Mesh, Painter, Rect, Shape, Stroke, Ui, lerp, pos2, vec2};

use super::marks::{Mark, Marks};
use super::picture::{SEAM_FRAMES, Wave};
use crate::editor::look::theme::{AMBER, GRID, ON_SCREEN, SCREEN, TEAL};
use crate::editor::look::{Type, paint};
use crate::editor::units;
use crate::editor::widgets::{self, Axis};

fn span(axis: Axis, from: usize, to: usize, height: Rect) -> Rect {
    height
        .with_min_x(axis.x(from as f64).max(height.left()))
        .with_max_x(axis.x(to as f64).min(height.right()))
}

/// A line for each ADPCM block, or for every so many where they would crowd.
pub fn block_grid(painter: &Painter, axis: Axis, screen: Rect, origin: f64, block_frames: f64) {
    let apart = block_frames / axis.length * f64::from(axis.rect.width());
    let every = if apart >= 7.0 { 1 } else { ((40.0 / apart) as u64).max(1).next_power_of_two() };
    let step = block_frames * every as f64;
    let first = ((axis.first - origin) / step).ceil() as i64;
    for line in first..=first + (axis.length / step) as i64 {
        paint::rule_x(painter, axis.x(origin + line as f64 * step), screen, GRID);
    }
    let legend = format!("grid: {}", spume_bank::counted(every as usize, "block"));
    painter.text(
        screen.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        legend,
        Type::Tiny.font(),
        ON_SCREEN.dim,
    );
}

pub fn wave(painter: &Painter, axis: Axis, wave: &Wave) {
    let rect = axis.rect;
    let (low, high) = wave.extremes(0..wave.pcm().len()).unwrap_or_default();
    let peak = f32::from(low.unsigned_abs().max(high.unsigned_abs()).max(2048));
    let y = |value: i16| rect.center().y - f32::from(value) / peak * rect.height() / 2.0;
    paint::rule_y(painter, rect.center().y, rect, GRID);
    if axis.length < 4.0 * f64::from(rect.width()) {
        let shown =
            wave.pcm().iter().enumerate().skip(axis.first as usize).take(axis.length as usize + 2);
        painter.line(
            shown.map(|(frame, value)| pos2(axis.x(frame as f64), y(*value))).collect(),
            Stroke::new(1.2, TEAL),
        );
        return;
    }
    let (mut mesh, pixel) = (Mesh::default(), 1.0 / painter.pixels_per_point().min(2.0));
    for column in 0..(rect.width() / pixel) as usize {
        let x = rect.left() + column as f32 * pixel;
        // Columns overlap, or a steady tone would beat against them.
        if let Some((low, high)) =
            wave.extremes(axis.at(x - 0.5) as usize..axis.at(x + pixel + 0.5) as usize + 1)
        {
            // Brighter towards the peaks, so that a dense sound has an outline.
            let at = mesh.vertices.len() as u32;
            let (top, bottom) = (y(high) - 0.5, y(low) + 0.5);
            for y in [top, rect.center().y.clamp(top, bottom), bottom] {
                let colour = TEAL.gamma_multiply(
                    (0.62 + 1.2 * (y - rect.center().y).abs() / rect.height()).min(1.0),
                );
                mesh.colored_vertex(pos2(x, y), colour);
                mesh.colored_vertex(pos2(x + pixel, y), colour);
            }
            (at..at + 4).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
        }
    }
    painter.add(mesh);
}

/// The times at the two ends of the view.
pub fn times(painter: &Painter, axis: Axis, wave: &Wave) {
    for (frame, align) in
        [(axis.first, Align2::LEFT_BOTTOM), (axis.first + axis.length, Align2::RIGHT_BOTTOM)]
    {
        let at = pos2(axis.x(frame) - 14.0 * align.x().to_sign(), axis.rect.bottom() + 12.0);
        if frame > 0.0 {
            painter.text(
                at,
                align,
                units::time(frame / f64::from(wave.rate_hz)),
                Type::Tiny.font(),
                ON_SCREEN.dim,
            );
        }
    }
}

/// Tints the loop, and dims what does not play.
pub fn regions(painter: &Painter, axis: Axis, screen: Rect, marks: Marks) {
    for (from, to) in [(0, marks.start), (marks.end, marks.frames)] {
        if from < to {
            painter.rect_filled(span(axis, from, to, screen), 0.0, SCREEN.gamma_multiply(0.75));
        }
    }
    if let Some(start) = marks.loop_start {
        let span = span(axis, start, marks.end, screen);
        painter.rect_filled(span, 0.0, AMBER.gamma_multiply(0.1));
        painter.rect_filled(span.with_max_y(span.top() + 2.0), 0.0, AMBER);
    }
}

/// A line with a flag that points into what plays.
pub fn mark(painter: &Painter, screen: Rect, x: f32, mark: Mark, looped: bool, hot: bool) {
    let colour = if looped && mark != Mark::Start { AMBER } else { ON_SCREEN.text };
    painter.vline(x, screen.y_range(), Stroke::new(if hot { 2.0 } else { 1.0 }, colour));
    let inwards = if mark == Mark::End { -1.0 } else { 1.0 };
    let (root, down) = if colour == AMBER {
        (pos2(x, screen.top()), 1.0)
    } else {
        (pos2(x, screen.bottom()), -1.0)
    };
    painter.add(Shape::convex_polygon(
        vec![root, root + vec2(11.0 * inwards, 0.0), root + vec2(0.0, 11.0 * down)],
        colour,
        Stroke::NONE,
    ));
}

pub fn seam(ui: &Ui, rect: Rect, seam: &[i16]) {
    let help = "The loop's last two blocks and its first two, as the chip decodes them. A step in the middle is a click.";
    widgets::describe(ui, rect, "Loop seam", help);

    let (painter, graph) =
        (ui.painter(), rect.shrink2(vec2(0.0, 8.0)).with_max_y(rect.bottom() - 16.0));
    let points = paint::trace(graph, seam);
    paint::rule_y(painter, graph.center().y, graph, GRID);
    for (share, colour) in [(0.25, GRID), (0.5, AMBER), (0.75, GRID)] {
        paint::rule_x(painter, lerp(rect.x_range(), share), rect, colour);
    }
    painter.line(points[..=SEAM_FRAMES].to_vec(), Stroke::new(1.3, TEAL));
    painter.line(
        points[SEAM_FRAMES..].to_vec(),
        Stroke::new(1.3, Color32::WHITE.lerp_to_gamma(TEAL, 0.3)),
    );
    for (word, align) in [("loop end", Align2::RIGHT_BOTTOM), ("start", Align2::LEFT_BOTTOM)] {
        painter.text(
            rect.center_bottom() - vec2(5.0 * align.x().to_sign(), 2.0),
            align,
            word,
            Type::Tiny.font(),
            ON_SCREEN.dim,
        );
    }
}
