//! The one noise generator that all voices share.

/// A period is cut into eighths. For each setting of the clock's low two bits, these are the
/// eighths on which the register shifts, as PCSX-Redux measured them on two consoles.
const SHIFTING_EIGHTHS: [u8; 4] = [0b0101_0101, 0b0101_0111, 0b0111_0111, 0b0111_1111];
const FEEDBACK_TAPS: u16 = 0b1001_1100_0000_0000;

#[derive(Default)]
pub(crate) struct Noise {
    register: u16,
}

impl Noise {
    /// Writes the generator's value on each frame from the chip's `clock` on.
    #[inline(always)]
    pub fn render(&mut self, noise_clock: u8, clock: u32, out: &mut [i32]) {
        let shift = u32::from(noise_clock >> 2) & 15;
        let eighths = SHIFTING_EIGHTHS[usize::from(noise_clock & 3)];
        let eighth_frames = 1 << 14_u32.saturating_sub(shift);
        let first_edge = clock.wrapping_neg() as usize & (eighth_frames - 1);
        let mut done = 0;
        for edge in (first_edge..out.len()).step_by(eighth_frames) {
            let eighth = (clock.wrapping_add(edge as u32) << shift) >> 14;
            if (eighths >> (eighth & 7)) & 1 != 0 {
                out[done..=edge].fill((self.register as i16).into());
                done = edge + 1;
                let feedback = !(self.register & FEEDBACK_TAPS).count_ones() as u16 & 1;
                self.register = (self.register << 1) | feedback;
            }
        }
        out[done..].fill((self.register as i16).into());
    }
}
