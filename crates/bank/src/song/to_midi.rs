//! Writes a song as a standard MIDI file, with Sony's meanings turned into MIDI's.

use std::collections::BTreeSet;

use midly::live::LiveEvent;
use midly::{Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::controller::*;
use super::midi::{LOOP_END, LOOP_START};
use super::{
    CHANNELS, Cursor, Dialect, MAX_EVENTS, MAX_SECONDS, Message, ReverbChange, Song, Sony, index,
    nrpn,
};
use crate::{Error, Result};

const KIT_CHANNEL: u8 = 9;
const MAX_TICKS: u64 = 0x0FFF_FFFF;

/// What a MIDI file cannot say, or says in a way that only Spume follows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Texts,
    ToneEdits,
    BankSelect,
    BendUnderNewNote,
    ReverbSettings,
    ProgramVolume,
    KitChannel,
}

impl Loss {
    fn text(self) -> &'static str {
        match self {
            Self::Texts => "texts, aftertouch and system exclusive messages are not kept",
            Self::ToneEdits => {
                "MIDI cannot carry the song's NRPN changes to its tones (envelope, keys, priority or reverb switch), so they are left out"
            }
            Self::BankSelect => {
                "MIDI cannot carry the song's switch to another VAB, so it is left out"
            }
            Self::BendUnderNewNote => {
                "MIDI cannot keep a held note bent while a new one starts unbent, so both are unbent"
            }
            Self::ReverbSettings => {
                "the reverb's settings are in NRPNs that only Spume follows; other instruments get its depth as CC91"
            }
            Self::ProgramVolume => {
                "CC11 replaces a program's volume through an NRPN that only Spume follows; other instruments scale the volume"
            }
            Self::KitChannel => {
                "channel 10 is not a drum channel in this song; an instrument that ignores bank select 121 will play drums there"
            }
        }
    }
}

/// What Sony keeps for a program or the whole song, and MIDI for a channel.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    ProgramVolume,
    BendRange,
    Damper,
    Bend,
}

#[derive(Default)]
struct Channel {
    events: Vec<(u64, [u8; 3])>,
    has_notes: bool,
    program: u8,
    held_keys: u128,
    /// By [`Setting`]: what the channel was last told. None is the bank's own, or at rest.
    sent: [Option<u8>; 4],
    /// A loop may have come back here with another value.
    in_doubt: [bool; 4],
}

