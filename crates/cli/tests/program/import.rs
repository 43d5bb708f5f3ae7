//! `convert` where it encodes or resamples.

use std::f64::consts::TAU;
use std::io::Cursor;

use spume_bank::wav::{self, Sampler};

use crate::made::{self, one_shot, sector, usual_vh_and_vb};
use crate::shell::Shell;

/// 441 Hz at 22.05 kHz, looping over its last 1400 frames.
fn sine_wav() -> Vec<u8> {
    let pcm = (0..2800).map(|n| (12_000.0 * (TAU * f64::from(n) / 50.0).sin()) as i16).collect();
    let sampler = Sampler { root_key: 69.0, loop_frames: Some(1400..2800) };
    let mut file = Cursor::new(Vec::new());
    wav::write(&mut file, 22_050, &[pcm], Some(&sampler)).unwrap();
    file.into_inner()
}

/// The frames and the rising zero crossings of a WAV's loop.
fn loop_of(shell: &Shell, name: &str) -> (usize, usize) {
    let wav = shell.wav(name);
    let [first, last] = wav.looped.unwrap().map(|frame| frame as usize);
    let twice = wav.samples[first..=last].repeat(2);
    let steepest = 12_000.0 * TAU * 441.0 / f64::from(wav.rate);
    assert!(twice.windows(2).all(|pair| f64::from(pair[0].abs_diff(pair[1])) < 1.1 * steepest));
    let once = &twice[..=last - first + 1];
    (last + 1 - first, once.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count())
}

#[test]
fn a_recording_becomes_a_vag_and_comes_back_at_any_rate_with_its_loop() {
    let shell = Shell::with(&[("in.wav", &sine_wav())]);
    assert!(shell.spume(&["convert", "in.wav", "a.vag"])[1].contains("no root key"));
    shell.spume(&["convert", "a.vag", "same.wav"]);
    assert_eq!(loop_of(&shell, "same.wav"), (1400, 28));
    assert_eq!(shell.spume(&["convert", "a.vag", "double.wav", "--rate", "44100"]), ["", ""]);
    assert_eq!(loop_of(&shell, "double.wav"), (2800, 28));
    assert!(
        shell.spume(&["convert", "a.vag", "half.vag", "--rate", "11025"])[1]
            .contains("encoded again")
    );
    shell.spume(&["convert", "half.vag", "half.wav"]);
    assert_eq!(loop_of(&shell, "half.wav"), (700, 28));
}

#[test]
fn a_root_or_the_same_rate_leaves_the_adpcm_alone() {
    let body = one_shot(1, 9);
    let shell = Shell::with(&[("a.vag", &made::vag(&body))]);
    shell.spume(&["convert", "a.vag", "a.vh", "--root", "A4", "--rate", "22050"]);
    assert_eq!(shell.read("a.vb"), body);
    assert!(shell.spume(&["info", "a.vh", "--item", "0"])[0].contains("centre 81, shift 0"));
}

#[test]
fn a_stream_is_encoded_for_a_voice() {
    let shell = Shell::with(&[("a.xa", &sector(1, [1, 0, 0x64, 1]))]);
    shell.spume(&["convert", "a.xa", "a.vag"]);
    let item = &shell.items("a.vag")[0];
    assert!(item["channels"] == 2 && item["rate"] == 37_800);
}

#[test]
fn a_lone_vb_becomes_a_program_for_each_sample_and_a_bank_keeps_chosen_programs() {
    let [vh, vb] = usual_vh_and_vb(7, 1);
    let shell = Shell::with(&[("lone.vb", &vb), ("whole.vab", &[vh, vb.clone()].concat())]);
    shell.spume(&["convert", "lone.vb", "a.spume"]);
    assert_eq!(shell.items("a.spume")[0]["programs"], 3);
    shell.spume(&["convert", "whole.vab", "b.vab", "--programs", "2"]);
    assert_eq!(shell.items("b.vab")[0]["programs"], 1);
    assert!(
        shell
            .refusal(&["convert", "whole.vab", "c.vab", "--rate", "8000"])
            .contains("a bank takes only")
    );
}

#[test]
fn a_folders_own_recordings_are_never_replaced() {
    let shell = Shell::with(&[("a.wav", &sine_wav())]);
    let message = shell.refusal(&["convert", ".", "a.wav"]);
    assert!(message.contains("this is an input"), "{message}");
}
