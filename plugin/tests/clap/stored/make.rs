//! Saves this version's work. It may change freely, since the checks read only the files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use spume_bank::{Bank, PitchLaw, native};
use spume_host::{Event, Plugin};
use spume_reverb::{Mode, Preset, Register};

use super::{Cue, EXPECTED, FRAMES, banks, line};
use crate::rig::library;

const EVERY_KEY: &str = r#"
    name = "Every Key"
    about = "Écho"
    mode = "Echo"
    model = "Emulator 2003"
    size = 61.5
    decay = 140
    damping = 33
    diffusion = 20
    pre_delay_ms = 12.5
    width = 140
    time = 40
    feedback = 90
    vLOUT_offset = -3000
    vROUT_offset = -40000
    registers = { vLIN = 0x6000, dAPF1 = 2, mBASE = 0xF800 }
"#;

pub fn release(folder: &Path) {
    fs::create_dir(folder).expect("a release's work is stored once, and never replaced");
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes).unwrap();
    let write_cues = |name: &str, mut cues: Vec<(usize, Cue)>| {
        cues.sort_by_key(|cue| cue.0);
        write(name, &serde_json::to_vec(&cues).unwrap());
    };
    let mut rng = Rng::with_seed(1);
    let mut cases = vec!["recordings.spume".to_owned()];

    let banks = [
        ("late.spume", banks::voices("Late", PitchLaw::Late, &mut rng)),
        ("early.spume", banks::voices("Early", PitchLaw::Early, &mut rng)),
        ("recordings.spume", banks::recordings()),
    ];
    for (file, bank) in &banks {
        write(file, &native::write(bank));
        cases.push(format!("plain.instrument {file} notes.json"));
    }

    write_cues("notes.json", notes());
    for (kind, name, projects) in [
        ("instrument", "Spume", instrument_projects()),
        ("effect", "Spume Reverb", effect_projects()),
    ] {
        let mut plugin = library().create(name).unwrap();
        let mut unmoved = BTreeSet::from_iter(plugin.params().unwrap().into_iter().map(|it| it.id));
        for (project, params) in projects {
            let mut plugin = with_params(name, &params, &banks[0].1);
            for param in plugin.params().unwrap() {
                if plugin.value(param.id).unwrap() != param.default {
                    unmoved.remove(&param.id);
                }
            }
            write(&format!("{project}.{kind}"), &plugin.save().unwrap());
            cases.push(format!("{project}.{kind} notes.json"));
        }
        assert!(unmoved.is_empty(), "no project of {name} moves {unmoved:?}");
        write_cues(&format!("{kind}-automation.json"), automation(&mut plugin, kind));
        cases.push(format!("plain.{kind} {kind}-automation.json"));
    }

    fs::create_dir(folder.join("presets")).unwrap();
    let every_key = Preset::read(EVERY_KEY.as_bytes(), "").unwrap();
    for preset in Preset::built_in().iter().chain([&every_key]) {
        let file = format!("presets/{}.toml", preset.name.to_lowercase().replace(' ', "-"));
        write(&file, preset.write().as_bytes());
        cases.push(file);
    }
    let lines = String::from_iter(cases.iter().map(|files| line(folder, files) + "\n"));
    write(EXPECTED, lines.as_bytes());
}

fn with_params(name: &str, params: &[Value], bank: &Bank) -> Plugin {
    let mut plugin = library().create(name).unwrap();
    if name == "Spume" {
        plugin.load_bank(bank).unwrap();
    }
    let edit = |json: &mut Value| {
        for (id, value) in params.iter().flat_map(|group| group.as_object().unwrap()) {
            let mut typed = json["params"][id].as_object_mut().expect(id).values_mut();
            *typed.next().unwrap() = value.clone();
        }
        if !params.is_empty() {
            json["fields"]["window"] = r#"{"size":[1234.0,789.0],"zoom":1.5}"#.into();
        }
    };
    plugin.edit_state(edit).unwrap();
    plugin
}

