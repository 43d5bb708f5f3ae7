//! Controls. Each is given its rectangle, and a name that is also its accessible name.

mod axis;
mod button;
mod dial;
pub mod list;
pub mod menu;
mod meter;
mod number;
pub mod param;
pub mod text;
mod value;

use egui::{Id, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};

pub use axis::Axis;
pub use button::{Button, segments, switch, tabs};
pub use meter::{Flash, LevelMeter, gauge, progress_bar, warning_light};
pub use number::Number;
pub use value::Shape;

use super::look::Ink;
use super::look::theme::RADIUS;

/// Controls stay where they are, so a name and a place tell one from another.
fn id_at(ui: &Ui, rect: Rect, name: &str) -> Id {
    ui.layer_id().id.with((name, rect.left() as i32, rect.top() as i32))
}

/// A named area that reacts to the pointer.
pub fn area(ui: &Ui, rect: Rect, name: &str, role: Role, sense: Sense) -> Response {
    named(ui.interact(rect, id_at(ui, rect, name), sense), name, role)
}

/// Something to drag, which keeps its identity as it moves.
pub fn handle(ui: &Ui, rect: Rect, name: &str) -> Response {
    named(ui.interact(rect, handle_id(name), Sense::DRAG), name, Role::Splitter)
}

pub fn handle_id(name: &str) -> Id {
    Id::unique(("handle", name))
}

/// Where a drag has taken the point that was at `from` when it began.
pub fn dragged_to(handle: &Response, from: Pos2) -> Option<Pos2> {
    let start = handle.ctx.data_mut(|data| {
        if handle.drag_started() {
            data.insert_temp(handle.id, from);
        }
        data.get_temp::<Pos2>(handle.id)
    });
    Some(start? + handle.total_drag_delta().filter(|_| handle.drag_delta() != Vec2::ZERO)?)
}

/// Gives a name and a tooltip to something that is only drawn.
pub fn describe(ui: &Ui, rect: Rect, name: &str, help: &str) {
    with_help(area(ui, rect, name, Role::Image, Sense::hover()), help);
}

fn named(response: Response, name: &str, role: Role) -> Response {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), name));
    response
}

fn with_help(response: Response, help: &str) -> Response {
    if help.is_empty() {
        response
    } else {
        response.on_hover_text(help).on_disabled_hover_text(help)
    }
}

/// Draws `show` faded and deaf unless `enabled`.
pub fn enabled<T>(ui: &mut Ui, enabled: bool, show: impl FnOnce(&mut Ui) -> T) -> T {
    let mut inner = ui.new_child(egui::UiBuilder::new());
    if !enabled {
        inner.disable();
    }
    show(&mut inner)
}

fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect,
            RADIUS,
            Stroke::new(1.5, Ink::of(ui).accent),
            StrokeKind::Outside,
        );
    }
}
