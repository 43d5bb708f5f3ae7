//! What a host or a keyboard tells the instrument.

use spume_bank::song::Message;

/// Parts run from 0 to 15, and keys, velocities and controllers from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A velocity of 0 is a note-off.
    NoteOn {
        part: u8,
        key: u8,
        velocity: u8,
    },
    NoteOff {
        part: u8,
        key: u8,
    },
    /// Ends a note within milliseconds, whatever its envelope and the pedal say.
    Choke {
        part: u8,
        key: u8,
    },
    Controller {
        part: u8,
        number: u8,
        value: u8,
    },
    /// 0 to 16,383, at rest at 8,192.
    Bend {
        part: u8,
        value: u16,
    },
    /// As one of [`crate::Settings::programs`], until that changes.
    Program {
        part: u8,
        program: u8,
    },
    /// For the latest note on that key.
    NoteTuning {
        part: u8,
        key: u8,
        semitones: f32,
    },
    /// For the latest note on that key: 1 leaves it as it is, and 4 is the most.
    NoteGain {
        part: u8,
        key: u8,
        gain: f32,
    },
    /// Stops every voice, the song and the reverb's tail, and lifts the pedals.
    Panic,
}

impl Event {
    /// A channel message of MIDI, unless it is one that Spume does not follow.
    pub fn from_midi(bytes: [u8; 3]) -> Option<Self> {
        Self::from_message(Message::from_midi(bytes)?)
    }

    /// A song's message, if it is one of plain MIDI.
    pub fn from_message(message: Message) -> Option<Self> {
        Some(match message {
            Message::NoteOn { channel: part, key, velocity } => {
                Self::NoteOn { part, key, velocity }
            }
            Message::NoteOff { channel: part, key } => Self::NoteOff { part, key },
            Message::Controller { channel: part, number, value } => {
                Self::Controller { part, number, value }
            }
            Message::Program { channel: part, program } => Self::Program { part, program },
            Message::Bend { channel: part, value } => Self::Bend { part, value },
            _ => return None,
        })
    }
}
