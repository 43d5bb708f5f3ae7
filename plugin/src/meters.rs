//! The effect's levels, from the audio thread to the editor.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use spume_reverb::Levels;

/// The lowest level that a meter shows: -54 dB.
pub(crate) const FLOOR: f32 = 0.002;

/// Each peak is kept as its bits, which for positive floats are in the same order.
#[derive(Default)]
pub struct Meters {
    input: [AtomicU32; 2],
    output: [AtomicU32; 2],
    clipped: AtomicBool,
}

impl Meters {
    /// Returns whether a meter would show them, which a track's noise floor is too low for.
    #[inline]
    pub(crate) fn record(&self, levels: Levels) -> bool {
        let peaks =
            self.input.iter().zip(levels.input).chain(self.output.iter().zip(levels.output));
        for (held, peak) in peaks {
            // Not `fetch_max`, which locks the cache line. At worst a peak is shown a frame too long.
            if peak.to_bits() > held.load(Relaxed) {
                held.store(peak.to_bits(), Relaxed);
            }
        }
        if levels.clipped {
            self.clipped.store(true, Relaxed);
        }
        levels.clipped || levels.input.into_iter().chain(levels.output).any(|peak| peak > FLOOR)
    }

    /// The peaks since the last call.
    pub fn take(&self) -> Levels {
        let take = |held: &AtomicU32| f32::from_bits(held.swap(0, Relaxed));
        Levels {
            input: self.input.each_ref().map(take),
            output: self.output.each_ref().map(take),
            clipped: self.clipped.swap(false, Relaxed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn peaks_are_held_until_they_are_taken() {
        let meters = Meters::default();
        meters.record(Levels { input: [0.5, 0.1], output: [0.0, 2.0], clipped: true });
        meters.record(Levels { input: [0.2, 0.3], ..Levels::default() });
        assert_eq!(meters.take(), Levels { input: [0.5, 0.3], output: [0.0, 2.0], clipped: true });
        assert_eq!(meters.take(), Levels::default());
    }

    #[test]
    fn a_noise_floor_does_not_wake_the_editor() {
        let shows = |peak: f32| {
            Meters::default().record(Levels { output: [0.0, peak], ..Levels::default() })
        };
        assert_eq!([0.0, 1e-4, 0.01].map(shows), [false, false, true]);
    }
}
