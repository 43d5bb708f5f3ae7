//! Presets: a reverb's sound without its levels, as a TOML file.

use crate::table::{MAX_TEXT_BYTES, register_named};
use crate::{Echo, Mix, Mode, Model, Quantity, Register, Settings, Shaping, TempoSync};
use spume_bank::text::text_of;
use std::fmt::{Display, Write};
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use toml::Value;

/// A later format may add keys, and must still read this one.
const FORMAT: i64 = 1;
const DEPTH_OFFSET_KEYS: [&str; 2] = ["vLOUT_offset", "vROUT_offset"];

macro_rules! embed {
    ($($name:literal)*) => { [$(include_str!(concat!("../../../presets/reverb/", $name, ".toml"))),*] };
}

/// The ten modes, then ours from small to large, then the echoes.
const BUILT_IN: &[&str] = &embed!(
    "off" "room" "studio-small" "studio-medium" "studio-large" "hall" "space" "echo" "delay" "pipe"
    "broom-cupboard" "drum-room" "tiled-bathroom" "bright-plate" "vocal-chamber" "save-room" "dungeon" "cathedral"
    "deep-space" "frozen-lake" "sewer" "hall-2003" "slapback" "dotted-eighths" "ping-pong" "dub-echo" "robot-comb"
);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PresetError(String);

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: String,
    pub about: String,
    /// Its depth and tempo are no part of the preset: see [`Self::applied_to`].
    pub settings: Settings,
    /// These two are for the effect alone.
    pub pre_delay_seconds: f32,
    pub width: f32,
}

pub const MODELS: [Model; 2] = [Model::Console, Model::Emulator2003];

pub fn model_name(model: Model) -> &'static str {
    match model {
        Model::Console => "Console",
        Model::Emulator2003 => "Emulator 2003",
    }
}

/// The choice that `wanted` names, whatever its case, spaces and hyphens. The error lists the names.
pub fn choose<T>(
    wanted: &str,
    choices: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Result<T, String> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let mut names = Vec::new();
    for choice in choices {
        if letters(name(&choice)) == letters(wanted) {
            return Ok(choice);
        }
        names.push(name(&choice).to_owned());
    }
    Err(format!("must be one of {}", names.join(", ")))
}

impl Preset {
    pub const EXTENSION: &str = "toml";
    pub const MAX_BYTES: usize = MAX_TEXT_BYTES;

    pub fn new(name: &str, settings: &Settings) -> Self {
        let echo = Echo { tempo_bpm: Echo::DEFAULT.tempo_bpm, ..settings.echo };
        let settings = Settings { depth: i16::MAX, echo, ..*settings };
        Self {
            name: name.to_owned(),
            about: String::new(),
            settings,
            pre_delay_seconds: 0.0,
            width: 1.0,
        }
    }

