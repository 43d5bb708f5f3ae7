//! The first job: composing with the factory bank and one's own recordings.

use egui::{Key, Modifiers, vec2};
use spume_bank::{Content, FIRST_KIT, Sound, Span};
use spume_import::envelope::attack_seconds;

use super::desk::{Sampler, instrument};
use super::made;
use crate::rig::{cents_above, peak};

/// With no reverb, and a second of A4 on part 1.
fn with_own_wav() -> Sampler {
    let mut desk = instrument();
    desk.click("Reverb");
    desk.click("Off");
    desk.click("Sound");
    made::wav(&desk.path("flute.wav"), 440.0, 1.0);
    desk.paste_path(&desk.path("flute.wav"));
    desk
}

fn hold(desk: &mut Sampler, key: u8, frames: usize) -> Vec<f32> {
    desk.click("Stop all sound");
    let point = desk.on_key("Keyboard", key);
    desk.button(point, true);
    let heard = desk.listen(|desk| desk.frames(frames));
    desk.button(point, false);
    heard
}

#[test]
fn a_wav_becomes_a_program_that_plays_in_tune() {
    let mut desk = with_own_wav();
    assert_eq!(desk.program().name, "flute");
    assert_eq!(desk.value("Root"), "A4");
    assert!(cents_above(220.0, &hold(&mut desk, 57, 0), 44100).abs() < 3.0);

    desk.click("Find a loop");
    assert!(desk.sample().loop_start().is_some());
    let held = hold(&mut desk, 69, 90);
    assert!(cents_above(440.0, &held[66_150..], 44100).abs() < 3.0);
    desk.frames(30);
    assert_eq!(peak(&desk.listen(|_| {})), 0.0, "the key was let go");
}

#[test]
fn a_lower_rate_is_heard_and_shown_and_can_be_compared() {
    let mut desk = with_own_wav();
    let before = desk.sample();
    let heard = desk.listen(|desk| desk.type_into("Rate", "11025"));
    assert_eq!(desk.sample().rate_hz, 11025);
    assert!(desk.sample().adpcm.len() < before.adpcm.len() / 3);
    desk.assert_shows("11025 Hz");
    assert!(peak(&heard) > 0.01);

    let [chip, original] = ["Hear the chip", "Hear the original"].map(|name| {
        desk.click("Stop all sound");
        desk.listen(|desk| desk.click(name))
    });
    assert!((peak(&chip) / peak(&original) - 1.0).abs() < 0.15, "they are equally loud");
    assert!(cents_above(440.0, &original[original.len() - 8000..], 44100).abs() < 3.0);

    desk.click("Undo");
    assert_eq!(desk.sample(), before);
}

#[test]
fn a_loop_is_dragged_and_undone_in_one_step() {
    let mut desk = with_own_wav();
    desk.click("Loop: On");
    let looped =
        |desk: &Sampler| desk.sample().recording.as_ref().unwrap().settings.looped.unwrap();
    let before = looped(&desk);
    let quarter = desk.rect("Waveform").width() / 4.0;
    desk.drag("Loop start handle", vec2(-quarter, 0.0));
    assert!(looped(&desk).start.abs_diff(before.start - 11025) < 400, "{:?}", looped(&desk));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(looped(&desk), before);
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_ne!(looped(&desk), before);
}

#[test]
fn the_envelope_is_dragged_typed_and_reset() {
    let mut desk = with_own_wav();
    let attack = |desk: &Sampler| attack_seconds(desk.tone().adsr.attack());
    desk.drag("Attack handle", vec2(40.0, 0.0));
    assert!(attack(&desk) > 0.05);
    desk.type_into("Tone attack", "0.5 s");
    assert!((0.45..0.56).contains(&attack(&desk)));
    desk.double_click("Tone attack");
    assert!(attack(&desk) < 0.001);

    desk.drag("Sustain handle", vec2(0.0, 30.0));
    assert!(desk.tone().adsr.sustain_falls() && desk.value("Tone sustain slope").starts_with('↓'));
}

#[test]
fn a_folder_of_drums_spreads_over_the_keys_and_its_zones_move() {
    let mut desk = instrument();
    for (name, hz) in [("kick", 60.0), ("snare", 200.0), ("closed hat", 5000.0)] {
        made::wav(&desk.path(&format!("drums/{name}.wav")), hz, 0.1);
    }
    desk.paste_path(&desk.path("drums"));
    assert!(peak(&desk.listen(|desk| desk.click("snare.wav"))) > 0.01, "a click plays a file");
    desk.click("Import folder");
    let keys =
        |desk: &Sampler| desk.program().tones.iter().map(|tone| tone.keys.low).collect::<Vec<_>>();
    assert_eq!(keys(&desk), [42, 36, 38], "in the order of their names");
    assert!(peak(&hold(&mut desk, 36, 0)) > 0.01, "on channel 1");

    let (kick, goal) = (desk.on_key("Zone map", 36), desk.on_key("Zone map", 48));
    desk.drag_from(kick, goal - kick);
    assert_eq!(keys(&desk), [42, 48, 38]);
}

