//! One part's notes, in 4/4. docs/factory-bank.md describes the notation.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use midly::MidiMessage;
use midly::num::u7;
use spume_bank::song::controller::{EXPRESSION, PEDAL};

use super::data;

pub const BEAT_TICKS: u32 = 480;
pub const BAR_TICKS: u32 = 4 * BEAT_TICKS;
const SIXTEENTH_TICKS: u32 = BEAT_TICKS / 4;
const DYNAMICS: [(&str, u8); 6] =
    [("pp", 44), ("p", 62), ("mp", 78), ("mf", 94), ("f", 110), ("ff", 124)];

struct Chord {
    tick: u32,
    ticks: u32,
    keys: Vec<u7>,
    velocity: u8,
}

pub struct Staff<'a> {
    names: &'a BTreeMap<String, u8>,
    chords: Vec<Chord>,
    controls: Vec<(u32, MidiMessage)>,
    now: u32,
    /// A length, a dynamic and an expression each last until the next.
    ticks: u32,
    velocity: u8,
    expression: u8,
    /// The first chord under a hairpin that is still open.
    hairpin: Option<usize>,
}

impl<'a> Staff<'a> {
    pub fn read(text: &str, names: &'a BTreeMap<String, u8>) -> Result<Self> {
        let mut staff = Self {
            names,
            chords: Vec::new(),
            controls: Vec::new(),
            now: 0,
            ticks: BEAT_TICKS,
            velocity: 94,
            expression: 127,
            hairpin: None,
        };
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            staff.read_line(line)?;
        }
        ensure!(staff.hairpin.is_none(), "a hairpin has no dynamic to end on");
        Ok(staff)
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        let (first, bars) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let first: u16 = first.parse().with_context(|| format!("{first} is not a bar's number"))?;
        ensure!(u32::from(first) > self.now / BAR_TICKS, "bar {first} is out of order");
        let mut written = "";
        for (number, bar) in (u32::from(first)..).zip(bars.split('|').map(str::trim)) {
            if bar != "%" {
                written = bar;
            }
            self.now = (number - 1) * BAR_TICKS;
            for word in written.split_whitespace() {
                self.read_word(word).with_context(|| format!("bar {number}, at {word}"))?;
            }
            let sixteenths = (self.now - (number - 1) * BAR_TICKS) / SIXTEENTH_TICKS;
            ensure!(sixteenths == 16, "bar {number} has {sixteenths} sixteenths");
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str) -> Result<()> {
        if let Some(&(_, velocity)) = DYNAMICS.iter().find(|dynamic| dynamic.0 == word) {
            self.set_dynamic(velocity);
            return Ok(());
        }
        match word.split_once('=').unwrap_or((word, "")) {
            ("<" | ">", "") => self.hairpin = Some(self.chords.len()),
            ("lift", "") => self.control(controller(PEDAL, 0)?),
            ("pedal", "") => {
                self.control(controller(PEDAL, 0)?);
                // As a pianist does, just after the note, so that the last chord is let go.
                self.controls.push((self.now + SIXTEENTH_TICKS / 2, controller(PEDAL, 127)?));
            }
            ("program", number) => {
                self.control(MidiMessage::ProgramChange { program: data(number.parse()?)? });
            }
            ("swell", to) => self.swell(to)?,
            _ => self.read_chord(word)?,
        }
        Ok(())
    }

    fn control(&mut self, message: MidiMessage) {
        self.controls.push((self.now, message));
    }

    fn set_dynamic(&mut self, velocity: u8) {
        let from = self.hairpin.take().unwrap_or(self.chords.len());
        let start = self.chords.get(from).map_or(self.now, |chord| chord.tick);
        for chord in &mut self.chords[from..] {
            chord.velocity = between(self.velocity, velocity, chord.tick - start, self.now - start);
        }
        self.velocity = velocity;
    }

