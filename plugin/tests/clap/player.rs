//! Random playing and automation.

#![allow(dead_code, reason = "each test program uses a part")]

use fastrand::Rng;
use spume_host::{Event, Note, Param, Plugin};

/// Events that a host might send. It remembers what is held, as a player does.
pub struct Player {
    rng: Rng,
    params: Vec<Param>,
    held: Vec<Note>,
}

impl Player {
    pub fn new(plugin: &mut Plugin, rng: Rng) -> Self {
        Self { rng, params: plugin.params().unwrap(), held: Vec::new() }
    }

    pub fn event(&mut self) -> Event {
        let rng = &mut self.rng;
        let (channel, data) = (rng.u8(..16), [rng.u8(..128), rng.u8(..128)]);
        let midi = |status: u8, first| Event::Midi([status | channel, first, data[1]]);
        let key = if rng.bool() { data[0] } else { rng.u8(48..72) };
        let fresh = Note { channel: channel.into(), key: key.into(), id: rng.i32(-1..99) };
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
            13 => midi(rng.choice([0xA0, 0xC0, 0xD0, 0xE0]).unwrap(), data[0] >> rng.u8(..6)),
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

    /// Lets go of every key and pedal, with everything turned up so that a stuck note is heard.
    pub fn release(&mut self, plugin: &mut Plugin) -> Vec<(usize, Event)> {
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
