//! The chip against 4,640 samples recorded from consoles by the PCSX-Redux project.

use std::sync::Arc;

use spume_spu::adpcm::{FILTERS, FLAG_END, FLAG_LOOP_START, History};
use spume_spu::{Adsr, GAUSS_WEIGHTS, Wave};

use crate::{run, shared, shared_json, transparent_chip};

const RECORDED_SAMPLES: usize = 4640;
const FRAMES: usize = 700;

struct Capture {
    adpcm: Vec<u8>,
    pitch: u16,
    history: History,
    /// Frames of sound before a one-shot was muted.
    audible_frames: usize,
    /// Each recorded sample, with its frame counted from the first that can sound.
    samples: Vec<(isize, i16)>,
}

fn captures() -> Vec<Capture> {
    let manifest = shared_json("captures/manifest.json");
    let capture = |entry: &serde_json::Value| {
        let blocks = entry["adpcm_blocks"].as_array().unwrap().iter();
        let block =
            |hex: &serde_json::Value| u128::from_str_radix(hex.as_str().unwrap(), 16).unwrap();
        let fitted = |name: &str| entry["fitted"][name].as_i64().map(|value| value as isize);
        let history = |index: usize| entry["fitted"]["history"][index].as_i64().unwrap() as i16;
        let file = std::fs::read(shared("captures").join(entry["file"].as_str().unwrap())).unwrap();
        let onset = fitted("onset").unwrap();
        // The ring of 512 had begun its second lap when it was read.
        let frame =
            |index| if index == 0 { 512 } else { index } + fitted("skip").unwrap_or(0) - onset;
        let words = file[16..].as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        Capture {
            adpcm: blocks.flat_map(|hex| block(hex).to_be_bytes()).collect(),
            pitch: entry["pitch"].as_u64().unwrap() as u16,
            history: History { old: history(0), older: history(1) },
            audible_frames: fitted("silent_from").map_or(FRAMES, |end| (end - onset) as usize),
            samples: (0..).map(frame).zip(words).collect(),
        }
    };
    manifest["captures"].as_array().unwrap().iter().map(capture).collect()
}

fn matches(play: impl Fn(&Capture) -> Vec<i16>) -> usize {
    let count = |capture: &Capture| {
        let played = play(capture);
        let at = |frame| usize::try_from(frame).map_or(0, |frame| played[frame]);
        capture.samples.iter().filter(|&&(frame, sample)| at(frame) == sample).count()
    };
    let captures = captures();
    assert_eq!(
        captures.iter().map(|capture| capture.samples.len()).sum::<usize>(),
        RECORDED_SAMPLES
    );
    captures.iter().map(count).sum()
}

fn play_on_chip(capture: &Capture, history: History) -> Vec<i16> {
    let mut spu = transparent_chip();
    let voice = &mut spu.voices[0];
    voice.wave = Some(Arc::new(Wave::prepare_with_history(&capture.adpcm, 0, 0, history)));
    (voice.pitch, voice.adsr) = (capture.pitch, Adsr { adsr1: 0x000F, adsr2: 0x1FC0 });
    voice.key_on();
    assert_eq!(run(&mut spu, 6), [0; 6]);
    run(&mut spu, FRAMES)
}

#[test]
#[ignore = "reads ../shared"]
fn every_recorded_sample_matches() {
    assert_eq!(matches(|capture| play_on_chip(capture, capture.history)), RECORDED_SAMPLES);
}

#[test]
#[ignore = "reads ../shared"]
fn four_recordings_need_their_starting_history() {
    assert_eq!(
        captures().iter().filter(|capture| capture.history != History::default()).count(),
        4
    );
    assert_eq!(matches(|capture| play_on_chip(capture, History::default())), 4316);
}

/// A bare voice in which the two roundings can be exchanged.
fn play_with(
    capture: &Capture,
    predict: fn([i32; 2]) -> i32,
    interpolate: fn([i32; 4]) -> i32,
) -> Vec<i16> {
    let mut decoded = vec![i32::from(capture.history.older), capture.history.old.into()];
    let (mut at, mut repeat) = (0, 0);
    while decoded.len() < 5 * FRAMES {
        let block = &capture.adpcm[at..at + 16];
        let filter = FILTERS.get(usize::from(block[0] >> 4)).unwrap_or(&[0, 0]);
        for nibble in block[2..].iter().flat_map(|&byte| [(byte << 4) as i8 >> 4, byte as i8 >> 4])
        {
            let delta = match block[0] & 15 {
                shift @ ..=12 => i32::from(nibble) << 12 >> shift,
                _ => i32::from(nibble >> 3) << 7,
            };
            let guess =
                predict([0, 1].map(|back| decoded[decoded.len() - 1 - back] * filter[back]));
            decoded.push((delta + guess).clamp(-32768, 32767));
        }
        repeat = if block[1] & FLAG_LOOP_START != 0 { at } else { repeat };
        at = if block[1] & FLAG_END != 0 { repeat } else { at + 16 };
    }
    let frame = |frame: usize| {
        let position = (frame + 2) * usize::from(capture.pitch);
        let weights = GAUSS_WEIGHTS[(position >> 4) & 255];
        let products =
            [0, 1, 2, 3].map(|tap| decoded[2 + (position >> 12) + tap] * i32::from(weights[tap]));
        let level = [0x3800, 0x7000, 0x7FFF, 0x3FFF][frame.min(3)];
        if frame < capture.audible_frames {
            ((interpolate(products) * level) >> 15) as i16
        } else {
            0
        }
    };
    (0..FRAMES).map(frame).collect()
}

#[test]
#[ignore = "reads ../shared"]
fn the_usual_emulator_roundings_miss_many() {
    let our_prediction = |[a, b]: [i32; 2]| ((a >> 5) + (b >> 5)) >> 1;
    let our_interpolation = |products: [i32; 4]| products.iter().map(|p| p >> 14).sum::<i32>() >> 1;
    let usual_prediction = |[a, b]: [i32; 2]| (a >> 6) + (b >> 6);
    let usual_interpolation = |products: [i32; 4]| products.iter().sum::<i32>() >> 15;
    let misses = |predict, interpolate| {
        RECORDED_SAMPLES - matches(|capture| play_with(capture, predict, interpolate))
    };
    assert_eq!(misses(our_prediction, our_interpolation), 0);
    assert_eq!(misses(usual_prediction, our_interpolation), 660);
    assert_eq!(misses(our_prediction, usual_interpolation), 1444);
}
