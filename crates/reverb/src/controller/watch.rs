//! Judges when a tail has ended.
//!
//! The chip's rounding never lets one reach zero: an offset stays, with a ripple on it. So a tail
//! has ended when its swing has stayed small for as long as a sound can hide in the work area.

use crate::taps::Taps;

/// The tail is judged at each multiple of this after the last input, whatever the cut of the blocks.
pub const TICK_FRAMES: usize = 256;
/// More than either model's filters hold.
const FILTER_FRAMES: u32 = 128;
/// From lowest to highest, in steps of 16 bits. A sine with this swing is at -78 dBFS.
const UNHEARD_SWING: i32 = 8;

/// What the registers say about the end of their tail.
#[derive(Clone, Copy)]
struct Ending {
    calm_frames: u32,
    /// With much feedback, rounding keeps up more than `UNHEARD_SWING`. That passes for calm only
    /// after this long, when nothing of the sound itself can be left.
    due_frames: Option<u32>,
    residue_swing: i32,
}

impl Ending {
    fn new(taps: &Taps) -> Self {
        Self {
            calm_frames: taps.loop_frames() + FILTER_FRAMES,
            due_frames: taps.tail_frames(),
            residue_swing: taps.residue_swing().max(UNHEARD_SWING),
        }
    }
}

/// The longest from the last input to the verdict. `None` if there may never be one.
pub fn longest_frames(taps: &Taps) -> Option<u32> {
    let ending = Ending::new(taps);
    Some(ending.due_frames? + ending.calm_frames + 2 * TICK_FRAMES as u32)
}

const NO_RANGES: [(i16, i16); 2] = [(i16::MAX, i16::MIN); 2];

pub struct Watch {
    /// Since the last input, or the last tick after it.
    frames: usize,
    /// How long the wet signal has stayed within `ranges`.
    calm_frames: u32,
    ranges: [(i16, i16); 2],
    /// Worked out when first needed, with the frames that have passed unfed on those registers.
    ending: Option<(Ending, u32)>,
}

impl Watch {
    pub const fn new() -> Self {
        Self { frames: 0, calm_frames: 0, ranges: NO_RANGES, ending: None }
    }

    pub fn note_new_registers(&mut self) {
        self.ending = None;
    }

    pub fn frames_to_tick(&self) -> usize {
        TICK_FRAMES - self.frames
    }

    /// Takes at most `frames_to_tick`, of which the first `fed_frames` reach to the last input.
    /// Returns whether the tail has ended.
    #[inline(always)]
    pub fn observe(&mut self, wet: [&[i16]; 2], fed_frames: usize, taps: &Taps) -> bool {
        if fed_frames > 0 {
            *self = Self::new();
        }
        for (range, wet) in self.ranges.iter_mut().zip(wet) {
            *range =
                wet[fed_frames..].iter().fold(*range, |(low, high), x| (low.min(*x), high.max(*x)));
        }
        self.frames += wet[0].len() - fed_frames;
        self.frames == TICK_FRAMES && self.judge(taps)
    }

    fn judge(&mut self, taps: &Taps) -> bool {
        let (ending, age_frames) = self.ending.get_or_insert_with(|| (Ending::new(taps), 0));
        *age_frames = age_frames.saturating_add(TICK_FRAMES as u32);
        let is_due = ending.due_frames.is_some_and(|due| *age_frames >= due);
        let calm_swing = if is_due { ending.residue_swing } else { UNHEARD_SWING };
        self.frames = 0;
        self.calm_frames += TICK_FRAMES as u32;
        if self.ranges.iter().any(|(low, high)| i32::from(*high) - i32::from(*low) > calm_swing) {
            (self.calm_frames, self.ranges) = (0, NO_RANGES);
        }
        self.calm_frames >= ending.calm_frames
    }
}
