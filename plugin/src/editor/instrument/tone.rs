//! The tone's card.

use egui::{Rect, Ui};
use spume_bank::{Bank, Sound, Span, Tone, Tuning};
use spume_spu::RATE_HZ;

use crate::editor::document::edits;
use crate::editor::look::{Cut, ROW, paint};
use crate::editor::widgets::{self, Number, Shape};

pub fn show(ui: &mut Ui, rect: Rect, bank: &Bank, tone: &mut Tone) {
    let (mut head, mut body) = paint::card(ui, rect, "Tone");
    let help =
        "Sends this tone to the reverb. On this chip that is a switch for each voice, not a level.";
    tone.reverb = widgets::switch(ui, head.cut_right(96.0, 0.0), "To reverb", tone.reverb, help)
        .unwrap_or(tone.reverb);

    body.min.y -= 4.0;
    let [ranges, rules] = body.cut_bottom(2.0 * ROW + 4.0, 6.0).rows(4.0);
    let [level, pan, root, fine] = body.columns(0.0);
    Number::volume("Tone level", tone.volume).label("Level").set(
        ui,
        level,
        Shape::Knob,
        &mut tone.volume,
    );
    Number::pan("Tone pan", tone.pan).label("Pan").set(ui, pan, Shape::Knob, &mut tone.pan);
    match &mut tone.sound {
        Sound::Sample(index) => {
            let sample = &bank.samples[*index];
            let guessed =
                sample.root.is_some_and(|root| root.guessed) && tone.tuning == sample.tuning();
            tuning(ui, [root, fine], (sample.rate_hz, sample.tuning()), guessed, &mut tone.tuning);
        }
        Sound::Noise { clock } => {
            let follows = clock.is_none();
            let show = |clock: i32| if clock < 0 { "By key".into() } else { clock.to_string() };
            let parse = |text: &str| crate::editor::units::typed_whole(text).or(Some(-1));
            let number = Number::new("Noise clock", clock.map_or(-1, i32::from), -1..=63)
                .label("Clock")
                .unit(show, parse);
            let number = number.help("Higher is brighter. The chip has one noise generator, so all noise that sounds together shares it.");
            if let Some(new) = number.show(ui, fine, Shape::Knob) {
                *clock = new.try_into().ok();
            }
            let lowest = Number::key("Root", tone.tuning.centre, 0..=127)
                .default(24)
                .help("The key of the darkest noise, when the clock follows the key.");
            widgets::enabled(ui, follows, |ui| {
                lowest.set(ui, root, Shape::Knob, &mut tone.tuning.centre)
            });
        }
        Sound::Stream(_) => {
            let unity = Tuning { centre: 60, shift: 0 };
            widgets::enabled(ui, false, |ui| {
                tuning(ui, [root, fine], (RATE_HZ, unity), false, &mut { unity })
            });
        }
    }

    let [low_key, high_key, soft, hard] = ranges.columns(4.0);
    span(
        ui,
        [low_key, high_key],
        ["Lowest key", "Highest key"],
        ["Keys", "to"],
        |name, key| Number::key(name, key, 0..=127),
        &mut tone.keys,
    );
    let velocity = |name, velocity| {
        Number::new(name, velocity, 0..=127).help("The tone plays only between these velocities.")
    };
    span(
        ui,
        [soft, hard],
        ["Lowest velocity", "Highest velocity"],
        ["Velocity", "to"],
        velocity,
        &mut tone.velocities,
    );

    let [down, up, priority, choke] = rules.columns(4.0);
    let bend = |name, label, semitones| {
        Number::new(name, semitones, 0..=127)
            .label(label)
            .default(2)
            .help("The reach of the pitch wheel, in semitones.")
    };
    bend("Bend down", "Bend ↓", tone.bend_down_semitones).set(
        ui,
        down,
        Shape::Field,
        &mut tone.bend_down_semitones,
    );
    bend("Bend up", "Bend ↑", tone.bend_up_semitones).set(
        ui,
        up,
        Shape::Field,
        &mut tone.bend_up_semitones,
    );
    let help = "When all voices are busy, a note may cut off tones of its own priority or lower.";
    Number::new("Priority", tone.priority, 0..=127).default(64).help(help).set(
        ui,
        priority,
        Shape::Field,
        &mut tone.priority,
    );
    let show = |group: i32| if group < 0 { "Off".into() } else { group.to_string() };
    let group =
        Number::new("Choke group", tone.choke_group.map_or(-1, i32::from), -1..=255).label("Choke");
    let group = group.unit(show, |text| crate::editor::units::typed_whole(text).or(Some(-1)));
    if let Some(group) = group
        .help("Tones of one group cut each other off, as a closed hi-hat does an open one.")
        .show(ui, choke, Shape::Field)
    {
        tone.choke_group = group.try_into().ok();
    }
}

/// Root and fine tuning of a sample at `rate_hz`, whose own tuning is `natural`.
pub fn tuning(
    ui: &mut Ui,
    [root, fine]: [Rect; 2],
    (rate_hz, natural): (u32, Tuning),
    guessed: bool,
    tuning: &mut Tuning,
) {
    let ((key, cents), (own_key, own_cents)) =
        (edits::root_of(*tuning, rate_hz), edits::root_of(natural, rate_hz));
    let (label, help) = match guessed {
        true => (
            "Root (a guess)",
            "The key that plays the sample as it was recorded. This one was detected from the sound.",
        ),
        false => ("Root", "The key that plays the sample as it was recorded."),
    };
    let registers = format!("centre {}, shift {}", tuning.centre, tuning.shift);
    let number = Number::key("Root", key, 0..=127)
        .label(label)
        .default(own_key)
        .help(help)
        .detail(registers.clone());
    if let Some(new) = number.show(ui, root, Shape::Knob) {
        tuning.centre = (i32::from(tuning.centre) + new - key).clamp(0, 255) as u8;
    }
    let show = |cents: i32| if cents == 0 { "0 ct".into() } else { format!("{cents:+} ct") };
    let number = Number::new("Fine tuning", cents, -49..=49)
        .label("Fine")
        .centred(0)
        .unit(show, crate::editor::units::typed_whole);
    let help = format!("In cents. The sample's own tuning is {own_cents:+}.");
    if let Some(cents) = number.help(&help).detail(registers).show(ui, fine, Shape::Knob) {
        *tuning = Tuning::for_rate(rate_hz.into(), f64::from(key) - f64::from(cents) / 100.0);
    }
}

/// Either end pushes the other along.
fn span<'a>(
    ui: &mut Ui,
    cells: [Rect; 2],
    names: [&'a str; 2],
    labels: [&'a str; 2],
    number: impl Fn(&'a str, u8) -> Number<'a>,
    span: &mut Span,
) {
    if let Some(low) = number(names[0], span.low).label(labels[0]).show(ui, cells[0], Shape::Field)
    {
        *span = Span { low: low as u8, high: span.high.max(low as u8) };
    }
    if let Some(high) =
        number(names[1], span.high).label(labels[1]).default(127).show(ui, cells[1], Shape::Field)
    {
        *span = Span { low: span.low.min(high as u8), high: high as u8 };
    }
}
