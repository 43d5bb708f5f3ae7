use std::f64::consts::TAU;

use rayon::prelude::*;
use realfft::RealFftPlanner;
use spume_bank::Sound;
use spume_factory::key_hz;

use crate::player::{BANK, RATE, pitched, play};

/// Past the scoop or the twang that a note begins with.
const ONSET_FRAMES: usize = 5000;

/// The mean error of the first three harmonics, weighted by their power.
fn error_cents(planner: &mut RealFftPlanner<f64>, program: u8, key: u8, velocity: u8) -> f64 {
    let hz = key_hz(key.into());
    let frames = if hz < 130.0 { 1 << 16 } else { 1 << 15 };
    let [left, right] = play(program, key, velocity, ONSET_FRAMES + frames);
    // A stereo pair is detuned both ways. Adding their powers keeps their beating out of this.
    let mut power = vec![0.0; frames / 2 + 1];
    let fft = planner.plan_fft_forward(frames);
    for side in if left == right { vec![left] } else { vec![left, right] } {
        let hann =
            |(i, &x): (usize, &i16)| f64::from(x) * (1.0 - (TAU * i as f64 / frames as f64).cos());
        let mut windowed: Vec<f64> = side[ONSET_FRAMES..].iter().enumerate().map(hann).collect();
        let mut lines = fft.make_output_vec();
        fft.process(&mut windowed, &mut lines).unwrap();
        power.iter_mut().zip(lines).for_each(|(power, line)| *power += line.norm_sqr());
    }
    let (mut weight, mut sum) = (0.0, 0.0);
    for (line, power) in power.iter().enumerate() {
        let line_hz = (line * RATE) as f64 / frames as f64;
        let harmonic_hz = (line_hz / hz).round().clamp(1.0, 3.0) * hz;
        if (line_hz - harmonic_hz).abs() < (0.04 * harmonic_hz).max(4.0) {
            weight += power;
            sum += power * line_hz / harmonic_hz;
        }
    }
    let share = weight / power.iter().sum::<f64>();
    if share > 0.005 { 1200.0 * (sum / weight).log2() } else { f64::INFINITY }
}

#[test]
fn every_key_of_each_range_and_an_octave_beyond_is_within_5_cents() {
    let mut notes = Vec::new();
    for (number, [low, high]) in pitched() {
        let layered = BANK.programs[&number].tones.iter().any(|tone| tone.velocities.high < 127);
        for key in (low - 12).max(21)..=high + 12 {
            notes.extend(
                [(number, key, 127)].into_iter().chain(layered.then_some((number, key, 50))),
            );
        }
    }
    let measure = |planner: &mut _, &(number, key, velocity): &(u8, u8, u8)| {
        (&BANK.programs[&number].name, key, error_cents(planner, number, key, velocity))
    };
    let mut errors: Vec<_> = notes.par_iter().map_init(RealFftPlanner::new, measure).collect();
    let worst = errors.iter().max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()));
    let mean = errors.iter().map(|error| error.2.abs()).sum::<f64>() / errors.len() as f64;
    println!("{} notes, {mean:.2} cents on average, at worst {worst:.1?}", errors.len());
    errors.retain(|error| error.2.abs() > 5.0);
    assert!(errors.is_empty(), "{errors:.1?}");
}

#[test]
fn no_key_of_a_pitched_program_meets_the_pitch_limit() {
    for (number, _) in pitched() {
        let program = &BANK.programs[&number];
        for tone in program.tones.iter().filter(|tone| matches!(tone.sound, Sound::Sample(_))) {
            let octaves = (f64::from(tone.keys.high) - tone.tuning.unity_key()) / 12.0;
            assert!(octaves < 2.0, "{}", program.name);
        }
    }
}
