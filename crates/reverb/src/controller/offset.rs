//! Takes away the offset that rounding builds when the feedback is close to +1.

/// A time constant of 2^15 frames, which is a cutoff of 0.2 Hz.
const SHIFT: u32 = 15;

/// A one-pole high-pass filter in integers. Once it has let go, it changes no sample.
#[derive(Default)]
pub struct OffsetRemover {
    /// Each side's offset, shifted up by `SHIFT`.
    sums: [i32; 2],
}

impl OffsetRemover {
    /// If not `engaged`, it lets go of the offset as slowly as it found it.
    #[inline(always)]
    pub fn process(&mut self, wet: [&mut [i16]; 2], engaged: bool) {
        if !engaged && self.sums.map(|sum| sum >> SHIFT) == [0; 2] {
            return;
        }
        let [left, right] = wet;
        let mut sums = self.sums;
        for (left, right) in left.iter_mut().zip(right) {
            for (sample, sum) in [left, right].into_iter().zip(&mut sums) {
                let offset = *sum >> SHIFT;
                *sum += i32::from(*sample) * i32::from(engaged) - offset;
                *sample = sample.saturating_sub(offset as i16);
            }
        }
        self.sums = sums;
    }
}
