//! The row of controls under a waveform.

use egui::{Rect, Ui};
use spume_bank::ImportSettings;
use spume_spu::adpcm::BLOCK_SAMPLES;

use super::marks::{Mark, Marks};
use crate::editor::look::{Cut, Ink, ROW, Type, paint};
use crate::editor::units;
use crate::editor::widgets::{self, Button, Number, Shape};

const BASE_RATE_HZ: f64 = spume_spu::RATE_HZ as f64;
/// How far the rate can be lowered.
const RATE_CENTS: i32 = 4800;

/// The controls of an imported sample. Returns whether the user wants a loop found.
pub fn imported(
    ui: &mut Ui,
    mut rect: Rect,
    settings: &mut ImportSettings,
    mut marks: Marks,
    (source_hz, rate_hz): (u32, u32),
    stereo: bool,
) -> bool {
    let before = marks;
    let kind = settings.looped.map_or(0, |looped| 1 + usize::from(looped.alternating));
    let help = "Both ways plays the loop forwards and then backwards, which doubles its size.";
    let new_kind = widgets::segments(
        ui,
        labelled(ui, rect.cut_left(118.0, 3.0), "Loop"),
        "Loop",
        &["Off", "On", "Both"],
        kind,
        help,
    );
    marks = new_kind.map_or(marks, |kind| marks.with_loop(kind > 0));
    let find =
        Button::new("Find").named("Find a loop").help("Looks for the loop whose ends match best.");
    let wants_loop = find.clicked(ui, rect.cut_left(42.0, 10.0).cut_bottom(ROW, 0.0));

    let [normalise, pair] = rect.cut_right(88.0, 10.0).rows(1.0);
    let switch = |ui: &Ui, rect: Rect, label: &str, on: bool, help: &str| {
        widgets::switch(ui, rect, label, on, help).unwrap_or(on)
    };
    settings.normalise =
        switch(ui, normalise, "Normalise", settings.normalise, "Brings the peak to full scale.");
    let help = "A left and a right sample, and not one mix. It takes twice the RAM and two voices.";
    settings.pair =
        widgets::enabled(ui, stereo, |ui| switch(ui, pair, "Stereo", settings.pair, help));

    let [start, loop_start, end, crossfade, rate, treble] = rect.columns(4.0);
    for (mark, name, cell) in [
        (Mark::Start, "Start", start),
        (Mark::LoopStart, "Loop start", loop_start),
        (Mark::End, "End", end),
    ] {
        marks = position(ui, cell, name, marks, mark, source_hz);
    }
    if marks != before {
        *settings = marks.written_to(*settings);
    }
    if let (Some(kind), Some(looped)) = (new_kind, &mut settings.looped) {
        looped.alternating = kind == 2;
    }

    let longest = settings.looped.map_or(0, |looped| looped.frames());
    let fade = frames("Crossfade", settings.crossfade.min(longest), longest, source_hz)
        .help("Blends the loop's end into its start.");
    if let Some(frames) =
        widgets::enabled(ui, kind == 1, |ui| fade.show(ui, crossfade, Shape::Stacked))
    {
        settings.crossfade = frames as usize;
    }
    sample_rate(ui, rate, settings, (source_hz, rate_hz));
    let emphasis =
        Number::new("Treble", (100.0 * settings.emphasis).round() as i32, 0..=100).suffix(" %");
    let emphasis = emphasis
        .help("Lifts the treble before encoding, to offset what the chip's Gaussian filter takes.");
    if let Some(percent) = emphasis.show(ui, treble, Shape::Stacked) {
        settings.emphasis = percent as f32 / 100.0;
    }
    wants_loop
}

