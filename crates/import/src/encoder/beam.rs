//! The search for filters, shifts and nibbles: a beam of decoders, one to a vector lane.
//!
//! For each block a greedy trial of all 65 headers picks the few worth searching. Under each of those,
//! every path tries the nibble above and the nibble below each sample. The nearer child keeps its
//! lane, and the further one goes round the other lanes, displacing any that it beats, which
//! needs no sort. The survivors of all headers then compete, and a few start the next block, so a block
//! also pays for the history that it leaves behind.
//!
//! Every operation is exact or rounds as IEEE 754 says, so all vector levels give the same bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use spume_spu::adpcm::{BLOCK_SAMPLES, Block, FILTERS, History, MAX_SHIFT};

use super::header::{Header, Samples};

const LANES: usize = 16;
/// The beam narrows to its best path this often, which bounds the memory of the search.
pub const SPAN_BLOCKS: usize = 64;
/// The low bits of a rank, which say how its path got there.
const TAG_BITS: i32 = 0x3FF;
/// The cost of a lane that holds no path yet.
const VACANT: f32 = 1e30;

/// How hard the encoder searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// 16 paths under 3 headers.
    Quick,
    /// 48 paths under 6 headers.
    #[default]
    Full,
}

/// Appends a block, without flags, for each of `targets` (at most [`SPAN_BLOCKS`]). The first
/// block uses a filter among `first_filters`, which has a bit for each.
pub fn search(
    level: Level,
    effort: Effort,
    targets: &[Samples],
    history: History,
    first_filters: u8,
    out: &mut Vec<Block>,
) {
    dispatch!(level, simd => match effort {
        Effort::Quick => search_with::<_, 1, 3>(simd, targets, history, first_filters, out),
        Effort::Full => search_with::<_, 3, 6>(simd, targets, history, first_filters, out),
    });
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

    #[inline(always)]
    fn cost(self) -> f32x16<S> {
        (self.rank & !TAG_BITS).bitcast()
    }
}

type Beam<S, const VECTORS: usize> = [Paths<S>; VECTORS];

/// Leaves in `beam` nearly the best of its paths and `others`.
#[inline(always)]
fn merge<S: Simd, const VECTORS: usize>(beam: &mut Beam<S, VECTORS>, mut others: Beam<S, VECTORS>) {
    for n in 0..VECTORS {
        (beam[n], others[n]) = beam[n].sorted_with(others[n].rotated::<1>());
    }
    for n in 0..VECTORS {
        let next = &mut beam[(n + 1) % VECTORS];
        (*next, others[n]) = next.sorted_with(others[n].rotated::<4>());
    }
    for n in 0..VECTORS {
        let next = &mut beam[(n + 2) % VECTORS];
        *next = next.sorted_with(others[n].rotated::<8>()).0;
    }
}

/// Keeps the better half of the paths, and only one for each history. The rest would crowd out the
/// next block's own choices, which a sharp attack needs most.
#[inline(always)]
fn thin<S: Simd, const VECTORS: usize>(simd: S, beam: &mut Beam<S, VECTORS>) {
    let vacant: i32x16<S> = f32x16::splat(simd, VACANT).bitcast();
    for other in *beam {
        for (&rank, &history) in other.rank.as_array().iter().zip(other.history.as_array()) {
            for paths in &mut *beam {
                let is_beaten = paths.history.simd_eq(history) & paths.rank.simd_gt(rank);
                paths.rank = is_beaten.select(vacant, paths.rank);
            }
        }
    }
    let mut betters = [i32x16::splat(simd, 0); VECTORS];
    for other in *beam {
        for &rank in other.rank.as_array() {
            for (paths, count) in beam.iter().zip(&mut betters) {
                *count = paths.rank.simd_gt(rank).select(*count + 1, *count);
            }
        }
    }
    for (paths, count) in beam.iter_mut().zip(betters) {
        paths.rank = count.simd_lt((VECTORS * LANES / 2) as i32).select(paths.rank, vacant);
    }
}

