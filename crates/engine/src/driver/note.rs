//! One tone of one note, and the registers that it gives its voice.

use spume_bank::{Sweep, Tone};
use spume_spu::{Adsr, RATE_HZ, Slope, Voice, Volume};

use super::part::Part;
use crate::formulas::{self, FULL_VOLUME, Mix, STEPS_PER_SEMITONE};
use crate::loan::Loan;
use crate::{EnvelopeOffsets, PreparedBank};

/// The key at which a modulator plays if it does not follow the note.
const FIXED_KEY: u8 = 60;
/// 5.5 Hz.
const VIBRATO_FRAMES: u64 = RATE_HZ as u64 * 2 / 11;
/// 3 ms from full level.
const CUT: Slope = Slope { rate: 6, exponential: false };
/// A release slower than this, which is 3 s if linear, is taken as endless. It is replaced by
/// one of 0.2 s when a note has to end.
const SLOWEST_RELEASE_RATE: u8 = 16;
const FORCED_RELEASE: Slope = Slope { rate: 12, exponential: false };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Held,
    /// By a pedal.
    Sustained,
    /// It is keyed off as soon as it has been heard.
    Ending,
    Released,
}

/// How firmly a note is ended.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Release {
    Own,
    Finite,
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Plain,
    /// The voice before is its modulator.
    Carrier,
    Modulator {
        follows_key: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Glide {
    pub from_steps: i32,
    pub start: u64,
    pub frames: u32,
}

impl Glide {
    pub fn steps(self, now: u64) -> i32 {
        match (self.start + u64::from(self.frames)).saturating_sub(now) {
            0 => 0,
            left => (i64::from(self.from_steps) * left as i64 / i64::from(self.frames)) as i32,
        }
    }
}

/// What all notes share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Master {
    pub gain: f32,
    pub tuning_steps: i32,
    pub envelope: EnvelopeOffsets,
}

#[derive(Clone)]
pub(super) struct Note {
    /// It keeps the voice's wave alive, so the voice is silenced before the note is dropped.
    pub bank: Loan<PreparedBank>,
    /// An index into the driver's parts.
    pub part: usize,
    pub key: u8,
    pub velocity: u8,
    pub program: u8,
    pub program_volume: u8,
    pub program_pan: u8,
    pub tone_index: u16,
    pub tone: Tone,
    pub role: Role,
    /// The same for all the tones of one note, and higher for later notes.
    pub order: u64,
    pub start: u64,
    /// No key-off reaches the chip before this frame.
    pub heard_by: u64,
    pub state: State,
    pub release: Release,
    pub caught_by_sostenuto: bool,
    /// From a SEQ's bend, or from the host's tuning of this one note.
    pub own_steps: i32,
    pub own_gain: f32,
    pub glide: Glide,
    /// The volume registers that it has, or that its sweeps run to or from.
    pub volume: [u16; 2],
}

impl Note {
    pub fn is_held(&self) -> bool {
        matches!(self.state, State::Held | State::Sustained)
    }

    pub fn pitch(&self, part: &Part, master: &Master, now: u64) -> u16 {
        let law = self.bank.bank().pitch_law;
        if self.role == (Role::Modulator { follows_key: false }) {
            return formulas::pitch(law, FIXED_KEY, self.tone.tuning, 0);
        }
        let steps = master.tuning_steps
            + part.pitch_steps(&self.tone)
            + self.own_steps
            + self.glide.steps(now)
            + vibrato(part.vibrato_steps(), now - self.start);
        formulas::pitch(law, self.key, self.tone.tuning, steps)
    }

    pub fn pitch_moves(&self, part: &Part, now: u64) -> bool {
        part.vibrato_steps() != 0 || self.glide.steps(now) != 0
    }

    /// Makes it another key's note, which it reaches in `frames`.
    pub fn glide_to(&mut self, key: u8, frames: u32, now: u64) {
        let interval = (i32::from(self.key) - i32::from(key)) * STEPS_PER_SEMITONE;
        self.glide = Glide { from_steps: interval + self.glide.steps(now), start: now, frames };
        self.key = key;
    }

    pub fn adsr(&self, master: &Master) -> Adsr {
        let adsr = match self.role {
            Role::Modulator { .. } => self.tone.adsr,
            _ => master.envelope.apply(self.tone.adsr),
        };
        match self.release {
            Release::Cut => adsr.with_release(CUT),
            Release::Finite if adsr.release().rate > SLOWEST_RELEASE_RATE => {
                adsr.with_release(FORCED_RELEASE)
            }
            _ => adsr,
        }
    }

