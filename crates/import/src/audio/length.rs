//! Refuses a recording that is too long, before any of it is decoded.

use std::io::Read;

use spume_bank::fault;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSource;

use super::plain::Plain;
use super::{MAX_AUDIO_SAMPLES, decode};
use crate::Error;

/// Room for the chunks that come before a WAV's or an AIFF's sound.
const HEAD_BYTES: u64 = 1 << 20;

/// What is wrong with the file in any other way is left for the decoder to say.
pub fn check(source: impl MediaSource) -> Result<(), Error> {
    check_samples(fault::contain(|| samples(source)).ok().flatten().unwrap_or(0))
}

pub fn check_samples(samples: u64) -> Result<(), Error> {
    if samples > MAX_AUDIO_SAMPLES as u64 {
        let cause = "it is over the limit, which is 50 minutes of CD stereo or as many samples";
        return Err(Error::TooLarge(format!("{cause}; cut it")));
    }
    Ok(())
}

fn samples(mut source: impl MediaSource) -> Option<u64> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    if let Some(plain) = Plain::of(&head).ok()? {
        return plain.samples_in(source.byte_len()?);
    }
    source.rewind().ok()?;
    let mut reader = decode::probe(Box::new(source)).ok()?;
    let track = reader.default_track(TrackType::Audio)?;
    let channels = track.codec_params.as_ref()?.audio()?.channels.as_ref()?.count() as u64;
    // A file that was written to a pipe states no length, but each of its packets does.
    let frames = track.num_frames.unwrap_or_else(|| {
        let packets = std::iter::from_fn(|| reader.next_packet().ok()?);
        packets.fold(0, |frames, packet| packet.dur.get().saturating_add(frames))
    });
    Some(frames.saturating_mul(channels))
}