/// The number of the best path, and its cost.
#[inline(always)]
fn best<S: Simd>(beam: &[Paths<S>]) -> (usize, f32) {
    let (mut path, mut least) = (0, i32::MAX);
    for (n, paths) in beam.iter().enumerate() {
        let rank = paths.rank.reduce_min();
        if rank < least {
            (path, least) =
                (n * LANES + paths.rank.simd_eq(rank).to_bitmask().trailing_zeros() as usize, rank);
        }
    }
    (path, f32::from_bits((least & !TAG_BITS) as u32))
}

/// For each path, the number of an earlier one times 16, plus a choice.
type Tags<const VECTORS: usize> = [[u16; LANES]; VECTORS];

/// What the search of one block leaves for tracing a path back through it.
struct Trail<const VECTORS: usize, const HEADERS: usize> {
    headers: [Header; HEADERS],
    /// For each header and sample. The choice is the nibble.
    steps: [[Tags<VECTORS>; BLOCK_SAMPLES]; HEADERS],
    /// The choice is the header.
    survivors: Tags<VECTORS>,
}

#[inline(always)]
fn search_with<S: Simd, const VECTORS: usize, const HEADERS: usize>(
    simd: S,
    targets: &[Samples],
    history: History,
    first_filters: u8,
    out: &mut Vec<Block>,
) {
    let mut numbers = [i32x16::from_fn(simd, |lane| (lane as i32) << 4); VECTORS];
    for n in 1..VECTORS {
        numbers[n] = numbers[n - 1] + ((LANES as i32) << 4);
    }
    let history =
        i32x16::splat(simd, i32::from(history.old) << 16 | i32::from(history.older as u16));
    let mut beam = [Paths { rank: f32x16::splat(simd, VACANT).bitcast(), history }; VECTORS];
    beam[0].rank[0] = 0;
    let mut leader = 0;
    let mut filters = first_filters;
    let mut trails = Vec::with_capacity(targets.len());
    for target in targets {
        let headers = trial::<S, HEADERS>(
            simd,
            target,
            beam[leader / LANES].history[leader % LANES],
            filters,
        );
        filters = Header::ANY_FILTER;
        let trail = trails.push_mut(Trail {
            headers,
            steps: [[[[0; LANES]; VECTORS]; BLOCK_SAMPLES]; HEADERS],
            survivors: [[0; LANES]; VECTORS],
        });
        let mut beams = [beam; HEADERS];
        for (at, &sample) in target.iter().enumerate() {
            for n in 0..HEADERS {
                step(simd, &mut beams[n], headers[n], sample, &numbers);
                write_tags(&beams[n], &mut trail.steps[n][at]);
            }
        }
        for (n, beam) in beams.iter_mut().enumerate() {
            for (paths, &numbers) in beam.iter_mut().zip(&numbers) {
                paths.rank = paths.rank & !TAG_BITS | numbers | n as i32;
            }
        }
        beam = beams[0];
        for &others in &beams[1..] {
            merge(&mut beam, others);
        }
        write_tags(&beam, &mut trail.survivors);
        // Only differences matter, and small ones would be lost beside a large total.
        let least;
        (leader, least) = best(&beam);
        thin(simd, &mut beam);
        for paths in &mut beam {
            paths.rank = (paths.cost() - least).bitcast();
        }
    }
    trace_back(&trails, leader, out);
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
fn write_tags<S: Simd>(beam: &[Paths<S>], tags: &mut [[u16; LANES]]) {
    for (tags, paths) in tags.iter_mut().zip(beam) {
        for (tag, &rank) in tags.iter_mut().zip(paths.rank.as_array()) {
            *tag = rank as u16;
        }
    }
}

/// Extends the paths by one sample.
#[inline(always)]
fn step<S: Simd, const VECTORS: usize>(
    simd: S,
    beam: &mut Beam<S, VECTORS>,
    header: Header,
    sample: i16,
    numbers: &[i32x16<S>; VECTORS],
) {
    let [k1, k2] = header.weights();
    let weights = [i32x16::splat(simd, k1), i32x16::splat(simd, k2)];
    let sample = i32x16::splat(simd, sample.into());
    let mut further = *beam;
    for n in 0..VECTORS {
        let paths = beam[n];
        let (old, older) = (paths.history >> 16, (paths.history << 16) >> 16);
        let predicted = predict(old, older, weights);
        let below = ((sample - predicted) >> header.step_bits).max(-8).min(6);
        let mut children = [paths; 2];
        for (child, nibble) in children.iter_mut().zip([below, below + 1]) {
            let decoded = saturate(predicted + (nibble << header.step_bits));
            let rank: i32x16<S> = (paths.cost() + squared(sample - decoded)).bitcast();
            child.rank = rank & !TAG_BITS | numbers[n] | nibble & 15;
            child.history = decoded << 16 | old & 0xFFFF;
        }
        (beam[n], further[n]) = children[0].sorted_with(children[1]);
    }
    merge(beam, further);
}

/// The headers that do best greedily. Each filter has a vector, and each step a lane.
#[inline(always)]
fn trial<S: Simd, const HEADERS: usize>(
    simd: S,
    target: &Samples,
    history: i32,
    filters: u8,
) -> [Header; HEADERS] {
    let lanes = i32x16::from_fn(simd, |lane| lane as i32);
    let step = i32x16::splat(simd, 1) << lanes;
    let (half_step, lowest, highest) = (step >> 1, step * -8, step * 7);
    let start = (i32x16::splat(simd, history >> 16), i32x16::splat(simd, (history as i16).into()));
    let mut states = [start; FILTERS.len()];
    let mut costs = [f32x16::splat(simd, 0.0); FILTERS.len()];
    for &sample in target {
        let sample = i32x16::splat(simd, sample.into());
        for (n, [k1, k2]) in FILTERS.into_iter().enumerate() {
            let (old, older) = states[n];
            let predicted = predict(old, older, [i32x16::splat(simd, k1), i32x16::splat(simd, k2)]);
            let delta = ((sample + half_step - predicted) & -step).max(lowest).min(highest);
            states[n] = (saturate(predicted + delta), old);
            costs[n] += squared(sample - states[n].0);
        }
    }

    let barred = i32x16::splat(simd, i32::MAX);
    let mut ranks = [barred; FILTERS.len()];
    for n in (0..FILTERS.len()).filter(|n| filters >> n & 1 != 0) {
        let rank = costs[n].bitcast::<i32x16<S>>() & !0x7F | (n as i32) << 4 | lanes;
        ranks[n] = lanes.simd_le(i32::from(MAX_SHIFT)).select(rank, barred);
    }
    let mut headers = [Header::default(); HEADERS];
    for header in &mut headers {
        let best = ranks[0].min(ranks[1]).min(ranks[2]).min(ranks[3]).min(ranks[4]).reduce_min();
        for rank in &mut ranks {
            *rank = rank.simd_eq(best).select(barred, *rank);
        }
        *header = Header { filter: (best >> 4 & 7) as usize, step_bits: best as u32 & 15 };
    }
    headers
}

fn trace_back<const VECTORS: usize, const HEADERS: usize>(
    trails: &[Trail<VECTORS, HEADERS>],
    mut path: usize,
    out: &mut Vec<Block>,
) {
    let mut follow = |tags: &Tags<VECTORS>| {
        let tag = tags.as_flattened()[path] & TAG_BITS as u16;
        path = usize::from(tag >> 4);
        tag as u8 & 15
    };
    let first = out.len();
    for trail in trails.iter().rev() {
        let header = usize::from(follow(&trail.survivors));
        let mut nibbles = [0; BLOCK_SAMPLES];
        for (nibble, tags) in nibbles.iter_mut().zip(&trail.steps[header]).rev() {
            *nibble = follow(tags);
        }
        out.push(trail.headers[header].block(&nibbles));
    }
    out[first..].reverse();
}
