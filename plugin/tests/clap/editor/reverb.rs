//! The third job: the reverb on other tracks.

use egui::{Key, Modifiers, OutputCommand, vec2};
use spume_reverb::{Mode, Preset, Register, Settings, TableStyle};

use super::desk::{effect, instrument};

#[test]
fn a_mode_is_picked_by_name_shows_its_tail_and_keeps_the_levels() {
    let mut desk = effect();
    desk.type_into("Dry", "-inf");
    let (mix, tail) = (
        desk.params.mix(),
        desk.names().into_iter().find(|name| name.starts_with("Tail")).unwrap(),
    );
    assert_eq!(mix.dry, 0.0);
    desk.click("Room");
    assert_eq!((desk.params.reverb.settings().mode, desk.params.mix()), (Mode::Room, mix));
    assert!(desk.shows("Tail, with a decay of") && !desk.shows(&tail));
    assert_eq!(desk.value("Preset"), "Room");

    desk.click("Echo");
    desk.type_into("Echo Sync", "1/8");
    assert_eq!(desk.params.reverb.settings().echo.sync.beats(), Some(0.5));
}

#[test]
fn a_drag_is_one_gesture_and_shift_makes_it_fine() {
    let mut desk = effect();
    desk.drag("Damping", vec2(0.0, -44.0));
    let calls = std::mem::take(&mut *desk.host.0.lock().unwrap());
    let bounds = |name: &str| calls.iter().filter(|call| *call == name).count();
    assert!(calls.len() > 3 && calls[0] == "begin" && calls[calls.len() - 1] == "end", "{calls:?}");
    assert_eq!((bounds("begin"), bounds("end")), (1, 1));
    assert!((desk.params.reverb.controls.damping.value() - 40.0).abs() < 0.5);

    desk.double_click("Damping");
    assert_eq!(desk.params.reverb.controls.damping.value(), 0.0);
    desk.harness.event(egui::Event::ModifiersChanged(Modifiers::SHIFT));
    desk.drag("Damping", vec2(0.0, -44.0));
    assert!((desk.params.reverb.controls.damping.value() - 4.0).abs() < 0.5);
}

#[test]
fn registers_are_typed_copied_pasted_and_reset() {
    let mut desk = effect();
    desk.click("Registers");
    desk.type_into("vWALL", "A000h");
    assert_eq!(desk.params.reverb.settings().registers()[Register::VWall], 0xA000);
    assert_eq!(desk.value("Preset"), "Custom");

    desk.click("Copy");
    let item = desk.rect("As a C array").center();
    desk.button(item, true);
    desk.button(item, false);
    let [OutputCommand::CopyText(copied)] =
        &desk.harness.output().platform_output.commands.clone()[..]
    else {
        panic!("nothing was copied")
    };
    desk.settle();
    desk.click("Reset the registers");
    assert_eq!(desk.params.reverb.settings().registers(), Mode::Hall.registers());

    desk.text(copied);
    assert_eq!(desk.params.reverb.settings().registers()[Register::VWall], 0xA000);
    desk.text("not a table");
    desk.assert_shows("The registers were not pasted");
}

#[test]
fn the_instrument_takes_a_pasted_table_on_its_reverb_page() {
    let mut desk = instrument();
    desk.click("Reverb");
    desk.text(&TableStyle::CArray.write(&Settings::of(Mode::Pipe)));
    assert_eq!(desk.params.settings().reverb.mode, Mode::Pipe);
}

#[test]
fn a_users_preset_is_saved_and_listed_after_the_built_in_ones() {
    let mut desk = effect();
    desk.type_into("Size", "150");
    desk.type_into("Pre-delay", "30 ms");
    let mine = desk.params.preset("Cave");
    desk.click("Save a preset");
    desk.click("File name");
    desk.press(Modifiers::COMMAND, Key::A);
    desk.text("Cave");
    desk.click("Save this file");
    assert_eq!(
        Preset::read(&std::fs::read(desk.path("settings/reverb/Cave.toml")).unwrap(), "")
            .unwrap()
            .settings,
        mine.settings
    );

    desk.click("Next preset");
    assert_eq!(desk.value("Preset"), "Off");
    desk.click("Previous preset");
    assert_eq!((desk.value("Preset"), desk.params.preset("Cave")), ("Cave".into(), mine));
}

#[test]
fn a_mode_button_gives_that_mode_whatever_was_set_by_hand() {
    let mut desk = effect();
    let depth = 0x4000;
    let ping_pong = Preset::built_in().iter().find(|preset| preset.name == "Ping Pong").unwrap();
    let by_hand = Settings { base: 0xF000, depth, ..ping_pong.settings };
    desk.params.reverb.apply(&by_hand, &nice_plug::prelude::ParamSetter::new(&*desk.host));
    desk.settle();
    desk.click("Hall");
    assert_eq!(desk.params.reverb.settings(), Settings { depth, ..Settings::of(Mode::Hall) });
}
