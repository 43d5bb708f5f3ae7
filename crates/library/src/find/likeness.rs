//! Tells SPU-ADPCM from tables, code, pictures and quiet PCM, whose bytes often pass as blocks.
//!
//! An encoder leaves nibbles that are spread evenly about zero, and alike in every position of the
//! block. Other data is full of zeros, and has fields that repeat from one record to the next.
//! Synthetic waves repeat too, so each flaw is weighed against the marks that an encoder leaves
//! around a sample. The benchmark measures what a change of threshold does.

use spume_bank::sample::is_filling;
use spume_spu::adpcm::{
    BLOCK_BYTES, BLOCK_SAMPLES, Block, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT, MAX_SHIFT,
};

const JUDGED_BLOCKS: usize = 64;
/// For a sample with no neighbour and no terminator.
const MIN_BARE_BLOCKS: usize = 10;
/// A sound that comes out of silence does so at this shift or a finer one.
const QUIET_SHIFT: u8 = 8;
/// Sony's encoder changes its flags four times in a looped sample.
const MAX_FLAG_CHANGES: usize = 5;

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub has_terminator: bool,
    /// Another sample lies against it.
    pub has_neighbour: bool,
}

pub fn is_sample(blocks: &[Block], surroundings: Surroundings) -> bool {
    let [first, second, ..] = blocks else { return false };
    let min_sounding = match surroundings {
        Surroundings { has_neighbour: true, .. } => 1,
        Surroundings { has_terminator: true, .. } => 3,
        _ if blocks.len() < MIN_BARE_BLOCKS => return false,
        _ => 6,
    };
    let judged: Vec<_> = sounding(blocks).take(JUDGED_BLOCKS).copied().collect();
    if judged.len() < min_sounding
        || blocks.array_windows().filter(|[a, b]| a[1] != b[1]).nth(MAX_FLAG_CHANGES).is_some()
    {
        return false;
    }
    let opens_silently = first[1..] == [0; BLOCK_BYTES - 1] && !is_filling(second);
    let framing = usize::from(opens_silently)
        + 2 * usize::from(surroundings.has_terminator || surroundings.has_neighbour);
    let marks = framing + usize::from(has_loop_flags(blocks)) + header_marks(blocks);
    let Some(allowed) =
        marks.checked_sub(2 * usize::from(restarts(blocks) || has_stray_flags(blocks)))
    else {
        return false;
    };
    let sparseness = sparseness(&judged);
    sparseness <= allowed && sparseness + unevenness(&judged, framing > 0) <= allowed
}

/// Whether `blocks` could be the first part of a sample.
pub fn is_sound(blocks: &[Block]) -> bool {
    let judged: Vec<_> = sounding(blocks).take(JUDGED_BLOCKS).copied().collect();
    !judged.is_empty()
        && sparseness(&judged) <= 1
        && sparseness(&judged) + unevenness(&judged, true) <= 1
}

/// How many of the first blocks are other data, which happens to lie before the sample.
pub fn stray_blocks(blocks: &[Block], follows_silence: bool) -> usize {
    // A sign counts only if the sample's own blocks seldom have it.
    let own = &blocks[blocks.len().min(4 * JUDGED_BLOCKS) / 2..];
    let own = || own.iter().filter(|block| shift(block) < MAX_SHIFT).take(JUDGED_BLOCKS);
    let signs: [fn(&Block) -> bool; 3] =
        [|block| block[0] == 0, looks_like_a_table, looks_like_pcm];
    let signs = signs.map(|sign| {
        (8 * own().filter(|block| sign(block)).count() <= own().count()).then_some(sign)
    });
    let is_stray = |[block, next]: &[Block; 2]| {
        if is_filling(block) {
            return block[2] != 0 || !follows_silence && shift(block) < MAX_SHIFT;
        }
        let is_quiet =
            shift(block) == MAX_SHIFT && shift(next) >= QUIET_SHIFT && !looks_like_a_table(next);
        let has_sign = !is_quiet && signs.iter().flatten().any(|sign| sign(block));
        let is_too_loud = block[0] <= 2 && shift(next) >= shift(block) + 5;
        let is_odd = if follows_silence {
            has_sign && zeros(block) > 2
        } else {
            (has_sign || is_too_loud) && zeros(block) > 0
        };
        is_odd || block[1] == FLAG_REPEAT && next[1] == 0
    };
    let (mut strays, mut count) = (0, 0);
    for (at, pair) in
        blocks.array_windows().take((2 * JUDGED_BLOCKS).min(blocks.len() / 2)).enumerate()
    {
        if is_stray(pair) {
            strays += 1;
            count = if 2 * strays > at { at + 1 } else { count };
        }
    }
    // A sound that comes out of silence looks stray too, and losing it is worse than a blemish.
    let may_be_the_onset = || blocks[0][..2] != [0, 0] || count == 1 && shift(&blocks[1]) <= 2;
    if follows_silence && may_be_the_onset() { 0 } else { count }
}

