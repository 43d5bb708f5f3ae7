//! Hearing things without the host: a program, a file, a song, the original of an import.

use std::sync::Arc;

use egui::Ui;
use nice_plug_egui::RepaintNotifier;
use spume_bank::{Bank, Song, Sound};
use spume_engine::{Clip, PreparedBank, Remote, Snapshot};
use spume_import::Progress;

use crate::editor::document::edits;
use crate::editor::lane::{Lane, Outcome};
use crate::editor::notices::Notices;

pub const VELOCITY: u8 = 100;
/// How long an auditioned key is held: a looped sound for the first, a one-shot up to the second.
const HELD_SECONDS: [f64; 2] = [0.8, 8.0];

pub struct Player {
    remote: Remote,
    cues: Lane<Cue>,
    progress: Progress,
    release_at: Option<f64>,
    another_bank: bool,
    song: Option<Playing>,
}

pub struct Playing {
    pub name: String,
    pub seconds: f64,
    /// The audio thread has been seen to play it.
    begun: bool,
}

/// Something that is ready to sound.
enum Cue {
    Note { bank: Arc<PreparedBank>, program: u8, key: u8, seconds: f64 },
    Song { playing: Playing, song: Arc<Song>, bank: Arc<PreparedBank> },
    Clip(Arc<Clip>),
    Nothing,
}

impl Player {
    pub fn new(remote: Remote, repaint: &RepaintNotifier) -> Self {
        Self {
            remote,
            cues: Lane::new(repaint),
            progress: Progress::default(),
            release_at: None,
            another_bank: false,
            song: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.cues.is_busy()
    }

    /// Whether the last audition was not of the project's bank.
    pub fn plays_another_bank(&self) -> bool {
        self.another_bank
    }

    pub fn song(&self) -> Option<&Playing> {
        self.song.as_ref()
    }

    /// A program of the project's bank, on `key` or else on one that suits it.
    pub fn hear_own(&mut self, bank: Arc<Bank>, program: u8, key: Option<u8>) {
        self.cue(move |remote, _| Ok(note(remote, bank, Some(program), key)));
        self.another_bank = false;
    }

    /// A program, or the first, of a bank that `load` gives on a worker.
    pub fn hear(
        &mut self,
        program: Option<u8>,
        load: impl FnOnce(&Progress) -> Outcome<Option<Arc<Bank>>> + Send + 'static,
    ) {
        self.cue(move |remote, progress| {
            Ok(load(progress)?.map_or(Cue::Nothing, |bank| note(remote, bank, program, None)))
        });
        self.another_bank = true;
    }

    pub fn play_song(
        &mut self,
        name: String,
        load: impl FnOnce(&Progress) -> Outcome<(Song, Arc<Bank>)> + Send + 'static,
    ) {
        self.cue(move |remote, progress| {
            let (song, bank) = load(progress)?;
            let playing = Playing { name, seconds: song.seconds(), begun: false };
            Ok(Cue::Song { playing, song: Arc::new(song), bank: remote.prepare(bank) })
        });
    }

    pub fn play_clip(&mut self, make: impl FnOnce() -> Outcome<Arc<Clip>> + Send + 'static) {
        self.cue(move |_, _| Ok(Cue::Clip(make()?)));
    }

    /// Ends all that the editor has started.
    pub fn stop(&mut self) {
        self.progress.cancel();
        self.cues.abandon();
        self.end_note();
        if self.song.take().is_some() {
            self.remote.stop_song();
        }
    }

    pub fn follow(&mut self, ui: &Ui, snapshot: &Snapshot, notices: &mut Notices) {
        let now = ui.input(|input| input.time);
        match self.cues.take().and_then(|cue| notices.check("That cannot be played", cue)) {
            Some(Cue::Note { bank, program, key, seconds }) => {
                self.end_note();
                self.remote.audition(&bank, program, key, VELOCITY);
                self.release_at = Some(now + seconds);
            }
            Some(Cue::Clip(clip)) => {
                self.end_note();
                self.remote.play_clip(clip, VELOCITY);
                self.release_at = Some(f64::INFINITY);
            }
            Some(Cue::Song { playing, song, bank }) => {
                self.remote.play_song(song, &bank, u32::MAX);
                self.song = Some(playing);
            }
            Some(Cue::Nothing) | None => {}
        }
        match self.release_at {
            Some(due) if due <= now => self.end_note(),
            Some(due) if due.is_finite() => ui.ctx().request_repaint_after_secs((due - now) as f32),
            _ => {}
        }
        self.song.take_if(|song| {
            song.begun |= snapshot.song.is_some();
            song.begun && snapshot.song.is_none()
        });
    }

    fn end_note(&mut self) {
        if self.release_at.take().is_some() {
            self.remote.end_audition(None);
            self.remote.stop_clip();
        }
    }

    fn cue(&mut self, make: impl FnOnce(&Remote, &Progress) -> Outcome<Cue> + Send + 'static) {
        std::mem::take(&mut self.progress).cancel();
        let (remote, progress) = (self.remote.clone(), self.progress.clone());
        self.cues.run(move || {
            let cue = make(&remote, &progress);
            if progress.is_cancelled() { Ok(Cue::Nothing) } else { cue }
        });
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn note(remote: &Remote, bank: Arc<Bank>, program: Option<u8>, key: Option<u8>) -> Cue {
    let chosen = || {
        let number = program.or(bank.sounding_program(0))?;
        let program = bank.programs.get(&number)?;
        let tone = &program.tones[edits::tone_near(program, key.unwrap_or(60))?];
        let [shortest, longest] = HELD_SECONDS;
        let seconds = match tone.sound {
            Sound::Sample(index) => bank
                .samples
                .get(index)
                .filter(|sample| sample.loop_start().is_none())
                .map_or(0.0, |sample| sample.seconds()),
            Sound::Stream(_) => longest,
            Sound::Noise { .. } => shortest,
        };
        Some((
            number,
            key.unwrap_or(edits::natural_key(&bank, tone)),
            seconds.clamp(shortest, longest),
        ))
    };
    match chosen() {
        Some((program, key, seconds)) => {
            Cue::Note { bank: remote.prepare(bank), program, key, seconds }
        }
        None => Cue::Nothing,
    }
}
