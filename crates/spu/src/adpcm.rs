//! SPU-ADPCM: 28 samples in a block of 16 bytes.
//!
//! Byte 0 holds the filter (high nibble) and the shift, byte 1 the flags, and the rest the
//! samples, low nibble first.

use crate::saturate;

pub const BLOCK_BYTES: usize = 16;
pub const BLOCK_SAMPLES: usize = 28;

pub type Block = [u8; BLOCK_BYTES];

/// After this block the voice jumps to its repeat address.
pub const FLAG_END: u8 = 1;
/// With [`FLAG_END`], the voice goes on sounding after the jump.
pub const FLAG_REPEAT: u8 = 2;
/// This block becomes the repeat address.
pub const FLAG_LOOP_START: u8 = 4;

/// The weights of the last two samples, in 64ths. Filters above 4 predict nothing.
pub const FILTERS: [[i32; 2]; 5] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]];
/// Above this shift only a nibble's sign survives.
pub const MAX_SHIFT: u8 = 12;

/// The two samples that the decoder predicts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct History {
    pub old: i16,
    pub older: i16,
}

/// The console keeps one extra bit of each product and drops it after adding.
#[inline(always)]
pub fn predict(old: i32, older: i32, filter: [i32; 2]) -> i32 {
    (((old * filter[0]) >> 5) + ((older * filter[1]) >> 5)) >> 1
}

#[inline]
pub fn decode_block(block: &Block, history: &mut History) -> [i16; BLOCK_SAMPLES] {
    let filter = FILTERS.get(usize::from(block[0] >> 4)).unwrap_or(&[0, 0]);
    let (mask, shift) = match block[0] & 15 {
        shift @ 0..=MAX_SHIFT => (0xF000_u16, shift),
        _ => (0x8000, 8),
    };
    let (mut old, mut older) = (i32::from(history.old), i32::from(history.older));
    let mut samples = [0; BLOCK_SAMPLES];
    for (pair, &byte) in samples.as_chunks_mut::<2>().0.iter_mut().zip(&block[2..]) {
        for (sample, to_top) in pair.iter_mut().zip([12, 8]) {
            let delta = ((u16::from(byte) << to_top) & mask) as i16 >> shift;
            (old, older) = (saturate(i32::from(delta) + predict(old, older, *filter)), old);
            *sample = old as i16;
        }
    }
    *history = History { old: old as i16, older: older as i16 };
    samples
}

/// One pass over the whole blocks of `adpcm`, from silence, ignoring the flags.
pub fn decode(adpcm: &[u8]) -> Vec<i16> {
    let mut history = History::default();
    let (blocks, _) = adpcm.as_chunks();
    let decoded: Vec<_> = blocks.iter().map(|block| decode_block(block, &mut history)).collect();
    decoded.into_flattened()
}