    pub fn volume_registers(&self, part: &Part, master: &Master) -> [u16; 2] {
        let (program_volume, expression) = match part.expression_is_volume {
            true => (part.expression, 127),
            false => (self.program_volume, part.expression),
        };
        let mix = Mix {
            velocity: self.velocity,
            part_volume: part.volume,
            bank_volume: self.bank.bank().volume,
            program_volume,
            tone_volume: self.tone.volume,
            song_volume: [expression; 2],
            pans: [self.tone.pan, self.program_pan, part.pan],
        };
        scaled(mix.registers(), master.gain * self.own_gain)
    }

    pub fn start_volume(&mut self, voice: &mut Voice, registers: [u16; 2]) {
        self.volume = registers;
        for ((volume, sweep), register) in
            voice.volume.iter_mut().zip(self.tone.sweeps).zip(registers)
        {
            volume.write(if sweep.is_some_and(|sweep| !sweep.falling) { 0 } else { register });
            if let Some(sweep) = sweep {
                volume.write(sweep_register(sweep, register));
            }
        }
    }

    /// A sweep goes on from the same share of the new volume.
    pub fn change_volume(&mut self, voice: &mut Voice, registers: [u16; 2]) {
        let before = std::mem::replace(&mut self.volume, registers);
        for (side, volume) in voice.volume.iter_mut().enumerate() {
            let (old, new) = (u32::from(before[side]), u32::from(registers[side]));
            match self.tone.sweeps[side] {
                _ if old == new => {}
                Some(sweep) if volume.sweeps() => {
                    let reached = (volume.level() as u32 / 2 * new).checked_div(old);
                    volume.write(
                        reached.unwrap_or(if sweep.falling { new } else { 0 }).min(new) as u16
                    );
                    volume.write(sweep_register(sweep, registers[side]));
                }
                _ => volume.write(registers[side]),
            }
        }
    }

    /// The chip sweeps on to full volume, so a rising sweep is stopped before it would pass the
    /// note's. Returns how many frames may go by until the next look.
    pub fn stop_sweeps(&self, voice: &mut Voice) -> Option<u64> {
        let sides = voice.volume.iter_mut().zip(self.tone.sweeps).zip(self.volume);
        let frames = sides.filter_map(|((volume, sweep), target)| {
            let sweep = sweep.filter(|sweep| !sweep.falling && volume.sweeps())?;
            let rate = u64::from(sweep_rate(sweep, target));
            let step = (7 - (rate & 3)) << 11u64.saturating_sub(rate >> 2);
            let steps = (2 * u64::from(target)).saturating_sub(volume.level() as u64) / step;
            if steps == 0 {
                volume.write(target);
                return None;
            }
            Some(steps << (rate >> 2).saturating_sub(11).min(15))
        });
        frames.min()
    }
}

pub(super) fn scaled(registers: [u16; 2], gain: f32) -> [u16; 2] {
    registers.map(|register| ((f32::from(register) * gain + 0.5) as u16).min(FULL_VOLUME))
}

fn sweep_register(sweep: Sweep, volume: u16) -> u16 {
    Volume::sweep_register(sweep_rate(sweep, volume), sweep.exponential, sweep.falling)
}

/// A quiet note has less far to go, so it is swept more slowly and takes the same time.
fn sweep_rate(sweep: Sweep, volume: u16) -> u8 {
    const FROZEN: u8 = 127;
    if sweep.falling && sweep.exponential || sweep.rate >= FROZEN {
        return sweep.rate.min(FROZEN);
    }
    let speed =
        |rate: u8| u64::from(7 + u8::from(sweep.falling) - (rate & 3)) << (31 - (rate >> 2));
    // Neighbouring rates are about a fifth apart, so a tenth too fast is still the nearest.
    let most = speed(sweep.rate) * u64::from(volume) * 11 / (10 * u64::from(FULL_VOLUME));
    (sweep.rate..FROZEN).find(|&rate| speed(rate) <= most).unwrap_or(FROZEN - 1)
}

/// Two parabolas, which are close to a sine and the same on every computer.
fn vibrato(depth_steps: i32, frames: u64) -> i32 {
    const HALF: i64 = VIBRATO_FRAMES as i64 / 2;
    if depth_steps == 0 {
        return 0;
    }
    let (halves, at) = (frames as i64 / HALF, frames as i64 % HALF);
    let swing =
        ((4 * at * (HALF - at) * i64::from(depth_steps) + HALF * HALF / 2) / (HALF * HALF)) as i32;
    if halves % 2 == 0 { swing } else { -swing }
}
