//! `spume reverb`

mod options;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use spume_bank::file;
use spume_import::{Audio, Kind, Progress};
use spume_reverb::{Effect, HOST_RATES, Mix, Preset, Settings, TableStyle, nearest_i16};

use crate::input::{self, Input};
use crate::output::{self, WavOutput};
use options::{Levels, Sound, number_in};

const PIECE_FRAMES: usize = 1 << 14;
/// Over which a tail that outlasts `--tail` fades out.
const FADE_SECONDS: f32 = 1.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, group = clap::ArgGroup::new("job").required(true).multiple(true))]
pub struct Args {
    /// A WAV, AIFF, FLAC, Ogg Vorbis or MP3 file, or one that holds a sample or a stream
    #[arg(group = "job", requires = "output")]
    input: Option<PathBuf>,
    /// The WAV file to write: 16-bit stereo at the input's rate
    #[arg(short, long, requires = "input")]
    output: Option<PathBuf>,
    /// Which of the file's items, as `spume info` counts them
    #[arg(long, value_name = "N", requires = "input")]
    item: Option<usize>,
    /// The most to add after the input's end. A longer tail is faded out
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = number_in(0.0..=1800.0, 1.0))]
    tail: f32,
    /// List the built-in presets
    #[arg(long, group = "job", exclusive = true)]
    list: bool,
    /// Print the registers that result
    #[arg(long, group = "job", value_name = "STYLE")]
    print: Option<Style>,
    /// Save the sound as a preset
    #[arg(long, group = "job", value_name = "FILE.toml")]
    save_preset: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Sound")]
    sound: Sound,
    #[command(flatten, next_help_heading = "Levels")]
    levels: Levels,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    Named,
    Rows,
    C,
}

pub fn run(args: &Args) -> Result<()> {
    if args.list {
        let line = |preset: &Preset| writeln!(io::stdout(), "{:16}{}", preset.name, preset.about);
        return Ok(Preset::built_in().iter().try_for_each(line)?);
    }
    let preset = args.sound.preset()?;
    let inputs: Vec<&Path> = args.input.as_deref().into_iter().chain(args.sound.files()).collect();
    if let Some(path) = &args.save_preset {
        let is_named_so = file::extension(path) == Preset::EXTENSION;
        ensure!(is_named_so, "{}: a preset's name ends in .{}", path.display(), Preset::EXTENSION);
        file::spare_inputs(path, &inputs)?;
    }
    if let (Some(path), Some(output)) = (&args.input, &args.output) {
        ensure!(
            file::extension(output) == "wav",
            "{}: the output is a WAV file, so its name must end in .wav",
            output.display()
        );
        let audio = open(path, args.item)?;
        ensure!(
            HOST_RATES.contains(&audio.rate_hz),
            "{}: the reverb cannot run at {} Hz",
            path.display(),
            audio.rate_hz
        );
        let wav = WavOutput::create(output, &inputs, audio.rate_hz, 2)?;
        write(wav, &reverberate(audio, &preset.settings, &args.levels.mix(&preset), args.tail))?;
    }
    if let Some(path) = &args.save_preset {
        file::write(
            path,
            Preset { name: file::stem(path), about: String::new(), ..preset }.write().as_bytes(),
        )?;
    }
    let style = args.print.map(|style| match style {
        Style::Named => TableStyle::Named,
        Style::Rows => TableStyle::Rows,
        Style::C => TableStyle::CArray,
    });
    Ok(style.map_or(Ok(()), |style| write!(io::stdout(), "{}", style.write(&preset.settings)))?)
}

