//! Typing: in a field of its own, or in the place of a name or a value.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{
    Align2, CursorIcon, Event, Frame, Id, Key, Rect, Response, Role, Sense, TextEdit, Ui, pos2,
    vec2,
};

use super::{area, dial, id_at, with_help};
use crate::editor::look::{Icon, Ink, Type, paint};

const MAX_NAME_CHARS: usize = 120;

/// The one text that is being typed in place, and whose it is.
#[derive(Clone)]
struct Draft {
    owner: Id,
    opened_with: String,
    text: String,
    fresh: bool,
    /// The last pass that drew it. One whose control has gone from view is dropped.
    shown_in_pass: u64,
}

fn draft(ui: &Ui, owner: Id) -> Option<Draft> {
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data(|data| data.get_temp::<Draft>(Id::NULL))
        .filter(|draft| draft.owner == owner && draft.shown_in_pass + 1 >= pass)
}

/// Says what the controls that follow are about. A control keeps its identity when it comes to
/// show something else, so a draft that was begun for another `subject` is dropped.
pub fn set_subject(ui: &Ui, subject: Id) {
    ui.data_mut(|data| {
        if std::mem::replace(data.get_temp_mut_or(Id::unique("subject"), subject), subject)
            != subject
        {
            data.remove::<Draft>(Id::NULL);
        }
    });
}

pub(super) fn is_open(ui: &Ui, owner: Id) -> bool {
    draft(ui, owner).is_some()
}

/// Whether the control of this name and place is being typed into.
pub fn is_open_at(ui: &Ui, rect: Rect, name: &str) -> bool {
    is_open(ui, id_at(ui, rect, name))
}

pub(super) fn open(ui: &Ui, owner: Id, text: &str) {
    let shown_in_pass = ui.ctx().cumulative_pass_nr();
    let draft =
        Draft { owner, opened_with: text.into(), text: text.into(), fresh: true, shown_in_pass };
    ui.data_mut(|data| data.insert_temp(Id::NULL, draft));
    ui.ctx().request_repaint();
}

pub(super) fn close(ui: &Ui, owner: Id) {
    if is_open(ui, owner) {
        ui.data_mut(|data| data.remove::<Draft>(Id::NULL));
        ui.ctx().request_repaint();
    }
}

/// Returns the text, if it has changed, once Enter or a press elsewhere confirms it. Escape drops it.
pub(super) fn edit_in_place(
    ui: &mut Ui,
    rect: Rect,
    owner: Id,
    name: &str,
    kind: Type,
) -> Option<String> {
    let mut draft = draft(ui, owner)?;
    let id = owner.with("draft");
    if std::mem::take(&mut draft.fresh) {
        focus_all(ui, id, &draft.text);
    }
    dial::well(ui.painter(), rect, Ink::of(ui), true);
    let edit =
        TextEdit::singleline(&mut draft.text).id(id).font(kind.font()).char_limit(MAX_NAME_CHARS);
    let response =
        place(ui, rect.shrink2(vec2(5.0, 0.0)), edit).accessible_name(format!("Type {name}"));
    // On the press, since its release may select something else.
    let pressed_elsewhere = ui.input(|input| {
        input.pointer.any_pressed()
            && input.pointer.interact_pos().is_some_and(|at| !rect.contains(at))
    });
    if pressed_elsewhere {
        response.surrender_focus();
    }
    if response.has_focus() {
        draft.shown_in_pass = ui.ctx().cumulative_pass_nr();
        ui.data_mut(|data| data.insert_temp(Id::NULL, draft));
        return None;
    }
    close(ui, owner);
    let escaped = ui.input(|input| input.key_pressed(Key::Escape));
    // What is shown is rounded, so taking it back unchanged would move a value.
    (!escaped && draft.text != draft.opened_with).then_some(draft.text)
}

/// Gives a field the focus, with all of its text selected.
pub fn focus_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEditState::default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

fn place(ui: &mut Ui, rect: Rect, edit: TextEdit) -> Response {
    let edit =
        edit.frame(Frame::NONE).margin(0).align(Align2::LEFT_CENTER).desired_width(rect.width());
    ui.place(rect, edit.min_size(rect.size()))
}

/// A name that a click lets the user type over. Returns a new one.
pub fn name(ui: &mut Ui, rect: Rect, what: &str, name: &str, kind: Type) -> Option<String> {
    let id = id_at(ui, rect, what);
    if is_open(ui, id) {
        let typed = spume_bank::one_line(edit_in_place(ui, rect, id, what, kind)?.trim());
        return (!typed.is_empty() && typed != name).then_some(typed);
    }
    let response =
        area(ui, rect, what, Role::Button, Sense::click()).on_hover_cursor(CursorIcon::Text);
    let ink = Ink::of(ui);
    if response.hovered() || response.has_focus() {
        dial::well(ui.painter(), rect, ink, false);
    }
    let (words, colour) = if name.is_empty() { ("Unnamed", ink.dim) } else { (name, ink.text) };
    paint::left(ui.painter(), rect.shrink2(vec2(5.0, 0.0)), words, kind, colour);
    if with_help(response, "Click to rename").clicked() {
        open(ui, id, name);
    }
    None
}

/// A field that is always there, with `name` as its hint.
pub fn field(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    icon: Option<Icon>,
    text: &mut String,
) -> Response {
    let (ink, id) = (Ink::of(ui), id_at(ui, rect, name));
    let focused = ui.memory(|memory| memory.has_focus(id));
    dial::well(ui.painter(), rect, ink, focused);
    let mut inside = rect.shrink2(vec2(7.0, 0.0));
    if let Some(icon) = icon {
        icon.paint(ui.painter(), pos2(inside.left() + 6.0, inside.center().y), ink.dim);
        inside.min.x += 18.0;
    }
    if text.is_empty() {
        paint::left(ui.painter(), inside, name, Type::Body, ink.dim);
    }
    // The end of a path says the most.
    let shows_end = !focused && paint::text_width(ui, text, Type::Body) > inside.width();
    if shows_end {
        let dots = paint::left(ui.painter(), inside, "…", Type::Body, ink.dim);
        let painter = ui.painter().with_clip_rect(inside.with_min_x(dots.right()));
        painter.text(
            inside.right_center(),
            Align2::RIGHT_CENTER,
            &*text,
            Type::Body.font(),
            ink.text,
        );
    }
    let colour = if shows_end { egui::Color32::TRANSPARENT } else { ink.text };
    let response = place(ui, inside, TextEdit::singleline(text).id(id).text_color(colour));
    if response.gained_focus() {
        focus_all(ui, id, text);
    }
    response.accessible_name(name)
}

pub fn entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// What was pasted in this frame outside any field, if it is `wanted` and nobody has taken it.
pub fn take_pasted(ui: &Ui, wanted: impl Fn(&str) -> bool) -> Option<String> {
    if ui.ctx().text_edit_focused() {
        return None;
    }
    ui.input_mut(|input| {
        let (index, text) =
            input.events.iter().enumerate().find_map(|(index, event)| match event {
                // The window's adapter sends a paste as typed text, which is never this long.
                Event::Text(text) | Event::Paste(text)
                    if text.chars().count() > 2 && wanted(text) =>
                {
                    Some((index, text.clone()))
                }
                _ => None,
            })?;
        input.events.remove(index);
        Some(text)
    })
}
