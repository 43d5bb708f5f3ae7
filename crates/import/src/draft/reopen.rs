//! Turns a finished bank back into a draft, to make some of its samples again.

use std::collections::HashMap;
use std::sync::Arc;

use spume_bank::{Bank, ImportSettings, Loop, Sample, Side, Sound, Span, Tone};
use spume_spu::adpcm::BLOCK_SAMPLES;

use super::build::HIGH_SUFFIX;
use super::{Draft, Zone};
use crate::Audio;
use crate::source::{Loader, Origin, Source};

impl Source {
    /// What sample `index` and its family can be made from again: their recording, or else the
    /// sample's own ADPCM. There is none for an empty sample.
    pub fn in_bank(bank: &Bank, index: usize) -> Option<Self> {
        let sample = bank.samples.get(index)?;
        let (Some(recording), Some(packed)) =
            (&sample.recording, bank.recorded_audio(index).cloned())
        else {
            return Self::decoding(sample.clone(), index);
        };
        let family = bank.family(index);
        let origin = Origin::Packed(recording.id, packed.clone());
        let (rate_hz, frames) = (packed.rate_hz, packed.frames);
        let load: Loader = Arc::new(move |progress| Audio::unpack(&packed, progress).map(Arc::new));
        Some(Self {
            name: recording_name(&bank.samples[family[0]]).into(),
            load,
            rate_hz,
            frames,
            stereo: recording.side.is_some(),
            root: sample.root,
            settings: recording.settings,
            origin,
            replaces: family,
        })
        .filter(|source| source.frames > 0 && spume_bank::SAMPLE_RATES_HZ.contains(&source.rate_hz))
    }

    fn decoding(sample: Arc<Sample>, index: usize) -> Option<Self> {
        let frames = Some(sample.frames()).filter(|&frames| frames > 0)?;
        let looped = sample.loop_start().map(|start| Loop::forward(start, frames));
        // The encoder adds a silent first block of its own.
        let silent_first =
            sample.adpcm[2..spume_spu::adpcm::BLOCK_BYTES].iter().all(|&byte| byte == 0);
        let start = if silent_first { BLOCK_SAMPLES } else { 0 };
        let decoded = sample.clone();
        let load: Loader = Arc::new(move |_| {
            let pcm = decoded.decode().into_iter().map(|x| f32::from(x) / 32_768.0).collect();
            Ok(Arc::new(Audio::new(decoded.rate_hz, vec![pcm])))
        });
        Some(Self {
            name: sample.name.clone(),
            load,
            rate_hz: sample.rate_hz,
            frames,
            stereo: false,
            root: sample.root,
            settings: crate::source::settled(
                &ImportSettings { start, looped, ..Default::default() },
                frames,
            ),
            origin: Origin::Encoded(sample),
            replaces: vec![index],
        })
    }
}

/// A sample's name without what marks it within its family.
fn recording_name(sample: &Sample) -> &str {
    let Some(recording) = &sample.recording else { return &sample.name };
    let name = if recording.for_high_keys {
        sample.name.trim_end_matches(HIGH_SUFFIX)
    } else {
        &sample.name
    };
    recording.side.and(name.strip_suffix(" L").or(name.strip_suffix(" R"))).unwrap_or(name)
}

impl Draft {
    /// `bank`, with the samples that `sources` replace yet to be made.
    pub fn reopen(bank: &Bank, sources: Vec<Source>) -> Self {
        let source_of: HashMap<usize, usize> = sources
            .iter()
            .enumerate()
            .flat_map(|(n, source)| source.replaces.iter().map(move |&old| (old, n)))
            .collect();
        let mut draft = Self { bank: bank.clone(), sources, ..Self::new("") };
        for (&number, program) in &mut draft.bank.programs {
            let mut zones: Vec<Zone> = Vec::new();
            for tone in std::mem::take(&mut program.tones) {
                match tone.sound {
                    Sound::Sample(index) if let Some(&n) = source_of.get(&index) => {
                        add_zone(&mut zones, tone, &bank.samples[index], n, &draft.sources[n]);
                    }
                    _ => zones.push(Zone { tone, source: None, side: None }),
                }
            }
            draft.zones.insert(number, without_lost_sides(zones, &draft.sources));
        }
        draft
    }
}

/// Adds the zone that `tone` came from, or widens the one whose high keys it plays.
fn add_zone(zones: &mut Vec<Zone>, tone: Tone, sample: &Sample, index: usize, source: &Source) {
    let recording =
        sample.recording.as_ref().filter(|_| matches!(source.origin, Origin::Packed(..)));
    let tuning = tone.tuning.moved(sample.tuning(), source.tuning());
    let tone = Tone { sound: Sound::Sample(0), tuning, ..tone };
    let zone = Zone { tone, source: Some(index), side: recording.and_then(|it| it.side) };
    let continues = |lower: &&mut Zone| {
        let keys = Span { low: lower.tone.keys.low, high: tone.keys.low.wrapping_sub(1) };
        **lower == Zone { tone: Tone { keys, ..tone }, ..zone }
    };
    match zones.iter_mut().rev().find(continues) {
        Some(lower) if recording.is_some_and(|it| it.for_high_keys) => {
            lower.tone.keys.high = tone.keys.high
        }
        _ => zones.push(zone),
    }
}

/// Where a pair has become mono, its left and right zones become one in the centre.
fn without_lost_sides(zones: Vec<Zone>, sources: &[Source]) -> Vec<Zone> {
    let place = |zone: &Zone| (zone.source, zone.tone.keys, zone.tone.velocities);
    let twin = |zone: &Zone, side| {
        zones.iter().find(|other| other.side == Some(side) && place(other) == place(zone))
    };
    let keep = |zone: &Zone| match zone.side {
        Some(_) if zone.source.is_some_and(|n| sources[n].is_pair()) => Some(*zone),
        Some(Side::Right) if twin(zone, Side::Left).is_some() => None,
        Some(_) => {
            let volume =
                twin(zone, Side::Right).map_or(0, |right| right.tone.volume).max(zone.tone.volume);
            Some(Zone { tone: Tone { pan: 64, volume, ..zone.tone }, side: None, ..*zone })
        }
        None => Some(*zone),
    };
    zones.iter().filter_map(keep).collect()
}
