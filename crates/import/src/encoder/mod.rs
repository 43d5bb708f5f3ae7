//! The SPU-ADPCM encoder. It searches filter, shift and nibbles together, against the console's
//! own arithmetic.

mod beam;
mod header;
mod seam;

use fearless_simd::Level;
use spume_spu::adpcm::{
    BLOCK_BYTES, BLOCK_SAMPLES, Block, FILTERS, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT, History,
    decode_block,
};

use crate::{Cancelled, Progress};
pub use beam::Effort;
use header::{Header, Samples};

/// The chip mutes a one-shot 11 samples early, and its filter reads 3 ahead.
const ONE_SHOT_PADDING: usize = spume_spu::MUTE_LEAD_SAMPLES + 3;
/// The most blocks by which a loop is turned.
pub(crate) const MAX_TURNS: usize = 2;

/// A finished sample: Sony's silent block, then `pcm`, with its flags.
///
/// With `loop_block`, the sample loops from that block of `pcm` to its end, which must be the end
/// of a block too (zeros are added if not), and every pass decodes to the same samples. Where
/// what leads into the loop differs from the loop's own end, the loop is turned by a block or two,
/// which sounds the same. A one-shot is padded so that the chip plays all of it.
pub fn encode(pcm: &[i16], loop_block: Option<usize>) -> Vec<u8> {
    Encoder::new(&Progress::default()).encode(pcm, loop_block).unwrap_or_default()
}

/// The bytes that [`encode`] gives for `frames`, if it turns no loop.
pub(crate) fn encoded_bytes(frames: usize, looped: bool) -> usize {
    let padding = if looped { 0 } else { ONE_SHOT_PADDING };
    (1 + (frames + padding).div_ceil(BLOCK_SAMPLES)) * BLOCK_BYTES
}

/// [`encode`], with a say in how it runs.
pub struct Encoder<'a> {
    /// Every level gives the same bytes.
    pub level: Level,
    pub effort: Effort,
    /// Advanced by one for each sample.
    pub progress: &'a Progress,
}

impl<'a> Encoder<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { level: Level::new(), effort: Effort::default(), progress }
    }

    pub fn encode(&self, pcm: &[i16], loop_block: Option<usize>) -> Result<Vec<u8>, Cancelled> {
        let loop_block = loop_block.filter(|&block| block < pcm.len().div_ceil(BLOCK_SAMPLES));
        let block_count = encoded_bytes(pcm.len(), loop_block.is_some()) / BLOCK_BYTES;
        let mut targets = vec![[0; BLOCK_SAMPLES]; block_count];
        targets[1..].as_flattened_mut()[..pcm.len()].copy_from_slice(pcm);

        let mut blocks = vec![[0; BLOCK_BYTES]];
        let mut end_flags = FLAG_END;
        if let Some(loop_block) = loop_block {
            let start = self.encode_loop(&mut targets, 1 + loop_block, &mut blocks)?;
            // As Sony's tools do, mark the whole loop as repeating.
            blocks[start..].iter_mut().for_each(|block| block[1] = FLAG_REPEAT);
            blocks[start][1] |= FLAG_LOOP_START;
            end_flags |= FLAG_REPEAT;
        } else {
            self.extend(&mut blocks, &targets[1..], History::default(), Header::ANY_FILTER)?;
        }
        if let Some(last) = blocks.last_mut() {
            last[1] |= end_flags;
        }
        Ok(blocks.into_flattened())
    }

    /// Appends the blocks for `targets`, and returns the history that they leave.
    fn extend(
        &self,
        blocks: &mut Vec<Block>,
        targets: &[Samples],
        mut history: History,
        mut first_filters: u8,
    ) -> Result<History, Cancelled> {
        for span in targets.chunks(beam::SPAN_BLOCKS) {
            self.progress.check()?;
            let first = blocks.len();
            beam::search(self.level, self.effort, span, history, first_filters, blocks);
            history = history_after(&blocks[first..], history);
            first_filters = Header::ANY_FILTER;
            self.progress.advance(span.as_flattened().len() as u64);
        }
        Ok(history)
    }

    /// Encodes all after the silent block, and returns the block at which the loop starts.
    fn encode_loop(
        &self,
        targets: &mut Vec<Samples>,
        mut start: usize,
        blocks: &mut Vec<Block>,
    ) -> Result<usize, Cancelled> {
        let mut entry =
            self.extend(blocks, &targets[1..start], History::default(), Header::ANY_FILTER)?;
        let mut exit = self.extend(blocks, &targets[start..], entry, Header::ANY_FILTER)?;
        for _ in 0..MAX_TURNS {
            if leads_in(entry, &targets[targets.len() - 1], &blocks[blocks.len() - 1]) {
                break;
            }
            entry = history_after(&blocks[start..=start], entry);
            exit = self.extend(blocks, &targets[start..=start], exit, Header::ANY_FILTER)?;
            targets.push(targets[start]);
            start += 1;
        }
        let looped = &targets[start..];
        if exit == entry || Header::of(&blocks[start]).filter == 0 {
            return Ok(start);
        }

        let mut plain = Vec::new();
        beam::search(self.level, self.effort, &looped[..1], entry, Header::NO_HISTORY, &mut plain);
        let plain_loss =
            error(&plain, looped, entry) - error(&blocks[start..=start], looped, entry);
        if !close(&mut blocks[start..], looped, entry, plain_loss) {
            blocks.truncate(start);
            self.extend(blocks, looped, entry, Header::NO_HISTORY)?;
        }
        Ok(start)
    }
}

