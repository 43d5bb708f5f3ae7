//! A block's filter and shift.

use spume_spu::adpcm::{BLOCK_BYTES, BLOCK_SAMPLES, Block, FILTERS, MAX_SHIFT};

pub type Samples = [i16; BLOCK_SAMPLES];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub filter: usize,
    /// A nibble counts `1 << step_bits`.
    pub step_bits: u32,
}

impl Header {
    pub const ANY_FILTER: u8 = 0b1_1111;
    /// Filter 0 alone, which ignores the decoder's history.
    pub const NO_HISTORY: u8 = 1;

    /// The header of a block that this encoder wrote.
    pub fn of(block: &Block) -> Self {
        Self { filter: usize::from(block[0] >> 4), step_bits: (MAX_SHIFT - (block[0] & 15)).into() }
    }

    #[inline(always)]
    pub fn weights(self) -> [i32; 2] {
        FILTERS[self.filter]
    }

    pub fn block(self, nibbles: &[u8; BLOCK_SAMPLES]) -> Block {
        let mut block = [0; BLOCK_BYTES];
        block[0] = (self.filter as u8) << 4 | (MAX_SHIFT - self.step_bits as u8);
        for (byte, [low, high]) in block[2..].iter_mut().zip(nibbles.as_chunks().0) {
            *byte = low | high << 4;
        }
        block
    }
}
