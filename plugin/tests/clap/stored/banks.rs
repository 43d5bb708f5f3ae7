//! Small banks that together use every field of the format.

use std::sync::Arc;

use fastrand::Rng;
use spume_bank::{Bank, FIRST_KIT, Loop, Modulator, PitchLaw, Program, Root, Sample, Sound};
use spume_bank::{Span, Stream, Sweep, Tone, Tuning};
use spume_import::{Audio, Instruments, Looping, Options, Progress};
use spume_spu::Adsr;

/// Random blocks with these flags, which go through every filter.
fn sample(rng: &mut Rng, name: &str, flags: &[u8]) -> Sample {
    let mut adpcm = vec![0; 16 * flags.len()];
    rng.fill(&mut adpcm);
    for ((block, &flags), filter) in adpcm.chunks_mut(16).zip(flags).zip((0..5).cycle()) {
        block[..2].copy_from_slice(&[filter << 4 | rng.u8(2..6), flags]);
    }
    Sample::new(name, adpcm, rng.u32(8000..48000))
}

fn stream(rng: &mut Rng, coding: u8) -> Stream {
    let mut sound_groups = vec![0; 4 * 128];
    rng.fill(&mut sound_groups);
    for group in sound_groups.chunks_mut(128) {
        let headers = [0x02, 0x13, 0x25, 0x36];
        group[..16].copy_from_slice([headers; 4].as_flattened());
    }
    Stream { name: format!("Coding {coding}"), coding, sound_groups }
}

/// One tone for each sound, on the keys from 48 up in steps of 6. No default is left in them.
fn tones(rng: &mut Rng, sounds: &[Sound]) -> Vec<Tone> {
    let tone = |(&sound, low): (&Sound, u8)| Tone {
        sound,
        keys: Span { low, high: low + 5 },
        velocities: Span { low: 10, high: 120 },
        tuning: Tuning { centre: rng.u8(60..84), shift: rng.u8(..128) },
        volume: rng.u8(90..127),
        pan: rng.u8(20..110),
        priority: rng.u8(..128),
        reverb: rng.bool(),
        bend_down_semitones: rng.u8(3..13),
        bend_up_semitones: rng.u8(3..13),
        adsr: adsr(rng),
        choke_group: None,
        modulator: None,
        sweeps: [None; 2],
    };
    sounds.iter().zip((48..).step_by(6)).map(tone).collect()
}

/// In any mode, and quick enough for a short note to show each phase.
fn adsr(rng: &mut Rng) -> Adsr {
    Adsr {
        adsr1: rng.u16(..2) << 15 | rng.u16(10..36) << 8 | rng.u16(7..12) << 4 | rng.u16(5..15),
        adsr2: rng.u16(..4) << 14 | rng.u16(50..60) << 6 | rng.u16(..2) << 5 | rng.u16(8..12),
    }
}

/// Loops, endings, layers, modulation, sweeps, noise, streams, kits and stand-ins.
pub fn voices(name: &str, pitch_law: PitchLaw, rng: &mut Rng) -> Bank {
    let root = Some(Root { key: 57.25, guessed: true });
    let samples = [
        Sample { root, ..sample(rng, "Flûte", &[0, 0, 6, 2, 2, 3]) },
        Sample { repeat_block: 2, ..sample(rng, "笛", &[0, 0, 0, 0, 3]) },
        sample(rng, "One-shot", &[0, 0, 0, 0, 0, 0, 0, 1]),
        sample(rng, "No end", &[0; 8]),
        sample(rng, "Empty", &[]),
    ];
    let looped = [0, 1, 0, 1].map(Sound::Sample);

    let mut layers = [tones(rng, &looped), tones(rng, &looped)];
    layers[1].iter_mut().for_each(|tone| tone.velocities.low = 80);
    let mut modulated = tones(rng, &looped);
    for (n, tone) in modulated.iter_mut().enumerate() {
        let tuning = Tuning { centre: rng.u8(90..120), shift: rng.u8(..128) };
        tone.modulator =
            Some(Modulator { sample: n % 2, tuning, follows_key: n < 2, adsr: adsr(rng) });
    }
    let mut swept = tones(rng, &looped);
    for (n, tone) in swept.iter_mut().enumerate() {
        let sweep = Sweep { falling: n < 2, exponential: n % 2 == 0, rate: rng.u8(36..48) };
        tone.sweeps[n % 2] = Some(sweep);
    }
    let [kit, other_kit] = [(); 2].map(|()| {
        let mut drums = tones(rng, &looped);
        drums[..3].iter_mut().for_each(|tone| tone.choke_group = Some(7));
        drums
    });
    let noises = [Some(40), None, Some(63), None].map(|clock| Sound::Noise { clock });
    let programs = [
        (0, "Layers", layers.concat()),
        (1, "Modulated", modulated),
        (2, "Swept", swept),
        (3, "Noise", tones(rng, &noises)),
        (4, "Streams", tones(rng, &[0, 1, 2, 3].map(Sound::Stream))),
        (5, "Endings", tones(rng, &[2, 3, 4, 2].map(Sound::Sample))),
        (6, "Empty", Vec::new()),
        (FIRST_KIT, "Kit", kit),
        (FIRST_KIT + 1, "Other Kit", other_kit),
    ];
    let programs = programs.map(|(number, name, tones)| {
        (number, Program { name: name.into(), volume: rng.u8(90..127), pan: rng.u8(40..90), tones })
    });
    Bank {
        name: name.into(),
        volume: rng.u8(100..127),
        pitch_law,
        programs: programs.into(),
        stand_ins: [(7, 1)].into(),
        samples: samples.map(Arc::new).into(),
        streams: [0x00, 0x01, 0x04, 0x15].map(|coding| Arc::new(stream(rng, coding))).into(),
    }
}

/// A stereo recording in floats past full scale with every import setting, and a plain 16-bit one.
pub fn recordings() -> Bank {
    let saw = |period: u16, step: f32| {
        Vec::from_iter((0..600).map(|n| (f32::from(n % period) - f32::from(period / 2)) * step))
    };
    let edited = Options {
        rate_hz: Some(30_000),
        start_s: Some(0.001),
        end_s: Some(0.012),
        looping: Looping::At(Loop { start: 200, end: 400, alternating: true }),
        crossfade_s: Some(0.001),
        normalise: true,
        emphasis: 0.3,
        root_key: Some(68.5),
        pair: Some(true),
        ..Options::default()
    };
    let mut bank = Bank::new("Recordings");
    for (number, audio, options) in [
        (0, Audio::new(48000, vec![saw(100, 0.03), saw(50, 0.01)]), edited),
        (1, Audio::new(44100, vec![saw(60, 1.0 / 64.0)]), Options::default()),
    ] {
        let instruments = Instruments::from_audio("Saw", audio, &options).unwrap();
        let imported = instruments.encode(&Progress::default()).unwrap().bank;
        bank.merge_program(&imported, 0, number).unwrap();
    }
    let kept = || bank.samples.iter().filter_map(|sample| sample.recording.as_ref());
    assert!(kept().any(|it| it.for_high_keys) && kept().any(|it| it.side.is_some()));
    bank
}
