//! The options that say how recordings, folders, SF2 and SFZ are imported.

use anyhow::{Context, Result, ensure};
use spume_bank::Loop;
use spume_import::{CONSOLE_SAMPLE_BYTES, Looping, Options, parse_key_name};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Importing audio, folders, SF2 and SFZ")]
pub struct ImportArgs {
    /// The key at which it sounds, such as 60, 60.25 or C4 [default: as stated, else detected]
    #[arg(long, value_name = "KEY", value_parser = root_key)]
    root: Option<f64>,
    /// off, find, whole, or frames as START:END, with END left out [default: as stated]
    #[arg(long = "loop", value_name = "HOW", value_parser = looping)]
    looping: Option<Looping>,
    /// Fade the loop's end into its start [default: as much as it needs]
    #[arg(long, value_name = "MS")]
    crossfade: Option<f64>,
    /// Cut what comes before this time
    #[arg(long, value_name = "SECONDS")]
    start: Option<f64>,
    /// Cut what comes after this time
    #[arg(long, value_name = "SECONDS")]
    end: Option<f64>,
    /// Cut the silence at both ends
    #[arg(long)]
    trim: bool,
    /// Bring each peak to full scale
    #[arg(long, alias = "normalize")]
    normalise: bool,
    /// Raise the treble; 100 offsets the chip's Gaussian filter
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    emphasis: Option<u8>,
    /// What stereo becomes [default: mono, unless the sides would cancel]
    #[arg(long, value_name = "AS")]
    stereo: Option<Stereo>,
    /// Keep only these programs, such as 0,24-31,128. Kits are 128 and up
    #[arg(long, value_name = "LIST", value_parser = programs)]
    programs: Option<Programs>,
    /// Take an SF2's presets from this bank where it has them
    #[arg(long, value_name = "BANK")]
    variation: Option<u16>,
    /// Lower rates until the samples fit the console's 512 KB, or the size in --fit=KB
    #[arg(long, value_name = "KB", num_args = 0..=1, require_equals = true)]
    fit: Option<Option<u16>>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Stereo {
    Mono,
    Pair,
}

#[derive(Clone, PartialEq)]
struct Programs(Vec<u8>);

impl ImportArgs {
    pub fn options(&self, rate_hz: Option<u32>) -> Options {
        Options {
            rate_hz,
            start_s: self.start,
            end_s: self.end,
            trim_silence: self.trim,
            looping: self.looping.unwrap_or_default(),
            crossfade_s: self.crossfade.map(|ms| ms / 1000.0),
            normalise: self.normalise,
            emphasis: f32::from(self.emphasis.unwrap_or(0)) / 100.0,
            root_key: self.root,
            pair: self.stereo.map(|stereo| stereo == Stereo::Pair),
            programs: self.programs.clone().map(|programs| programs.0),
            wanted_programs: None,
            variation: self.variation,
            fit_bytes: self
                .fit
                .map(|kb| kb.map_or(CONSOLE_SAMPLE_BYTES, |kb| usize::from(kb) << 10)),
        }
    }
}

fn root_key(text: &str) -> Result<f64> {
    let key = text.parse().ok().or(parse_key_name(text).map(f64::from));
    key.filter(|key| (0.0..=127.0).contains(key))
        .context("expected a key from 0 to 127, or a name such as F#3")
}

fn looping(text: &str) -> Result<Looping> {
    let frames =
        text.split_once(':').and_then(|(start, end)| start.parse().ok().zip(end.parse().ok()));
    Ok(match text {
        "off" => Looping::Off,
        "find" => Looping::Find,
        "whole" => Looping::Whole,
        _ => {
            let (start, end) =
                frames.context("expected off, find, whole, or frames such as 1000:5000")?;
            Looping::At(Loop::forward(start, end))
        }
    })
}

fn programs(text: &str) -> Result<Programs> {
    let mut programs = Vec::new();
    for part in text.split(',') {
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        let [low, high] = [low, high].map(|number| number.trim().parse::<u8>().ok());
        let (low, high) =
            low.zip(high).context("expected numbers from 0 to 255, such as 0,24-31,128")?;
        ensure!(low <= high, "{part} runs backwards");
        programs.extend(low..=high);
    }
    Ok(Programs(programs))
}
