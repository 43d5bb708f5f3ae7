//! All that a voice plays after a key-on, decoded in advance, and a voice's place in it.

use std::collections::HashMap;
use std::ops::Range;

use crate::adpcm::{
    BLOCK_SAMPLES, Block, FILTERS, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT, History, decode_block,
};
use crate::block::BLOCK_FRAMES;

/// The console's decoder runs ahead of playback, so a one-shot is muted this far from its end.
pub const MUTE_LEAD_SAMPLES: usize = 11;

/// What a block can reach at the top pitch, with the interpolator's three more.
const WINDOW_SAMPLES: usize = 4 * BLOCK_FRAMES + 3;
pub(crate) type Window = [i16; WINDOW_SAMPLES];

/// Each pass of a loop starts from the history that the last one left, and that can take many
/// passes to repeat. Past either limit, voices decode as they go.
const MAX_CACHED_PASSES: usize = 16;
const MAX_CACHED_LOOP_SAMPLES: usize = 1 << 17;

#[derive(Debug)]
pub struct Wave {
    /// Unless voices go on decoding, a whole window follows the last place that one can be at.
    samples: Vec<i16>,
    /// The first pass of the loop.
    pass: Option<Range<usize>>,
    ending: Ending,
}

#[derive(Debug)]
enum Ending {
    MuteAt(usize),
    /// These passes repeat exactly.
    Cycle(Range<usize>),
    Decode {
        blocks: Vec<Block>,
        decoder: Decoder,
    },
}

/// The chip's walk through ADPCM blocks.
#[derive(Clone, Copy, Debug)]
struct Decoder {
    block: usize,
    repeat: usize,
    history: History,
}

impl Decoder {
    /// Returns the samples, and whether the voice is muted with them.
    fn next(&mut self, blocks: &[Block]) -> ([i16; BLOCK_SAMPLES], bool) {
        let block = &blocks[self.block];
        let flags = block[1];
        if flags & FLAG_LOOP_START != 0 {
            self.repeat = self.block;
        }
        self.block =
            if flags & FLAG_END != 0 { self.repeat } else { (self.block + 1) % blocks.len() };
        (decode_block(block, &mut self.history), flags & (FLAG_END | FLAG_REPEAT) == FLAG_END)
    }

    /// If the next block is one that a loop can come back to: the addresses that decide what is
    /// played from there on, and as much of the history as matters to it.
    fn landmark(&self, blocks: &[Block]) -> Option<([usize; 2], History)> {
        let [header, flags, ..] = blocks[self.block];
        let repeat = if flags & FLAG_LOOP_START != 0 { self.block } else { self.repeat };
        let predicts = (1..FILTERS.len()).contains(&usize::from(header >> 4));
        let history = if predicts { self.history } else { History::default() };
        (self.block == repeat || self.block == 0).then_some(([self.block, repeat], history))
    }
}

impl Wave {
    /// Decodes what a voice plays with these start and repeat addresses. Past its last block,
    /// `adpcm` wraps to its first, as sound RAM does. With no whole block, the wave is silent.
    pub fn prepare(adpcm: &[u8], start_block: usize, repeat_block: usize) -> Self {
        Self::prepare_with_history(adpcm, start_block, repeat_block, History::default())
    }

    /// As [`Wave::prepare`], for a voice that last played `history`. A console keeps that over a
    /// key-on; Spume starts from silence, so that a note sounds the same every time.
    pub fn prepare_with_history(
        adpcm: &[u8],
        start_block: usize,
        repeat_block: usize,
        history: History,
    ) -> Self {
        let (blocks, _) = adpcm.as_chunks();
        if blocks.is_empty() {
            return Self::one_shot(Vec::new());
        }
        let (block, repeat) = (start_block % blocks.len(), repeat_block % blocks.len());
        let mut decoder = Decoder { block, repeat, history };
        let mut samples = Vec::with_capacity(blocks.len() * BLOCK_SAMPLES + WINDOW_SAMPLES);
        let mut visits: HashMap<[usize; 2], Vec<(History, usize)>> = HashMap::new();
        loop {
            if let Some((addresses, history)) = decoder.landmark(blocks) {
                let earlier = visits.entry(addresses).or_default();
                let here = samples.len();
                if let Some(&(_, first)) = earlier.first() {
                    let pass = first..earlier.get(1).map_or(here, |&(_, second)| second);
                    if let Some(&(_, same)) = earlier.iter().find(|visit| visit.0 == history) {
                        for index in same..same + WINDOW_SAMPLES {
                            samples.push(samples[index]);
                        }
                        return Self::new(samples, Some(pass), Ending::Cycle(same..here));
                    }
                    if earlier.len() >= MAX_CACHED_PASSES || here - first >= MAX_CACHED_LOOP_SAMPLES
                    {
                        let ending = Ending::Decode { blocks: blocks.to_vec(), decoder };
                        return Self::new(samples, Some(pass), ending);
                    }
                }
                earlier.push((history, here));
            }
            let (decoded, muted) = decoder.next(blocks);
            samples.extend_from_slice(&decoded);
            if muted {
                return Self::one_shot(samples);
            }
        }
    }