type Projects = Vec<(&'static str, Vec<Value>)>;

fn instrument_projects() -> Projects {
    let sound = json!({
        "level": -11.3, "output": -2.7, "tuning": 33.3, "coarse": -5, "attack": 6, "decay": -2,
        "sustain": -3, "release": 2, "voices": 7, "revision": 12,
    });
    let programs = [1, 2, 3, 4, 5, 6, 7, 128, 129, 1, 2, 3, 1, 2, 7, 255];
    let parts = (1..).zip(programs).map(|(part, program)| (format!("program_{part}"), program));
    let legato = json!({"mono": true, "glide": 85.5});
    vec![
        ("plain", vec![]),
        ("shaped", vec![sound, Value::from_iter(parts), shaping(), registers()]),
        ("legato", vec![legato, echo()]),
    ]
}

fn effect_projects() -> Projects {
    let mix = json!({"dry": -7.5, "wet": -1.2, "trim": 4.4, "pre_delay": 23.4, "width": 135.0});
    vec![
        ("plain", vec![]),
        ("shaped", vec![mix, shaping(), registers()]),
        ("echo", vec![echo(), json!({"dry": -60.0})]),
        ("synced", vec![json!({"reverb_mode": 8, "echo_sync": 6})]),
        ("bypassed", vec![json!({"bypass": true})]),
    ]
}

fn shaping() -> Value {
    json!({
        "reverb_mode": 4, "reverb_depth": 71.5, "reverb_size": 133.3, "reverb_decay": 66.6,
        "reverb_damping": 25.0, "reverb_diffusion": -30.0, "reverb_clear": true, "echo_sync": 3,
    })
}

fn echo() -> Value {
    json!({"reverb_mode": 7, "reverb_model": 1, "echo_time": 30, "echo_feedback": 80, "mBASE": 0xFA00})
}

fn registers() -> Value {
    let offsets = Register::ALL.into_iter().zip(1..).map(|(register, n)| {
        (register.name(), if register.is_gain() { 100 * n - 1500 } else { 1 + n % 3 })
    });
    offsets.chain([("vLOUT", -2000), ("vROUT", -40000)]).collect()
}

/// Every part on its own program, and then every tone of the first eight programs and two kits.
fn notes() -> Vec<(usize, Cue)> {
    let mut cues = Vec::new();
    let mut send = |frame: usize, bytes| cues.push((frame, Cue::Midi(bytes)));
    for (part, start) in (0..16).zip((0..).step_by(700)) {
        for (key, late) in [(48 + part, 0), (55 + part, 300)] {
            send(start + late, [0x90 | part, key, 90]);
            send(14_000 + late, [0x80 | part, key, 0]);
        }
    }
    let programs = (0..8).map(|program| (0, program)).chain([(9, 0), (9, 1)]);
    for ((part, program), start) in programs.zip((20_000..).step_by(12_000)) {
        send(start, [0xC0 | part, program, 0]);
        let keys = [(48, 50), (59, 100), (60, 79), (71, 120), (50, 121), (120, 100)];
        for ((key, velocity), late) in keys.into_iter().zip((1..).step_by(1500)) {
            send(start + late, [0x90 | part, key, velocity]);
            send(start + late + 3500, [0x80 | part, key, 0]);
        }
        for (late, bend) in [(5000, 20), (6000, 110), (7000, 64)] {
            send(start + late, [0xE0 | part, 0, bend]);
        }
    }
    // Pedal, wheel, volume, pan, expression and the reverb switch, on one last note.
    send(145_000, [0x91, 60, 100]);
    let controllers = [(64, 127), (1, 100), (7, 90), (10, 20), (11, 100), (91, 127), (123, 0)];
    for ((number, value), frame) in controllers.into_iter().zip((146_000..).step_by(2000)) {
        send(frame, [0xB1, number, value]);
    }
    cues
}

/// Through every mode, with a register and a level on the move.
fn automation(plugin: &mut Plugin, kind: &str) -> Vec<(usize, Cue)> {
    let [mode, level] = if kind == "effect" { ["Mode", "Wet"] } else { ["Reverb Mode", "Output"] };
    let mut cues = if kind == "effect" { Vec::new() } else { notes() };
    let mut send = |frame: usize, name: &str, text: &str| {
        let Event::Param { id, value } = plugin.typed(name, text).unwrap() else { unreachable!() };
        cues.push((frame, Cue::Param { id, value }));
    };
    send(0, "Echo Time", "50 ms");
    for (step, each) in Mode::ALL.into_iter().enumerate() {
        let start = step * FRAMES / 12;
        send(start, mode, each.name());
        send(start + 5001, "vWALL", &format!("-0.{}", 30 + step));
        send(start + 9002, level, &format!("-{step}"));
    }
    cues
}
