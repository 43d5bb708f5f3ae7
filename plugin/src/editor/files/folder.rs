//! A folder to walk through, with a field for a path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Rect, Ui};
use nice_plug_egui::RepaintNotifier;
use spume_bank::file;

use super::listing::{self, Entry, Visit};
use super::{Preferences, typed_path};
use crate::editor::lane::{self, Lane};
use crate::editor::look::theme::{CORAL, RADIUS, SCREEN};
use crate::editor::look::{Cut, Icon, ROW, Type};
use crate::editor::units;
use crate::editor::widgets::list::{Action, List, Row};
use crate::editor::widgets::{Button, text};

pub struct Folder {
    name: &'static str,
    preferences: Preferences,
    visits: Lane<Visit>,
    /// None while the recent files and places are shown.
    path: Option<PathBuf>,
    typed: String,
    entries: Arc<Vec<Entry>>,
    /// The entries that pass the filter, and the search and extension that it was made for.
    shown: Vec<usize>,
    filter: Option<(String, String)>,
    filters: Lane<Vec<usize>>,
    selected: Option<usize>,
    problem: Option<String>,
}

/// What the user did to a file.
pub enum Choice {
    Selected(PathBuf),
    Opened(PathBuf),
}

impl Folder {
    pub fn new(name: &'static str, preferences: &Preferences, repaint: &RepaintNotifier) -> Self {
        Self {
            name,
            preferences: preferences.clone(),
            visits: Lane::new(repaint),
            path: None,
            typed: String::new(),
            entries: Arc::default(),
            filters: Lane::new(repaint),
            shown: Vec::new(),
            filter: None,
            selected: None,
            problem: None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn selected(&self) -> Option<&Path> {
        Some(&self.selected_entry()?.path)
    }

    pub fn selected_file(&self) -> Option<&Path> {
        self.selected().filter(|_| self.selected_entry().is_some_and(|entry| entry.bytes.is_some()))
    }

    /// The folder that is selected, or else the one that is shown.
    pub fn selected_folder(&self) -> Option<&Path> {
        self.selected().filter(|_| self.selected_file().is_none()).or(self.path())
    }

    fn selected_entry(&self) -> Option<&Entry> {
        Some(&self.entries[*self.shown.get(self.selected?)?])
    }

    pub fn is_busy(&self) -> bool {
        self.visits.is_busy() || self.filters.is_busy()
    }

    pub fn go_to(&mut self, path: PathBuf) {
        self.visits.restart(move || listing::visit(&path));
    }

    /// Goes to `folder`, which is made if need be. With none, goes to where the user last was.
    pub fn start_in(&mut self, folder: Option<PathBuf>) {
        let preferences = self.preferences.clone();
        self.visits.restart(move || {
            let made = folder.filter(|folder| std::fs::create_dir_all(folder).is_ok());
            let start = made.or_else(|| preferences.last_folder()).or_else(dirs::home_dir);
            Ok(start
                .and_then(|start| listing::visit(&start).ok())
                .unwrap_or_else(|| listing::places(preferences.recent())))
        });
    }

    pub fn go_to_places(&mut self) {
        let preferences = self.preferences.clone();
        self.visits.restart(move || Ok(listing::places(preferences.recent())));
    }

    /// Takes in what the worker has read. A typed path may have led to a file.
    pub fn follow(&mut self) -> Option<Choice> {
        if let Some(Ok(shown)) = self.filters.take() {
            (self.shown, self.selected) = (shown, None);
        }
        let visit = self.visits.take()?;
        self.problem = visit.as_ref().err().cloned();
        let (path, entries) = match visit.ok()? {
            Visit::File(path) => return Some(Choice::Opened(path)),
            Visit::Folder(path, entries) => (Some(path), entries),
            Visit::Places(entries) => (None, entries),
        };
        self.path = path;
        self.filters.abandon();
        lane::discard(std::mem::replace(&mut self.entries, entries.into()));
        if self.entries.len() == listing::MOST_ENTRIES {
            self.problem = Some(format!(
                "Only {} of this folder's files are listed.",
                units::grouped(self.entries.len())
            ));
        }
        self.typed = self.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        (self.filter, self.selected) = (None, None);
        self.shown.clear();
        None
    }

    /// Lists the folders, and the files with this `extension` if there is one, whose names hold `search`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        search: &str,
        extension: &str,
    ) -> Option<Choice> {
        self.toolbar(ui, rect.cut_top(ROW, 6.0));
        if let Some(problem) = &self.problem {
            let words =
                ui.painter().layout(problem.clone(), Type::Label.font(), CORAL, rect.width());
            let place = rect.cut_top(words.size().y, 6.0);
            crate::editor::widgets::describe(ui, place, problem, "");
            ui.painter().galley(place.min, words, CORAL);
        }
        self.filter(search, extension);

        ui.painter().rect_filled(rect, RADIUS, SCREEN);
        let empty = match (self.is_busy(), search) {
            (true, _) => "Reading…",
            (_, "") => "Nothing here.",
            _ => "No name in this folder matches.",
        };
        let list = List { name: self.name, len: self.shown.len(), selected: self.selected, empty };
        let (action, row) = list.show(ui, rect.shrink2(egui::vec2(0.0, 3.0)), |row| {
            let entry = &self.entries[self.shown[row]];
            let detail = entry.bytes.map(|bytes| units::size(bytes as usize)).unwrap_or_default();
            Row {
                text: entry.name.as_str().into(),
                icon: Some(entry.icon),
                detail,
                ..Row::default()
            }
        })?;
        self.selected = Some(row);
        let entry = &self.entries[self.shown[row]];
        match (action, entry.bytes) {
            (Action::Open, Some(_)) => Some(Choice::Opened(entry.path.clone())),
            (_, Some(_)) => Some(Choice::Selected(entry.path.clone())),
            (Action::Open, None) => {
                self.go_to(entry.path.clone());
                None
            }
            (_, None) => None,
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, mut rect: Rect) {
        let places =
            Button::icon(Icon::Clock, "Recent files and places").chosen(self.path.is_none());
        if places.clicked(ui, rect.cut_left(24.0, 3.0)) {
            self.go_to_places();
        }
        let parent = self.path().and_then(Path::parent).map(Path::to_owned);
        if Button::icon(Icon::Up, "Folder above")
            .enabled(parent.is_some())
            .clicked(ui, rect.cut_left(24.0, 3.0))
            && let Some(parent) = parent
        {
            self.go_to(parent);
        }
        if text::entered(&text::field(ui, rect, "Type or paste a path", None, &mut self.typed))
            && !self.typed.is_empty()
        {
            let typed = typed_path(&self.typed);
            self.go_to(self.path().map_or_else(|| typed.clone(), |folder| folder.join(&typed)));
        }
    }

    fn filter(&mut self, search: &str, extension: &str) {
        if self
            .filter
            .as_ref()
            .is_some_and(|made| (made.0.as_str(), made.1.as_str()) == (search, extension))
        {
            return;
        }
        let (entries, search, extension) =
            (self.entries.clone(), search.to_owned(), extension.to_owned());
        self.filter = Some((search.clone(), extension.clone()));
        self.filters.run(move || {
            let passes = |entry: &Entry| {
                entry.lowercase.contains(&search)
                    && (extension.is_empty()
                        || entry.bytes.is_none()
                        || file::extension(&entry.path) == extension)
            };
            Ok((0..entries.len()).filter(|index| passes(&entries[*index])).collect())
        });
    }
}
