//! The drive's conversion of a stream to the chip's 44.1 kHz.

use super::decode::{Decoder, MAX_GROUP_FRAMES};
use super::{Coding, GROUP_BYTES};
use crate::Stream;

const PHASES: usize = 7;
const TAPS: usize = 25;
/// Taps are padded with zeros to whole vectors.
const PADDED_TAPS: usize = 32;
const PAST: usize = TAPS - 1;

/// The "zigzag" interpolation of psx-spx, oldest sample first. Its gain of 0.906 is the console's.
#[rustfmt::skip]
const ZIGZAG: [[i16; PADDED_TAPS]; PHASES] = padded([
    [0, -5, 17, -35, 70, -23, -68, 347, -839, 2062, -4681, 15367, 21472, -5882, 2810, -1352, 635, -235, 26, 43, -35, 16, -8, 2, 0],
    [0, -2, 10, -34, 65, -84, 52, 9, -266, 1024, -2680, 9036, 26516, -6016, 3021, -1571, 848, -365, 107, 10, -16, 17, -8, 3, -1],
    [-2, 0, 3, -19, 60, -75, 162, -227, 306, -67, -615, 3229, 29883, -4532, 2488, -1471, 882, -424, 166, -27, 5, 6, -8, 3, -1],
    [-1, 3, -2, -5, 31, -74, 179, -402, 689, -926, 1272, -1446, 31033, -1446, 1272, -926, 689, -402, 179, -74, 31, -5, -2, 3, -1],
    [-1, 3, -8, 6, 5, -27, 166, -424, 882, -1471, 2488, -4532, 29883, 3229, -615, -67, 306, -227, 162, -75, 60, -19, 3, 0, -2],
    [-1, 3, -8, 17, -16, 10, 107, -365, 848, -1571, 3021, -6016, 26516, 9036, -2680, 1024, -266, 9, 52, -84, 65, -34, 10, -2, 0],
    [0, 2, -8, 16, -35, 43, 26, -235, 635, -1352, 2810, -5882, 21472, 15367, -4681, 2062, -839, 347, -68, -23, 70, -35, 17, -5, 0],
]);

const fn padded(rows: [[i16; TAPS]; PHASES]) -> [[i16; PADDED_TAPS]; PHASES] {
    let mut padded = [[0; PADDED_TAPS]; PHASES];
    let mut phase = 0;
    while phase < PHASES {
        padded[phase].split_at_mut(TAPS).0.copy_from_slice(&rows[phase]);
        phase += 1;
    }
    padded
}

/// A place in a stream. It never allocates or panics, so it can run on the audio thread.
#[derive(Clone, Debug)]
pub struct Player {
    decoder: Decoder,
    next_group: usize,
    /// A side each: the last [`PAST`] frames before the current group, then that group.
    windows: [[i16; MAX_GROUP_FRAMES + PADDED_TAPS]; 2],
    group_frames: usize,
    /// Within the current group, in sevenths of a frame.
    position: usize,
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

impl Player {
    /// A player at the start.
    pub fn new() -> Self {
        Self {
            decoder: Decoder::default(),
            next_group: 0,
            windows: [[0; _]; 2],
            group_frames: 0,
            position: 0,
        }
    }

    pub fn restart(&mut self) {
        *self = Self::new();
    }

    /// Plays on at 44.1 kHz, a mono stream on both sides. Returns the frames made, which are fewer
    /// than asked for once the stream has ended; the rest of `out` is then silence.
    pub fn render(&mut self, stream: &Stream, out: [&mut [i16]; 2]) -> usize {
        let coding = Coding(stream.coding);
        let step = if coding.rate_hz() == 37_800 { 6 } else { 3 };
        let stereo = coding.channels() == 2;
        let [left, right] = out;
        let mut made = 0;
        for (left, right) in left.iter_mut().zip(right.iter_mut()) {
            if self.position >= PHASES * self.group_frames && !self.load_group(stream) {
                break;
            }
            *left = self.filter(0);
            *right = if stereo { self.filter(1) } else { *left };
            self.position += step;
            made += 1;
        }
        left[made..].fill(0);
        right[made..].fill(0);
        made
    }

    fn load_group(&mut self, stream: &Stream) -> bool {
        let groups = stream.sound_groups.as_chunks::<GROUP_BYTES>().0;
        let Some(group) = groups.get(self.next_group) else { return false };
        let coding = Coding(stream.coding);
        let out = self.windows.each_mut().map(|window| {
            window.copy_within(self.group_frames..self.group_frames + PAST, 0);
            &mut window[PAST..]
        });
        self.decoder.decode_group(group, coding, out);
        self.position -= PHASES * self.group_frames;
        self.group_frames = coding.group_frames();
        self.next_group += 1;
        true
    }

    #[inline]
    fn filter(&self, side: usize) -> i16 {
        let window = &self.windows[side][self.position / PHASES..][..PADDED_TAPS];
        let products = window.iter().zip(&ZIGZAG[self.position % PHASES]);
        // No row's magnitudes add up to 2, so the sum fits.
        let sum =
            products.fold(0_i32, |sum, (&x, &tap)| sum.wrapping_add(i32::from(x) * i32::from(tap)));
        (sum >> 15).clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }
}
