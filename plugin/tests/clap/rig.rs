//! What the tests share: plugins, a plain bank and measurements.

#![allow(dead_code, reason = "each test program uses a part")]

use spume_bank::{Bank, Content, Item, Sample};
use spume_host::{Audio, Event, Library, Plugin};

/// What key 60 plays in program 0 of [`sine_bank`]. Program 1 is an octave higher.
pub const SINE_HZ: f64 = 11025.0 / 28.0;

/// `cargo xtask hosts` names the packaged file.
pub fn library() -> Library {
    match std::env::var_os("SPUME_CLAP") {
        Some(path) => Library::open(path.as_ref()).unwrap(),
        None => Library::linked(&spume_plugin::clap_entry).unwrap(),
    }
}

pub fn instrument() -> Plugin {
    library().create("Spume").unwrap()
}

/// An instrument with [`sine_bank`] and no reverb.
pub fn sine_instrument() -> Plugin {
    let mut plugin = instrument();
    plugin.load_bank(&sine_bank()).unwrap();
    plugin.set("Reverb Mode", "Off").unwrap();
    plugin
}

pub fn sine_bank() -> Bank {
    // One looped block that holds one cycle.
    let nibble = |n: u8| {
        (7.0 * (f64::from(n) / 28.0 * std::f64::consts::TAU).sin()).round() as i8 as u8 & 15
    };
    let block: Vec<u8> =
        [0, 7].into_iter().chain((0..14).map(|n| nibble(2 * n) | nibble(2 * n + 1) << 4)).collect();
    let mut bank = Bank::new("Sines");
    for (number, name, rate_hz) in [(0, "Low Sine", 11025), (1, "High Sine", 22050)] {
        let sample = Sample::new(name, block.clone(), rate_hz);
        bank.add_as_program(number, Item::new(name, Content::Sample(vec![sample]))).unwrap();
    }
    bank
}

/// It has modulation, sweeps, noise, streams and kits, on the keys from 48 to 71.
pub fn varied_bank() -> Bank {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0/late.spume");
    spume_bank::native::read(&std::fs::read(path).unwrap()).unwrap()
}

/// Whole steps of 16 bits, different on each side.
pub fn noise(frames: u32) -> Audio {
    let at = |n: u32| {
        f32::from((n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16 / 4) / 32768.0
    };
    vec![(1..=frames).map(at).collect(), (frames..2 * frames).map(at).collect()]
}

pub fn on(key: u8) -> Event {
    Event::Midi([0x90, key, 100])
}

pub fn off(key: u8) -> Event {
    Event::Midi([0x80, key, 0])
}

pub fn controller(number: u8, value: u8) -> Event {
    Event::Midi([0xB0, number, value])
}

/// The left channel of half a second at 44.1 kHz.
pub fn play(plugin: &mut Plugin, events: &[(usize, Event)]) -> Vec<f32> {
    plugin.bounce(44100, 22050, events).unwrap().remove(0)
}

pub fn peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// How far a plain tone lies above `hz`, from its rising zero crossings.
pub fn cents_above(hz: f64, samples: &[f32], rate_hz: u32) -> f64 {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> =
        rises.map(|(at, pair)| at as f64 + f64::from(pair[0] / (pair[0] - pair[1]))).collect();
    let period = (times.last().expect("a tone") - times[0]) / (times.len() - 1) as f64;
    1200.0 * (f64::from(rate_hz) / period / hz).log2()
}

/// Asserts the pitch of the later half of what [`play`] gave, to 2 cents.
#[track_caller]
pub fn assert_semitones(samples: &[f32], semitones: f64) {
    let cents = cents_above(SINE_HZ, &samples[samples.len() / 2..], 44100);
    assert!((cents - 100.0 * semitones).abs() < 2.0, "{cents} cents");
}
