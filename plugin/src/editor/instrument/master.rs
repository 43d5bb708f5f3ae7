//! The page for what holds for all parts: the host's parameters, the bank's own fields and its RAM.

use egui::{Rect, Ui};
use nice_plug::prelude::ParamSetter;
use spume_bank::{PitchLaw, counted};
use spume_engine::PARTS;

use super::desk::Desk;
use crate::editor::document::edits;
use crate::editor::look::{Cut, GAP, Ink, ROW, Type, paint};
use crate::editor::units;
use crate::editor::widgets::param::{self, Control};
use crate::editor::widgets::{self, Button, Number, Shape};

pub fn show(ui: &mut Ui, mut rect: Rect, desk: &mut Desk, setter: &ParamSetter) {
    let [upper, lower] = rect.cut_top((0.62 * rect.height()).clamp(236.0, 290.0), GAP).rows(GAP);
    super::ram::map(ui, rect, desk);
    let ([level, tuning, voices], [envelope, bank]) = (upper.columns(GAP), lower.columns(GAP));
    let params = desk.params.clone();

    let [into, out] = paint::card(ui, level, "Level").1.columns(0.0);
    let help = "The level of every voice inside the chip, where too much clips as on the console. At 0 dB it is a game's.";
    Control::new(&params.level, "Into the chip", help).show(ui, into, Shape::Knob, setter);
    Control::new(&params.output, "Output gain", "The gain after the chip. It never clips.")
        .centred()
        .show(ui, out, Shape::Knob, setter);

    let [coarse, fine] = paint::card(ui, tuning, "Tuning").1.columns(0.0);
    Control::new(&params.coarse_tuning, "Coarse", "").centred().show(
        ui,
        coarse,
        Shape::Knob,
        setter,
    );
    Control::new(&params.tuning, "Fine", "").centred().show(ui, fine, Shape::Knob, setter);

    let (mut head, body) = paint::card(ui, voices, "Voices");
    param::switch(
        ui,
        head.cut_right(62.0, 0.0),
        &params.mono,
        "Mono",
        "Each part but a kit plays one note at a time, legato.",
        setter,
    );
    let [limit, glide] = body.columns(0.0);
    Control::new(
        &params.voice_limit,
        "Limit",
        "Games often kept some of the 24 voices for sound effects.",
    )
    .show(ui, limit, Shape::Knob, setter);
    widgets::enabled(ui, params.mono.value(), |ui| {
        Control::new(&params.glide, "Glide", "How long a legato note takes to reach its pitch.")
            .show(ui, glide, Shape::Knob, setter);
    });

    let offsets = [
        (&params.attack, "Attack", "Added to every tone's attack. Four steps double the time."),
        (&params.decay, "Decay", "Added to every tone's decay. A step doubles the time."),
        (&params.sustain, "Sustain", "Added to every tone's sustain level, in sixteenths."),
        (&params.release, "Release", "Added to every tone's release. A step doubles the time."),
    ];
    for ((param, label, help), cell) in
        offsets.into_iter().zip(paint::card(ui, envelope, "Envelope offsets").1.columns::<4>(0.0))
    {
        Control::new(param, label, help).centred().show(ui, cell, Shape::Knob, setter);
    }
    bank_card(ui, bank, desk);
}

fn bank_card(ui: &mut Ui, rect: Rect, desk: &mut Desk) {
    let (head, mut body) = paint::card(ui, rect, "Bank");
    let bank = desk.bank().clone();
    let contents = [
        counted(bank.programs.len(), "program"),
        counted(bank.samples.len(), "sample"),
        units::size(bank.adpcm_bytes()),
    ];
    paint::right(ui.painter(), head, &contents.join(" · "), Type::Label, Ink::of(ui).dim);
    if let Some(volume) = Number::volume("Bank level", bank.volume).label("Level").show(
        ui,
        body.cut_left(96.0, GAP),
        Shape::Knob,
    ) {
        desk.edit("Set the bank's level", |bank| {
            Ok(std::mem::replace(&mut bank.volume, volume as u8))
        });
    }

    let [mut law, prune] = body.band(2.0 * ROW + 12.0).rows(12.0);
    paint::left(ui.painter(), law.cut_left(60.0, 0.0), "Pitch law", Type::Label, Ink::of(ui).dim);
    let help = "Sony's library had 16 steps to a semitone before version 4.3, and 128 since. Early games are a little out of tune in their own way.";
    if let Some(late) = widgets::segments(
        ui,
        law,
        "Pitch law",
        &["Early", "Late"],
        usize::from(bank.pitch_law == PitchLaw::Late),
        help,
    ) {
        desk.edit("Set the pitch law", |bank| {
            Ok(std::mem::replace(&mut bank.pitch_law, [PitchLaw::Early, PitchLaw::Late][late]))
        });
    }
    let button = Button::new("Keep only the parts' programs")
        .help("Deletes every program that no part is set to, to free RAM. Undo brings them back.");
    if button.clicked(ui, prune) {
        let prepared = desk.remote().bank();
        let kept: Vec<u8> = (0..PARTS as u8)
            .filter_map(|part| prepared.program_for(part, desk.setting(part)))
            .collect();
        desk.edit("Delete unused programs", |bank| {
            edits::keep_programs(bank, |number| kept.contains(&number))
        });
    }
}
