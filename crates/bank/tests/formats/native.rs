use std::sync::Arc;

use spume_bank::{Bank, ErrorKind, Modulator, PitchLaw, Program, Root, Sample, Sound, Span};
use spume_bank::{MAX_BANK_BYTES, Stream, Sweep, Tone, Tuning, native};
use spume_spu::Adsr;

use crate::made::adpcm;

/// A bank with every field away from its default.
pub fn full_bank() -> Bank {
    let tuning = Tuning { centre: 71, shift: 9 };
    let adsr = Adsr { adsr1: 0x8ABC, adsr2: 0x5FCD };
    let tone = Tone {
        keys: Span { low: 3, high: 99 },
        velocities: Span { low: 20, high: 110 },
        volume: 101,
        pan: 7,
        priority: 5,
        reverb: false,
        bend_down_semitones: 12,
        bend_up_semitones: 3,
        adsr,
        choke_group: Some(4),
        modulator: Some(Modulator { sample: 0, tuning, follows_key: true, adsr }),
        sweeps: [Some(Sweep { falling: true, exponential: true, rate: 50 }), None],
        ..Tone::new(Sound::Sample(0), tuning)
    };
    let others = [Sound::Noise { clock: Some(9) }, Sound::Noise { clock: None }, Sound::Stream(0)];
    let kit = Program::new("Kit", others.map(|sound| Tone::new(sound, tuning)).into());
    let sample = Sample {
        repeat_block: 1,
        root: Some(Root { key: 57.25, guessed: true }),
        ..Sample::new("Flûte", adpcm(1, &[0, 0, 3]), 32_022)
    };
    let lead = Program { volume: 90, pan: 80, ..Program::new("Lead", vec![tone]) };
    Bank {
        name: "Everything".into(),
        volume: 111,
        pitch_law: PitchLaw::Early,
        programs: [(5, lead), (128, kit)].into(),
        stand_ins: [(6, 5)].into(),
        samples: vec![Arc::new(sample)],
        streams: vec![Arc::new(Stream {
            name: "XA".into(),
            coding: 5,
            sound_groups: vec![1; 128],
        })],
    }
}

#[test]
fn a_bank_comes_back_as_it_was_saved() {
    assert_eq!(native::read(&native::write(&full_bank())).unwrap(), full_bank());
}

/// The file is never regenerated: it stands for users' projects.
#[test]
fn a_bank_saved_by_the_first_release_still_opens() {
    assert_eq!(native::read(include_bytes!("version-1.spume")).unwrap(), full_bank());
}

#[test]
fn any_changed_or_missing_byte_is_damage() {
    let saved = native::write(&full_bank());
    for at in 0..saved.len() {
        let mut changed = saved.clone();
        changed[at] ^= 0x10;
        assert_eq!(native::read(&changed).unwrap_err().kind(), ErrorKind::Malformed);
        assert_eq!(native::read(&saved[..at]).unwrap_err().kind(), ErrorKind::Malformed);
    }
}

#[test]
fn a_sound_file_of_a_later_version_is_newer_not_damaged() {
    let checked = [&(native::VERSION + 1).to_le_bytes()[..], b"anything"].concat();
    let file = [&native::MAGIC[..], &crc32fast::hash(&checked).to_le_bytes(), &checked].concat();
    assert_eq!(native::read(&file).unwrap_err().kind(), ErrorKind::Newer);
}

#[test]
fn a_bank_that_breaks_a_rule_does_not_open() {
    fn tone(bank: &mut Bank) -> &mut Tone {
        &mut bank.programs.get_mut(&5).unwrap().tones[0]
    }
    fn sample(bank: &mut Bank) -> &mut Sample {
        Arc::make_mut(&mut bank.samples[0])
    }
    let edits: [(_, fn(&mut Bank)); 10] = [
        ("no sample 1", |bank| tone(bank).sound = Sound::Sample(1)),
        ("no stream 1", |bank| tone(bank).sound = Sound::Stream(1)),
        ("no sample 7", |bank| tone(bank).modulator.as_mut().unwrap().sample = 7),
        ("noise clock 64", |bank| tone(bank).sound = Sound::Noise { clock: Some(64) }),
        ("pan 128", |bank| tone(bank).pan = 128),
        ("inside a block", |bank| sample(bank).adpcm.push(0)),
        ("rate is 0", |bank| sample(bank).rate_hz = 0),
        ("repeats from", |bank| sample(bank).repeat_block = usize::MAX),
        ("root key", |bank| sample(bank).root.as_mut().unwrap().key = f64::NAN),
        ("33 MB", |bank| sample(bank).adpcm.resize(MAX_BANK_BYTES, 0)),
    ];
    for (cause, edit) in edits {
        let mut bank = full_bank();
        edit(&mut bank);
        let message = native::read(&native::write(&bank)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
