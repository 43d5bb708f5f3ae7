//! What is typed in place goes to its own owner, or nowhere.

use egui::{Event, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use super::desk::{Sampler, instrument};
use super::made;

fn with_two_programs() -> Sampler {
    let mut desk = instrument();
    made::bank(&desk.path("two.vab"), &[2, 3]);
    desk.paste_path(&desk.path("two.vab"));
    desk.type_into("Program name", "First");
    desk
}

fn open_value(desk: &mut Sampler, name: &str) {
    desk.harness.get_by_label(name).click_accesskit();
    desk.settle();
    desk.assert_shows(&format!("Type {name}"));
}

/// A press and its release within one frame, as a trackpad gives them.
fn tap(desk: &mut Sampler, pos: Pos2) {
    desk.harness.event(Event::PointerMoved(pos));
    desk.frames(60);
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    let events =
        [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
    desk.harness.input_mut().events.extend(events);
    desk.settle();
}

#[test]
fn a_name_goes_to_its_own_program_when_another_is_clicked() {
    let mut desk = with_two_programs();
    let before = desk.bank();
    desk.click("Program name");
    desk.click("Program 1");
    assert_eq!(desk.bank(), before);

    desk.click("Program name");
    desk.text("Second");
    desk.click("First");
    assert_eq!(
        [0, 1].map(|number| desk.bank().programs[&number].name.clone()),
        ["First", "Second"]
    );
}

#[test]
fn a_tap_gives_no_draft_to_another_program() {
    let mut desk = with_two_programs();
    let (before, row) = (desk.bank(), desk.rect("Program 1").center());
    open_value(&mut desk, "Program pan");
    desk.text("L 20");
    tap(&mut desk, row);
    assert_eq!(desk.params.settings().programs[0], 1);
    assert_eq!(desk.bank().programs[&1], before.programs[&1]);
}

#[test]
fn a_value_goes_to_its_own_tone_when_another_is_chosen() {
    let mut desk = instrument();
    for name in ["kick", "snare"] {
        made::wav(&desk.path(&format!("drums/{name}.wav")), 100.0, 0.1);
    }
    desk.paste_path(&desk.path("drums"));
    desk.click("Import folder");
    let before = desk.program().tones;
    open_value(&mut desk, "Priority");
    desk.text("7");
    desk.click("Next tone");
    assert_ne!(desk.value("Priority"), "7");
    assert_eq!(desk.program().tones.iter().zip(&before).filter(|(new, old)| new != old).count(), 1);
    desk.click("Previous tone");
    assert_eq!(desk.value("Priority"), "7");
}

#[test]
fn a_draft_does_not_wait_on_a_page_that_was_left() {
    let mut desk = instrument();
    open_value(&mut desk, "Priority");
    desk.text("7");
    let tab = desk.rect("Master").center();
    tap(&mut desk, tab);
    let left = desk.bank();
    desk.click("Sound");
    assert_eq!(desk.bank(), left);
}
