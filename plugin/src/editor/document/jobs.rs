//! Slow changes to a bank, for [`super::Document::work`].

use std::sync::Arc;

use spume_bank::{Bank, FIRST_KIT, ImportSettings, Program, Sample, Sound, Stream, Tone};
use spume_import::{CONSOLE_SAMPLE_BYTES, Imported, Original, Progress};
use spume_spu::adpcm::BLOCK_BYTES;

use super::{Worked, edits};
use crate::editor::lane::Outcome;

pub trait Job: Fn(&Bank, &Progress) -> Outcome<Worked> + Send + Sync + 'static {}
impl<F: Fn(&Bank, &Progress) -> Outcome<Worked> + Send + Sync + 'static> Job for F {}

/// Gives another bank, with notes on what it could not take from its file.
pub type Load = Arc<dyn Fn(&Progress) -> Outcome<(Arc<Bank>, Vec<String>)> + Send + Sync>;

const NO_ROOM: &str = "This bank has no room for more source audio, so some samples can only be edited from their ADPCM.";

const GONE: &str = "The sample is no longer in the bank.";

pub fn open(load: Load, program: Option<u8>) -> impl Job {
    move |_: &Bank, progress: &Progress| {
        let (bank, notes) = load(progress)?;
        let focus = program.or(bank.sounding_program(0)).map(|number| (number, None));
        Ok(Worked { bank: Arc::unwrap_or_clone(bank), notes, focus })
    }
}

/// Gathers one program of another bank, or all of them, under numbers that are free.
pub fn add_programs(load: Load, only: Option<u8>) -> impl Job {
    move |bank: &Bank, progress: &Progress| {
        let (mut bank, (from, mut notes), mut focus) = (bank.clone(), load(progress)?, None);
        let wanted = |(number, program): &(&u8, &Program)| {
            only.is_none_or(|only| only == **number) && !program.tones.is_empty()
        };
        for (&number, _) in from.programs.iter().filter(wanted) {
            progress.check().map_err(|error| error.to_string())?;
            // A program keeps its own number where it can, since songs ask for it by that.
            let keeps = from.programs.len() > 1 && !bank.programs.contains_key(&number);
            let to = if keeps { number } else { edits::new_number(&bank, number >= FIRST_KIT)? };
            if !bank.merge_program(&from, number, to).map_err(|error| error.to_string())?
                && notes.last().is_none_or(|last| last != NO_ROOM)
            {
                notes.push(NO_ROOM.into());
            }
            if let Some(program) =
                bank.programs.get_mut(&to).filter(|program| program.name.is_empty())
            {
                program.name = format!("{} {number}", from.name);
            }
            focus = focus.or(Some((to, None)));
        }
        Ok(Worked { bank, notes, focus })
    }
}

/// Adds the tones of another bank's first program to program `number`. A stream, or any sound in a
/// kit, goes on the first free key from `key` up.
pub fn add_tones(load: Load, number: u8, key: u8) -> impl Job {
    move |bank: &Bank, progress: &Progress| {
        let (known, mut bank, (from, mut notes)) =
            (bank.samples.len(), bank.clone(), load(progress)?);
        let first = from.sounding_program(0).ok_or("it holds no sound")?;
        let spare = edits::new_number(&bank, true).or_else(|_| edits::new_number(&bank, false))?;
        if !bank.merge_program(&from, first, spare).map_err(|error| error.to_string())? {
            notes.push(NO_ROOM.into());
        }
        let Program { name, mut tones, .. } =
            bank.programs.remove(&spare).ok_or("it holds no sound")?;

        let present = bank.programs.get(&number).map_or(&[][..], |program| &program.tones);
        let is_kit = number >= FIRST_KIT
            || (!present.is_empty() && present.iter().all(|tone| tone.keys.low == tone.keys.high));
        if is_kit || tones.iter().any(|tone| matches!(tone.sound, Sound::Stream(_))) {
            let free = (key..128)
                .find(|key| !present.iter().any(|tone| tone.keys.contains(*key)))
                .unwrap_or(key);
            let natural = edits::natural_key(&bank, &tones[0]);
            let place = |tone: &Tone| edits::on_one_key(&bank, *tone, free);
            tones = tones.iter().filter(|tone| tone.keys.contains(natural)).map(place).collect();
        }
        let program = bank.programs.entry(number).or_insert_with(|| Program::new(name, Vec::new()));
        let focus = Some((number, Some(program.tones.len())));
        program.tones.extend(tones);
        // On one key, a copy for the high keys has no use.
        bank.drop_unused_among(|index| index >= known);
        Ok(Worked { bank, notes, focus })
    }
}

