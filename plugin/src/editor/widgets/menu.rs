//! Menus, and the drop-down that opens one.

use egui::{Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

use super::button::pressable;
use super::{dial, with_help};
use crate::editor::look::theme::{self, RADIUS};
use crate::editor::look::{Cut, Icon, Ink, ROW, Type, paint};

const TALLEST: f32 = 16.0 * ROW;

/// Shows `items` under `button` once it is clicked, until the next click.
pub fn under(button: &Response, width: f32, items: impl FnOnce(&mut Ui)) {
    Popup::menu(button)
        .gap(3.0)
        .style(|style: &mut egui::Style| style.clone_from(&theme::SCREEN_STYLE))
        .show(|ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 0.0;
            items(ui);
        });
}

/// Returns whether it was clicked.
pub fn item(ui: &mut Ui, text: &str, ticked: bool) -> bool {
    let (mut rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::MenuItem, ui.is_enabled(), ticked, text));
    let ink = Ink::of(ui);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, ink.hover);
    }
    let tick = rect.cut_left(22.0, 0.0);
    if ticked {
        Icon::Check.paint(ui.painter(), tick.center(), ink.accent);
    }
    paint::left(ui.painter(), rect, text, Type::Body, ink.text);
    response.clicked()
}

pub fn heading(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW + 2.0));
    let rect = rect.with_min_x(rect.left() + 22.0).with_min_y(rect.top() + 4.0);
    paint::left(ui.painter(), rect, &text.to_uppercase(), Type::Heading, Ink::of(ui).dim);
}

/// A scrolling run of items, of which only those in view are made. Returns the one clicked.
pub fn items(
    ui: &mut Ui,
    count: usize,
    ticked: Option<usize>,
    text: impl Fn(usize) -> String,
) -> Option<usize> {
    let height = (count as f32 * ROW).min(TALLEST).min(0.65 * ui.ctx().content_rect().height());
    let mut scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    let pass = ui.ctx().cumulative_pass_nr();
    let last = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(ui.layer_id().id.with("shown"), 0), pass)
    });
    if last + 1 != pass || ui.is_sizing_pass() {
        // It opens on the present choice.
        let middle = ticked.unwrap_or(0) as f32 * ROW - height / 2.0;
        scroll = scroll.vertical_scroll_offset(middle.min(count as f32 * ROW - height).max(0.0));
    }
    let clicked = scroll.show_rows(ui, ROW, count, |ui, rows| {
        rows.fold(None, |clicked, index| {
            item(ui, &text(index), ticked == Some(index)).then_some(index).or(clicked)
        })
    });
    clicked.inner
}

/// A box that shows the present choice. Put its menu [`under`] it.
pub fn drop_down(ui: &Ui, rect: Rect, name: &str, chosen: &str, help: &str) -> Response {
    let response = pressable(ui, rect, name, Role::ComboBox, None);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(chosen));
    let ink = Ink::of(ui);
    dial::well(ui.painter(), rect, ink, response.hovered());
    Icon::Down.paint(ui.painter(), pos2(rect.right() - 12.0, rect.center().y), ink.dim);
    let inside = rect.with_min_x(rect.left() + 7.0).with_max_x(rect.right() - 22.0);
    paint::left(ui.painter(), inside, chosen, Type::Body, ink.text);
    with_help(response, help)
}

/// A drop-down over `count` choices. Returns the index of a new one.
pub fn choice(
    ui: &Ui,
    rect: Rect,
    name: &str,
    help: &str,
    (chosen, count): (usize, usize),
    text: impl Fn(usize) -> String,
) -> Option<usize> {
    let shown = if chosen < count { text(chosen) } else { "None".into() };
    let mut picked = None;
    under(&drop_down(ui, rect, name, &shown, help), (rect.width() - 12.0).max(170.0), |ui| {
        picked = items(ui, count, Some(chosen), text);
    });
    picked.filter(|picked| *picked != chosen)
}
