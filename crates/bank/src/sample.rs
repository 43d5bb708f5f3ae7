//! One mono SPU-ADPCM sample, and what its block flags make of it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use spume_spu::Wave;
use spume_spu::adpcm::{self, BLOCK_BYTES, BLOCK_SAMPLES, Block};
use spume_spu::adpcm::{FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};

use crate::{Recording, Tuning};

/// The key that plays a sample of unknown pitch at its own rate: middle C.
pub const DEFAULT_ROOT_KEY: f64 = 60.0;

const SILENT_END: Block = [0, FLAG_END, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    /// Whole blocks with their flags, as they lie in sound RAM. It may be empty.
    #[serde(with = "serde_bytes")]
    pub adpcm: Vec<u8>,
    /// The voice's repeat address at key-on. A loop-start flag overrides it.
    pub repeat_block: usize,
    /// The rate at which it sounds as `root`. Tones have their own tuning, which is what plays.
    pub rate_hz: u32,
    pub root: Option<Root>,
    /// What it was encoded from, if it was imported.
    pub recording: Option<Recording>,
}

/// The pitch of a sample at its own rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    /// A MIDI key, with its fraction.
    pub key: f64,
    /// Detected from the sound, not stated by a file or the user.
    pub guessed: bool,
}

/// How one pass over a sample finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    Stops,
    Loops {
        start_block: usize,
    },
    /// On a block that only parks the voice. It counts as silence, whatever it would decode to.
    Terminator,
    NoEndFlag,
}

impl Sample {
    pub fn new(name: impl Into<String>, adpcm: Vec<u8>, rate_hz: u32) -> Self {
        Self { name: name.into(), adpcm, repeat_block: 0, rate_hz, root: None, recording: None }
    }

    /// The length of one pass: up to the end of the first block with an end flag.
    pub fn frames(&self) -> usize {
        self.pass().0.len() * BLOCK_SAMPLES
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate_hz)
    }

    /// The frame at which the loop starts. A loop always ends at [`Sample::frames`].
    pub fn loop_start(&self) -> Option<usize> {
        match self.pass().1 {
            Ending::Loops { start_block } => Some(start_block * BLOCK_SAMPLES),
            _ => None,
        }
    }

    /// The first pass, decoded as the console does it, before interpolation.
    pub fn decode(&self) -> Vec<i16> {
        let (blocks, ending) = self.pass();
        let mut pcm = adpcm::decode(blocks.as_flattened());
        if let (Ending::Terminator, Some(last)) = (ending, pcm.last_chunk_mut()) {
            *last = [0; BLOCK_SAMPLES];
        }
        pcm
    }

    /// One pass as blocks that need nothing else: the last has an end flag, and a loop has a flag
    /// at its start. Only flags and silence differ from the stored bytes.
    pub fn played(&self) -> Vec<u8> {
        let (blocks, ending) = self.pass();
        let mut blocks = blocks.to_vec();
        match ending {
            Ending::Stops => blocks.iter_mut().rev().take(1).for_each(|end| end[1] &= !FLAG_REPEAT),
            Ending::Loops { start_block } => blocks[start_block][1] |= FLAG_LOOP_START,
            Ending::Terminator => {
                blocks.pop();
                blocks.push(SILENT_END);
            }
            // Flagging the last block instead would lose its tail, as the chip mutes early.
            Ending::NoEndFlag => blocks.push(SILENT_END),
        }
        blocks.into_flattened()
    }

    /// The stored bytes, but for the flags without which a console would play something else.
    pub(crate) fn for_console(&self) -> Cow<'_, [u8]> {
        let (blocks, ending) = self.pass();
        let complete = match ending {
            Ending::NoEndFlag => blocks.is_empty(),
            Ending::Terminator => true,
            Ending::Stops | Ending::Loops { .. } => self.repeat_block == 0,
        };
        if complete {
            return Cow::Borrowed(&self.adpcm);
        }
        Cow::Owned([&self.played(), &self.adpcm[size_of_val(blocks)..]].concat())
    }

    /// Decodes all that a voice will play. Too slow for the audio thread.
    pub fn wave(&self) -> Wave {
        Wave::prepare(&self.played(), 0, 0)
    }

    pub fn root_key(&self) -> f64 {
        self.root.map_or(DEFAULT_ROOT_KEY, |root| root.key)
    }

    /// The tuning under which its root key plays it at its own rate.
    pub fn tuning(&self) -> Tuning {
        Tuning::for_rate(f64::from(self.rate_hz), self.root_key())
    }

    fn pass(&self) -> (&[Block], Ending) {
        let blocks = through_first_end(&self.adpcm);
        let ending = match blocks.last() {
            Some(last) if is_terminator(last) => Ending::Terminator,
            Some(last) if is_end(last) => {
                let flagged = blocks.iter().rposition(|block| block[1] & FLAG_LOOP_START != 0);
                let start_block = flagged.unwrap_or(self.repeat_block);
                let loops = last[1] & FLAG_REPEAT != 0 && start_block < blocks.len();
                if loops { Ending::Loops { start_block } } else { Ending::Stops }
            }
            _ => Ending::NoEndFlag,
        };
        (blocks, ending)
    }
}

pub fn is_end(block: &Block) -> bool {
    block[1] & FLAG_END != 0
}

/// Whether a block loops on itself and holds only filling. With a waveform it is a one-block loop.
pub fn is_terminator(block: &Block) -> bool {
    block[1] & 7 == FLAG_END | FLAG_REPEAT | FLAG_LOOP_START && is_filling(block)
}

/// Whether a block's data is one of the bytes that encoders pad with. Sony's own use 07h and 77h.
pub fn is_filling(block: &Block) -> bool {
    matches!(block[2], 0x00 | 0x07 | 0x77) && block[2..] == [block[2]; BLOCK_BYTES - 2]
}

/// Whether an encoder could have written the block's filter, shift and flags.
pub fn is_plausible(block: &Block) -> bool {
    let (filter, shift) = (usize::from(block[0] >> 4), block[0] & 15);
    block[1] <= 7
        && (filter < adpcm::FILTERS.len() && shift <= adpcm::MAX_SHIFT || is_filling(block))
}

/// The whole blocks of `adpcm`, up to and with the first that has an end flag.
pub fn through_first_end(adpcm: &[u8]) -> &[Block] {
    let (blocks, _) = adpcm.as_chunks();
    blocks.iter().position(is_end).map_or(blocks, |end| &blocks[..=end])
}
