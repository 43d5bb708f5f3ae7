//! How every value is changed: drag, Shift for fine, wheel, double-click to reset, click to type.

use egui::accesskit::Action;
use egui::{
    CursorIcon, Event, EventFilter, Id, Key, MouseWheelUnit, Rect, Response, Sense, Ui, WidgetInfo,
};

use super::{dial, focus_ring, id_at, text};
use crate::editor::look::{Ink, Type};

/// The drag that crosses a whole range.
const TRAVEL_POINTS: f64 = 220.0;
/// A short range crosses sooner, at this much a step.
const STEP_POINTS: f64 = 14.0;
const FINE: f64 = 0.1;
const NOTCH_POINTS: f32 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A dial between its label and its value.
    Knob,
    /// A box with the label at the left and the value at the right.
    Field,
    /// A field under its label.
    Stacked,
    /// Only the value's first word, in the type of a register.
    Cell,
}

/// A value as its control sees it. Positions run from 0 to 1.
pub(super) struct Value<'a> {
    pub name: &'a str,
    pub label: &'a str,
    pub position: f64,
    pub default: f64,
    /// Where the dial's arc starts.
    pub origin: f64,
    pub steps: Option<usize>,
    pub text: String,
    pub help: &'a str,
    /// The register behind it, for the tooltip.
    pub detail: &'a str,
    pub parse: &'a dyn Fn(&str) -> Option<f64>,
}

/// What the user did in this frame. A drag spans many frames; all else begins and ends in one.
#[derive(Default)]
pub(super) struct Gesture {
    pub began: bool,
    pub position: Option<f64>,
    pub ended: bool,
}

impl Value<'_> {
    pub fn show(&self, ui: &mut Ui, rect: Rect, shape: Shape) -> Gesture {
        let id = id_at(ui, rect, self.name);
        let readout = dial::readout(rect, shape);
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), self.position, self.name));
        ui.ctx().accesskit_node_builder(id, |node| node.set_value(self.text.as_str()));

        let typing = text::is_open(ui, id);
        dial::paint(ui, rect, shape, self, response.hovered() || response.dragged(), typing);
        focus_ring(ui, &response);

        let second_click =
            ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary));
        let jump = if second_click && response.contains_pointer() && ui.is_enabled() {
            text::close(ui, id);
            Some(self.default)
        } else if typing {
            text::edit_in_place(ui, readout, id, self.name, Type::Body)
                .and_then(|typed| (self.parse)(&typed))
        } else {
            if response.clicked()
                && response.interact_pointer_pos().is_none_or(|at| readout.contains(at))
            {
                text::open(ui, id, &self.text);
            }
            self.nudged(ui, &response)
        };
        let gesture = match jump {
            Some(position) => {
                Gesture { began: true, position: Some(position.clamp(0.0, 1.0)), ended: true }
            }
            None => self.dragged(ui, &response, id),
        };
        if !typing {
            response
                .on_hover_and_drag_cursor(CursorIcon::ResizeVertical)
                .on_hover_ui(|ui| self.tooltip(ui));
        }
        gesture
    }

    fn dragged(&self, ui: &Ui, response: &Response, id: Id) -> Gesture {
        let mut gesture = Gesture {
            began: response.drag_started(),
            position: None,
            ended: response.drag_stopped(),
        };
        if response.dragged() {
            let travel = self
                .steps
                .map_or(TRAVEL_POINTS, |steps| (steps as f64 * STEP_POINTS).min(TRAVEL_POINTS));
            let speed = if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };
            let moved =
                f64::from(response.drag_delta().x - response.drag_delta().y) * speed / travel;
            // Kept apart from the value, whose steps would swallow a slow drag.
            let position = ui.data_mut(|data| {
                let held = data.get_temp_mut_or(id, self.position);
                *held = (if gesture.began { self.position } else { *held } + moved).clamp(0.0, 1.0);
                *held
            });
            gesture.position = (moved != 0.0).then_some(position);
        }
        gesture
    }

    /// By the wheel, the arrow keys or a screen reader.
    fn nudged(&self, ui: &Ui, response: &Response) -> Option<f64> {
        let (hovered, focused) = (response.hovered(), response.has_focus());
        if focused {
            let arrows = EventFilter { vertical_arrows: true, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        }
        let (notches, fine) = ui.input(|input| {
            let asked =
                |action: Action| input.num_accesskit_action_requests(response.id, action) as f32;
            let notches = input.events.iter().map(|event| match event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } if hovered => {
                    delta.y / NOTCH_POINTS
                }
                Event::MouseWheel { delta, .. } if hovered && delta.y != 0.0 => delta.y.signum(),
                Event::Key { key: Key::ArrowUp, pressed: true, .. } if focused => 1.0,
                Event::Key { key: Key::ArrowDown, pressed: true, .. } if focused => -1.0,
                _ => 0.0,
            });
            (
                notches.sum::<f32>() + asked(Action::Increment) - asked(Action::Decrement),
                input.modifiers.shift,
            )
        });
        if notches == 0.0 {
            return None;
        }
        // A trackpad sends many small moves, which add up to a notch.
        let notches = ui.data_mut(|data| {
            let sum = data.get_temp_mut_or(response.id, 0.0_f32);
            let whole = (*sum + notches).trunc();
            *sum += notches - whole;
            whole
        });
        let step = match self.steps {
            Some(steps) if fine || steps <= 256 => 1.0 / steps.max(1) as f64,
            _ if fine => 0.001,
            _ => 0.01,
        };
        (notches != 0.0).then(|| self.position + f64::from(notches) * step)
    }

    fn tooltip(&self, ui: &mut Ui) {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(egui::RichText::new(self.name).font(Type::Strong.font()));
        if !self.help.is_empty() {
            ui.label(self.help);
        }
        if !self.detail.is_empty() {
            ui.label(
                egui::RichText::new(self.detail).font(Type::Code.font()).color(Ink::of(ui).accent),
            );
        }
        let manners =
            "Drag, with Shift for fine steps. Click the value to type. Double-click to reset.";
        ui.label(egui::RichText::new(manners).font(Type::Tiny.font()).weak());
    }
}
