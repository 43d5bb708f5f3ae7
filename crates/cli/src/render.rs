//! `spume render`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use spume_bank::song::{Dialect, MAX_SECONDS};
use spume_bank::{Content, Song, counted};
use spume_engine::{Instrument, PreparedBank, Settings, wanted_programs};
use spume_library::{Entry, Options};
use spume_spu::reverb::Mode;
use spume_spu::{RATE_HZ, VOICES};

use crate::input::{self, Input};
use crate::output::{WavOutput, note};

const BLOCK_FRAMES: usize = 4096;
/// A tail that is still heard after so long, as Echo's is, is faded out.
const MAX_TAIL_SECONDS: f64 = 30.0;
const FADE_SECONDS: f64 = 3.0;
/// Of 16-bit stereo, in the 4 GB that a WAV can hold.
const MAX_WAV_FRAMES: f64 = 1e9;

#[derive(clap::Args)]
pub struct Args {
    /// A MIDI file, a SEQ or SEP, or anything that holds one
    song: PathBuf,
    /// The WAV file to write
    #[arg(short, long)]
    output: PathBuf,
    /// A bank, or one sample for every part [default: the song's own, else the factory bank]
    #[arg(long)]
    bank: Option<PathBuf>,
    /// Which item of the song's file, as `info` counts them [default: its first song]
    #[arg(long, value_name = "N")]
    item: Option<usize>,
    /// Which item of the bank's file or, with no --bank, of the song's
    #[arg(long, value_name = "N")]
    bank_item: Option<usize>,
    #[arg(long, value_name = "HZ", default_value_t = RATE_HZ)]
    #[arg(value_parser = value_parser!(u32).range(8_000..=384_000))]
    rate: u32,
    /// [default: the song's own, else hall]
    #[arg(long, value_name = "MODE", value_parser = mode_parser(), ignore_case = true)]
    reverb: Option<Mode>,
    /// The reverb's depth until the song sets one, from 0 to 127 [default: 40]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=127))]
    depth: Option<u8>,
    /// How often to play the song's endless loop or, if it has none, the whole song
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=10_000))]
    loops: u32,
    /// The level into the chip; a game plays at 0
    #[arg(long, value_name = "DB", default_value_t = Settings::default().level_db)]
    #[arg(value_parser = decibels, allow_negative_numbers = true)]
    level: f32,
    /// The gain after the chip
    #[arg(long, value_name = "DB", default_value_t = Settings::default().output_gain_db)]
    #[arg(value_parser = decibels, allow_negative_numbers = true)]
    gain: f32,
    /// The most voices at once
    #[arg(long, value_name = "N", default_value_t = VOICES as u8)]
    #[arg(value_parser = value_parser!(u8).range(1..=VOICES as i64))]
    voices: u8,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.song.display();
    let input = Input::open(&args.song)?;
    let entry = input.choose(args.item.or(input.library.main_song), Entry::is_song)?;
    let item = entry.is_song().then(|| input::load(entry, &Options::default())).transpose()?;
    let Some(Content::Song(song)) = item.map(|item| item.content) else {
        match (args.item, input.entries()) {
            (Some(index), _) => {
                bail!("{path}: item {index} is a {}, not a song", entry.summary.kind())
            }
            (None, [_]) => bail!("{path}: this is a {}, not a song", entry.summary.kind()),
            _ => bail!("{path}: it holds sounds, but no song in a format that Spume reads"),
        }
    };
    let longest = MAX_SECONDS.min(MAX_WAV_FRAMES / f64::from(args.rate));
    let seconds = (song.seconds_with_loops(args.loops).filter(|&seconds| seconds <= longest))
        .with_context(|| {
            format!("{path}: it would play for more than {:.0} minutes", longest / 60.0)
        })?;
    let wanted_programs = (song.dialect == Dialect::Midi).then(|| wanted_programs(&song));
    let bank = bank(args, &input, entry, &Options { wanted_programs, ..Options::default() })?;
    name_silent_programs(&song, &bank, &args.song);

    let (mut instrument, remote) = Instrument::new(bank.clone());
    instrument.set_settings(&settings(args));
    instrument.set_rate(args.rate)?;
    remote.play_song(Arc::new(song), &bank, args.loops);
    let inputs: Vec<&Path> =
        [Some(&*args.song), args.bank.as_deref()].into_iter().flatten().collect();
    let mut wav = WavOutput::create(&args.output, &inputs, args.rate, 2)?;
    let clips = record(&mut instrument, seconds, args.rate, &mut wav)?;
    wav.finish()?;
    if instrument.snapshot().clips > 0 {
        note(format_args!(
            "{path}: the chip clipped, as a console would; a lower --level avoids it"
        ));
    } else if clips {
        note(format_args!("{path}: the output clipped; a lower --gain avoids it"));
    }
    Ok(())
}

