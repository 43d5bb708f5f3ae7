//! How the editors behave towards the host, and when things go wrong.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Role, Ui, Vec2, vec2};
use egui_kittest::kittest::NodeT;
use nice_plug::prelude::{ParamSetter, Params};
use spume_plugin::editor::{View, Window};

use super::desk::{Desk, Sampler, effect, instrument};
use super::made;

#[test]
fn an_edit_marks_the_project_as_changed_and_looking_does_not() {
    let mut desk = instrument();
    for page in [
        "Modulation",
        "Reverb",
        "Master",
        "Sound",
        "Library",
        "Files",
        "My bank",
        "Part 2",
        "Part 1",
    ] {
        desk.click(page);
    }
    assert!(desk.host.0.lock().unwrap().is_empty());
    desk.click("To reverb");
    assert_eq!(*desk.host.0.lock().unwrap(), ["begin", "0.001", "end"]);
}

#[test]
fn a_damaged_stored_bank_is_named_until_it_is_replaced() {
    let mut desk = instrument();
    desk.params.deserialize_fields(&BTreeMap::from([("bank".into(), "%%%".into())]));
    desk.settle();
    desk.assert_shows("the bank is damaged");
    made::bank(&desk.path("one.vab"), &[3]);
    desk.paste_path(&desk.path("one.vab"));
    assert!(!desk.shows("the bank is damaged"));
}

#[test]
fn the_notice_of_a_damaged_bank_gives_way_to_the_parts() {
    let mut desk = instrument();
    desk.params.deserialize_fields(&BTreeMap::from([("bank".into(), "%%%".into())]));
    desk.settle();
    desk.click("Show the parts");
    desk.click("Part 2");
    assert_eq!(desk.params.serialize_fields()["bank"], "%%%");
    desk.harness.state_mut().1.rest();
    desk.settle();
    desk.assert_shows("the bank is damaged");
}

#[test]
fn the_editor_follows_a_project_that_the_host_restores() {
    let mut desk = instrument();
    let (stored, before) = (desk.params.serialize_fields(), desk.bank());
    desk.click("New bank");
    desk.params.deserialize_fields(&stored);
    desk.settle();
    desk.type_into("Bank name", "Renamed");
    assert_eq!(desk.bank().programs, before.programs);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut desk = instrument();
    for page in ["Modulation", "Reverb", "Master", "Sound", "Library", "Files", "Search"] {
        desk.click(page);
        desk.harness.remove_cursor();
        desk.frames(60);
        let delays =
            desk.harness.output().viewport_output.values().map(|viewport| viewport.repaint_delay);
        assert_eq!(
            delays.min(),
            Some(std::time::Duration::MAX),
            "{page}: {:?}",
            desk.harness.ctx.repaint_causes()
        );
    }
}

#[test]
fn a_trackpad_moves_a_value_by_its_distance() {
    let mut desk = instrument();
    desk.wheel(desk.rect("Priority").center(), 48.0);
    assert_eq!(desk.value("Priority"), "67");
}

#[test]
fn a_notice_stays_until_the_user_has_gone_on() {
    let mut desk = instrument();
    std::fs::write(desk.path("junk.vab"), "pBAV").unwrap();
    desk.paste_path(&desk.path("junk.vab"));
    desk.frames(120);
    desk.click("Library");
    desk.assert_shows("junk.vab was not opened");
    desk.click("Curved attack");
    assert!(!desk.shows("junk.vab"));
}

#[test]
fn a_long_menu_opens_on_the_present_choice() {
    let mut desk = instrument();
    desk.type_into("Search", "flute");
    desk.press(Modifiers::NONE, Key::ArrowDown);
    let name = desk.sample().name.clone();
    assert!(!desk.names().contains(&name));
    desk.click("Choose another sound");
    assert!(desk.names().contains(&name) && !desk.shows("Noise"), "{:?}", desk.names());
}

