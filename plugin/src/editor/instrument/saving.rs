//! Writing a bank, a sample or a song to a file that the user names.

use std::sync::Arc;

use egui::Ui;
use nice_plug_egui::RepaintNotifier;
use spume_bank::export::{self, Exported};
use spume_bank::{Bank, Content, Item, Sound};

use crate::editor::files::{FileKind, Picker, Preferences, name_of};
use crate::editor::lane::{Lane, Outcome};
use crate::editor::notices::Notices;

const SPUME: FileKind = FileKind::new("Spume bank", "spume");
const WAV: FileKind = FileKind::new("WAV with its loop", "wav");
const VAG: FileKind = FileKind::new("PlayStation sample", "vag");
const MIDI: FileKind = FileKind::new("Standard MIDI file", "mid");
const EXPORTS: [FileKind; 3] = [
    FileKind::new("PlayStation bank", "vab"),
    FileKind::new("Header, with its VB", "vh"),
    FileKind::new("SFZ, with its WAVs", "sfz"),
];

/// Gives what is to be written, on a worker.
type Make = Box<dyn FnOnce() -> Outcome<Item> + Send>;

pub struct Saving {
    preferences: Preferences,
    repaint: RepaintNotifier,
    picker: Option<(Picker, Make)>,
    /// One for each file, since none may give way to a later one.
    writers: Vec<Lane<Exported>>,
}

impl Saving {
    pub fn new(preferences: &Preferences, repaint: &RepaintNotifier) -> Self {
        Self {
            preferences: preferences.clone(),
            repaint: repaint.clone(),
            picker: None,
            writers: Vec::new(),
        }
    }

    pub fn save_bank(&mut self, bank: Arc<Bank>) {
        self.ask_for_bank("Save the bank", &[SPUME], bank);
    }

    pub fn export_bank(&mut self, bank: Arc<Bank>) {
        self.ask_for_bank("Export the bank", &EXPORTS, bank);
    }

    pub fn export_sound(&mut self, bank: &Bank, sound: Sound) {
        match sound {
            Sound::Sample(index) => {
                let sample = bank.samples[index].clone();
                let name = sample.name.clone();
                self.ask("Export the sample", &name, &[WAV, VAG], move || {
                    Ok(Item::new(&sample.name, Content::Sample(vec![(*sample).clone()])))
                });
            }
            Sound::Stream(index) => {
                let stream = bank.streams[index].clone();
                let name = stream.name.clone();
                self.ask("Export the stream", &name, &[WAV], move || {
                    Ok(Item::new(&stream.name, Content::Stream((*stream).clone())))
                });
            }
            Sound::Noise { .. } => {}
        }
    }

    pub fn save_song(&mut self, name: &str, load: impl FnOnce() -> Outcome<Item> + Send + 'static) {
        self.ask("Save the song as MIDI", name, &[MIDI], load);
    }

    fn ask_for_bank(&mut self, title: &str, kinds: &[FileKind], bank: Arc<Bank>) {
        let name = bank.name.clone();
        self.ask(title, &name, kinds, move || {
            Ok(Item::new(&bank.name, Content::Bank(Bank::clone(&bank))))
        });
    }

    fn ask(
        &mut self,
        title: &str,
        name: &str,
        kinds: &[FileKind],
        make: impl FnOnce() -> Outcome<Item> + Send + 'static,
    ) {
        let picker = Picker::open(title, FileKind::ANY, &self.preferences, &self.repaint)
            .saving(name, kinds);
        self.picker = Some((picker, Box::new(make)));
        self.repaint.request_repaint();
    }

    pub fn follow(&mut self, ui: &Ui, notices: &mut Notices) {
        if let Some((path, make)) = Picker::run(&mut self.picker, ui) {
            notices.set_status(format!("Saving {}…", name_of(&path)));
            let (writer, preferences) = (Lane::new(&self.repaint), self.preferences.clone());
            writer.run(move || {
                let exported =
                    export::export(&make()?, &path).map_err(|error| error.to_string())?;
                preferences.remember(&path);
                Ok(Exported { files: vec![path], ..exported })
            });
            self.writers.push(writer);
        }
        self.writers.retain(|writer| {
            let Some(written) = writer.take() else { return true };
            if let Some(Exported { files, notes }) = notices.check("Nothing was saved", written) {
                let saved =
                    format!("Saved {}", files.iter().map(|file| name_of(file)).collect::<String>());
                notices.remarks(&format!("{saved}, but not all of it fits the format"), notes);
                notices.set_status(saved);
            }
            false
        });
    }

    pub fn is_asking(&self) -> bool {
        self.picker.is_some()
    }

    pub fn is_busy(&self) -> bool {
        !self.writers.is_empty() || self.picker.as_ref().is_some_and(|(picker, _)| picker.is_busy())
    }

    pub fn rest(&mut self) {
        self.picker = None;
    }
}
