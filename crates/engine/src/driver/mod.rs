//! From events to the chip's registers: the place that Sony's sound library has on a console.

mod keys;
mod note;
mod part;
mod reverb;
mod song;
mod voices;

use std::ops::Range;

use spume_bank::song::{Dialect, ReverbChange};
use spume_spu::{Phase, Spu, VOICES};

use crate::cd::{Drive, Track};
use crate::formulas::{FULL_VOLUME, Mix, STEPS_PER_SEMITONE};
use crate::loan::Loan;
use crate::settings::gain_of;
use crate::{Clip, Event, PARTS, PreparedBank, Settings, Snapshot, Source, VoiceSnapshot};
use note::{Master, Note, Release, Role};
use part::{Effect, Key, Part};

/// The place of the CD input's note, after those of the voices.
const CD: usize = VOICES;
/// The live parts come first, then the song's, then this one.
const AUDITION: usize = 2 * PARTS;
/// Ten octaves.
const MAX_TUNING_SEMITONES: f32 = 120.0;

pub(crate) struct Driver {
    pub spu: Spu,
    pub drive: Drive,
    settings: Settings,
    master: Master,
    /// By source.
    banks: [Option<Loan<PreparedBank>>; 3],
    parts: [Part; AUDITION + 1],
    notes: [Option<Note>; CD + 1],
    latest_order: u64,
    /// Frames since the reset, not counting sleep.
    now: u64,
    /// When [`Driver::serve`] next has work.
    due: u64,
    /// The song's.
    dialect: Dialect,
    edits: song::Edits,
    /// By source.
    reverb_overrides: [reverb::Override; 3],
    reverb_changed: bool,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    part_notes: [u32; PARTS],
    stolen_notes: u32,
    notes_above_limit: u32,
    clips: u32,
}

impl Driver {
    /// It needs a [`Driver::reset`].
    pub fn new(bank: Loan<PreparedBank>) -> Self {
        let settings = Settings::default();
        Self {
            spu: Spu::new(),
            drive: Drive::default(),
            settings,
            master: master(&settings),
            banks: [Some(bank), None, None],
            parts: std::array::from_fn(|_| Part::new(0)),
            notes: [const { None }; _],
            latest_order: 0,
            now: 0,
            due: u64::MAX,
            dialect: Dialect::Midi,
            edits: song::Edits::new(),
            reverb_overrides: Default::default(),
            reverb_changed: true,
            counts: Counts::default(),
        }
    }

