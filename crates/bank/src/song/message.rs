//! What a song can say. Channels run from 0 to 15, and data from 0 to 127 unless stated.

use spume_spu::reverb::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    /// The velocity is never 0.
    NoteOn {
        channel: u8,
        key: u8,
        velocity: u8,
    },
    NoteOff {
        channel: u8,
        key: u8,
    },
    /// With the meaning that it has in MIDI.
    Controller {
        channel: u8,
        number: u8,
        value: u8,
    },
    Program {
        channel: u8,
        program: u8,
    },
    /// 0 to 16,383, at rest at 8,192.
    Bend {
        channel: u8,
        value: u16,
    },
    /// What a SEQ's controllers and bends mean, where MIDI gives them another meaning.
    Sony {
        channel: u8,
        message: Sony,
    },
    Tempo {
        micros_per_quarter: u32,
    },
    /// The beat is `1 / 2^beat_log2` of a whole note.
    TimeSignature {
        beats: u8,
        beat_log2: u8,
    },
    LoopStart,
    /// Goes back to the last start until the loop has been played so often. None is endless.
    LoopEnd {
        plays: Option<u8>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sony {
    /// Replaces the volume of the channel's program, for every channel.
    ProgramVolume(u8),
    /// While it is down, notes on any channel start with a longer release.
    Damper(bool),
    /// At rest at 64. It reaches the notes that sound, and the next note starts unbent.
    Bend(u8),
    /// In semitones, for all the tones of the channel's program.
    BendRange(u8),
    /// Changes one tone of the channel's program, or all of them, for later notes.
    Tone {
        tone: Option<u8>,
        attribute: Attribute,
        value: u8,
    },
    Reverb(ReverbChange),
    /// Selects another of the banks that the game has open.
    Bank(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Priority,
    /// Bit 2 sends the tone to the reverb.
    Mode,
    LowestKey,
    HighestKey,
    AttackRate {
        exponential: bool,
    },
    DecayRate,
    SustainLevel,
    SustainRate {
        exponential: bool,
    },
    ReleaseRate {
        exponential: bool,
    },
    /// 1 to 63 rises, and 64 to 127 falls.
    SustainDirection,
}

/// A change to the one reverb that all channels share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReverbChange {
    /// Also sets the depth to 0, and the delay and feedback to the mode's own.
    Mode(Mode),
    Depth(u8),
    Feedback(u8),
    Delay(u8),
    Enabled(bool),
}

impl Message {
    /// A channel message of MIDI, unless it is one that Spume does not follow.
    pub fn from_midi([status, first, second]: [u8; 3]) -> Option<Self> {
        let (channel, first, second) = (status & 15, first & 127, second & 127);
        Some(match status >> 4 {
            0x9 if second > 0 => Self::NoteOn { channel, key: first, velocity: second },
            0x8 | 0x9 => Self::NoteOff { channel, key: first },
            0xB => Self::Controller { channel, number: first, value: second },
            0xC => Self::Program { channel, program: first },
            0xE => Self::Bend { channel, value: u16::from(second) << 7 | u16::from(first) },
            _ => return None,
        })
    }
}

/// MIDI's controller numbers.
pub mod controller {
    pub const BANK_SELECT: u8 = 0;
    pub const MODULATION: u8 = 1;
    pub const GLIDE_TIME: u8 = 5;
    pub const DATA_ENTRY: u8 = 6;
    pub const VOLUME: u8 = 7;
    pub const PAN: u8 = 10;
    pub const EXPRESSION: u8 = 11;
    pub const DATA_ENTRY_FINE: u8 = 38;
    pub const PEDAL: u8 = 64;
    pub const GLIDE: u8 = 65;
    pub const SOSTENUTO: u8 = 66;
    pub const LEGATO: u8 = 68;
    pub const RELEASE_TIME: u8 = 72;
    pub const REVERB: u8 = 91;
    pub const NRPN_LOW: u8 = 98;
    pub const NRPN_HIGH: u8 = 99;
    pub const RPN_LOW: u8 = 100;
    pub const RPN_HIGH: u8 = 101;
    pub const ALL_SOUND_OFF: u8 = 120;
    pub const RESET_ALL: u8 = 121;
    pub const ALL_NOTES_OFF: u8 = 123;
    pub const OMNI_OFF: u8 = 124;
    pub const OMNI_ON: u8 = 125;
    pub const MONO: u8 = 126;
    pub const POLY: u8 = 127;

    /// [`BANK_SELECT`] in General MIDI 2.
    pub const KIT_BANK: u8 = 120;
    pub const MELODIC_BANK: u8 = 121;
    /// The change of [`RELEASE_TIME`], from 64, that doubles the time.
    pub const RELEASE_TIME_OCTAVE: u8 = 16;
}

/// Spume's own NRPNs, which carry what a SEQ can say and MIDI cannot. Other instruments ignore them.
pub mod nrpn {
    use super::{Mode, ReverbChange};

    /// The high byte of them all: `S`.
    pub const SPUME: u8 = 0x53;
    /// From 64 up, expression replaces the program's volume instead of scaling it.
    pub const EXPRESSION_IS_VOLUME: u8 = 0;
    /// Any value undoes RPN 0.
    pub const TONES_BEND_RANGE: u8 = 1;
    const REVERB_MODE: u8 = 16;
    const REVERB_DEPTH: u8 = 17;
    const REVERB_FEEDBACK: u8 = 18;
    const REVERB_DELAY: u8 = 19;
    const REVERB_ENABLED: u8 = 20;

    impl ReverbChange {
        pub fn from_nrpn(low: u8, value: u8) -> Option<Self> {
            Some(match low {
                REVERB_MODE => Self::Mode(*Mode::ALL.get(usize::from(value))?),
                REVERB_DEPTH => Self::Depth(value),
                REVERB_FEEDBACK => Self::Feedback(value),
                REVERB_DELAY => Self::Delay(value),
                REVERB_ENABLED => Self::Enabled(value >= 64),
                _ => return None,
            })
        }

        /// The low byte and the value.
        pub fn to_nrpn(self) -> (u8, u8) {
            match self {
                Self::Mode(mode) => (REVERB_MODE, mode as u8),
                Self::Depth(value) => (REVERB_DEPTH, value),
                Self::Feedback(value) => (REVERB_FEEDBACK, value),
                Self::Delay(value) => (REVERB_DELAY, value),
                Self::Enabled(on) => (REVERB_ENABLED, if on { 127 } else { 0 }),
            }
        }
    }
}
