//! One recording as an instrument.

use spume_bank::{Loop, Root};
use spume_import::{Audio, Instruments, Looping, Options, Progress, samples};

use crate::made::{assert_noted, assert_refused, imported, key_hz, noise, sine, tone, words};
use crate::played::{assert_in_tune, play, rms, sine_hz, tones, worst_kink};

/// ADPCM's own noise on these sines reaches 0.002. A slip of one frame, or a block coded with
/// filter 0, gives 0.03.
const NO_CLICK: f64 = 0.005;

fn mono(rate_hz: u32, pcm: Vec<f32>) -> Audio {
    Audio::new(rate_hz, vec![pcm])
}

#[test]
fn a_loop_off_the_grid_is_in_tune_on_every_key_and_never_clicks() {
    for (rate_hz, frames, periods, start) in [
        (44_100, 100, 1, 0),
        (48_000, 1091, 10, 333),
        (22_050, 13, 1, 40),
        (96_000, 30_011, 137, 5),
        (32_000, 280, 4, 17),
    ] {
        let hz = f64::from(rate_hz) * f64::from(periods) / frames as f64;
        let audio = Audio {
            looped: Some(Loop::forward(start, start + frames)),
            ..mono(rate_hz, sine(hz, rate_hz, start + frames))
        };
        let bank = imported(audio, &Options::default()).bank;
        assert!(bank.samples[0].root.unwrap().guessed);
        for key in [60, 69, 88, 96, 108] {
            assert_in_tune(&bank, 0, key, key.into());
        }
        let played = play(&bank, 0, 69, 60_000);
        let kink = worst_kink(&played, sine_hz(&played));
        assert!(kink < NO_CLICK, "{frames} frames at {rate_hz}: {kink}");
    }
}

#[test]
fn a_stated_loop_that_clicks_is_mended() {
    // With no audio on either side of the loop, the jump can be mended but not the change of slope.
    for (start, most) in [(0, 0.03), (2000, NO_CLICK)] {
        let audio = Audio {
            looped: Some(Loop::forward(start, start + 5030)),
            ..mono(44_100, sine(441.0, 44_100, start + 5030))
        };
        let kink = |crossfade_s| {
            let options = Options { crossfade_s, root_key: Some(69.0), ..Options::default() };
            worst_kink(&play(&imported(audio.clone(), &options).bank, 0, 69, 30_000), 441.0)
        };
        assert!(kink(Some(0.0)) > 0.1 && kink(None) < most, "{} {}", kink(Some(0.0)), kink(None));
    }
}

#[test]
fn a_found_loop_holds_the_note() {
    let swell = |(n, x): (usize, f32)| {
        x * (n as f32 / 2000.0).min(1.0) * ((40_000 - n) as f32 / 8000.0).min(1.0)
    };
    let pcm = sine(key_hz(57.3), 44_100, 40_000).into_iter().enumerate().map(swell).collect();
    let bank =
        imported(mono(44_100, pcm), &Options { looping: Looping::Find, ..Options::default() }).bank;
    let played = play(&bank, 0, 57, 100_000);
    assert!((sine_hz(&played) - 220.0).abs() < 0.2);
    assert!(worst_kink(&played, 220.0) < NO_CLICK);
    assert!(played[4000..].chunks_exact(2005).all(|part| (rms(part) / 0.353 - 1.0).abs() < 0.03));
}

#[test]
fn an_alternating_loop_runs_both_ways() {
    let ramp = (0..141).map(|n| n as f32 / 200.0).collect();
    let audio = Audio {
        looped: Some(Loop { start: 0, end: 141, alternating: true }),
        ..mono(44_100, ramp)
    };
    let sample = &samples("", audio, &Options::default(), &Progress::default()).unwrap().0[0];
    assert_eq!(sample.frames() - sample.loop_start().unwrap(), 280);
    assert!(sample.decode().windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 600));
}

#[test]
fn a_lone_sample_keeps_its_rate_and_is_not_filtered() {
    let pcm = noise(5000, 1);
    let made = samples("", mono(96_000, pcm.clone()), &Options::default(), &Progress::default())
        .unwrap()
        .0;
    assert_eq!((made.len(), made[0].rate_hz), (1, 96_000));
    assert_eq!(made[0].adpcm, spume_import::encode(&words(&pcm), None));
}

#[test]
fn a_lone_sample_can_be_fitted() {
    let fitted = |bytes| {
        let options = Options { fit_bytes: Some(bytes), ..Options::default() };
        samples("", mono(44_100, noise(9000, 1)), &options, &Progress::default())
    };
    let (made, notes) = fitted(2048).unwrap();
    assert!((1950..=2048).contains(&made[0].adpcm.len()));
    assert_noted(&notes, "lowered");
    assert_refused(fitted(100), "does not fit");
}

