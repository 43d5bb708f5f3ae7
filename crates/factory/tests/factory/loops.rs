use std::ops::Range;
use std::sync::Arc;

use spume_bank::Sample;
use spume_spu::adpcm::{BLOCK_BYTES, BLOCK_SAMPLES, decode};

use crate::player::BANK;

const ORDER: usize = 12;

/// A sample as a voice decodes it.
struct Looped {
    name: String,
    intro: Vec<f64>,
    passes: Vec<Vec<f64>>,
}

fn loops() -> Vec<Looped> {
    let unroll = |sample: &Arc<Sample>| {
        let start = sample.loop_start()?;
        let looped = &sample.adpcm[start / BLOCK_SAMPLES * BLOCK_BYTES..];
        let pcm = decode(&[&sample.adpcm, looped, looped].concat());
        let mut intro: Vec<_> = pcm.into_iter().map(f64::from).collect();
        let passes = intro.split_off(start);
        let passes = passes.chunks(passes.len() / 3).map(Vec::from).collect();
        Some(Looped { name: sample.name.clone(), intro, passes })
    };
    BANK.samples.iter().filter_map(unroll).collect()
}

/// A loop of a few blocks is one cycle of a tone, whose seam cannot be heard as a separate event.
fn is_long(looped: &Looped) -> bool {
    looped.passes[0].len() > 8 * BLOCK_SAMPLES
}

fn peak(pcm: &[f64]) -> f64 {
    pcm.iter().fold(0.0, |peak, x| peak.max(x.abs()))
}

/// The misses of a lattice predictor, fitted to `span` by Burg's method.
fn prediction_errors(pcm: &[f64], span: Range<usize>) -> Vec<f64> {
    let (mut forward, mut backward) = (pcm.to_vec(), pcm.to_vec());
    for _ in 0..ORDER {
        backward.insert(0, 0.0);
        let pairs = || span.clone().map(|i| (forward[i], backward[i]));
        let power: f64 = pairs().map(|(f, b)| f * f + b * b).sum();
        let reflection = 2.0 * pairs().map(|(f, b)| f * b).sum::<f64>() / power;
        for (f, b) in forward.iter_mut().zip(&mut backward) {
            (*f, *b) = (*f - reflection * *b, *b - reflection * *f);
        }
    }
    forward
}

/// Whether the way into the loop, or round it, is harder to predict than any frame inside it.
fn clicks(intro: &[f64], pass: &[f64]) -> bool {
    let body = intro.len() + ORDER..intro.len() + pass.len();
    let misses = prediction_errors(&[intro, pass, pass].concat(), body.clone());
    [intro.len(), body.end]
        .iter()
        .any(|&seam| peak(&misses[seam..seam + 3]) > peak(&misses[body.clone()]))
}

#[test]
fn every_pass_of_a_loop_is_the_same() {
    for Looped { name, passes, .. } in loops() {
        assert!(passes.iter().all(|pass| *pass == passes[0]), "{name}");
    }
}

#[test]
fn no_seam_stands_out_from_its_loop() {
    for looped in loops().into_iter().filter(is_long) {
        assert!(!clicks(&looped.intro, &looped.passes[0]), "{}", looped.name);
    }
}

/// Not all: a cymbal is too noisy to click.
#[test]
fn most_loops_would_click_if_they_were_five_frames_short() {
    let long: Vec<_> = loops().into_iter().filter(is_long).collect();
    let found = long.iter().filter(|looped| clicks(&looped.intro, &looped.passes[0][5..])).count();
    assert!(found > long.len() * 2 / 3, "{found} of {}", long.len());
}

#[test]
fn a_one_cycle_loop_carries_on_the_cycle_before_it() {
    for Looped { name, intro, passes } in loops().into_iter().filter(|looped| !is_long(looped)) {
        let ends = intro.iter().rev().zip(passes[0].iter().rev()).take(BLOCK_SAMPLES / 2);
        let steps: Vec<_> = ends.map(|(a, b)| a - b).collect();
        // Two encodings of one wave differ by up to a step or two of the four-bit code.
        assert!(peak(&steps) <= peak(&passes[0]) / 4.0, "{name}");
    }
}
