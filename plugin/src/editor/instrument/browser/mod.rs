//! The browser: the project's programs, the library of all that has been opened, and the disk.

mod actions;
mod library;
mod programs;
mod shelf;
mod source;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Rect, Ui, vec2};
use nice_plug_egui::RepaintNotifier;
use spume_import::Options;

use super::desk::Desk;
use crate::editor::document::jobs::{self, Load};
use crate::editor::files::{self, Choice, FileKind, Folder, Picker, Preferences, name_of};
use crate::editor::look::theme::GRID;
use crate::editor::look::{Cut, GAP, Icon, ROW, paint};
use crate::editor::widgets::{self, Button, text};
use library::Library;

/// A larger file is not loaded for a mere click.
const LARGEST_PREVIEW_BYTES: u64 = 16 << 20;

/// What the user wants of a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// A bank becomes the project's, and a sound becomes a new program.
    Use,
    AddTone,
    /// Only to list it in the library.
    Browse,
    /// To spread a folder's recordings over the keys.
    Import,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Bank,
    Library,
    Files,
}

pub struct Browser {
    preferences: Preferences,
    repaint: RepaintNotifier,
    tab: Tab,
    search: String,
    library: Library,
    folder: Folder,
    has_listed: bool,
    /// A pasted path has yet to turn out a file or a folder.
    is_going: bool,
    picker: Option<(Picker, Intent)>,
}

impl Browser {
    pub fn new(preferences: &Preferences, repaint: &RepaintNotifier) -> Self {
        Self {
            preferences: preferences.clone(),
            repaint: repaint.clone(),
            tab: Tab::Bank,
            search: String::new(),
            library: Library::new(repaint),
            folder: Folder::new("Files", preferences, repaint),
            has_listed: false,
            is_going: false,
            picker: None,
        }
    }

    pub fn ask_for_file(&mut self, intent: Intent) {
        let title = if intent == Intent::AddTone {
            "Add a sound to the program"
        } else {
            "Open a recording, bank, PSF, disc image or song"
        };
        self.picker =
            Some((Picker::open(title, FileKind::ANY, &self.preferences, &self.repaint), intent));
        self.repaint.request_repaint();
    }

    /// Opens a file, or shows a folder.
    pub fn go_to(&mut self, path: PathBuf) {
        self.folder.go_to(path);
        self.is_going = true;
    }

    fn open(&mut self, path: PathBuf, intent: Intent, desk: &mut Desk) {
        if intent == Intent::Import {
            desk.work(
                &format!("Import {}", name_of(&path)),
                jobs::add_programs(import_folder(path), None),
            );
            self.tab = Tab::Bank;
        } else {
            if intent != Intent::Browse {
                desk.params.shared.mark_edited();
            }
            self.library.open(path, intent, desk.aim(), &self.preferences, &self.repaint);
        }
        self.repaint.request_repaint();
    }

    pub fn scanning(&self) -> Option<(String, usize, f32)> {
        self.library.scanning()
    }

    pub fn cancel_scan(&mut self) {
        self.library.cancel_scan();
    }

    pub fn is_asking(&self) -> bool {
        self.picker.is_some()
    }

    /// Whether [`Self::follow_workers`] has more to take in.
    pub fn is_reading(&self) -> bool {
        self.library.is_busy() || self.folder.is_busy()
    }

    pub fn is_busy(&self) -> bool {
        self.is_reading() || self.picker.as_ref().is_some_and(|(picker, _)| picker.is_busy())
    }

    pub fn rest(&mut self) {
        self.picker = None;
    }

    pub fn follow(&mut self, ui: &Ui, desk: &mut Desk) {
        let for_folders = |ui: &mut Ui, rect: Rect, folder: &Folder, intent: &mut Intent| {
            let (path, chosen) = folder_buttons(ui, rect, folder)?;
            *intent = chosen;
            Some(path)
        };
        if let Some((path, intent)) = Picker::run_with(&mut self.picker, ui, for_folders) {
            self.open(path, intent, desk);
        }
        self.follow_workers(ui.input(|input| input.time), desk);
    }

    /// Needs no frame. A scan's rows are listed anew only as `now`, in seconds, moves on.
    pub fn follow_workers(&mut self, now: f64, desk: &mut Desk) {
        if let Some(Choice::Opened(path)) = self.folder.follow() {
            self.is_going = false;
            self.open(path, Intent::Use, desk);
        } else if self.is_going && !self.folder.is_busy() {
            (self.tab, self.has_listed, self.is_going) = (Tab::Files, true, false);
        }
        if let Some(tab) = self.library.follow(now, desk) {
            self.tab = tab;
            self.search.clear();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, mut rect: Rect, desk: &mut Desk) {
        let (tabs, before) = (rect.cut_top(30.0, GAP), self.tab);
        paint::rule_y(ui.painter(), tabs.bottom(), tabs, GRID);
        widgets::tabs(
            ui,
            tabs,
            &[(Tab::Bank, "My bank"), (Tab::Library, "Library"), (Tab::Files, "Files")],
            &mut self.tab,
        );
        if self.tab != before {
            self.search.clear();
        }
        let mut field = rect.cut_top(ROW + 2.0, 6.0).shrink2(vec2(GAP, 0.0));
        if !self.search.is_empty()
            && Button::icon(Icon::Close, "Clear the search").clicked(ui, field.cut_right(24.0, 3.0))
        {
            self.search.clear();
        }
        let field = text::field(ui, field, "Search", Some(Icon::Search), &mut self.search);
        if field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::ArrowDown)) {
            // The list takes the key, and steps to the first match.
            field.surrender_focus();
        }
        if text::entered(&field) && files::typed_path(&self.search).is_absolute() {
            let path = files::typed_path(&std::mem::take(&mut self.search));
            self.go_to(path);
        }