enum Mark {
    Meta(MetaMessage<'static>),
    Text(String),
}

struct Writer {
    tick: u64,
    conductor: Vec<(u64, Mark)>,
    channels: [Channel; CHANNELS],
    /// By [`Setting`]: whether the song ever touches it.
    uses: [bool; 4],
    program_volumes: [Option<u8>; 128],
    bend_ranges: [Option<u8>; 128],
    damper: bool,
    loop_start: u64,
    loop_pass: u32,
    losses: BTreeSet<Loss>,
}

impl Song {
    /// A file of format 1 with a track for each channel, and a line for each thing that it could
    /// not carry. An endless loop gets markers, and a counted one is written out.
    pub fn to_midi(&self) -> Result<(Vec<u8>, Vec<String>)> {
        if self.ticks_per_quarter > 0x7FFF {
            return Err(Error::unsupported("MIDI has at most 32767 ticks in a quarter"));
        }
        let (mut writer, mut cursor, mut count) = (Writer::new(self), Cursor::new(1), 0);
        while let Some(message) = cursor.next(self) {
            writer.tick = cursor.ticks();
            writer.write(message);
            count += 1;
            if count > MAX_EVENTS
                || writer.channels.iter().map(|channel| channel.events.len()).sum::<usize>()
                    > MAX_EVENTS
            {
                return Err(Error::over_limit(format!(
                    "written out, the song has more than {MAX_EVENTS} events"
                )));
            }
        }
        writer.tick = cursor.ticks();
        if writer.tick > MAX_TICKS {
            return Err(Error::over_limit(format!(
                "written out, the song has more than {MAX_TICKS} ticks"
            )));
        }
        if cursor.seconds(self) > MAX_SECONDS {
            let hours = MAX_SECONDS / 3600.0;
            return Err(Error::over_limit(format!(
                "written out, the song lasts more than {hours} hours"
            )));
        }
        writer.finish(self.ticks_per_quarter)
    }
}

impl Writer {
    fn new(song: &Song) -> Self {
        let mut writer = Self {
            tick: 0,
            conductor: Vec::new(),
            channels: Default::default(),
            uses: [false; 4],
            program_volumes: [None; 128],
            bend_ranges: [None; 128],
            damper: false,
            loop_start: 0,
            loop_pass: 0,
            losses: BTreeSet::new(),
        };
        for event in &song.events {
            match event.message {
                Message::NoteOn { channel, .. } => writer.channels[index(channel)].has_notes = true,
                Message::Sony { message, .. } => {
                    let setting = match message {
                        Sony::ProgramVolume(_) => Setting::ProgramVolume,
                        Sony::BendRange(_) => Setting::BendRange,
                        Sony::Damper(true) => Setting::Damper,
                        Sony::Bend(_) => Setting::Bend,
                        _ => continue,
                    };
                    writer.uses[setting as usize] = true;
                }
                _ => {}
            }
        }
        writer.doubt();
        match song.dialect {
            Dialect::Midi => drop(writer.losses.insert(Loss::Texts)),
            Dialect::Sony => writer.start_as_sony(song),
        }
        writer
    }

    /// A MIDI instrument starts on program 0 and at a volume of 100, with drums on channel 10.
    fn start_as_sony(&mut self, song: &Song) {
        let mut chooses_first = [None; CHANNELS];
        for event in &song.events {
            if let Message::Program { channel, .. } | Message::NoteOn { channel, .. } =
                event.message
            {
                chooses_first[index(channel)]
                    .get_or_insert(matches!(event.message, Message::Program { .. }));
            }
        }
        for (channel, chooses_first) in (0..).zip(chooses_first) {
            if channel == KIT_CHANNEL && self.channel(channel).has_notes {
                self.control(channel, BANK_SELECT, MELODIC_BANK);
                self.losses.insert(Loss::KitChannel);
            }
            self.channel(channel).program = channel;
            if chooses_first != Some(true) {
                self.write(Message::Program { channel, program: channel });
            }
            self.control(channel, VOLUME, 127);
        }
    }

    fn write(&mut self, message: Message) {
        match message {
            Message::NoteOn { channel, key, velocity } => {
                self.prepare_note(channel);
                self.channel(channel).held_keys |= 1 << (key & 127);
                self.send(0x90, channel, key, velocity);
            }
            Message::NoteOff { channel, key } => {
                self.channel(channel).held_keys &= !(1 << (key & 127));
                self.send(0x80, channel, key, 64);
            }
            Message::Controller { channel, number, value } => self.control(channel, number, value),
            Message::Program { channel, program } => {
                self.channel(channel).program = program & 127;
                self.send(0xC0, channel, program, 0);
            }
            Message::Bend { channel, value } => self.bend(channel, value),
            Message::Sony { channel, message } => self.write_sony(channel, message),
            Message::Tempo { micros_per_quarter } => {
                self.conductor
                    .push((self.tick, Mark::Meta(MetaMessage::Tempo(micros_per_quarter.into()))));
            }
            Message::TimeSignature { beats, beat_log2 } => {
                self.conductor.push((
                    self.tick,
                    Mark::Meta(MetaMessage::TimeSignature(beats, beat_log2, 24, 8)),
                ));
            }
            Message::LoopStart => {
                (self.loop_start, self.loop_pass) = (self.tick, 0);
                self.doubt();
            }
            Message::LoopEnd { plays } => {
                let start = std::mem::replace(&mut self.loop_start, self.tick);
                self.loop_pass += 1;
                let texts = match plays {
                    Some(plays) => {
                        vec![(start, format!("loop pass {} of {plays}", self.loop_pass))]
                    }
                    None => vec![(start, LOOP_START.into()), (self.tick, LOOP_END.into())],
                };
                self.conductor
                    .extend(texts.into_iter().map(|(tick, text)| (tick, Mark::Text(text))));
            }
        }
    }

