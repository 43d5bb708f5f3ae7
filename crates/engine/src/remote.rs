//! The way to an instrument from every thread but the audio thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rtrb::{Consumer, Producer, RingBuffer};
use spume_bank::{Bank, Song};
use triple_buffer::{Input, Output, triple_buffer};

use crate::console::Command;
use crate::loan::{Lender, Loan};
use crate::{Clip, Event, PreparedBank, Snapshot};

const QUEUED_COMMANDS: usize = 256;
/// The part of the queue that only what ends a sound may use, so that no note is left stuck.
const RESERVED_COMMANDS: usize = 192;

/// Commands take effect with the next block. While the host processes none, only the first few
/// sounds wait for it. Any call may free what the audio thread has finished with.
#[derive(Clone)]
pub struct Remote(Arc<Shared>);

struct Shared {
    wants_snapshot: AtomicBool,
    outbox: Mutex<Outbox>,
}

struct Outbox {
    lender: Lender,
    bank: Arc<PreparedBank>,
    /// The last bank that was auditioned or given with a song, if it is not the instrument's.
    preview: Option<Arc<PreparedBank>>,
    banks: Input<Option<Loan<PreparedBank>>>,
    commands: Producer<Command>,
    snapshots: Output<Snapshot>,
}

/// The audio thread's end. It keeps the lender alive, but never locks it.
pub(crate) struct Inbox {
    banks: Output<Option<Loan<PreparedBank>>>,
    commands: Consumer<Command>,
    snapshots: Input<Snapshot>,
    shared: Arc<Shared>,
}

pub(crate) fn connect(bank: Arc<PreparedBank>) -> (Remote, Inbox, Loan<PreparedBank>) {
    let mut lender = Lender::default();
    let loan = lender.lend(bank.clone());
    let banks = triple_buffer(&None);
    let commands = RingBuffer::new(QUEUED_COMMANDS);
    let snapshots = triple_buffer(&Snapshot { asleep: true, ..Snapshot::default() });
    let outbox = Outbox {
        lender,
        bank,
        preview: None,
        banks: banks.0,
        commands: commands.0,
        snapshots: snapshots.1,
    };
    let shared =
        Arc::new(Shared { wants_snapshot: AtomicBool::new(false), outbox: Mutex::new(outbox) });
    let inbox = Inbox {
        banks: banks.1,
        commands: commands.1,
        snapshots: snapshots.0,
        shared: shared.clone(),
    };
    (Remote(shared), inbox, loan)
}

impl Remote {
    /// Prepares the bank on this thread. Notes that sound go on with the bank that began them.
    pub fn set_bank(&self, bank: Arc<Bank>) {
        self.set_prepared_bank(self.prepare(bank));
    }

    /// As [`Self::set_bank`], but quick.
    pub fn set_prepared_bank(&self, bank: Arc<PreparedBank>) {
        let mut outbox = self.outbox();
        let loan = outbox.lender.lend(bank.clone());
        outbox.banks.write(Some(loan));
        // This is now a bank that the audio thread never came to take, if it is anything.
        *outbox.banks.input_buffer_mut() = None;
        outbox.preview.take_if(|preview| Arc::ptr_eq(preview, &bank));
        outbox.bank = bank;
        outbox.lender.collect();
    }

    pub fn bank(&self) -> Arc<PreparedBank> {
        self.outbox().bank.clone()
    }

    /// Decodes those of the bank's samples that the instrument does not have already.
    pub fn prepare(&self, bank: Arc<Bank>) -> Arc<PreparedBank> {
        let earlier: Vec<_> = {
            let outbox = self.outbox();
            [Some(outbox.bank.clone()), outbox.preview.clone()].into_iter().flatten().collect()
        };
        PreparedBank::reusing(bank, &earlier)
    }

    /// As if from the host.
    pub fn send(&self, event: Event) {
        let ends = matches!(
            event,
            Event::NoteOn { velocity: 0, .. }
                | Event::NoteOff { .. }
                | Event::Choke { .. }
                | Event::Controller { value: 0, .. }
                | Event::Panic
        );
        self.outbox().push(Command::Event(event), ends);
    }

    /// Starts a note on a program of any bank, by its own number, and leaves the parts alone.
    pub fn audition(&self, bank: &Arc<PreparedBank>, program: u8, key: u8, velocity: u8) {
        let mut outbox = self.outbox();
        let bank = outbox.lend_preview(bank);
        outbox.push(Command::Audition { bank, program, key, velocity }, false);
    }

    /// Releases an auditioned key, or with None all of them, even if their envelopes never end.
    pub fn end_audition(&self, key: Option<u8>) {
        self.outbox().push(Command::EndAudition { key }, true);
    }

    /// Plays a song on parts of its own, in place of any other. `loops` is as
    /// [`spume_bank::song::Cursor::new`] takes it; with `u32::MAX` it goes on until it is stopped.
    pub fn play_song(&self, song: Arc<Song>, bank: &Arc<PreparedBank>, loops: u32) {
        let mut outbox = self.outbox();
        let (song, bank) = (outbox.lender.lend(song), outbox.lend_preview(bank));
        outbox.push(Command::PlaySong { song, bank, loops }, false);
    }

    pub fn stop_song(&self) {
        self.outbox().push(Command::StopSong, true);
    }

    /// Plays it once and dry, as loud as a tone at full volume is at this velocity. It takes the
    /// CD input, and so stops a stream.
    pub fn play_clip(&self, clip: Arc<Clip>, velocity: u8) {
        let mut outbox = self.outbox();
        let clip = outbox.lender.lend(clip);
        outbox.push(Command::PlayClip { clip, velocity }, false);
    }

    pub fn stop_clip(&self) {
        self.outbox().push(Command::StopClip, true);
    }

    /// The state at the end of the first block after the last call. The audio thread spends
    /// nothing on snapshots that nobody asks for.
    pub fn snapshot(&self) -> Snapshot {
        let snapshot = *self.outbox().snapshots.read();
        self.0.wants_snapshot.store(true, Ordering::Relaxed);
        snapshot
    }

    /// Frees the banks, songs and clips that no longer sound.
    pub fn collect(&self) {
        self.outbox().lender.collect();
    }

    fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.0.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Outbox {
    fn lend_preview(&mut self, bank: &Arc<PreparedBank>) -> Loan<PreparedBank> {
        if !Arc::ptr_eq(bank, &self.bank) {
            self.preview = Some(bank.clone());
        }
        self.lender.lend(bank.clone())
    }

    fn push(&mut self, command: Command, ends_a_sound: bool) {
        let room = self.commands.slots();
        // The last place is kept for what makes up for every ending that finds no room.
        let command = if room == 1 { Command::Event(Event::Panic) } else { command };
        if ends_a_sound || room > RESERVED_COMMANDS {
            let _ = self.commands.push(command);
        }
        self.lender.collect();
    }
}

impl Inbox {
    pub fn take_bank(&mut self) -> Option<Loan<PreparedBank>> {
        self.banks.update().then(|| self.banks.output_buffer_mut().take())?
    }

    pub fn take_command(&mut self) -> Option<Command> {
        self.commands.pop().ok()
    }

    pub fn take_snapshot_request(&self) -> bool {
        let wanted = &self.shared.wants_snapshot;
        wanted.load(Ordering::Relaxed) && wanted.swap(false, Ordering::Relaxed)
    }

    pub fn publish(&mut self, snapshot: Snapshot) {
        self.snapshots.write(snapshot);
    }
}
