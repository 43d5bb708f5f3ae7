//! Sony's SEQ, and the SEP that holds several. Fields are big-endian.
//!
//! ```text
//! SEQ   "pQES" | u32 version 1 | song header | events
//! SEP   "pQES" | u16 version 0 | then for each song: u16 id | song header | u32 length | events
//! song header   u16 ticks a quarter | u24 microseconds a quarter | beats | log2 of the beat
//! ```
//!
//! Events are MIDI's, but a meta event has no length and takes part in running status.

use super::sony::Interpreter;
use super::{Dialect, META_END, META_TEMPO, Message, Song, variable_length};
use crate::{Error, Reader, Result};

pub const MAGICS: [&[u8; 4]; 2] = [b"pQES", b"SEQp"];
pub const MAX_SEP_SONGS: usize = 1024;

const META: u8 = 0xF;

pub fn detect(bytes: &[u8]) -> bool {
    MAGICS.iter().any(|magic| bytes.starts_with(*magic))
}

/// The one song of a SEQ, or those of a SEP.
pub fn read(bytes: &[u8]) -> Result<Vec<Song>> {
    let (songs, _, rest) = songs(bytes)?;
    rest.map(|()| songs)
}

/// A SEP ends where no further song follows.
pub fn parse(bytes: &[u8]) -> Result<(Vec<Song>, usize)> {
    songs(bytes).map(|(songs, used, _)| (songs, used))
}

/// Also gives the bytes used, and what is wrong with the rest of a SEP.
fn songs(bytes: &[u8]) -> Result<(Vec<Song>, usize, Result<()>)> {
    if !detect(bytes) {
        return Err(Error::unrecognised("not a SEQ or a SEP"));
    }
    let mut reader = Reader::at(bytes, 4);
    match reader.u32_be()? {
        1 => match Header::read(&mut reader).and_then(|header| header.song(&mut reader)) {
            Ok(song) => Ok((vec![song], reader.position(), Ok(()))),
            // A SEP whose first id is 1 begins in the same way.
            Err(error) => sep(bytes).map_err(|_| error),
        },
        0..=0xFFFF => sep(bytes),
        version => Err(Error::unsupported(format!("a SEQ of the unknown version {version:X}h"))),
    }
}

fn sep(bytes: &[u8]) -> Result<(Vec<Song>, usize, Result<()>)> {
    let mut reader = Reader::at(bytes, 6);
    let mut songs = vec![sep_song(&mut reader)?];
    let mut events = songs[0].events.len();
    loop {
        let used = reader.position();
        if reader.rest().iter().all(|&byte| byte == 0 || byte == 0xFF) {
            return Ok((songs, used, Ok(())));
        }
        match sep_song(&mut reader) {
            Ok(song) => {
                events += song.events.len();
                songs.push(song);
            }
            Err(error) => {
                let cause = format!("song {} of the SEP: {}", songs.len(), error.cause());
                return Ok((songs, used, Err(Error::new(error.kind(), cause))));
            }
        }
        if songs.len() > MAX_SEP_SONGS || events > super::MAX_EVENTS {
            let limits = format!("{MAX_SEP_SONGS} songs or {} events", super::MAX_EVENTS);
            return Err(Error::over_limit(format!("the SEP has more than {limits}")));
        }
    }
}

fn sep_song(reader: &mut Reader) -> Result<Song> {
    let _id = reader.u16_be()?;
    let header = Header::read(reader)?;
    let length = reader.u32_be()? as usize;
    header.song(&mut Reader::new(reader.take(length)?))
}

struct Header {
    ticks_per_quarter: u16,
    micros_per_quarter: u32,
    time_signature: [u8; 2],
}

impl Header {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (ticks_per_quarter, micros_per_quarter) = (reader.u16_be()?, u24(reader)?);
        if ticks_per_quarter == 0 || micros_per_quarter == 0 {
            return Err(Error::malformed("the song's resolution or tempo is zero"));
        }
        Ok(Self { ticks_per_quarter, micros_per_quarter, time_signature: reader.array()? })
    }

    /// Reads up to the first end marker, and the zero after it if there is one.
    fn song(self, reader: &mut Reader) -> Result<Song> {
        let mut song = Interpreter::default();
        song.push(Message::Tempo { micros_per_quarter: self.micros_per_quarter })?;
        if let [beats @ 1..=255, beat_log2 @ 0..=7] = self.time_signature {
            song.push(Message::TimeSignature { beats, beat_log2 })?;
        }
        let mut status = None;
        loop {
            if reader.rest().is_empty() {
                return Err(Error::malformed("cut off: the song has no end marker"));
            }
            song.wait(variable_length(reader)?)?;
            if reader.rest().first().is_some_and(|&byte| byte >= 0x80) {
                status = Some(reader.u8()?);
            }
            let first = data(reader)?;
            let status = status.ok_or_else(|| damaged(reader, "an event with no status"))?;
            match status >> 4 {
                META if first == META_END => break,
                META => match (first, u24(reader)?) {
                    (META_TEMPO, micros_per_quarter @ 1..) => {
                        song.push(Message::Tempo { micros_per_quarter })?
                    }
                    _ => continue,
                },
                0xC | 0xD => song.midi([status, first, 0])?,
                _ => song.midi([status, first, data(reader)?])?,
            }
        }
        if reader.rest().first() == Some(&0) {
            reader.skip(1)?;
        }
        let (events, end_tick) = song.finish();
        Song { dialect: Dialect::Sony, ticks_per_quarter: self.ticks_per_quarter, events, end_tick }
            .finish()
    }
}

fn data(reader: &mut Reader) -> Result<u8> {
    match reader.u8()? {
        byte @ 0..0x80 => Ok(byte),
        _ => Err(damaged(reader, "a value above 127")),
    }
}

fn u24(reader: &mut Reader) -> Result<u32> {
    reader.array().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
}

fn damaged(reader: &Reader, what: &str) -> Error {
    Error::malformed(format!("the song is damaged: {what} near its byte {}", reader.position()))
}
