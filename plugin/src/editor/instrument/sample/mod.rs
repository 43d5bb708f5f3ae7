//! The sample's card: its waveform and seam, and how it is encoded.

mod draw;
mod fields;
mod head;
mod marks;
mod picture;
mod waveform;

use std::sync::Arc;

use egui::{Color32, Rect, Stroke, Ui};
use nice_plug_egui::RepaintNotifier;
use spume_bank::{Bank, ImportSettings, Sound};
use spume_import::Original;
use spume_spu::RATE_HZ;
use spume_spu::adpcm::BLOCK_SAMPLES;

use super::desk::Desk;
use crate::editor::document::{edits, jobs};
use crate::editor::lane::Lane;
use crate::editor::look::{Cut, paint};
use marks::Marks;
use picture::{Picture, Subject};
use waveform::Waveform;

pub struct SampleCard {
    pictures: Lane<Picture>,
    wanted: Option<Subject>,
    picture: Option<Picture>,
    waveform: Waveform,
    /// What the user has asked for, while the encoder catches up.
    draft: Option<ImportSettings>,
    /// The last thing heard was the original, so that is what a change plays.
    hears_original: bool,
    /// A change is to be heard once it is encoded.
    awaits_hearing: bool,
}

/// The selected sample, with its picture.
struct Shown<'a> {
    index: usize,
    picture: &'a Picture,
    original: &'a Arc<Original>,
    /// None for ADPCM that has no recording.
    settings: Option<ImportSettings>,
}