/// A table that lies before a sample may be so long that it spoils the verdict on both.
pub fn after_last_table(blocks: &[Block]) -> Option<&[Block]> {
    let is_table = |block: &Block| {
        !is_filling(block)
            && (block[0] == 0 || shift(block) < MAX_SHIFT && looks_like_a_table(block))
    };
    Some(&blocks[blocks.iter().rposition(is_table)? + 1..])
        .filter(|rest| rest.len() >= MIN_BARE_BLOCKS)
}

/// A sound may begin within a block, but then it goes on.
fn looks_like_a_table(block: &Block) -> bool {
    let gaps = zeros(block) - block[2..].iter().take_while(|&&byte| byte == 0).count();
    gaps >= 5 && (filter(block) == 0 || shift(block) <= 1 || zeros(block) >= 9)
}

fn looks_like_pcm(block: &Block) -> bool {
    [2, 3]
        .iter()
        .any(|&first| block[first..].iter().step_by(2).all(|byte| byte.wrapping_add(8) < 16))
}

fn sounding(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    blocks.iter().filter(|block| !is_filling(block))
}

fn filter(block: &Block) -> u8 {
    block[0] >> 4
}

fn shift(block: &Block) -> u8 {
    block[0] & 15
}

fn zeros(block: &Block) -> usize {
    block[2..].iter().filter(|&&byte| byte == 0).count()
}

fn nibbles(block: &Block) -> impl Iterator<Item = usize> {
    block[2..].iter().flat_map(|byte| [usize::from(byte & 15), usize::from(byte >> 4)])
}

/// Whether a block starts a loop, and all after it have the same flags up to the end.
fn has_loop_flags(blocks: &[Block]) -> bool {
    let [body @ .., last] = blocks else { return false };
    let looped = body
        .iter()
        .rposition(|block| block[1] & FLAG_LOOP_START != 0)
        .map(|start| &body[start + 1..]);
    last[1] == FLAG_END | FLAG_REPEAT
        && looped.is_some_and(|looped| looped.iter().all(|block| block[1] == looped[0][1]))
}

fn has_stray_flags(blocks: &[Block]) -> bool {
    matches!(blocks, [.., before, last] if last[1] == FLAG_END && before[1] != 0 && blocks.len() > 3)
        || blocks.iter().filter(|block| block[1] == FLAG_LOOP_START).nth(2).is_some()
}

/// A short sound does not stop dead and start again at full level, as the rows of a sprite do.
fn restarts(blocks: &[Block]) -> bool {
    let mut pairs = blocks.array_windows().skip_while(|[block, _]| is_filling(block));
    sounding(blocks).nth(JUDGED_BLOCKS).is_none()
        && pairs.any(|[a, b]| is_filling(a) && !is_filling(b) && shift(b) < QUIET_SHIFT)
}

