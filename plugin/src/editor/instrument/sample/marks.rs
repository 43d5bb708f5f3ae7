//! Where a sample starts, loops and ends, in frames of its waveform, whichever way that is stored.

use spume_bank::{ImportSettings, Loop, Sample};
use spume_spu::adpcm::BLOCK_SAMPLES;

/// No loop or sample is made shorter than this.
const SHORTEST_FRAMES: usize = 2 * BLOCK_SAMPLES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marks {
    pub start: usize,
    pub loop_start: Option<usize>,
    /// Of the loop, if there is one.
    pub end: usize,
    pub frames: usize,
    /// They are flags in ADPCM, so the loop lies on blocks and nothing is trimmed.
    pub on_blocks: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Start,
    LoopStart,
    End,
}

impl Marks {
    pub fn of_settings(settings: &ImportSettings, frames: usize) -> Self {
        let end =
            settings.looped.map(|looped| looped.end).or(settings.end).unwrap_or(frames).min(frames);
        Self {
            start: settings.start,
            loop_start: settings.looped.map(|looped| looped.start),
            end,
            frames,
            on_blocks: false,
        }
    }

    pub fn of_flags(sample: &Sample, frames: usize) -> Self {
        Self {
            start: 0,
            loop_start: sample.loop_start(),
            end: sample.frames().min(frames),
            frames,
            on_blocks: true,
        }
    }

    pub fn written_to(self, settings: ImportSettings) -> ImportSettings {
        let alternating = settings.looped.is_some_and(|looped| looped.alternating);
        let looped = self.loop_start.map(|start| Loop { start, end: self.end, alternating });
        let was_looped = looped.is_some() || settings.looped.is_some();
        let end = if was_looped {
            settings.end.filter(|end| *end >= self.end)
        } else {
            Some(self.end).filter(|end| *end < self.frames)
        };
        ImportSettings { start: self.start, end, looped, ..settings }
    }

    /// Where a mark is, if it can be moved.
    pub fn get(self, mark: Mark) -> Option<usize> {
        match mark {
            Mark::Start => Some(self.start).filter(|_| !self.on_blocks),
            Mark::LoopStart => self.loop_start,
            Mark::End => Some(self.end).filter(|_| !self.on_blocks || self.loop_start.is_some()),
        }
    }

    /// With `mark` as near to `frame` as the others allow.
    pub fn with(mut self, mark: Mark, frame: usize) -> Self {
        let grid = if self.on_blocks { BLOCK_SAMPLES } else { 1 };
        let (frame, latest) =
            ((frame + grid / 2) / grid * grid, self.end.saturating_sub(SHORTEST_FRAMES));
        match mark {
            Mark::Start => self.start = frame.min(self.loop_start.unwrap_or(latest)),
            Mark::LoopStart => self.loop_start = Some(frame.min(latest).max(self.start)),
            Mark::End => {
                self.end = frame
                    .max(self.loop_start.unwrap_or(self.start) + SHORTEST_FRAMES)
                    .min(self.frames)
            }
        }
        self
    }

    /// A new loop takes the second half, which is usually past the attack.
    pub fn with_loop(self, on: bool) -> Self {
        match (on, self.loop_start) {
            (true, None) => self.with(Mark::LoopStart, self.start.midpoint(self.end)),
            (true, Some(_)) => self,
            (false, _) => Self { loop_start: None, ..self },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_keep_their_order_wherever_they_are_dragged() {
        let looped = Marks::of_settings(&ImportSettings::default(), 2800).with_loop(true);
        for marks in [looped, Marks { on_blocks: true, ..looped }] {
            for (mark, frame) in [Mark::LoopStart, Mark::End]
                .into_iter()
                .flat_map(|mark| [0, 1401, 99_999].map(|frame| (mark, frame)))
            {
                let moved = marks.with(mark, frame);
                assert!(
                    moved.loop_start.unwrap() + SHORTEST_FRAMES <= moved.end && moved.end <= 2800
                );
                assert!(!marks.on_blocks || moved.get(mark).unwrap() % BLOCK_SAMPLES == 0);
            }
        }
        assert_eq!(looped.with(Mark::Start, 2000).start, 1400);
    }

    #[test]
    fn switching_a_loop_off_brings_back_what_follows_it() {
        let settings =
            ImportSettings { looped: Some(Loop::forward(100, 500)), ..ImportSettings::default() };
        assert_eq!(
            Marks::of_settings(&settings, 2800).with_loop(false).written_to(settings),
            ImportSettings::default()
        );
    }
}
