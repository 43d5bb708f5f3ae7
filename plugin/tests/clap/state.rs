use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::*;
use nice_plug::prelude::{ParamSetter, Params};
use serde_json::json;
use spume_bank::native;
use spume_engine::factory_bank;
use spume_host::state::{state_of, stored};
use spume_plugin::{Shared, Spume};

use crate::gestures::Gestures;
use crate::rig::*;

#[test]
fn a_project_reopens_with_its_sound_before_or_after_activating() {
    let mut plugin = sine_instrument();
    plugin.set("Tuning", "33.3").unwrap();
    plugin.set("Output", "-7").unwrap();
    plugin.set("Reverb Mode", "Room").unwrap();
    let (project, notes) = (plugin.save().unwrap(), [(0, on(60))]);
    let sound = play(&mut plugin, &notes);
    assert!(sound != play(&mut instrument(), &notes));

    let mut before = instrument();
    before.load(&project).unwrap();
    assert!(play(&mut before, &notes) == sound);
    assert!(before.save().unwrap() == project);

    let mut after = instrument();
    let mut processor = after.activate(44100, 512).unwrap();
    processor.render(512, &[], &[], &[512]).unwrap();
    after.load(&project).unwrap();
    processor.render(4096, &[], &[], &[512]).unwrap();
    assert!(processor.render(sound.len(), &notes, &[], &[512]).unwrap()[0] == sound);
    after.deactivate(processor);
}

#[test]
#[ignore = "reads ../shared"]
fn a_real_vag_plays_at_its_own_pitch() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/formats/files/PSn00bSDK/3dfx.vag");
    let bank = spume_bank::read_file(&path).unwrap().remove(0).into_bank().unwrap();
    let mut plugin = sine_instrument();
    plugin.load_bank(&bank).unwrap();
    let source: Vec<f32> = bank.samples[0].decode().into_iter().map(f32::from).collect();
    let played = plugin.bounce(bank.samples[0].rate_hz, 20000, &[(0, on(60))]).unwrap().remove(0);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).take(16000).map(|(a, b)| a * b).sum::<f32>();
    let likeness =
        |late: &[f32]| dot(&source, late) / (dot(&source, &source) * dot(late, late)).sqrt();
    let best = (0..100).map(|delay| likeness(&played[delay..])).fold(0.0, f32::max);
    assert!(best > 0.95, "{best}");
}

#[test]
fn damaged_state_leaves_the_sound_as_it_was() {
    let mut plugin = sine_instrument();
    let (project, sound) = (plugin.save().unwrap(), play(&mut plugin, &[(0, on(60))]));
    for damaged in
        [&[][..], &project[..5], &project[..project.len() / 2], &[0xFF; 99], &state_of(&json!([1]))]
    {
        assert!(plugin.load(damaged).is_err());
        assert!(play(&mut plugin, &[(0, on(60))]) == sound);
    }
}

#[test]
fn saved_parameters_are_clamped_and_missing_ones_are_defaults() {
    let mut plugin = sine_instrument();
    for (name, text) in [("Tuning", "5"), ("Attack", "5")] {
        plugin.set(name, text).unwrap();
    }
    plugin
        .edit_state(|json| {
            json["params"] = json!({
                "output": {"f32": 1e30}, "voices": {"i32": -9999999}, "program_2": {"i32": 9999999},
                "attack": {"string": "slow"}, "of_a_later_version": {"i32": 1},
            });
        })
        .unwrap();
    let saved = plugin.saved_json().unwrap()["params"].take();
    assert_eq!(saved["output"], json!({"f32": 24.0}));
    assert_eq!(saved["voices"], json!({"i32": 1}));
    assert_eq!(saved["program_2"], json!({"i32": 255}));
    assert_eq!(saved["attack"], json!({"i32": 0}));
    assert_eq!(saved["tuning"], json!({"f32": 0.0}));
}