/// The controls of ADPCM that came as it is. Returns whether the user wants it re-encoded.
pub fn native(ui: &mut Ui, mut rect: Rect, marks: &mut Marks) -> bool {
    let kind = usize::from(marks.loop_start.is_some());
    if let Some(kind) = widgets::segments(
        ui,
        labelled(ui, rect.cut_left(84.0, 10.0), "Loop"),
        "Loop",
        &["Off", "On"],
        kind,
        "",
    ) {
        *marks = marks.with_loop(kind == 1);
    }
    for (mark, name) in [(Mark::LoopStart, "Loop start"), (Mark::End, "Loop end")] {
        let block = |frame: usize| (frame / BLOCK_SAMPLES) as i32;
        let number =
            Number::new(name, block(marks.get(mark).unwrap_or(0)), 0..=block(marks.frames));
        let number = number
            .default(if mark == Mark::End { block(marks.frames) } else { 0 })
            .unit(
                |block| format!("block {block}"),
                |text| units::typed_whole(text.trim_start_matches(char::is_alphabetic)),
            )
            .help("In blocks of 28 samples.");
        let cell = rect.cut_left(84.0, 4.0);
        if let Some(block) =
            widgets::enabled(ui, kind == 1, |ui| number.show(ui, cell, Shape::Stacked))
        {
            *marks = marks.with(mark, block as usize * BLOCK_SAMPLES);
        }
    }
    let mut row = rect.cut_bottom(ROW, 0.0);
    let help = "Takes this sound as a recording, so that it can be trimmed, looped anywhere and given another rate. That encodes it again.";
    let wanted =
        Button::new("Edit as a recording").help(help).clicked(ui, row.cut_right(132.0, 10.0));
    paint::right(
        ui.painter(),
        row,
        "Its ADPCM stays as it is: only loop flags move.",
        Type::Label,
        Ink::of(ui).dim,
    );
    wanted
}

/// Writes a label as a stacked field has it, and returns the place under it.
fn labelled(ui: &Ui, mut rect: Rect, label: &str) -> Rect {
    let field = rect.cut_bottom(ROW, 1.0);
    paint::centred(ui.painter(), rect, label, Type::Label, Ink::of(ui).dim);
    field
}

fn frames(name: &str, value: usize, most: usize, rate_hz: u32) -> Number<'_> {
    let rate = f64::from(rate_hz);
    let parse = move |text: &str| Some((units::typed_time(text)? * rate).round() as i32);
    let number = Number::new(name, value as i32, 0..=most as i32)
        .unit(move |frames| units::time(f64::from(frames) / rate), parse);
    number.detail(format!("frame {}", units::grouped(value)))
}

fn position(ui: &mut Ui, rect: Rect, name: &str, marks: Marks, mark: Mark, rate_hz: u32) -> Marks {
    let number = frames(name, marks.get(mark).unwrap_or(0), marks.frames, rate_hz)
        .default(if mark == Mark::End { marks.frames as i32 } else { 0 });
    let moved =
        widgets::enabled(ui, marks.get(mark).is_some(), |ui| number.show(ui, rect, Shape::Stacked));
    moved.map_or(marks, |frame| marks.with(mark, frame as usize))
}

/// It is dragged in cents, so that each octave takes the same distance. A typed rate is taken as it is.
fn sample_rate(
    ui: &mut Ui,
    rect: Rect,
    settings: &mut ImportSettings,
    (source_hz, encoded_hz): (u32, u32),
) {
    let cents = |rate_hz: f64| (1200.0 * (rate_hz / BASE_RATE_HZ).log2()).round() as i32;
    let (now_hz, own) = (settings.rate_hz.unwrap_or(encoded_hz), cents(source_hz.into()));
    let typed = std::cell::Cell::new(None);
    let parse = |text: &str| {
        let (number, unit) = crate::params::typed_number(text)?;
        let rate_hz = f64::from(number)
            * if number < 200.0 || unit.starts_with(['k', 'K']) { 1000.0 } else { 1.0 };
        typed.set(Some(rate_hz));
        Some(cents(rate_hz))
    };
    let range = own.min(0) - RATE_CENTS..=own.max(0);
    let number = Number::new("Rate", cents(now_hz.into()), range.clone())
        .default(own)
        .unit(|_| format!("{now_hz} Hz"), parse);
    let help = "A lower rate is smaller and darker, and reaches higher keys. Games mostly used 11 to 32 kHz. A loop moves it a little, to fit the blocks.";
    if let Some(step) = number.help(help).show(ui, rect, Shape::Stacked) {
        let dragged = (BASE_RATE_HZ * (f64::from(step) / 1200.0).exp2() / 10.0).round() * 10.0;
        let exact = typed.get().filter(|rate_hz| range.contains(&cents(*rate_hz)));
        let rates = spume_import::IMPORT_RATES_HZ;
        settings.rate_hz = (step != own || exact.is_some())
            .then(|| (exact.unwrap_or(dragged) as u32).clamp(*rates.start(), *rates.end()));
    }
}
