//! Random playing through the real CLAP wrapper, while the main thread saves, restores and swaps
//! banks. An allocation in a callback aborts it. It is a program of its own, since it weighs the
//! process. `SPUME_STRESS_MINUTES=60` plays an hour, and `SPUME_STRESS_SEED` varies it.

#[path = "clap/player.rs"]
mod player;
#[path = "clap/rig.rs"]
mod rig;

use std::thread;
use std::time::Duration;

use fastrand::Rng;
use player::Player;
use rig::*;
use spume_bank::{Bank, Content, Item, Sample};
use spume_host::state::{state_of, stored};
use spume_host::{Plugin, Processor};

const RATES_HZ: [u32; 7] = [22050, 32000, 44100, 48000, 88200, 96000, 192000];
const MAX_FRAMES: usize = 2048;
const ROUND_SECONDS: usize = 5;
/// One leaked copy of [`big_bank`] is 2 MB, and there are dozens of swaps in a round.
const MAX_GROWTH_BYTES: usize = 16 << 20;

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Looped noise, the size of the console's memory.
fn big_bank(rng: &mut Rng) -> Bank {
    let mut bank = Bank::new("Noise");
    for program in 0..8 {
        let mut adpcm = vec![0; 1 << 16];
        rng.fill(&mut adpcm);
        adpcm.chunks_mut(16).for_each(|block| block[1] = 0);
        adpcm[(1 << 16) - 15] = 3;
        let content = Content::Sample(vec![Sample::new("Noise", adpcm, 22050)]);
        bank.add_as_program(program, Item::new("Noise", content)).unwrap();
    }
    bank
}

fn play(processor: &mut Processor, player: &mut Player, mut frames_left: usize, mut rng: Rng) {
    while frames_left > 0 {
        let most = rng.choice([4, 64, 300, MAX_FRAMES]).unwrap();
        let frames = rng.usize(1..=most).min(frames_left);
        let count = if rng.u16(..500) == 0 { 200 } else { rng.usize(..3) };
        let mut times: Vec<usize> = (0..count).map(|_| rng.usize(..frames)).collect();
        times.sort();
        for channel in &mut processor.input {
            channel[..frames].fill_with(|| rng.f32() * 2.0 - 1.0);
        }
        match rng.u16(..4000) {
            0 => processor.reset(),
            1..40 => processor.set_tempo(rng.f64() * 999.0),
            _ => {}
        }
        processor.process(frames, times.into_iter().map(|time| (time, player.event()))).unwrap();
        assert!(processor.output.iter().flat_map(|all| &all[..frames]).all(|x| x.is_finite()));
        frames_left -= frames;
    }
}

/// Gives how many times it restored a state.
fn round(plugin: &mut Plugin, player: &mut Player, states: &[Vec<u8>], rng: &mut Rng) -> usize {
    let rate_hz = rng.choice(RATES_HZ).unwrap();
    let mut processor = plugin.activate(rate_hz, MAX_FRAMES).unwrap();
    let (frames, audio_rng) = (ROUND_SECONDS * rate_hz as usize, rng.fork());
    let mut restores = 0;
    thread::scope(|scope| {
        let audio = scope.spawn(|| play(&mut processor, player, frames, audio_rng));
        while !audio.is_finished() {
            let own = plugin.save().unwrap();
            plugin.load(rng.choice(states).filter(|_| rng.u8(..4) > 0).unwrap_or(&own)).unwrap();
            restores += 1;
            plugin.idle();
            thread::sleep(Duration::from_micros(rng.u64(..3000)));
        }
    });

    processor.render(1, &player.release(plugin), &[], &[1]).unwrap();
    let falls_silent = (0..30).any(|_| {
        let second = processor.render(rate_hz as usize, &[], &[], &[MAX_FRAMES]).unwrap();
        second.iter().all(|channel| peak(channel) == 0.0)
    });
    assert!(falls_silent, "it still sounds 30 s after the last key was let go");
    plugin.deactivate(processor);
    restores
}

#[test]
fn random_playing_leaves_no_nan_no_stuck_note_and_no_more_memory() {
    let mut rng = Rng::with_seed(setting("SPUME_STRESS_SEED", 1) as u64);
    let rounds = setting("SPUME_STRESS_MINUTES", 2) * 60 / ROUND_SECONDS;
    let resident_bytes = || memory_stats::memory_stats().unwrap().physical_mem;
    for (_, name) in library().plugins().unwrap() {
        let mut plugin = library().create(&name).unwrap();
        let mut json = plugin.saved_json().unwrap();
        let mut states = vec![state_of(&json)];
        let banks = [sine_bank(), varied_bank(), big_bank(&mut rng)];
        for bank in banks.iter().map(stored).chain(["damaged".into()]) {
            json["fields"]["bank"] = bank.into();
            states.push(state_of(&json));
        }
        let mut player = Player::new(&mut plugin, rng.fork());
        let mut restores = 0;
        let mut weights = Vec::new();
        for _ in 0..rounds {
            restores += round(&mut plugin, &mut player, &states, &mut rng);
            weights.push(resident_bytes());
        }
        let [early, late] = [&weights[..rounds / 3], &weights[rounds * 2 / 3..]]
            .map(|part| *part.iter().max().unwrap());
        println!(
            "{name}: {restores} restores; {} MB early on, {} MB at the end",
            early >> 20,
            late >> 20
        );
        assert!(restores >= rounds && late < early + MAX_GROWTH_BYTES);
    }
}