    pub fn reset(&mut self) {
        self.panic();
        self.spu.reset();
        self.spu.main_volume.iter_mut().for_each(|volume| volume.write(FULL_VOLUME));
        self.parts.iter_mut().for_each(|part| *part = Part::new(part.program));
        self.reverb_overrides = Default::default();
        (self.latest_order, self.now, self.due) = (0, 0, u64::MAX);
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn advance(&mut self, frames: usize) {
        self.now += frames as u64;
    }

    pub fn set_bank(&mut self, source: Source, bank: Loan<PreparedBank>) {
        self.banks[source as usize] = Some(bank);
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_settings(&mut self, settings: &Settings) {
        let old = std::mem::replace(&mut self.settings, *settings);
        for ((part, old), new) in self.parts.iter_mut().zip(old.programs).zip(settings.programs) {
            if new != old {
                part.program = new;
            }
        }
        if settings.reverb != old.reverb {
            for changes in &mut self.reverb_overrides {
                changes.yield_to(&old.reverb, &settings.reverb);
            }
            self.reverb_changed = true;
        }
        if settings.voice_limit < old.voice_limit {
            (self.voice_limit()..VOICES).for_each(|voice| self.end(voice, Release::Cut));
        }
        let inputs =
            |settings: &Settings| (settings.level_db, settings.tuning_cents, settings.envelope);
        if inputs(settings) != inputs(&old) {
            self.master = master(settings);
            self.update_volumes(|_| true);
            self.update_pitches(|_| true);
            self.update_envelopes();
        }
    }

    /// The reverb's settings, if they may have changed since the last call.
    pub fn take_reverb_change(&mut self) -> Option<spume_reverb::Settings> {
        std::mem::take(&mut self.reverb_changed).then(|| self.reverb_settings())
    }

    pub fn handle(&mut self, source: Source, event: Event) {
        let index = |part: u8| part_index(source, part);
        match event {
            Event::NoteOn { part, key, velocity: 0 } | Event::NoteOff { part, key } => {
                self.note_off(index(part), key);
            }
            Event::NoteOn { part, key, velocity } => {
                self.note_on(index(part), Key { key, velocity: velocity.min(127) });
            }
            Event::Choke { part, key } => {
                self.parts[index(part)].lift(key);
                self.end_where(Release::Cut, |note| note.part == index(part) && note.key == key);
            }
            Event::Controller { part, number, value } => {
                self.control(index(part), number, value.min(127))
            }
            Event::Bend { part, value } => {
                self.parts[index(part)].set_bend(value);
                self.update_pitches(|note| note.part == index(part));
            }
            Event::Program { part, program } => self.parts[index(part)].program = program,
            Event::NoteTuning { part, key, semitones } => {
                let (order, steps) = (self.latest_on(index(part), key), steps_of(semitones));
                self.update_pitches(|note| {
                    (Some(note.order) == order).then(|| note.own_steps = steps).is_some()
                });
            }
            Event::NoteGain { part, key, gain } => {
                let (order, gain) = (self.latest_on(index(part), key), gain.clamp(0.0, 4.0));
                self.update_volumes(|note| {
                    (Some(note.order) == order).then(|| note.own_gain = gain).is_some()
                });
            }
            Event::Panic => self.panic(),
        }
    }

    pub fn audition(&mut self, bank: Loan<PreparedBank>, program: u8, key: u8, velocity: u8) {
        self.set_bank(Source::Audition, bank);
        self.parts[AUDITION].program = program;
        self.handle(Source::Audition, Event::NoteOn { part: 0, key, velocity });
        // The notes keep it for as long as they need it.
        self.banks[Source::Audition as usize] = None;
    }

    pub fn end_audition(&mut self, key: Option<u8>) {
        let is_ended = |note: &Note| note.part == AUDITION && key.is_none_or(|key| key == note.key);
        self.end_where(Release::Own, is_ended);
        self.end_where(Release::Finite, |note| {
            is_ended(note) && (key.is_none() || note.never_runs_out())
        });
    }

    pub fn play_clip(&mut self, clip: Loan<Clip>, velocity: u8) {
        self.silence(CD);
        let registers = note::scaled(Mix { velocity, ..Mix::FULL }.registers(), self.master.gain);
        self.spu.cd = voices::cd_input(registers, false);
        self.drive.play(Track::Clip(clip));
    }

    pub fn stop_clip(&mut self) {
        if self.drive.plays_clip() {
            self.drive.fade_out();
        }
    }

    /// As of the last [`Driver::clear_finished`], or later.
    pub fn is_idle(&self) -> bool {
        self.notes.iter().all(Option::is_none) && self.drive.playhead().is_none()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.counts.clips = self.counts.clips.wrapping_add(self.spu.take_clipped().into());
        Snapshot {
            voices: std::array::from_fn(|voice| self.voice_snapshot(voice)),
            stream: self.voice_snapshot(CD),
            part_notes: self.counts.part_notes,
            programs: std::array::from_fn(|part| self.sounding_program(part)),
            stolen_notes: self.counts.stolen_notes,
            notes_above_limit: self.counts.notes_above_limit,
            clips: self.counts.clips,
            clip_playhead: self.drive.playhead().filter(|_| self.drive.plays_clip()),
            reverb_is_overridden: self.reverb_settings() != self.settings.reverb,
            ..Snapshot::default()
        }
    }

    fn voice_snapshot(&self, index: usize) -> Option<VoiceSnapshot> {
        let note = self.notes[index].as_ref().filter(|_| !self.has_finished(index))?;
        let voice = self.spu.voices.get(index);
        Some(VoiceSnapshot {
            source: source_of(note.part),
            part: (note.part % PARTS) as u8,
            key: note.key,
            program: note.program,
            tone: note.tone_index,
            sound: note.tone.sound,
            is_modulator: matches!(note.role, Role::Modulator { .. }),
            held: note.is_held(),
            phase: voice.map_or(Phase::Sustain, |voice| voice.phase()),
            level: voice.map_or(i16::MAX, |voice| voice.level()),
            playhead: voice.map_or(self.drive.playhead(), |voice| voice.playhead()),
            pitch: voice.map_or(0, |voice| voice.pitch),
            volume: voice
                .map_or(note.volume, |voice| voice.volume.map(|side| side.level() as u16 >> 1)),
            adsr: voice.map_or(note.tone.adsr, |voice| voice.adsr),
            to_reverb: voice.map_or(self.spu.cd.to_reverb, |voice| voice.to_reverb),
        })
    }

    fn control(&mut self, part: usize, number: u8, value: u8) {
        let is_parts = |note: &mut Note| note.part == part;
        match self.parts[part].control(number, value) {
            Effect::None => {}
            Effect::Pitch => self.update_pitches(is_parts),
            Effect::Volume => self.update_volumes(is_parts),
            Effect::Pedals => self.follow_pedals(part),
            Effect::SostenutoDown => self.catch_with_sostenuto(part),
            Effect::Everything => {
                self.update_pitches(is_parts);
                self.update_volumes(is_parts);
                self.follow_pedals(part);
            }
            Effect::NotesOff => {
                self.parts[part].keys.clear();
                self.end_where(Release::Finite, |note| note.part == part);
            }
            Effect::SoundOff => self.silence_part(part),
            Effect::Reverb(change) => self.change_reverb(source_of(part), change),
        }
    }

    fn silence_part(&mut self, part: usize) {
        self.parts[part].keys.clear();
        for index in 0..self.notes.len() {
            if self.notes[index].as_ref().is_some_and(|note| note.part == part) {
                self.silence(index);
            }
        }
    }

    fn panic(&mut self) {
        (0..self.notes.len()).for_each(|index| self.silence(index));
        self.drive.eject();
        self.stop_song();
        for part in &mut self.parts {
            part.keys.clear();
            (part.pedal, part.sostenuto) = (false, false);
        }
    }

    /// The order of the latest note on a key.
    fn latest_on(&self, part: usize, key: u8) -> Option<u64> {
        let notes = self.notes.iter().flatten().filter(|note| note.part == part && note.key == key);
        notes.map(|note| note.order).max()
    }

    fn change_reverb(&mut self, source: Source, change: ReverbChange) {
        let is_of_mode = matches!(change, ReverbChange::Mode(_) | ReverbChange::Enabled(_));
        if !(is_of_mode && self.settings.keeps_reverb_mode) {
            self.reverb_overrides[source as usize].change(change);
            self.reverb_changed = true;
        }
    }

    fn reverb_settings(&self) -> spume_reverb::Settings {
        let mut settings = self.settings.reverb;
        self.reverb_overrides.iter().for_each(|changes| changes.apply(&mut settings));
        settings
    }
}

fn master(settings: &Settings) -> Master {
    Master {
        gain: gain_of(settings.level_db),
        tuning_steps: steps_of(settings.tuning_cents / 100.0),
        envelope: settings.envelope,
    }
}

fn steps_of(semitones: f32) -> i32 {
    (semitones.clamp(-MAX_TUNING_SEMITONES, MAX_TUNING_SEMITONES) * STEPS_PER_SEMITONE as f32)
        .round() as i32
}

fn parts_of(source: Source) -> Range<usize> {
    let first = source as usize * PARTS;
    first..(first + PARTS).min(AUDITION + 1)
}

fn part_index(source: Source, part: u8) -> usize {
    let parts = parts_of(source);
    parts.start + usize::from(part) % parts.len()
}

fn source_of(part: usize) -> Source {
    [Source::Live, Source::Song, Source::Audition][part / PARTS]
}
