//! How the zone map and the keyboard look.

use std::f32::consts::FRAC_PI_2;

use egui::epaint::TextShape;
use egui::{Align2, Color32, CornerRadius, Painter, Rect, Stroke, pos2, vec2};
use spume_bank::{Bank, Sound, Span, Tone};
use spume_engine::formulas::highest_key;

use super::geometry::{columns, is_black, key_rect};
use crate::editor::document::edits::root_key;
use crate::editor::instrument::program::sound_name;
use crate::editor::look::theme::{AMBER, CORAL, GRID, ON_CASE, ON_SCREEN, SCREEN, TEAL};
use crate::editor::look::{Type, paint};
use crate::editor::units;

/// A set of the 128 keys, a bit for each.
pub type Keys = u128;

/// The keys of a tone that the chip cannot play in tune.
pub fn too_high(bank: &Bank, tone: &Tone) -> Option<Span> {
    let Sound::Sample(_) = tone.sound else { return None };
    let low = highest_key(bank.pitch_law, tone.tuning)
        .map_or(0, |highest| highest + 1)
        .max(tone.keys.low);
    (low <= tone.keys.high).then_some(Span { low, high: tone.keys.high })
}

pub fn grid(painter: &Painter, map: Rect) {
    for key in (12..128).step_by(12) {
        paint::rule_x(painter, columns(map, Span { low: key, high: key }).left(), map, GRID);
    }
}

#[derive(Clone, Copy)]
pub struct Look {
    pub selected: bool,
    pub hovered: bool,
    pub sounding: bool,
    /// What a drum's label leaves off its name.
    pub prefix_bytes: usize,
}

/// The length of the whole words that all `names` start with, such as `808_`.
pub fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str>) -> usize {
    let first = names.next().unwrap_or_default().as_bytes();
    let shared =
        names.map(|name| first.iter().zip(name.bytes()).take_while(|(a, b)| **a == *b).count());
    first[..shared.min().unwrap_or(0)]
        .iter()
        .rposition(|byte| b" _-".contains(byte))
        .map_or(0, |end| end + 1)
}

pub fn zone(painter: &Painter, map: Rect, rect: Rect, bank: &Bank, tone: &Tone, look: Look) {
    let rect =
        rect.with_max_x(rect.right() - 1.0).with_min_y((rect.top() + 1.0).min(rect.bottom() - 1.0));
    let strength = if look.sounding { 0.3 } else { 0.0 } + if look.hovered { 0.08 } else { 0.0 };
    let (fill, edge) = match look.selected {
        true => (SCREEN.lerp_to_gamma(TEAL, 0.45 + strength), TEAL),
        false => (
            ON_SCREEN.button.lerp_to_gamma(TEAL, 0.08 + strength),
            ON_SCREEN.line.lerp_to_gamma(ON_SCREEN.dim, 0.3),
        ),
    };
    paint::relief(painter, rect, 2.0, [fill, fill.lerp_to_gamma(SCREEN, 0.45)], edge);
    if let Some(keys) = too_high(bank, tone) {
        paint::hatch(
            painter,
            columns(map, keys).intersect(rect.shrink(1.0)),
            CORAL.gamma_multiply(0.55),
        );
    }
    label(painter, rect.intersect(painter.clip_rect()), bank, tone, look);
}

pub fn velocities(tone: &Tone) -> Option<String> {
    let Span { low, high } = tone.velocities;
    (low > 1 || high < 127).then(|| format!("velocity {low}–{high}"))
}