fn bank(args: &Args, songs: &Input, song: &Entry, options: &Options) -> Result<Arc<PreparedBank>> {
    let other = args.bank.as_deref().map(Input::open).transpose()?;
    let entry = match (&other, args.bank_item.or(song.bank)) {
        (Some(other), _) => other.choose(args.bank_item, Entry::is_bank)?,
        (None, Some(index)) => songs.choose(Some(index), Entry::is_bank)?,
        (None, None) => return Ok(PreparedBank::factory()),
    };
    Ok(PreparedBank::new(Arc::new(input::load_bank(entry, options)?)))
}

fn name_silent_programs(song: &Song, bank: &PreparedBank, path: &Path) {
    let is_silent = |&program: &u8| match song.dialect {
        Dialect::Midi => bank.program_for(0, program).is_none(),
        Dialect::Sony => bank.program_for_seq(program).is_none(),
    };
    let silent: Vec<_> =
        song.programs().into_iter().filter(is_silent).map(|n| n.to_string()).collect();
    if !silent.is_empty() {
        let (path, count) = (path.display(), counted(silent.len(), "program"));
        note(format_args!(
            "{path}: {} has no sound for {count} of it: {}",
            bank.bank().name,
            silent.join(", ")
        ));
    }
}

fn settings(args: &Args) -> Settings {
    let mut settings = Settings {
        level_db: args.level,
        output_gain_db: args.gain,
        voice_limit: args.voices,
        keeps_reverb_mode: args.reverb.is_some(),
        ..Settings::default()
    };
    let reverb = &mut settings.reverb;
    reverb.mode = args.reverb.unwrap_or(reverb.mode);
    reverb.depth = args.depth.map_or(reverb.depth, spume_reverb::Settings::depth_from_midi);
    settings
}

/// Writes the song and its tail, and returns whether they passed full scale.
fn record(
    instrument: &mut Instrument,
    seconds: f64,
    rate_hz: u32,
    wav: &mut WavOutput,
) -> Result<bool> {
    let frames = |seconds: f64| (seconds * f64::from(rate_hz)).ceil() as usize;
    let (song_frames, last_frame) = (frames(seconds), frames(seconds + MAX_TAIL_SECONDS));
    let fade_frames = frames(FADE_SECONDS);
    let mut block = [[0.0; BLOCK_FRAMES]; 2];
    let mut pcm = [[0; BLOCK_FRAMES]; 2];
    // The file starts on the song's first frame at every rate.
    let latency = instrument.latency_frames() as usize;
    instrument.process(block.each_mut().map(|side| &mut side[..latency]));
    let (mut done, mut clips) = (0, false);
    while done < last_frame && (instrument.is_playing_song() || !instrument.is_asleep()) {
        let mut length = BLOCK_FRAMES.min(last_frame - done);
        instrument.process(block.each_mut().map(|side| &mut side[..length]));
        for (side, pcm) in block.iter_mut().zip(&mut pcm) {
            if done + length + fade_frames > last_frame {
                for (sample, frame) in side.iter_mut().zip(done..last_frame) {
                    *sample *= ((last_frame - frame - 1) as f32 / fade_frames as f32).min(1.0);
                }
            }
            clips |= quantise(&side[..length], pcm);
        }
        if instrument.is_asleep() {
            let sounding = (0..length).rfind(|&frame| pcm[0][frame] != 0 || pcm[1][frame] != 0);
            length = sounding
                .map_or(0, |last| last + 1)
                .max(song_frames.saturating_sub(done).min(length));
        }
        wav.write(&pcm.each_ref().map(|side| &side[..length]))?;
        done += length;
    }
    Ok(clips)
}

/// Rounds to 16 bits, and returns whether a sample did not fit.
fn quantise(samples: &[f32], pcm: &mut [i16]) -> bool {
    let mut clips = false;
    for (sample, pcm) in samples.iter().zip(pcm) {
        let scaled = sample * 32768.0;
        clips |= (scaled < f32::from(i16::MIN)) | (scaled > f32::from(i16::MAX));
        *pcm = spume_reverb::nearest_i16(scaled);
    }
    clips
}

fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    const NAMES: [&str; 10] = [
        "off",
        "room",
        "studio-small",
        "studio-medium",
        "studio-large",
        "hall",
        "space",
        "echo",
        "delay",
        "pipe",
    ];
    let value = |(name, mode): (&'static str, Mode)| {
        clap::builder::PossibleValue::new(name).alias(mode.name())
    };
    PossibleValuesParser::new(NAMES.into_iter().zip(Mode::ALL).map(value)).try_map(|text| {
        let is_named = |mode: &Mode| mode.name().eq_ignore_ascii_case(&text.replace('-', " "));
        Mode::ALL.into_iter().find(is_named).ok_or("not a mode")
    })
}

fn decibels(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|db| (-96.0..=48.0).contains(db)).ok_or("not a number from -96 to 48")
}
