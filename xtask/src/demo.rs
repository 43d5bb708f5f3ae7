//! Plays the demo song through the built CLAP file, as a DAW would.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use spume_bank::song::{Cursor, Message, Song, midi};
use spume_bank::wav;
use spume_host::{Event, Library};

use crate::bundle::Build;

const SONG: &[u8] = include_bytes!("../../presets/demo.mid");
const RATE_HZ: u32 = 48_000;
const TAIL_SECONDS: f64 = 4.0;

#[derive(clap::Args)]
pub struct Demo {
    /// The WAV to write [default: target/demo.wav]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Build quickly, with debug checks, instead of for speed
    #[arg(long)]
    debug: bool,
    /// Play through this CLAP file, and build nothing
    #[arg(long, value_name = "FILE", conflicts_with = "debug")]
    clap: Option<PathBuf>,
}

impl Demo {
    pub fn run(self, invoked_in: &Path) -> Result<()> {
        let clap = match self.clap {
            Some(clap) => invoked_in.join(clap),
            None => Build { debug: self.debug, ..Build::default() }.run()?.clap,
        };
        let output = match self.output {
            Some(output) => invoked_in.join(output),
            None => crate::target_folder()?.join("demo.wav"),
        };
        play(&clap, &output)
    }
}

pub fn play(clap: &Path, output: &Path) -> Result<()> {
    let song = midi::read(SONG)?;
    let seconds = song.seconds() + TAIL_SECONDS;
    let frames = (seconds * f64::from(RATE_HZ)) as usize;
    let audio = Library::open(clap)?.create("Spume")?.bounce(RATE_HZ, frames, &events(&song))?;

    ensure!(audio.iter().flatten().all(|x| x.is_finite()), "the plugin's output is not finite");
    let peak = audio.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak));
    ensure!(peak > 0.01, "the plugin made no sound");
    write(output, &audio).with_context(|| format!("cannot write {}", output.display()))?;
    println!(
        "Played {} notes through {}\nWrote {} ({seconds:.0} s, peak {:.1} dBFS)",
        song.notes(),
        clap.display(),
        output.display(),
        20.0 * peak.log10(),
    );
    Ok(())
}

fn events(song: &Song) -> Vec<(usize, Event)> {
    let mut cursor = Cursor::straight();
    let mut events = Vec::new();
    while let Some(message) = cursor.next(song) {
        let bytes = match message {
            Message::NoteOff { channel, key } => [0x80 | channel, key, 0],
            Message::NoteOn { channel, key, velocity } => [0x90 | channel, key, velocity],
            Message::Controller { channel, number, value } => [0xB0 | channel, number, value],
            Message::Program { channel, program } => [0xC0 | channel, program, 0],
            Message::Bend { channel, value } => {
                [0xE0 | channel, value as u8 & 127, (value >> 7) as u8]
            }
            _ => continue,
        };
        events.push((cursor.frame(song, RATE_HZ) as usize, Event::Midi(bytes)));
    }
    events
}

fn write(path: &Path, audio: &[Vec<f32>]) -> Result<()> {
    let to_16_bits =
        |channel: &Vec<f32>| channel.iter().map(|x| (x * 32768.0).round() as i16).collect();
    let channels: Vec<Vec<i16>> = audio.iter().map(to_16_bits).collect();
    let mut wav = wav::Writer::new(BufWriter::new(File::create(path)?), RATE_HZ, 2)?;
    wav.write(&channels)?;
    wav.finish(None)?.into_inner()?;
    Ok(())
}
