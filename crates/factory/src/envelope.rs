//! A layer's envelope, as times. A fall's time is that in which it would lose 60 dB.

use serde::Deserialize;
use spume_import::envelope::Times;
use spume_spu::Adsr;

use crate::curve::Curve;

/// Longer than any one-shot, so that note-off does not cut a drum short.
const RING_ON_MS: f64 = 18_000.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Envelope {
    attack_ms: f32,
    /// By key.
    decay_ms: Curve,
    /// The amplitude at which the decay ends.
    sustain: Option<f32>,
    /// The fall while the key is held; by key.
    fade_s: Option<Curve>,
    /// By key. If it is left out, the note goes on as if it were held.
    release_ms: Option<Curve>,
}

impl Envelope {
    pub fn adsr(&self, key: f64) -> Adsr {
        let fade_s = self.fade_s.as_ref().map(|fade_s| fade_s.at(key));
        let release_ms = self.release_ms.as_ref().map(|release_ms| release_ms.at(key));
        let release_ms = release_ms.or(fade_s.map(|s| s * 1000.0)).unwrap_or(RING_ON_MS);
        let times = Times {
            attack_s: self.attack_ms / 1000.0,
            hold_s: 0.0,
            decay_s: self.decay_ms.at(key) as f32 / 1000.0,
            sustain: self.sustain.unwrap_or(1.0),
            fade_s: fade_s.map(|seconds| seconds as f32),
            release_s: release_ms as f32 / 1000.0,
        };
        times.nearest()
    }
}
