//! Encodes a draft's sources, and turns its zones into tones.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use spume_bank::{
    Bank, MAX_RECORDING_BYTES, PackedAudio, Recording, Sample, Side, Sound, Span, Tone,
};

use super::{Draft, Plan, Zone};
use crate::signal::{nearest, peak};
use crate::source::{Origin, Source};
use crate::{Audio, Effort, Encoder, Error, Progress};

/// Past this many frames, about three minutes of audio, a bank is encoded with the quick search.
const FULL_EFFORT_FRAMES: usize = 8 << 20;

impl Draft {
    /// Also returns the index of each source's first sample.
    pub fn build(mut self, progress: &Progress) -> Result<(Bank, Vec<usize>, Vec<String>), Error> {
        let plans = self.plans();
        let made = self.encode(&plans, progress)?;
        let mut bank = self.bank;

        // New samples take the places of those that they replace, so that others' numbers hold.
        let old_samples = bank.samples.clone();
        let (mut places, mut successors) = (Vec::new(), HashMap::new());
        for (source, samples) in self.sources.iter().zip(made) {
            let mut free = source.replaces.iter().copied();
            let mut place = |sample: Arc<Sample>| {
                let index = free.next().unwrap_or(bank.samples.len());
                if index < bank.samples.len() {
                    bank.samples[index] = sample
                } else {
                    bank.samples.push(sample)
                }
                index
            };
            let taken: Vec<usize> = samples.into_iter().map(&mut place).collect();
            successors.extend(source.replaces.iter().map(|&old| (old, taken[0])));
            places.push(taken);
        }

        for (number, zones) in &self.zones {
            let mut tones = Vec::new();
            for zone in zones {
                match zone.source {
                    Some(n) => {
                        tones.extend(tones_of(zone, &self.sources[n], &plans[n], &places[n], &bank))
                    }
                    None => tones.push(zone.tone),
                }
            }
            for modulator in tones.iter_mut().flat_map(|tone| &mut tone.modulator) {
                if let Some(&new) = successors.get(&modulator.sample) {
                    let (from, to) =
                        (old_samples[modulator.sample].tuning(), bank.samples[new].tuning());
                    (modulator.sample, modulator.tuning) = (new, modulator.tuning.moved(from, to));
                }
            }
            bank.programs.entry(*number).and_modify(|program| program.tones = tones);
        }

        let mut left_over = vec![false; bank.samples.len()];
        for (source, taken) in self.sources.iter().zip(&places) {
            for &index in source.replaces.iter().skip(taken.len()) {
                Arc::make_mut(&mut bank.samples[index]).recording = None;
                left_over[index] = true;
            }
        }
        let moved = bank.drop_unused_among(|index| left_over[index]);
        bank.validate()?;
        Ok((bank, places.iter().filter_map(|taken| moved[taken[0]]).collect(), self.notes.lines()))
    }

    /// The samples of each source, the first of which holds its recording if there is room.
    fn encode(
        &mut self,
        plans: &[Plan],
        progress: &Progress,
    ) -> Result<Vec<Vec<Arc<Sample>>>, Error> {
        let frames = |(source, plan): (&Source, &Plan)| match source.unchanged() {
            Some(_) => 0,
            None => {
                plan.tiers.iter().map(|tier| tier.layout.frames).sum::<usize>()
                    << u8::from(source.is_pair())
            }
        };
        let work: usize = self.sources.iter().zip(plans).map(frames).sum();
        progress.add_work(work as u64);
        let effort = if work > FULL_EFFORT_FRAMES { Effort::Quick } else { Effort::Full };
        let encoder = Encoder { effort, ..Encoder::new(progress) };

        // Music packs to about a byte a sample, so what cannot fit is mostly never packed.
        let room = MAX_RECORDING_BYTES.saturating_sub(self.bank.recording_bytes());
        let is_new = |source: &Source| matches!(source.origin, Origin::New);
        let estimate = |source: &Source| {
            if is_new(source) { source.frames << u8::from(source.stereo) } else { 0 }
        };
        let to_pack = smallest_within(self.sources.iter().map(estimate).collect(), room);
        let encode = |((source, plan), to_pack): ((&Source, &Plan), bool)| {
            if source.unchanged().is_some() {
                return Ok((Vec::new(), None));
            }
            let audio = (source.load)(progress)?;
            let pack = || (is_new(source) && to_pack).then(|| audio.pack()).flatten();
            let (samples, packed) =
                rayon::join(|| encode_source(source, &audio, plan, &encoder), pack);
            Ok((samples?, packed))
        };
        let made: Vec<(Vec<Sample>, Option<PackedAudio>)> = self
            .sources
            .par_iter()
            .zip(plans)
            .zip(to_pack)
            .with_max_len(1)
            .map(encode)
            .collect::<Result<_, Error>>()?;
        let fits = smallest_within(
            made.iter().map(|made| made.1.as_ref().map_or(0, |it| it.flac.len())).collect(),
            room,
        );

        let mut new_ids = std::iter::successors(Some(self.bank.new_recording_id()), |id| {
            Some(id.wrapping_add(1))
        });
        let mut finished = Vec::new();
        for ((source, (mut samples, packed)), fits) in self.sources.iter().zip(made).zip(fits) {
            let (id, mut audio) = match &source.origin {
                Origin::Packed(id, audio) => (*id, Some(audio.clone())),
                _ => (new_ids.next().unwrap_or_default(), packed.filter(|_| fits).map(Arc::new)),
            };
            if is_new(source) && audio.is_none() {
                let limit = MAX_RECORDING_BYTES >> 20;
                let text = format!(
                    "a bank keeps {limit} MB of recordings, so these would be edited from their ADPCM"
                );
                self.notes.about(&text, &source.name);
            }
            for recording in samples.iter_mut().flat_map(|sample| &mut sample.recording) {
                (recording.id, recording.audio) = (id, audio.take());
            }
            finished.push(
                samples.into_iter().map(Arc::new).chain(source.unchanged().cloned()).collect(),
            );
        }
        Ok(finished)
    }
}