fn open(path: &Path, item: Option<usize>) -> Result<Audio> {
    // Any fault in reading it is told below.
    let mut head = [0; 12];
    let has_head = File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    if has_head
        && item.unwrap_or(0) == 0
        && Kind::sniff(&head, &path.to_string_lossy()) == Some(Kind::Audio)
    {
        let audio = Audio::open(path, &Progress::default()).context(path.display().to_string())?;
        audio
            .damage
            .iter()
            .for_each(|damage| output::note(format_args!("{}: {damage}", path.display())));
        return Ok(audio);
    }
    let input = Input::open(path)?;
    let entry = input.choose(item, |entry| !entry.is_bank() && !entry.is_song())?;
    ensure!(
        !entry.is_bank() && !entry.is_song(),
        "{}: this is not a recording; `spume render` plays songs and banks",
        path.display()
    );
    input::decode(&input::load(entry, &Default::default())?.content)
}

/// The audio with its reverb and its tail, and without the effect's latency.
fn reverberate(audio: Audio, settings: &Settings, mix: &Mix, tail_seconds: f32) -> [Vec<f32>; 2] {
    let rate_hz = audio.rate_hz;
    let frames = audio.channels.iter().map(Vec::len).max().unwrap_or(0);
    let [mut left, mut right] = stereo(audio);
    let mut effect = Effect::new(rate_hz);
    effect.set_reverb(settings);
    effect.set_mix(mix);
    let (latency, most_tail_frames) = (effect.latency(), (tail_seconds * rate_hz as f32) as usize);
    let (least, most) = (latency + frames, latency + frames + most_tail_frames);

    let mut done = 0;
    // One piece past the limit tells a tail that ends there from one that is cut.
    while done < least || (done <= most && mix.wet > 0.0 && !effect.is_silent()) {
        let end = least.max(done + PIECE_FRAMES);
        left.resize(end, 0.0);
        right.resize(end, 0.0);
        effect.process([&mut left[done..], &mut right[done..]]);
        done = end;
    }
    if mix.wet > 0.0 && effect.take_levels().clipped {
        output::note(
            "the reverb clipped, as it would on a console; --trim -6 turns its input down",
        );
    }
    let is_heard = |at: &usize| {
        nearest_i16(left[*at] * 32768.0) != 0 || nearest_i16(right[*at] * 32768.0) != 0
    };
    let end = (least..done).rfind(is_heard).map_or(least, |last| last + 1);
    let is_cut = end > most;
    let fade_frames =
        if is_cut { most_tail_frames.min((FADE_SECONDS * rate_hz as f32) as usize) } else { 0 };
    if is_cut && most_tail_frames > 0 {
        output::note(format_args!(
            "the tail was faded out after {tail_seconds} s; --tail sets that"
        ));
    }
    [left, right].map(|mut channel| {
        channel.truncate(end.min(most));
        for (sample, to_go) in channel.iter_mut().rev().zip(0..fade_frames) {
            *sample *= to_go as f32 / fade_frames as f32;
        }
        channel.drain(..latency);
        channel
    })
}

fn stereo(mut audio: Audio) -> [Vec<f32>; 2] {
    match &mut audio.channels[..] {
        [left, right] => return [left, right].map(std::mem::take),
        [_] => {}
        all => output::note(format_args!("{} channels were mixed to one", all.len())),
    }
    [(); 2].map(|()| audio.mono().into_owned())
}

/// Turns all of it down, if dry and wet together would not fit.
fn write(mut wav: WavOutput, channels: &[Vec<f32>; 2]) -> Result<()> {
    let peak = channels
        .iter()
        .flatten()
        .map(|sample| sample.abs().to_bits())
        .max()
        .map_or(0.0, f32::from_bits);
    if peak > 1.0 {
        output::note(format_args!(
            "the output was turned down by {:.1} dB, so as not to clip",
            20.0 * peak.log10()
        ));
    }
    let scale = 32768.0 / peak.max(1.0);
    let pcm = |piece: &[f32]| {
        piece.iter().map(|sample| nearest_i16(sample * scale)).collect::<Vec<i16>>()
    };
    for (left, right) in channels[0].chunks(PIECE_FRAMES).zip(channels[1].chunks(PIECE_FRAMES)) {
        wav.write(&[pcm(left), pcm(right)])?;
    }
    wav.finish()
}
