//! The tab that shows the factory bank and all that has been opened, as one tree.

use std::path::PathBuf;

use egui::{Rect, Ui};
use nice_plug_egui::RepaintNotifier;
use spume_bank::{Summary, counted};

use super::actions::{self, Target};
use super::source::{News, Scanned, Source};
use super::tree::{self, Kind, Node};
use super::{Intent, Tab};
use crate::editor::files::Preferences;
use crate::editor::instrument::desk::{Aim, Desk};
use crate::editor::lane;
use crate::editor::look::Cut;
use crate::editor::widgets::list::{Action, List};

pub struct Library {
    /// The latest first, and the factory bank last.
    sources: Vec<Source>,
    nodes: Vec<(Node, usize)>,
    /// The search that `nodes` were listed for. None when they are out of date.
    listed_for: Option<String>,
    selected: Option<Node>,
    selected_row: Option<usize>,
    /// The bank that the user has chosen for the selected song.
    song_bank: Option<actions::SongBank>,
}

impl Library {
    pub fn new(repaint: &RepaintNotifier) -> Self {
        let sources = vec![Source::factory(repaint)];
        Self {
            sources,
            nodes: Vec::new(),
            listed_for: None,
            selected: None,
            selected_row: None,
            song_bank: None,
        }
    }

    pub fn open(
        &mut self,
        path: PathBuf,
        intent: Intent,
        aim: Aim,
        preferences: &Preferences,
        repaint: &RepaintNotifier,
    ) {
        self.sources.retain(|source| source.path.as_ref() != Some(&path));
        self.sources.insert(0, Source::open(path, intent, aim, preferences, repaint));
        self.select(None);
    }

    pub fn is_busy(&self) -> bool {
        self.sources.iter().any(Source::is_busy)
    }

    /// The first scan under way: what it reads, how much it has found, and its progress.
    pub fn scanning(&self) -> Option<(String, usize, f32)> {
        self.sources.iter().find_map(|source| {
            Some((
                format!("Scanning {}", source.name),
                source.shelf.found.len(),
                source.scan.as_ref()?.progress.fraction(),
            ))
        })
    }

    /// What it has found stays.
    pub fn cancel_scan(&mut self) {
        let Some(at) = self.sources.iter().position(|source| source.scan.is_some()) else { return };
        self.sources[at].scan = None;
        if self.sources[at].shelf.found.is_empty() {
            self.remove(at);
        }
    }

    /// Takes in what the workers have found. Returns the tab that shows it.
    pub fn follow(&mut self, now: f64, desk: &mut Desk) -> Option<Tab> {
        let before = self.selected.and_then(|node| self.place_of(node));
        let counts: Vec<usize> =
            self.sources.iter().map(|source| source.shelf.found.len()).collect();
        let (at, news) = self
            .sources
            .iter_mut()
            .enumerate()
            .find_map(|(at, source)| Some((at, source.follow(now)?)))?;
        // Another source may have news too.
        desk.params.window.wake();
        self.listed_for = None;
        match news {
            News::Rows => {
                self.selected
                    .take_if(|node| node.source == at && matches!(node.kind, Kind::Group(_)));
                let source = &self.sources[at];
                // Shown once, so that the user may look elsewhere while it runs.
                (source.scan.is_some() && counts[at] <= 1 && source.shelf.found.len() > 1)
                    .then_some(Tab::Library)
            }
            News::CannotUnfold(cause) => {
                desk.notices.error("The bank cannot be read", cause);
                None
            }
            News::Failed(cause) => {
                desk.notices.error(&format!("{} was not opened", self.sources[at].name), cause);
                self.remove(at);
                None
            }
            News::Finished(scanned) => {
                if self.selected.is_some_and(|node| node.source == at) {
                    let found = &self.sources[at].shelf.found;
                    let index = found.iter().position(|found| {
                        found.entry().map(|entry| &entry.place) == before.as_ref()
                    });
                    self.select(index.map(|index| Node { source: at, kind: Kind::Found(index) }));
                }
                self.finished(at, scanned, desk).filter(|_| counts[at] <= 1)
            }
        }
    }

    fn place_of(&self, node: Node) -> Option<spume_library::Place> {
        Some(self.sources[node.source].shelf.found[node.kind.found()?].entry()?.place.clone())
    }

