//! The top row of the sample's card: which sound it is, its size, and hearing it.

use std::sync::Arc;

use egui::{Rect, Ui};
use spume_bank::{Bank, ImportSettings, Sound};
use spume_engine::Clip;
use spume_import::Original;

use super::Shown;
use super::marks::Marks;
use crate::editor::document::{edits, jobs};
use crate::editor::instrument::desk::Desk;
use crate::editor::instrument::program::sound_name;
use crate::editor::look::{Cut, Icon, Ink, Type, paint};
use crate::editor::units;
use crate::editor::widgets::{self, Button, menu, text};

/// The most of an original that is played for comparison.
const LONGEST_CLIP_SECONDS: usize = 20;

/// If the user chose to hear something, returns whether it was the original.
pub fn show(ui: &mut Ui, mut rect: Rect, desk: &mut Desk, shown: Option<&Shown>) -> Option<bool> {
    let (bank, tone) = (desk.bank().clone(), desk.tone()?);
    let mut heard = None;
    if let Some(Shown { original, settings: Some(settings), .. }) = shown {
        let button = Button::new("Original")
            .named("Hear the original")
            .with_icon(Icon::Play)
            .help("Plays the recording as it was before the chip, to compare.");
        if button.clicked(ui, rect.cut_right(80.0, 3.0)) {
            let (original, settings) = (Arc::clone(original), *settings);
            desk.player.play_clip(move || Ok(clip(&original, &settings)));
            heard = Some(true);
        }
    }
    if Button::new("Chip")
        .named("Hear the chip")
        .with_icon(Icon::Play)
        .help("Plays this tone at its root.")
        .clicked(ui, rect.cut_right(62.0, if shown.is_some() { 3.0 } else { 10.0 }))
    {
        desk.hear_tone();
        heard = Some(false);
    }
    if let Some(shown) = shown {
        let button = Button::new("Detect root")
            .help("Finds the sample's pitch, and retunes its tones to match.");
        if button.clicked(ui, rect.cut_right(82.0, 10.0)) {
            let settings = shown.settings.unwrap_or(shown.original.settings());
            desk.work(
                "Detect the root",
                jobs::detect_root(shown.original.clone(), &bank, shown.index, settings),
            );
        }
    }
    let figures = figures(&bank, tone.sound);
    let written = paint::right(ui.painter(), rect, &figures, Type::Label, Ink::of(ui).dim);
    widgets::describe(ui, written, &format!("Sound: {figures}"), "");
    rect.max.x = (written.left() - 8.0).round();

    let chooser =
        Button::icon(Icon::Down, "Choose another sound").show(ui, rect.cut_left(22.0, 2.0));
    menu::under(&chooser, 220.0, |ui| {
        let (samples, streams) = (bank.samples.len(), bank.streams.len());
        let sound = |index: usize| match index {
            0 => Sound::Noise { clock: None },
            _ if index <= samples => Sound::Sample(index - 1),
            _ => Sound::Stream(index - 1 - samples),
        };
        let count = 1 + samples + streams;
        let ticked = (0..count).find(|index| sound(*index) == tone.sound);
        if let Some(index) =
            menu::items(ui, count, ticked, |index| sound_name(&bank, sound(index)).into())
        {
            desk.set_tone("Choose the tone's sound", edits::with_sound(&bank, tone, sound(index)));
        }
    });
    let is_named = !matches!(tone.sound, Sound::Noise { .. });
    if let Some(name) = widgets::enabled(ui, is_named, |ui| {
        text::name(ui, rect, "Sample name", sound_name(&bank, tone.sound), Type::Strong)
    }) {
        match tone.sound {
            Sound::Sample(index) => desk.work(
                "Rename the sample",
                jobs::change_sample(&bank, index, move |sample| sample.name.clone_from(&name)),
            ),
            Sound::Stream(index) => desk
                .work("Rename the stream", jobs::rename_stream(bank.streams[index].clone(), name)),
            Sound::Noise { .. } => {}
        }
    }
    heard
}

fn figures(bank: &Bank, sound: Sound) -> String {
    let (rate_hz, seconds, bytes) = match sound {
        Sound::Sample(index) => {
            let sample = &bank.samples[index];
            (
                sample.rate_hz,
                sample.seconds(),
                bank.family(index).into_iter().map(|member| bank.samples[member].adpcm.len()).sum(),
            )
        }
        Sound::Stream(index) => {
            let stream = &bank.streams[index];
            (stream.rate_hz(), stream.seconds(), stream.sound_groups.len())
        }
        Sound::Noise { .. } => return String::new(),
    };
    format!("{rate_hz} Hz · {} · {} bytes", units::time(seconds), units::grouped(bytes))
}

fn clip(original: &Original, settings: &ImportSettings) -> Arc<Clip> {
    let audio = original.audio();
    let Marks { start, end, .. } = Marks::of_settings(settings, audio.frames());
    let frames = start.min(end)..end.min(start + LONGEST_CLIP_SECONDS * audio.rate_hz as usize);
    let mono = audio.mono();
    let sides = if settings.pair && audio.channels.len() > 1 {
        [&audio.channels[0][..], &audio.channels[1]]
    } else {
        [&mono[..]; 2]
    };
    let sides = sides.map(|side| &side[frames.clone()]);
    // As loud as the encoded sample, or the louder one would always win.
    let peak =
        sides.into_iter().flatten().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()));
    let gain = if settings.normalise { 1.0 / peak } else { 1.0 };
    let [left, right] =
        sides.map(|side| side.iter().map(|value| gain * value).collect::<Vec<f32>>());
    Clip::new([&left, &right], audio.rate_hz)
}
