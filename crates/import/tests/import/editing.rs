use std::sync::Arc;

use spume_bank::{Bank, Content, ImportSettings, Item, Loop, Root, Sample, native};
use spume_import::{Audio, Options, Original, Progress, encode, fit};

use crate::made::{assert_noted, assert_refused, imported, noise, sine, tone, words};
use crate::played::{assert_in_tune, sample_of, tones};

fn stereo_a4() -> Bank {
    let pcm = sine(440.0, 44_000, 6000);
    let audio = Audio::new(44_000, vec![pcm.clone(), pcm.iter().map(|x| x / 3.0).collect()]);
    imported(
        Audio { looped: Some(Loop::forward(1000, 5100)), root_key: Some(69.0), ..audio },
        &Options::default(),
    )
    .bank
}

fn edited(bank: &Bank, change: impl Fn(ImportSettings) -> ImportSettings) -> Bank {
    let original = Original::of(bank, 0).unwrap();
    original
        .reencode(bank, 0, &change(original.settings()), bank.samples[0].root, &Progress::default())
        .unwrap()
        .0
}

#[test]
fn edits_in_a_reopened_project_lose_nothing_and_can_be_taken_back() {
    let first = stereo_a4();
    let settings = Original::of(&first, 0).unwrap().settings();
    let mut bank = first.clone();
    for (rate_hz, pair, emphasis) in
        [(4000, false, 0.0), (11_111, true, 1.0), (48_000, true, 0.3), (31_000, false, 0.0)]
    {
        bank =
            edited(&bank, |old| ImportSettings { rate_hz: Some(rate_hz), pair, emphasis, ..old });
        bank = native::read(&native::write(&bank)).unwrap();
        assert!(bank.samples[0].rate_hz.abs_diff(rate_hz) < rate_hz / 30);
        assert_eq!(tones(&bank, 0, 100, 100).len(), 1 + usize::from(pair));
        assert_eq!(bank.recording_bytes(), first.recording_bytes());
        [69, 100].into_iter().for_each(|key| assert_in_tune(&bank, 0, key, key.into()));
    }
    assert_eq!(edited(&bank, |_| settings), first);
}

#[test]
fn the_recording_is_kept_exactly_and_compressed() {
    let integers = |bits: i32, pcm: Vec<f32>| {
        pcm.into_iter()
            .map(|x| (x * 2f32.powi(bits - 1)).round() / 2f32.powi(bits - 1))
            .collect::<Vec<_>>()
    };
    let extremes = [-1.0, 1.0 - 2f32.powi(-23), -1.0, -1.0].repeat(1100);
    let cases = [
        vec![integers(16, sine(440.0, 44_100, 9001))],
        vec![integers(24, sine(440.0, 44_100, 4097)), integers(24, noise(4097, 2))],
        vec![extremes.clone(), extremes.iter().rev().copied().collect()],
        vec![vec![0.5]],
        vec![vec![-5.0, 3.0]],
    ];
    for channels in cases {
        let bank = imported(Audio::new(192_000, channels.clone()), &Options::default()).bank;
        assert_eq!(
            **Original::of(&bank, 0).unwrap().audio(),
            Audio::new(192_000, channels.clone())
        );
        assert!(channels[0].len() != 9001 || bank.recording_bytes() < 9001);
    }
}

#[test]
fn a_new_root_moves_the_tones_and_their_other_fields_stay() {
    let mut bank = stereo_a4();
    bank.tones_mut().for_each(|tone| tone.volume = 77);
    let (original, root) = (Original::of(&bank, 1).unwrap(), Root { key: 45.0, guessed: false });
    let again = original
        .reencode(&bank, 1, &original.settings(), Some(root), &Progress::default())
        .unwrap()
        .0;
    [45, 80].into_iter().for_each(|key| assert_in_tune(&again, 0, key, f64::from(key) + 24.0));
    assert!(again.tones().all(|tone| tone.volume == 77));
    bank.set_root(0, root);
    assert_in_tune(&bank, 0, 45, 69.0);
}

#[test]
fn a_sample_with_no_recording_gains_one_and_a_loop() {
    let sample = Sample::new("game", encode(&words(&sine(440.0, 22_050, 9000)), None), 22_050);
    let bank = Item::new("game", Content::Sample(vec![sample])).into_bank().unwrap();
    let original = Original::of(&bank, 0).unwrap();
    assert!((original.detect_root(&original.settings()).unwrap().key - 69.0).abs() < 0.02);
    let bank = edited(&bank, |settings| original.find_loop(&settings).unwrap());
    assert!(bank.samples[0].loop_start().is_some() && bank.recorded_audio(0).is_some());
    assert_in_tune(&bank, 0, 60, 69.0);
}