#[test]
fn no_saved_values_harm_either_plugin() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (_, name) in library().plugins().unwrap() {
        let mut plugin = library().create(&name).unwrap();
        for _ in 0..100 {
            let scramble = |json: &mut serde_json::Value| {
                for value in json["params"].as_object_mut().unwrap().values_mut() {
                    let number = rng.i32(..) >> rng.u8(..32);
                    let wild = [
                        json!({"i32": number}),
                        json!({"f32": f64::from(number) * 10f64.powi(rng.i32(-50..50))}),
                        json!({"bool": rng.bool()}),
                        json!({"string": number.to_string()}),
                    ];
                    *value = rng.choice(wild).unwrap();
                }
            };
            plugin.edit_state(scramble).unwrap();
            let mut processor = plugin.activate(48000, 512).unwrap();
            let input = [vec![0.5; 500], vec![-1.0; 500]];
            let audio = processor.render(2000, &[(0, on(60))], &input, &[512]).unwrap();
            plugin.deactivate(processor);
            assert!(audio.iter().all(|channel| peak(channel) < 100.0));
            for param in plugin.params().unwrap() {
                assert!((0.0..=param.max).contains(&plugin.value(param.id).unwrap()), "{param:?}");
            }
        }
    }
}

/// Each with a word of the message that it must get.
fn unreadable_banks() -> [(String, &'static str); 4] {
    let whole = native::write(&sine_bank());
    let mut newer = whole.clone();
    newer[12] += 1;
    let checksum = crc32fast::hash(&newer[12..]);
    newer[8..12].copy_from_slice(&checksum.to_le_bytes());
    [
        (BASE64_STANDARD.encode(newer), "newer"),
        (BASE64_STANDARD.encode(&whole[..whole.len() - 3]), "damaged"),
        ("{\"not\": base64 …".into(), "damaged"),
        (String::new(), "damaged"),
    ]
}

#[test]
fn an_unreadable_bank_leaves_a_working_plugin_and_is_saved_as_it_was() {
    for (text, _) in unreadable_banks() {
        let mut plugin = sine_instrument();
        plugin.edit_state(|json| json["fields"]["bank"] = text.clone().into()).unwrap();
        assert!(peak(&play(&mut plugin, &[(0, on(60))])) > 0.01);
        assert_eq!(plugin.saved_json().unwrap()["fields"]["bank"], text);
        plugin.load_bank(&sine_bank()).unwrap();
        assert_eq!(plugin.saved_json().unwrap()["fields"]["bank"], stored(&sine_bank()));
    }
}

fn restored(stored: String) -> Arc<Shared> {
    let shared = Spume::default().instrument_params().shared.clone();
    shared.deserialize_fields(&BTreeMap::from([("bank".into(), stored)]));
    shared
}

#[test]
fn an_unreadable_bank_is_named_until_the_user_replaces_it() {
    for (text, word) in unreadable_banks() {
        let shared = restored(text);
        assert!(shared.stored_bank_problem().unwrap().contains(word));
        shared.replace_bank(Arc::new(sine_bank()));
        assert_eq!(shared.stored_bank_problem(), None);
        assert_eq!(shared.serialize_fields()["bank"], stored(&sine_bank()));
    }
}

#[test]
fn a_project_holds_the_factory_bank_and_shares_it_in_memory() {
    let saved = instrument().saved_json().unwrap()["fields"]["bank"].as_str().unwrap().to_owned();
    assert!(native::read(&BASE64_STANDARD.decode(&saved).unwrap()).unwrap() == *factory_bank());
    let [one, other] = [saved.clone(), stored(&sine_bank())].map(restored);
    other.deserialize_fields(&one.serialize_fields());
    assert!(Arc::ptr_eq(&one.remote().bank(), &other.remote().bank()));
}

#[test]
fn the_users_change_of_bank_marks_the_project_and_restoring_does_not() {
    let (shared, host) = (restored(stored(&sine_bank())), Gestures::default());
    shared.announce_edits(&ParamSetter::new(&host));
    assert!(host.0.lock().unwrap().is_empty());
    shared.replace_bank(factory_bank());
    for _ in 0..2 {
        shared.announce_edits(&ParamSetter::new(&host));
    }
    assert_eq!(*host.0.lock().unwrap(), ["begin", "0.001", "end"]);
}
