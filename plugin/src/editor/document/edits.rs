//! Quick changes to a bank, and the questions that they ask of it.

use std::ops::Range;

use spume_bank::sample::is_terminator;
use spume_bank::{Bank, FIRST_KIT, Program, Sample, Sound, Span, Tone, Tuning};
use spume_spu::RATE_HZ;
use spume_spu::adpcm::{BLOCK_BYTES, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};

use crate::editor::lane::Outcome;

/// The key that plays a sample at `rate_hz` as it was recorded, and the cents by which it is raised.
pub fn root_of(tuning: Tuning, rate_hz: u32) -> (i32, i32) {
    let root = tuning.unity_key() - 12.0 * (f64::from(RATE_HZ) / f64::from(rate_hz)).log2();
    (root.round() as i32, (100.0 * (root.round() - root)).round() as i32)
}

pub fn root_key(bank: &Bank, tone: &Tone) -> Option<u8> {
    let Sound::Sample(index) = tone.sound else { return None };
    u8::try_from(root_of(tone.tuning, bank.samples.get(index)?.rate_hz).0)
        .ok()
        .filter(|key| *key < 128)
}

/// The key on which to hear a tone: its root if that is known and among its keys, else near middle C.
pub fn natural_key(bank: &Bank, tone: &Tone) -> u8 {
    let has_root = matches!(tone.sound, Sound::Sample(index) if bank.samples[index].root.is_some());
    let root = root_key(bank, tone).filter(|root| has_root && tone.keys.contains(*root));
    root.unwrap_or(60.min(tone.keys.high).max(tone.keys.low))
}

/// The index of the first tone that plays `key`, or else of the nearest.
pub fn tone_near(program: &Program, key: u8) -> Option<usize> {
    let distance = |keys: Span| keys.low.saturating_sub(key).max(key.saturating_sub(keys.high));
    (0..program.tones.len()).min_by_key(|index| distance(program.tones[*index].keys))
}

/// Puts `new` at `index`. With `to_all`, what has changed in its sound goes to the other tones too.
pub fn set_tone(program: &mut Program, index: usize, new: Tone, to_all: bool) {
    let old = std::mem::replace(&mut program.tones[index], new);
    macro_rules! share {
        ($($field:ident),*) => {$(
            if to_all && old.$field != new.$field {
                program.tones.iter_mut().for_each(|tone| tone.$field = new.$field);
            }
        )*};
    }
    share!(
        volume,
        pan,
        priority,
        reverb,
        bend_down_semitones,
        bend_up_semitones,
        adsr,
        choke_group,
        modulator,
        sweeps
    );
}

/// Returns its index.
pub fn push_tone(program: &mut Program, tone: Tone) -> usize {
    program.tones.push(tone);
    program.tones.len() - 1
}

/// A tone whose zone is moved by `keys`, as far as there is room. A drum keeps its pitch.
pub fn moved(tone: Tone, keys: i32) -> Tone {
    let by = keys.min(127 - i32::from(tone.keys.high)).max(-i32::from(tone.keys.low));
    let shifted = |key: u8| (i32::from(key) + by).clamp(0, 255) as u8;
    let centre = if tone.keys.low == tone.keys.high {
        shifted(tone.tuning.centre)
    } else {
        tone.tuning.centre
    };
    Tone {
        keys: Span { low: shifted(tone.keys.low), high: shifted(tone.keys.high) },
        tuning: Tuning { centre, ..tone.tuning },
        ..tone
    }
}

/// Points a tone at another sound, in that sound's own tuning.
pub fn with_sound(bank: &Bank, tone: Tone, sound: Sound) -> Tone {
    let tuning = match sound {
        Sound::Sample(index) => bank.samples[index].tuning(),
        _ => tone.tuning,
    };
    let tone = Tone { sound, tuning, ..tone };
    if tone.keys.low == tone.keys.high { on_one_key(bank, tone, tone.keys.low) } else { tone }
}

/// A tone that plays on `key` alone, as it was recorded.
pub fn on_one_key(bank: &Bank, tone: Tone, key: u8) -> Tone {
    let root = root_key(bank, &tone).unwrap_or(key);
    moved(Tone { keys: Span { low: root, high: root }, ..tone }, i32::from(key) - i32::from(root))
}

pub fn delete_tone(bank: &mut Bank, number: u8, index: usize) -> Outcome<()> {
    let program = bank
        .programs
        .get_mut(&number)
        .filter(|program| index < program.tones.len())
        .ok_or("there is no such tone")?;
    let tone = program.tones.remove(index);
    drop_sounds_of(bank, vec![tone]);
    Ok(())
}

/// Deletes the other programs.
pub fn keep_programs(bank: &mut Bank, keeps: impl Fn(u8) -> bool) -> Outcome<()> {
    let gone = bank
        .programs
        .extract_if(.., |number, _| !keeps(*number))
        .flat_map(|(_, program)| program.tones)
        .collect();
    bank.stand_ins.retain(|_, number| keeps(*number));
    drop_sounds_of(bank, gone);
    Ok(())
}

/// Frees what only these tones played. A game's bank may hold other samples that nothing plays, and they stay.
fn drop_sounds_of(bank: &mut Bank, mut gone: Vec<Tone>) {
    let mut samples = vec![false; bank.samples.len()];
    gone.iter_mut().flat_map(Tone::samples_mut).for_each(|(index, _)| samples[*index] = true);
    bank.drop_unused_among(|index| samples[index]);
    for stream in (0..bank.streams.len()).rev() {
        let plays = |tone: &Tone| tone.sound == Sound::Stream(stream);
        if gone.iter().any(plays) && !bank.tones().any(plays) {
            bank.streams.remove(stream);
            for tone in bank.tones_mut() {
                if let Sound::Stream(later) = &mut tone.sound {
                    *later -= usize::from(*later > stream);
                }
            }
        }
    }
}

