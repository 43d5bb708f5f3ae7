use std::fs;
use std::sync::Arc;

use spume_bank::export::export;
use spume_bank::file::Names;
use spume_bank::{Bank, Content, Item, Program, Root, Sample, Sound, Span, Tone, read_file};
use spume_spu::Adsr;
use tempfile::{TempDir, tempdir};

use crate::made::{self, adpcm, one_shot, only, usual_vh_and_vb};
use crate::native::full_bank;

fn write(content: Content, name: &str) -> (TempDir, Result<Vec<String>, String>) {
    let folder = tempdir().unwrap();
    let done = export(&Item::new("a", content), &folder.path().join(name));
    (folder, done.map(|done| done.notes).map_err(|error| error.to_string()))
}

fn round_trip(content: Content, name: &str) -> (Item, Vec<String>) {
    let (folder, notes) = write(content, name);
    (read_file(&folder.path().join(name)).unwrap().remove(0), notes.unwrap())
}

fn one_tone_bank(edit: impl Fn(&mut Tone)) -> Bank {
    let mut bank = only(&made::vag(&adpcm(1, &[0, 4, 3])), "a.vag").into_bank().unwrap();
    edit(&mut bank.programs.get_mut(&0).unwrap().tones[0]);
    bank
}

#[test]
fn an_opened_vab_is_saved_with_nothing_lost() {
    let item = only(&usual_vh_and_vb(4, 1).concat(), "a.vab");
    for name in ["a.vab", "a.VH", "a.vb", "a.spume"] {
        assert_eq!(round_trip(item.content.clone(), name), (item.clone(), vec![]), "{name}");
    }
}

#[test]
fn a_vag_keeps_its_bytes_rate_and_loop() {
    let looped =
        |seed, blocks: usize| adpcm(seed, &[vec![0, 4], vec![0; blocks - 3], vec![3]].concat());
    let sample = |name: &str, adpcm| Sample::new(name, adpcm, 32_022);
    let mut cases = vec![vec![sample("a", one_shot(1, 5))]];
    cases.extend(
        [9, 256, 512, 600].map(|n| vec![sample("a L", looped(1, n)), sample("a R", looped(2, n))]),
    );
    for content in cases.into_iter().map(Content::Sample) {
        assert!(round_trip(content.clone(), "a.vag").0.content == content);
    }
}

#[test]
fn a_console_gets_the_flags_that_the_model_only_implied() {
    for sample in [
        Sample { repeat_block: 2, ..Sample::new("a", adpcm(1, &[0, 0, 0, 3]), 44_100) },
        Sample::new("a", adpcm(1, &[0, 0]), 44_100),
    ] {
        let bank = made::bank(round_trip(Content::Sample(vec![sample.clone()]), "a.vab").0);
        assert_eq!(bank.samples[0].adpcm, sample.played());
    }
}

#[test]
fn a_wav_has_the_loop_and_the_root() {
    let root = Some(Root { key: 57.25, guessed: false });
    let sample = Sample { root, ..Sample::new("a", adpcm(1, &[0, 4, 0, 3]), 22_050) };
    let (folder, _) = write(Content::Sample(vec![sample.clone()]), "a.wav");
    let wav = fs::read(folder.path().join("a.wav")).unwrap();
    let word = |at: usize| u32::from_le_bytes(wav[at..at + 4].try_into().unwrap());
    assert_eq!([4, 24, 40].map(word), [wav.len() as u32 - 8, 22_050, 224]);
    assert!(sample.decode().iter().flat_map(|x| x.to_le_bytes()).eq(wav[44..268].iter().copied()));
    assert_eq!(&wav[268..272], b"smpl");
    assert_eq!([20, 24, 36, 52, 56].map(|at| word(268 + at)), [57, 1 << 30, 1, 28, 111]);
}

#[test]
fn what_a_format_lacks_is_named() {
    let common = ["modulation (program 5)", "sweeps", "stand-ins", "pitch law", "noise clock"];
    let vab = ["XA streams", "velocity layers", "choke", "names", "Kit is program 127"];
    for (name, own) in [("a.vab", &vab[..]), ("a.sfz", &["kits", "priorities", "envelopes"])] {
        let notes = write(Content::Bank(full_bank()), name).1.unwrap().join("\n");
        common.iter().chain(own).for_each(|lost| assert!(notes.contains(lost), "{lost}: {notes}"));
    }
}

