//! The zone map, whose key ranges can be dragged, over a keyboard that plays.

mod draw;
mod geometry;

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Ui, pos2, vec2};
use spume_bank::{Bank, Program, Sound, Span, Tone};
use spume_engine::Event;

use super::desk::Desk;
use super::program::sound_name;
use crate::editor::document::edits;
use crate::editor::look::{Cut, paint};
use crate::editor::units;
use crate::editor::widgets::{self, Axis};
use draw::{Look, Marks};

#[derive(Default)]
pub struct Zones {
    /// The key under the mouse, and the part that it was sent to if it is not an audition.
    held: Option<(u8, Option<u8>)>,
    /// The tone as it was when a drag of its whole zone began.
    lifted: Option<Tone>,
    /// The first key in view and how many there are, and the keys that they were first fitted to.
    view: (f64, f64),
    fitted: Option<(u8, Span)>,
}

const FEWEST_KEYS: f64 = 24.0;

impl Zones {
    pub fn show(&mut self, ui: &Ui, rect: Rect, desk: &mut Desk) {
        let mut map = self.all_keys(ui, rect.shrink(4.0), desk);
        let keyboard = map.cut_bottom((0.42 * map.height()).clamp(38.0, 60.0), 3.0);
        self.play(ui, keyboard, desk);
        draw::grid(ui.painter(), map);
        self.map(ui, map, desk);

        let mut marks = Marks::default();
        let keys = |span: Span| (span.low..=span.high).fold(0, |keys: u128, key| keys | 1 << key);
        for tone in desk.program().into_iter().flat_map(|program| &program.tones) {
            marks.mapped |= keys(tone.keys);
            marks.too_high |= draw::too_high(desk.bank(), tone).map_or(0, keys);
        }
        let down = desk
            .voices()
            .filter(|voice| voice.held)
            .map(|voice| voice.key)
            .chain(self.held.map(|(key, _)| key));
        marks.down = down.fold(0, |keys, key| keys | 1 << (key & 127));
        marks.root = desk.tone().and_then(|tone| edits::root_key(desk.bank(), &tone));
        draw::keyboard(ui.painter(), keyboard, &marks);
    }

    /// Where the 128 keys lie, which is past the ends of `rect` when they are zoomed.
    fn all_keys(&mut self, ui: &Ui, rect: Rect, desk: &Desk) -> Rect {
        let keys = geometry::worth_showing(desk.program().map_or(&[], |program| &program.tones));
        let fit = Some((desk.program, keys));
        if self.fitted.is_none()
            || (self.fitted != fit && !ui.input(|input| input.pointer.any_down()))
        {
            (self.fitted, self.view) =
                (fit, (keys.low.into(), f64::from(keys.high - keys.low) + 1.0));
        }
        let (first, length) = self.view;
        let axis = Axis { rect, first, length }.steered(ui, FEWEST_KEYS, 128.0, 0.0);
        self.view = (axis.first, axis.length);
        rect.with_min_x(axis.x(0.0)).with_max_x(axis.x(128.0))
    }

    fn play(&mut self, ui: &Ui, keyboard: Rect, desk: &mut Desk) {
        let response =
            widgets::area(ui, keyboard, "Keyboard", Role::Group, Sense::CLICK | Sense::DRAG);
        // A click so quick that it begins and ends in one frame still counts.
        let is_down =
            response.is_pointer_button_down_on() || (response.clicked() && self.held.is_none());
        let struck = response
            .interact_pointer_pos()
            .filter(|_| is_down)
            .and_then(|at| geometry::key_at(keyboard, at));
        if struck.map(|(key, _)| key) != self.held.map(|(key, _)| key) {
            self.let_go(desk);
            if let Some((key, velocity)) = struck {
                self.strike(desk, key, velocity);
                ui.ctx().request_repaint();
            }
        }
        let help = "Click to play, harder towards the front, and scroll to zoom. The dot marks the root. Keys with a red edge lie above the chip's top pitch.";
        if let Some((key, _)) =
            response.hover_pos().filter(|_| !is_down).and_then(|at| geometry::key_at(keyboard, at))
        {
            response.on_hover_text_at_pointer(format!("{}. {help}", units::key_name(key.into())));
        }
    }

    fn strike(&mut self, desk: &mut Desk, key: u8, velocity: u8) {
        let (remote, part) = (desk.remote(), desk.part);
        let bank = remote.bank();
        let is_the_parts = bank.program_for(part, desk.setting(part)) == Some(desk.program);
        if is_the_parts {
            remote.send(Event::NoteOn { part, key, velocity });
        } else {
            remote.audition(&bank, desk.program, key, velocity);
        }
        (self.held, desk.key) = (Some((key, is_the_parts.then_some(part))), key);
        let plays = |tone: &Tone| tone.keys.contains(key) && tone.velocities.contains(velocity);
        if !desk.tone().is_some_and(|tone| tone.keys.contains(key))
            && let Some(index) =
                desk.program().and_then(|program| program.tones.iter().position(plays))
        {
            desk.choose_tone(index);
        }
    }