    fn write_sony(&mut self, channel: u8, message: Sony) {
        let program = self.channel(channel).program;
        match message {
            Sony::ProgramVolume(volume) => {
                self.program_volumes[usize::from(program)] = Some(volume);
                self.losses.insert(Loss::ProgramVolume);
                for channel in 0..CHANNELS as u8 {
                    if self.channel(channel).program == program {
                        self.set(channel, Setting::ProgramVolume, Some(volume));
                    }
                }
            }
            Sony::BendRange(semitones) => self.bend_ranges[usize::from(program)] = Some(semitones),
            Sony::Damper(down) => self.damper = down,
            Sony::Bend(value) => {
                self.set(channel, Setting::BendRange, self.bend_ranges[usize::from(program)]);
                self.set(channel, Setting::Bend, Some(value).filter(|&value| value != 64));
            }
            Sony::Reverb(change) => self.write_reverb(change),
            Sony::Tone { .. } => drop(self.losses.insert(Loss::ToneEdits)),
            Sony::Bank(0) => {}
            Sony::Bank(_) => drop(self.losses.insert(Loss::BankSelect)),
        }
    }

    /// All on one channel, since the order of events in different tracks is not kept.
    fn write_reverb(&mut self, change: ReverbChange) {
        let first = self.channels.iter().position(|channel| channel.has_notes).unwrap_or(0);
        let (low, value) = change.to_nrpn();
        self.enter(first as u8, [NRPN_HIGH, NRPN_LOW], [nrpn::SPUME, low, value]);
        self.losses.insert(Loss::ReverbSettings);
        if let ReverbChange::Depth(depth) = change {
            // Below 64, where Spume leaves the reverb switch to each tone.
            (0..CHANNELS as u8)
                .for_each(|channel| self.control(channel, REVERB, depth.div_ceil(2).min(63)));
        }
    }

    fn prepare_note(&mut self, channel: u8) {
        let Channel { program, held_keys, sent, .. } = *self.channel(channel);
        if held_keys != 0 && sent[Setting::Bend as usize].is_some() {
            self.losses.insert(Loss::BendUnderNewNote);
        }
        self.set(channel, Setting::Bend, None);
        self.set(channel, Setting::ProgramVolume, self.program_volumes[usize::from(program)]);
        self.set(channel, Setting::Damper, self.damper.then_some(64 + 2 * RELEASE_TIME_OCTAVE));
    }

    fn set(&mut self, channel: u8, setting: Setting, value: Option<u8>) {
        let in_doubt = std::mem::take(&mut self.channel(channel).in_doubt[setting as usize]);
        let before = std::mem::replace(&mut self.channel(channel).sent[setting as usize], value);
        if before == value && !in_doubt {
            return;
        }
        match (setting, value) {
            (Setting::ProgramVolume, _) => {
                if in_doubt || before.is_some() != value.is_some() {
                    let on = if value.is_some() { 127 } else { 0 };
                    self.enter(
                        channel,
                        [NRPN_HIGH, NRPN_LOW],
                        [nrpn::SPUME, nrpn::EXPRESSION_IS_VOLUME, on],
                    );
                }
                self.control(channel, EXPRESSION, value.unwrap_or(127));
            }
            (Setting::BendRange, _) => {
                self.enter(channel, [RPN_HIGH, RPN_LOW], [0, 0, value.unwrap_or(2)]);
                if value.is_none() {
                    self.enter(
                        channel,
                        [NRPN_HIGH, NRPN_LOW],
                        [nrpn::SPUME, nrpn::TONES_BEND_RANGE, 0],
                    );
                }
            }
            (Setting::Damper, _) => self.control(channel, RELEASE_TIME, value.unwrap_or(64)),
            // Sony's bend reaches its whole range at 127.
            (Setting::Bend, Some(up @ 65..)) => {
                self.bend(channel, (8192 + u32::from(up - 64) * 8191 / 63) as u16)
            }
            (Setting::Bend, _) => self.bend(channel, u16::from(value.unwrap_or(64)) << 7),
        }
    }

