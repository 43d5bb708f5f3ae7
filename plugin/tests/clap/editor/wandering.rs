//! A user who tries everything in no order, and does not wait for the workers.

use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::NodeT;
use nice_plug::prelude::Params;

use super::desk::instrument;
use super::made;

/// These lead out of the test's own folder and window.
const AVOIDED: [&str; 6] =
    ["Files", "Folder above", "Recent files and places", "Paste", "Zoom", "Resize the window"];
const TYPED: [&str; 9] = ["0", "-1", "1e30", "-inf", "NaN", "127", "C-1", "5 ms", "音"];

fn wander(seed: u64, steps: usize) {
    let (mut desk, mut dice) = (instrument(), fastrand::Rng::with_seed(seed));
    made::bank(&desk.path("game/TOWN.VAB"), &[2, 3]);
    made::seq(&desk.path("game/TOWN.SEQ"));
    made::xa(&desk.path("game/VOICE.XA"));
    made::wav(&desk.path("a.wav"), 440.0, 0.1);
    made::wav(&desk.path("tiny.wav"), 9000.0, 0.0002);
    desk.paste_path(&desk.path("game"));
    desk.click("Scan folder");
    desk.paste_path(&desk.path("game/TOWN.VAB"));
    desk.paste_path(&desk.path("a.wav"));
    let project = desk.params.serialize_fields();

    for step in 0..steps {
        let controls = desk.harness.root().children_recursive().filter_map(|node| {
            let name = node.accesskit_node().label()?;
            let is_wanted =
                node.accesskit_node().role() != Role::TextInput && !AVOIDED.contains(&&*name);
            // Parts and rows are many, and would take most of the turns.
            let is_rare = name.starts_with("Part ") || name.starts_with("Program 1");
            (is_wanted && !(is_rare && step % 8 > 0)).then(|| (name, node.rect()))
        });
        let (name, rect) = dice.choice(controls.collect::<Vec<_>>()).unwrap();
        let rect = rect.intersect(desk.harness.ctx.content_rect());
        let from = rect.lerp_inside(vec2(0.1 + 0.8 * dice.f32(), 0.1 + 0.8 * dice.f32()));
        match dice.u8(..40) {
            0 => desk.params.deserialize_fields(&project),
            1 | 2 => {
                let file = desk.path(dice.choice(["a.wav", "tiny.wav"]).unwrap());
                desk.harness.event(Event::Text(file.display().to_string()));
            }
            3 => desk.harness.key_press(Key::ArrowDown),
            4 => desk.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z),
            _ if !rect.is_positive() => {}
            5 => desk.wheel(from, 200.0),
            6..18 => {
                let to = from + 300.0 * vec2(dice.f32() - 0.5, dice.f32() - 0.5);
                desk.button(from, true);
                desk.harness.event(Event::PointerMoved(to));
                desk.frames(1);
                desk.button(to, false);
            }
            _ => [true, false].into_iter().for_each(|pressed| desk.button(from, pressed)),
        }
        desk.frames(2);
        if desk.shows("System dialog") {
            desk.click("Cancel");
        } else if desk.harness.ctx.text_edit_focused() {
            desk.harness.event(Event::Text(dice.choice(TYPED).unwrap().into()));
            desk.harness.key_press(Key::Enter);
            desk.frames(2);
        }
        let fault = desk.names().into_iter().find(|name| name.contains("a fault of its own"));
        assert_eq!(fault, None, "seed {seed}, step {step}, at {name}");
    }
    desk.settle();
    desk.bank().validate().unwrap();
}

#[test]
fn no_order_of_clicks_meets_a_fault() {
    for seed in 0..3 {
        wander(seed, 400);
    }
}