#[test]
fn closing_the_window_drops_its_dialog_and_lets_go_of_its_key() {
    let mut desk = instrument();
    desk.click("Save the bank");
    desk.harness.state_mut().1.rest();
    desk.settle();
    assert!(!desk.shows("Save this file"));

    desk.type_into("Search", "organ");
    desk.press(Modifiers::NONE, Key::ArrowDown);
    desk.frames(120);
    desk.button(desk.on_key("Keyboard", 60), true);
    desk.frames(120);
    let held = |desk: &Sampler| {
        desk.params.shared.remote().snapshot().voices.iter().flatten().any(|voice| voice.held)
    };
    assert!(held(&desk));
    desk.harness.state_mut().1.rest();
    // A snapshot answers the call before.
    for _ in 0..2 {
        desk.play_block();
        desk.params.shared.remote().snapshot();
    }
    assert!(!held(&desk));
}

#[test]
fn the_space_bar_presses_nothing() {
    let mut desk = effect();
    desk.press(Modifiers::NONE, Key::Tab);
    let before = desk.names();
    desk.press(Modifiers::NONE, Key::Space);
    assert_eq!(desk.names(), before);
    desk.press(Modifiers::NONE, Key::Enter);
    assert_ne!(desk.names(), before);
}

/// Every control has a name, lies inside the window, and overlaps no other.
fn assert_tidy<V: View, P>(desk: &Desk<V, P>) {
    let roles = [
        Role::Button,
        Role::Slider,
        Role::Switch,
        Role::RadioButton,
        Role::ComboBox,
        Role::Tab,
        Role::TextInput,
    ];
    let controls = desk
        .harness
        .root()
        .children_recursive()
        .filter(|node| roles.contains(&node.accesskit_node().role()));
    let controls: Vec<_> = controls
        .map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect()))
        .collect();
    assert!(controls.len() > 20);
    for (index, (name, rect)) in controls.iter().enumerate() {
        assert!(
            !name.is_empty()
                && Rect::from_min_size(egui::Pos2::ZERO, V::SMALLEST).contains_rect(*rect),
            "{name:?} at {rect:?}"
        );
        assert!(rect.size().min_elem() >= 14.0, "{name} is only {:?}", rect.size());
        for (other, place) in &controls[..index] {
            assert!(!place.shrink(0.5).intersects(*rect), "{name} lies on {other}");
        }
    }
}

#[test]
fn every_page_fits_the_smallest_window() {
    let mut desk = instrument();
    made::wav(&desk.path("a.wav"), 440.0, 0.2);
    assert_tidy(&desk);
    desk.paste_path(&desk.path("a.wav"));
    for page in ["Sound", "Modulation", "Master", "Reverb", "Registers", "Files"] {
        desk.click(page);
        assert_tidy(&desk);
    }
    let mut desk = effect();
    desk.click("Registers");
    assert_tidy(&desk);
}

struct Faulty(Arc<std::sync::atomic::AtomicBool>);

impl View for Faulty {
    const NAME: &str = "";
    const SIZE: Vec2 = vec2(600.0, 400.0);
    const SMALLEST: Vec2 = Self::SIZE;

    fn show(&mut self, ui: &mut Ui, _: Rect, _: &ParamSetter) {
        ui.horizontal(|ui| {
            assert!(!self.0.swap(false, std::sync::atomic::Ordering::Relaxed), "a slip");
            ui.label("All is well");
        });
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn rest(&mut self) {}
}

#[test]
fn a_fault_in_a_view_becomes_a_message() {
    let fails = Arc::new(std::sync::atomic::AtomicBool::new(true));
    let mut desk = Desk::new(
        Faulty(fails.clone()),
        Arc::<Window>::default(),
        fails,
        tempfile::tempdir().unwrap(),
        Box::new(|_| {}),
    );
    desk.assert_shows("a slip");
    desk.click("Carry on");
    desk.assert_shows("All is well");
}
