//! The options of `spume reverb` that say what the effect's parameters say.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use spume_bank::file;
use spume_bank::text::text_of;
use spume_reverb::{
    Echo, MODELS, Mix, Mode, Model, Preset, Settings, Shaping, Table, TempoSync, choose, model_name,
};

/// A preset, then a mode, then a table, then the other options, then `--set`.
#[derive(clap::Args)]
pub struct Sound {
    /// A built-in preset's name, or a preset file
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// Off, Room, Studio-Small, Studio-Medium, Studio-Large, Hall (the default), Space, Echo, Delay or Pipe
    #[arg(long, value_parser = |text: &str| choose(text, Mode::ALL, |mode| mode.name()))]
    mode: Option<Mode>,
    /// Console (the default) or Emulator-2003
    #[arg(long, value_parser = |text: &str| choose(text, MODELS, |model| model_name(*model)))]
    model: Option<Model>,
    /// A text file of registers: rows of hexadecimal words, a C array, or names with values
    #[arg(long, value_name = "FILE")]
    registers: Option<PathBuf>,
    /// 25 to 400
    #[arg(long, value_name = "PERCENT", value_parser = number_in(Shaping::SIZES, 100.0))]
    size: Option<f32>,
    /// 12.5 to 800
    #[arg(long, value_name = "PERCENT", value_parser = number_in(Shaping::DECAYS, 100.0))]
    decay: Option<f32>,
    /// -100 to 100
    #[arg(long, value_name = "PERCENT", value_parser = number_in(Shaping::AMOUNTS, 100.0))]
    damping: Option<f32>,
    /// -100 to 100
    #[arg(long, value_name = "PERCENT", value_parser = number_in(Shaping::AMOUNTS, 100.0))]
    diffusion: Option<f32>,
    /// For Echo and Delay: 1 to 127, in steps of 5.8 ms
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=127), conflicts_with = "sync")]
    time: Option<u8>,
    /// For Echo and Delay: 0 to 127
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=127))]
    feedback: Option<u8>,
    /// For Echo and Delay: a note length at --bpm, such as 1/4, 1/8-dotted or 1/8-triplet
    #[arg(long, value_name = "NOTE", value_parser = |text: &str| choose(text, TempoSync::all(), |sync| sync.name()))]
    sync: Option<TempoSync>,
    /// The tempo for --sync and for synced presets
    #[arg(long, default_value_t = Echo::DEFAULT.tempo_bpm, value_parser = number_in(1.0..=1000.0, 1.0))]
    bpm: f32,
    /// 0 to 500
    #[arg(long, value_name = "MS", value_parser = number_in(Mix::PRE_DELAYS_SECONDS, 1000.0))]
    pre_delay: Option<f32>,
    /// 0 to 200
    #[arg(long, value_name = "PERCENT", value_parser = number_in(Mix::WIDTHS, 100.0))]
    width: Option<f32>,
    /// One register, such as vWALL=C000h. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = Table::of_one)]
    set: Vec<Table>,
}

impl Sound {
    /// The files that it may read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.preset.iter().chain(&self.registers).map(PathBuf::as_path)
    }

    pub fn preset(&self) -> Result<Preset> {
        let mut preset = self
            .preset
            .as_deref()
            .map_or(Ok(Preset::new("", &Settings::default())), find_preset)?;
        let settings = &mut preset.settings;
        *settings = self.mode.map_or(*settings, |mode| settings.in_mode(mode));
        if let Some(path) = &self.registers {
            let table: Table = text_of(&file::read(path, Preset::MAX_BYTES)?)
                .parse()
                .context(path.display().to_string())?;
            *settings = table.applied_to(settings);
        }
        let Settings { mode, model, echo, shaping, .. } = settings;
        let moves_echo = self.time.is_some() || self.feedback.is_some() || self.sync.is_some();
        ensure!(
            !moves_echo || Echo::applies_to(*mode),
            "--time, --feedback and --sync need --mode echo or --mode delay"
        );
        *model = self.model.unwrap_or(*model);
        *echo = Echo {
            delay: self.time.unwrap_or(echo.delay),
            feedback: self.feedback.or(echo.feedback),
            sync: self.sync.or(self.time.and(Some(TempoSync::OFF))).unwrap_or(echo.sync),
            tempo_bpm: self.bpm,
        };
        for (value, option) in [
            (&mut shaping.size, self.size),
            (&mut shaping.decay, self.decay),
            (&mut shaping.damping, self.damping),
            (&mut shaping.diffusion, self.diffusion),
            (&mut preset.pre_delay_seconds, self.pre_delay),
            (&mut preset.width, self.width),
        ] {
            *value = option.unwrap_or(*value);
        }
        *settings = self.set.iter().fold(*settings, |settings, table| table.applied_to(&settings));
        Ok(preset)
    }
}

fn find_preset(wanted: &Path) -> Result<Preset> {
    if wanted.is_file() || wanted.extension().is_some() {
        let bytes = file::read(wanted, Preset::MAX_BYTES)?;
        return Preset::read(&bytes, &file::stem(wanted)).context(wanted.display().to_string());
    }
    let found = choose(&wanted.to_string_lossy(), Preset::built_in(), |preset| &preset.name);
    found.cloned().map_err(|_| {
        anyhow!("{}: no file or preset has this name; --list shows the presets", wanted.display())
    })
}

#[derive(clap::Args)]
pub struct Levels {
    /// The input's own level, up to 12, or `off`
    #[arg(long, value_name = "DB", default_value_t = 0.0, value_parser = level, allow_hyphen_values = true)]
    dry: f32,
    /// The reverb's level, up to 12, or `off`
    #[arg(long, value_name = "DB", default_value_t = Mix::DEFAULT_WET_DB, value_parser = level, allow_hyphen_values = true)]
    wet: f32,
    /// The level into the reverb, from -24 to 24
    #[arg(long, value_name = "DB", default_value_t = 0.0, value_parser = number_in(-24.0..=24.0, 1.0))]
    trim: f32,
}

impl Levels {
    pub fn mix(&self, preset: &Preset) -> Mix {
        let [dry, wet, trim] = [self.dry, self.wet, self.trim].map(Mix::gain);
        Mix {
            dry,
            wet,
            trim,
            pre_delay_seconds: preset.pre_delay_seconds,
            width: preset.width,
            bypass: false,
        }
    }
}

fn level(text: &str) -> Result<f32, &'static str> {
    let decibels =
        if text.eq_ignore_ascii_case("off") { Some(f32::NEG_INFINITY) } else { text.parse().ok() };
    decibels.filter(|decibels| *decibels <= 12.0).ok_or("must be a number up to 12, or `off`")
}

/// Reads a number that is typed `scale` times as large.
pub fn number_in(
    range: RangeInclusive<f32>,
    scale: f32,
) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| spume_reverb::scaled(text.trim_end_matches('%').parse().ok(), &range, scale)
}
