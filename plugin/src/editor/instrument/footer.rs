//! The bar along the bottom: the 24 voices, the sound RAM, and what the editor is doing.

use egui::{Rect, Ui, lerp, vec2};
use spume_bank::Sound;
use spume_spu::{RAM_BYTES, VOICES};

use super::browser::Browser;
use super::desk::Desk;
use crate::editor::document::jobs;
use crate::editor::look::theme::{self, BAR, BLUE, CORAL, ON_SCREEN, TEAL};
use crate::editor::look::{Cut, Icon, Type, paint};
use crate::editor::units;
use crate::editor::widgets::{self, Button, Flash};

#[derive(Default)]
pub struct Footer {
    stolen_light: Flash,
    high_light: Flash,
}

impl Footer {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, desk: &mut Desk, browser: &mut Browser) {
        ui.painter().rect_filled(rect, 0.0, BAR);
        let mut rest = rect.shrink2(vec2(12.0, 0.0));
        voices(ui, &mut rest, desk);
        let stolen = self.stolen_light.brightness(ui, desk.snapshot.stolen_notes, 1.0);
        widgets::warning_light(
            ui,
            rest.cut_left(52.0, 4.0),
            "Stolen",
            stolen,
            "Lights when all voices are busy and a note is cut off or left out.",
        );
        let high = self.high_light.brightness(ui, desk.snapshot.notes_above_limit, 1.0);
        let help = "Lights when a note lies above the chip's top pitch, four times 44.1 kHz, and so plays flat. A lower sample rate reaches higher.";
        widgets::warning_light(ui, rest.cut_left(64.0, 20.0), "Too high", high, help);
        memory(ui, &mut rest, desk);
        status(ui, rest.with_max_x(rest.right() - 8.0), desk, browser);
    }
}

fn voices(ui: &Ui, rest: &mut Rect, desk: &Desk) {
    let (used, limit) =
        (desk.snapshot.voices.iter().flatten().count(), desk.params.voice_limit.value() as usize);
    let [label, reading] = rest.cut_left(44.0, 4.0).band(28.0).rows(0.0);
    paint::left(ui.painter(), label, "Voices", Type::Label, ON_SCREEN.dim);
    paint::left(ui.painter(), reading, &format!("{used} / {limit}"), Type::Label, ON_SCREEN.text);
    let bars = rest.cut_left(7.0 * VOICES as f32 - 2.0, 12.0).band(24.0);
    widgets::describe(
        ui,
        bars,
        &format!("{used} voices sound"),
        "The envelope of each of the chip's 24 voices, in the colour of its part.",
    );
    for (index, voice) in desk.snapshot.voices.iter().enumerate() {
        let bar = bars.column(index, VOICES, 2.0);
        ui.painter().rect_filled(
            bar,
            1.0,
            ON_SCREEN.well.gamma_multiply(if index < limit { 1.0 } else { 0.3 }),
        );
        if let Some(voice) = voice {
            let level = (f32::from(voice.level) / f32::from(i16::MAX)).sqrt().max(0.08);
            let colour =
                theme::part_colour(voice.part).gamma_multiply(if voice.held { 1.0 } else { 0.6 });
            ui.painter().rect_filled(
                bar.with_min_y(lerp(bar.bottom()..=bar.top(), level)),
                1.0,
                colour,
            );
        }
    }
}

fn memory(ui: &mut Ui, rest: &mut Rect, desk: &mut Desk) {
    let (bank, settings) = (desk.bank().clone(), desk.params.reverb.settings());
    let (samples, reverb) = (bank.ram_bytes(), settings.work_area_bytes());
    let over = samples + reverb > RAM_BYTES;
    let reading = format!("{} / 512 KB", units::size(samples + reverb).trim_end_matches(" KB"));
    let help = format!(
        "The console's sound RAM: {} of samples and {} for the reverb. Spume plays a larger bank all the same.",
        units::size(samples),
        units::size(reverb)
    );
    let bar = widgets::gauge(
        ui,
        rest.cut_left(180.0, 8.0),
        if over { "RAM, over" } else { "RAM" },
        &reading,
        over,
        &help,
    );
    let x =
        |bytes: usize| lerp(bar.x_range(), bytes as f32 / RAM_BYTES.max(samples + reverb) as f32);
    let span =
        |from: usize, to: usize| bar.with_min_x(x(from)).with_max_x(x(to).max(x(from) + 1.0));
    let painter = ui.painter();
    painter.rect_filled(bar, 1.0, ON_SCREEN.well);
    painter.rect_filled(span(0, samples), 1.0, TEAL.gamma_multiply(0.55));
    let end = RAM_BYTES.max(samples + reverb);
    painter.rect_filled(span(end - reverb, end), 1.0, BLUE);
    if let Some(Sound::Sample(index)) = desk.tone().map(|tone| tone.sound) {
        let start = bank.samples[..index].iter().map(|sample| sample.adpcm.len()).sum();
        painter.rect_filled(
            span(start, start + bank.samples[index].adpcm.len()),
            0.0,
            ON_SCREEN.text,
        );
    }
    if over {
        paint::hatch(painter, span(RAM_BYTES, end), CORAL);
        paint::rule_x(painter, x(RAM_BYTES), bar.expand(1.0), CORAL);
        let fit = Button::new("Fit").named("Fit to 512 KB").help("Lowers the rates of samples, where it is heard least, until the bank fits beside this reverb.");
        if fit.clicked(ui, rest.cut_left(40.0, 8.0).band(22.0)) {
            desk.work("Fit to 512 KB", jobs::fit(reverb));
        }
    }
    rest.cut_left(12.0, 0.0);
}

fn status(ui: &mut Ui, rect: Rect, desk: &mut Desk, browser: &mut Browser) {
    if let Some((label, fraction)) = desk.document.working() {
        if task(ui, rect, (label, ""), fraction, (Icon::Close, "Cancel")) {
            desk.document.cancel_work();
        }
    } else if let Some((label, found, fraction)) = browser.scanning() {
        if task(
            ui,
            rect,
            (&label, &format!("{} found", units::grouped(found))),
            fraction,
            (Icon::Close, "Cancel the scan"),
        ) {
            browser.cancel_scan();
        }
    } else if let Some(song) = desk.player.song() {
        let seconds = desk.snapshot.song.map_or(0.0, |position| position.seconds);
        let time = format!("{} / {}", units::clock(seconds), units::clock(song.seconds));
        if task(
            ui,
            rect,
            (&song.name, &time),
            (seconds / song.seconds.max(0.1)) as f32,
            (Icon::Stop, "Stop the song"),
        ) {
            desk.player.stop();
        }
    } else if !desk.notices.status().is_empty() {
        widgets::describe(ui, rect, desk.notices.status(), desk.notices.status());
        paint::right(ui.painter(), rect, desk.notices.status(), Type::Label, ON_SCREEN.text);
    } else {
        paint::right(
            ui.painter(),
            rect,
            "Hover over a control to learn what it does",
            Type::Label,
            ON_SCREEN.dim,
        );
    }
}

/// Returns whether the user wants it ended.
fn task(
    ui: &mut Ui,
    mut rect: Rect,
    (label, reading): (&str, &str),
    fraction: f32,
    (icon, ending): (Icon, &str),
) -> bool {
    rect.min.x = rect.left().max(rect.right() - 340.0);
    let ended = Button::icon(icon, ending).clicked(ui, rect.cut_right(24.0, 8.0).band(24.0));
    widgets::progress_bar(
        ui,
        widgets::gauge(ui, rect, label, reading, false, "").band(5.0),
        fraction,
    );
    ended
}
