//! Meters and lights. They ask for frames only while they move.

use egui::{Rect, Ui, lerp, remap_clamp};

use crate::editor::look::theme::{AMBER, BAR, CORAL, ON_SCREEN, TEAL};
use crate::editor::look::{Cut, Ink, Type, paint};

const HOT_DB: f32 = -6.0;
const FALL_DB_PER_SECOND: f32 = 60.0;

/// A stereo peak meter that rises at once and falls slowly.
#[derive(Default)]
pub struct LevelMeter {
    /// Each side's last peak above the floor, and when it was.
    held: [(f32, f64); 2],
}

impl LevelMeter {
    pub fn show(&mut self, ui: &Ui, rect: Rect, label: &str, peaks: [f32; 2]) {
        let rect = gauge(ui, rect, label, "", false, "");
        let (now, floor_db) = (ui.input(|input| input.time), 20.0 * crate::meters::FLOOR.log10());
        let x = |above_floor: f32| remap_clamp(above_floor, 0.0..=-floor_db, rect.x_range());
        for ((bar, peak), held) in rect.rows::<2>(2.0).into_iter().zip(peaks).zip(&mut self.held) {
            let fallen = held.0 - FALL_DB_PER_SECOND * (now - held.1) as f32;
            // `max` also turns NaN into a number.
            let level = (20.0 * peak.log10() - floor_db).max(fallen).clamp(0.0, -floor_db);
            *held = (level, now);
            ui.painter().rect_filled(bar, 1.0, ON_SCREEN.well);
            if level > 0.0 {
                let hot = x(HOT_DB - floor_db);
                ui.painter().rect_filled(bar.with_max_x(x(level).min(hot)), 1.0, TEAL);
                if x(level) > hot {
                    let colour = if level >= -floor_db { CORAL } else { AMBER };
                    ui.painter().rect_filled(bar.with_min_x(hot).with_max_x(x(level)), 1.0, colour);
                }
                ui.ctx().request_repaint();
            }
        }
        for mark_db in [-36.0, -24.0, -12.0, HOT_DB] {
            paint::rule_x(ui.painter(), x(mark_db - floor_db), rect, BAR);
        }
    }
}

/// Lights for a while whenever a running count moves.
#[derive(Default)]
pub struct Flash {
    count: Option<u32>,
    until: f64,
}

impl Flash {
    /// From 1, when `count` has just moved, to 0 after `seconds`.
    pub fn brightness(&mut self, ui: &Ui, count: u32, seconds: f64) -> f32 {
        let now = ui.input(|input| input.time);
        if self.count.replace(count).is_some_and(|last| last != count) {
            self.until = now + seconds;
        }
        let left = ((self.until - now) / seconds) as f32;
        if left > 0.0 {
            ui.ctx().request_repaint();
        }
        (3.0 * left).clamp(0.0, 1.0)
    }
}

/// A meter's label and reading, in the middle of `rect`. Returns the place under them for its bar.
pub fn gauge(ui: &Ui, rect: Rect, label: &str, reading: &str, alarmed: bool, help: &str) -> Rect {
    let mut rect = rect.band(26.0);
    super::describe(ui, rect, format!("{label} {reading}").trim_end(), help);
    let line = rect.cut_top(14.0, 4.0);
    let written = paint::right(
        ui.painter(),
        line,
        reading,
        Type::Label,
        if alarmed { CORAL } else { ON_SCREEN.text },
    );
    paint::left(
        ui.painter(),
        line.with_max_x(written.left() - 4.0),
        label,
        Type::Label,
        ON_SCREEN.dim,
    );
    rect
}

/// A word that stands out on red while `lit`.
pub fn warning_light(ui: &Ui, rect: Rect, word: &str, lit: f32, help: &str) {
    let rect = rect.band(18.0);
    super::describe(
        ui,
        rect,
        &format!("{word} light, {}", if lit > 0.0 { "on" } else { "off" }),
        help,
    );
    ui.painter().rect_filled(rect, 3.0, ON_SCREEN.well.lerp_to_gamma(CORAL, lit));
    let colour = if lit > 0.4 { ON_SCREEN.well } else { ON_SCREEN.dim.gamma_multiply(0.75) };
    paint::centred(ui.painter(), rect, &word.to_uppercase(), Type::Tiny, colour);
}

pub fn progress_bar(ui: &Ui, rect: Rect, fraction: f32) {
    let ink = Ink::of(ui);
    ui.painter().rect_filled(rect, 2.0, ink.line);
    ui.painter().rect_filled(
        rect.with_max_x(lerp(rect.x_range(), fraction.clamp(0.02, 1.0))),
        2.0,
        ink.accent,
    );
    // Workers tell of their end, but not of their progress.
    ui.ctx().request_repaint_after_secs(0.1);
}
