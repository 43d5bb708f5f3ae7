//! The console's reverb. The left side runs on even frames and the right on odd ones:
//!
//! ```text
//! input > filter > same-side and cross-side reflections > work area
//! work area > four combs > all-pass 1 > all-pass 2 > filter > output
//! ```
//!
//! Its rounding has not been measured. Each product here keeps one extra bit until the sum, as in
//! the two sums of the chip that have been.

use fearless_simd::{i32x16, prelude::*};

use super::area::{Area, COMBS, INPUT_GAINS, Tap};
use super::filter::{CENTRE_SHIFT, Line};
use super::{Register, Run};
use crate::block::{
    Block, LANES, chunks, counting_from, in_block, load_wide, narrow, saturate_lanes,
};
use crate::saturate;

pub(super) struct Console {
    /// The input of the side whose turn it is, and of the other side.
    input_due: Line,
    input_resting: Line,
    /// The filtered input, and the output, of the side whose turn it is.
    filtered: Block,
    output: Line,
}

impl Console {
    pub const SILENT: Self = Self {
        input_due: Line::SILENT,
        input_resting: Line::SILENT,
        filtered: Block::ZERO,
        output: Line::SILENT,
    };

    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        area: &mut Area,
        run: Run,
        send: &[Block; 2],
        wet: &mut [Block; 2],
    ) {
        let left_due = (counting_from(simd, run.starts_odd.into()) & 1).simd_eq(0);
        for at in chunks(run.frames) {
            let left = saturate_lanes(send[0].get(simd, at));
            let right = saturate_lanes(send[1].get(simd, at));
            left_due.select(left, right).store_slice(&mut self.input_due.block()[at..at + LANES]);
            left_due
                .select(right, left)
                .store_slice(&mut self.input_resting.block()[at..at + LANES]);
        }
        if run.writes {
            for at in chunks(run.frames) {
                let centre = self.input_resting.centre(simd, at) << CENTRE_SHIFT;
                let sum = self.input_due.outer_sum(simd, at) + centre;
                self.filtered.set(at, saturate_lanes(sum >> 15));
            }
        }
        self.run_network(simd, area, run);
        // Between a side's samples lie zeros, so the filter has twice the gain, and on a side's
        // resting frame only the centre tap counts.
        for at in chunks(run.frames) {
            let due = saturate_lanes(self.output.outer_sum(simd, at) >> CENTRE_SHIFT);
            let resting = self.output.centre(simd, at);
            wet[0].set(at, left_due.select(due, resting));
            wet[1].set(at, left_due.select(resting, due));
        }
        for line in [&mut self.input_due, &mut self.input_resting, &mut self.output] {
            line.advance(run.frames);
        }
    }

    /// From `filtered` to `output`, in batches as long as the taps allow.
    #[inline(always)]
    fn run_network<S: Simd>(&mut self, simd: S, area: &mut Area, run: Run) {
        let lookahead = if run.writes { area.lookahead_steps().min(LANES) } else { LANES };
        let output = self.output.block();
        let mut done = 0;
        while done < run.frames {
            let side = (done + usize::from(run.starts_odd)) % 2;
            let steps = lookahead.min((run.frames - done) / 2).min(area.steps_before_wrap());
            if side == 0 && steps > 0 {
                let (left, right) = (diffuse(simd, area, 0), diffuse(simd, area, 1));
                if run.writes {
                    let sides = [Reflections::new(area, 0), Reflections::new(area, 1)];
                    let (inputs, _) = self.filtered.0[done..done + 2 * steps].as_chunks::<2>();
                    for (step, inputs) in inputs.iter().enumerate() {
                        sides[0].run(area, step, inputs[0]);
                        sides[1].run(area, step, inputs[1]);
                    }
                    left.write(simd, area, 0, steps);
                    right.write(simd, area, 1, steps);
                }
                let (early, late) = left.output.interleave(right.output);
                early.store_slice(&mut output[done..done + LANES]);
                late.store_slice(&mut output[done + LANES..done + 2 * LANES]);
                area.advance(steps);
                done += 2 * steps;
            } else {
                if run.writes {
                    Reflections::new(area, side).run(area, 0, self.filtered.0[done]);
                }
                let diffused = diffuse(simd, area, side);
                if run.writes {
                    diffused.write(simd, area, side, 1);
                }
                output[done] = diffused.output[0];
                area.advance(side);
                done += 1;
            }
        }
    }
}

