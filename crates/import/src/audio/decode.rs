//! Decoding, by Symphonia.

use std::io::{Cursor, ErrorKind, Read};

use spume_bank::{Loop, SAMPLE_RATES_HZ, fault};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::plain::Plain;
use super::{Audio, length};
use crate::{Error, Progress};

/// 96 dB over full scale. Some programs write floats on the scale of 16-bit integers.
const MAX_LEVEL: f32 = 65_536.0;

pub fn decode(bytes: &[u8], progress: &Progress) -> Result<Audio, Error> {
    if bytes.is_empty() {
        return Err(Error::Empty("the file is empty".into()));
    }
    length::check(Cursor::new(bytes))?;
    // A decoder's fault on a damaged file must not take a DAW down with it.
    let guarded = |source: Box<dyn MediaSource + '_>| {
        fault::contain(|| read(source, progress))
            .map_err(|_| Error::Damaged("it is damaged".into()))?
    };
    let (mut audio, is_cut_off) = if let Some(plain) = Plain::of(bytes)? {
        let source = ReadOnlySource::new(Cursor::new(plain.header).chain(plain.data));
        (guarded(Box::new(source))?.0, plain.is_cut_off)
    } else {
        let (audio, stated_frames) = guarded(Box::new(Cursor::new(bytes)))?;
        // The length of an MP3 may be an estimate.
        let is_cut_off = bytes.starts_with(b"fLaC") && stated_frames > Some(audio.frames() as u64);
        (audio, is_cut_off)
    };
    if is_cut_off && audio.damage.is_none() {
        audio.damage = Some("it is cut off, or parts of it are missing".into());
    }
    Ok(audio)
}

pub fn probe<'a>(source: Box<dyn MediaSource + 'a>) -> Result<Box<dyn FormatReader + 'a>, Error> {
    let stream = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(refusal)
}

/// Also returns the number of frames that the file states.
fn read(
    source: Box<dyn MediaSource + '_>,
    progress: &Progress,
) -> Result<(Audio, Option<u64>), Error> {
    let mut reader = probe(source)?;
    let no_audio = || Error::Empty("it holds no audio".into());
    let track = reader.default_track(TrackType::Audio).ok_or_else(no_audio)?;
    let (track_id, stated_frames) = (track.id, track.num_frames);
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_audio)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(codec, &Default::default())
        .map_err(refusal)?;

    let mut audio = Audio { looped: tagged_loop(reader.as_mut()), ..Audio::default() };
    let mut planes: Vec<Vec<f32>> = Vec::new();
    let mut bad_packets = 0;
    loop {
        progress.check()?;
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(fault) if audio.frames() == 0 => return Err(refusal(fault)),
            Err(Fault::IoError(_)) => break,
            Err(fault) => {
                audio.damage = Some(format!("only its start could be read ({fault})"));
                break;
            }
        };
        let Ok(decoded) = decoder.decode(&packet) else {
            bad_packets += 1;
            continue;
        };
        decoded.copy_to_vecs_planar(&mut planes);
        if audio.frames() == 0 {
            audio.rate_hz = decoded.spec().rate();
            audio.channels.resize(planes.len(), Vec::new());
        }
        if planes.len() != audio.channels.len() || decoded.spec().rate() != audio.rate_hz {
            bad_packets += 1;
            continue;
        }
        length::check_samples(((audio.frames() + decoded.frames()) * planes.len()) as u64)?;
        for (channel, plane) in audio.channels.iter_mut().zip(&planes) {
            channel.extend(plane.iter().map(|&x| if x.abs() <= MAX_LEVEL { x } else { 0.0 }));
        }
    }

    if audio.frames() == 0 {
        let damaged = Error::Damaged("its audio is damaged throughout".into());
        return Err(if bad_packets > 0 { damaged } else { no_audio() });
    } else if !SAMPLE_RATES_HZ.contains(&audio.rate_hz) {
        return Err(Error::Damaged(format!("it states a rate of {} Hz", audio.rate_hz)));
    } else if bad_packets > 0 {
        audio.damage = Some("damaged parts of it were skipped".into());
    }
    Ok((audio, stated_frames))
}

/// The `LOOPSTART` comment, with `LOOPLENGTH` or `LOOPEND`, as game music in Ogg and FLAC has it.
fn tagged_loop(reader: &mut dyn FormatReader) -> Option<Loop> {
    let mut metadata = reader.metadata();
    let revision = metadata.skip_to_latest()?;
    let per_track = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
    let tags: Vec<_> = revision.media.tags.iter().chain(per_track).collect();
    let number = |key: &str| -> Option<usize> {
        let tag = tags.iter().find(|tag| tag.raw.key.replace('_', "").eq_ignore_ascii_case(key))?;
        tag.raw.value.to_string().trim().parse().ok()
    };
    let start = number("LOOPSTART")?;
    let end = number("LOOPLENGTH").map(|frames| start.saturating_add(frames)).or(number("LOOPEND"));
    Some(Loop::forward(start, end.unwrap_or(usize::MAX)))
}

fn refusal(fault: Fault) -> Error {
    match fault {
        Fault::IoError(io) if io.kind() == ErrorKind::UnexpectedEof => {
            Error::Damaged("it is cut off before its audio".into())
        }
        Fault::Unsupported(what) => Error::Unsupported(format!(
            "it is not audio that Spume reads, which is WAV, AIFF, FLAC, Ogg Vorbis and MP3 ({what})"
        )),
        fault => Error::Damaged(format!("it is damaged ({fault})")),
    }
}
