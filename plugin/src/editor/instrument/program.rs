//! The program's card: its own fields and its tones, over the zone map.

use egui::{Rect, Ui, vec2};
use spume_bank::{Bank, FIRST_KIT, Program, Sound, Tone, Tuning, counted};

use super::desk::Desk;
use super::zones::Zones;
use crate::editor::document::edits;
use crate::editor::look::{Cut, Icon, Ink, Type, paint};
use crate::editor::widgets::{self, Button, Number, Shape, menu, text};

/// A game's programs often have no names.
pub fn title(bank: &Bank, number: u8) -> String {
    match bank.programs.get(&number) {
        Some(program) if !program.name.is_empty() => program.name.clone(),
        _ => format!("Program {number}"),
    }
}

/// For the end of a program's row.
pub fn contents(number: u8, program: &Program) -> String {
    match program.tones.len() {
        0 => "empty".into(),
        _ if number >= FIRST_KIT => "kit".into(),
        tones => counted(tones, "tone"),
    }
}

pub fn sound_name(bank: &Bank, sound: Sound) -> &str {
    match sound {
        Sound::Sample(index) => bank.samples.get(index).map_or("", |sample| &sample.name),
        Sound::Stream(index) => bank.streams.get(index).map_or("", |stream| &stream.name),
        Sound::Noise { .. } => "Noise",
    }
}

/// Returns whether the user wants a tone from a file.
pub fn show(ui: &mut Ui, rect: Rect, desk: &mut Desk, zones: &mut Zones) -> bool {
    let (mut head, body) =
        paint::card(ui, rect, if desk.program >= FIRST_KIT { "Drum kit" } else { "Program" });
    let wants_file =
        widgets::enabled(ui, desk.program().is_some(), |ui| tone_buttons(ui, &mut head, desk));
    stepper(ui, head.cut_left(46.0, 4.0).translate(vec2(-4.0, 0.0)), desk);
    text::set_subject(ui, desk.subject());
    fields(ui, head, desk);
    zones.show(&paint::screen(ui, body), body, desk);
    wants_file
}

fn stepper(ui: &mut Ui, rect: Rect, desk: &mut Desk) {
    let numbers = || desk.bank().programs.keys().copied();
    let steps = [
        (Icon::Left, "Previous program", numbers().rfind(|number| *number < desk.program)),
        (Icon::Right, "Next program", numbers().find(|number| *number > desk.program)),
    ];
    for ((icon, name, number), cell) in steps.into_iter().zip(rect.columns::<2>(2.0)) {
        if Button::icon(icon, name).enabled(number.is_some()).clicked(ui, cell)
            && let Some(number) = number
        {
            desk.try_program(number);
        }
    }
}

fn fields(ui: &mut Ui, mut head: Rect, desk: &mut Desk) {
    let Some(program) = desk.program() else { return };
    let (number, volume, pan) = (desk.program, program.volume, program.pan);
    if let Some(pan) = Number::pan("Program pan", pan).label("Pan").show(
        ui,
        head.cut_right(76.0, 4.0),
        Shape::Field,
    ) {
        desk.edit_program("Pan the program", |program| program.pan = pan as u8);
    }
    if let Some(volume) = Number::volume("Program level", volume).label("Level").show(
        ui,
        head.cut_right(102.0, 4.0),
        Shape::Field,
    ) {
        desk.edit_program("Set the program's level", |program| program.volume = volume as u8);
    }
    let help = "The MIDI program change that chooses it. 128 and up are drum kits. Numbers that are taken are skipped.";
    let field =
        Number::new("Program number", number, 0..=255).label("No.").default(number).help(help);
    if let Some(wanted) = field.show(ui, head.cut_right(62.0, 4.0), Shape::Field)
        && let Some(free) = edits::free_number_towards(desk.bank(), number, wanted as u8)
    {
        desk.renumber(free);
    }
    let name = title(desk.bank(), desk.program);
    if let Some(name) =
        text::name(ui, head.with_min_x(head.left() - 6.0), "Program name", &name, Type::Title)
    {
        desk.edit_program("Rename the program", |program| program.name = name);
    }
}