    /// A file that holds one sound or bank is put to use at once. Anything more is shown.
    fn finished(&mut self, at: usize, scanned: Scanned, desk: &mut Desk) -> Option<Tab> {
        let source = &mut self.sources[at];
        desk.notices.remarks(&source.name, scanned.notices);
        desk.notices.set_status(format!(
            "Found {} in {}",
            counted(source.shelf.found.len(), "item"),
            source.name
        ));
        if let [only] = &source.shelf.found[..]
            && scanned.intent != Intent::Browse
            && !matches!(only.summary, Summary::Song { .. })
        {
            let target = Target { source, index: 0, program: None };
            let put_to_use = match (scanned.intent, &only.summary) {
                (Intent::AddTone, Summary::Sample { .. } | Summary::Stream { .. }) => {
                    Target::add_as_tone
                }
                (Intent::Use, Summary::Bank { .. }) => Target::open,
                (_, Summary::Bank { .. }) => return Some(Tab::Library),
                _ => Target::add,
            };
            desk.with_aim(scanned.aim, |desk| put_to_use(target, desk));
            self.remove(at);
            return Some(Tab::Bank);
        }
        if let [bank] = source.shelf.banks[..]
            && !source.unfolded.contains_key(&bank)
        {
            source.toggle_bank(bank);
        }
        let first = scanned.main_song.filter(|_| source.shelf.banks.len() <= 1).or(source
            .shelf
            .banks
            .first()
            .copied());
        if self.selected.is_none() {
            self.select(Some(Node { source: at, kind: first.map_or(Kind::Source, Kind::Found) }));
        }
        Some(Tab::Library)
    }

    fn remove(&mut self, at: usize) {
        lane::discard(self.sources.remove(at));
        self.select(None);
    }

    fn select(&mut self, node: Option<Node>) {
        (self.selected, self.song_bank, self.listed_for) = (node, None, None);
    }

    pub fn show(&mut self, ui: &mut Ui, mut rect: Rect, search: &str, desk: &mut Desk) {
        if self.listed_for.as_deref() != Some(search) {
            (self.nodes, self.listed_for) =
                (tree::nodes(&self.sources, search), Some(search.into()));
            self.selected_row =
                self.nodes.iter().position(|(node, _)| Some(*node) == self.selected);
        }
        let foot = super::foot(ui, &mut rect, actions::HEIGHT);
        let list = List {
            name: "Library",
            len: self.nodes.len(),
            selected: self.selected_row,
            empty: "No name matches. Programs are searched once their bank is unfolded.",
        };
        let done = list.show(ui, rect, |row| tree::row(&self.sources, self.nodes[row]));
        actions::show(
            ui,
            foot,
            self.selected.and_then(|node| Target::of(&self.sources, node)),
            &mut self.song_bank,
            desk,
        );
        if let Some((action, row)) = done {
            self.act(action, row, desk);
        }
        if self.sources.iter().any(Source::is_unfolding) {
            crate::editor::widgets::progress_bar(
                ui,
                rect.cut_top(2.0, 0.0),
                ui.input(|input| input.time.fract() as f32),
            );
        }
    }

    fn act(&mut self, action: Action, row: usize, desk: &mut Desk) {
        let node = self.nodes[row].0;
        if self.selected != Some(node) {
            (self.selected, self.selected_row, self.song_bank) = (Some(node), Some(row), None);
        }
        let source = &mut self.sources[node.source];
        let is_folded_bank = |index: usize| {
            source.shelf.banks.contains(&index) && !source.unfolded.contains_key(&index)
        };
        match (action, node.kind) {
            (Action::Button, Kind::Source) => return self.remove(node.source),
            (Action::Fold | Action::Open, Kind::Source) => source.folded ^= true,
            (Action::Fold | Action::Open, Kind::Group(index)) => {
                let label = &source.shelf.groups[index].label;
                if !source.toggled.remove(label) {
                    source.toggled.insert(label.clone());
                }
            }
            (Action::Fold, Kind::Found(index)) => source.toggle_bank(index),
            (Action::Click, Kind::Found(index)) if is_folded_bank(index) => {
                source.toggle_bank(index)
            }
            _ => {
                let Some(target) = Target::of(&self.sources, node) else { return };
                return match action {
                    Action::Click | Action::Step => target.hear(desk),
                    _ => target.put_to_use(self.song_bank, desk),
                };
            }
        }
        self.listed_for = None;
    }
}