/// Whether a loop whose `last` block is to give `target` can end on `entry` and still be true.
fn leads_in(entry: History, target: &Samples, last: &Block) -> bool {
    let [.., older, old] = *target;
    entry.old.abs_diff(old).max(entry.older.abs_diff(older)) <= 1 << Header::of(last).step_bits
}

/// Rewrites the end of a loop so that it leaves `entry`, if that adds less error than `max_loss`.
fn close(blocks: &mut [Block], targets: &[Samples], entry: History, max_loss: i64) -> bool {
    let first = blocks.len().saturating_sub(2);
    let from = history_after(&blocks[..first], entry);
    let (tail, targets) = (&mut blocks[first..], &targets[first..]);
    let open_error = error(tail, targets, from);
    if max_loss < open_error {
        // Closing costs about as much, and on such noisy sounds takes the longest.
        return false;
    }
    let max_error = open_error + max_loss;
    let mut headers: Vec<Header> = tail.iter().map(Header::of).collect();
    let last = headers.len() - 1;
    if FILTERS[headers[last].filter][1] == 0 {
        headers[last].filter = 3;
    }
    let Header { filter: own_filter, step_bits: own_bits } = headers[last];
    // The step that was chosen may be too small to reach the wanted history.
    for step_bits in (own_bits..=12).take(3) {
        // Filter 4 strays least when run backwards, and may spare a larger step.
        let fair_error = max_error.min(open_error << (2 * (step_bits - own_bits + 1)));
        let tries = [(own_filter, max_error), (4, fair_error)];
        for (filter, most) in tries.into_iter().take(if own_filter == 4 { 1 } else { 2 }) {
            headers[last] = Header { filter, step_bits };
            let joined = seam::join(targets, &headers, from, entry);
            if let Some(joined) = joined.filter(|joined| error(joined, targets, from) <= most) {
                tail.copy_from_slice(&joined);
                return true;
            }
        }
    }
    false
}

fn history_after(blocks: &[Block], mut history: History) -> History {
    for block in blocks {
        decode_block(block, &mut history);
    }
    history
}

/// The squared error of `blocks` against the start of `targets`.
fn error(blocks: &[Block], targets: &[Samples], mut history: History) -> i64 {
    let decoded = blocks.iter().flat_map(|block| decode_block(block, &mut history));
    decoded.zip(targets.as_flattened()).map(|(a, &b)| i64::from(a.abs_diff(b)).pow(2)).sum()
}