    fn one_shot(mut samples: Vec<i16>) -> Self {
        let mute_at = samples.len().saturating_sub(MUTE_LEAD_SAMPLES);
        samples.resize(samples.len() + WINDOW_SAMPLES, 0);
        Self::new(samples, None, Ending::MuteAt(mute_at))
    }

    fn new(mut samples: Vec<i16>, pass: Option<Range<usize>>, ending: Ending) -> Self {
        samples.shrink_to_fit();
        Self { samples, pass, ending }
    }

    pub fn loops(&self) -> bool {
        self.pass.is_some()
    }
}

/// A voice's place in a wave.
#[derive(Debug, Default)]
pub(crate) struct Cursor {
    index: usize,
    /// In 4096ths of a sample.
    pub fraction: u32,
    uncached: Option<Uncached>,
}

/// The samples from a cursor on, once it has outrun the wave's cache.
#[derive(Debug)]
struct Uncached {
    decoder: Decoder,
    samples: [i16; WINDOW_SAMPLES + BLOCK_SAMPLES],
    filled: usize,
}

impl Cursor {
    /// The position, counted from the cursor's sample, at which the voice is muted, if the next
    /// block may reach it.
    #[inline(always)]
    pub fn mute_position(&self, wave: &Wave) -> Option<u32> {
        let Ending::MuteAt(mute_at) = wave.ending else { return None };
        let left = mute_at.saturating_sub(self.index);
        (left < WINDOW_SAMPLES).then_some((left as u32) << 12)
    }

    #[inline(always)]
    pub fn window<'a>(&'a mut self, wave: &'a Wave) -> &'a Window {
        let mut ahead = wave.samples.get(self.index..).unwrap_or_default();
        if let Ending::Decode { blocks, decoder } = &wave.ending
            && (self.uncached.is_some() || ahead.len() < WINDOW_SAMPLES)
        {
            ahead = self.decode_ahead(ahead, blocks, *decoder);
        }
        ahead.first_chunk().unwrap_or(&[0; WINDOW_SAMPLES])
    }

    fn decode_ahead(&mut self, cached: &[i16], blocks: &[Block], decoder: Decoder) -> &[i16] {
        let Uncached { decoder, samples, filled } = self.uncached.get_or_insert_with(|| {
            let mut samples = [0; WINDOW_SAMPLES + BLOCK_SAMPLES];
            samples[..cached.len()].copy_from_slice(cached);
            Uncached { decoder, samples, filled: cached.len() }
        });
        while *filled < WINDOW_SAMPLES {
            samples[*filled..][..BLOCK_SAMPLES].copy_from_slice(&decoder.next(blocks).0);
            *filled += BLOCK_SAMPLES;
        }
        samples
    }

    /// Moves to `position`, counted from the start of the last [`Cursor::window`].
    #[inline(always)]
    pub fn seek(&mut self, wave: &Wave, position: u32) {
        let samples = (position >> 12) as usize;
        self.fraction = position & 0xFFF;
        self.index += samples;
        if let Some(uncached) = &mut self.uncached {
            uncached.samples.copy_within(samples..uncached.filled, 0);
            uncached.filled -= samples;
            self.index = self.playhead(wave);
        } else if let Ending::Cycle(cycle) = &wave.ending {
            self.index = wrapped(self.index, cycle);
        }
    }

    /// The sample being played, with every pass of the loop counted as the first.
    pub fn playhead(&self, wave: &Wave) -> usize {
        wave.pass.as_ref().map_or(self.index, |pass| wrapped(self.index, pass))
    }
}

#[inline(always)]
fn wrapped(index: usize, span: &Range<usize>) -> usize {
    if index < span.end { index } else { span.start + (index - span.start) % span.len() }
}
