//! Closes a loop: ends it on exactly the history that it began with, so every pass is the first.
//!
//! The usual way, filter 0 on the loop's first block, puts a burst of 4-bit noise into each pass
//! of a smooth tone. Here the loop's last blocks are searched forwards from their start and
//! backwards from the wanted history, until a path of each kind meets in the same state.

use std::collections::HashMap;

use spume_spu::adpcm::{BLOCK_SAMPLES, Block, History, predict};

use super::header::{Header, Samples};

const MIN_PATHS: usize = 48;

/// Two samples in a row, in the order of the search: `last` is the one most recently fixed.
#[derive(Clone, Copy)]
struct Node {
    cost: i64,
    last: i32,
    before: i32,
    /// One to a sample, the latest in the low bits.
    nibbles: u128,
}

/// One or two blocks for `targets`, under `headers`, that lead from `from` to exactly `to`.
/// The later half of the samples must lie under a filter that uses both samples of history.
pub fn join(
    targets: &[Samples],
    headers: &[Header],
    from: History,
    to: History,
) -> Option<Vec<Block>> {
    // Paths meet by chance in a region about a step wide each way, so the step sets how many are
    // needed.
    let step = 1 << headers.iter().map(|header| header.step_bits).max()?;
    let narrowest = (4 * step).clamp(256, 2048);
    [narrowest, 4 * narrowest, 16 * narrowest]
        .into_iter()
        .find_map(|width| meet(targets, headers, from, to, width))
}

fn meet(
    targets: &[Samples],
    headers: &[Header],
    from: History,
    to: History,
    width: usize,
) -> Option<Vec<Block>> {
    let targets = targets.as_flattened();
    let middle = targets.len() / 2;
    let root = |last: i16, before: i16| Node {
        cost: 0,
        last: last.into(),
        before: before.into(),
        nibbles: 0,
    };

    // Only the meeting needs so many paths, so they grow by about a quarter with each sample before it.
    let width = |left: usize| ((width * (5 - left % 3) / 5) >> (left / 3)).max(MIN_PATHS);

    let mut forward = vec![root(from.old, from.older)];
    for (at, &target) in targets[..middle].iter().enumerate() {
        let header = headers[at / BLOCK_SAMPLES];
        forward =
            grow(&forward, target, width(middle - 1 - at), |node| after(node, header, target));
    }
    let mut backward = vec![root(to.older, to.old)];
    for at in (middle..targets.len()).rev() {
        let (header, target) = (headers[at / BLOCK_SAMPLES], targets[at - 2]);
        backward =
            grow(&backward, target, width(at - middle), |node| ahead_of(node, header, target));
    }

    let mut by_state = HashMap::with_capacity(forward.len());
    let rank = |node: &Node| (node.cost, node.nibbles);
    for node in &forward {
        let best = by_state.entry(node.last << 16 | node.before & 0xFFFF).or_insert(node);
        *best = std::cmp::min_by_key(*best, node, |node| rank(node));
    }
    let (head, tail) = backward
        .iter()
        .filter_map(|tail| Some((*by_state.get(&(tail.before << 16 | tail.last & 0xFFFF))?, tail)))
        .min_by_key(|(head, tail)| (head.cost + tail.cost, tail.nibbles))?;
    let nibble = |node: &Node, age: usize| (node.nibbles >> (4 * age)) as u8 & 15;
    let nibbles: Vec<u8> = ((0..middle).rev().map(|age| nibble(head, age)))
        .chain((0..middle).map(|age| nibble(tail, age)))
        .collect();
    Some(
        headers
            .iter()
            .zip(nibbles.as_chunks().0)
            .map(|(header, part)| header.block(part))
            .collect(),
    )
}

/// The best `width` of the paths that `options` offers, as a nibble and the sample that it fixes.
fn grow<I: Iterator<Item = (i32, i32)>>(
    nodes: &[Node],
    target: i16,
    width: usize,
    options: impl Fn(Node) -> I,
) -> Vec<Node> {
    let mut grown = Vec::with_capacity(3 * nodes.len());
    for &node in nodes {
        let fitting = options(node).filter(|&(_, sample)| i16::try_from(sample).is_ok());
        grown.extend(fitting.map(|(nibble, sample)| Node {
            cost: node.cost + i64::from(sample - i32::from(target)).pow(2),
            last: sample,
            before: node.last,
            nibbles: node.nibbles << 4 | (nibble & 15) as u128,
        }));
    }
    if grown.len() > width {
        grown.select_nth_unstable_by_key(width, |node| (node.cost, node.nibbles));
        grown.truncate(width);
    }
    grown
}

/// The three nibbles nearest to `residual`.
fn nibbles_near(residual: i32, header: Header) -> std::ops::Range<i32> {
    let nearest = ((residual + (1 << header.step_bits >> 1)) >> header.step_bits).clamp(-7, 6);
    nearest - 1..nearest + 2
}

fn after(node: Node, header: Header, target: i16) -> impl Iterator<Item = (i32, i32)> {
    let predicted = predict(node.last, node.before, header.weights());
    nibbles_near(i32::from(target) - predicted, header)
        .map(move |nibble| (nibble, predicted + (nibble << header.step_bits)))
}

/// Runs the decoder backwards: the samples that, followed by `node.last`, decode to `node.before`.
fn ahead_of(node: Node, header: Header, target: i16) -> impl Iterator<Item = (i32, i32)> {
    let weights = header.weights();
    let residual = node.before - predict(node.last, target.into(), weights);
    nibbles_near(residual, header).filter_map(move |nibble| {
        let predicted = node.before - (nibble << header.step_bits);
        let estimate = (64 * predicted + 32 - node.last * weights[0]).checked_div(weights[1])?;
        let older = [estimate, estimate - 1, estimate + 1, estimate - 2]
            .into_iter()
            .find(|&older| predict(node.last, older, weights) == predicted)?;
        Some((nibble, older))
    })
}
