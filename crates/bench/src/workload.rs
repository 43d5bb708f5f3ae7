//! A plugin at work in a host.

use anyhow::Result;
use spume_bank::Bank;
use spume_host::{Event, Library, Plugin, Processor};
use spume_spu::VOICES;

/// About 20 seconds, and a whole number of blocks of every size.
pub const FRAMES: usize = 216 * 4096;
/// The General MIDI program.
pub const STRINGS: u8 = 48;

/// The frames on which keys are struck again, every quarter to half second, in order.
pub fn rekeyed_notes(keys: u8, rate_hz: u32, frames: usize) -> Vec<(usize, u8)> {
    let mut random = fastrand::Rng::with_seed(1);
    let quarter_second = rate_hz as usize / 4;
    let mut notes = Vec::new();
    for index in 0..keys {
        let mut frame = 128 * usize::from(index);
        while frame < frames {
            notes.push((frame, 48 + index));
            frame += random.usize(quarter_second..2 * quarter_second);
        }
    }
    notes.sort_unstable();
    notes
}

pub fn strike(key: u8) -> [Event; 2] {
    [Event::Midi([0x80, key, 0]), Event::Midi([0x90, key, 100])]
}

#[derive(Clone, Copy)]
pub struct Workload<'a> {
    pub is_effect: bool,
    pub rate_hz: u32,
    pub block_frames: usize,
    /// In place of the factory bank's strings.
    pub bank: Option<&'a Bank>,
    pub mode: &'a str,
    /// More parameters, as a user would type them.
    pub typed: &'a [(&'a str, &'a str)],
    pub is_silent: bool,
}

impl Workload<'_> {
    pub const INSTRUMENT: Self = Self {
        is_effect: false,
        rate_hz: 48_000,
        block_frames: 64,
        bank: None,
        mode: "Hall",
        typed: &[],
        is_silent: false,
    };
    pub const EFFECT: Self = Self { is_effect: true, ..Self::INSTRUMENT };

    pub fn mode_param(&self) -> &'static str {
        if self.is_effect { "Mode" } else { "Reverb Mode" }
    }

    pub fn create(&self, library: &Library) -> Result<Plugin> {
        let mut plugin = library.create(if self.is_effect { "Spume Reverb" } else { "Spume" })?;
        if let Some(bank) = self.bank {
            plugin.load_bank(bank)?;
        } else if !self.is_effect {
            plugin.set("Part 1 Program", &STRINGS.to_string())?;
        }
        for (name, text) in [(self.mode_param(), self.mode)].iter().chain(self.typed) {
            plugin.set(name, text)?;
        }
        Ok(plugin)
    }

    /// An effect is given noise.
    pub fn activate(&self, plugin: &mut Plugin) -> Result<Processor> {
        let mut processor = plugin.activate(self.rate_hz, self.block_frames)?;
        let mut random = fastrand::Rng::with_seed(1);
        for channel in processor.input.iter_mut().filter(|_| !self.is_silent) {
            channel.fill_with(|| 0.5 * random.f32() - 0.25);
        }
        Ok(processor)
    }

    /// The events of each callback. An instrument is given 24 notes.
    pub fn callbacks(&self) -> Vec<Vec<(usize, Event)>> {
        let mut callbacks = vec![Vec::new(); FRAMES / self.block_frames];
        let keys = if self.is_effect || self.is_silent { 0 } else { VOICES as u8 };
        for (frame, key) in rekeyed_notes(keys, self.rate_hz, FRAMES) {
            let events = strike(key).map(|event| (frame % self.block_frames, event));
            callbacks[frame / self.block_frames].extend(events);
        }
        callbacks
    }

    /// A workload that made no sound would be timing the wrong thing.
    pub fn check(&self, processor: &Processor) -> Result<()> {
        let sounds = processor.output[0].iter().any(|&sample| sample != 0.0);
        anyhow::ensure!(sounds != self.is_silent, "the plugin is not doing what is to be timed");
        Ok(())
    }
}
