//! Signals and files made for the tests.

use std::f64::consts::TAU;

use spume_import::{Audio, Imported, Instruments, Options, Progress};

pub fn key_hz(key: f64) -> f64 {
    440.0 * ((key - 69.0) / 12.0).exp2()
}

/// Harmonics with these amplitudes, as far as the rate holds them.
pub fn tone(hz: f64, rate_hz: u32, frames: usize, harmonics: &[f64]) -> Vec<f32> {
    let sample = |n: usize| {
        let held =
            (1..).map(f64::from).zip(harmonics).filter(|(h, _)| h * hz < 0.45 * f64::from(rate_hz));
        held.map(|(h, level)| level * (TAU * h * hz * n as f64 / f64::from(rate_hz) + h * h).sin())
            .sum::<f64>() as f32
    };
    (0..frames).map(sample).collect()
}

pub fn sine(hz: f64, rate_hz: u32, frames: usize) -> Vec<f32> {
    tone(hz, rate_hz, frames, &[0.5])
}

pub fn noise(frames: usize, mut seed: u32) -> Vec<f32> {
    let next = |_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 17) as f32 / 32_768.0 - 0.5
    };
    (0..frames).map(next).collect()
}

pub fn words(pcm: &[f32]) -> Vec<i16> {
    pcm.iter().map(|x| (x * 32_768.0).round() as i16).collect()
}

pub fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&id[..], &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub fn bytes16(words: &[i16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `format` is 1 for integers and 3 for floats.
pub fn wav_of(
    format: i16,
    bits: i16,
    channels: i16,
    rate_hz: u32,
    data: &[u8],
    more: &[u8],
) -> Vec<u8> {
    let frame = channels * bits / 8;
    let rates = [rate_hz, rate_hz * frame as u32].map(u32::to_le_bytes).concat();
    let fmt = [bytes16(&[format, channels]), rates, bytes16(&[frame, bits])].concat();
    chunk(b"RIFF", &[b"WAVE", &chunk(b"fmt ", &fmt)[..], &chunk(b"data", data), more].concat())
}

pub fn wav(pcm: &[f32], rate_hz: u32, more: &[u8]) -> Vec<u8> {
    wav_of(1, 16, 1, rate_hz, &bytes16(&words(pcm)), more)
}

/// The loop's last frame is inside it.
pub fn smpl(key: u32, fraction: u32, first_and_last: Option<(u32, u32)>) -> Vec<u8> {
    let mut fields = vec![0, 0, 0, key, fraction, 0, 0, first_and_last.is_some().into(), 0];
    fields.extend(first_and_last.into_iter().flat_map(|(first, last)| [0, 0, first, last, 0, 0]));
    chunk(b"smpl", &fields.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

pub fn imported(audio: Audio, options: &Options) -> Imported {
    Instruments::from_audio("made", audio, options).unwrap().encode(&Progress::default()).unwrap()
}

#[track_caller]
pub fn assert_noted(notes: &[String], words: &str) {
    assert!(notes.iter().any(|note| note.contains(words)), "no {words:?} in {notes:#?}");
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, spume_import::Error>, words: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.contains(words), "no {words:?} in {message:?}");
}
