//! What the chip makes of a bank's tones.

use std::f64::consts::TAU;
use std::sync::Arc;

use spume_bank::{Bank, Sample, Sound, Tone};
use spume_spu::{Adsr, PITCH_LIMIT, Spu};

use crate::made::key_hz;

pub fn tones(bank: &Bank, program: u8, key: u8, velocity: u8) -> Vec<Tone> {
    let tones = bank.programs[&program].tones.iter().copied();
    tones.filter(|tone| tone.keys.contains(key) && tone.velocities.contains(velocity)).collect()
}

pub fn sample_of<'a>(bank: &'a Bank, tone: &Tone) -> &'a Sample {
    let Sound::Sample(index) = tone.sound else { panic!("{tone:?} plays no sample") };
    &bank.samples[index]
}

pub fn pitch(tone: &Tone, key: u8) -> f64 {
    4096.0 * ((f64::from(key) - tone.tuning.unity_key()) / 12.0).exp2()
}

pub fn play_sample(sample: &Sample, pitch: u16, frames: usize) -> Vec<f64> {
    let mut spu = Spu::new();
    let voice = &mut spu.voices[0];
    (voice.pitch, voice.adsr, voice.wave) = (pitch, Adsr::GATE, Some(Arc::new(sample.wave())));
    voice.volume[0].write(0x3FFF);
    voice.key_on();
    spu.main_volume[0].write(0x3FFF);
    let (mut left, mut right) = (vec![0; frames], vec![0; frames]);
    spu.render(None, [&mut left, &mut right]);
    left.into_iter().map(|x| f64::from(x) / 32_768.0).collect()
}

/// The first tone on `key`, at full level.
#[track_caller]
pub fn play(bank: &Bank, program: u8, key: u8, frames: usize) -> Vec<f64> {
    let tone = tones(bank, program, key, 100)[0];
    let pitch = pitch(&tone, key).round();
    assert!(pitch <= PITCH_LIMIT.into(), "key {key} is above the pitch limit");
    play_sample(sample_of(bank, &tone), pitch as u16, frames)
}

/// The frequency of a sine, by its upward crossings.
pub fn sine_hz(pcm: &[f64]) -> f64 {
    let crossings: Vec<f64> = (1500..pcm.len())
        .filter(|&n| pcm[n - 1] < 0.0 && pcm[n] >= 0.0)
        .map(|n| n as f64 - pcm[n] / (pcm[n] - pcm[n - 1]))
        .collect();
    44_100.0 * (crossings.len() - 1) as f64 / (crossings[crossings.len() - 1] - crossings[0])
}

/// That `key` plays a sine at the pitch of `sounding_key`.
#[track_caller]
pub fn assert_in_tune(bank: &Bank, program: u8, key: u8, sounding_key: f64) {
    let cents = 1200.0 * (sine_hz(&play(bank, program, key, 8000)) / key_hz(sounding_key)).log2();
    assert!(cents.abs() < 3.0, "key {key} is {cents:.1} cents out");
}

/// The largest departure from a steady sine. A click shows in full.
pub fn worst_kink(pcm: &[f64], hz: f64) -> f64 {
    let twice_cosine = 2.0 * (TAU * hz / 44_100.0).cos();
    pcm[1500..].windows(3).map(|x| (x[0] + x[2] - twice_cosine * x[1]).abs()).fold(0.0, f64::max)
}

pub fn rms(pcm: &[f64]) -> f64 {
    (pcm.iter().map(|x| x * x).sum::<f64>() / pcm.len() as f64).sqrt()
}
