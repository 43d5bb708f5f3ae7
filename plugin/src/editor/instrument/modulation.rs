//! The page for what the chip has beyond a VAB: pitch modulation by a second voice, and volume sweeps.

use egui::{Rect, Ui, lerp, pos2, vec2};
use spume_bank::{Bank, Modulator, Sample, Sound, Sweep, Tone};
use spume_spu::{Adsr, Slope, adpcm};

use super::envelope::{self, EnvelopeCard};
use super::tone;
use crate::editor::look::theme::{GRID, TEAL};
use crate::editor::look::{Cut, GAP, ROW, paint};
use crate::editor::widgets::{self, Shape, menu};

/// A fade of about a second.
const SWEEP_RATE: u8 = 56;

pub fn show(
    ui: &mut Ui,
    mut rect: Rect,
    bank: &Bank,
    tone: &mut Tone,
    envelope: &mut EnvelopeCard,
) {
    if matches!(tone.sound, Sound::Stream(_)) {
        paint::plate(ui, rect);
        return paint::placeholder(
            ui,
            rect,
            "A stream plays through the CD input and takes no voice, so nothing can modulate it.",
        );
    }
    let sides = rect.cut_bottom((0.36 * rect.height()).min(180.0), GAP).columns::<2>(GAP);
    let [voice, shape] = rect.columns(GAP);
    modulator(ui, voice, bank, tone);
    let mut adsr = tone.modulator.map_or(Adsr::GATE, |modulator| modulator.adsr);
    widgets::enabled(ui, tone.modulator.is_some(), |ui| {
        envelope.show(ui, shape, "Depth", &mut adsr)
    });
    if let Some(modulator) = &mut tone.modulator {
        modulator.adsr = adsr;
    }
    for ((side, rect), setting) in ["Left", "Right"].into_iter().zip(sides).zip(&mut tone.sweeps) {
        sweep(ui, rect, side, setting);
    }
}

fn modulator(ui: &mut Ui, rect: Rect, bank: &Bank, tone: &mut Tone) {
    let (mut head, mut body) = paint::card(ui, rect, "Pitch modulation");
    let Sound::Sample(carrier) = tone.sound else {
        return paint::placeholder(ui, body, "Noise has no pitch to modulate.");
    };
    let of = |sample: usize| Modulator {
        sample,
        tuning: bank.samples[sample].tuning(),
        follows_key: true,
        adsr: Adsr::GATE.with_decay_rate(8).with_sustain_level(1),
    };
    let help = "A second, silent voice bends this tone's pitch with its waveform: slowly for vibrato, fast for FM. Each note then takes two voices.";
    if let Some(on) =
        widgets::switch(ui, head.cut_right(92.0, 0.0), "Modulate", tone.modulator.is_some(), help)
    {
        tone.modulator = on.then(|| of(carrier));
    }
    let mut shown = tone.modulator.unwrap_or_else(|| of(carrier));
    widgets::enabled(ui, tone.modulator.is_some(), |ui| {
        let name = |index: usize| bank.samples[index].name.clone();
        let help =
            "The sample whose waveform moves the pitch. The envelope beside it sets how far.";
        if let Some(sample) = menu::choice(
            ui,
            body.cut_top(ROW, 4.0),
            "Modulator's sample",
            help,
            (shown.sample, bank.samples.len()),
            name,
        ) {
            (shown.sample, shown.tuning) = (sample, bank.samples[sample].tuning());
        }
        let sample = &bank.samples[shown.sample];
        let controls = body.cut_bottom((0.55 * body.height()).clamp(66.0, 90.0), 4.0);
        waveform(&paint::screen(ui, body), body, sample);
        let [root, fine, follow] = controls.columns(0.0);
        tone::tuning(ui, [root, fine], (sample.rate_hz, sample.tuning()), false, &mut shown.tuning);
        let help = "On, its pitch follows the note, as FM wants. Off, it always plays as middle C would, as vibrato wants.";
        shown.follows_key =
            widgets::switch(ui, follow.band(ROW), "Follows key", shown.follows_key, help)
                .unwrap_or(shown.follows_key);
    });
    tone.modulator = tone.modulator.and(Some(shown));
}

fn waveform(ui: &Ui, rect: Rect, sample: &Sample) {
    const BLOCKS: usize = 24;
    let pcm = adpcm::decode(&sample.adpcm[..sample.adpcm.len().min(BLOCKS * adpcm::BLOCK_BYTES)]);
    paint::rule_y(ui.painter(), rect.center().y, rect, GRID);
    ui.painter().line(paint::trace(rect.shrink(5.0), &pcm), (1.2, TEAL));
    widgets::describe(
        ui,
        rect,
        "Modulator's waveform",
        "The start of the sample that moves the pitch.",
    );
}

fn sweep(ui: &mut Ui, rect: Rect, side: &str, sweep: &mut Option<Sweep>) {
    let (mut head, mut body) = paint::card(ui, rect, &format!("{side} sweep"));
    let mut shown = sweep.unwrap_or(Sweep { falling: false, exponential: false, rate: SWEEP_RATE });
    let help =
        "The chip's own ramp on one side's volume, from key-on. Opposite ramps pan a note across.";
    let kind = sweep.map_or(0, |sweep| 1 + usize::from(sweep.falling));
    let choices = ["Off", "Fade in", "Fade out"];
    let kind = widgets::segments(
        ui,
        head.cut_right(192.0, 0.0),
        &format!("{side} sweep"),
        &choices,
        kind,
        help,
    )
    .unwrap_or(kind);
    shown.falling = kind == 2;

    widgets::enabled(ui, kind > 0, |ui| {
        // A sweep runs as the sustain does.
        let ramp = move |rate: i32| {
            Adsr::GATE
                .with_sustain(Slope { rate: rate as u8, exponential: shown.exponential })
                .with_sustain_falling(shown.falling)
        };
        let name = format!("{side} sweep time");
        let time = envelope::timed(&name, shown.rate, Adsr::MAX_SUSTAIN_RATE, 2, ramp)
            .label("Time")
            .default(SWEEP_RATE);
        time.detail(format!("rate {}", shown.rate)).set(
            ui,
            body.cut_left(76.0, 4.0),
            Shape::Knob,
            &mut shown.rate,
        );
        let curved = widgets::switch(
            ui,
            body.cut_left(76.0, GAP).band(ROW),
            "Curved",
            shown.exponential,
            "Exponential, and not a straight line.",
        );
        shown.exponential = curved.unwrap_or(shown.exponential);
    });
    *sweep = (kind > 0).then_some(shown);

    let screen = paint::screen(ui, body);
    let graph = body.shrink2(vec2(8.0, 8.0));
    paint::rule_y(screen.painter(), graph.center().y, body, GRID);
    let levels = sweep.map_or(vec![1.0; 2], envelope::sweep_levels);
    let point = |(step, level): (usize, &f32)| {
        pos2(
            lerp(graph.x_range(), step as f32 / (levels.len() - 1) as f32),
            lerp(graph.bottom()..=graph.top(), *level),
        )
    };
    if kind == 0 {
        paint::placeholder(&screen, body, "Steady");
    }
    let colour = TEAL.gamma_multiply(if kind > 0 { 1.0 } else { 0.4 });
    paint::filled_curve(
        screen.painter(),
        levels.iter().enumerate().map(point).collect(),
        graph.bottom(),
        graph.top(),
        colour,
    );
    widgets::describe(
        &screen,
        body,
        &format!("{side} sweep curve"),
        "This side's volume over the first two seconds of a note.",
    );
}
