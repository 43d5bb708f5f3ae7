//! Sound groups to samples, at the stream's own rate.

use spume_spu::adpcm::{BLOCK_SAMPLES, FILTERS, MAX_SHIFT};

use super::{Coding, GROUP_BYTES, Group};

/// Of mono, 4-bit sound.
pub(super) const MAX_GROUP_FRAMES: usize = 8 * BLOCK_SAMPLES;
/// What the drive makes of the reserved shifts.
const RESERVED_SHIFT: u8 = 9;

/// The history of one stream's channels.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    /// Old and older, for each channel.
    history: [[i32; 2]; 2],
}

impl Decoder {
    /// Replaces the contents of `channels`, which are one or two, with the next whole groups' sound.
    pub fn decode(&mut self, sound_groups: &[u8], coding: Coding, channels: &mut [Vec<i16>]) {
        let (groups, _) = sound_groups.as_chunks::<GROUP_BYTES>();
        let frames = coding.group_frames();
        channels.iter_mut().for_each(|channel| channel.resize(groups.len() * frames, 0));
        let mut unwanted = [0; MAX_GROUP_FRAMES];
        for (index, group) in groups.iter().enumerate() {
            let out = match channels {
                [] => return,
                [left] => [&mut left[index * frames..], &mut unwanted[..]],
                [left, right, ..] => [&mut left[index * frames..], &mut right[index * frames..]],
            };
            self.decode_group(group, coding, out);
        }
    }

    /// Fills the first [`Coding::group_frames`] of each side, or of the left alone for mono.
    pub(super) fn decode_group(&mut self, group: &Group, coding: Coding, out: [&mut [i16]; 2]) {
        let [left, right] = out.map(|side| side.as_chunks_mut::<BLOCK_SAMPLES>().0.iter_mut());
        let blocks = coding.group_frames() / BLOCK_SAMPLES;
        let block = |index: usize| Block::unpack(group, index, coding.bits());
        let [mut left_history, mut right_history] = self.history;
        if coding.channels() == 1 {
            for (index, out) in left.take(blocks).enumerate() {
                let block = block(index);
                *out = std::array::from_fn(|at| block.step(at, &mut left_history));
            }
        } else {
            // Each sample waits for the last, so both sides together take little longer than one.
            for (index, (left, right)) in left.zip(right).take(blocks).enumerate() {
                let pair = [block(2 * index), block(2 * index + 1)];
                for at in 0..BLOCK_SAMPLES {
                    left[at] = pair[0].step(at, &mut left_history);
                    right[at] = pair[1].step(at, &mut right_history);
                }
            }
        }
        self.history = [left_history, right_history];
    }
}

struct Block {
    /// Scaled by 64 and with the prediction's rounding added, which shortens each step.
    deltas: [i32; BLOCK_SAMPLES],
    filter: [i32; 2],
}

impl Block {
    #[inline(always)]
    fn unpack(group: &Group, index: usize, bits: usize) -> Self {
        let header = group[4 + index];
        let shift = if header & 15 > MAX_SHIFT { RESERVED_SHIFT } else { header & 15 };
        let (words, _) = group[16..].as_chunks();
        let (to_top, mask) = (32 - bits * (index + 1), !(u32::MAX >> bits));
        let deltas = std::array::from_fn(|at| {
            let top = (u32::from_le_bytes(words[at]) << to_top) & mask;
            ((top as i32 >> (16 + shift)) << 6) | 32
        });
        Self { deltas, filter: FILTERS[usize::from(header >> 4 & 3)] }
    }

    /// Unlike the chip, the drive rounds its prediction.
    #[inline(always)]
    fn step(&self, at: usize, history: &mut [i32; 2]) -> i16 {
        let [old, older] = *history;
        let mut sample = (self.deltas[at] + older * self.filter[1] + old * self.filter[0]) >> 6;
        // Clipping is rare, so a branch keeps it out of the chain from sample to sample.
        if i16::try_from(sample).is_err() {
            std::hint::cold_path();
            sample = sample.clamp(i16::MIN.into(), i16::MAX.into());
        }
        *history = [sample, old];
        sample as i16
    }
}
