//! Edits that move parts to other programs, and jobs that outlast the window.

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers};
use nice_plug::prelude::Params;
use spume_plugin::editor::{InstrumentView, Keeper, View};

use super::desk::{Sampler, instrument};
use super::made;

fn programs(desk: &Sampler) -> [u8; 16] {
    desk.params.settings().programs
}

fn choose_flute(desk: &mut Sampler) {
    desk.type_into("Search", "flute");
    desk.press(Modifiers::NONE, Key::ArrowDown);
    desk.click("Clear the search");
}

#[test]
fn undo_and_redo_put_the_part_back_on_its_program() {
    let edits: [fn(&mut Sampler); 5] = [
        |desk| desk.paste_path(&desk.path("a.wav")),
        |desk| desk.paste_path(&desk.path("two.vab")),
        |desk| desk.type_into("Program number", "127"),
        |desk| desk.click("Copy the program"),
        |desk| desk.click("Delete the program"),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut desk = instrument();
        made::wav(&desk.path("a.wav"), 440.0, 0.2);
        made::bank(&desk.path("two.vab"), &[2, 3]);
        choose_flute(&mut desk);
        let state = |desk: &Sampler| (programs(desk), desk.value("Program number"));
        let before = state(&desk);
        edit(&mut desk);
        let after = state(&desk);
        assert_ne!(after, before, "edit {index}");
        desk.click("Undo");
        assert_eq!(state(&desk), before, "edit {index}");
        desk.click("Redo");
        assert_eq!(state(&desk), after, "edit {index}");
    }
}

#[test]
fn every_part_follows_a_program_to_its_new_number() {
    let mut desk = instrument();
    for part in ["Part 3", "Part 1"] {
        desk.click(part);
        choose_flute(&mut desk);
    }
    let before = programs(&desk);
    desk.type_into("Program number", "127");
    let new: u8 = desk.value("Program number").parse().unwrap();
    assert_ne!(new, before[0]);
    assert_eq!(programs(&desk), before.map(|old| if old == before[0] { new } else { old }));
    desk.click("Undo");
    assert_eq!(programs(&desk), before);
}

/// Asks for a recording to be opened, and draws no frame more than that takes.
fn begin_import(desk: &mut Sampler) {
    made::wav(&desk.path("long.wav"), 440.0, 20.0);
    desk.harness.event(Event::Text(desk.path("long.wav").to_str().unwrap().into()));
    let start = Instant::now();
    while !desk.shows("long.wav") {
        assert!(start.elapsed() < Duration::from_secs(120), "the import does not begin");
        desk.frames(1);
    }
}

#[test]
fn an_import_goes_to_the_part_that_asked_for_it() {
    let mut desk = instrument();
    let (before, other) = (programs(&desk), desk.rect("Part 2").center());
    begin_import(&mut desk);
    desk.click_at(other, 1);
    assert_eq!(desk.program().name, "long");
    assert_eq!(programs(&desk)[1..], before[1..]);
}

#[test]
fn an_import_reaches_the_project_and_its_part_with_the_window_closed() {
    let mut desk = instrument();
    let before = (desk.bank(), programs(&desk));
    begin_import(&mut desk);
    assert_eq!(desk.bank(), before.0);

    let keeper = Keeper::new(InstrumentView::new(desk.params.clone(), None));
    let swap = |desk: &mut Sampler| {
        keeper.visit(|view| {
            std::mem::swap(view, &mut desk.harness.state_mut().1);
            view.rest();
        });
    };
    swap(&mut desk);
    let start = Instant::now();
    while desk.program().name != "long" {
        assert!(start.elapsed() < Duration::from_secs(120), "the import waits for a frame");
        std::thread::sleep(Duration::from_millis(5));
    }

    swap(&mut desk);
    desk.settle();
    let told = format!("{:.3}", f32::from(programs(&desk)[0]) / 255.0);
    assert!(desk.host.0.lock().unwrap().contains(&told));
    desk.click("Undo");
    assert_eq!((desk.bank(), programs(&desk)), before);
}

#[test]
fn the_project_is_marked_as_changed_when_an_import_begins() {
    let mut desk = instrument();
    begin_import(&mut desk);
    assert!(!desk.host.0.lock().unwrap().is_empty());
}

#[test]
fn a_late_result_does_not_replace_a_project_that_the_host_has_restored() {
    let desk = instrument();
    let (shared, before) = (&desk.params.shared, desk.bank());
    let seen = shared.restores();
    shared.deserialize_fields(&shared.serialize_fields());
    shared.replace_bank_unless_restored(spume_bank::Bank::new("Late").into(), seen);
    assert_eq!(desk.bank().name, before.name);
}
