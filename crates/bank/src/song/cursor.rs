//! A place in a song, which follows its tempo and its loops. It never allocates.

use super::{DEFAULT_MICROS_PER_QUARTER, Message, Song};

/// A loop that is shorter is not repeated, so that playing one always takes time.
const MIN_LOOP_MICROS: u128 = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    loops: u32,
    repeats_counted_loops: bool,
    index: usize,
    song_tick: u64,
    played_ticks: u64,
    /// Microseconds times ticks a quarter, so that no rounding adds up.
    time: u128,
    micros_per_quarter: u32,
    start: Mark,
    /// The plays of the present loop, and of the whole song, that are over.
    loop_plays: u32,
    song_plays: u32,
    song_began: u128,
    met_endless_loop: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    index: usize,
    tick: u64,
    time: u128,
}

impl Cursor {
    /// Plays the song's endless loop `loops` times or, if it has none, the whole song. A loop
    /// that has a count is played that often.
    pub fn new(loops: u32) -> Self {
        Self {
            loops,
            repeats_counted_loops: true,
            index: 0,
            song_tick: 0,
            played_ticks: 0,
            time: 0,
            micros_per_quarter: DEFAULT_MICROS_PER_QUARTER,
            start: Mark::default(),
            loop_plays: 0,
            song_plays: 0,
            song_began: 0,
            met_endless_loop: false,
        }
    }

    /// Repeats nothing.
    pub fn straight() -> Self {
        Self { repeats_counted_loops: false, ..Self::new(1) }
    }

    /// Moves to the next message or, if there is none, to the end of the song.
    pub fn next(&mut self, song: &Song) -> Option<Message> {
        if self.index >= song.events.len() {
            self.advance_to(song.end_tick);
            self.song_plays = self.song_plays.saturating_add(1);
            let again = !self.met_endless_loop && self.song_plays < self.loops;
            if !again || !self.has_moved_since(self.song_began, song) {
                return None;
            }
            (self.index, self.song_tick, self.song_began) = (0, 0, self.time);
            self.micros_per_quarter = DEFAULT_MICROS_PER_QUARTER;
            self.mark();
        }
        let event = song.events.get(self.index)?;
        self.index += 1;
        self.advance_to(event.tick);
        match event.message {
            Message::Tempo { micros_per_quarter } => self.micros_per_quarter = micros_per_quarter,
            Message::LoopStart => self.mark(),
            Message::LoopEnd { plays } => self.end_loop(plays, song),
            _ => {}
        }
        Some(event.message)
    }

    /// Ticks from the start, with every repeat counted.
    pub fn ticks(&self) -> u64 {
        self.played_ticks
    }

    pub fn seconds(&self, song: &Song) -> f64 {
        self.time as f64 / (1e6 * f64::from(song.ticks_per_quarter.max(1)))
    }

    /// The nearest frame.
    pub fn frame(&self, song: &Song, rate_hz: u32) -> u64 {
        let second = 1_000_000 * u128::from(song.ticks_per_quarter.max(1));
        (self.time.saturating_mul(rate_hz.into()).saturating_add(second / 2) / second) as u64
    }

    fn advance_to(&mut self, tick: u64) {
        let ticks = tick.saturating_sub(self.song_tick);
        self.song_tick += ticks;
        self.played_ticks = self.played_ticks.saturating_add(ticks);
        let time = u128::from(ticks) * u128::from(self.micros_per_quarter);
        self.time = self.time.saturating_add(time);
    }

    fn mark(&mut self) {
        self.start = Mark { index: self.index, tick: self.song_tick, time: self.time };
        self.loop_plays = 0;
    }

    fn end_loop(&mut self, plays: Option<u8>, song: &Song) {
        let wanted = match plays {
            None => self.loops,
            Some(plays) if self.repeats_counted_loops => plays.into(),
            Some(_) => 1,
        };
        let has_moved = self.has_moved_since(self.start.time, song);
        self.met_endless_loop |= plays.is_none() && has_moved;
        self.loop_plays += 1;
        if self.loop_plays < wanted && has_moved {
            (self.index, self.song_tick) = (self.start.index, self.start.tick);
            self.start.time = self.time;
        } else {
            self.mark();
        }
    }

    fn has_moved_since(&self, time: u128, song: &Song) -> bool {
        self.time - time >= MIN_LOOP_MICROS * u128::from(song.ticks_per_quarter.max(1))
    }
}
