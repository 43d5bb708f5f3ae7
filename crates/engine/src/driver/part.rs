//! One MIDI channel's state, and what its controllers mean.

use arrayvec::ArrayVec;
use spume_bank::Tone;
use spume_bank::song::controller::*;
use spume_bank::song::{ReverbChange, nrpn};
use spume_spu::RATE_HZ;

use crate::formulas::STEPS_PER_SEMITONE;

const BEND_CENTRE: i32 = 8192;
/// Yamaha XG's bank select for kits.
const XG_KIT_BANK: u8 = 127;
/// General MIDI's default, at which each tone decides.
const DEFAULT_REVERB: u8 = 40;
const LONGEST_GLIDE_FRAMES: u32 = 4 * RATE_HZ;

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub key: u8,
    pub velocity: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Parameter {
    Registered,
    Unregistered,
}

/// Two data bytes, high and low.
type Data = [u8; 2];
const NO_PARAMETER: Data = [127, 127];

/// What a controller asks of the driver, beyond the change to its part.
pub(super) enum Effect {
    None,
    Pitch,
    Volume,
    Pedals,
    SostenutoDown,
    Everything,
    NotesOff,
    SoundOff,
    Reverb(ReverbChange),
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub program: u8,
    /// Set by a bank select that says so.
    pub wants_kit: Option<bool>,
    pub volume: u8,
    pub pan: u8,
    pub expression: u8,
    pub expression_is_volume: bool,
    pub pedal: bool,
    pub sostenuto: bool,
    pub release_steps: i8,
    /// The keys that are down, oldest first.
    pub keys: ArrayVec<Key, 32>,
    pub last_key: Option<u8>,
    bank_select: u8,
    reverb: u8,
    bend: i32,
    /// Semitones and cents. Without it, each tone has its own.
    bend_range: Option<Data>,
    fine_tuning: Data,
    coarse_tuning: u8,
    modulation: u8,
    vibrato_range: Data,
    mono: bool,
    legato: bool,
    glides: bool,
    glide_time: u8,
    /// VST3 may deliver the bytes of a number in either order, so each kind keeps its own.
    numbers: [Data; 2],
    parameter: Parameter,
}

impl Part {
    pub fn new(program: u8) -> Self {
        Self {
            program,
            wants_kit: None,
            volume: 127,
            pan: 64,
            expression: 127,
            expression_is_volume: false,
            pedal: false,
            sostenuto: false,
            release_steps: 0,
            keys: ArrayVec::new(),
            last_key: None,
            bank_select: 0,
            reverb: DEFAULT_REVERB,
            bend: 0,
            bend_range: None,
            fine_tuning: [64, 0],
            coarse_tuning: 64,
            modulation: 0,
            vibrato_range: [0, 64],
            mono: false,
            legato: false,
            glides: false,
            glide_time: 0,
            numbers: [NO_PARAMETER; 2],
            parameter: Parameter::Registered,
        }
    }

    pub fn control(&mut self, number: u8, value: u8) -> Effect {
        let on = value >= 64;
        match number {
            BANK_SELECT => {
                self.wants_kit = match value {
                    KIT_BANK | XG_KIT_BANK => Some(true),
                    MELODIC_BANK => Some(false),
                    // Roland's files send 0 to kits too, while Yamaha's leave a kit with it.
                    _ => self.wants_kit.filter(|_| self.bank_select != XG_KIT_BANK),
                };
                self.bank_select = value;
            }
            MODULATION => self.modulation = value,
            GLIDE_TIME => self.glide_time = value,
            DATA_ENTRY => return self.enter_data(0, value),
            DATA_ENTRY_FINE => return self.enter_data(1, value),
            VOLUME => self.volume = value,
            PAN => self.pan = value,
            EXPRESSION => self.expression = value,
            PEDAL => self.pedal = on,
            GLIDE => self.glides = on,
            SOSTENUTO if on && !self.sostenuto => {
                self.sostenuto = true;
                return Effect::SostenutoDown;
            }
            SOSTENUTO => self.sostenuto = on,
            LEGATO => self.legato = on,
            RELEASE_TIME => self.release_steps = (value as i8 - 64) / RELEASE_TIME_OCTAVE as i8,
            REVERB => self.reverb = value,
            NRPN_HIGH => self.select(Parameter::Unregistered, 0, value),
            NRPN_LOW => self.select(Parameter::Unregistered, 1, value),
            RPN_HIGH => self.select(Parameter::Registered, 0, value),
            RPN_LOW => self.select(Parameter::Registered, 1, value),
            RESET_ALL => self.reset_controllers(),
            MONO | POLY => self.mono = number == MONO,
            _ => {}
        }
        match number {
            MODULATION => Effect::Pitch,
            VOLUME | PAN | EXPRESSION | REVERB => Effect::Volume,
            PEDAL | SOSTENUTO => Effect::Pedals,
            RESET_ALL => Effect::Everything,
            ALL_SOUND_OFF => Effect::SoundOff,
            ALL_NOTES_OFF | OMNI_OFF | OMNI_ON | MONO | POLY => Effect::NotesOff,
            _ => Effect::None,
        }
    }

