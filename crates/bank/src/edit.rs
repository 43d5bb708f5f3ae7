//! Edits that must keep a bank's tones, samples and recordings in step.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{
    Bank, Error, MAX_RECORDING_BYTES, PackedAudio, Result, Root, Sample, Sound, Tone, Tuning,
};

impl Tuning {
    /// Moved as far as `to` lies from `from`. It is exact, so repeated edits do not drift.
    #[must_use]
    pub fn moved(self, from: Self, to: Self) -> Self {
        let steps = |tuning: Self| i32::from(tuning.centre) * 128 - i32::from(tuning.shift);
        let moved = (steps(self) + steps(to) - steps(from)).clamp(0, 255 * 128) as u32;
        let centre = moved.div_ceil(128);
        if from == to {
            self
        } else {
            Self { centre: centre as u8, shift: (centre * 128 - moved) as u8 }
        }
    }
}

impl Tone {
    /// The index of each sample that it plays, with the tuning at which it does.
    pub fn samples_mut(&mut self) -> impl Iterator<Item = (&mut usize, &mut Tuning)> {
        let own = match &mut self.sound {
            Sound::Sample(index) => Some((index, &mut self.tuning)),
            _ => None,
        };
        own.into_iter().chain(self.modulator.as_mut().map(|it| (&mut it.sample, &mut it.tuning)))
    }
}

impl Sample {
    pub fn recording_id(&self) -> Option<u64> {
        self.recording.as_ref().map(|recording| recording.id)
    }
}

impl Bank {
    pub fn tones_mut(&mut self) -> impl Iterator<Item = &mut Tone> {
        self.programs.values_mut().flat_map(|program| &mut program.tones)
    }

    /// The samples that were made from the same recording as this one, which is among them.
    pub fn family(&self, sample: usize) -> Vec<usize> {
        let id = self.samples.get(sample).and_then(|sample| sample.recording_id());
        let related =
            |&n: &usize| n == sample || id.is_some() && self.samples[n].recording_id() == id;
        (0..self.samples.len()).filter(related).collect()
    }

    /// The recording that a sample was made from, whichever of its family holds it.
    pub fn recorded_audio(&self, sample: usize) -> Option<&Arc<PackedAudio>> {
        let held = |n: usize| self.samples.get(n)?.recording.as_ref()?.audio.as_ref();
        held(sample).or_else(|| self.family(sample).into_iter().find_map(held))
    }

    /// What counts against [`MAX_RECORDING_BYTES`].
    pub fn recording_bytes(&self) -> usize {
        self.samples.iter().flat_map(|sample| &sample.recording).map(|it| it.packed_bytes()).sum()
    }

    /// An id that none of its recordings has, nor any above it.
    pub fn new_recording_id(&self) -> u64 {
        let ids = self.samples.iter().filter_map(|sample| sample.recording_id());
        ids.max().map_or(0, |id| id.wrapping_add(1))
    }

    /// Gives a sample and its family another root, and retunes their tones by as much.
    pub fn set_root(&mut self, sample: usize, root: Root) {
        for member in self.family(sample) {
            let before = self.samples[member].tuning();
            Arc::make_mut(&mut self.samples[member]).root = Some(root);
            let after = self.samples[member].tuning();
            for (_, tuning) in
                self.tones_mut().flat_map(Tone::samples_mut).filter(|(n, _)| **n == member)
            {
                *tuning = tuning.moved(before, after);
            }
        }
    }

    /// Removes the samples and streams that no tone plays.
    pub fn drop_unused_samples(&mut self) {
        self.drop_unused_among(|_| true);
        let streams = std::mem::take(&mut self.streams);
        let mut places = vec![None; streams.len()];
        for tone in self.programs.values_mut().flat_map(|program| &mut program.tones) {
            if let Sound::Stream(index) = &mut tone.sound {
                *index = *places[*index]
                    .get_or_insert_with(|| place(&mut self.streams, &streams[*index]));
            }
        }
    }

    /// Removes those samples that no tone plays and that `may_go` gives up, and returns the new
    /// index of each old one. A recording passes to what is left of its family.
    pub fn drop_unused_among(&mut self, may_go: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut stays: Vec<bool> = (0..self.samples.len()).map(|index| !may_go(index)).collect();
        self.tones_mut().flat_map(Tone::samples_mut).for_each(|(index, _)| stays[*index] = true);
        let mut orphans = HashMap::new();
        let mut places = Vec::new();
        for (sample, stays) in std::mem::take(&mut self.samples).into_iter().zip(stays) {
            places.push(stays.then_some(self.samples.len()));
            if stays {
                self.samples.push(sample);
            } else if let Some(recording) = &sample.recording {
                orphans.extend(recording.audio.clone().map(|audio| (recording.id, audio)));
            }
        }
        for sample in &mut self.samples {
            if let Some(audio) = sample.recording_id().and_then(|id| orphans.remove(&id)) {
                hold(sample, Some(audio));
            }
        }
        for (index, _) in self.tones_mut().flat_map(Tone::samples_mut) {
            *index = places[*index].unwrap_or_default();
        }
        places
    }

