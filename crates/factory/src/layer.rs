//! One layer of a program: a sound spread over the keys as tones.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use spume_bank::{Modulator, Sound, Span, Sweep, Tone, Tuning};

use crate::curve::Curve;
use crate::envelope::Envelope;
use crate::level;
use crate::zones::{Zone, Zones};

/// The sound that takes over where a layer's last sample meets the chip's pitch limit.
const TREBLE: &str = "treble";
/// It is a bare sine, where the ear is keenest.
const TREBLE_DB: f64 = -4.0;
/// The chip plays at most two octaves above 44.1 kHz.
const LIMIT_SEMITONES: f64 = 24.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    /// A sound's name, or else the noise generator's clock.
    sound: Option<String>,
    noise: Option<u8>,
    /// The clock is that of the lowest key, and rises a step a key.
    noise_follows_key: bool,
    keys: Option<[u8; 2]>,
    /// A drum's one key. It plays the sample as made, and rings on after note-off.
    key: Option<u8>,
    velocities: Option<[u8; 2]>,
    semitones: f64,
    cents: f64,
    /// Each key takes the sample that is meant for one this much higher.
    borrow_semitones: f64,
    /// Against the bank's common loudness.
    level_db: f64,
    /// By key.
    pan: Option<Curve>,
    reverb: Option<bool>,
    priority: Option<u8>,
    choke: Option<u8>,
    modulator: Option<ModulatorRecipe>,
    sweeps: Sweeps,
    #[serde(flatten)]
    envelope: Envelope,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sweeps {
    left: Option<Sweep>,
    right: Option<Sweep>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ModulatorRecipe {
    sound: String,
    /// Its pitch is a ratio to the note, or else fixed.
    ratio: Option<f64>,
    hz: Option<f64>,
    #[serde(flatten)]
    envelope: Envelope,
}

impl Layer {
    /// `range` is the program's, if it has a pitch.
    pub fn tones(&self, zones: &Zones, range: Option<[u8; 2]>) -> Result<Vec<Tone>> {
        match (&self.sound, self.noise) {
            (Some(sound), None) => self.sample_tones(sound, zones, range.is_some()),
            (None, Some(clock)) => Ok(vec![self.noise_tone(clock)?]),
            _ => bail!("a layer needs a sound or else a noise clock"),
        }
    }

    fn noise_tone(&self, clock: u8) -> Result<Tone> {
        let keys = self.keys();
        let sound = Sound::Noise { clock: Some(clock).filter(|_| !self.noise_follows_key) };
        let tuning = Tuning { centre: keys.low.wrapping_sub(clock) & 63, shift: 0 };
        let middle = keys.low.midpoint(keys.high);
        let tone = self.tone(sound, tuning, keys, middle.into());
        let clock = clock + if self.noise_follows_key { middle - keys.low } else { 0 };
        Ok(Tone { volume: level::of_noise(clock, tone.adsr, self.level_db)?, ..tone })
    }

    fn sample_tones(&self, sound: &str, zones: &Zones, pitched: bool) -> Result<Vec<Tone>> {
        let modulator = self.modulator.as_ref().map(|recipe| recipe.build(zones)).transpose()?;
        let depth = modulator.map_or(0.0, |modulator| zones.0[modulator.sample].peak);
        let own = zones.of(sound)?;
        let Span { mut low, high: last } = self.keys();
        let mut tones = Vec::new();
        for (index, zone) in own.iter().enumerate() {
            let high = match own.get(index + 1) {
                Some(next) => (zone.take.key.midpoint(next.take.key) - self.borrow_semitones) as u8,
                None if pitched => self.highest_key(zone, depth),
                None => last,
            };
            let keys = Span { low, high: high.min(last) };
            if keys.low <= keys.high {
                tones.push(Tone { modulator, ..self.zone_tone(zone, keys, 0.0)? });
                low = keys.high + 1;
            }
        }
        if low <= last {
            tones.push(self.zone_tone(
                zones.of(TREBLE)?[0],
                Span { low, high: last },
                TREBLE_DB,
            )?);
        }
        Ok(tones)
    }

    /// The highest key that stays under the pitch limit, with room for a full bend.
    fn highest_key(&self, zone: &Zone, modulation_depth: f64) -> u8 {
        let tuning = self.tuning(zone);
        let limit = tuning.unity_key() + LIMIT_SEMITONES - 12.0 * (1.0 + modulation_depth).log2();
        let bend = Tone::new(Sound::Sample(zone.index), tuning).bend_up_semitones;
        // The treble sample could do no better than one that reaches the last key.
        if limit > 127.0 { 127 } else { limit as u8 - bend }
    }

    fn zone_tone(&self, zone: &Zone, keys: Span, trim_db: f64) -> Result<Tone> {
        let tuning = self.tuning(zone);
        let tone = self.tone(Sound::Sample(zone.index), tuning, keys, zone.take.key);
        let key = zone.take.key.clamp(keys.low.into(), keys.high.into());
        let semitones = key - tuning.unity_key();
        let volume = level::of_sample(&zone.sample, semitones, tone.adsr, self.level_db + trim_db)
            .with_context(|| format!("{} from key {}", zone.sample.name, keys.low))?;
        Ok(Tone { volume, ..tone })
    }

    fn tuning(&self, zone: &Zone) -> Tuning {
        let to_own_key = self.key.map_or(0.0, |key| zone.take.key - f64::from(key));
        zone.tuning(to_own_key + self.semitones + self.cents / 100.0)
    }

    fn keys(&self) -> Span {
        span(self.key.map(|key| [key; 2]).or(self.keys))
    }

    /// All but the volume and the modulator, with the curves read at `key`.
    fn tone(&self, sound: Sound, tuning: Tuning, keys: Span, key: f64) -> Tone {
        let plain = Tone::new(sound, tuning);
        Tone {
            keys,
            velocities: span(self.velocities),
            pan: self.pan.as_ref().map_or(plain.pan, |pan| pan.at(key).round() as u8),
            priority: self.priority.unwrap_or(plain.priority),
            reverb: self.reverb.unwrap_or(plain.reverb),
            adsr: self.envelope.adsr(key),
            choke_group: self.choke,
            sweeps: [self.sweeps.left, self.sweeps.right],
            ..plain
        }
    }
}

impl ModulatorRecipe {
    fn build(&self, zones: &Zones) -> Result<Modulator> {
        let zone = zones.of(&self.sound)?[0];
        let ratio = match (self.ratio, self.hz) {
            (Some(ratio), None) => ratio,
            (None, Some(hz)) => hz / crate::units::key_hz(60.0),
            _ => bail!("a modulator needs a ratio or else hz"),
        };
        Ok(Modulator {
            sample: zone.index,
            tuning: zone.tuning(12.0 * ratio.log2()),
            follows_key: self.ratio.is_some(),
            adsr: self.envelope.adsr(60.0),
        })
    }
}

fn span(ends: Option<[u8; 2]>) -> Span {
    ends.map_or(Span::ALL, |[low, high]| Span { low, high })
}