fn tone_buttons(ui: &mut Ui, head: &mut Rect, desk: &mut Desk) -> bool {
    let (tone, number, index) = (desk.tone(), desk.program, desk.tone);
    if Button::icon(Icon::Bin, "Delete the tone")
        .enabled(tone.is_some())
        .clicked(ui, head.cut_right(26.0, 3.0))
    {
        desk.edit("Delete a tone", |bank| edits::delete_tone(bank, number, index));
    }
    let copied = Button::icon(Icon::Copy, "Copy the tone")
        .enabled(tone.is_some())
        .clicked(ui, head.cut_right(26.0, 3.0));
    let mut added = tone.filter(|_| copied);
    let add = Button::new("Tone")
        .named("Add a tone")
        .with_icon(Icon::Plus)
        .help("A tone is one sound on a range of keys. Tones that overlap play together.");
    let mut wants_file = false;
    menu::under(&add.show(ui, head.cut_right(62.0, 14.0)), 220.0, |ui| {
        let bank = desk.bank();
        wants_file = menu::item(ui, "From a file…", false);
        if menu::item(ui, "The chip's noise", false) {
            added = Some(Tone::new(Sound::Noise { clock: None }, Tuning { centre: 24, shift: 0 }));
        }
        if !bank.samples.is_empty() {
            menu::heading(ui, "The bank's samples");
            if let Some(index) =
                menu::items(ui, bank.samples.len(), None, |index| bank.samples[index].name.clone())
            {
                added = Some(Tone::new(Sound::Sample(index), bank.samples[index].tuning()));
            }
        }
    });
    if let Some(tone) = added
        && let Some(index) =
            desk.edit_program("Add a tone", |program| edits::push_tone(program, tone))
    {
        desk.choose_tone(index);
    }
    wants_file
}

/// Which tone the page below shows, and whether edits reach the others.
pub fn tone_stepper(ui: &mut Ui, mut rect: Rect, desk: &mut Desk) {
    let count = desk.program().map_or(0, |program| program.tones.len());
    if count == 0 {
        return;
    }
    for (icon, name, step) in
        [(Icon::Right, "Next tone", 1), (Icon::Left, "Previous tone", count - 1)]
    {
        if Button::icon(icon, name).enabled(count > 1).clicked(ui, rect.cut_right(24.0, 3.0)) {
            desk.choose_tone((desk.tone + step) % count);
        }
    }
    let place = format!("Tone {} of {count}", desk.tone + 1);
    paint::right(
        ui.painter(),
        rect.cut_right(96.0, 4.0).translate(vec2(-4.0, 0.0)),
        &place,
        Type::Body,
        Ink::of(ui).text,
    );
    let help = "A change to the envelope, level, pan, bend, reverb or modulation is made to every tone of the program.";
    let all = widgets::enabled(ui, count > 1, |ui| {
        widgets::switch(
            ui,
            rect.cut_right(102.0, 0.0),
            "Edit all tones",
            desk.edits_all_tones,
            help,
        )
    });
    desk.edits_all_tones = all.unwrap_or(desk.edits_all_tones);
}

/// What the pages show for a program with no tones. Returns whether the user wants a file.
pub fn invitation(ui: &mut Ui, rect: Rect, desk: &Desk) -> bool {
    let (ink, mut column) =
        (Ink::of(ui), Rect::from_center_size(rect.center().round(), vec2(440.0, 190.0)));
    paint::foam(ui.painter(), column.cut_top(60.0, 8.0).center(), 2.4);
    let heading = if desk.program().is_some() {
        "This program has no sound yet"
    } else {
        "This bank is empty"
    };
    paint::centred(ui.painter(), column.cut_top(24.0, 0.0), heading, Type::Title, ink.text);
    let words = "Open a WAV, FLAC, Ogg, MP3 or VAG of your own, or gather programs from the factory bank and from games in the Library.";
    paint::placeholder(ui, column.cut_top(56.0, 8.0), words);
    let button = Rect::from_center_size(column.cut_top(28.0, 0.0).center(), vec2(150.0, 28.0));
    Button::new("Open a sound").with_icon(Icon::Folder).primary().clicked(ui, button)
}