    pub fn set_bend(&mut self, value: u16) {
        self.bend = i32::from(value.min(0x3FFF)) - BEND_CENTRE;
    }

    pub fn press(&mut self, key: Key) {
        self.lift(key.key);
        if self.keys.is_full() {
            self.keys.remove(0);
        }
        self.keys.push(key);
    }

    pub fn lift(&mut self, key: u8) {
        self.keys.retain(|down| down.key != key);
    }

    pub fn is_mono(&self) -> bool {
        self.mono || self.legato
    }

    /// The glide that the part's own controllers ask for.
    pub fn glide_frames(&self) -> Option<u32> {
        let time = u32::from(self.glide_time);
        self.glides.then(|| LONGEST_GLIDE_FRAMES / 127 * time * time / 127)
    }

    pub fn sends_to_reverb(&self, tone: &Tone) -> bool {
        self.reverb >= 64 || self.reverb > 0 && tone.reverb
    }

    /// Of its bend and tuning.
    pub fn pitch_steps(&self, tone: &Tone) -> i32 {
        let own = if self.bend < 0 { tone.bend_down_semitones } else { tone.bend_up_semitones };
        let [semitones, cents] = self.bend_range.unwrap_or([own, 0]).map(i32::from);
        let range = semitones * STEPS_PER_SEMITONE + cents * STEPS_PER_SEMITONE / 100;
        let travel = if self.bend < 0 { BEND_CENTRE } else { BEND_CENTRE - 1 };
        let fine = join(self.fine_tuning) - BEND_CENTRE;
        rounded(self.bend * range, travel)
            + rounded(fine * STEPS_PER_SEMITONE, BEND_CENTRE)
            + (i32::from(self.coarse_tuning) - 64) * STEPS_PER_SEMITONE
    }

    /// How far the vibrato swings each way.
    pub fn vibrato_steps(&self) -> i32 {
        join(self.vibrato_range) * i32::from(self.modulation) / 127
    }

    fn select(&mut self, parameter: Parameter, byte: usize, value: u8) {
        self.parameter = parameter;
        self.numbers[parameter as usize][byte] = value;
    }

    fn enter_data(&mut self, byte: usize, value: u8) -> Effect {
        let entered = |[high, _]: Data| if byte == 0 { [value, 0] } else { [high, value] };
        match (self.parameter, self.numbers[self.parameter as usize], byte) {
            (Parameter::Registered, [0, 0], _) => {
                self.bend_range = Some(entered(self.bend_range.unwrap_or([2, 0])));
            }
            (Parameter::Registered, [0, 1], _) => self.fine_tuning = entered(self.fine_tuning),
            (Parameter::Registered, [0, 2], 0) => self.coarse_tuning = value,
            (Parameter::Registered, [0, 5], _) => self.vibrato_range = entered(self.vibrato_range),
            (Parameter::Unregistered, [nrpn::SPUME, nrpn::TONES_BEND_RANGE], 0) => {
                self.bend_range = None
            }
            (Parameter::Unregistered, [nrpn::SPUME, nrpn::EXPRESSION_IS_VOLUME], 0) => {
                self.expression_is_volume = value >= 64;
                return Effect::Volume;
            }
            (Parameter::Unregistered, [nrpn::SPUME, low], 0) => {
                return ReverbChange::from_nrpn(low, value).map_or(Effect::None, Effect::Reverb);
            }
            _ => return Effect::None,
        }
        Effect::Pitch
    }

    /// As MIDI's recommended practice 15 has it: volume, pan, reverb and tunings stay.
    fn reset_controllers(&mut self) {
        (self.modulation, self.expression, self.bend) = (0, 127, 0);
        (self.pedal, self.sostenuto, self.glides, self.legato) = (false, false, false, false);
        self.expression_is_volume = false;
        self.numbers = [NO_PARAMETER; 2];
    }
}

fn join([high, low]: Data) -> i32 {
    i32::from(high) << 7 | i32::from(low)
}

fn rounded(numerator: i32, denominator: i32) -> i32 {
    (numerator + denominator / 2).div_euclid(denominator)
}
