//! Real files, against what another parser found in them.

use serde_json::{Value, json};

use crate::shell::{Shell, shared_file};

fn expected_items(kind: &str, parsed: &Value) -> Vec<Value> {
    match kind {
        "vag" | "adp" => {
            let stereo = parsed["magic"] == "VAGi" || parsed["channels"] == 2;
            let frames = parsed.get("samples_per_channel").unwrap_or(&parsed["samples_through_first_end"]);
            // 3763 is 44.1 kHz as a PS2's pitch register.
            let rate = if parsed["pitch"] == 3763 { &json!(44_100) } else { &parsed["rate"] };
            vec![json!({"kind": "sample", "channels": 1 + u8::from(stereo), "rate": rate,
                "frames": frames, "loop_start": parsed["loop_by_flags"][0]})]
        }
        "xa" => (parsed["streams"].as_array().unwrap().iter())
            .map(|s| json!({"kind": "stream", "channels": s["channels"], "rate": s["rate"], "frames": s["samples"]}))
            .collect(),
        "vab" | "vh" | "vb" => vec![json!({"kind": "bank", "programs": parsed["programs"],
            "tones": parsed["tones"], "samples": parsed["samples"], "bytes": parsed["table_bytes"]})],
        _ => panic!("the manifest has a new kind, {kind}"),
    }
}

#[test]
#[ignore = "reads ../shared"]
fn every_real_file_agrees_with_the_manifest_and_extracts() {
    let manifest: Value =
        serde_json::from_slice(&std::fs::read(shared_file("manifest.json")).unwrap()).unwrap();
    let entries = manifest["files"].as_array().unwrap();
    assert!(entries.len() >= 25);
    for entry in entries {
        let (name, kind) = (entry["file"].as_str().unwrap(), entry["kind"].as_str().unwrap());
        let (shell, path) = (Shell::with(&[]), shared_file(name));
        if kind == "cue" {
            assert!(shell.refusal(&["info", &path]).contains("yarmico.iso"));
            continue;
        }
        // A VB's figures are under its VH.
        let described =
            entries.iter().find(|other| other["file"] == name.replace(".VB", ".VH")).unwrap();
        let mut items = shell.items(&path);
        for item in &mut items {
            let fields = item.as_object_mut().unwrap();
            for field in ["name", "format", "file", "offset"] {
                fields.remove(field).unwrap();
            }
        }
        assert_eq!(items, expected_items(kind, &described["parsed"]), "{name}");

        shell.spume(&["extract", &path, "-o", "out"]);
        let wavs: Vec<_> =
            shell.files().into_iter().filter(|file| file.ends_with(".wav")).collect();
        assert_eq!(
            json!(wavs.len()),
            *items[0].get("samples").unwrap_or(&json!(items.len())),
            "{name}"
        );
        if let Some(frames) = items[0].get("frames") {
            let wav = shell.wav(&wavs[0]);
            assert_eq!(json!(wav.samples.len() / wav.channels), *frames, "{name}");
            assert_eq!(json!(wav.looped.map(|[start, _]| start)), items[0]["loop_start"], "{name}");
        }
    }
}