/// One side's two reflections. Each step needs the last, so they cannot be vectors over time.
struct Reflections {
    /// The source, the last output and the output of each.
    cells: [[usize; 3]; 2],
    input_gain: i32,
    wall: i32,
    iir: i32,
}

impl Reflections {
    #[inline(always)]
    fn new(area: &Area, side: usize) -> Self {
        let at = |tap| area.index(side, tap);
        let registers = area.registers();
        Self {
            cells: [
                [at(Tap::SameSource), at(Tap::SameLast), at(Tap::Same)],
                [at(Tap::DiffSource), at(Tap::DiffLast), at(Tap::Diff)],
            ],
            input_gain: registers.gain(INPUT_GAINS[side]),
            wall: registers.gain(Register::VWall),
            iir: registers.gain(Register::VIir),
        }
    }

    #[inline(always)]
    fn run(&self, area: &mut Area, step: usize, input: i32) {
        let step = step % LANES;
        let input = (input * self.input_gain) >> 14;
        let same = self.reflect(area, self.cells[0], step, input);
        let diff = self.reflect(area, self.cells[1], step, input);
        area.memory[self.cells[0][2] + step] = same;
        area.memory[self.cells[1][2] + step] = diff;
    }

    #[inline(always)]
    fn reflect(&self, area: &Area, [source, last, _]: [usize; 3], step: usize, input: i32) -> i16 {
        let echo = (i32::from(area.memory[source + step]) * self.wall) >> 14;
        let fed = saturate((echo + input) >> 1);
        let last = area.memory[last + step];
        let kept = if self.iir != i16::MIN.into() {
            (i32::from(last) * (0x8000 - self.iir)) >> 14
        } else {
            // 1 - vIIR overflows to -2, and then so does its product with the lowest sample.
            std::hint::cold_path();
            i32::from(last.checked_neg().unwrap_or(0)) * 4
        };
        saturate((((fed * self.iir) >> 14) + kept) >> 1) as i16
    }
}

/// What one side's combs and all-passes give over a vector of steps.
struct Diffused<S: Simd> {
    apf1: i32x16<S>,
    apf2: i32x16<S>,
    output: i32x16<S>,
}

#[inline(always)]
fn diffuse<S: Simd>(simd: S, area: &Area, side: usize) -> Diffused<S> {
    let registers = area.registers();
    let mut combs = i32x16::splat(simd, 0);
    for (tap, gain) in COMBS {
        combs += times(read(simd, area, side, tap), registers.gain(gain));
    }
    let (gain1, gain2) = (registers.gain(Register::VApf1), registers.gain(Register::VApf2));
    let source1 = read(simd, area, side, Tap::Apf1Source);
    let source2 = read(simd, area, side, Tap::Apf2Source);
    let apf1 = saturate_lanes((combs + times(source1, saturate(-gain1))) >> 1);
    let apf2 =
        saturate_lanes(source1 + ((times(apf1, gain1) + times(source2, saturate(-gain2))) >> 1));
    Diffused { apf1, apf2, output: saturate_lanes(source2 + (times(apf2, gain2) >> 1)) }
}

impl<S: Simd> Diffused<S> {
    #[inline(always)]
    fn write(&self, simd: S, area: &mut Area, side: usize, steps: usize) {
        for (tap, values) in [(Tap::Apf1, self.apf1), (Tap::Apf2, self.apf2)] {
            let merged = in_block(simd, 0, steps).select(values, read(simd, area, side, tap));
            let at = area.index(side, tap);
            narrow(merged).store_slice(&mut area.memory[at..at + LANES]);
        }
    }
}

#[inline(always)]
fn read<S: Simd>(simd: S, area: &Area, side: usize, tap: Tap) -> i32x16<S> {
    load_wide(simd, &area.memory[..], area.index(side, tap))
}

/// A product with its one extra bit.
#[inline(always)]
fn times<S: Simd>(samples: i32x16<S>, gain: i32) -> i32x16<S> {
    (samples * gain) >> 14
}
