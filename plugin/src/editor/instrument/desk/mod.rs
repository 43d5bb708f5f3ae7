//! What all of the instrument's views share: the bank, what is selected in it, and the way to the sound.

mod moves;

use std::sync::Arc;

use egui::{Id, Ui};
use nice_plug::prelude::ParamSetter;
use spume_bank::{Bank, Program, Tone};
use spume_engine::{PARTS, Remote, Snapshot, Source, VoiceSnapshot};

use super::player::Player;
use super::saving::Saving;
use crate::editor::document::jobs::Job;
use crate::editor::document::{Document, edits};
use crate::editor::files::Preferences;
use crate::editor::lane::Outcome;
use crate::editor::notices::Notices;
use crate::editor::widgets::param;
use crate::params::InstrumentParams;

/// The part and the program that were selected when the user asked for something slow.
#[derive(Clone, Copy)]
pub struct Aim {
    part: u8,
    program: u8,
}

pub struct Desk {
    pub params: Arc<InstrumentParams>,
    pub document: Document,
    pub notices: Notices,
    pub player: Player,
    pub saving: Saving,
    pub snapshot: Snapshot,
    pub peak: [f32; 2],
    pub part: u8,
    /// The number of the program that is shown.
    pub program: u8,
    pub tone: usize,
    /// An edit to one tone's sound is made to all of its program's.
    pub edits_all_tones: bool,
    /// The last key that was played on the editor's keyboard.
    pub key: u8,
    /// The part, and the value of its parameter, that `program` last followed.
    followed: Option<(u8, u8)>,
    /// The user has chosen `program`, and the part is yet to be told.
    chosen: bool,
    /// Where edits have moved parts, until the host has been told.
    untold: [Option<u8>; PARTS],
    changed: bool,
}

impl Desk {
    pub fn new(params: Arc<InstrumentParams>, preferences: &Preferences) -> Self {
        let repaint = params.window.repaint();
        Self {
            document: Document::new(params.shared.clone(), repaint),
            notices: Notices::default(),
            player: Player::new(params.shared.remote().clone(), repaint),
            saving: Saving::new(preferences, repaint),
            snapshot: Snapshot::default(),
            peak: [0.0; 2],
            part: 0,
            program: 0,
            tone: 0,
            edits_all_tones: false,
            key: 60,
            followed: None,
            chosen: false,
            untold: [None; PARTS],
            changed: false,
            params,
        }
    }

    pub fn remote(&self) -> &Remote {
        self.params.shared.remote()
    }

    pub fn bank(&self) -> &Arc<Bank> {
        self.document.bank()
    }

    pub fn program(&self) -> Option<&Program> {
        self.bank().programs.get(&self.program)
    }

    pub fn tone(&self) -> Option<Tone> {
        self.program()?.tones.get(self.tone).copied()
    }

    /// Differs whenever the program's and the tone's controls may have come to show something else.
    pub fn subject(&self) -> Id {
        Id::unique((self.program, self.tone, self.document.turns()))
    }

    /// The value of a part's program parameter.
    pub fn setting(&self, part: u8) -> u8 {
        let part = usize::from(part);
        self.untold[part].unwrap_or(self.params.parts[part].program.value() as u8)
    }

    /// The voices that sound the program that is shown.
    pub fn voices(&self) -> impl Iterator<Item = &VoiceSnapshot> {
        let ours = |voice: &&VoiceSnapshot| match voice.source {
            Source::Live => true,
            Source::Audition => !self.player.plays_another_bank(),
            Source::Song => false,
        };
        let all = self.snapshot.voices.iter().chain([&self.snapshot.stream]).flatten();
        all.filter(ours).filter(|voice| voice.program == self.program && !voice.is_modulator)
    }

    /// Before the views: takes in what the audio thread, the host and the workers have done.
    pub fn follow(&mut self, ui: &Ui) {
        let snapshot = self.remote().snapshot();
        let is_new = std::mem::replace(&mut self.snapshot, snapshot) != snapshot;
        // A host that stops calling leaves the last peak standing, which must not hold a meter up.
        self.peak = if is_new { snapshot.peak } else { [0.0; 2] };
        if is_new {
            // Each snapshot answers the call before, so one more look finds the last.
            ui.ctx().request_repaint_after_secs(0.1);
        }

        self.follow_document();
        self.player.follow(ui, &self.snapshot, &mut self.notices);
        self.saving.follow(ui, &mut self.notices);
        self.follow_part();
    }

    /// Needs no frame.
    pub fn follow_document(&mut self) {
        // With no window to tell the host, it may have moved the part again.
        for (untold, part) in self.untold.iter_mut().zip(&self.params.parts) {
            *untold = untold.and(Some(part.program.value() as u8));
        }
        let Some((part, (program, tone))) = self.document.follow(&mut self.notices) else { return };
        self.move_with_edit(part, program);
        if part == self.part {
            self.show_program(program);
            self.tone = tone.or_else(|| edits::tone_near(self.program()?, self.key)).unwrap_or(0);
        }
    }

