//! Reads standard MIDI files: formats 0, 1 and 2, also in a RIFF wrapper.

use midly::live::LiveEvent;
use midly::num::u4;
use midly::{EventIter, Format, Fps, MetaMessage, MidiMessage, Timing, TrackEventKind};

use super::controller::{BANK_SELECT, KIT_BANK, MELODIC_BANK};
use super::{Dialect, Event, Message, Song, push};
use crate::{Error, Reader, Result};

pub const MAGIC: &[u8; 4] = b"MThd";
pub(super) const LOOP_START: &str = "loopStart";
pub(super) const LOOP_END: &str = "loopEnd";

pub fn detect(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"RMID")
}

pub fn read(bytes: &[u8]) -> Result<Song> {
    let (format, timing, tracks) = chunks(bytes)?;
    let (ticks_per_quarter, fixed_tempo) = match timing {
        Timing::Metrical(ticks) => (ticks.as_int(), None),
        // With time code, a second stands for a quarter.
        Timing::Timecode(Fps::Fps29, ticks) => (30 * u16::from(ticks), Some(1_001_000)),
        Timing::Timecode(fps, ticks) => {
            (u16::from(fps.as_int()) * u16::from(ticks), Some(1_000_000))
        }
    };
    if ticks_per_quarter == 0 {
        return Err(Error::malformed("the MIDI file has no ticks in a beat"));
    }
    let (mut events, mut end_tick) = (Vec::new(), 0);
    for (number, track) in tracks.into_iter().enumerate() {
        let start = if format == Format::Sequential { end_tick } else { 0 };
        end_tick = end_tick.max(read_track(track, number, start, &mut events)?);
    }
    if let Some(micros_per_quarter) = fixed_tempo {
        events.retain(|event| !matches!(event.message, Message::Tempo { .. }));
        events.insert(0, Event { tick: 0, message: Message::Tempo { micros_per_quarter } });
    }
    events.sort_by_key(|event| event.tick);
    let (start, end) = (Message::LoopStart, Message::LoopEnd { plays: None });
    if events.iter().map(|event| event.message).rfind(|&mark| mark == start || mark == end)
        == Some(start)
    {
        events.push(Event { tick: end_tick, message: end });
    }
    Song { dialect: Dialect::Midi, ticks_per_quarter, events, end_tick }.finish()
}

/// The header's fields and each track's bytes. A file that is cut off is refused, where `midly`
/// would play a part of it and say nothing.
fn chunks(bytes: &[u8]) -> Result<(Format, Timing, Vec<&[u8]>)> {
    let (header, _) = midly::parse(bytes).map_err(|error| {
        Error::malformed(format!("damaged MIDI file: {}", error.kind().message()))
    })?;
    let start = bytes.windows(4).position(|magic| magic == MAGIC).unwrap_or(0);
    let count = usize::from(Reader::at(bytes, start + 10).u16_be()?);
    let (mut reader, mut tracks) = (Reader::at(bytes, start), Vec::new());
    // Some programs count too many tracks, or too few.
    while reader.rest().starts_with(b"MTrk") || tracks.len() < count && reader.rest().len() >= 8 {
        let (id, length) = (reader.array::<4>()?, reader.u32_be()? as usize);
        // Others leave the last track's length wrong.
        let ends_properly = reader.rest().ends_with(&[0xFF, 0x2F, 0]);
        let body =
            reader.take(if ends_properly { length.min(reader.rest().len()) } else { length })?;
        if &id == b"MTrk" {
            tracks.push(body);
        }
    }
    if tracks.is_empty() {
        return Err(Error::malformed("the MIDI file has no tracks"));
    }
    Ok((header.format, header.timing, tracks))
}

/// Returns the tick at which the track ends.
fn read_track(bytes: &[u8], number: usize, start: u64, events: &mut Vec<Event>) -> Result<u64> {
    let (mut track, mut tick, mut running_status) = (EventIter::new(bytes), start, 0);
    loop {
        let unread = track.unread();
        let event = match track.next() {
            Some(Ok(event)) => event,
            _ if unread.iter().all(|&byte| byte == 0) => return Ok(tick),
            _ => {
                let (number, at) = (number + 1, bytes.len() - unread.len());
                return Err(Error::malformed(format!(
                    "track {number} is damaged at its byte {at}"
                )));
            }
        };
        tick += u64::from(event.delta.as_int());
        // Running status should end at a meta event, but many files carry it past one.
        running_status = track.running_status_mut().unwrap_or(running_status);
        *track.running_status_mut() = (running_status != 0).then_some(running_status);
        let message = match event.kind {
            TrackEventKind::Meta(MetaMessage::EndOfTrack) => return Ok(tick),
            TrackEventKind::Meta(meta) => meta_message(meta),
            TrackEventKind::Midi { channel, message } => channel_message(channel, message),
            TrackEventKind::SysEx(data) => rhythm_part(data),
            TrackEventKind::Escape(_) => None,
        };
        if let Some(message) = message {
            push(events, tick, message)?;
        }
    }
}

fn channel_message(channel: u4, message: MidiMessage) -> Option<Message> {
    let mut bytes = [0; 3];
    LiveEvent::Midi { channel, message }.write_std(&mut bytes[..]).ok()?;
    Message::from_midi(bytes)
}

fn meta_message(meta: MetaMessage) -> Option<Message> {
    match meta {
        MetaMessage::Tempo(micros) if micros > 0 => {
            Some(Message::Tempo { micros_per_quarter: micros.as_int() })
        }
        MetaMessage::TimeSignature(beats, beat_log2, ..) => {
            Some(Message::TimeSignature { beats, beat_log2 })
        }
        MetaMessage::Marker(text) | MetaMessage::CuePoint(text) => {
            let letters = || text.iter().filter(|byte| byte.is_ascii_alphanumeric());
            let lowercase = |byte: &u8| byte.to_ascii_lowercase();
            let is =
                |name: &str| letters().map(lowercase).eq(name.as_bytes().iter().map(lowercase));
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
