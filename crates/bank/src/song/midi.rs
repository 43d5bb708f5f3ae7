//! Reads standard MIDI files: formats 0, 1 and 2, also in a RIFF wrapper.
//!
//! `midly` is not used for this, because it ends a track without a word at a fault as small as a
//! short key signature, and at the cut of a file that is cut off.

use super::controller::{BANK_SELECT, KIT_BANK, MELODIC_BANK};
use super::{Dialect, Event, META_END, META_TEMPO, Message, Song, push, variable_length};
use crate::{Error, Reader, Result};

pub const MAGIC: &[u8; 4] = b"MThd";
pub(super) const LOOP_START: &str = "loopStart";
pub(super) const LOOP_END: &str = "loopEnd";

const TRACK: &[u8; 4] = b"MTrk";
/// The format whose tracks play one after another.
const SEQUENTIAL: u16 = 2;
const META_MARKER: u8 = 0x06;
const META_CUE_POINT: u8 = 0x07;
const META_TIME_SIGNATURE: u8 = 0x58;

pub fn detect(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"RMID")
}

pub fn read(bytes: &[u8]) -> Result<Song> {
    let start = bytes.windows(4).position(|magic| magic == MAGIC);
    let mut reader =
        Reader::at(bytes, start.ok_or_else(|| Error::malformed("it has no MIDI header"))?);
    let mut header = Reader::new(chunk(&mut reader)?.1);
    let (format, count) = (header.u16_be()?, header.u16_be()?);
    let (ticks_per_quarter, fixed_tempo) = match header.array()? {
        [high @ 0..0x80, low] => (u16::from_be_bytes([high, low]), None),
        // With time code, a second stands for a quarter.
        [frames, ticks] => match frames.wrapping_neg() {
            29 => (30 * u16::from(ticks), Some(1_001_000)),
            frames => (u16::from(frames) * u16::from(ticks), Some(1_000_000)),
        },
    };
    if ticks_per_quarter == 0 {
        return Err(Error::malformed("the MIDI file has no ticks in a beat"));
    }

    let (mut events, mut end_tick, mut tracks) = (Vec::new(), 0, 0);
    let is_chunk =
        |rest: &[u8]| rest.get(..4).is_some_and(|id| id.iter().all(u8::is_ascii_alphanumeric));
    // Some programs count too many tracks, or too few.
    while reader.rest().starts_with(TRACK) || tracks < usize::from(count) && is_chunk(reader.rest())
    {
        let (id, body) = chunk(&mut reader)?;
        if &id == TRACK {
            tracks += 1;
            let start = if format == SEQUENTIAL { end_tick } else { 0 };
            let named = |error: Error| {
                Error::new(error.kind(), format!("track {tracks}: {}", error.cause()))
            };
            end_tick = end_tick.max(read_track(body, start, &mut events).map_err(named)?);
        }
    }
    if tracks == 0 {
        return Err(Error::malformed("the MIDI file has no tracks"));
    }

    if let Some(micros_per_quarter) = fixed_tempo {
        events.retain(|event| !matches!(event.message, Message::Tempo { .. }));
        events.insert(0, Event { tick: 0, message: Message::Tempo { micros_per_quarter } });
    }
    events.sort_by_key(|event| event.tick);
    let (start, end) = (Message::LoopStart, Message::LoopEnd { plays: None });
    let mut messages = events.iter().map(|event| event.message);
    if messages.rfind(|&mark| mark == start || mark == end) == Some(start) {
        events.push(Event { tick: end_tick, message: end });
    }
    Song { dialect: Dialect::Midi, ticks_per_quarter, events, end_tick }.finish()
}

fn chunk<'a>(reader: &mut Reader<'a>) -> Result<([u8; 4], &'a [u8])> {
    let (id, length) = (reader.array()?, reader.u32_be()? as usize);
    // Some programs leave the last track's length too long.
    let is_whole = reader.rest().ends_with(&[0xFF, META_END, 0]);
    Ok((id, reader.take(if is_whole { length.min(reader.rest().len()) } else { length })?))
}

/// Returns the tick at which the track ends.
fn read_track(bytes: &[u8], mut tick: u64, events: &mut Vec<Event>) -> Result<u64> {
    let mut reader = Reader::new(bytes);
    // It should end at a meta event, but many files carry it past one.
    let mut running_status = None;
    while !reader.rest().is_empty() {
        tick += u64::from(variable_length(&mut reader)?);
        let message = match reader.u8()? {
            0xFF => match reader.u8()? {
                META_END => break,
                kind => meta_message(kind, counted_bytes(&mut reader)?),
            },
            0xF0 | 0xF7 => rhythm_part(counted_bytes(&mut reader)?),
            byte => {
                let (status, first) = match (byte, running_status) {
                    (0x80..0xF0, _) => (byte, reader.u8()?),
                    (0..0x80, Some(status)) => (status, byte),
                    _ => {
                        return Err(Error::malformed(format!(
                            "damaged at its byte {}",
                            reader.position()
                        )));
                    }
                };
                running_status = Some(status);
                let second = if matches!(status >> 4, 0xC | 0xD) { 0 } else { reader.u8()? };
                // Some programs let a velocity or a volume overflow.
                Message::from_midi([status, first, second.min(127)])
            }
        };
        if let Some(message) = message {
            push(events, tick, message)?;
        }
    }
    Ok(tick)
}

fn counted_bytes<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = variable_length(reader)?;
    reader.take(length as usize)
}

fn meta_message(kind: u8, data: &[u8]) -> Option<Message> {
    match (kind, data) {
        (META_TEMPO, &[high, middle, low, ..]) => {
            let micros_per_quarter = u32::from_be_bytes([0, high, middle, low]);
            (micros_per_quarter > 0).then_some(Message::Tempo { micros_per_quarter })
        }
        (META_TIME_SIGNATURE, &[beats, beat_log2, ..]) => {
            Some(Message::TimeSignature { beats, beat_log2 })
        }
        (META_MARKER | META_CUE_POINT, text) => {
            let letters: Vec<u8> = text.iter().copied().filter(u8::is_ascii_alphanumeric).collect();
            let is = |name: &str| letters.eq_ignore_ascii_case(name.as_bytes());
            (is(LOOP_START).then_some(Message::LoopStart))
                .or(is(LOOP_END).then_some(Message::LoopEnd { plays: None }))
        }
        _ => None,
    }
}

/// Roland GS's "use for rhythm part", as the bank select that says the same.
fn rhythm_part(sysex: &[u8]) -> Option<Message> {
    let &[0x41, _, 0x42, 0x12, 0x40, block @ 0x10..=0x1F, 0x15, map, ..] = sysex else {
        return None;
    };
    // Block 0 is part 10, and the others follow in order.
    let channel = match block & 15 {
        0 => 9,
        block @ 1..=9 => block - 1,
        block => block,
    };
    let value = if map == 0 { MELODIC_BANK } else { KIT_BANK };
    Some(Message::Controller { channel, number: BANK_SELECT, value })
}
