//! The polyphase filter at work, in either direction.

use crate::filter::{Filter, LANES, Side, Taps};
use crate::{HOST_RATES, Sample};
use fearless_simd::{Level, dispatch, f32x4, f32x16, prelude::*};
use std::sync::Arc;

/// The input frames that are taken in at a time.
const CHUNK_FRAMES: usize = 512;

pub struct Converter {
    filter: Arc<Filter>,
    level: Level,
    /// For each channel, the last `taps` frames and then room for a chunk.
    frames: [Vec<f32>; 2],
    /// The time of the next output, in ticks after the last input.
    due: usize,
}

impl Converter {
    pub fn new(host_rate: u32, host_side: Side) -> Self {
        let filter =
            Filter::shared(host_rate.clamp(*HOST_RATES.start(), *HOST_RATES.end()), host_side);
        let frames = [(); 2].map(|()| vec![0.0; filter.taps + CHUNK_FRAMES]);
        Self { level: Level::new(), frames, due: filter.input_ticks, filter }
    }

    pub fn reset(&mut self) {
        self.frames.iter_mut().for_each(|frames| frames[..self.filter.taps].fill(0.0));
        self.due = self.filter.input_ticks;
    }

    pub fn latency(&self) -> usize {
        self.filter.latency
    }

    /// The inputs that come before the output that follows the next `outputs`.
    pub fn inputs_before(&self, outputs: usize) -> usize {
        (self.due + outputs * self.filter.output_ticks).saturating_sub(1) / self.filter.input_ticks
    }

    /// The inverse of `inputs_before`.
    pub fn outputs_within(&self, inputs: usize) -> usize {
        self.ticks_until_input(inputs) / self.filter.output_ticks
    }

    /// The outputs that come before the input that follows the next `inputs`.
    pub fn outputs_before(&self, inputs: usize) -> usize {
        self.ticks_until_input(inputs).div_ceil(self.filter.output_ticks)
    }

    fn ticks_until_input(&self, index: usize) -> usize {
        ((index + 1) * self.filter.input_ticks).saturating_sub(self.due)
    }

    pub fn is_silent(&self) -> bool {
        let bits =
            |frames: &[f32]| frames.iter().fold(0, |bits, frame| bits | frame.abs().to_bits());
        self.frames.iter().all(|frames| bits(&frames[..self.filter.taps]) == 0)
    }

    pub fn skip(&mut self, inputs: usize, outputs: usize) {
        self.due = (self.due + outputs * self.filter.output_ticks)
            .saturating_sub(inputs * self.filter.input_ticks);
    }

    pub fn process<T: Sample>(&mut self, input: [&[T]; 2], output: [&mut [f32]; 2]) {
        dispatch!(self.level, simd => self.process_with(simd, input, output));
    }

    #[inline(always)]
    fn process_with<S: Simd, T: Sample>(
        &mut self,
        simd: S,
        input: [&[T]; 2],
        output: [&mut [f32]; 2],
    ) {
        let [left, right] = output;
        let taps = self.filter.taps;
        if taps == 0 {
            convert(input[0], left);
            convert(input[1], right);
            return;
        }
        let (mut taken, mut made) = (0, 0);
        loop {
            let inputs = (input[0].len() - taken).min(CHUNK_FRAMES);
            let outputs = (left.len() - made).min(self.outputs_before(inputs));
            for (frames, input) in self.frames.iter_mut().zip(input) {
                convert(&input[taken..taken + inputs], &mut frames[taps..]);
            }
            let output = [&mut left[made..made + outputs], &mut right[made..made + outputs]];
            // The usual length gets a copy of the loop in which it is a constant.
            match (taps / LANES, self.filter.steps == self.filter.input_ticks) {
                (3, true) => self.convolve::<S, false>(simd, 3, output),
                (vectors, true) => self.convolve::<S, false>(simd, vectors, output),
                (vectors, false) => self.convolve::<S, true>(simd, vectors, output),
            }
            for frames in &mut self.frames {
                frames.copy_within(inputs..inputs + taps, 0);
            }
            self.skip(inputs, outputs);
            (taken, made) = (taken + inputs, made + outputs);
            if taken == input[0].len() {
                return;
            }
        }
    }

    #[inline(always)]
    fn convolve<S: Simd, const BETWEEN_ROWS: bool>(
        &self,
        simd: S,
        vectors: usize,
        output: [&mut [f32]; 2],
    ) {
        let Filter { input_ticks, output_ticks, steps, ref rows, .. } = *self.filter;
        let (stride, phase_stride) = (output_ticks / input_ticks, output_ticks % input_ticks);
        let (mut start, mut phase) = (self.due / input_ticks, self.due % input_ticks);
        let steps_per_tick = steps as f64 / input_ticks as f64;
        let frames = [&self.frames[0][..], &self.frames[1][..self.frames[0].len()]];
        let [left, right] = output;
        for (left, right) in left.iter_mut().zip(right) {
            let window =
                [&frames[0][start..][..vectors * LANES], &frames[1][start..][..vectors * LANES]];
            let sums = if BETWEEN_ROWS {
                let step = f64::from(phase as u32) * steps_per_tick;
                let (row, share) = (step as u32, step.fract() as f32);
                let (before, after) =
                    rows[row as usize * vectors..][..2 * vectors].split_at(vectors);
                let (before, after) =
                    (products(simd, window, before), products(simd, window, after));
                [
                    (after[0] - before[0]).mul_add(share, before[0]),
                    (after[1] - before[1]).mul_add(share, before[1]),
                ]
            } else {
                products(simd, window, &rows[phase * vectors..][..vectors])
            };
            let (pairs, other_pairs) = fold(sums[0]).deinterleave(fold(sums[1]));
            let halves = pairs + other_pairs;
            (*left, *right) = (halves[0] + halves[1], halves[2] + halves[3]);

            let carry = phase + phase_stride >= input_ticks;
            start += stride + usize::from(carry);
            phase = phase + phase_stride - if carry { input_ticks } else { 0 };
        }
    }
}

#[inline(always)]
fn convert<T: Sample>(from: &[T], to: &mut [f32]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to = from.to_f32();
    }
}

/// Each channel's window times the row, summed lane by lane.
#[inline(always)]
fn products<S: Simd>(simd: S, window: [&[f32]; 2], row: &[Taps]) -> [f32x16<S>; 2] {
    let mut sums = [f32x16::splat(simd, 0.0); 2];
    let (left, right) = (window[0].as_chunks::<LANES>().0, window[1].as_chunks::<LANES>().0);
    for ((taps, left), right) in row.iter().zip(left).zip(right) {
        let taps = f32x16::load_array_ref(simd, &taps.0);
        sums[0] = f32x16::load_array_ref(simd, left).mul_add(taps, sums[0]);
        sums[1] = f32x16::load_array_ref(simd, right).mul_add(taps, sums[1]);
    }
    sums
}

#[inline(always)]
fn fold<S: Simd>(sums: f32x16<S>) -> f32x4<S> {
    let (low, high) = sums.split();
    let (low, high) = (low + high).split();
    low + high
}