    /// The lowest empty number among the melodic programs, or among the kits.
    pub fn free_program(&self, kit: bool) -> Option<u8> {
        let mut numbers = if kit { crate::FIRST_KIT..=u8::MAX } else { 0..=crate::FIRST_KIT - 1 };
        numbers.find(|number| self.programs.get(number).is_none_or(|it| it.tones.is_empty()))
    }

    /// Copies program `number` of `from`, with what it plays, to `to_number` here, in place of any
    /// that is there. Samples that are here already are shared. It sounds as loud as it did, as
    /// far as a program's volume reaches. A refusal leaves the bank as it was.
    ///
    /// Returns whether all its recordings found room under [`MAX_RECORDING_BYTES`].
    pub fn merge_program(&mut self, from: &Bank, number: u8, to_number: u8) -> Result<bool> {
        let missing = || Error::malformed(format!("{} has no program {number}", from.name));
        let mut program = from.programs.get(&number).ok_or_else(missing)?.clone();
        let volume =
            f32::from(program.volume) * f32::from(from.volume) / f32::from(self.volume.max(1));
        program.volume = (volume.round() as u8).min(127);

        let mut merged = self.clone();
        let mut replaced =
            merged.programs.remove(&to_number).map(|old| old.tones).unwrap_or_default();
        let replaced: Vec<usize> =
            replaced.iter_mut().flat_map(Tone::samples_mut).map(|(n, _)| *n).collect();
        let (mut places, mut ids, mut all_kept) = (HashMap::new(), HashMap::new(), true);
        for tone in &mut program.tones {
            if let Sound::Stream(index) = &mut tone.sound {
                *index = place(&mut merged.streams, &from.streams[*index]);
            }
            for (index, _) in tone.samples_mut() {
                *index = *(places.entry(*index))
                    .or_insert_with(|| merged.adopt(from, *index, &mut ids, &mut all_kept));
            }
        }
        merged.programs.insert(to_number, program);
        merged.drop_unused_among(|index| replaced.contains(&index));
        merged.validate()?;
        *self = merged;
        Ok(all_kept)
    }

    /// The index here of a sample of `from`. `ids` maps the ids of its recordings to those here.
    fn adopt(
        &mut self,
        from: &Bank,
        index: usize,
        ids: &mut HashMap<u64, u64>,
        all_kept: &mut bool,
    ) -> usize {
        let mut sample = from.samples[index].clone();
        let made =
            |it: &Sample| it.recording.as_ref().map(|it| (it.settings, it.side, it.for_high_keys));
        let same = |other: &Arc<Sample>| {
            let figures = |it: &Sample| (it.rate_hz, it.repeat_block, it.root, made(it));
            figures(other) == figures(&sample) && other.adpcm == sample.adpcm
        };
        if let Some(found) = self.samples.iter().position(same) {
            ids.extend(sample.recording_id().zip(self.samples[found].recording_id()));
            return found;
        }
        if let Some(id) = sample.recording_id() {
            let audio = from.recorded_audio(index).filter(|_| !ids.contains_key(&id)).cloned();
            let fits = |audio: &Arc<PackedAudio>| {
                self.recording_bytes() + audio.flac.len() <= MAX_RECORDING_BYTES
            };
            *all_kept &= audio.as_ref().is_none_or(fits);
            hold(&mut sample, audio.filter(fits));
            if let Some(recording) = &mut Arc::make_mut(&mut sample).recording {
                recording.id = *ids.entry(id).or_insert_with(|| self.new_recording_id());
            }
        }
        self.samples.push(sample);
        self.samples.len() - 1
    }
}

fn hold(sample: &mut Arc<Sample>, audio: Option<Arc<PackedAudio>>) {
    if let Some(recording) = &mut Arc::make_mut(sample).recording {
        recording.audio = audio;
    }
}

/// The index of `item` in `all`, to which it is added if it is not there.
fn place<T: PartialEq + Clone>(all: &mut Vec<T>, item: &T) -> usize {
    all.iter().position(|other| other == item).unwrap_or_else(|| {
        all.push(item.clone());
        all.len() - 1
    })
}