#[test]
fn settings_that_make_no_sense_do_no_harm() {
    let bank = stereo_a4();
    for (start, end, from, to) in
        [(9999, 0, 50, 10), (5000, 10, 100, usize::MAX), (usize::MAX, usize::MAX, 5998, 6000)]
    {
        let looped = Some(Loop::forward(from, to));
        let wild = edited(&bank, |old| ImportSettings {
            start,
            end: Some(end),
            looped,
            crossfade: usize::MAX,
            ..old
        });
        assert!(wild.samples[0].frames() > 0);
    }
    let zero = ImportSettings { rate_hz: Some(0), ..ImportSettings::default() };
    assert_refused(
        Original::of(&bank, 0).unwrap().reencode(&bank, 0, &zero, None, &Progress::default()),
        "rate must",
    );
}

/// Program 0 is dull and program 1 is bright.
fn dull_and_bright() -> Bank {
    let made = |harmonics: &[f64]| {
        imported(
            Audio::new(44_100, vec![tone(440.0, 44_100, 20_000, harmonics)]),
            &Options::default(),
        )
        .bank
    };
    let mut bank = made(&[0.5]);
    assert!(bank.merge_program(&made(&[0.04; 20]), 0, 1).unwrap());
    bank
}

#[test]
fn merged_programs_keep_their_sound_and_recordings_and_share_samples() {
    let (mut bank, other) = (dull_and_bright(), stereo_a4());
    bank.merge_program(&other, 0, 5).unwrap();
    let samples = bank.samples.len();
    bank.merge_program(&other, 0, 6).unwrap();
    assert_eq!((bank.samples.len(), bank.free_program(false)), (samples, Some(2)));
    assert_in_tune(&bank, 6, 100, 100.0);
    assert_eq!(bank.recorded_audio(samples - 1), other.recorded_audio(0));
    assert_ne!(bank.recorded_audio(0), bank.recorded_audio(2));

    // The first of a family holds the recording, and hands it on when it goes.
    bank.programs.retain(|&number, _| number == 5);
    bank.programs.get_mut(&5).unwrap().tones.remove(0);
    bank.drop_unused_samples();
    assert_eq!((bank.samples.len(), bank.recorded_audio(0)), (1, other.recorded_audio(0)));
    assert_in_tune(&bank, 5, 100, 100.0);
}

#[test]
fn a_fit_lowers_the_rate_that_is_missed_least() {
    let bank = dull_and_bright();
    let most = bank.ram_bytes() / 2;
    let fitted = fit(&bank, None, most, &Progress::default()).unwrap();
    assert!((most * 9 / 10..=most).contains(&fitted.bank.ram_bytes()));
    let rate_hz =
        |program| sample_of(&fitted.bank, &tones(&fitted.bank, program, 69, 100)[0]).rate_hz;
    assert!(rate_hz(1) > 20_000 && rate_hz(1) > rate_hz(0), "{} {}", rate_hz(0), rate_hz(1));
    assert_in_tune(&fitted.bank, 0, 69, 69.0);
    assert_noted(&fitted.notes, "was lowered");

    let chosen = fit(&bank, Some(&[1]), bank.ram_bytes(), &Progress::default()).unwrap();
    assert!(Arc::ptr_eq(&chosen.bank.samples[0], &bank.samples[2]));
    assert_noted(&chosen.notes, "not chosen: 0 made");
    assert_refused(fit(&bank, None, 1024, &Progress::default()), "choose fewer programs");
}

#[test]
fn a_fit_says_when_it_had_no_recording() {
    let mut bank = dull_and_bright();
    bank.samples.iter_mut().for_each(|sample| Arc::make_mut(sample).recording = None);
    let fitted = fit(&bank, None, bank.ram_bytes() * 4 / 5, &Progress::default()).unwrap();
    assert_noted(&fitted.notes, "encoded a second time");
    assert!(fitted.bank.samples.iter().any(|sample| Arc::ptr_eq(sample, &bank.samples[2])));
    assert_in_tune(&fitted.bank, 0, 69, 69.0);
}
