//! Songs: timed messages, from a standard MIDI file or from Sony's SEQ and SEP.

mod cursor;
mod message;
pub mod midi;
pub mod seq;
mod sony;
#[cfg(test)]
mod tests;
mod to_midi;

pub use cursor::Cursor;
pub use message::{Attribute, Message, ReverbChange, Sony, controller, nrpn};

use crate::{Error, Reader, Result};

pub const CHANNELS: usize = 16;
/// The longest song, and the longest performance of one with its loops.
pub const MAX_SECONDS: f64 = 6.0 * 3600.0;
pub const MAX_EVENTS: usize = 1 << 22;
/// 120 beats a minute.
const DEFAULT_MICROS_PER_QUARTER: u32 = 500_000;
const META_END: u8 = 0x2F;
const META_TEMPO: u8 = 0x51;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Song {
    pub dialect: Dialect,
    pub ticks_per_quarter: u16,
    /// In order of time.
    pub events: Vec<Event>,
    /// No earlier than the last event.
    pub end_tick: u64,
}

/// The driver that a song was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Midi,
    /// Channel n starts on program n, channel 10 is like any other, and an empty program is silent.
    Sony,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub tick: u64,
    pub message: Message,
}

impl Song {
    /// The notes as written, with no loop repeated.
    pub fn notes(&self) -> usize {
        self.events.iter().filter(|event| matches!(event.message, Message::NoteOn { .. })).count()
    }

    /// One pass from start to end, with no loop repeated.
    pub fn seconds(&self) -> f64 {
        self.seconds_of(Cursor::straight()).unwrap_or(f64::INFINITY)
    }

    /// The length with `loops` as [`Cursor::new`] takes it, unless that is past [`MAX_SECONDS`].
    pub fn seconds_with_loops(&self, loops: u32) -> Option<f64> {
        self.seconds_of(Cursor::new(loops))
    }

    /// The programs that its notes play, in order, each once.
    pub fn programs(&self) -> Vec<u8> {
        self.programs_on([true; CHANNELS])
    }

    /// As [`Self::programs`], for the chosen channels.
    pub fn programs_on(&self, chosen: [bool; CHANNELS]) -> Vec<u8> {
        let mut current: [u8; CHANNELS] =
            std::array::from_fn(|channel| self.dialect.first_program(channel as u8));
        let mut used = [false; 256];
        for event in &self.events {
            match event.message {
                Message::Program { channel, program } => current[index(channel)] = program,
                Message::NoteOn { channel, .. } => {
                    used[current[index(channel)] as usize] |= chosen[index(channel)];
                }
                _ => {}
            }
        }
        (0..=u8::MAX).filter(|&program| used[program as usize]).collect()
    }

    fn seconds_of(&self, mut cursor: Cursor) -> Option<f64> {
        // Counted too, since a dense loop could take far longer to walk than to play.
        for _ in 0..16 * MAX_EVENTS {
            let ended = cursor.next(self).is_none();
            let seconds = cursor.seconds(self);
            if seconds > MAX_SECONDS || ended {
                return (seconds <= MAX_SECONDS).then_some(seconds);
            }
        }
        None
    }

    /// The last step of every reader.
    fn finish(mut self) -> Result<Self> {
        // Notes that end on the same tick as the endless loop end inside it, whatever their order.
        let is_end = |event: &Event| event.message == Message::LoopEnd { plays: None };
        if let Some(end) = self.events.iter().position(is_end) {
            let tick = self.events[end].tick;
            let ending: Vec<Event> =
                (self.events[end..].iter().take_while(|event| event.tick == tick))
                    .filter(|event| matches!(event.message, Message::NoteOff { .. }))
                    .copied()
                    .collect();
            self.events.splice(end..end, ending);
        }
        if self.seconds() > MAX_SECONDS {
            let hours = MAX_SECONDS / 3600.0;
            return Err(Error::over_limit(format!("the song lasts more than {hours} hours")));
        }
        Ok(self)
    }
}

impl Dialect {
    pub fn first_program(self, channel: u8) -> u8 {
        match self {
            Self::Midi => 0,
            Self::Sony => channel,
        }
    }
}

fn index(channel: u8) -> usize {
    usize::from(channel) % CHANNELS
}

/// Seven bits a byte, for up to four bytes.
fn variable_length(reader: &mut Reader) -> Result<u32> {
    let mut number = 0;
    for _ in 0..4 {
        let byte = reader.u8()?;
        number = number << 7 | u32::from(byte & 127);
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(Error::malformed(format!("damaged at its byte {}: a number never ends", reader.position())))
}

fn push(events: &mut Vec<Event>, tick: u64, message: Message) -> Result<()> {
    if events.len() >= MAX_EVENTS {
        return Err(Error::over_limit(format!("the song has more than {MAX_EVENTS} events")));
    }
    events.push(Event { tick, message });
    Ok(())
}
