//! Register traces: a text form of what a program does to the chip, one command a line.
//!
//! ```text
//! ram ADDR FILE   put FILE into sound RAM at hex byte address ADDR, before the first run
//! input FILE      raw s16le stereo for the CD input from now on, then silence
//! w OFF VAL       write hex VAL to the register at 1F801C00h + hex OFF
//! run N           render N frames
//! ```
//!
//! `#` starts a comment.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use crate::bus::Bus;
use crate::{RAM_BYTES, RATE_HZ, Spu};

pub const MAX_MINUTES: usize = 30;
const MAX_FRAMES: usize = MAX_MINUTES * 60 * RATE_HZ as usize;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct TraceError {
    pub line: usize,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("expected `ram ADDR FILE`, `input FILE`, `w OFF VAL` or `run N`")]
    Syntax,
    #[error("{0:?} is not {1}")]
    Number(String, &'static str),
    #[error("cannot read {0}: {1}")]
    File(String, io::Error),
    #[error("{0} runs past the end of sound RAM")]
    PastRam(String),
    #[error("`ram` must come before the first `run`")]
    LateRam,
    #[error("the trace is longer than the limit of {MAX_MINUTES} minutes")]
    TooLong,
}

type Stereo = [Vec<i16>; 2];

#[derive(Debug)]
enum Command {
    Input(Arc<Stereo>),
    Write { offset: u16, value: u16 },
    Run { frames: usize },
}

#[derive(Debug)]
pub struct Trace {
    ram: Vec<u8>,
    commands: Vec<Command>,
    frames: usize,
}

impl Trace {
    /// `read_file` is given each file's name as the trace spells it.
    pub fn parse(
        text: &str,
        mut read_file: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, TraceError> {
        let mut trace = Self { ram: vec![0; RAM_BYTES], commands: Vec::new(), frames: 0 };
        let mut inputs = HashMap::new();
        let mut read =
            |name: &str| read_file(name).map_err(|error| Fault::File(name.into(), error));
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let words: Vec<_> = line.split('#').next().unwrap_or("").split_whitespace().collect();
            trace
                .add_line(&words, &mut inputs, &mut read)
                .map_err(|fault| TraceError { line: index + 1, fault })?;
        }
        Ok(trace)
    }

    fn add_line<'a>(
        &mut self,
        words: &[&'a str],
        inputs: &mut HashMap<&'a str, Arc<Stereo>>,
        read: &mut impl FnMut(&str) -> Result<Vec<u8>, Fault>,
    ) -> Result<(), Fault> {
        match *words {
            [] => {}
            ["ram", ..] if self.frames > 0 => return Err(Fault::LateRam),
            ["ram", address, name] => {
                let address = number(address, 16, "a hexadecimal address", |_| true)?;
                let bytes = read(name)?;
                let place =
                    self.ram.get_mut(address..).and_then(|rest| rest.get_mut(..bytes.len()));
                place.ok_or_else(|| Fault::PastRam(name.into()))?.copy_from_slice(&bytes);
            }
            ["input", name] => {
                if !inputs.contains_key(name) {
                    inputs.insert(name, Arc::new(stereo(&read(name)?)));
                }
                self.commands.push(Command::Input(inputs[name].clone()));
            }
            ["w", offset, value] => {
                let is_register = |offset: usize| offset < 0x200 && offset.is_multiple_of(2);
                let offset =
                    number(offset, 16, "an even hexadecimal offset below 200", is_register)?;
                let value =
                    number(value, 16, "a 16-bit hexadecimal value", |value| value <= 0xFFFF)?;
                self.commands.push(Command::Write { offset: offset as u16, value: value as u16 });
            }
            ["run", frames] => {
                let frames = number(frames, 10, "a number of frames", |_| true)?;
                self.frames = self.frames.saturating_add(frames);
                if self.frames > MAX_FRAMES {
                    return Err(Fault::TooLong);
                }
                self.commands.push(Command::Run { frames });
            }
            _ => return Err(Fault::Syntax),
        }
        Ok(())
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The left and right output of a new chip.
    pub fn render(&self) -> [Vec<i16>; 2] {
        let [mut left, mut right] = [vec![0; self.frames], vec![0; self.frames]];
        self.render_into(&mut Spu::new(), [&mut left, &mut right]);
        [left, right]
    }

    /// Plays it on `spu`. Each side of `out` must hold [`Trace::frames`] frames.
    pub fn render_into(&self, spu: &mut Spu, out: [&mut [i16]; 2]) {
        let mut bus = Bus::new(spu, &self.ram);
        let [left, right] = out;
        let mut input: [&[i16]; 2] = [&[], &[]];
        let mut done = 0;
        for command in &self.commands {
            match *command {
                Command::Input(ref stereo) => input = [&stereo[0], &stereo[1]],
                Command::Write { offset, value } => bus.write(offset, value),
                Command::Run { frames } => {
                    let fed = frames.min(input[0].len());
                    let (split, end) = (done + fed, done + frames);
                    bus.render(Some(input), [&mut left[done..split], &mut right[done..split]]);
                    bus.render(None, [&mut left[split..end], &mut right[split..end]]);
                    input = input.map(|side| &side[fed..]);
                    done = end;
                }
            }
        }
    }
}

fn number(
    word: &str,
    radix: u32,
    what: &'static str,
    fits: fn(usize) -> bool,
) -> Result<usize, Fault> {
    let value = usize::from_str_radix(word, radix).ok().filter(|&value| fits(value));
    value.ok_or_else(|| Fault::Number(word.into(), what))
}

fn stereo(s16le: &[u8]) -> Stereo {
    let (frames, _) = s16le.as_chunks::<4>();
    [0, 2].map(|at| {
        frames.iter().map(|frame| i16::from_le_bytes([frame[at], frame[at + 1]])).collect()
    })
}
