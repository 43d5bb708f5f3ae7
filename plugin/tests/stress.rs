//! Random playing through the real CLAP wrapper, while the main thread saves, restores and swaps
//! banks. An allocation in a callback aborts it. It is a program of its own, since it weighs the
//! process. `SPUME_STRESS_MINUTES=60` plays an hour, and `SPUME_STRESS_SEED` varies it.

#[path = "clap/rig.rs"]
mod rig;

use std::thread;
use std::time::Duration;

use fastrand::Rng;
use rig::*;
use spume_bank::{Bank, Content, Item, Sample};
use spume_host::state::{state_of, stored};
use spume_host::{Event, Note, Param, Plugin, Processor};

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

/// Events that a host might send. It remembers what is held, as a player does.
struct Player {
    rng: Rng,
    params: Vec<Param>,
    held: Vec<Note>,
}

impl Player {
    fn event(&mut self) -> Event {
        let rng = &mut self.rng;
        let (channel, data) = (rng.u8(..16), [rng.u8(..128), rng.u8(..128)]);
        let midi = |status: u8, first| Event::Midi([status | channel, first, data[1]]);
        let fresh = Note { channel: channel.into(), key: data[0].into(), id: rng.i32(-1..99) };
        let old = rng.choice(0..self.held.len());
        let note = old.map_or(fresh, |index| self.held[index]);
        match rng.u8(..20) {
            0..5 => {
                // Half of them strike a key that is already down.
                let note = if rng.bool() { note } else { fresh };
                self.held.push(note);
                Event::NoteOn(note, rng.f64())
            }
            5..10 => Event::NoteOff(old.map_or(fresh, |index| self.held.swap_remove(index))),
            10 => midi(0xB0, data[0]),
            11 | 12 => midi(0xB0, rng.choice([1, 6, 7, 10, 11, 64, 66, 91, 100, 101]).unwrap()),
            13 => midi(rng.choice([0xA0, 0xC0, 0xD0, 0xE0]).unwrap(), data[0]),
            14 => Event::Tuning(note, rng.f64() * 240.0 - 120.0),
            15 => {
                if rng.bool() {
                    Event::Volume(note, rng.f64() * 4.0)
                } else {
                    Event::Choke(note)
                }
            }
            _ => {
                let Param { id, max, default, .. } = *rng.choice(&self.params).unwrap();
                let anywhere = rng.f64() * max;
                Event::Param {
                    id,
                    value: rng.choice([0.0, max, default, default, anywhere]).unwrap(),
                }
            }
        }
    }

    fn play(&mut self, processor: &mut Processor, mut frames_left: usize) {
        while frames_left > 0 {
            let most = self.rng.choice([4, 64, 300, MAX_FRAMES]).unwrap();
            let frames = self.rng.usize(1..=most).min(frames_left);
            let count = if self.rng.u16(..500) == 0 { 200 } else { self.rng.usize(..3) };
            let mut times: Vec<usize> = (0..count).map(|_| self.rng.usize(..frames)).collect();
            times.sort();
            for channel in &mut processor.input {
                channel[..frames].fill_with(|| self.rng.f32() * 2.0 - 1.0);
            }
            processor.process(frames, times.into_iter().map(|time| (time, self.event()))).unwrap();
            assert!(processor.output.iter().flat_map(|all| &all[..frames]).all(|x| x.is_finite()));
            frames_left -= frames;
        }
    }

    /// Lets go of every key and pedal, with everything turned up so that a stuck note is heard.
    fn release(&mut self, plugin: &mut Plugin) -> Vec<(usize, Event)> {
        let defaults =
            self.params.iter().map(|param| Event::Param { id: param.id, value: param.default });
        let mut events: Vec<Event> = defaults.collect();
        events.extend(plugin.typed("Release", "-31").ok());
        for channel in 0..16 {
            let controllers = [(64, 0), (66, 0), (7, 127), (11, 127)];
            events.extend(
                controllers.map(|(number, value)| Event::Midi([0xB0 | channel, number, value])),
            );
        }
        events.extend(self.held.drain(..).map(Event::NoteOff));
        events.into_iter().map(|event| (0, event)).collect()
    }
}

/// Gives how many times it restored a state.
fn round(plugin: &mut Plugin, player: &mut Player, states: &[Vec<u8>], rng: &mut Rng) -> usize {
    let rate_hz = rng.choice(RATES_HZ).unwrap();
    let mut processor = plugin.activate(rate_hz, MAX_FRAMES).unwrap();
    let mut restores = 0;
    thread::scope(|scope| {
        let audio = scope.spawn(|| player.play(&mut processor, ROUND_SECONDS * rate_hz as usize));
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
        for bank in [stored(&sine_bank()), stored(&big_bank(&mut rng)), "damaged".into()] {
            json["fields"]["bank"] = bank.into();
            states.push(state_of(&json));
        }
        let mut player = Player { rng: rng.fork(), params: plugin.params().unwrap(), held: vec![] };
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
