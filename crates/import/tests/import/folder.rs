use spume_bank::{Bank, FIRST_KIT};
use spume_import::{Error, Imported, Options, Progress, import};

use crate::made::{assert_noted, assert_refused, key_hz, noise, sine, smpl, wav};
use crate::played::{assert_in_tune, sample_of, tones};

fn folder(files: &[(&str, Vec<u8>)]) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    import(folder.path(), &Options::default(), &Progress::default())
}

fn hit() -> Vec<u8> {
    wav(&noise(500, 1), 22_050, &[])
}

/// Each states middle C, as many programs write.
fn note(key: f64) -> Vec<u8> {
    wav(&sine(key_hz(key), 22_050, 12_000), 22_050, &smpl(60, 0, None))
}

fn name_at(bank: &Bank, program: u8, key: u8, velocity: u8) -> String {
    let [tone] = tones(bank, program, key, velocity)[..] else { panic!("not one tone on {key}") };
    sample_of(bank, &tone).name.clone()
}

#[test]
fn drums_go_to_their_general_midi_keys() {
    let names = [
        "808 Kick.WAV",
        "Snare Rimshot.wav",
        "snare-hard.wav",
        "snare-soft.wav",
        "HatOpen.wav",
        "closed_hat.wav",
        "zap.wav",
    ];
    let mut files = names.map(|name| (name, hit())).to_vec();
    files.extend([
        ("._808 Kick.WAV", vec![0; 99]),
        ("readme.txt", vec![]),
        ("broken.wav", b"RIFF".to_vec()),
    ]);
    let Imported { bank, notes } = folder(&files).unwrap();
    let places = [(36, 99), (40, 99), (38, 127), (38, 1), (46, 99), (42, 99), (60, 99)];
    assert_eq!(
        places.map(|(key, velocity)| name_at(&bank, FIRST_KIT, key, velocity)),
        names.map(|name| &name[..name.len() - 4])
    );
    let choke = |key| tones(&bank, FIRST_KIT, key, 99)[0].choke_group;
    assert!(choke(42).is_some() && choke(42) == choke(46) && choke(36).is_none());
    assert_eq!(notes.len(), 1);
    assert_noted(&notes, "broken.wav");
}

#[test]
fn unnamed_drums_spread_over_the_keys_in_order() {
    let bank = folder(&["10.wav", "2.wav", "1.wav"].map(|name| (name, hit()))).unwrap().bank;
    assert_eq!([36, 37, 38].map(|key| name_at(&bank, FIRST_KIT, key, 99)), ["1", "2", "10"]);
}

#[test]
fn named_notes_make_a_multisample_whichever_octave_is_called_the_middle() {
    for names in [
        ["Piano_C3.wav", "piano F#4 v2.wav", "PianoBb5.wav"],
        ["c2.wav", "f#3.wav", "Bb4.wav"],
        ["x.wav", "y.wav", "z.wav"],
    ] {
        let bank =
            folder(&[(names[0], note(48.0)), (names[1], note(66.0)), (names[2], note(82.0))])
                .unwrap()
                .bank;
        for key in [40, 57, 58, 74, 75, 100] {
            assert_in_tune(&bank, 0, key, key.into());
        }
        assert_eq!([57, 58, 75].map(|key| name_at(&bank, 0, key, 99) + ".wav"), names);
    }
}

#[test]
fn each_inner_folder_is_a_program() {
    let files =
        [("Harp/A3 mf.wav", note(57.0)), ("Harp/A3 pp.wav", note(57.0)), ("Drums/kick.wav", hit())];
    let bank = folder(&files).unwrap().bank;
    assert_eq!([0, FIRST_KIT].map(|number| &bank.programs[&number].name), ["Harp", "Drums"]);
    assert_eq!([10, 120].map(|velocity| name_at(&bank, 0, 57, velocity)), ["A3 pp", "A3 mf"]);
    assert_in_tune(&bank, 0, 60, 60.0);
}

#[test]
fn a_folder_with_nothing_to_play_is_refused() {
    assert_refused(folder(&[("notes.txt", vec![1])]), "holds no WAV");
    assert_refused(folder(&[("empty.wav", vec![])]), "empty.wav");
}

#[test]
#[ignore = "needs hydrogen-data"]
fn hydrogens_808_is_a_general_midi_kit() {
    let path = "/usr/share/hydrogen/data/drumkits/TR808EmulationKit";
    let bank = import(path.as_ref(), &Options::default(), &Progress::default()).unwrap().bank;
    assert_eq!(bank.samples.len(), 16);
    assert_eq!(
        [36, 39, 44, 45].map(|key| name_at(&bank, FIRST_KIT, key, 99)),
        ["808_Kick_Long", "808_Clap", "808_Hat_Pedal", "808_Tom_Low"]
    );
}
