//! The search for filters, shifts and nibbles: a beam of 16 decoders, one to a vector lane.
//!
//! For each block a greedy trial of 15 headers picks the few worth searching. Under each of those,
//! every path tries the nibble above and the nibble below each sample. The nearer child keeps its
//! lane, and the further one goes round the other lanes, displacing any that it beats, which
//! needs no sort. The survivors of all headers then compete to start the next block, so a block
//! also pays for the history that it leaves behind.
//!
//! Every operation is exact or rounds as IEEE 754 says, so all vector levels give the same bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use spume_spu::adpcm::{BLOCK_SAMPLES, Block, FILTERS, History};

use super::header::{Header, Samples};

const LANES: usize = 16;
/// How many of the trial's headers are searched.
const HEADERS: usize = 4;
/// The beam narrows to its best path this often, which bounds the memory of the search.
pub const SPAN_BLOCKS: usize = 128;
/// The low bits of a rank, which say how its path got there.
const TAG_BITS: i32 = 0xFF;
/// The cost of a lane that holds no path yet.
const VACANT: f32 = 1e30;

/// Appends a block, without flags, for each of `targets` (at most [`SPAN_BLOCKS`]). The first
/// block uses a filter among `first_filters`, which has a bit for each.
pub fn search(
    level: Level,
    targets: &[Samples],
    history: History,
    first_filters: u8,
    out: &mut Vec<Block>,
) {
    dispatch!(level, simd => search_with(simd, targets, history, first_filters, out));
}

/// Sixteen paths.
#[derive(Clone, Copy)]
struct Paths<S: Simd> {
    /// The squared error so far, as the bits of a float, which order as integers do.
    rank: i32x16<S>,
    /// The last sample in the high half and the one before it in the low half.
    history: i32x16<S>,
}

impl<S: Simd> Paths<S> {
    /// Each lane's better path, and its worse.
    #[inline(always)]
    fn sorted_with(self, other: Self) -> (Self, Self) {
        let wins = self.rank.simd_le(other.rank);
        let (a, b) = (self.history, other.history);
        let worse = Self { rank: self.rank.max(other.rank), history: wins.select(b, a) };
        (Self { rank: self.rank.min(other.rank), history: wins.select(a, b) }, worse)
    }

    #[inline(always)]
    fn rotated<const BY: usize>(self) -> Self {
        Self {
            rank: self.rank.rotate_elements_left::<BY>(),
            history: self.history.rotate_elements_left::<BY>(),
        }
    }

    /// Nearly the best 16 of the 32.
    #[inline(always)]
    fn merged_with(self, others: Self) -> Self {
        let (kept, rest) = self.sorted_with(others.rotated::<1>());
        let (kept, rest) = kept.sorted_with(rest.rotated::<4>());
        kept.sorted_with(rest.rotated::<8>()).0
    }

    #[inline(always)]
    fn cost(self) -> f32x16<S> {
        (self.rank & !TAG_BITS).bitcast()
    }

    #[inline(always)]
    fn best_lane(self) -> usize {
        self.rank.simd_eq(self.rank.reduce_min()).to_bitmask().trailing_zeros() as usize
    }
}

/// What the search of one block leaves for tracing a path back through it.
struct Trail {
    headers: [Header; HEADERS],
    /// For each sample, header and lane: the lane before, times 16, plus the nibble.
    steps: [[[u8; LANES]; HEADERS]; BLOCK_SAMPLES],
    /// For each survivor: its lane under its header, times 16, plus which header.
    survivors: [u8; LANES],
}

#[inline(always)]
fn search_with<S: Simd>(
    simd: S,
    targets: &[Samples],
    history: History,
    first_filters: u8,
    out: &mut Vec<Block>,
) {
    let lanes = i32x16::from_fn(simd, |lane| (lane as i32) << 4);
    let mut beam = Paths {
        rank: f32x16::from_fn(simd, |lane| if lane == 0 { 0.0 } else { VACANT }).bitcast(),
        history: i32x16::splat(simd, i32::from(history.old) << 16 | i32::from(history.older as u16)),
    };
    let mut trails = Vec::with_capacity(targets.len());
    let mut filters = first_filters;
    for target in targets {
        let headers = trial(simd, target, beam.history[beam.best_lane()], filters);
        filters = Header::ANY_FILTER;
        let mut steps = [[[0; LANES]; HEADERS]; BLOCK_SAMPLES];
        let mut beams = [beam; HEADERS];
        for (&sample, tags) in target.iter().zip(&mut steps) {
            for n in 0..HEADERS {
                beams[n] = step(simd, beams[n], headers[n], sample, lanes);
                tags[n] = low_bytes(beams[n].rank);
            }
        }
        for (n, beam) in beams.iter_mut().enumerate() {
            beam.rank = beam.rank & !TAG_BITS | lanes | n as i32;
        }
        beam = beams[0];
        for &others in &beams[1..] {
            beam = beam.merged_with(others);
        }
        trails.push(Trail { headers, steps, survivors: low_bytes(beam.rank) });
        // Only differences matter, and small ones would be lost beside a large total.
        beam.rank = (beam.cost() - beam.cost().reduce_min()).bitcast();
    }
    trace_back(&trails, beam.best_lane(), out);
}

