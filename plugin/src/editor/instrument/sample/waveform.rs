//! Zooming a waveform, and dragging its marks.

use egui::{CursorIcon, Rect, Role, Sense, Ui, pos2, vec2};

use super::draw;
use super::marks::{Mark, Marks};
use super::picture::Wave;
use crate::editor::widgets::{self, Axis};

const FEWEST_FRAMES: f64 = 56.0;

#[derive(Default)]
pub struct Waveform {
    /// The first frame in view and how many there are, unless all are.
    zoom: Option<(f64, f64)>,
}

impl Waveform {
    pub fn axis(&mut self, ui: &Ui, screen: Rect, wave: &Wave) -> Axis {
        let whole = wave.pcm().len().max(1) as f64;
        let (first, length) = self.zoom.unwrap_or((0.0, whole));
        let rect = screen.shrink2(vec2(5.0, 6.0)).with_max_y(screen.bottom() - 14.0);
        let response =
            widgets::area(ui, screen, "Waveform", Role::Image, Sense::CLICK | Sense::DRAG);
        let axis =
            Axis { rect, first, length }.steered(ui, FEWEST_FRAMES, whole, response.drag_delta().x);
        self.zoom = (axis.length < whole && !response.double_clicked())
            .then_some((axis.first, axis.length));
        response.on_hover_text("Scroll to zoom, drag to move along, and double-click to see all. The chip stores sound in blocks of 28 samples.");
        axis
    }
}

/// Draws the marks, and returns them as the user has moved them.
pub fn handles(ui: &Ui, screen: Rect, axis: Axis, mut marks: Marks) -> Marks {
    let looped = marks.loop_start.is_some();
    // The start and the loop's start may coincide, so each has half the height.
    let handles = [
        (
            Mark::Start,
            "Start handle",
            screen.with_min_y(if looped { screen.center().y } else { screen.top() }),
        ),
        (
            Mark::LoopStart,
            "Loop start handle",
            screen.with_max_y(if marks.on_blocks { screen.bottom() } else { screen.center().y }),
        ),
        (Mark::End, "End handle", screen),
    ];
    for (mark, name, reach) in handles {
        let Some(frame) = marks.get(mark) else { continue };
        let x = axis.x(frame as f64);
        let handle = widgets::handle(ui, reach.with_min_x(x - 7.0).with_max_x(x + 7.0), name)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        draw::mark(ui.painter(), screen, x, mark, looped, handle.hovered() || handle.dragged());
        if let Some(to) = widgets::dragged_to(&handle, pos2(x, 0.0)) {
            marks = marks.with(mark, axis.at(to.x).round() as usize);
        }
    }
    marks
}
