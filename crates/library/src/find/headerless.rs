//! Finds SPU-ADPCM that has no header, at any byte alignment.
//!
//! A sample is found by its end: a block with an end flag, after several without. From there the
//! search walks back to its start, and [`super::likeness`] judges what lies between.

use std::io;
use std::ops::Range;

use spume_bank::sample::{is_end, is_filling, is_plausible, is_terminator};
use spume_spu::adpcm::{BLOCK_BYTES, Block, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};

use super::likeness::{self, Surroundings};
use super::window::Window;

const BLOCK: u64 = BLOCK_BYTES as u64;
const SILENT: Block = [0; BLOCK_BYTES];
/// Shorter samples are found only beside another.
const MIN_BLOCKS: usize = 8;
/// Eight times the sound RAM. Anything longer is streamed music.
const MAX_SAMPLE_BYTES: u64 = 4 << 20;
/// More silent blocks in a row than this are padding between samples.
const MAX_PAUSE_BLOCKS: usize = 512;
/// A terminator, and padding to a multiple of 64 bytes.
const MAX_BLOCKS_BETWEEN: u64 = 5;
/// How far outside its own stretch a scan follows a row of samples.
const OVERLAP_BYTES: u64 = 16 << 10;

/// The samples that end within `owned`, in order, and perhaps a few beside them.
pub fn find(window: &mut Window, owned: Range<u64>) -> io::Result<Vec<Range<u64>>> {
    let from = owned.start.saturating_sub((MIN_BLOCKS as u64 - 1) * BLOCK);
    let last_blocks = last_blocks(window.get(from..owned.end + BLOCK)?);
    let mut samples: Vec<Range<u64>> = Vec::new();
    for last_block in last_blocks.into_iter().map(|at| from + at as u64) {
        let floor =
            samples.last().map_or(owned.start.saturating_sub(OVERLAP_BYTES), |last| last.end);
        if last_block < floor {
            continue;
        }
        let Some(sample) = sample_ending_at(window, last_block, false)? else { continue };
        let mut row = vec![sample];
        while let Some(first) = row.last().filter(|first| first.start > floor)
            && let Some(earlier) =
                sample_before(window, first.start)?.filter(|earlier| earlier.end > floor)
        {
            row.push(earlier);
        }
        samples.extend(row.into_iter().rev());
        while let Some(last) = samples.last().filter(|last| last.end < owned.end + OVERLAP_BYTES)
            && let Some(later) = sample_after(window, last.end)?
        {
            samples.push(later);
        }
    }
    Ok(samples)
}

/// Each offset at which the flags alone suggest the last of [`MIN_BLOCKS`] blocks. This sees every
/// byte of a disc, so it tests all 16 alignments at once, in a form that compiles to vectors.
fn last_blocks(bytes: &[u8]) -> Vec<usize> {
    const NEVER_IN_A_BODY: u8 = !(FLAG_REPEAT | FLAG_LOOP_START);
    let (flags, _) = bytes.get(1..).unwrap_or_default().as_chunks::<BLOCK_BYTES>();
    let mut offsets = Vec::new();
    for (row, [body @ .., last]) in (MIN_BLOCKS - 1..).zip(flags.array_windows::<MIN_BLOCKS>()) {
        let mut misfits = last.map(|flags| flags ^ FLAG_END);
        for earlier in body {
            misfits = std::array::from_fn(|lane| misfits[lane] | earlier[lane]);
        }
        let fits = misfits.map(|misfit| u8::from(misfit & NEVER_IN_A_BODY == 0));
        if u128::from_ne_bytes(fits) != 0 {
            offsets.extend(
                (0..BLOCK_BYTES)
                    .filter(|&lane| fits[lane] != 0)
                    .map(|lane| row * BLOCK_BYTES + lane),
            );
        }
    }
    offsets
}