/// Which of `sizes` to take, smallest first, to stay within `room`.
fn smallest_within(sizes: Vec<usize>, room: usize) -> Vec<bool> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&n| sizes[n]);
    let (mut taken, mut total) = (vec![false; sizes.len()], 0);
    for n in order {
        total += sizes[n];
        taken[n] = total <= room;
    }
    taken
}

/// A sample for each tier, or a left and a right. Their recordings lack an id and the audio.
pub fn encode_source(
    source: &Source,
    audio: &Audio,
    plan: &Plan,
    encoder: &Encoder,
) -> Result<Vec<Sample>, Error> {
    let sides =
        if source.is_pair() { vec![Some(Side::Left), Some(Side::Right)] } else { vec![None] };
    let members: Vec<_> = (0..plan.tiers.len())
        .flat_map(|tier| sides.iter().map(move |&side| (tier, side)))
        .collect();
    let render = |&(tier, side): &(usize, Option<Side>)| {
        encoder.progress.check()?;
        plan.tiers[tier].layout.render(&audio.side(side), source)
    };
    let rendered: Vec<Vec<f32>> = members.par_iter().map(render).collect::<Result<_, Error>>()?;
    // Filters can overshoot, and floats can be over full scale. One gain keeps the balance.
    let peak = rendered.iter().map(|pcm| peak(pcm)).fold(0.0, f32::max);
    let gain =
        32_768.0 / if peak > 1.0 || source.settings.normalise && peak > 0.0 { peak } else { 1.0 };

    let encode = |(pcm, &(tier, side)): (Vec<f32>, &(usize, Option<Side>))| {
        let layout = plan.tiers[tier].layout;
        let pcm: Vec<i16> =
            pcm.into_iter().map(|x| nearest(x * gain).clamp(-32_768, 32_767) as i16).collect();
        let side_name = side.map_or("", |side| if side == Side::Left { " L" } else { " R" });
        let name = format!("{}{side_name}{}", source.name, HIGH_SUFFIX.repeat(tier));
        let recording = Recording {
            id: 0,
            audio: None,
            settings: source.settings,
            side,
            for_high_keys: tier > 0,
        };
        let sample = Sample::new(name, encoder.encode(&pcm, layout.loop_block)?, layout.rate_hz);
        Ok(Sample { root: source.root, recording: Some(recording), ..sample })
    };
    rendered.into_par_iter().zip(&members).map(encode).collect()
}

pub const HIGH_SUFFIX: &str = " high";

/// `places` are the indices of the source's samples, in the order of [`encode_source`].
fn tones_of(zone: &Zone, source: &Source, plan: &Plan, places: &[usize], bank: &Bank) -> Vec<Tone> {
    let Tone { keys, pan, volume, .. } = zone.tone;
    let balanced = |share: u8| (u16::from(volume) * u16::from(share.min(63)) / 63) as u8;
    // Each is its place within a tier, its pan and its volume.
    let sides = match (source.is_pair(), zone.side) {
        (true, None) => vec![(0, 0, balanced(127 - pan.min(127))), (1, 127, balanced(pan))],
        (true, Some(Side::Right)) => vec![(1, pan, volume)],
        _ => vec![(0, pan, volume)],
    };
    let tier_for = |key: u8| plan.tier_for(zone, key, source);
    let mut spans = vec![keys];
    for key in (keys.low..keys.high)
        .filter(|&key| plan.tiers.len() > 1 && tier_for(key) != tier_for(key + 1))
    {
        spans.last_mut().into_iter().for_each(|span| span.high = key);
        spans.push(Span { low: key + 1, high: keys.high });
    }
    let tone = |keys: Span, (side, pan, volume): (usize, u8, u8)| {
        let index = places[(tier_for(keys.low) << u8::from(source.is_pair())) + side];
        let tuning = zone.tone.tuning.moved(source.tuning(), bank.samples[index].tuning());
        Tone { sound: Sound::Sample(index), keys, tuning, pan, volume, ..zone.tone }
    };
    spans.into_iter().flat_map(|keys| sides.iter().map(move |&side| tone(keys, side))).collect()
}