/// An encoder's shift follows the sound in small steps, both up and down, and its filter is seldom
/// none. A counter in a table only goes up.
fn header_marks(blocks: &[Block]) -> usize {
    let blocks: Vec<_> = sounding(blocks).take(8 * JUDGED_BLOCKS).collect();
    let steps = || {
        blocks
            .array_windows()
            .filter(|[a, b]| a[0] != b[0])
            .map(|[a, b]| shift(b) as i8 - shift(a) as i8)
    };
    let is_smooth = 4 * steps().filter(|step| step.abs() <= 2).count() >= 3 * steps().count();
    let turns =
        steps().filter(|&step| step > 0).count().min(steps().filter(|&step| step < 0).count());
    let is_filtered =
        2 * blocks.iter().filter(|block| filter(block) != 0 && shift(block) > 2).count()
            > blocks.len();
    if is_smooth {
        usize::from(is_filtered && steps().count() >= 2) + usize::from(turns >= 4)
    } else {
        0
    }
}

/// The flaws of having many zeros, in the nibbles or the shifts.
fn sparseness(blocks: &[Block]) -> usize {
    // At the last shift, zeros are only a sound that has died away.
    let last_scaled =
        blocks.iter().rposition(|block| shift(block) < MAX_SHIFT).filter(|&last| last >= 2);
    let scaled = last_scaled.map_or(blocks, |last| &blocks[..=last]);
    let zero_percent = 100 * scaled.iter().flat_map(nibbles).filter(|&nibble| nibble == 0).count()
        / (scaled.len() * BLOCK_SAMPLES);
    let unshifted = blocks.iter().filter(|block| shift(block) == 0).count();
    [30, 45, 50].iter().filter(|&&limit| zero_percent >= limit).count()
        + usize::from(4 * unshifted > blocks.len())
}

/// The flaws of having nibbles of one sign, or nibbles that depend on their place in the block.
fn unevenness(blocks: &[Block], is_framed: bool) -> usize {
    let mut columns = [[0_usize; 16]; BLOCK_SAMPLES];
    for block in blocks {
        columns.iter_mut().zip(nibbles(block)).for_each(|(column, nibble)| column[nibble] += 1);
    }
    let share = |count: usize| count as f32 / (blocks.len() * BLOCK_SAMPLES) as f32;
    let [low, high]: [[f32; 16]; 2] = [0, 1].map(|half| {
        std::array::from_fn(|nibble| {
            share(columns[half..].iter().step_by(2).map(|column| column[nibble]).sum())
        })
    });
    let shares: [f32; 16] = std::array::from_fn(|nibble| low[nibble] + high[nibble]);
    // What chance alone does to a share, in so few nibbles.
    let scatter = share(1).sqrt();

    // What a filter leaves of a low sound keeps its sign for long.
    let is_low = 2 * blocks.iter().filter(|block| filter(block) != 0 && shift(block) >= 5).count()
        > blocks.len();
    let lopsided = !is_low
        && (shares[1..8].iter().sum::<f32>() - shares[8..].iter().sum::<f32>()).abs()
            > 0.15 + 2.0 * scatter;
    let halves_differ = low.iter().zip(high).map(|(low, high)| (low - high).abs()).sum::<f32>()
        > 0.1 + 3.0 * scatter;
    let is_fixed = |column: &&[usize; 16]| {
        column
            .iter()
            .zip(shares)
            .any(|(&count, usual)| count as f32 > (0.45 + usual) * blocks.len() as f32 + 2.0)
    };
    let by_chance = shares.iter().map(|share| share * share).sum::<f32>().powi(2);
    let repeats = |gap: usize| {
        let same =
            |(a, b): (&Block, &Block)| a[2..].iter().zip(&b[2..]).filter(|(a, b)| a == b).count();
        share(2 * blocks.iter().zip(blocks.iter().skip(gap)).map(same).sum::<usize>())
            > 0.2 + 2.0 * by_chance
    };
    // A wave that repeats with the block keeps most of its columns, and a table only some.
    let fixed_columns = columns.iter().filter(is_fixed).count();
    let has_fields = (2..BLOCK_SAMPLES * 3 / 4).contains(&fixed_columns) && blocks.len() >= 6;
    let pattern = match halves_differ || fixed_columns > 0 || (1..=3).any(repeats) {
        true if has_fields && !is_framed => 4,
        true if halves_differ && !is_framed => 2,
        has_pattern => usize::from(has_pattern),
    };
    usize::from(lopsided) + pattern
}
