//! Projects, banks and presets that each release saved, which must open whole and sound the same
//! for ever. `tests/stored/VERSION/expected.txt` has a line for each case: the CRC-32 of its audio,
//! and the files that make it.
//!
//! All of it plays at 44.1 kHz. Only the resampler's rounding depends on the processor.

mod banks;
mod make;

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::*;
use rmpv::Value;
use serde::{Deserialize, Serialize};
use spume_bank::native;
use spume_host::{Audio, Event, Plugin};
use spume_import::Original;
use spume_reverb::{Effect, Mix, Preset, Settings};

use crate::rig::{library, noise, peak};

const RATE_HZ: u32 = 44100;
const FRAMES: usize = 4 * RATE_HZ as usize;
const EXPECTED: &str = "expected.txt";

/// What a DAW keeps beside the state: notes and automation.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Cue {
    Midi([u8; 3]),
    Param { id: u32, value: f64 },
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn releases() -> impl Iterator<Item = PathBuf> {
    entries(&root()).filter(|path| path.is_dir())
}

fn kind(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn reopened(state: &Path) -> Plugin {
    let name = if kind(state) == "instrument" { "Spume" } else { "Spume Reverb" };
    let mut plugin = library().create(name).unwrap();
    plugin.load(&fs::read(state).unwrap()).unwrap();
    plugin
}

fn bounce(mut plugin: Plugin, cues: &Path) -> Audio {
    let cues: Vec<(usize, Cue)> = serde_json::from_slice(&fs::read(cues).unwrap()).unwrap();
    let events = Vec::from_iter(cues.into_iter().map(|(frame, cue)| match cue {
        Cue::Midi(bytes) => (frame, Event::Midi(bytes)),
        Cue::Param { id, value } => (frame, Event::Param { id, value }),
    }));
    let mut processor = plugin.activate(RATE_HZ, 512).unwrap();
    processor.set_tempo(150.0);
    let audio = processor.render(FRAMES, &events, &noise(FRAMES as u32 * 3 / 4), &[512]).unwrap();
    plugin.deactivate(processor);
    audio
}

fn through_preset(path: &Path) -> Audio {
    let preset = Preset::read(&fs::read(path).unwrap(), "").unwrap();
    let Preset { pre_delay_seconds, width, .. } = preset;
    let mut effect = Effect::new(RATE_HZ);
    effect.set_reverb(&preset.applied_to(&Settings::default()));
    effect.set_mix(&Mix { pre_delay_seconds, width, dry: 1.0, ..Mix::WET_ONLY });
    let mut audio = noise(2000);
    let [left, right] = &mut audio[..] else { unreachable!() };
    left.resize(FRAMES, 0.0);
    right.resize(FRAMES, 0.0);
    effect.process([left, right]);
    audio
}

/// What a bank's samples would be encoded from again.
fn originals(path: &Path) -> Audio {
    let bank = native::read(&fs::read(path).unwrap()).unwrap();
    let channels = |sample| Original::of(&bank, sample).unwrap().audio().channels.clone();
    (0..bank.samples.len()).flat_map(channels).collect()
}

/// The line of `expected.txt` for `files`, as this build plays them.
fn line(folder: &Path, files: &str) -> String {
    let paths = Vec::from_iter(files.split(' ').map(|name| folder.join(name)));
    let audio = match &paths[..] {
        [preset] if kind(preset) == "toml" => through_preset(preset),
        [bank] => originals(bank),
        [state, cues] => bounce(reopened(state), cues),
        [state, bank, cues] => {
            let mut plugin = reopened(state);
            let stored = BASE64_STANDARD.encode(fs::read(bank).unwrap());
            plugin.edit_state(|json| json["fields"]["bank"] = stored.into()).unwrap();
            bounce(plugin, cues)
        }
        _ => panic!("{files} is no case"),
    };
    assert!(audio.iter().all(|channel| peak(channel) > 0.0), "{files} is silent");
    // Adding zero makes the two zeros one.
    let bytes = Vec::from_iter(audio.iter().flatten().flat_map(|x| (x + 0.0).to_le_bytes()));
    format!("{:08x} {files}", crc32fast::hash(&bytes))
}

#[test]
fn every_release_sounds_as_it_did() {
    let mut changed = Vec::new();
    for folder in releases() {
        for expected in fs::read_to_string(folder.join(EXPECTED)).unwrap().lines() {
            if line(&folder, expected.split_once(' ').unwrap().1) != expected {
                changed.push(format!("{}: {expected}", folder.display()));
            }
        }
    }
    assert!(changed.is_empty(), "users' work would sound different: {changed:#?}");
}

/// Later releases may add to a map, and change nothing.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Map(new), Value::Map(old)) => {
            for (key, old) in old {
                let place = format!("{place}/{key}");
                let new = new.iter().find(|entry| entry.0 == *key);
                assert_holds(&new.unwrap_or_else(|| panic!("{place} is lost")).1, old, &place);
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, place));
        }
        _ => assert!(new == old, "{place} has changed"),
    }
}

fn bank_fields(file: &[u8]) -> Value {
    rmpv::decode::read_value(&mut &file[16..]).unwrap()
}

fn state_fields(state: &[u8]) -> Value {
    let json: serde_json::Value = serde_json::from_slice(&state[8..]).unwrap();
    let field = |name: &str| json["fields"][name].as_str();
    let bank = field("bank").map(|text| bank_fields(&BASE64_STANDARD.decode(text).unwrap()));
    let window = field("window").map(|text| serde_json::from_str(text).unwrap());
    let params = Value::deserialize(&json["params"]).unwrap();
    [Some(params), bank, window].into_iter().flatten().collect()
}

/// Import settings, names and the window make no sound, so a hash would not miss them.
#[test]
fn saving_again_loses_nothing() {
    for path in releases().flat_map(|folder| entries(&folder)) {
        let old = || fs::read(&path).unwrap();
        let [new, old] = match kind(&path) {
            "spume" => {
                [native::write(&native::read(&old()).unwrap()), old()].map(|it| bank_fields(&it))
            }
            "instrument" | "effect" => {
                [reopened(&path).save().unwrap(), old()].map(|it| state_fields(&it))
            }
            _ => continue,
        };
        assert_holds(&new, &old, &path.display().to_string());
    }
}

#[test]
fn this_release_is_stored() {
    let folder = root().join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("SPUME_STORE").is_some() {
        make::release(&folder);
    }
    let command = "SPUME_STORE=1 cargo test --workspace --test clap this_release_is_stored";
    assert!(folder.join(EXPECTED).exists(), "run `{command}`");
}
