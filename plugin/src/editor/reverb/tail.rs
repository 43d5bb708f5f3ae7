//! The plot of the tail: the left side above the axis and the right below it, in decibels.

use egui::{Align2, Mesh, Rect, Shape, Stroke, Ui, lerp, pos2, remap_clamp, vec2};
use nice_plug_egui::RepaintNotifier;
use spume_reverb::{Settings, TailPlot};

use crate::editor::lane::Lane;
use crate::editor::look::theme::{BLUE, GRID, ON_SCREEN, RADIUS, SCREEN};
use crate::editor::look::{Cut, Type, paint};
use crate::editor::notices::Notices;
use crate::editor::{units, widgets};

const RANGE_DB: f32 = 66.0;
/// The plot's length steps through these, so that a longer tail looks longer.
const SPANS_SECONDS: [f32; 9] = [0.4, 0.8, 1.2, 2.0, 2.8, 4.0, 6.0, 10.0, 20.0];

pub struct Tail {
    plots: Lane<TailPlot>,
    wanted: Option<Settings>,
    plot: Option<TailPlot>,
}

impl Tail {
    pub fn new(repaint: &RepaintNotifier) -> Self {
        Self { plots: Lane::new(repaint), wanted: None, plot: None }
    }

    pub fn is_busy(&self) -> bool {
        self.plots.is_busy()
    }

    pub fn follow(&mut self, settings: &Settings, notices: &mut Notices) {
        if let Some(plot) = self.plots.take() {
            self.plot = notices.check("The tail cannot be drawn", plot);
        }
        if self.wanted.replace(*settings) != Some(*settings) {
            let settings = *settings;
            self.plots.run(move || Ok(TailPlot::new(&settings)));
        }
    }

    pub fn show(&self, ui: &Ui, rect: Rect, settings: &Settings) {
        let Some(plot) = &self.plot else { return };
        let decay = units::time(plot.decay_seconds.map_or(f64::INFINITY, f64::from));
        let help = "What the reverb makes of a short burst, left above and right below. The decay is the time to lose 60 dB.";
        widgets::describe(ui, rect, &format!("Tail, with a decay of {decay}"), help);
        if plot.decay_seconds == Some(0.0) {
            return paint::placeholder(ui, rect, "No tail. Choose a mode.");
        }

        let painter = ui.painter();
        let mut graph = rect.shrink2(vec2(10.0, 6.0));
        let axis = graph.cut_bottom(13.0, 2.0);
        let is_wide = graph.width() > 300.0;
        let mut corner =
            if is_wide { graph.shrink2(vec2(6.0, 2.0)) } else { graph.cut_top(34.0, 4.0) };
        if is_wide {
            let gutter = graph.cut_left(34.0, 4.0);
            for (side, name) in [(-1.0, "Left"), (1.0, "Right")] {
                for (down_db, words) in [(3.0, name), (20.0, "-20 dB"), (40.0, "-40 dB")] {
                    let at = pos2(gutter.right(), y(gutter, side, 1.0 - down_db / RANGE_DB));
                    painter.text(at, Align2::RIGHT_CENTER, words, Type::Tiny.font(), ON_SCREEN.dim);
                }
            }
        }
        let length = plot
            .decay_seconds
            .map_or(plot.peaks.len() as f32 * TailPlot::POINT_SECONDS, |decay| 1.1 * decay);
        let span = SPANS_SECONDS
            .into_iter()
            .find(|span| *span >= length)
            .unwrap_or(SPANS_SECONDS[SPANS_SECONDS.len() - 1]);
        let x = |seconds: f32| lerp(graph.x_range(), seconds / span);
        let marks = if is_wide { 4 } else { 1 };
        for mark in 0..=marks {
            let seconds = span * mark as f32 / marks as f32;
            paint::rule_x(painter, x(seconds), graph, GRID);
            let align = if mark == marks { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            painter.text(
                pos2(x(seconds), axis.center().y),
                align,
                format!("{} s", (10.0 * seconds).round() / 10.0),
                Type::Tiny.font(),
                ON_SCREEN.dim,
            );
        }
        for down_db in [20.0, 40.0, RANGE_DB] {
            for side in [-1.0, 1.0] {
                paint::rule_y(painter, y(graph, side, 1.0 - down_db / RANGE_DB), graph, GRID);
            }
        }
        painter.add(bars(plot, graph, span));

        if let Some(seconds) = plot.decay_seconds.filter(|seconds| *seconds < span) {
            let ends = [-0.18, 0.18]
                .map(|side| pos2(x(seconds), graph.center().y + side * graph.height()));
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, ON_SCREEN.text), 3.0, 3.0));
        }
        // An echo runs under the figures.
        let backing = corner.with_min_x(corner.right() - 100.0).with_max_y(corner.top() + 34.0);
        painter.rect_filled(backing.expand(3.0), RADIUS, SCREEN);
        let line = corner.cut_top(20.0, 0.0);
        let time = paint::right(painter, line, &decay, Type::Title, ON_SCREEN.text);
        paint::right(
            painter,
            line.with_max_x(time.left() - 6.0),
            "decay",
            Type::Label,
            ON_SCREEN.dim,
        );
        let memory = format!("{} of RAM", units::size(settings.work_area_bytes()));
        paint::right(painter, corner.cut_top(14.0, 0.0), &memory, Type::Label, ON_SCREEN.dim);
    }
}

/// `side` is -1 above the axis and 1 below it, and `height` runs from 0 on the axis to 1.
fn y(graph: Rect, side: f32, height: f32) -> f32 {
    graph.center().y.round() + side * (1.0 + height * (graph.height() / 2.0 - 2.0))
}

/// A bar for each three points of width, as tall as the loudest peak that it covers.
fn bars(plot: &TailPlot, graph: Rect, span: f32) -> Mesh {
    let count = (graph.width() / 3.0) as usize;
    let per_bar = span / TailPlot::POINT_SECONDS / count as f32;
    let loudest = plot.peaks.as_flattened().iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let mut mesh = Mesh::default();
    for bar in 0..count {
        let [first, next] = [bar, bar + 1].map(|bar| (bar as f32 * per_bar) as usize);
        let covered = plot.peaks.iter().skip(first).take((next - first).max(1));
        let peaks =
            covered.fold([0.0_f32; 2], |most, peak| [most[0].max(peak[0]), most[1].max(peak[1])]);
        let left = graph.left() + 3.0 * bar as f32;
        for (peak, side) in peaks.into_iter().zip([-1.0, 1.0]) {
            let height =
                remap_clamp(20.0 * (peak / loudest).max(1e-9).log10(), -RANGE_DB..=0.0, 0.0..=1.0);
            let [root, tip] = [0.0, height].map(|height| y(graph, side, height));
            let at = mesh.vertices.len() as u32;
            for (y, strength) in [(root, 0.35), (tip, 0.45 + 0.55 * height)] {
                mesh.colored_vertex(pos2(left, y), BLUE.gamma_multiply(strength));
                mesh.colored_vertex(pos2(left + 2.0, y), BLUE.gamma_multiply(strength));
            }
            mesh.add_triangle(at, at + 1, at + 2);
            mesh.add_triangle(at + 1, at + 2, at + 3);
        }
    }
    mesh
}
