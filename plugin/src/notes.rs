//! The host's note events, as the engine's.

use nice_plug::midi::{Channel, Key, VoiceID};
use nice_plug::prelude::NoteEvent;
use spume_engine::Event;

/// What Ardour gives every controller of a VST3 when it opens a project. No real one, n/127, is this.
const UNSET_CONTROLLER: f32 = 0.5;

/// The id last struck on each key of each part, since CLAP may address notes by id alone.
pub struct Notes(Box<[[Option<VoiceID>; 128]; 16]>);

impl Default for Notes {
    fn default() -> Self {
        Self(Box::new([[None; 128]; 16]))
    }
}

impl Notes {
    pub fn translate(&mut self, event: NoteEvent<()>, mut send: impl FnMut(Event)) {
        match event {
            NoteEvent::NoteOn {
                voice_id,
                channel,
                key: Key::Number(key @ 0..128),
                velocity,
                ..
            } => {
                let part = channel.number().unwrap_or(0) & 15;
                self.0[usize::from(part)][usize::from(key)] = Some(voice_id);
                // Only in MIDI bytes does a velocity of 0 end a note.
                send(Event::NoteOn { part, key, velocity: seven_bits(velocity).max(1) });
            }
            NoteEvent::NoteOff { voice_id, channel, key, .. } => {
                self.each(voice_id, channel, key, |part, key| send(Event::NoteOff { part, key }));
            }
            NoteEvent::Choke { voice_id, channel, key, .. } => {
                self.each(voice_id, channel, key, |part, key| send(Event::Choke { part, key }));
            }
            NoteEvent::PolyTuning { voice_id, channel, key, tuning: semitones, .. } => {
                self.each(voice_id, channel, key, |part, key| {
                    send(Event::NoteTuning { part, key, semitones })
                });
            }
            NoteEvent::PolyVolume { voice_id, channel, key, gain, .. } => {
                self.each(voice_id, channel, key, |part, key| {
                    send(Event::NoteGain { part, key, gain })
                });
            }
            NoteEvent::MidiCC { channel: part, cc: number, value, .. }
                if value != UNSET_CONTROLLER =>
            {
                send(Event::Controller { part, number, value: seven_bits(value) });
            }
            NoteEvent::MidiPitchBend { channel: part, value, .. } => {
                send(Event::Bend { part, value: (value.clamp(0.0, 1.0) * 16383.0).round() as u16 });
            }
            _ => {}
        }
    }

    /// Visits the part and key of each note that an event addresses.
    fn each(&self, id: VoiceID, channel: Channel, key: Key, mut visit: impl FnMut(u8, u8)) {
        // With both given the id is not asked, so that a host which muddles ids leaves no note stuck.
        if let (Channel::Number(part), Key::Number(key)) = (channel, key) {
            return visit(part, key);
        }
        let parts = (0..)
            .zip(self.0.iter())
            .filter(|(part, _)| channel.number().is_none_or(|n| n == *part));
        for (part, keys) in parts {
            for (number, struck) in (0..).zip(keys) {
                let has_id = struck.is_some_and(|struck| id.is_wildcard() || id == struck);
                if has_id && key.number().is_none_or(|n| n == number) {
                    visit(part, number);
                }
            }
        }
    }
}

fn seven_bits(value: f32) -> u8 {
    (value.clamp(0.0, 1.0) * 127.0).round() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(event: NoteEvent<()>) -> Vec<Event> {
        let mut events = Vec::new();
        Notes::default().translate(event, |event| events.push(event));
        events
    }

    #[test]
    fn controllers_and_bends_keep_every_step() {
        for value in 0..128 {
            for bytes in [[0xB3, 7, value], [0xE3, value, 127 - value], [0xE3, 0, value]] {
                let event = NoteEvent::from_midi(0, &bytes).unwrap();
                assert_eq!(sent(event), [Event::from_midi(bytes).unwrap()]);
            }
        }
    }

    #[test]
    fn ardours_flood_moves_no_controller_and_centres_the_bend() {
        for cc in 0..128 {
            assert_eq!(sent(NoteEvent::MidiCC { timing: 0, channel: 0, cc, value: 0.5 }), []);
        }
        let bend = NoteEvent::MidiPitchBend { timing: 0, channel: 0, value: 0.5 };
        assert_eq!(sent(bend), [Event::Bend { part: 0, value: 8192 }]);
    }
}