    pub fn let_go(&mut self, desk: &Desk) {
        match self.held.take() {
            Some((key, Some(part))) => desk.remote().send(Event::NoteOff { part, key }),
            Some((key, None)) => desk.remote().end_audition(Some(key)),
            None => {}
        }
    }

    fn map(&mut self, ui: &Ui, map: Rect, desk: &mut Desk) {
        let bank = desk.bank().clone();
        let Some(program) =
            bank.programs.get(&desk.program).filter(|program| !program.tones.is_empty())
        else {
            return paint::placeholder(ui, map.intersect(ui.clip_rect()), "No tones");
        };
        let rects = geometry::zones(map, &program.tones);
        let zone_at = |point: Pos2| rects.iter().position(|rect| rect.contains(point));
        let response = widgets::area(ui, map, "Zone map", Role::Group, Sense::CLICK | Sense::DRAG);
        let hovered = response.hover_pos().and_then(zone_at);
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .or(response.interact_pointer_pos())
            .and_then(zone_at);
        if let Some(index) = pressed.filter(|_| response.clicked() || response.drag_started()) {
            desk.choose_tone(index);
            self.lifted = response.drag_started().then_some(program.tones[index]);
            if response.clicked() {
                desk.hear_tone();
            }
        }
        self.lifted = self.lifted.filter(|_| response.dragged());
        if let (Some(lifted), Some(moved)) = (self.lifted, response.total_drag_delta()) {
            desk.set_tone(
                "Move a zone",
                edits::moved(lifted, geometry::column_at(map, map.left() + moved.x).round() as i32),
            );
        }

        let sounding: Vec<usize> =
            desk.voices().filter(|voice| voice.held).map(|voice| voice.tone.into()).collect();
        let prefix_bytes =
            draw::shared_prefix(program.tones.iter().map(|tone| sound_name(&bank, tone.sound)));
        for (index, (tone, rect)) in program.tones.iter().zip(&rects).enumerate() {
            let look = Look {
                prefix_bytes,
                selected: index == desk.tone,
                hovered: hovered == Some(index),
                sounding: sounding.contains(&index),
            };
            draw::zone(ui.painter(), map, *rect, &bank, tone, look);
        }
        if let Some(zone) = rects.get(desk.tone) {
            edges(ui, map, *zone, desk);
        }
        if let Some(index) = hovered {
            tooltip(response.on_hover_and_drag_cursor(CursorIcon::Grab), &bank, program, index);
        }
    }
}

/// The two ends of the selected zone.
fn edges(ui: &Ui, map: Rect, zone: Rect, desk: &mut Desk) {
    let Some(mut tone) = desk.tone() else { return };
    // A narrow zone is dragged whole, so that it never hides its neighbours from a click.
    if (zone.width() < 18.0 || tone.keys.low == tone.keys.high)
        && !ui.ctx().dragged_id().is_some_and(|id| EDGES.map(widgets::handle_id).contains(&id))
    {
        return;
    }
    for (name, x, inwards) in [(EDGES[0], zone.left(), 1.0), (EDGES[1], zone.right() - 1.0, -1.0)] {
        let grip = Rect::from_center_size(
            pos2(x + 2.0 * inwards, zone.center().y),
            vec2(8.0, zone.height().max(10.0)),
        );
        let handle =
            widgets::handle(ui, grip, name).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        draw::grip(ui.painter(), zone, x + 2.5 * inwards, handle.hovered() || handle.dragged());
        if let Some(to) = widgets::dragged_to(&handle, pos2(x, 0.0)) {
            let edge = geometry::column_at(map, to.x).round();
            if inwards > 0.0 {
                tone.keys.low = (edge as u8).min(tone.keys.high);
            } else {
                tone.keys.high = ((edge - 1.0) as u8).clamp(tone.keys.low, 127);
            }
        }
    }
    desk.set_tone("Resize a zone", tone);
}

const EDGES: [&str; 2] = ["Zone's low end", "Zone's high end"];

fn tooltip(response: Response, bank: &Bank, program: &Program, index: usize) {
    response.on_hover_ui_at_pointer(|ui| {
        let tone = &program.tones[index];
        let [low, high] = [tone.keys.low, tone.keys.high].map(|key| units::key_name(key.into()));
        let keys = if low == high { low } else { format!("{low} to {high}") };
        let kind = if matches!(tone.sound, Sound::Stream(_)) { " (a stream)" } else { "" };
        ui.label(format!("{}{kind}, {keys}", sound_name(bank, tone.sound)));
        if let Some(velocities) = draw::velocities(tone) {
            ui.weak(format!("At {velocities}"));
        }
        if let Some(keys) = draw::too_high(bank, tone) {
            ui.weak(format!(
                "From {} up it lies above the chip's top pitch.",
                units::key_name(keys.low.into())
            ));
        }
    });
}