impl SampleCard {
    pub fn new(repaint: &RepaintNotifier) -> Self {
        Self {
            pictures: Lane::new(repaint),
            wanted: None,
            picture: None,
            waveform: Waveform::default(),
            draft: None,
            hears_original: false,
            awaits_hearing: false,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.pictures.is_busy()
    }

    pub fn show(&mut self, ui: &mut Ui, rect: Rect, desk: &mut Desk) {
        let (bank, Some(tone)) = (desk.bank().clone(), desk.tone()) else { return };
        let (head, mut body) = paint::card(
            ui,
            rect,
            if matches!(tone.sound, Sound::Stream(_)) { "Stream" } else { "Sample" },
        );
        let picture = self.follow(&bank, tone.sound, desk);
        let shown = match (tone.sound, &picture) {
            (Sound::Sample(index), Some(picture @ Picture { original: Some(original), .. })) => {
                let stored = bank.samples[index]
                    .recording
                    .as_ref()
                    .filter(|_| bank.recorded_audio(index).is_some());
                Some(Shown {
                    index,
                    picture,
                    original,
                    settings: stored.map(|recording| self.draft.unwrap_or(recording.settings)),
                })
            }
            _ => None,
        };
        self.hears_original =
            head::show(ui, head, desk, shown.as_ref()).unwrap_or(self.hears_original);

        match (tone.sound, &shown, &picture) {
            (_, Some(shown), _) => {
                let controls = body.cut_bottom(37.0, 3.0);
                if let Some(pcm) = &shown.picture.seam {
                    let seam = body.cut_right((0.17 * body.width()).min(200.0), 4.0);
                    draw::seam(&paint::screen(ui, seam), seam, pcm);
                }
                self.sample(ui, body, controls, shown, desk);
            }
            (Sound::Stream(_), _, Some(picture)) => {
                let screen = paint::screen(ui, body);
                let axis = self.waveform.axis(&screen, body, &picture.wave);
                draw::wave(screen.painter(), axis, &picture.wave);
                draw::times(screen.painter(), axis, &picture.wave);
                playheads(
                    &screen,
                    body,
                    desk.voices()
                        .filter(|voice| voice.sound == tone.sound)
                        .filter_map(|voice| Some(axis.x(voice.playhead? as f64))),
                );
            }
            (Sound::Noise { .. }, ..) => paint::placeholder(
                &paint::screen(ui, body),
                body,
                "The chip's own noise generator, which takes no RAM. Clock, on the Tone card, sets how bright it is: fixed, or by the key that is played.",
            ),
            (_, _, Some(_)) => {
                paint::placeholder(&paint::screen(ui, body), body, "This sample is empty.")
            }
            _ => _ = paint::screen(ui, body),
        }
    }

    /// The picture of `sound`, or of its last edit until the new one is ready.
    fn follow(&mut self, bank: &Arc<Bank>, sound: Sound, desk: &mut Desk) -> Option<Picture> {
        if let Some(picture) = self.pictures.take() {
            self.picture = desk.notices.check("The sample cannot be drawn", picture);
        }
        if !desk.document.is_busy() {
            self.draft = None;
        }
        let subject = Subject::of(bank, sound)?;
        let before = self.wanted.replace(subject.clone());
        if !before.as_ref().is_some_and(|before| before.looks_like(&subject)) {
            (self.waveform, self.draft) = (Waveform::default(), None);
        }
        if !before.is_some_and(|before| before.is(&subject)) {
            let (bank, subject, earlier) = (bank.clone(), subject.clone(), self.picture.clone());
            self.pictures.run(move || Picture::new(&bank, sound, subject, earlier));
            if std::mem::take(&mut self.awaits_hearing) && !self.hears_original {
                desk.hear_change();
            }
        }
        self.picture.clone().filter(|picture| picture.subject.looks_like(&subject))
    }

    fn sample(&mut self, ui: &mut Ui, rect: Rect, controls: Rect, shown: &Shown, desk: &mut Desk) {
        let (bank, wave) = (desk.bank().clone(), &shown.picture.wave);
        let (sample, frames) = (&bank.samples[shown.index], wave.pcm().len());
        let before = shown.settings.map_or_else(
            || Marks::of_flags(sample, frames),
            |settings| Marks::of_settings(&settings, frames),
        );

        let screen = paint::screen(ui, rect);
        let axis = self.waveform.axis(&screen, rect, wave);
        let block_frames =
            BLOCK_SAMPLES as f64 * f64::from(wave.rate_hz) / f64::from(sample.rate_hz);
        draw::block_grid(screen.painter(), axis, rect, before.start as f64, block_frames);
        draw::wave(screen.painter(), axis, wave);
        draw::regions(screen.painter(), axis, rect, before);
        draw::times(screen.painter(), axis, wave);
        playheads(&screen, rect, heard_frames(desk, shown, before).map(|frame| axis.x(frame)));
        let mut marks = waveform::handles(&screen, rect, axis, before);

        let reencode = |settings: ImportSettings| {
            jobs::reencode(shown.original.clone(), &bank, shown.index, move |_| Ok(settings))
        };
        let Some(stored) = shown.settings else {
            if fields::native(ui, controls, &mut marks) {
                desk.work("Take the sample as a recording", reencode(shown.original.settings()));
            } else if marks != before {
                let blocks =
                    marks.loop_start.map(|start| start / BLOCK_SAMPLES..marks.end / BLOCK_SAMPLES);
                let moves = move |sample: &mut _| edits::set_loop(sample, blocks.clone());
                desk.work("Move the loop", jobs::change_sample(&bank, shown.index, moves));
                self.awaits_hearing = true;
            }
            return;
        };
        let mut settings = if marks == before { stored } else { marks.written_to(stored) };
        let stereo = shown.original.audio().channels.len() > 1;
        if fields::imported(
            ui,
            controls,
            &mut settings,
            marks,
            (wave.rate_hz, sample.rate_hz),
            stereo,
        ) {
            let find = move |original: &Original| {
                original
                    .find_loop(&settings)
                    .ok_or_else(|| "The sound is too short or too quiet to loop.".into())
            };
            desk.work(
                "Find a loop",
                jobs::reencode(shown.original.clone(), &bank, shown.index, find),
            );
            self.awaits_hearing = true;
        } else if settings != stored {
            desk.work("Encode the sample", reencode(settings));
            (self.draft, self.awaits_hearing) = (Some(settings), true);
            ui.ctx().request_repaint();
        }
    }
}

/// The frames of the waveform that sound now.
fn heard_frames(desk: &Desk, shown: &Shown, marks: Marks) -> impl Iterator<Item = f64> {
    let (samples, source_hz) = (&desk.bank().samples, f64::from(shown.picture.wave.rate_hz));
    let (own, is_recorded) = (shown.index, shown.settings.is_some());
    let voices = desk.voices().filter_map(move |voice| {
        let Sound::Sample(index) = voice.sound else { return None };
        let (sample, frame) = (samples.get(index)?, voice.playhead? as f64);
        if !is_recorded {
            return (index == own).then_some(frame);
        }
        // An encoded sample starts with a silent block, and may hold its loop more than once.
        let frame = marks.start as f64
            + (frame - BLOCK_SAMPLES as f64) * source_hz / f64::from(sample.rate_hz);
        let start = marks.loop_start.map(|start| start as f64).filter(|start| *start < frame);
        let frame =
            start.map_or(frame, |start| start + (frame - start) % (marks.end as f64 - start));
        (sample.recording_id() == samples[own].recording_id()).then_some(frame)
    });
    voices.chain(
        desk.snapshot
            .clip_playhead
            .map(|frame| marks.start as f64 + frame as f64 * source_hz / f64::from(RATE_HZ)),
    )
}

fn playheads(ui: &Ui, screen: Rect, places: impl Iterator<Item = f32>) {
    for x in places {
        ui.painter().vline(x, screen.y_range(), Stroke::new(1.0, Color32::WHITE));
    }
}
