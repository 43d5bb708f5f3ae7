//! A score in text, and the standard MIDI file that it gives.

mod staff;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use midly::num::{u4, u7};
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use serde::Deserialize;
use spume_bank::song::controller::{PAN, VOLUME};

use staff::{BAR_TICKS, BEAT_TICKS, Staff, controller};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    title: String,
    /// `[bar, beats a minute]`.
    tempo: Vec<[f64; 2]>,
    /// Words that stand for keys, for drums.
    #[serde(default)]
    names: BTreeMap<String, u8>,
    parts: Vec<Part>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    name: String,
    /// From 1. Parts may share one.
    channel: u8,
    program: Option<u8>,
    volume: Option<u8>,
    pan: Option<u8>,
    /// The share of its written length for which a note is held.
    gate: Option<f64>,
    notes: String,
}

type Timed<'a> = (u32, TrackEventKind<'a>);

impl Score {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(anyhow::Error::from);
        text.and_then(|text| Self::parse(&text)).with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Self> {
        Ok(toml::from_str(text)?)
    }

    pub fn to_midi(&self) -> Result<Vec<u8>> {
        let timing = Timing::Metrical((BEAT_TICKS as u16).into());
        let mut file = Smf::new(Header::new(Format::Parallel, timing));
        let tempo = |&[bar, bpm]: &[f64; 2]| {
            let beat_us = (60e6 / bpm).round() as u32;
            let tick = ((bar - 1.0) * f64::from(BAR_TICKS)) as u32;
            (tick, TrackEventKind::Meta(MetaMessage::Tempo(beat_us.into())))
        };
        file.tracks.push(track(&self.title, self.tempo.iter().map(tempo).collect()));
        for part in &self.parts {
            let events =
                part.events(&self.names).with_context(|| format!("the part {}", part.name))?;
            file.tracks.push(track(&part.name, events));
        }
        let mut bytes = Vec::new();
        file.write_std(&mut bytes)?;
        Ok(bytes)
    }
}

impl Part {
    fn events(&self, names: &BTreeMap<String, u8>) -> Result<Vec<Timed<'static>>> {
        ensure!((1..=16).contains(&self.channel), "its channel must be from 1 to 16");
        let setup = [
            self.program
                .map(|program| anyhow::Ok(MidiMessage::ProgramChange { program: data(program)? })),
            self.volume.map(|volume| controller(VOLUME, volume)),
            self.pan.map(|pan| controller(PAN, pan)),
        ];
        let setup = setup.into_iter().flatten().map(|message| Ok((0, message?)));
        let mut messages: Vec<_> = setup.collect::<Result<_>>()?;
        messages.extend(Staff::read(&self.notes, names)?.messages(self.gate.unwrap_or(1.0)));
        let channel = u4::new(self.channel - 1);
        let timed = |(tick, message)| (tick, TrackEventKind::Midi { channel, message });
        Ok(messages.into_iter().map(timed).collect())
    }
}

fn data(value: u8) -> Result<u7> {
    u7::try_from(value).with_context(|| format!("{value} is above 127"))
}

/// Events at the same tick keep their order.
fn track<'a>(name: &'a str, mut events: Vec<Timed<'a>>) -> Vec<TrackEvent<'a>> {
    events.insert(0, (0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes()))));
    events.sort_by_key(|event| event.0);
    events.push((events[events.len() - 1].0, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let mut now = 0;
    let event = |(tick, kind): Timed<'a>| TrackEvent {
        delta: (tick - std::mem::replace(&mut now, tick)).into(),
        kind,
    };
    events.into_iter().map(event).collect()
}
