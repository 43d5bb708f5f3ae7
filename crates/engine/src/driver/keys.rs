//! Keys going down and up: which tones sound, mono and legato, and the pedals.

use spume_bank::FIRST_KIT;
use spume_bank::song::Dialect;
use spume_spu::RATE_HZ;

use super::note::{Glide, Note, Release, Role, State};
use super::part::Key;
use super::{Driver, source_of};
use crate::formulas::{self, DAMPER_RELEASE_STEPS, STEPS_PER_SEMITONE};
use crate::{KIT_PART, PARTS, Source};

impl Driver {
    /// The number of the program that a part plays.
    pub(super) fn sounding_program(&self, part: usize) -> Option<u8> {
        let source = source_of(part);
        let bank = self.banks[source as usize].as_ref()?;
        let program = self.parts[part].program;
        match source {
            Source::Audition => Some(program),
            Source::Song if self.dialect == Dialect::Sony => bank.program_for_seq(program),
            _ => {
                let is_kit_part = part % PARTS == usize::from(KIT_PART);
                bank.sounding(program, self.parts[part].wants_kit.unwrap_or(is_kit_part))
            }
        }
    }

    pub(super) fn note_on(&mut self, part: usize, key: Key) {
        if source_of(part) != Source::Audition {
            let count = &mut self.counts.part_notes[part % PARTS];
            *count = count.wrapping_add(1);
        }
        let is_legato = !self.parts[part].keys.is_empty();
        self.parts[part].press(key);
        self.sound(part, key, is_legato);
    }

    /// Ends every note on the key, so that one note-off makes up for any number of note-ons.
    pub(super) fn note_off(&mut self, part: usize, key: u8) {
        let was_latest = self.parts[part].keys.last().is_some_and(|latest| latest.key == key);
        self.parts[part].lift(key);
        if let Some(&earlier) = self.parts[part].keys.last()
            && was_latest
            && self.sounding_program(part).is_some_and(|program| self.is_mono(part, program))
        {
            self.sound(part, earlier, true);
        }
        for note in self.notes.iter_mut().flatten() {
            if note.part == part && note.key == key && note.state == State::Held {
                note.state = State::Sustained;
            }
        }
        self.follow_pedals(part);
    }

    /// Ends the notes that neither a key nor a pedal holds.
    pub(super) fn follow_pedals(&mut self, part: usize) {
        let (pedal, sostenuto) = (self.parts[part].pedal, self.parts[part].sostenuto);
        self.end_where(Release::Own, |note| {
            let is_caught = pedal || sostenuto && note.caught_by_sostenuto;
            note.part == part && note.state == State::Sustained && !is_caught
        });
    }

    pub(super) fn catch_with_sostenuto(&mut self, part: usize) {
        for note in self.notes.iter_mut().flatten().filter(|note| note.part == part) {
            note.caught_by_sostenuto = note.is_held();
        }
    }

    fn is_mono(&self, part: usize, program: u8) -> bool {
        let by_settings =
            self.settings.mono && source_of(part) == Source::Live && program < FIRST_KIT;
        by_settings || self.parts[part].is_mono()
    }

    fn sound(&mut self, part: usize, key: Key, is_legato: bool) {
        let Some(program) = self.sounding_program(part) else { return };
        let is_mono = self.is_mono(part, program);
        let legato_ms = if is_mono && is_legato { self.settings.glide_ms } else { 0.0 };
        let legato_frames = (legato_ms / 1000.0 * RATE_HZ as f32) as u32;
        let frames = self.parts[part].glide_frames().unwrap_or(legato_frames);
        let from = self.parts[part].last_key.replace(key.key).unwrap_or(key.key);
        let mut from_steps = (i32::from(from) - i32::from(key.key)) * STEPS_PER_SEMITONE;
        if is_mono {
            if is_legato && self.slur(part, program, key.key, frames) {
                return;
            }
            let sounding =
                self.notes.iter().flatten().find(|note| note.part == part && note.is_held());
            from_steps += sounding.map_or(0, |note| note.glide.steps(self.now));
            self.end_where(Release::Cut, |note| note.part == part);
        }
        self.start_tones(part, program, key, Glide { from_steps, start: self.now, frames });
    }

    /// Moves the part's one note to `key` with no new attack, if its tones reach that far.
    fn slur(&mut self, part: usize, program: u8, key: u8, frames: u32) -> bool {
        self.clear_finished();
        let is_slurred = |note: &Note| note.part == part && note.is_held();
        let held = || self.notes.iter().flatten().filter(|note| is_slurred(note));
        let Some(order) = held().next().map(|note| note.order) else { return false };
        let reaches = |note: &Note| note.tone.keys.contains(key) && note.follows_pitch();
        if !held().all(|note| note.order == order && note.program == program && reaches(note)) {
            return false;
        }
        let now = self.now;
        self.update_pitches(|note| {
            let slurred = is_slurred(note);
            if slurred {
                note.glide_to(key, frames, now);
                note.state = State::Held;
            }
            slurred
        });
        true
    }

    fn start_tones(&mut self, part: usize, number: u8, Key { key, velocity }: Key, glide: Glide) {
        let source = source_of(part);
        let Some(bank) = self.banks[source as usize].clone() else { return };
        let Some(program) = bank.program(number) else { return };
        let is_seq = source == Source::Song && self.dialect == Dialect::Sony;
        let damper_steps = if is_seq && self.edits.damper { DAMPER_RELEASE_STEPS } else { 0 };
        let volume = self.edits.volume(number).filter(|_| is_seq).unwrap_or(program.volume);
        self.latest_order += 1;
        let order = self.latest_order;
        for (index, tone) in program.tones.iter().enumerate() {
            let tone = if is_seq { &self.edits.tone(number, index, tone) } else { tone };
            if !tone.keys.contains(key) || !tone.velocities.contains(velocity) {
                continue;
            }
            if tone.choke_group.is_some() {
                self.end_where(Release::Cut, |note| {
                    note.part == part
                        && note.order < order
                        && note.tone.choke_group == tone.choke_group
                });
            }
            let adsr = formulas::lengthen_release(
                tone.adsr,
                damper_steps + self.parts[part].release_steps,
            );
            self.start(Note {
                bank: bank.clone(),
                part,
                key,
                velocity,
                program: number,
                program_volume: volume,
                program_pan: program.pan,
                tone_index: index as u16,
                tone: spume_bank::Tone { adsr, ..*tone },
                role: Role::Plain,
                order,
                start: self.now,
                heard_by: self.now,
                state: State::Held,
                release: Release::Own,
                caught_by_sostenuto: false,
                own_steps: 0,
                own_gain: 1.0,
                glide,
                volume: [0; 2],
            });
        }
    }
}
