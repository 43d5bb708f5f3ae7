//! SoundFont 2 as a bank.

mod file;
mod region;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use spume_bank::{FIRST_KIT, MAX_SAMPLES, MAX_TONES_PER_PROGRAM, SAMPLE_RATES_HZ};

use crate::draft::Draft;
use crate::notes::Notes;
use crate::source::{Loader, Source};
use crate::{Audio, Error, MAX_AUDIO_SAMPLES, Options, Progress};
use file::{Font, Generator, Preset};
use region::{Cut, Region};

const KIT_BANK: u16 = 128;
const IN_ROM: u16 = 0x8000;
const COMPRESSED: u16 = 0x10;

pub fn draft(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Draft, Error> {
    let font = Font::read(&bytes)?;
    if font.samples.iter().any(|sample| sample.kind & COMPRESSED != 0) {
        return Err(Error::Unsupported(
            "it is a compressed SoundFont (SF3); save it as SF2, in Polyphone for one".into(),
        ));
    }
    let mut draft = Draft::new(name);
    if font.has_modulators {
        draft
            .notes
            .add("its modulators were left out; velocity and controllers act as on any bank");
    }

    let (mut cuts, mut index_of) = (Vec::new(), HashMap::new());
    let mut programs = Vec::new();
    for (number, preset) in numbered(&font.presets, options.variation, &mut draft.notes) {
        let mut played = Vec::new();
        // Those not chosen stay, with no zones, to be named as left out.
        let chosen = options.programs.as_ref().is_none_or(|chosen| chosen.contains(&number));
        for region in regions(&font, preset, &mut draft.notes).into_iter().filter(|_| chosen) {
            let cut = region.cut(font.words.len() / 2);
            let header = region.sample;
            if header.kind & IN_ROM != 0
                || cut.frames.is_empty()
                || !SAMPLE_RATES_HZ.contains(&header.rate_hz)
            {
                draft
                    .notes
                    .about("left out, as empty, damaged or in a sound card's ROM", &header.name);
                continue;
            }
            region.note_losses(&preset.name, &mut draft.notes);
            let index = *index_of.entry(cut.key()).or_insert_with(|| {
                cuts.push((cut, header));
                cuts.len() - 1
            });
            played.push((index, region));
        }
        if !played.is_empty() || !chosen {
            programs.push((number, preset, played));
        }
    }
    if programs.is_empty() {
        return Err(Error::Empty("it has no preset that plays a sample".into()));
    }
    let frames: usize = cuts.iter().map(|(cut, _)| cut.frames.len()).sum();
    if cuts.len() > MAX_SAMPLES || frames > 4 * MAX_AUDIO_SAMPLES {
        return Err(Error::TooLarge(
            "it has far more audio than a bank holds; choose fewer programs".into(),
        ));
    }

    let bytes = Arc::new(bytes);
    let source = |(cut, header): &(Cut, &file::SampleHeader)| {
        let (load, mut notes) = (loader(&bytes, &font, cut), Notes::default());
        let source = Source::new(&header.name, load(&Progress::default())?, options, &mut notes)?;
        Ok((Source { load, ..source }, notes))
    };
    for (source, notes) in cuts.par_iter().map(source).collect::<Result<Vec<_>, Error>>()? {
        draft.sources.push(source);
        draft.notes.extend(notes);
    }
    let program = |(number, preset, played): (u8, &Preset, Vec<(usize, Region)>)| {
        let zones =
            played.iter().flat_map(|(index, region)| region.zones(*index, &draft.sources[*index]));
        (number, preset.name.clone(), zones.collect())
    };
    let programs = programs.into_iter().map(program).collect();
    draft.add_levelled(programs);
    Ok(draft)
}

/// Bank 0 gives the melodic programs and bank 128 the kits, by their own numbers. Presets of other
/// banks take their own number, or else any, while there are free ones.
fn numbered<'a>(
    presets: &'a [Preset],
    variation: Option<u16>,
    notes: &mut Notes,
) -> BTreeMap<u8, &'a Preset> {
    let mut in_order: Vec<&Preset> = presets.iter().collect();
    in_order.sort_by_key(|preset| (Some(preset.bank) != variation, preset.bank, preset.number));
    if let Some(bank) = variation.filter(|&bank| presets.iter().all(|preset| preset.bank != bank)) {
        notes.add(format!("it has no bank {bank}"));
    }
    let first = |preset: &Preset| if preset.bank == KIT_BANK { FIRST_KIT } else { 0 };
    let mut programs = BTreeMap::new();
    in_order.retain(|&preset| {
        preset.number > 127
            || !std::ptr::eq(
                *programs.entry(first(preset) + preset.number as u8).or_insert(preset),
                preset,
            )
    });
    for preset in in_order {
        match (first(preset)..=first(preset) + 127).find(|number| !programs.contains_key(number)) {
            Some(number) => {
                notes.about(
                    "moved from other banks to free programs",
                    &format!("{} to {number}", preset.name),
                );
                programs.insert(number, preset);
            }
            None => notes.about(
                "left out, as a bank has 128 melodic programs and 128 kits",
                &format!("{}:{} {}", preset.bank, preset.number, preset.name),
            ),
        }
    }
    programs
}

/// Each zone of each of a preset's instruments, where the two have keys and velocities in common.
fn regions<'a>(font: &'a Font, preset: &'a Preset, notes: &mut Notes) -> Vec<Region<'a>> {
    let pairs = preset.zones.iter().flat_map(|outer| {
        let zones =
            outer.index(Generator::Instrument).and_then(|index| font.instruments.get(index));
        zones.into_iter().flatten().map(move |inner| (outer, inner))
    });
    let region = |(preset, instrument): (_, &'a file::Generators)| {
        Region::new(preset, instrument, font.samples.get(instrument.index(Generator::Sample)?)?)
    };
    let regions: Vec<Region> =
        pairs.take(1 << 18).filter_map(region).take(MAX_TONES_PER_PROGRAM + 1).collect();
    if regions.len() > MAX_TONES_PER_PROGRAM {
        notes.about(
            &format!("left out, as a program holds {MAX_TONES_PER_PROGRAM} tones"),
            &preset.name,
        );
        return Vec::new();
    }
    regions
}

fn loader(bytes: &Arc<Vec<u8>>, font: &Font, cut: &Cut) -> Loader {
    let (bytes, words, low_bytes, cut) =
        (bytes.clone(), font.words.clone(), font.low_bytes.clone(), cut.clone());
    Arc::new(move |_| {
        let words = &bytes[words.clone()].as_chunks().0[cut.frames.clone()];
        let mut pcm: Vec<f32> =
            words.iter().map(|&word| f32::from(i16::from_le_bytes(word)) / 32_768.0).collect();
        if let Some(low_bytes) = &low_bytes {
            for (sample, &low) in pcm.iter_mut().zip(&bytes[low_bytes.clone()][cut.frames.clone()])
            {
                *sample += f32::from(low) / 8_388_608.0;
            }
        }
        Ok(Arc::new(Audio {
            root_key: Some(cut.root_key),
            looped: cut.looped,
            ..Audio::new(cut.rate_hz, vec![pcm])
        }))
    })
}
