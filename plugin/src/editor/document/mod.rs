//! The project's bank while it is edited: its history, and the slow changes that wait their turn.

pub mod edits;
mod history;
pub mod jobs;

use std::collections::VecDeque;
use std::sync::Arc;

use nice_plug_egui::RepaintNotifier;
use spume_bank::Bank;
use spume_import::Progress;

use super::lane::{Lane, Outcome};
use super::notices::Notices;
use crate::Shared;
use history::History;
pub use history::Programs;
use jobs::Job;

pub struct Document {
    shared: Arc<Shared>,
    /// Ahead of the bank that plays while `installer` is busy.
    bank: Arc<Bank>,
    installer: Lane<()>,
    /// The host's restores that `bank` has taken in.
    restores: u64,
    history: History,
    gesture: u64,
    turns: u64,
    waiting: VecDeque<Work>,
    running: Option<Running>,
    worker: Lane<Worked>,
}

/// The program to show, and perhaps which of its tones.
pub type Focus = (u8, Option<usize>);

/// What a slow change made.
pub struct Worked {
    pub bank: Bank,
    /// What it had to leave out or alter.
    pub notes: Vec<String>,
    pub focus: Option<Focus>,
}

struct Work {
    label: String,
    gesture: u64,
    part: u8,
    change: Arc<dyn Job>,
}

struct Running {
    work: Work,
    base: Arc<Bank>,
    progress: Progress,
}

impl From<Bank> for Worked {
    fn from(bank: Bank) -> Self {
        Self { bank, notes: Vec::new(), focus: None }
    }
}

impl Document {
    pub fn new(shared: Arc<Shared>, repaint: &RepaintNotifier) -> Self {
        Self {
            restores: shared.restores(),
            bank: shared.bank(),
            shared,
            installer: Lane::new(repaint),
            history: History::default(),
            gesture: 0,
            turns: 0,
            waiting: VecDeque::new(),
            running: None,
            worker: Lane::new(repaint),
        }
    }

    pub fn bank(&self) -> &Arc<Bank> {
        &self.bank
    }

    /// Counts the changes that may have put another program or tone in an old one's place.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// What follows is another step of the history.
    pub fn begin_gesture(&mut self) {
        self.gesture += 1;
    }

    /// A change that takes no time. One that breaks a rule of banks is refused.
    pub fn edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Bank) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut bank = Bank::clone(&self.bank);
        let made = change(&mut bank)?;
        bank.validate().map_err(|error| error.to_string())?;

        self.commit(label, self.gesture, bank);
        self.turns += 1;
        Ok(made)
    }

    /// A change that runs on a worker, after those before it. Of several that one gesture makes
    /// under one label, only the latest waits. What it makes is for `part`.
    pub fn work(&mut self, label: &str, part: u8, change: impl Job) {
        self.shared.mark_edited();
        self.waiting.retain(|work| (work.gesture, work.label.as_str()) != (self.gesture, label));
        self.waiting.push_back(Work {
            label: label.into(),
            gesture: self.gesture,
            part,
            change: Arc::new(change),
        });
        self.start_work();
    }

    /// The label of the slow change under way, and its progress.
    pub fn working(&self) -> Option<(&str, f32)> {
        self.running
            .as_ref()
            .map(|running| (running.work.label.as_str(), running.progress.fraction()))
    }

    pub fn cancel_work(&mut self) {
        self.waiting.clear();
        if let Some(running) = self.running.take() {
            running.progress.cancel();
            self.worker.abandon();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.installer.is_busy()
    }

    /// A slow change that has made no step yet is the last thing that the user did.
    fn unrecorded(&self) -> Option<&str> {
        let last = self.waiting.back().or(self.running.as_ref().map(|running| &running.work))?;
        (!self.history.continues(&last.label, last.gesture)).then_some(&last.label)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.unrecorded().or(self.history.undo_label())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label()
    }

    /// The last change takes `part` away from `program`, and undoing it puts the part back.
    pub fn record_move(&mut self, part: u8, program: u8) {
        self.history.record_move(part, program);
    }

    pub fn undo(&mut self, programs: &mut Programs) {
        let only_cancels = self.unrecorded().is_some();
        self.cancel_work();
        if !only_cancels && let Some(bank) = self.history.undo(&self.bank, programs) {
            self.install(bank);
            self.turns += 1;
        }
    }

    pub fn redo(&mut self, programs: &mut Programs) {
        self.cancel_work();
        if let Some(bank) = self.history.redo(&self.bank, programs) {
            self.install(bank);
            self.turns += 1;
        }
    }

    /// Takes in what the workers and the host have done. Returns a part, and what a change has made for it.
    pub fn follow(&mut self, notices: &mut Notices) -> Option<(u8, Focus)> {
        if let Some(installed) = self.installer.take() {
            notices.check("The bank does not play", installed);
        }
        if !self.installer.is_busy() {
            self.restores = self.shared.restores();
            if !Arc::ptr_eq(&self.bank, &self.shared.bank()) {
                // The host has loaded another project or preset.
                self.cancel_work();
                (self.bank, self.history) = (self.shared.bank(), History::default());
                self.turns += 1;
            }
        }

        let outcome = self.worker.take()?;
        let Running { work, base, .. } = self.running.take()?;
        let mut focus = None;
        if outcome.is_ok() && !Arc::ptr_eq(&base, &self.bank) {
            // The user has edited meanwhile, and this result would take that back.
            self.waiting.push_front(work);
        } else if let Some(worked) = notices.check(&format!("{} failed", work.label), outcome) {
            self.commit(&work.label, work.gesture, worked.bank);
            notices.set_status(format!("Done: {}", work.label));
            notices.remarks(&format!("{}: what was changed or left out", work.label), worked.notes);
            focus = worked.focus.map(|focus| (work.part, focus));
            self.turns += u64::from(focus.is_some());
        }
        self.start_work();
        focus
    }

    fn start_work(&mut self) {
        if self.running.is_some() {
            return;
        }
        let Some(work) = self.waiting.pop_front() else { return };
        let (change, base, progress) =
            (work.change.clone(), self.bank.clone(), Progress::default());
        self.running = Some(Running { work, base: base.clone(), progress: progress.clone() });
        self.worker.run(move || {
            let worked = change(&base, &progress)?;
            worked.bank.validate().map_err(|error| error.to_string())?;
            Ok(worked)
        });
    }

    fn commit(&mut self, label: &str, gesture: u64, bank: Bank) {
        self.history.record(label, gesture, &self.bank, &bank);
        self.install(Arc::new(bank));
    }

    /// New samples have to be decoded before they play, so a worker hands the bank over.
    fn install(&mut self, bank: Arc<Bank>) {
        self.bank = bank.clone();
        let (shared, restores) = (self.shared.clone(), self.restores);
        self.installer.run(move || {
            shared.replace_bank_unless_restored(bank, restores);
            Ok(())
        });
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.cancel_work();
    }
}