fn sample_before(window: &mut Window, start: u64) -> io::Result<Option<Range<u64>>> {
    let from = start - (MAX_BLOCKS_BETWEEN + 1).min(start / BLOCK) * BLOCK;
    let (blocks, _) = window.get(from..start)?.as_chunks();
    let between = blocks.iter().rev().take_while(|block| is_filling(block)).count();
    match blocks
        .iter()
        .enumerate()
        .skip((blocks.len() - between).saturating_sub(1))
        .find(|(_, block)| is_end(block))
    {
        Some((last, _)) => sample_ending_at(window, from + last as u64 * BLOCK, true),
        None => Ok(None),
    }
}

fn sample_after(window: &mut Window, end: u64) -> io::Result<Option<Range<u64>>> {
    // A long neighbour does not need the help, and is found by its own end.
    let (blocks, _) = window.get(end..end + OVERLAP_BYTES / 8)?.as_chunks();
    let between = blocks.iter().take_while(|block| is_filling(block)).count();
    let last = blocks.iter().skip(between).position(|block| is_end(block) || !is_plausible(block));
    match last.filter(|_| between as u64 <= MAX_BLOCKS_BETWEEN + 1) {
        Some(last) => {
            let sample = sample_ending_at(window, end + (between + last) as u64 * BLOCK, true)?;
            Ok(sample.filter(|sample| sample.start <= end + between as u64 * BLOCK))
        }
        None => Ok(None),
    }
}

fn sample_ending_at(
    window: &mut Window,
    last_block: u64,
    has_neighbour: bool,
) -> io::Result<Option<Range<u64>>> {
    let end = last_block + BLOCK;
    let (ending, _) = window.get(last_block..end + BLOCK)?.as_chunks();
    if !ending.first().is_some_and(|last| is_plausible(last) && is_end(last)) {
        return Ok(None);
    }
    let has_terminator = ending.iter().any(is_terminator);
    let Some(earliest) = earliest_start(window, last_block)? else { return Ok(None) };
    let min_blocks = if has_neighbour { 2 } else { MIN_BLOCKS };
    if end - earliest < min_blocks as u64 * BLOCK {
        return Ok(None);
    }
    let (span, _) = window.get(earliest..end)?.as_chunks();
    let judge = |span: &[Block]| {
        let blocks = &span[first_block(span)..];
        let is_sample = blocks.len() >= min_blocks
            && likeness::is_sample(blocks, Surroundings { has_terminator, has_neighbour });
        is_sample.then(|| end - blocks.len() as u64 * BLOCK..end)
    };
    Ok(judge(span).or_else(|| judge(likeness::after_last_table(span)?)))
}

/// How far back from `last_block` the blocks could all be one sample's.
fn earliest_start(window: &mut Window, last_block: u64) -> io::Result<Option<u64>> {
    let (mut start, mut pause) = (last_block, 0);
    while start >= BLOCK {
        let walked = last_block - start;
        if walked > MAX_SAMPLE_BYTES {
            return Ok(None);
        }
        let step_blocks = (walked / BLOCK).max(MIN_BLOCKS as u64).min(start / BLOCK);
        for block in window.get(start - step_blocks * BLOCK..start)?.as_chunks().0.iter().rev() {
            pause = if *block == SILENT { pause + 1 } else { 0 };
            if is_end(block) || !is_plausible(block) || pause > MAX_PAUSE_BLOCKS {
                return Ok(Some(start));
            }
            start -= BLOCK;
        }
    }
    Ok(Some(start))
}

/// Where the sample begins in `span`, whose first blocks may be padding, or other data that passes
/// for blocks by chance. Most encoders start with one silent block.
fn first_block(span: &[Block]) -> usize {
    let mut first = 0;
    let mut at = 0;
    for stretch in span.split(|block| *block == SILENT) {
        if !stretch.iter().all(is_filling) {
            let strays = likeness::stray_blocks(stretch, at > 0);
            first = if at > 0 && strays == 0 { at - 1 } else { at + strays };
            // One or two blocks pass by chance too often.
            if stretch.len() > strays + 2 && likeness::is_sound(&span[first..at + stretch.len()]) {
                break;
            }
        }
        at += stretch.len() + 1;
    }
    first
}
