//! What the instrument is doing, for meters.

use spume_bank::Sound;
use spume_spu::{Phase, VOICES};

use crate::PARTS;

/// The counts only rise, and wrap: a change since the last look means that it happened again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub voices: [Option<VoiceSnapshot>; VOICES],
    /// What plays through the CD input. Its playhead counts frames at 44.1 kHz.
    pub stream: Option<VoiceSnapshot>,
    /// The notes that each part has been given, by the host or by a song.
    pub part_notes: [u32; PARTS],
    /// The number of the program that each part sounds with.
    pub programs: [Option<u8>; PARTS],
    /// Voices taken from a note that still sounded, and tones that found no voice.
    pub stolen_notes: u32,
    /// Tones that were too high for the chip to play in tune.
    pub notes_above_limit: u32,
    /// Snapshots since whose predecessor the chip has clipped.
    pub clips: u32,
    /// Of the output since the last snapshot, left and right, where 1 is full scale.
    pub peak: [f32; 2],
    pub song: Option<SongPosition>,
    /// In frames at 44.1 kHz.
    pub clip_playhead: Option<usize>,
    /// Whether a song or an NRPN has changed the reverb from what the settings say.
    pub reverb_is_overridden: bool,
    pub asleep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoiceSnapshot {
    pub source: Source,
    pub part: u8,
    pub key: u8,
    /// In the source's bank.
    pub program: u8,
    pub tone: u16,
    pub sound: Sound,
    /// It is silent, and moves the next voice's pitch.
    pub is_modulator: bool,
    pub held: bool,
    pub phase: Phase,
    /// The envelope's, from 0 to 7FFFh.
    pub level: i16,
    /// The frame of its sample.
    pub playhead: Option<usize>,
    /// The chip's own registers.
    pub pitch: u16,
    pub volume: [u16; 2],
    pub adsr: spume_spu::Adsr,
    pub to_reverb: bool,
}

/// Each has parts and a bank of its own, and all share the voices and the reverb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Live,
    Song,
    Audition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SongPosition {
    pub seconds: f64,
}
