//! A bank as SFZ, with its samples as WAVs in a folder beside it.
//!
//! The named file holds every program, chosen by program change. Many samplers have no program
//! change, so the folder also gets a file for each program.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use spume_spu::{Adsr, RATE_HZ};

use super::losses::Losses;
use super::{Format, Options, SAMPLES_FOLDER, add_samples, audio, sample_file_name, sfz_envelope};
use crate::file::{self, Batch, safe_name};
use crate::{Bank, Error, FIRST_KIT, Program, Result, Sample, Sound, Span, Stream, Tone, one_line};

/// The least that SFZ's `volume` takes.
const SILENT_DB: f64 = -144.0;

pub fn add(batch: &mut Batch, bank: &Bank, path: &Path) -> Result<Vec<String>> {
    let mut envelopes = HashMap::new();
    let programs: Vec<_> = (bank.programs.iter())
        .map(|(&number, program)| (number, program, regions(bank, program, &mut envelopes)))
        .filter(|(.., regions)| !regions.is_empty())
        .collect();
    if programs.is_empty() {
        return Err(Error::unsupported("the bank has no tone that sounds"));
    }
    let folder_name = folder_name(path);
    let folder = path.with_file_name(&folder_name);
    add_samples(batch, bank, &folder, Format::Wav)?;
    for (index, stream) in bank.streams.iter().enumerate() {
        let path = folder.join(stream_file_name(index, stream));
        batch.add(&path, |out| audio::write_stream(out, stream, Options::default()))?;
    }
    let mut losses = losses(bank);
    let mut text = format!("{}\n<control> default_path={folder_name}/\n", comment(&bank.name));
    let has_melodic = programs[0].0 < FIRST_KIT;
    let shown: Vec<_> = programs.iter().filter(|(n, ..)| (*n < FIRST_KIT) == has_melodic).collect();
    for (index, (number, program, regions)) in shown.iter().enumerate() {
        // An empty number plays the next program up, so that the file sounds when first loaded.
        let low = index.checked_sub(1).map_or(0, |before| shown[before].0 % FIRST_KIT + 1);
        let high = number % FIRST_KIT;
        let choice =
            if shown.len() > 1 { format!(" loprog={low} hiprog={high}") } else { "".into() };
        text += &format!("\n{}\n<group>{choice}\n{regions}", comment(&program.name));
    }
    if programs.len() > 1 {
        for (number, program, regions) in &programs {
            let path = folder.join(format!("{number:03} {}.sfz", safe_name(&program.name)));
            batch.add_bytes(&path, format!("{}\n{regions}", comment(&program.name)).as_bytes())?;
        }
    }
    let kits = format!("drum part, so the kits are only in their own files in {folder_name}");
    losses.bank(&kits, shown.len() < programs.len());
    batch.add_bytes(path, text.as_bytes())?;
    Ok(losses.notes)
}

/// Of the samples, without the characters that SFZ reads as its own.
pub(super) fn folder_name(path: &Path) -> String {
    file::stem(path).replace(['=', '$', '#', '<', '>'], "_") + SAMPLES_FOLDER
}

fn losses(bank: &Bank) -> Losses<'_> {
    let mut losses = Losses::new(bank, "SFZ");
    losses.bank(
        "Gaussian filter or console reverb, and its envelopes are only near the chip's",
        true,
    );
    losses.tones("noise clock, so the noise is white", |tone| {
        matches!(tone.sound, Sound::Noise { .. })
    });
    let first_priority = bank.tones().next().map(|tone| tone.priority);
    losses.bank("voice priorities", bank.tones().any(|tone| Some(tone.priority) != first_priority));
    losses
}

/// A player may act on `#define` or `$` wherever it stands, so names are made harmless first.
fn comment(name: &str) -> String {
    format!("// {}", one_line(name).replace(['#', '$', '<', '>', '*', '='], "_"))
}

fn stream_file_name(index: usize, stream: &Stream) -> String {
    format!("stream {:03} {}.wav", index + 1, safe_name(&stream.name))
}

/// A line for each tone that can sound.
fn regions(bank: &Bank, program: &Program, envelopes: &mut HashMap<Adsr, String>) -> String {
    let region = |tone: &Tone| {
        let (playing, file) = match tone.sound {
            Sound::Sample(index) => {
                let sample = Some(&bank.samples[index]).filter(|sample| sample.frames() > 0)?;
                (pitch_and_loop(tone, sample), sample_file_name(index, sample, Format::Wav))
            }
            Sound::Stream(index) => {
                ("pitch_keytrack=0".into(), stream_file_name(index, &bank.streams[index]))
            }
            Sound::Noise { .. } => ("pitch_keytrack=0".into(), "*noise".into()),
        };
        let mut opcodes = vec![format!("lokey={} hikey={}", tone.keys.low, tone.keys.high)];
        if tone.velocities != Span::ALL {
            opcodes.push(format!("lovel={} hivel={}", tone.velocities.low, tone.velocities.high));
        }
        opcodes.extend([playing, level(bank, program, tone)]);
        let envelope =
            envelopes.entry(tone.adsr).or_insert_with(|| sfz_envelope::opcodes(tone.adsr));
        opcodes.push(envelope.clone());
        opcodes.extend(tone.choke_group.map(|n| format!("group={0} off_by={0}", u16::from(n) + 1)));
        opcodes.extend(tone.reverb.then(|| "effect1=100".into()));
        // Last, since a file's name runs to the end of the line.
        Some(format!("<region> {} sample={file}\n", opcodes.join(" ")))
    };
    program.tones.iter().filter(|tone| tone.keys.low <= tone.keys.high).filter_map(region).collect()
}

fn pitch_and_loop(tone: &Tone, sample: &Sample) -> String {
    let root =
        tone.tuning.unity_key() + 12.0 * (f64::from(sample.rate_hz) / f64::from(RATE_HZ)).log2();
    let centre = root.round().clamp(0.0, 127.0);
    let cents = ((centre - root) * 100.0).round() as i32;
    let mut text = format!("pitch_keycenter={centre} tune={}", cents % 100);
    if cents / 100 != 0 {
        text += &format!(" transpose={}", cents / 100);
    }
    let [up, down] = [tone.bend_up_semitones, tone.bend_down_semitones].map(|n| i32::from(n) * 100);
    text += &format!(" bend_up={up} bend_down={}", -down);
    text + &match sample.loop_start() {
        Some(start) => {
            format!(
                " loop_mode=loop_continuous loop_start={start} loop_end={}",
                sample.frames() - 1
            )
        }
        None => " loop_mode=no_loop".into(),
    }
}

/// Sony's volumes are squared and its pans only attenuate, where SFZ pans at constant power.
fn level(bank: &Bank, program: &Program, tone: &Tone) -> String {
    let volume: f64 =
        [bank.volume, program.volume, tone.volume].map(|v| f64::from(v) / 127.0).iter().product();
    let side = |share: fn(u8) -> u8| {
        let pans = [tone.pan, program.pan].map(|pan| f64::from(share(pan).min(63)) / 63.0);
        (volume * pans[0] * pans[1]).powi(2)
    };
    let (left, right) = (side(|pan| 127 - pan), side(|pan| pan));
    let volume_db = (10.0 * ((left * left + right * right) / 2.0).log10()).max(SILENT_DB);
    let pan = if left == right { 0.0 } else { right.atan2(left) / FRAC_PI_2 * 200.0 - 100.0 };
    format!("volume={volume_db:.2} pan={pan:.0}")
}