/// The fullest name that fits. A drum's stands upright, and a narrow split is known by its root.
fn label(painter: &Painter, zone: Rect, bank: &Bank, tone: &Tone, look: Look) {
    if zone.size().min_elem() < 10.0 {
        return;
    }
    let name = sound_name(bank, tone.sound);
    if tone.keys.low == tone.keys.high && zone.height() > 40.0 {
        let words = paint::line(
            painter,
            &name[look.prefix_bytes..],
            Type::Tiny,
            ON_SCREEN.text,
            zone.height() - 8.0,
        );
        let foot = pos2(zone.center().x - words.size().y / 2.0, zone.bottom() - 4.0).round();
        painter.add(TextShape::new(foot, words, ON_SCREEN.text).with_angle(-FRAC_PI_2));
        return;
    }
    let names = [
        velocities(tone).map(|velocities| format!("{name} · {velocities}")),
        Some(name.into()).filter(|_| zone.width() > 60.0),
        root_key(bank, tone)
            .filter(|_| zone.width() < 110.0)
            .map(|root| units::key_name(root.into())),
    ];
    let room = zone.shrink2(vec2(if zone.width() < 40.0 { 1.0 } else { 6.0 }, 0.0));
    let fits = |words: &String| {
        !paint::line(painter, words, Type::Tiny, ON_SCREEN.text, room.width()).elided
    };
    let words = names.into_iter().flatten().find(fits);
    if let Some(words) = words.as_deref().or(Some(name).filter(|_| room.width() > 24.0)) {
        paint::centred(painter, room, words, Type::Tiny, ON_SCREEN.text);
    }
}

pub fn grip(painter: &Painter, zone: Rect, x: f32, hot: bool) {
    let grip = Rect::from_center_size(
        pos2(x, zone.center().y + 0.5),
        vec2(3.0, (0.6 * zone.height()).clamp(4.0, 16.0)),
    );
    painter.rect_filled(grip.expand(if hot { 1.0 } else { 0.0 }), 1.5, ON_SCREEN.text);
}

/// What the keyboard marks.
#[derive(Default)]
pub struct Marks {
    pub mapped: Keys,
    pub too_high: Keys,
    pub down: Keys,
    pub root: Option<u8>,
}

pub fn keyboard(painter: &Painter, keyboard: Rect, marks: &Marks) {
    let front = CornerRadius { nw: 0, ne: 0, sw: 2, se: 2 };
    let (whites, blacks) =
        ((0..128).filter(|key| !is_black(*key)), (0..128).filter(|key| is_black(*key)));
    for key in whites.chain(blacks) {
        let has = |keys: Keys| keys >> key & 1 == 1;
        let rect = key_rect(keyboard, key);
        let rect = rect.with_max_x(rect.right() - 1.0);
        let colour = match (has(marks.down), is_black(key), has(marks.mapped)) {
            (true, ..) => TEAL,
            (_, true, true) => Color32::from_gray(30),
            (_, true, false) => Color32::from_gray(78),
            (_, false, true) => Color32::from_rgb(0xF1, 0xF0, 0xEC),
            (_, false, false) => Color32::from_gray(150),
        };
        painter.rect_filled(rect, front, colour);
        if is_black(key) && !has(marks.down) {
            let lip = rect.shrink(1.0).with_min_y(rect.bottom() - 4.0);
            painter.rect_filled(lip, 0.0, Color32::from_white_alpha(36));
        }
        if has(marks.too_high) {
            painter.rect_filled(rect.with_min_y(rect.bottom() - 4.0), front, CORAL);
        }
        if marks.root == Some(key) {
            let height = if is_black(key) || key % 12 != 0 { 7.0 } else { 19.0 };
            painter.circle(
                rect.center_bottom() - vec2(0.0, height),
                2.5,
                AMBER,
                Stroke::new(1.0, ON_CASE.text),
            );
        }
        if key % 12 == 0 && key > 0 {
            let octave = units::key_name(key.into());
            let label = if rect.width() >= 14.0 { &octave } else { &octave[1..] };
            painter.text(
                rect.center_bottom() - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                label,
                Type::Tiny.font(),
                ON_CASE.dim,
            );
        }
    }
    let shadow = keyboard.with_max_y(keyboard.top() + 5.0);
    paint::wash(painter, shadow, [Color32::from_black_alpha(110), Color32::TRANSPARENT]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_left_off_names() {
        assert_eq!(shared_prefix(["808_Clap", "808_Clave"].into_iter()), 4);
        assert_eq!(shared_prefix(["太鼓 一", "太鼓 二", "太郎"].into_iter()), 0);
        assert_eq!(shared_prefix(["open hat"].into_iter()), 0);
    }
}