/// [`spume_spu::adpcm::predict`] in each lane.
#[inline(always)]
fn predict<S: Simd>(old: i32x16<S>, older: i32x16<S>, filter: [i32x16<S>; 2]) -> i32x16<S> {
    (((old * filter[0]) >> 5) + ((older * filter[1]) >> 5)) >> 1
}

#[inline(always)]
fn saturate<S: Simd>(value: i32x16<S>) -> i32x16<S> {
    value.max(i32::from(i16::MIN)).min(i32::from(i16::MAX))
}

#[inline(always)]
fn squared<S: Simd>(error: i32x16<S>) -> f32x16<S> {
    let error: f32x16<S> = error.to_float();
    error * error
}

#[inline(always)]
fn low_bytes<S: Simd>(ranks: i32x16<S>) -> [u8; LANES] {
    let mut bytes = [0; LANES];
    for (byte, &rank) in bytes.iter_mut().zip(ranks.as_array()) {
        *byte = rank as u8;
    }
    bytes
}

/// Extends the paths by one sample.
#[inline(always)]
fn step<S: Simd>(simd: S, paths: Paths<S>, header: Header, sample: i16, lanes: i32x16<S>) -> Paths<S> {
    let (old, older) = (paths.history >> 16, (paths.history << 16) >> 16);
    let [k1, k2] = header.weights();
    let predicted = predict(old, older, [i32x16::splat(simd, k1), i32x16::splat(simd, k2)]);
    let sample = i32x16::splat(simd, sample.into());
    let below = ((sample - predicted) >> header.step_bits).max(-8).min(6);
    let mut children = [paths; 2];
    for (child, nibble) in children.iter_mut().zip([below, below + 1]) {
        let decoded = saturate(predicted + (nibble << header.step_bits));
        let rank: i32x16<S> = (paths.cost() + squared(sample - decoded)).bitcast();
        child.rank = rank & !TAG_BITS | lanes | nibble & 15;
        child.history = decoded << 16 | old & 0xFFFF;
    }
    let (nearer, further) = children[0].sorted_with(children[1]);
    nearer.merged_with(further)
}

/// The headers that do best greedily, of each filter at the three steps around the one that just
/// holds its largest residual.
#[inline(always)]
fn trial<S: Simd>(simd: S, target: &Samples, history: i32, filters: u8) -> [Header; HEADERS] {
    let filter_of = |lane: usize| lane % FILTERS.len();
    let weights = [
        i32x16::from_fn(simd, |lane| FILTERS[filter_of(lane)][0]),
        i32x16::from_fn(simd, |lane| FILTERS[filter_of(lane)][1]),
    ];
    let start = (i32x16::splat(simd, history >> 16), i32x16::splat(simd, (history as i16).into()));

    let (mut old, mut older) = start;
    let mut peak = i32x16::splat(simd, 1);
    for &sample in target {
        let sample = i32x16::splat(simd, sample.into());
        peak = peak.max((sample - predict(old, older, weights)).abs());
        (old, older) = (sample, old);
    }
    let exponent = (peak.to_float::<f32x16<S>>().bitcast::<i32x16<S>>() >> 23) - 127;
    let rung = i32x16::from_fn(simd, |lane| (lane / FILTERS.len()) as i32);
    let step_bits = (exponent - 4).max(0).min(10) + rung;
    let half_step = (i32x16::splat(simd, 1) << step_bits) >> 1;

    (old, older) = start;
    let mut cost = f32x16::splat(simd, 0.0);
    for &sample in target {
        let sample = i32x16::splat(simd, sample.into());
        let predicted = predict(old, older, weights);
        let nibble = ((sample + half_step - predicted) >> step_bits).max(-8).min(7);
        (old, older) = (saturate(predicted + (nibble << step_bits)), old);
        cost += squared(sample - old);
    }

    // A lane that is barred or already taken stands for the first, which is filter 0.
    let allowed = i32x16::from_fn(simd, |lane| i32::from(lane < 15 && filters >> filter_of(lane) & 1 != 0));
    let barred = i32x16::splat(simd, i32::MAX & !15);
    let numbered = cost.bitcast::<i32x16<S>>() & !15 | i32x16::from_fn(simd, |lane| lane as i32);
    let mut ranks = allowed.simd_eq(1).select(numbered, barred);
    let mut headers = [Header::default(); HEADERS];
    for header in &mut headers {
        let best = ranks.reduce_min();
        ranks = ranks.simd_eq(best).select(barred, ranks);
        let lane = (best & 15) as usize;
        *header = Header { filter: filter_of(lane), step_bits: step_bits[lane] as u32 };
    }
    headers
}

fn trace_back(trails: &[Trail], mut lane: usize, out: &mut Vec<Block>) {
    let first = out.len();
    for trail in trails.iter().rev() {
        let header = usize::from(trail.survivors[lane] & 15);
        lane = usize::from(trail.survivors[lane] >> 4);
        let mut nibbles = [0; BLOCK_SAMPLES];
        for (nibble, tags) in nibbles.iter_mut().zip(&trail.steps).rev() {
            *nibble = tags[header][lane] & 15;
            lane = usize::from(tags[header][lane] >> 4);
        }
        out.push(trail.headers[header].block(&nibbles));
    }
    out[first..].reverse();
}