    /// `LEVEL`, or `LEVEL/SIXTEENTHS` to get there gradually.
    fn swell(&mut self, text: &str) -> Result<()> {
        let (level, sixteenths) = text.split_once('/').unwrap_or((text, "0"));
        let (level, steps) = (level.parse()?, 2 * u32::from(sixteenths.parse::<u8>()?));
        for step in steps.min(1)..=steps {
            let message = controller(EXPRESSION, between(self.expression, level, step, steps))?;
            self.controls.push((self.now + step * SIXTEENTH_TICKS / 2, message));
        }
        self.expression = level;
        Ok(())
    }

    /// `KEY+KEY:SIXTEENTHS*TIMES`, where all but the first key may be left out.
    fn read_chord(&mut self, word: &str) -> Result<()> {
        let (word, times) = word.split_once('*').unwrap_or((word, "1"));
        let (keys, sixteenths) = word.split_once(':').map_or((word, None), |(k, s)| (k, Some(s)));
        if let Some(sixteenths) = sixteenths {
            self.ticks =
                u32::from(sixteenths.parse::<std::num::NonZeroU8>()?.get()) * SIXTEENTH_TICKS;
        }
        for _ in 0..times.parse::<u8>()? {
            match keys {
                "r" => {}
                "-" => match self.chords.last_mut() {
                    Some(last) if last.tick + last.ticks == self.now => last.ticks += self.ticks,
                    _ => bail!("there is no note to tie to"),
                },
                _ => {
                    let keys = keys.split('+').map(|name| self.key(name)).collect::<Result<_>>()?;
                    self.chords.push(Chord {
                        tick: self.now,
                        ticks: self.ticks,
                        keys,
                        velocity: self.velocity,
                    });
                }
            }
            self.now += self.ticks;
        }
        Ok(())
    }

    /// Middle C is c4.
    fn key(&self, name: &str) -> Result<u7> {
        let (letter, accidental, octave) = match (self.names.get(name), name.as_bytes()) {
            (Some(&key), _) => return data(key),
            (None, &[letter, octave]) => (letter, 0, octave),
            (None, &[letter, b'#', octave]) => (letter, 1, octave),
            (None, &[letter, b'b', octave]) => (letter, -1, octave),
            _ => bail!("{name} is not a note"),
        };
        ensure!(letter.is_ascii_lowercase() && octave.is_ascii_digit(), "{name} is not a note");
        let semitone = "c d ef g a b".find(char::from(letter));
        let semitone = semitone.with_context(|| format!("{name} is not a note"))? as u8;
        data((12 * (octave - b'0' + 1) + semitone).saturating_add_signed(accidental))
    }

    /// At any one tick, note-offs come first and note-ons last.
    pub fn messages(self, gate: f64) -> Vec<(u32, MidiMessage)> {
        let notes =
            || self.chords.iter().flat_map(|chord| chord.keys.iter().map(move |&key| (chord, key)));
        let offs = notes().map(|(chord, key)| {
            // A long note is not cut by more than a half note would be.
            let gap = (f64::from(chord.ticks.min(2 * BEAT_TICKS)) * (1.0 - gate)).round() as u32;
            (
                chord.tick + chord.ticks - gap.min(chord.ticks - 1),
                MidiMessage::NoteOff { key, vel: 64.into() },
            )
        });
        let ons = notes().map(|(chord, key)| {
            (chord.tick, MidiMessage::NoteOn { key, vel: chord.velocity.into() })
        });
        offs.chain(self.controls.iter().copied()).chain(ons).collect()
    }
}

pub fn controller(number: u8, value: u8) -> Result<MidiMessage> {
    Ok(MidiMessage::Controller { controller: number.into(), value: data(value)? })
}

fn between(from: u8, to: u8, step: u32, steps: u32) -> u8 {
    let share = if steps == 0 { 1.0 } else { f64::from(step) / f64::from(steps) };
    (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8
}