/// A number for a new program. In a General MIDI bank it is the highest, which songs use least.
pub fn new_number(bank: &Bank, kit: bool) -> Outcome<u8> {
    let numbers = if kit { FIRST_KIT..=u8::MAX } else { 0..=FIRST_KIT - 1 };
    let mut free = numbers.filter(|number| !bank.programs.contains_key(number));
    let unclaimed = free.clone().find(|number| !bank.stand_ins.contains_key(number));
    unclaimed
        .or(free.next_back())
        .ok_or_else(|| "all 128 program numbers are taken; delete a program first".into())
}

/// Returns its number.
pub fn add_program(bank: &mut Bank, program: Program, kit: bool) -> Outcome<u8> {
    let number = new_number(bank, kit)?;
    bank.programs.insert(number, program);
    Ok(number)
}

/// `wanted` if it is free, else the next that is, going on the same way.
pub fn free_number_towards(bank: &Bank, from: u8, wanted: u8) -> Option<u8> {
    let is_free = |number: &u8| !bank.programs.contains_key(number);
    if wanted > from { (wanted..=u8::MAX).find(is_free) } else { (0..=wanted).rfind(is_free) }
}

pub fn renumber(bank: &mut Bank, from: u8, to: u8) -> Outcome<()> {
    let program = bank.programs.remove(&from).ok_or("there is no such program")?;
    bank.programs.insert(to, program);
    bank.stand_ins.values_mut().filter(|number| **number == from).for_each(|number| *number = to);
    Ok(())
}

/// The blocks that a loop may lie in: those past the end flag too, but no terminator.
pub fn sounding_blocks(sample: &Sample) -> usize {
    let (blocks, _) = sample.adpcm.as_chunks();
    blocks.iter().position(is_terminator).unwrap_or(blocks.len())
}

/// Moves the loop by flags alone, so that the sound's own bytes stay as they are.
pub fn set_loop(sample: &mut Sample, looped: Option<Range<usize>>) {
    let count = sounding_blocks(sample);
    let is_terminated = count * BLOCK_BYTES < sample.adpcm.len();
    sample.repeat_block = 0;
    for (index, block) in sample.adpcm.chunks_exact_mut(BLOCK_BYTES).take(count).enumerate() {
        let flag = |flag: u8, set: bool| flag * u8::from(set);
        block[1] = match &looped {
            Some(looped) => {
                flag(FLAG_REPEAT, looped.contains(&index))
                    | flag(FLAG_LOOP_START, index == looped.start)
                    | flag(FLAG_END, index + 1 == looped.end)
            }
            None => flag(FLAG_END, index + 1 == count && !is_terminated),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use spume_bank::Stream;

    use super::*;

    fn sample(name: &str) -> Sample {
        let pcm: Vec<i16> = (0..280).map(|n| (n * 97 % 2000) as i16).collect();
        Sample::new(name, spume_import::encode(&pcm, None), 22_050)
    }

    fn tone(sound: Sound) -> Tone {
        Tone::new(sound, sample("").tuning())
    }

    #[test]
    fn a_loop_moves_without_touching_the_sound() {
        let original = sample("a");
        let mut edited = original.clone();
        set_loop(&mut edited, Some(2..6));
        assert_eq!((edited.loop_start(), edited.frames()), (Some(56), 168));
        set_loop(&mut edited, Some(3..9));
        assert_eq!((edited.loop_start(), edited.frames()), (Some(84), 252));
        set_loop(&mut edited, None);
        assert_eq!((edited.loop_start(), edited.decode()), (None, original.decode()));
    }

    #[test]
    fn deleting_frees_only_what_the_deleted_tones_alone_played() {
        let mut bank = Bank::new("");
        bank.samples = ["gone", "never played", "shared"].map(|name| Arc::new(sample(name))).into();
        bank.streams = ["gone", "kept"].map(|name| Arc::new(Stream::new(name, 0))).into();
        bank.programs.insert(
            0,
            Program::new(
                "",
                [Sound::Sample(0), Sound::Sample(2), Sound::Stream(0)].map(tone).into(),
            ),
        );
        bank.programs
            .insert(1, Program::new("", [Sound::Sample(2), Sound::Stream(1)].map(tone).into()));
        keep_programs(&mut bank, |number| number == 1).unwrap();
        assert_eq!(
            bank.samples.iter().map(|sample| &sample.name).collect::<Vec<_>>(),
            ["never played", "shared"]
        );
        assert_eq!(
            bank.tones().map(|tone| tone.sound).collect::<Vec<_>>(),
            [Sound::Sample(1), Sound::Stream(0)]
        );
        assert_eq!(bank.streams[0].name, "kept");
    }

    #[test]
    fn an_edit_to_all_tones_leaves_their_other_fields() {
        let tones = vec![tone(Sound::Sample(0)), Tone { pan: 0, ..tone(Sound::Sample(1)) }];
        let mut program = Program::new("", tones.clone());
        set_tone(
            &mut program,
            0,
            Tone { volume: 9, keys: Span { low: 1, high: 2 }, ..tones[0] },
            true,
        );
        assert_eq!(program.tones[1], Tone { volume: 9, ..tones[1] });
    }

    #[test]
    fn a_drum_keeps_its_pitch_on_any_key() {
        let mut bank = Bank::new("");
        bank.samples.push(Arc::new(sample("a")));
        let drum = moved(on_one_key(&bank, tone(Sound::Sample(0)), 36), 200);
        assert_eq!((drum.keys, root_key(&bank, &drum)), (Span { low: 127, high: 127 }, Some(127)));
    }
}
