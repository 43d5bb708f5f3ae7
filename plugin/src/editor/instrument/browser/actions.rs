//! What can be done with the thing that is selected in the library, and the buttons for it.

use std::sync::Arc;

use egui::{Rect, Ui};
use spume_bank::{Content, Summary};
use spume_import::Progress;

use super::shelf::{self, Found};
use super::source::Source;
use super::tree::{Kind, Node};
use crate::editor::document::jobs::{self, Load};
use crate::editor::instrument::desk::Desk;
use crate::editor::instrument::program::title;
use crate::editor::look::theme::ON_SCREEN;
use crate::editor::look::{Cut, Icon, ROW, Type, paint};
use crate::editor::widgets::{self, Button, menu};

pub const HEIGHT: f32 = 2.0 * ROW + 8.0;

/// The bank that plays a song: one on its shelf, or with none the project's.
#[derive(Clone, Copy)]
pub struct SongBank(Option<usize>);

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub source: &'a Source,
    pub index: usize,
    pub program: Option<u8>,
}

impl<'a> Target<'a> {
    pub fn of(sources: &'a [Source], node: Node) -> Option<Self> {
        let program = if let Kind::Program(_, number) = node.kind { Some(number) } else { None };
        Some(Self { source: &sources[node.source], index: node.kind.found()?, program })
    }

    fn found(self) -> &'a Found {
        &self.source.shelf.found[self.index]
    }

    fn name(self) -> String {
        let program = self.program.zip(self.source.unfolded.get(&self.index));
        program.map_or_else(|| self.found().name.clone(), |(number, bank)| title(bank, number))
    }

    fn load(self) -> Load {
        match self.source.unfolded.get(&self.index).cloned().filter(|_| self.program.is_some()) {
            Some(bank) => Arc::new(move |_| Ok((bank.clone(), Vec::new()))),
            None => self.found().origin.load(),
        }
    }

    /// Plays a note of a program, sample or stream.
    pub fn hear(self, desk: &mut Desk) {
        if self.program.is_some()
            || matches!(self.found().summary, Summary::Sample { .. } | Summary::Stream { .. })
        {
            let load = self.load();
            desk.player.hear(self.program, move |progress| Ok(Some(load(progress)?.0)));
        }
    }

    /// What a double-click does.
    pub fn put_to_use(self, song_bank: Option<SongBank>, desk: &mut Desk) {
        match (&self.found().summary, self.program) {
            (Summary::Song { .. }, _) => self.play(self.song_bank(song_bank), desk),
            (Summary::Bank { .. }, None) => self.open(desk),
            _ => self.add(desk),
        }
    }

    /// Makes its bank the project's.
    pub fn open(self, desk: &mut Desk) {
        desk.work(
            &format!("Open {}", self.found().name),
            jobs::open(self.found().origin.load(), self.program),
        );
    }

    pub fn add(self, desk: &mut Desk) {
        desk.work(&format!("Add {}", self.name()), jobs::add_programs(self.load(), self.program));
    }

    pub fn add_as_tone(self, desk: &mut Desk) {
        desk.work(
            &format!("Add {}", self.name()),
            jobs::add_tones(self.load(), desk.program, desk.key),
        );
    }

    fn song_bank(self, chosen: Option<SongBank>) -> SongBank {
        chosen.unwrap_or(SongBank(self.found().entry().and_then(|entry| entry.bank)))
    }

    fn play(self, SongBank(bank): SongBank, desk: &mut Desk) {
        let Some(entry) = self.found().entry().cloned() else { return };
        let (load, own) =
            (bank.map(|index| self.source.shelf.found[index].origin.load()), desk.bank().clone());
        desk.player.play_song(self.name(), move |progress| {
            let Content::Song(song) = shelf::load_item(&entry, progress)?.content else {
                return Err("it is not a song".into());
            };
            Ok((song, load.map_or(Ok(own), |load| load(progress).map(|(bank, _)| bank))?))
        });
    }
}