    /// The ten modes in Sony's order, then ours.
    pub fn built_in() -> &'static [Self] {
        static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
            BUILT_IN.iter().filter_map(|text| Preset::read(text.as_bytes(), "").ok()).collect()
        });
        &PRESETS
    }

    /// This sound, at the depth and tempo of `settings`.
    pub fn applied_to(&self, settings: &Settings) -> Settings {
        let echo = Echo { tempo_bpm: settings.echo.tempo_bpm, ..self.settings.echo };
        Settings { depth: settings.depth, echo, ..self.settings }
    }

    /// `name` serves if the file gives none.
    pub fn read(bytes: &[u8], name: &str) -> Result<Self, PresetError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(PresetError(format!(
                "too long for a reverb preset (over {} KB)",
                Self::MAX_BYTES >> 10
            )));
        }
        let text = text_of(bytes);
        let file = parse(&text).or_else(|_| parse(&as_typed(&text)))?;
        let find = |wanted: &str| {
            file.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
        };
        if let Some(format) =
            find("format").and_then(number).filter(|format| *format > FORMAT as f64)
        {
            return Err(PresetError(format!(
                "saved by a newer version of Spume (preset format {format})"
            )));
        }
        if find("mode").is_none() {
            return Err(PresetError("not a reverb preset: it has no `mode`".to_owned()));
        }

        let mut preset = Self::new(name, &Settings::default());
        let blame =
            |key: &str, cause: String| PresetError(format!("`{}` {cause}", key.escape_debug()));
        for (key, value) in &file {
            preset.take(&key.to_lowercase(), value).map_err(|cause| blame(key, cause))?;
        }
        // Last, since an offset counts from what all the other keys give.
        for (key, value) in find("registers").and_then(Value::as_table).into_iter().flatten() {
            preset.take_register(key, value).map_err(|cause| blame(key, cause))?;
        }
        Ok(preset)
    }

    fn take(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let text = || value.as_str().ok_or("must be text in quotes");
        let number = number(value);
        let percent = |range: RangeInclusive<f32>| scaled(number, &range, 100.0);
        let Settings { mode, model, echo, shaping, depth_offsets, .. } = &mut self.settings;
        match key {
            "format" => drop(whole(value, 1..=FORMAT)?),
            "name" => self.name = text()?.to_owned(),
            "about" => self.about = text()?.to_owned(),
            "mode" => *mode = choose(text()?, Mode::ALL, |mode| mode.name())?,
            "model" => *model = choose(text()?, MODELS, |model| model_name(*model))?,
            "size" => shaping.size = percent(Shaping::SIZES)?,
            "decay" => shaping.decay = percent(Shaping::DECAYS)?,
            "damping" => shaping.damping = percent(Shaping::AMOUNTS)?,
            "diffusion" => shaping.diffusion = percent(Shaping::AMOUNTS)?,
            "time" => echo.delay = whole(value, 1..=127)? as u8,
            "feedback" => echo.feedback = Some(whole(value, 0..=127)? as u8),
            "sync" => echo.sync = choose(text()?, TempoSync::all(), |sync| sync.name())?,
            "pre_delay_ms" => {
                self.pre_delay_seconds = scaled(number, &Mix::PRE_DELAYS_SECONDS, 1000.0)?
            }
            "width" => self.width = percent(Mix::WIDTHS)?,
            "registers" => drop(value.as_table().ok_or("must be a section, headed [registers]")?),
            _ => match DEPTH_OFFSET_KEYS.iter().position(|own| own.eq_ignore_ascii_case(key)) {
                Some(side) => depth_offsets[side] = whole(value, -0xFFFF..=0xFFFF)? as i32,
                None if register_named(key).is_some() || key == "mbase" => {
                    Err("belongs under [registers]")?
                }
                None => Err("is not a setting of a reverb preset")?,
            },
        }
        Ok(())
    }

    fn take_register(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let word = |quantity: Quantity| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            quantity.parse(&text).ok_or("must be a 16-bit value, such as 0x1FFF")
        };
        match register_named(name) {
            Some(register) => self.settings.set_register(register, word(Quantity::of(register))?),
            None if name.eq_ignore_ascii_case("mBASE") => {
                self.settings.base = word(Quantity::Base)?
            }
            None => Err("is not a register; other settings go above [registers]")?,
        }
        Ok(())
    }

    /// The text of its file, with only what differs from the mode.
    pub fn write(&self) -> String {
        // At the tempo at which it will be read, so that the offsets come back the same.
        let settings = Self::new("", &self.settings).settings;
        let Settings { mode, model, echo, shaping, depth_offsets, base, .. } = settings;
        let mut text = String::new();
        let mut line = |is_needed: bool, key: &str, value: &dyn Display| {
            if is_needed {
                // Writing to a string cannot fail.
                let _ = writeln!(text, "{key} = {value}");
            }
        };
        line(true, "format", &FORMAT);
        line(true, "name", &Value::from(self.name.as_str()));
        line(!self.about.is_empty(), "about", &Value::from(self.about.as_str()));
        line(true, "mode", &Value::from(mode.name()));
        line(model != Model::Console, "model", &Value::from(model_name(model)));
        for (key, value, neutral, scale) in [
            ("size", shaping.size, 1.0, 100.0),
            ("decay", shaping.decay, 1.0, 100.0),
            ("damping", shaping.damping, 0.0, 100.0),
            ("diffusion", shaping.diffusion, 0.0, 100.0),
            ("pre_delay_ms", self.pre_delay_seconds, 0.0, 1000.0),
            ("width", self.width, 1.0, 100.0),
        ] {
            line(value != neutral, key, &shortest(value, scale));
        }
        line(echo.delay != Echo::DEFAULT.delay, "time", &echo.delay.clamp(1, 127));
        line(echo.feedback.is_some(), "feedback", &echo.feedback.unwrap_or_default());
        line(echo.sync != TempoSync::OFF, "sync", &Value::from(echo.sync.name()));
        for (key, offset) in DEPTH_OFFSET_KEYS.into_iter().zip(depth_offsets) {
            line(offset != 0, key, &offset);
        }

        let registers = settings.registers();
        let moved =
            Register::ALL.into_iter().filter(|register| settings.offsets[*register as usize] != 0);
        let values =
            moved.map(|register| (register.name(), Quantity::of(register), registers[register]));
        let lines: String = values
            .chain((base != 0).then_some(("mBASE", Quantity::Base, base)))
            .map(|(name, quantity, value)| {
                format!("{name} = 0x{value:04X}  # {}\n", quantity.meaning(value))
            })
            .collect();
        if lines.is_empty() { text } else { format!("{text}\n[registers]\n{lines}") }
    }
}

fn parse(text: &str) -> Result<toml::Table, PresetError> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        PresetError(format!("line {line}: {}", error.message().replace('\n', "; ")))
    })
}

/// Undoes what editors do to typing and TOML forbids: curled quotes, hard spaces, other line ends.
fn as_typed(text: &str) -> String {
    let plain = |letter| match letter {
        '“' | '”' | '„' => '"',
        '\u{A0}' => ' ',
        '\r' => '\n',
        letter => letter,
    };
    text.replace("\r\n", "\n").chars().map(plain).collect()
}

/// In quotes or not.
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Integer(number) => Some(*number as f64),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_float(),
    }
}

fn whole(value: &Value, range: RangeInclusive<i64>) -> Result<i64, String> {
    let whole = number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let number = whole.filter(|number| range.contains(number));
    number
        .ok_or_else(|| format!("must be a whole number from {} to {}", range.start(), range.end()))
}

/// Takes a number that a person gave `scale` times as large, as in per cent.
pub fn scaled(number: Option<f64>, range: &RangeInclusive<f32>, scale: f32) -> Result<f32, String> {
    let number =
        number.map(|number| unscale(number, scale)).filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("must be a number from {} to {}", range.start() * scale, range.end() * scale)
    })
}

fn unscale(number: f64, scale: f32) -> f32 {
    (number / f64::from(scale)) as f32
}

/// `value` times `scale`, in the fewest digits that read back as the same value.
fn shortest(value: f32, scale: f32) -> String {
    let number = f64::from(value) * f64::from(scale);
    let mut texts = (0..12).map(|decimals| format!("{number:.decimals$}"));
    texts
        .find(|text| text.parse().is_ok_and(|read| unscale(read, scale) == value))
        .unwrap_or_else(|| number.to_string())
}
