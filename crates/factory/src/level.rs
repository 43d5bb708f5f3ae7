//! Sets each tone's volume by playing it on the chip and measuring its loudness.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ebur128::{EbuR128, Mode};
use spume_bank::Sample;
use spume_spu::{Adsr, RATE_HZ, Spu};

use crate::units::{gain, ratio};

/// One note at full velocity and volume, before the instrument's own level. It is about the most
/// that a struck sound can reach with its peak at full scale.
const NOTE_LUFS: f64 = -12.0;
/// Long enough for the slowest attack.
const HELD_FRAMES: usize = RATE_HZ as usize * 2;
const FULL_VOLUME: u16 = 0x3FFF;
const UNITY_PITCH: f64 = 4096.0;

/// The loudest 400 ms of a stereo sound, by ITU-R BS.1770.
pub fn loudness_lufs([left, right]: [&[i16]; 2]) -> Result<f64> {
    let mut meter = EbuR128::new(2, RATE_HZ, Mode::M)?;
    let hop = RATE_HZ as usize / 10;
    let mut loudest = f64::NEG_INFINITY;
    for (left, right) in left.chunks(hop).zip(right.chunks(hop)) {
        meter.add_frames_planar_i16(&[left, right])?;
        loudest = loudest.max(meter.loudness_momentary()?);
    }
    Ok(loudest)
}

/// The volume at which `sample`, played `semitones` above 44.1 kHz, is `level_db` above the rest.
pub fn of_sample(sample: &Sample, semitones: f64, adsr: Adsr, level_db: f64) -> Result<u8> {
    let mut spu = Spu::new();
    spu.voices[0].wave = Some(Arc::new(sample.wave()));
    spu.voices[0].pitch = (UNITY_PITCH * ratio(semitones * 100.0)).round() as u16;
    volume(spu, adsr, level_db)
}

pub fn of_noise(clock: u8, adsr: Adsr, level_db: f64) -> Result<u8> {
    let mut spu = Spu::new();
    spu.voices[0].noise = true;
    spu.noise_clock = clock;
    volume(spu, adsr, level_db)
}

fn volume(mut spu: Spu, adsr: Adsr, level_db: f64) -> Result<u8> {
    for volume in spu.voices[0].volume.iter_mut().chain(&mut spu.main_volume) {
        volume.write(FULL_VOLUME);
    }
    spu.voices[0].adsr = adsr;
    spu.voices[0].key_on();
    let [mut left, mut right] = [vec![0; HELD_FRAMES], vec![0; HELD_FRAMES]];
    spu.render(None, [&mut left, &mut right]);
    let wanted_db = NOTE_LUFS + level_db - loudness_lufs([&left, &right])?;
    ensure!(wanted_db < 0.5, "it is {wanted_db:.1} dB too quiet at full volume");
    // The driver squares a tone's volume.
    Ok((127.0 * gain(wanted_db.min(0.0)).sqrt()).round() as u8)
}