#[test]
fn a_lower_rate_keeps_the_pitch_and_lets_no_treble_fold_back() {
    let options = Options { rate_hz: Some(8000), root_key: Some(69.0), ..Options::default() };
    let bank = imported(mono(44_100, sine(440.0, 44_100, 20_000)), &options).bank;
    assert_eq!(bank.samples[0].rate_hz, 8000);
    assert_in_tune(&bank, 0, 69, 69.0);
    let bank = imported(mono(44_100, sine(4500.0, 44_100, 20_000)), &options).bank;
    assert!(rms(&play(&bank, 0, 69, 15_000)[1000..]) < 0.0005);
}

#[test]
fn trimming_and_normalising() {
    let pcm = [vec![0.0; 4410], tone(440.0, 44_100, 4410, &[0.01]), vec![0.0; 4410]].concat();
    let made = |options| imported(mono(44_100, pcm.clone()), &options).bank.samples[0].decode();
    let loud = made(Options { trim_silence: true, normalise: true, ..Options::default() });
    assert!((4410..4500).contains(&loud.len()) && loud.iter().any(|&x| x > 32_000));
    let part = made(Options { start_s: Some(0.1), end_s: Some(0.15), ..Options::default() });
    assert!((2205..2290).contains(&part.len()) && (310..350).contains(part.iter().max().unwrap()));
    let nothing = Options { start_s: Some(0.4), ..Options::default() };
    assert_refused(Instruments::from_audio("", mono(44_100, pcm), &nothing), "leave nothing");
}

#[test]
fn stereo_becomes_mono_unless_it_is_asked_for_or_would_cancel() {
    let left = sine(440.0, 44_100, 9000);
    let stereo =
        |gain: f32| Audio::new(44_100, vec![left.clone(), left.iter().map(|x| x * gain).collect()]);
    let pans = |audio, pair| {
        let bank = imported(audio, &Options { pair, ..Options::default() }).bank;
        tones(&bank, 0, 69, 100).iter().map(|tone| tone.pan).collect::<Vec<_>>()
    };
    assert_eq!(pans(stereo(0.5), None), [64]);
    assert_eq!(pans(stereo(0.5), Some(true)), [0, 127]);
    assert_eq!(pans(stereo(-1.0), None), [0, 127]);
}

#[test]
fn silent_tiny_and_overloud_audio_give_a_bank() {
    let find = Options {
        looping: Looping::Find,
        normalise: true,
        trim_silence: true,
        emphasis: 1.0,
        ..Options::default()
    };
    let whole = Options {
        looping: Looping::Whole,
        rate_hz: Some(200),
        crossfade_s: Some(9.0),
        ..Options::default()
    };
    for options in [Options::default(), find, whole] {
        for pcm in [
            vec![0.0; 3000],
            vec![0.5],
            vec![0.5, -0.5],
            noise(3, 1),
            noise(40, 1),
            vec![0.25; 500],
        ] {
            let bank = imported(mono(44_100, pcm), &options).bank;
            assert!(bank.recorded_audio(0).is_some() && bank.samples[0].frames() >= 56);
        }
    }
    assert_noted(&imported(mono(8000, vec![0.0; 9]), &Options::default()).notes, "silent");
    assert_refused(
        Instruments::from_audio("", mono(8000, vec![]), &Options::default()),
        "no audio",
    );

    let loud = imported(mono(44_100, tone(440.0, 44_100, 9000, &[7.0])), &Options::default());
    assert_noted(&loud.notes, "over full scale");
    assert!(worst_kink(&play(&loud.bank, 0, 69, 8000), 440.0) < 0.02);
}

#[test]
fn a_stated_root_is_believed() {
    let bank = imported(
        Audio { root_key: Some(60.0), ..mono(44_100, sine(440.0, 44_100, 9000)) },
        &Options::default(),
    )
    .bank;
    assert_eq!(bank.samples[0].root, Some(Root { key: 60.0, guessed: false }));
    assert_in_tune(&bank, 0, 60, 69.0);
}

#[test]
fn audio_too_long_for_a_bank_is_refused_before_it_is_encoded() {
    let options = Options { rate_hz: Some(176_000), root_key: Some(60.0), ..Options::default() };
    let result = samples("", mono(1000, noise(400_000, 1)), &options, &Progress::default());
    assert_refused(result, "a bank holds 32 MB");
}
