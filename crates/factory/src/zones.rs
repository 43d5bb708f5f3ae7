//! The finished samples, found by their sound's name.

use std::sync::Arc;

use anyhow::{Result, ensure};
use spume_bank::{Sample, Tuning};

use crate::take::Take;

pub struct Zone {
    pub sound: String,
    /// Its place among the bank's samples.
    pub index: usize,
    pub take: Take,
    pub peak: f64,
    pub sample: Arc<Sample>,
}

impl Zone {
    /// The tuning under which a key sounds `semitones` above itself.
    pub fn tuning(&self, semitones: f64) -> Tuning {
        Tuning::for_rate(self.take.rate_hz, self.take.key - semitones)
    }
}

pub struct Zones(pub Vec<Zone>);

impl Zones {
    /// At least one, from low to high.
    pub fn of(&self, sound: &str) -> Result<Vec<&Zone>> {
        let zones: Vec<_> = self.0.iter().filter(|zone| zone.sound == sound).collect();
        ensure!(!zones.is_empty(), "there is no sound called {sound}");
        Ok(zones)
    }

    pub fn samples(&self) -> Vec<Arc<Sample>> {
        self.0.iter().map(|zone| Arc::clone(&zone.sample)).collect()
    }
}