    /// After the views.
    pub fn finish(&mut self, ui: &Ui, setter: &ParamSetter) {
        if std::mem::take(&mut self.chosen)
            && self.program != self.setting(self.part)
            && self.check_reach(self.part, self.program)
        {
            self.untold[usize::from(self.part)] = Some(self.program);
        }
        for (untold, part) in self.untold.iter_mut().zip(&self.params.parts) {
            if let Some(number) = untold.take() {
                param::set(setter, &part.program, number.into());
            }
        }
        self.params.shared.announce_edits(setter);
        if std::mem::take(&mut self.changed) {
            // Views that were drawn before the change are out of date.
            ui.ctx().request_repaint();
        }
    }

    /// Shows what the part plays, once its parameter moves or the program in view is gone.
    fn follow_part(&mut self) {
        let (part, setting) = (self.part, self.setting(self.part));
        // A program that has no tones yet stays in view, though another sounds for it.
        let before = self.followed.replace((part, setting));
        let moved =
            before.is_none_or(|before| before != (part, setting) && setting != self.program);
        if !self.chosen && (moved || self.program().is_none()) {
            let sounding = self.remote().bank().program_for(part, setting);
            let known = sounding.filter(|number| self.bank().programs.contains_key(number));
            let any = self.bank().sounding_program(setting).or(self
                .bank()
                .programs
                .keys()
                .next()
                .copied());
            self.show_program(known.or(any).unwrap_or(setting));
            if before.is_none() {
                self.show_tone_at_key();
            }
        }
        self.tone = self
            .tone
            .min(self.program().map_or(0, |program| program.tones.len().saturating_sub(1)));
    }

    fn show_program(&mut self, number: u8) {
        if std::mem::replace(&mut self.program, number) != number {
            self.show_tone_at_key();
        }
    }

    fn show_tone_at_key(&mut self) {
        self.choose_tone(
            self.program().and_then(|program| edits::tone_near(program, self.key)).unwrap_or(0),
        );
    }

    pub fn choose_part(&mut self, part: u8) {
        (self.part, self.followed, self.changed) = (part, None, true);
    }

    /// Shows a program, and puts it on the selected part.
    pub fn choose_program(&mut self, number: u8) {
        self.show_program(number);
        self.chosen = true;
    }

    /// As [`Self::choose_program`], and plays a note unless the host is playing the part already.
    pub fn try_program(&mut self, number: u8) {
        self.choose_program(number);
        if !self.is_played() {
            self.player.hear_own(self.bank().clone(), number, None);
        }
    }

    pub fn hear_tone(&mut self) {
        let key = self.tone().map(|tone| edits::natural_key(self.bank(), &tone));
        self.player.hear_own(self.bank().clone(), self.program, key);
    }

    /// Plays the selected tone after a change to its sample, unless the host is playing it already.
    pub fn hear_change(&mut self) {
        if !self.is_played() {
            self.hear_tone();
        }
    }

    fn is_played(&self) -> bool {
        self.snapshot
            .voices
            .iter()
            .flatten()
            .any(|voice| voice.source == Source::Live && voice.part == self.part && voice.held)
    }

    pub fn choose_tone(&mut self, index: usize) {
        (self.tone, self.changed) = (index, true);
    }

    /// Makes a quick change to the bank, or says why not.
    pub fn edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Bank) -> Outcome<T>,
    ) -> Option<T> {
        self.changed = true;
        let made = self.document.edit(label, change);
        self.notices.set_status(format!("Done: {label}"));
        self.notices.check(&format!("{label} failed"), made)
    }

    /// Queues a slow change to the bank, for the selected part.
    pub fn work(&mut self, label: &str, change: impl Job) {
        self.document.work(label, self.part, change);
    }

    pub fn aim(&self) -> Aim {
        Aim { part: self.part, program: self.program }
    }

    /// Lets `queue` see the selection as it was.
    pub fn with_aim<T>(&mut self, aim: Aim, queue: impl FnOnce(&mut Self) -> T) -> T {
        let present = self.aim();
        (self.part, self.program) = (aim.part, aim.program);
        let queued = queue(self);
        (self.part, self.program) = (present.part, present.program);
        queued
    }

    pub fn edit_program<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Program) -> T,
    ) -> Option<T> {
        let number = self.program;
        self.edit(label, |bank| Ok(bank.programs.get_mut(&number).map(change))).flatten()
    }

    /// Does nothing if that is how the selected tone is already.
    pub fn set_tone(&mut self, label: &str, tone: Tone) {
        if self.tone().is_some_and(|old| old != tone) {
            let (index, all) = (self.tone, self.edits_all_tones);
            self.edit_program(label, |program| edits::set_tone(program, index, tone, all));
        }
    }

    pub fn undo(&mut self) {
        if let Some(label) = self.document.undo_label() {
            self.notices.set_status(format!("Undone: {label}"));
        }
        self.retrace(Document::undo);
    }

    pub fn redo(&mut self) {
        if let Some(label) = self.document.redo_label() {
            self.notices.set_status(format!("Redone: {label}"));
        }
        self.retrace(Document::redo);
    }

    pub fn is_busy(&self) -> bool {
        self.document.is_busy() || self.player.is_busy() || self.saving.is_busy()
    }

    pub fn rest(&mut self) {
        self.player.stop();
        self.saving.rest();
    }
}