    fn doubt(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.in_doubt = self.uses);
    }

    fn enter(&mut self, channel: u8, [high, low]: [u8; 2], values: [u8; 3]) {
        for (number, value) in [high, low, DATA_ENTRY].into_iter().zip(values) {
            self.control(channel, number, value);
        }
    }

    fn control(&mut self, channel: u8, number: u8, value: u8) {
        self.send(0xB0, channel, number, value);
    }

    fn bend(&mut self, channel: u8, value: u16) {
        self.send(0xE0, channel, value as u8, (value >> 7) as u8);
    }

    fn send(&mut self, kind: u8, channel: u8, first: u8, second: u8) {
        let event = (self.tick, [kind | channel & 15, first & 127, second & 127]);
        self.channel(channel).events.push(event);
    }

    fn channel(&mut self, channel: u8) -> &mut Channel {
        &mut self.channels[index(channel)]
    }

    fn finish(mut self, ticks_per_quarter: u16) -> Result<(Vec<u8>, Vec<String>)> {
        // A DAW would hold for ever the notes that the end of a SEQ releases.
        for channel in 0..CHANNELS as u8 {
            let held = self.channel(channel).held_keys;
            (0..128)
                .filter(|key| held >> key & 1 != 0)
                .for_each(|key| self.write(Message::NoteOff { channel, key }));
        }
        self.conductor.sort_by_key(|&(tick, _)| tick);
        let marks = self.conductor.iter().map(|(tick, mark)| match mark {
            Mark::Meta(meta) => (*tick, TrackEventKind::Meta(*meta)),
            Mark::Text(text) => (*tick, TrackEventKind::Meta(MetaMessage::Marker(text.as_bytes()))),
        });
        let mut smf =
            Smf::new(Header::new(Format::Parallel, Timing::Metrical(ticks_per_quarter.into())));
        smf.tracks.push(track(marks, self.tick));
        let names: Vec<_> = (1..=CHANNELS).map(|number| format!("Channel {number}")).collect();
        for (channel, name) in
            self.channels.iter().zip(&names).filter(|(channel, _)| channel.has_notes)
        {
            let name = (0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes())));
            let events =
                channel.events.iter().filter_map(|(tick, bytes)| match LiveEvent::parse(bytes) {
                    Ok(LiveEvent::Midi { channel, message }) => {
                        Some((*tick, TrackEventKind::Midi { channel, message }))
                    }
                    _ => None,
                });
            smf.tracks.push(track([name].into_iter().chain(events), self.tick));
        }
        let mut bytes = Vec::new();
        smf.write_std(&mut bytes)?;
        Ok((bytes, self.losses.iter().map(|loss| loss.text().to_owned()).collect()))
    }
}

fn track<'a>(
    events: impl Iterator<Item = (u64, TrackEventKind<'a>)>,
    end_tick: u64,
) -> Vec<TrackEvent<'a>> {
    let mut before = 0;
    let end = (end_tick, TrackEventKind::Meta(MetaMessage::EndOfTrack));
    let timed = |(tick, kind): (u64, TrackEventKind<'a>)| TrackEvent {
        delta: ((tick - std::mem::replace(&mut before, tick)) as u32).into(),
        kind,
    };
    events.chain([end]).map(timed).collect()
}