/// Makes the samples fit beside a reverb that takes `work_area_bytes`.
pub fn fit(work_area_bytes: usize) -> impl Job {
    move |bank: &Bank, progress: &Progress| {
        let room = CONSOLE_SAMPLE_BYTES.saturating_sub(work_area_bytes);
        let Imported { bank, notes } =
            spume_import::fit(bank, None, room, progress).map_err(|error| error.to_string())?;
        Ok(Worked { bank, notes, focus: None })
    }
}

/// Finds a sample again when its job comes to run. The jobs before it may have moved or edited
/// the sample, or opened another bank.
fn track(bank: &Bank, index: usize) -> impl Fn(&Bank) -> Outcome<usize> + use<> {
    let (sample, audio) = (bank.samples[index].clone(), bank.recorded_audio(index).cloned());
    move |bank: &Bank| {
        let same_sound = |at: &usize| {
            let other = &bank.samples[*at];
            let mut blocks = other.adpcm.chunks(BLOCK_BYTES).zip(sample.adpcm.chunks(BLOCK_BYTES));
            // Byte 1 has the loop's flags.
            other.adpcm.len() == sample.adpcm.len()
                && blocks.all(|(a, b)| a[0] == b[0] && a[2..] == b[2..])
        };
        let same_recording = |at: &usize| {
            bank.samples[*at].recording_id() == sample.recording_id()
                && bank.recorded_audio(*at).map(Arc::as_ptr) == audio.as_ref().map(Arc::as_ptr)
        };
        let all = 0..bank.samples.len();
        let mut places = all.clone().filter(|at| *at == index).chain(all);
        let found =
            if audio.is_some() { places.find(same_recording) } else { places.find(same_sound) };
        found.ok_or_else(|| GONE.into())
    }
}

/// Encodes a sample again from its recording, with the settings that `settle` gives.
pub fn reencode(
    original: Arc<Original>,
    bank: &Bank,
    sample: usize,
    settle: impl Fn(&Original) -> Outcome<ImportSettings> + Send + Sync + 'static,
) -> impl Job {
    let find = track(bank, sample);
    move |bank: &Bank, progress: &Progress| {
        let sample = find(bank)?;
        let root = bank.samples[sample].root;
        let encoded = original.reencode(bank, sample, &settle(&original)?, root, progress);
        Ok(encoded.map_err(|error| error.to_string())?.0.into())
    }
}

pub fn detect_root(
    original: Arc<Original>,
    bank: &Bank,
    sample: usize,
    settings: ImportSettings,
) -> impl Job + use<> {
    let find = track(bank, sample);
    move |bank: &Bank, _: &Progress| {
        let (sample, mut bank) = (find(bank)?, bank.clone());
        bank.set_root(
            sample,
            original.detect_root(&settings).ok_or("The sound has no steady pitch.")?,
        );
        Ok(bank.into())
    }
}

/// It is slow because a sample is copied whole to change it.
pub fn change_sample<F: Fn(&mut Sample) + Send + Sync + 'static>(
    bank: &Bank,
    sample: usize,
    change: F,
) -> impl Job + use<F> {
    let find = track(bank, sample);
    move |bank: &Bank, _: &Progress| {
        let (sample, mut bank) = (find(bank)?, bank.clone());
        change(Arc::make_mut(&mut bank.samples[sample]));
        Ok(bank.into())
    }
}

pub fn rename_stream(stream: Arc<Stream>, name: String) -> impl Job {
    move |bank: &Bank, _: &Progress| {
        let mut bank = bank.clone();
        let found = bank.streams.iter_mut().find(|other| Arc::ptr_eq(other, &stream));
        Arc::make_mut(found.ok_or(GONE)?).name.clone_from(&name);
        Ok(bank.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bank_of(levels: &[i16]) -> Bank {
        let sample = |level: &i16| {
            Arc::new(Sample::new("", spume_import::encode(&[*level; 280], None), 22_050))
        };
        Bank { samples: levels.iter().map(sample).collect(), ..Bank::new("") }
    }

    #[test]
    fn a_waiting_job_follows_its_sample_and_touches_no_other() {
        let rename = change_sample(&bank_of(&[100, 2000]), 1, |sample| sample.name = "it".into());
        let renamed = |bank: &Bank| {
            let worked = rename(bank, &Progress::default()).ok()?;
            worked.bank.samples.iter().position(|sample| sample.name == "it")
        };
        let mut moved = bank_of(&[2000, 100]);
        edits::set_loop(Arc::make_mut(&mut moved.samples[0]), Some(2..6));
        assert_eq!(renamed(&moved), Some(0));
        assert_eq!(renamed(&bank_of(&[2000, 2000])), Some(1));
        assert_eq!(renamed(&bank_of(&[100, 300])), None);
    }
}