#[test]
fn a_vab_keeps_one_velocity_layer_and_a_one_key_noise_clock() {
    let mut bank = one_tone_bank(|tone| tone.velocities = Span { low: 0, high: 63 });
    let soft = bank.programs[&0].tones[0];
    let loud =
        Tone { velocities: Span { low: 64, high: 127 }, keys: Span { low: 0, high: 50 }, ..soft };
    let hat =
        Tone { sound: Sound::Noise { clock: Some(60) }, keys: Span { low: 42, high: 42 }, ..loud };
    bank.programs.insert(0, Program::new("a", vec![soft, loud, hat]));
    let tones = &made::bank(round_trip(Content::Bank(bank), "a.vab").0).programs[&0].tones;
    assert_eq!(tones.iter().map(|tone| tone.keys).collect::<Vec<_>>(), [loud.keys, hat.keys]);
    assert_eq!(42_u8.wrapping_sub(tones[1].tuning.centre) & 63, 60);
}

#[test]
fn what_does_not_fit_is_refused_and_leaves_no_file() {
    let edits: [(_, fn(&mut Bank)); 3] = [
        ("255 samples", |bank| bank.samples = vec![bank.samples[0].clone(); 255]),
        ("holds 516096", |bank| Arc::make_mut(&mut bank.samples[0]).adpcm.resize(0x7_E010, 0)),
        ("17 tones", |bank| {
            bank.programs.values_mut().for_each(|p| p.tones = vec![p.tones[0]; 17])
        }),
    ];
    for (cause, edit) in edits {
        let mut bank = one_tone_bank(|_| ());
        edit(&mut bank);
        let (folder, refusal) = write(Content::Bank(bank), "a.vh");
        assert!(refusal.unwrap_err().contains(cause));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[test]
fn files_that_belong_together_appear_together_or_not_at_all() {
    let item = Item::new("a", Content::Bank(one_tone_bank(|_| ())));
    for name in ["a.vh", "a.sfz"] {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join(name)).unwrap();
        export(&item, &folder.path().join(name)).unwrap_err();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn an_sfz_has_the_tones_pitch_level_loop_and_envelope() {
    let mut bank = one_tone_bank(|tone| {
        (tone.tuning.shift, tone.volume, tone.pan) = (32, 64, 0);
        tone.adsr = Adsr { adsr1: 0x3077, adsr2: 0x1FEC };
    });
    Arc::make_mut(&mut bank.samples[0]).name = "../x pan=9\n<region>".into();
    let (folder, _) = write(Content::Bank(bank), "a.sfz");
    let text = fs::read_to_string(folder.path().join("a.sfz")).unwrap();
    let value = |opcode: &str| -> f64 {
        let after = text.split_once(&format!(" {opcode}=")).unwrap().1;
        after.split(' ').next().unwrap().parse().unwrap()
    };
    let exact = ["pitch_keycenter", "tune", "pan", "loop_start", "loop_end", "ampeg_sustain"];
    assert_eq!(exact.map(value), [60.0, 25.0, -100.0, 28.0, 83.0, 50.0]);
    // Half the volume, squared, and 3 dB that a hard pan adds. The attack is 7 every 2 frames.
    assert!(
        (value("volume") + 14.92).abs() < 0.01 && (value("ampeg_attack") - 0.212).abs() < 0.003
    );
    assert_eq!(text.matches("<region>").count(), 1);
    let file = text.split_once("sample=").unwrap().1.trim_end();
    assert!(
        text.contains("default_path=a-samples/")
            && folder.path().join("a-samples").join(file).is_file()
    );
}

#[test]
fn names_stay_in_their_folder_and_apart() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("Kick.WAV"), "").unwrap();
    let mut names = Names::in_folder(folder.path());
    let given =
        ["kick", "KICK", "kick (3)", "../../etc", "C:\\a/b", "", "..", "nul", "Com1.x", "a\n."];
    let expected = [
        "kick (2)",
        "KICK (3)",
        "kick (3) (2)",
        "_.._etc",
        "C__a_b",
        "_",
        "_ (2)",
        "_nul",
        "_Com1.x",
        "a_",
    ];
    assert_eq!(given.map(|name| names.claim(name, &[".wav"])), expected);
    assert!(names.claim(&"é".repeat(999), &[".wav"]).len() < 200);
}