pub fn show(
    ui: &mut Ui,
    mut rect: Rect,
    target: Option<Target>,
    song_bank: &mut Option<SongBank>,
    desk: &mut Desk,
) {
    let Some(target) = target else {
        return paint::placeholder(
            ui,
            rect.expand2(egui::vec2(12.0, 0.0)),
            "Click a program to hear it. Open a disc, a PSF or a bank to list it here.",
        );
    };
    let [first, second] = rect.cut_bottom(ROW + 2.0, 6.0).columns(4.0);
    if let Summary::Song { .. } = target.found().summary {
        return song(ui, rect, [first, second], target, song_bank, desk);
    }
    let about = if target.program.is_some() {
        format!("From {}", target.found().name)
    } else {
        target.found().description()
    };
    let place =
        target.found().entry().map(|entry| format!("{about}\n{}", entry.place)).unwrap_or_default();
    widgets::describe(ui, rect, &about, &place);
    paint::left(ui.painter(), rect, &about, Type::Label, ON_SCREEN.dim);

    let open = Button::new("Open bank")
        .help("Makes it this project's bank. Only the bank is stored, and Undo brings yours back.");
    let add =
        |text| Button::new(text).help("Copies it into this project's bank, beside what is there.");
    type Deed = for<'t> fn(Target<'t>, &mut Desk);
    let [opens, adds, layers]: [Deed; 3] = [
        |target, desk| target.open(desk),
        |target, desk| target.add(desk),
        |target, desk| target.add_as_tone(desk),
    ];
    let buttons = match (&target.found().summary, target.program) {
        (_, Some(_)) => [(add("Add program"), adds), (open, opens)],
        (Summary::Bank { .. }, _) => [(open, opens), (add("Add all"), adds)],
        (Summary::Stream { .. }, _) => [
            (
                Button::new("Put on a key").help(
                    "In the program in view, on the first free key from the one last played.",
                ),
                layers,
            ),
            (add("New program"), adds),
        ],
        _ => [
            (add("New program"), adds),
            (Button::new("Add as tone").help("Adds it to the program in view."), layers),
        ],
    };
    let [(main, main_deed), (other, other_deed)] = buttons;
    if main.primary().clicked(ui, first) {
        main_deed(target, desk);
    }
    if other.clicked(ui, second) {
        other_deed(target, desk);
    }
}

fn song(
    ui: &mut Ui,
    mut line: Rect,
    [play, save]: [Rect; 2],
    target: Target,
    chosen: &mut Option<SongBank>,
    desk: &mut Desk,
) {
    let shelf = &target.source.shelf;
    let is_playing = desk.player.song().is_some_and(|song| song.name == target.name());
    let SongBank(bank) = target.song_bank(*chosen);
    paint::left(ui.painter(), line.cut_left(32.0, 0.0), "Bank", Type::Label, ON_SCREEN.dim);
    let open = Button::icon(Icon::Bank, "Open this song's bank").enabled(bank.is_some());
    if let (true, Some(index)) = (open.clicked(ui, line.cut_right(24.0, 3.0)), bank) {
        Target { index, ..target }.open(desk);
    }
    let name = |choice: usize| {
        shelf
            .banks
            .get(choice)
            .map_or("This project's bank".into(), |index| shelf.found[*index].name.clone())
    };
    let choice =
        shelf.banks.iter().position(|index| Some(*index) == bank).unwrap_or(shelf.banks.len());
    let help = "Spume has chosen the likeliest bank. Try another if the song sounds wrong.";
    let new =
        menu::choice(ui, line, "The song's bank", help, (choice, shelf.banks.len() + 1), name);
    *chosen = new.map(|choice| SongBank(shelf.banks.get(choice).copied())).or(*chosen);

    let (text, icon) = if is_playing { ("Stop", Icon::Stop) } else { ("Play", Icon::Play) };
    let pressed = Button::new(text).with_icon(icon).primary().clicked(ui, play);
    if pressed && is_playing {
        desk.player.stop();
    } else if pressed || (is_playing && new.is_some()) {
        target.play(target.song_bank(*chosen), desk);
    }
    if let (true, Some(entry)) =
        (Button::new("Save as MIDI").clicked(ui, save), target.found().entry().cloned())
    {
        desk.saving
            .save_song(&target.name(), move || shelf::load_item(&entry, &Progress::default()));
    }
}
