//! What the host sends to a plugin.

use clack_host::events::EventFlags;
use clack_host::events::event_types::{
    MidiEvent, NoteChokeEvent, NoteExpressionEvent, NoteExpressionType, NoteOffEvent, NoteOnEvent,
    ParamValueEvent, TransportEvent, TransportFlags,
};
use clack_host::prelude::*;

/// The notes that a CLAP event addresses. In any field, -1 matches all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub channel: i16,
    pub key: i16,
    pub id: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Midi([u8; 3]),
    /// With a velocity from 0 to 1.
    NoteOn(Note, f64),
    NoteOff(Note),
    Choke(Note),
    /// In semitones.
    Tuning(Note, f64),
    /// As a gain from 0 to 4.
    Volume(Note, f64),
    /// [`Plugin::typed`](crate::Plugin::typed) makes one from a name and a text.
    Param {
        id: u32,
        value: f64,
    },
}

impl Event {
    pub(crate) fn push_to(self, buffer: &mut EventBuffer, frame: u32) {
        let pckn = |note: Note| Pckn::from_raw(0, note.channel, note.key, note.id);
        let expression =
            |note, kind, value| NoteExpressionEvent::new(frame, pckn(note), kind, value);
        match self {
            Self::Midi(bytes) => buffer.push(&MidiEvent::new(frame, 0, bytes)),
            Self::NoteOn(note, velocity) => {
                buffer.push(&NoteOnEvent::new(frame, pckn(note), velocity))
            }
            Self::NoteOff(note) => buffer.push(&NoteOffEvent::new(frame, pckn(note), 0.0)),
            Self::Choke(note) => buffer.push(&NoteChokeEvent::new(frame, pckn(note))),
            Self::Tuning(note, to) => {
                buffer.push(&expression(note, NoteExpressionType::Tuning, to))
            }
            Self::Volume(note, to) => {
                buffer.push(&expression(note, NoteExpressionType::Volume, to))
            }
            Self::Param { id, value } => {
                buffer.push(&ParamValueEvent::new(
                    frame,
                    ClapId::new(id),
                    Pckn::match_all(),
                    value,
                ));
            }
        }
    }
}

/// A playing transport that tells only its tempo.
pub(crate) fn transport(beats_per_minute: f64) -> TransportEvent {
    TransportEvent {
        header: EventHeader::new_core(0, EventFlags::empty()),
        flags: TransportFlags::HAS_TEMPO | TransportFlags::IS_PLAYING,
        tempo: beats_per_minute,
        tempo_inc: 0.0,
        song_pos_beats: Default::default(),
        song_pos_seconds: Default::default(),
        loop_start_beats: Default::default(),
        loop_end_beats: Default::default(),
        loop_start_seconds: Default::default(),
        loop_end_seconds: Default::default(),
        bar_start: Default::default(),
        bar_number: 0,
        time_signature_numerator: 4,
        time_signature_denominator: 4,
    }
}