#[test]
fn the_dialog_imports_a_folder_and_the_keyboard_fits_the_kit() {
    let mut desk = instrument();
    let all_keys = desk.rect("Keyboard").width();
    for name in ["kick", "snare"] {
        made::wav(&desk.path(&format!("drums/{name}.wav")), 100.0, 0.1);
    }
    desk.click("Open a file");
    desk.paste_path(&desk.path("drums"));
    desk.click("Import folder");
    assert_eq!((desk.program().name.as_str(), desk.program().tones.len()), ("drums", 2));
    assert!(desk.rect("Keyboard").width() > 3.0 * all_keys);

    desk.wheel(desk.on_key("Keyboard", 38), -400.0);
    assert_eq!(desk.rect("Keyboard").width(), all_keys);
}

#[test]
fn the_ram_map_leads_from_a_sample_to_its_program() {
    let mut desk = instrument();
    made::bank(&desk.path("two.vab"), &[2, 3]);
    desk.paste_path(&desk.path("two.vab"));
    desk.click("Next program");
    desk.type_into("Sample name", "Second");
    assert_eq!(desk.sample().name, "Second");
    desk.click("Master");
    desk.assert_shows(&format!("{} B this program", desk.sample().adpcm.len()));
    desk.click_at(desk.rect("RAM map").min + vec2(0.5, 4.0), 1);
    assert_eq!(desk.params.settings().programs[0], 0);
}

#[test]
fn undo_during_an_import_takes_back_only_the_import() {
    let mut desk = instrument();
    desk.type_into("Bank name", "Mine");
    let before = desk.bank();
    made::wav(&desk.path("long.wav"), 220.0, 120.0);
    desk.harness.event(egui::Event::Text(desk.path("long.wav").display().to_string()));
    while !desk.shows("Add long") {
        desk.frames(1);
    }
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.bank(), before);
}

#[test]
fn tones_are_split_copied_and_deleted() {
    let mut desk = instrument();
    made::bank(&desk.path("one.vab"), &[3]);
    desk.paste_path(&desk.path("one.vab"));
    desk.drag("Zone's high end", desk.on_key("Zone map", 71) - desk.on_key("Zone map", 127));
    assert_eq!(desk.tone().keys, Span { low: 0, high: 71 });

    desk.click("Copy the tone");
    desk.type_into("Lowest key", "C5");
    desk.click("Edit all tones");
    desk.type_into("Tone pan", "L 20");
    let tones = desk.program().tones;
    assert_eq!(
        tones.iter().map(|tone| (tone.keys.low, tone.pan)).collect::<Vec<_>>(),
        [(0, 44), (72, 44)]
    );

    desk.click("Choose another sound");
    desk.click("Noise");
    assert!(matches!(desk.program().tones[1].sound, Sound::Noise { .. }));
    desk.click("Delete the tone");
    desk.click("Modulation");
    desk.click("Modulate");
    desk.click("Left sweep: Fade out");
    assert_eq!(desk.program().tones.len(), 1);
    assert!(desk.tone().modulator.is_some() && desk.tone().sweeps[0].unwrap().falling);
}

#[test]
fn arrow_keys_step_the_selected_part_through_the_programs() {
    let mut desk = instrument();
    made::bank(&desk.path("three.vab"), &[2, 3, 4]);
    desk.paste_path(&desk.path("three.vab"));
    desk.click("Part 3");
    desk.press(Modifiers::NONE, Key::ArrowDown);
    assert!(peak(&desk.listen(|desk| desk.press(Modifiers::NONE, Key::ArrowDown))) > 0.01);
    assert_eq!(desk.params.settings().programs[..4], [0, 0, 2, 0]);
    desk.click("Previous program");
    desk.type_into("Program number", &FIRST_KIT.to_string());
    assert_eq!(desk.bank().programs.keys().copied().collect::<Vec<_>>(), [0, 2, FIRST_KIT]);
    assert_eq!(desk.params.settings().programs[2], FIRST_KIT);
}

#[test]
fn a_bank_is_made_from_nothing_fitted_and_saved() {
    let mut desk = instrument();
    desk.click("New bank");
    desk.assert_shows("Open a sound");
    made::wav(&desk.path("long.wav"), 220.0, 22.0);
    desk.click("Open a sound");
    desk.type_into("Type or paste a path", desk.path("long.wav").to_str().unwrap());
    desk.assert_shows("RAM, over");
    desk.click("Fit to 512 KB");
    assert!(!desk.shows("RAM, over"));
    assert!(desk.bank().ram_bytes() + desk.params.reverb.settings().work_area_bytes() <= 512 << 10);

    desk.type_into("Bank name", "Mine");
    desk.click("Save the bank");
    let path = desk.save_as("mine.spume");
    let saved = || spume_bank::read_file(&path).unwrap().remove(0).content;
    assert_eq!(saved(), Content::Bank((*desk.bank()).clone()));

    let first = saved();
    desk.type_into("Program name", "Drone");
    desk.click("Save the bank");
    desk.save_as("mine");
    desk.assert_shows("mine.spume is already there");
    assert_eq!(saved(), first);
    desk.click("Replace this file");
    assert_eq!(saved(), Content::Bank((*desk.bank()).clone()));
}
