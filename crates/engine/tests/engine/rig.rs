use std::f64::consts::TAU;
use std::sync::Arc;

use nice_assert_no_alloc::{AllocDisabler, assert_no_alloc};
use spume_bank::{Bank, Program, Sample, Sound, Tone, Tuning};
use spume_engine::{Event, Instrument, PreparedBank, Remote, Settings, VoiceSnapshot};
use spume_reverb::Mode;
use spume_spu::Adsr;

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

pub const UNITY: Tuning = Tuning { centre: 60, shift: 0 };
/// The pitch of [`sine`] on key 60.
pub const SINE_HZ: f64 = 44_100.0 / 28.0;
/// Its release never moves.
pub const ENDLESS: Adsr = Adsr { adsr1: 0x00FF, adsr2: 0x1FDF };
pub const SECOND: usize = 44_100;

pub type Audio = [Vec<f32>; 2];

/// A silent block, then `blocks` cycles of 28 samples.
pub fn sine(blocks: usize, loops: bool) -> Arc<Sample> {
    let nibble = |i: usize| (7.0 * (TAU * i as f64 / 28.0).sin()).round() as i8 as u8 & 15;
    let mut adpcm = vec![0; 16];
    for block in 0..blocks {
        let end = if loops { 3 } else { 1 };
        adpcm.extend([
            0,
            if block == 0 { 4 } else { 0 } | if block == blocks - 1 { end } else { 0 },
        ]);
        adpcm.extend((0..14).map(|i| nibble(2 * i) | nibble(2 * i + 1) << 4));
    }
    Arc::new(Sample::new(format!("{blocks} {loops}"), adpcm, 44_100))
}

pub fn tone() -> Tone {
    Tone::new(Sound::Sample(0), UNITY)
}

/// Sample 0 loops, and sample 1 is a one-shot of 0.1 s.
pub fn bank_of(programs: impl IntoIterator<Item = (u8, Vec<Tone>)>) -> Bank {
    let mut bank = Bank::new("Test");
    bank.samples = vec![sine(1, true), sine(157, false)];
    bank.programs = programs.into_iter().map(|(n, tones)| (n, Program::new("", tones))).collect();
    bank
}

pub fn prepared(bank: Bank) -> Arc<PreparedBank> {
    PreparedBank::new(Arc::new(bank))
}

pub struct Rig {
    pub instrument: Instrument,
    pub remote: Remote,
    pub settings: Settings,
}

impl Rig {
    /// At Sony's level, with no reverb.
    pub fn new(bank: Bank) -> Self {
        let mut rig = Self::with_defaults(bank);
        rig.set(|settings| (settings.level_db, settings.reverb.mode) = (0.0, Mode::Off));
        rig
    }

    pub fn with_defaults(bank: Bank) -> Self {
        let (instrument, remote) = Instrument::new(prepared(bank));
        Self { instrument, remote, settings: Settings::default() }
    }

    pub fn of(tones: impl Into<Vec<Tone>>) -> Self {
        Self::new(bank_of([(0, tones.into())]))
    }

    pub fn set(&mut self, change: impl FnOnce(&mut Settings)) -> &mut Self {
        change(&mut self.settings);
        assert_no_alloc(|| self.instrument.set_settings(&self.settings));
        self
    }

    pub fn reset(&mut self) -> &mut Self {
        assert_no_alloc(|| self.instrument.reset());
        self
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        assert_no_alloc(|| self.instrument.handle(event));
        self
    }

    pub fn midi(&mut self, bytes: [u8; 3]) -> &mut Self {
        self.send(Event::from_midi(bytes).unwrap())
    }

    pub fn on(&mut self, key: u8) -> &mut Self {
        self.midi([0x90, key, 127])
    }

    pub fn off(&mut self, key: u8) -> &mut Self {
        self.midi([0x80, key, 0])
    }

    pub fn cc(&mut self, number: u8, value: u8) -> &mut Self {
        self.midi([0xB0, number, value])
    }

    pub fn rpn(&mut self, number: u8, high: u8, low: u8) -> &mut Self {
        self.cc(101, 0).cc(100, number).cc(6, high).cc(38, low)
    }

    pub fn render(&mut self, frames: usize) -> Audio {
        let mut audio = [vec![f32::NAN; frames], vec![f32::NAN; frames]];
        assert_no_alloc(|| self.instrument.process(audio.each_mut().map(Vec::as_mut_slice)));
        audio
    }

    pub fn run(&mut self, frames: usize) -> &mut Self {
        self.render(frames);
        self
    }

    pub fn peak(&mut self, frames: usize) -> f32 {
        self.render(frames).iter().map(|side| peak(side)).fold(0.0, f32::max)
    }

    pub fn voices(&mut self) -> Vec<VoiceSnapshot> {
        assert_no_alloc(|| self.instrument.snapshot()).voices.into_iter().flatten().collect()
    }

    /// The only one.
    pub fn voice(&mut self) -> VoiceSnapshot {
        let voices = self.voices();
        assert_eq!(voices.len(), 1, "{voices:?}");
        voices[0]
    }

    pub fn keys(&mut self) -> Vec<u8> {
        self.voices().iter().map(|voice| voice.key).collect()
    }
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

pub fn onset(samples: &[f32]) -> usize {
    samples.iter().position(|sample| sample.abs() > 0.05).unwrap()
}

/// From the first and last rising zero crossings.
pub fn frequency_hz(samples: &[f32], rate_hz: u32) -> f64 {
    let crossings: Vec<f64> = (samples.windows(2).enumerate())
        .filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0)
        .map(|(at, pair)| at as f64 + f64::from(pair[0] / (pair[0] - pair[1])))
        .collect();
    (crossings.len() - 1) as f64 / (crossings.last().unwrap() - crossings[0]) * f64::from(rate_hz)
}

pub fn cents(from: impl Into<f64>, to: impl Into<f64>) -> f64 {
    1200.0 * (to.into() / from.into()).log2()
}

/// A SEQ of 100 ticks a quarter and 441 frames a tick, from pairs of a delta and an event.
pub fn seq(events: &[(u8, &[u8])]) -> Vec<u8> {
    let mut bytes = b"pQES\0\0\0\x01\0\x64\x0F\x42\x40\x04\x02".to_vec();
    for (delta, event) in events {
        bytes.push(*delta);
        bytes.extend(*event);
    }
    bytes.extend([1, 0xFF, 0x2F, 0]);
    bytes
}

pub const TICK: usize = 441;

impl Rig {
    pub fn play(&mut self, song: &spume_bank::Song, loops: u32) -> &mut Self {
        self.remote.play_song(Arc::new(song.clone()), &self.remote.bank(), loops);
        self
    }

    pub fn play_seq(&mut self, events: &[(u8, &[u8])]) -> &mut Self {
        self.play(&spume_bank::song::seq::read(&seq(events)).unwrap()[0], 1)
    }
}
