//! The second job: finding a game's sounds, and gathering them.

use std::fs;

use spume_bank::{Content, Sound};

use super::desk::{Sampler, instrument};
use super::made;
use crate::rig::{cents_above, peak};

/// With no reverb, and a folder of two banks and a song in the library.
fn with_a_game() -> Sampler {
    let mut desk = instrument();
    desk.click("Reverb");
    desk.click("Off");
    desk.click("Sound");
    made::bank(&desk.path("game/TOWN.VAB"), &[2, 3]);
    made::bank(&desk.path("game/BATTLE.VH"), &[5]);
    made::seq(&desk.path("game/TOWN.SEQ"));
    desk.paste_path(&desk.path("game"));
    desk.click("Scan folder");
    desk
}

/// The bank and the song have one name, and the bank is listed last.
fn click_song(desk: &mut Sampler) {
    use egui_kittest::kittest::Queryable;
    let song = desk.harness.query_all_by_label("TOWN").next().unwrap().rect();
    desk.click_at(song.center(), 1);
}

#[track_caller]
fn assert_plays(heard: &[f32], cycles: u32) {
    let cents = cents_above(made::hz(cycles), &heard[heard.len() - 8000..], 44100);
    assert!(cents.abs() < 5.0, "{cents} cents");
}

#[test]
fn a_program_is_heard_and_gathered_with_its_own_bytes() {
    let mut desk = with_a_game();
    let before = desk.bank();
    desk.click("TOWN");
    assert_plays(&desk.listen(|desk| desk.click("Program 1")), 3);
    assert_eq!(desk.bank(), before, "hearing changes nothing");

    desk.click("Add program");
    let Content::Bank(game) =
        spume_bank::read_file(&desk.path("game/TOWN.VAB")).unwrap().remove(0).content
    else {
        panic!()
    };
    assert_eq!(desk.sample().adpcm, game.samples[1].adpcm);
    assert_eq!(desk.bank().programs.len(), before.programs.len() + 1);
    desk.type_into("Program name", "街のオルガン");
    assert_eq!(desk.program().name, "街のオルガン");
}

#[test]
fn opening_a_bank_over_unsaved_work_can_be_undone() {
    let mut desk = with_a_game();
    desk.type_into("Program name", "My edit");
    let edited = desk.bank();
    desk.click("BATTLE");
    desk.click("Open bank");
    assert_eq!(desk.bank().programs.len(), 1);
    desk.click("Undo");
    assert_eq!(desk.bank(), edited);
    desk.click("Redo");
    assert_eq!(desk.bank().name, "BATTLE");
}

#[test]
fn a_song_plays_on_its_own_bank_or_another_and_is_saved_as_midi() {
    let mut desk = with_a_game();
    click_song(&mut desk);
    assert_eq!(desk.value("The song's bank"), "TOWN");
    assert_plays(&desk.listen(|desk| desk.click("Play")), 2);
    desk.click("The song's bank");
    assert_plays(&desk.listen(|desk| desk.click("BATTLE")), 5);
    desk.click("Stop the song");
    desk.frames(30);
    assert_eq!(peak(&desk.listen(|_| {})), 0.0);

    desk.click("Save as MIDI");
    let song = spume_bank::song::midi::read(&fs::read(desk.save_as("town.mid")).unwrap()).unwrap();
    assert_eq!(song.notes(), 1);
}

#[test]
fn the_search_leaves_only_what_matches() {
    let mut desk = with_a_game();
    desk.type_into("Search", "batt");
    assert!(desk.shows("BATTLE") && !desk.shows("TOWN"));
    desk.click("Clear the search");
    desk.assert_shows("TOWN");

    desk.click("My bank");
    desk.click("Search");
    desk.text("harpsi");
    desk.press(egui::Modifiers::NONE, egui::Key::ArrowDown);
    assert_eq!(desk.program().name, "Harpsichord");
}

#[test]
fn a_failure_is_named_and_leaves_the_sound() {
    let mut desk = instrument();
    let before = desk.bank();
    made::bank(&desk.path("PIANO.VH"), &[2]);
    fs::remove_file(desk.path("PIANO.VB")).unwrap();
    desk.paste_path(&desk.path("PIANO.VH"));
    desk.assert_shows("PIANO.VB");
    assert_eq!(desk.bank(), before);
    desk.click("Dismiss");
    assert!(!desk.shows("PIANO.VB"));

    desk.paste_path(&desk.path("absent.vab"));
    desk.assert_shows("absent.vab: No such file");
}

#[test]
fn a_games_loop_moves_without_encoding_and_the_bank_is_exported() {
    let mut desk = instrument();
    made::bank(&desk.path("one.vab"), &[3]);
    desk.paste_path(&desk.path("one.vab"));
    let before = desk.sample();
    desk.type_into("Loop start", "21");
    assert_eq!(desk.sample().loop_start(), Some(21 * 28));
    assert_eq!(desk.sample().decode(), before.decode());

    desk.click("Export");
    desk.click("The bank as VAB, VH and VB, or SFZ…");
    let path = desk.save_as("mine.vh");
    let Content::Bank(exported) = spume_bank::read_file(&path).unwrap().remove(0).content else {
        panic!()
    };
    assert_eq!(exported.samples[0].loop_start(), Some(21 * 28));

    desk.click("Files");
    desk.click("Recent files and places");
    assert!(desk.shows("mine.vh") && desk.shows("one.vab"));
}

#[test]
fn a_stream_goes_on_a_key() {
    let mut desk = instrument();
    made::xa(&desk.path("VOICE.XA"));
    desk.click("New program");
    desk.click("Add a tone");
    desk.click("From a file…");
    desk.type_into("Type or paste a path", desk.path("VOICE.XA").to_str().unwrap());
    let tone = desk.tone();
    assert_eq!((tone.sound, tone.keys.low, tone.keys.high), (Sound::Stream(0), 60, 60));
    desk.button(desk.on_key("Keyboard", 60), true);
    assert!(peak(&desk.listen(|_| {})) > 0.001);
    desk.assert_shows("0 voices sound");
}

#[test]
fn a_scan_can_be_cancelled_or_closed_under() {
    for cancels in [true, false] {
        let mut desk = instrument();
        fs::File::create(desk.path("DISC.DAT")).unwrap().set_len(900 << 20).unwrap();
        desk.harness.event(egui::Event::Text(desk.path("DISC.DAT").display().to_string()));
        while !desk.shows("Scanning DISC.DAT") {
            assert!(!desk.shows("was not opened"), "the scan ended before it was seen");
            desk.frames(1);
        }
        if cancels {
            use egui_kittest::kittest::Queryable;
            desk.harness.get_by_label("Cancel the scan").click_accesskit();
            desk.settle();
            assert!(!desk.shows("DISC.DAT"), "{:?}", desk.names());
        }
        let params = std::sync::Arc::downgrade(&desk.params);
        drop(desk);
        assert!(params.upgrade().is_none(), "no worker holds the plugin");
    }
}

#[test]
fn an_export_asks_before_it_replaces_what_it_writes_beside_the_file() {
    for (name, beside) in [("BANK.VH", "BANK.VB"), ("C#.sfz", "C_-samples")] {
        let mut desk = instrument();
        fs::write(desk.path(beside), "mine").unwrap();
        desk.click("Export");
        desk.click("The bank as VAB, VH and VB, or SFZ…");
        desk.save_as(name);
        desk.assert_shows(&format!("{beside} is already there"));
        assert_eq!(fs::read(desk.path(beside)).unwrap(), b"mine");
    }
}
