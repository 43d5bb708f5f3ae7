//! The chip, its driver, its reverb and a song, on one clock at 44.1 kHz.
//!
//! The chip's state is only ever acted on at frames that events or this clock decide, never at
//! the end of a block. That is why the cut of the blocks changes nothing.

use spume_bank::Song;
use spume_reverb::Controller;

use crate::driver::Driver;
use crate::loan::Loan;
use crate::sequencer::Sequencer;
use crate::{Clip, Event, PreparedBank, Settings, Snapshot, Source};

/// The most frames in one call of [`Console::render`].
pub(crate) const MAX_FRAMES: usize = 1024;
/// How often finished notes are cleared away and sleep is considered.
const TIDY_FRAMES: u64 = 2048;

/// What the editor asks for.
pub(crate) enum Command {
    Event(Event),
    Audition { bank: Loan<PreparedBank>, program: u8, key: u8, velocity: u8 },
    EndAudition { key: Option<u8> },
    PlaySong { song: Loan<Song>, bank: Loan<PreparedBank>, loops: u32 },
    StopSong,
    PlayClip { clip: Loan<Clip>, velocity: u8 },
    StopClip,
}

pub(crate) struct Console {
    driver: Driver,
    reverb: Controller,
    /// Of the reverb's present settings, once somebody has asked.
    tail_frames: Option<Option<u32>>,
    sequencer: Option<Sequencer>,
    /// While it is, the clock stands still.
    asleep: bool,
    cd: [[i16; MAX_FRAMES]; 2],
}

impl Console {
    pub fn new(bank: Loan<PreparedBank>) -> Box<Self> {
        let mut console = Box::new(Self {
            driver: Driver::new(bank),
            reverb: Controller::new(),
            tail_frames: None,
            sequencer: None,
            asleep: true,
            cd: [[0; MAX_FRAMES]; 2],
        });
        console.reset();
        console
    }

    pub fn reset(&mut self) {
        self.driver.reset();
        self.follow_reverb();
        self.reverb.reset(&mut self.driver.spu.reverb);
        (self.sequencer, self.asleep) = (None, true);
    }

    pub fn set_bank(&mut self, bank: Loan<PreparedBank>) {
        self.driver.set_bank(Source::Live, bank);
    }

    pub fn settings(&self) -> &Settings {
        self.driver.settings()
    }

    pub fn set_settings(&mut self, settings: &Settings) {
        self.driver.set_settings(settings);
        self.follow_reverb();
    }

    pub fn clear_reverb(&mut self) {
        self.reverb.clear();
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Event(event) => {
                if event == Event::Panic {
                    self.sequencer = None;
                    self.reverb.clear();
                }
                self.driver.handle(Source::Live, event);
            }
            Command::Audition { bank, program, key, velocity } => {
                self.driver.audition(bank, program, key, velocity);
            }
            Command::EndAudition { key } => self.driver.end_audition(key),
            Command::PlaySong { song, bank, loops } => {
                self.driver.begin_song(song.dialect, bank);
                self.sequencer = Some(Sequencer::new(song, loops, self.driver.now()));
            }
            Command::StopSong => {
                self.sequencer = None;
                self.driver.stop_song();
            }
            Command::PlayClip { clip, velocity } => self.driver.play_clip(clip, velocity),
            Command::StopClip => self.driver.stop_clip(),
        }
        self.follow_reverb();
        self.asleep = self.asleep && self.is_idle();
    }

    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    pub fn is_playing_song(&self) -> bool {
        self.sequencer.is_some()
    }

    /// None if the reverb may never end.
    pub fn reverb_tail_frames(&mut self) -> Option<u32> {
        *self.tail_frames.get_or_insert_with(|| self.reverb.tail_frames())
    }

    pub fn render(&mut self, [left, right]: [&mut [i16]; 2]) {
        let mut done = 0;
        while done < left.len() {
            if self.asleep {
                left[done..].fill(0);
                return right[done..].fill(0);
            }
            let now = self.driver.now();
            let next_tidy = (now / TIDY_FRAMES + 1) * TIDY_FRAMES;
            let due = self.play_song().min(self.driver.serve()).min(next_tidy);
            let span = done..left.len().min(done + (due - now) as usize);
            done = span.end;
            self.render_span([&mut left[span.clone()], &mut right[span]]);
            if self.driver.now() == next_tidy {
                self.tidy();
            }
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let song = self.sequencer.as_ref().map(|song| song.position(self.driver.now()));
        Snapshot { song, asleep: self.asleep, ..self.driver.snapshot() }
    }

    fn render_span(&mut self, out: [&mut [i16]; 2]) {
        let Self { driver, reverb, cd, .. } = self;
        let frames = out[0].len();
        let has_cd = driver.drive.playhead().is_some();
        if has_cd {
            driver.drive.render(cd.each_mut().map(|side| &mut side[..frames]));
        }
        let cd = has_cd.then(|| cd.each_ref().map(|side| &side[..frames]));
        driver.spu.render_with(cd, out, |chip, send, wet| reverb.render(chip, send, wet));
        driver.advance(frames);
    }

    /// Plays what is due, and returns the frame on which more is.
    fn play_song(&mut self) -> u64 {
        while let Some(sequencer) = &mut self.sequencer {
            if sequencer.due() > self.driver.now() {
                return sequencer.due();
            }
            if let Some(message) = sequencer.take() {
                self.driver.play(message);
                self.follow_reverb();
            } else {
                self.sequencer = None;
                self.driver.end_song();
            }
        }
        u64::MAX
    }

    fn tidy(&mut self) {
        self.driver.clear_finished();
        if self.is_idle() && self.reverb.is_asleep() {
            self.asleep = true;
            // A song's reverb lasts as long as its tail.
            self.driver.stop_song();
            self.follow_reverb();
        }
    }

    fn is_idle(&self) -> bool {
        self.sequencer.is_none() && self.driver.is_idle()
    }

    fn follow_reverb(&mut self) {
        if let Some(settings) = self.driver.take_reverb_change()
            && settings != *self.reverb.settings()
        {
            self.reverb.set(&settings);
            self.tail_frames = None;
        }
    }
}