        let search = self.search.trim().to_lowercase();
        match self.tab {
            Tab::Bank => programs::show(ui, rect, &search, desk),
            Tab::Library => self.library.show(ui, rect, &search, desk),
            Tab::Files => self.files(ui, rect, &search, desk),
        }
    }

    fn files(&mut self, ui: &mut Ui, mut rect: Rect, search: &str, desk: &mut Desk) {
        if !std::mem::replace(&mut self.has_listed, true) {
            self.folder.go_to_places();
        }
        let [for_file, for_folder] = foot(ui, &mut rect, 2.0 * ROW + 8.0).rows(4.0);
        match self.folder.show(ui, rect.shrink2(vec2(GAP, 0.0)), search, "") {
            Some(Choice::Opened(path)) => self.open(path, Intent::Use, desk),
            Some(Choice::Selected(path)) => preview(path, desk),
            None => {}
        }

        let file = [
            (
                Button::new("Open")
                    .named("Open the selected file")
                    .primary()
                    .help("A bank becomes this project's. A recording becomes a new program."),
                Intent::Use,
            ),
            (
                Button::new("Look inside")
                    .help("Lists it in the Library, to hear it and take single programs."),
                Intent::Browse,
            ),
        ];
        let chosen = choose(ui, for_file, self.folder.selected_file(), file);
        if let Some((path, intent)) = chosen.or(folder_buttons(ui, for_folder, &self.folder)) {
            self.open(path, intent, desk);
        }
    }
}

fn folder_buttons(ui: &mut Ui, rect: Rect, folder: &Folder) -> Option<(PathBuf, Intent)> {
    let buttons = [
        (Button::new("Import folder").help("Spreads the folder's recordings over the keys: as a drum kit, or by pitch if they are notes of one instrument."), Intent::Import),
        (Button::new("Scan folder").help("Lists every bank, song and sound in the folder, and in those below it."), Intent::Browse),
    ];
    choose(ui, rect, folder.selected_folder(), buttons)
}

/// Two things to do with `path`, side by side.
fn choose(
    ui: &mut Ui,
    rect: Rect,
    path: Option<&Path>,
    buttons: [(Button, Intent); 2],
) -> Option<(PathBuf, Intent)> {
    let mut chosen = None;
    for ((button, intent), cell) in buttons.into_iter().zip(rect.columns::<2>(4.0)) {
        if button.enabled(path.is_some()).clicked(ui, cell) {
            chosen = Some(intent);
        }
    }
    Some((path?.to_owned(), chosen?))
}

/// Cuts the strip for a tab's buttons off the bottom of `rect`.
fn foot(ui: &Ui, rect: &mut Rect, height: f32) -> Rect {
    let strip = rect.cut_bottom(height + 2.0 * GAP, 1.0);
    paint::rule_y(ui.painter(), strip.top(), strip, GRID);
    strip.shrink(GAP)
}

fn import_folder(folder: PathBuf) -> Load {
    Arc::new(move |progress| {
        let imported = spume_import::import(&folder, &Options::default(), progress)
            .map_err(|error| format!("{}: {error}", folder.display()))?;
        Ok((Arc::new(imported.bank), imported.notes))
    })
}

/// Plays the first sound of a small file. One that has none stays silent, and says why when it is opened.
fn preview(path: PathBuf, desk: &mut Desk) {
    desk.player.hear(None, move |progress| {
        let load = || {
            path.metadata().ok().filter(|about| {
                about.len() <= LARGEST_PREVIEW_BYTES && spume_library::is_openable_name(&path)
            })?;
            let library = spume_library::open(&path, progress, |_| {}).ok()?;
            // Encoding a whole SoundFont would take seconds.
            let is_quick = |entry: &&spume_library::Entry| {
                !(entry.is_song()
                    || entry.is_bank() && entry.format == spume_library::Format::Imported)
            };
            Some(Arc::new(
                library
                    .entries
                    .iter()
                    .find(is_quick)?
                    .load_bank(&Options::default(), progress)
                    .ok()?
                    .value,
            ))
        };
        Ok(load())
    });
}
