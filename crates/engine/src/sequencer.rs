//! Hands out a song's messages on their frames.

use spume_bank::Song;
use spume_bank::song::{Cursor, Message};
use spume_spu::RATE_HZ;

use crate::SongPosition;
use crate::loan::Loan;

pub(crate) struct Sequencer {
    song: Loan<Song>,
    cursor: Cursor,
    start: u64,
    /// None is the end of the song.
    next: Option<Message>,
    due: u64,
}

impl Sequencer {
    pub fn new(song: Loan<Song>, loops: u32, now: u64) -> Self {
        let mut sequencer =
            Self { song, cursor: Cursor::new(loops), start: now, next: None, due: now };
        sequencer.take();
        sequencer
    }

    /// The frame of the next message, or of the end.
    pub fn due(&self) -> u64 {
        self.due
    }

    /// The message that is due, or None at the end.
    pub fn take(&mut self) -> Option<Message> {
        let (ticks, following) = (self.cursor.ticks(), self.cursor.next(&self.song));
        if self.cursor.ticks() != ticks {
            self.due = self.start.saturating_add(self.cursor.frame(&self.song, RATE_HZ));
        }
        std::mem::replace(&mut self.next, following)
    }

    pub fn position(&self, now: u64) -> SongPosition {
        SongPosition { seconds: (now - self.start) as f64 / f64::from(RATE_HZ) }
    }
}
