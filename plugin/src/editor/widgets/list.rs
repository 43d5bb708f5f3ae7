//! A list or tree of any length. Only the rows in view are made.

use std::borrow::Cow;

use egui::{
    Color32, EventFilter, Id, Key, Modifiers, Rect, Role, ScrollArea, Sense, Ui, UiBuilder,
    WidgetInfo, vec2,
};

use super::{Button, named};
use crate::editor::look::theme::RADIUS;
use crate::editor::look::{Cut, Icon, Ink, ROW, Type, paint};

const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct Row<'a> {
    pub text: Cow<'a, str>,
    /// Before the text, in the place of an icon.
    pub number: Option<u8>,
    pub icon: Option<Icon>,
    /// After the text, dimmed.
    pub detail: String,
    /// Names and values for its tooltip.
    pub tags: &'a [(String, String)],
    pub depth: usize,
    /// Whether it is unfolded, if it can be.
    pub unfolded: Option<bool>,
    /// A button that shows while the row is hovered or selected.
    pub button: Option<(Icon, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Click,
    /// Reached with an arrow key.
    Step,
    /// Double-click or Enter.
    Open,
    Fold,
    Button,
}

pub struct List<'a> {
    pub name: &'a str,
    pub len: usize,
    pub selected: Option<usize>,
    /// Said when there are no rows.
    pub empty: &'a str,
}

impl List<'_> {
    /// Returns what the user did, and to which row.
    pub fn show<'r>(
        &self,
        ui: &mut Ui,
        rect: Rect,
        row: impl Fn(usize) -> Row<'r>,
    ) -> Option<(Action, usize)> {
        let id = Id::unique(("list", self.name));
        let whole = named(ui.interact(rect, id, Sense::click()), self.name, Role::List);
        if self.len == 0 {
            paint::placeholder(ui, rect, self.empty);
            return None;
        }
        let mut action = self.keys(ui, id, &row);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).scope_id(id.with("rows")));
        ui.shrink_clip_rect(rect);
        ui.spacing_mut().item_spacing.y = 0.0;
        // Follows the selection only when it moves, so that the user can scroll away from it.
        let moved = ui
            .data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), self.selected))
            != self.selected;
        ScrollArea::vertical().auto_shrink(false).show_rows(&mut ui, ROW, self.len, |ui, shown| {
            let top = ui.max_rect().min - vec2(0.0, shown.start as f32 * ROW);
            let place = |index: usize| {
                Rect::from_min_size(top + vec2(0.0, index as f32 * ROW), vec2(rect.width(), ROW))
            };
            if let Some(selected) = self.selected.filter(|_| moved) {
                ui.scroll_to_rect(place(selected), None);
            }
            for index in shown {
                if let Some(done) = show_row(
                    ui,
                    place(index),
                    id.with(index),
                    &row(index),
                    self.selected == Some(index),
                ) {
                    action = Some((done, index));
                }
            }
        });
        if action.is_some() || whole.clicked() {
            whole.request_focus();
            ui.ctx().request_repaint();
        }
        action
    }

    /// The arrow keys go to the list that has the focus, or to the one in view if nothing has it.
    fn keys<'r>(&self, ui: &Ui, id: Id, row: impl Fn(usize) -> Row<'r>) -> Option<(Action, usize)> {
        let ours = ui.memory_mut(|memory| {
            let arrows = EventFilter {
                vertical_arrows: true,
                horizontal_arrows: true,
                ..EventFilter::default()
            };
            memory.set_focus_lock_filter(id, arrows);
            memory.focused().is_none_or(|focused| focused == id)
                && memory.is_above_modal_layer(ui.layer_id())
        });
        let pressed =
            |key: Key| ours && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let selected = self.selected.filter(|selected| *selected < self.len);
        let steps =
            [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -12), (Key::PageDown, 12)];
        if let Some((_, step)) = steps.into_iter().find(|(key, _)| pressed(*key)) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            let next = selected
                .map_or(0, |selected| selected.saturating_add_signed(step).min(self.len - 1));
            return (Some(next) != selected).then_some((Action::Step, next));
        }
        let selected = selected?;
        if ui.memory(|memory| memory.has_focus(id)) && pressed(Key::Enter) {
            return Some((Action::Open, selected));
        }
        let fold_key = if row(selected).unfolded? { Key::ArrowLeft } else { Key::ArrowRight };
        pressed(fold_key).then_some((Action::Fold, selected))
    }
}

fn show_row(ui: &mut Ui, rect: Rect, id: Id, row: &Row, selected: bool) -> Option<Action> {
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, selected, &row.text));
    let (ink, painter, hovered) = (Ink::of(ui), ui.painter().clone(), response.contains_pointer());
    let mut rest = rect.shrink2(vec2(4.0, 0.0));
    if selected {
        painter.rect_filled(rest, RADIUS, ink.accent.gamma_multiply(0.2));
        painter.rect_filled(
            rest.with_max_x(rest.left() + 2.0).shrink2(vec2(0.0, 4.0)),
            1.0,
            ink.accent,
        );
    } else if hovered {
        painter.rect_filled(rest, RADIUS, Color32::from_white_alpha(12));
    }

    let mut action = response.clicked().then_some(if response.double_clicked() {
        Action::Open
    } else {
        Action::Click
    });
    let mark = if selected { ink.accent } else { ink.dim };
    rest.cut_left(4.0 + INDENT * row.depth.min(8) as f32, 0.0);
    if let Some(unfolded) = row.unfolded {
        let arrow = rest.cut_left(14.0, 0.0);
        if unfolded { Icon::Down } else { Icon::Right }.paint(&painter, arrow.center(), ink.dim);
        let fold = ui.interact(arrow.expand2(vec2(4.0, 0.0)), id.with("fold"), Sense::CLICK);
        if named(
            fold,
            &format!("{} {}", if unfolded { "Fold" } else { "Unfold" }, row.text),
            Role::Button,
        )
        .clicked()
        {
            action = Some(Action::Fold);
        }
    } else if row.depth > 0 && row.number.is_none() {
        rest.cut_left(14.0, 0.0);
    }
    if let Some(number) = row.number {
        paint::right(&painter, rest.cut_left(22.0, 8.0), &number.to_string(), Type::Label, mark);
    }
    if let Some(icon) = row.icon {
        icon.paint(&painter, rest.cut_left(16.0, 5.0).center(), mark);
    }
    rest.cut_right(4.0, 0.0);
    match row.button.filter(|_| hovered || selected) {
        Some((icon, name)) => {
            if Button::icon(icon, name).clicked(ui, rest.cut_right(22.0, 4.0).band(18.0)) {
                action = Some(Action::Button);
            }
        }
        None => {
            rest.max.x = paint::right(&painter, rest, &row.detail, Type::Tiny, ink.dim).left() - 4.0
        }
    }
    paint::left(&painter, rest, &row.text, Type::Body, ink.text);
    if response.hovered()
        && (!row.tags.is_empty() || paint::text_width(ui, &row.text, Type::Body) > rest.width())
    {
        response.on_hover_ui(|ui| {
            ui.label(&*row.text);
            // Those with an underscore are for programs.
            for (name, value) in row.tags.iter().filter(|(name, _)| !name.starts_with('_')).take(12)
            {
                ui.weak(spume_bank::one_line(format!("{name}: {value:.200}")));
            }
        });
    }
    action
}
