//! One file, folder or disc in the library: its scan, and what is unfolded in it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use nice_plug_egui::RepaintNotifier;
use parking_lot::Mutex;
use spume_bank::Bank;
use spume_import::Progress;
use spume_library::Entry;

use super::Intent;
use super::shelf::Shelf;
use crate::editor::files::{Preferences, name_of};
use crate::editor::instrument::desk::Aim;
use crate::editor::lane::{self, Lane, Outcome};

pub struct Source {
    /// None for the factory bank.
    pub path: Option<PathBuf>,
    pub name: String,
    pub shelf: Shelf,
    pub folded: bool,
    /// The labels of the groups that the user has folded or unfolded from how they began.
    pub toggled: HashSet<String>,
    /// The banks whose programs are listed, by their index on the shelf.
    pub unfolded: HashMap<usize, Arc<Bank>>,
    pub scan: Option<Scan>,
    repaint: RepaintNotifier,
    unfolding: Lane<(usize, Arc<Bank>)>,
}

pub struct Scan {
    pub progress: Progress,
    found: Arc<Mutex<Vec<Entry>>>,
    previews: Lane<Shelf>,
    previewed_at: f64,
    end: Lane<(Shelf, Scanned)>,
}

/// What a whole scan adds to its shelf.
pub struct Scanned {
    pub intent: Intent,
    pub aim: Aim,
    pub notices: Vec<String>,
    pub main_song: Option<usize>,
}

pub enum News {
    /// It has other rows now.
    Rows,
    Finished(Scanned),
    Failed(String),
    CannotUnfold(String),
}

const PREVIEW_SECONDS: f64 = 0.15;

impl Source {
    pub fn factory(repaint: &RepaintNotifier) -> Self {
        let unfolded = HashMap::from([(0, spume_engine::factory_bank())]);
        Self { shelf: Shelf::factory(), unfolded, ..Self::empty(repaint) }
    }

    pub fn open(
        path: PathBuf,
        intent: Intent,
        aim: Aim,
        preferences: &Preferences,
        repaint: &RepaintNotifier,
    ) -> Self {
        let (progress, found, end) =
            (Progress::default(), Arc::<Mutex<Vec<Entry>>>::default(), Lane::new(repaint));
        let job = (path.clone(), progress.clone(), found.clone(), preferences.clone());
        end.run(move || {
            let (path, progress, found, preferences) = job;
            let library =
                spume_library::open(&path, &progress, |entry| found.lock().push(entry.clone()));
            let library = library.map_err(|error| error.to_string())?;
            preferences.remember(&path);
            let notices = library.notices.iter().map(ToString::to_string).collect();
            Ok((
                Shelf::of(library.entries),
                Scanned { intent, aim, notices, main_song: library.main_song },
            ))
        });
        let scan =
            Scan { progress, found, previews: Lane::new(repaint), previewed_at: f64::MIN, end };
        Self { name: name_of(&path), path: Some(path), scan: Some(scan), ..Self::empty(repaint) }
    }

    fn empty(repaint: &RepaintNotifier) -> Self {
        Self {
            path: None,
            name: String::new(),
            shelf: Shelf::default(),
            folded: false,
            toggled: HashSet::new(),
            unfolded: HashMap::new(),
            scan: None,
            repaint: repaint.clone(),
            unfolding: Lane::new(repaint),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.scan.is_some() || self.unfolding.is_busy()
    }

    pub fn is_unfolding(&self) -> bool {
        self.unfolding.is_busy()
    }

    /// Lists a bank's programs, or stops listing them.
    pub fn toggle_bank(&mut self, index: usize) {
        if self.unfolded.remove(&index).is_none() {
            let load = self.shelf.found[index].origin.load();
            self.unfolding.run(move || Ok((index, load(&Progress::default())?.0)));
        }
    }

    pub fn follow(&mut self, now: f64) -> Option<News> {
        match self.unfolding.take() {
            Some(Ok((index, bank))) => {
                self.unfolded.insert(index, bank);
                self.repaint.request_repaint();
                return Some(News::Rows);
            }
            Some(Err(cause)) => return Some(News::CannotUnfold(cause)),
            None => {}
        }
        let scan = self.scan.as_mut()?;
        if let Some(end) = scan.end.take() {
            return Some(self.finish(end));
        }
        if let Some(Ok(preview)) = scan.previews.take() {
            lane::discard(std::mem::replace(&mut self.shelf, preview));
            return Some(News::Rows);
        }
        let has_more =
            scan.found.try_lock().is_some_and(|found| found.len() > self.shelf.found.len());
        if has_more && !scan.previews.is_busy() && now > scan.previewed_at + PREVIEW_SECONDS {
            let found = scan.found.clone();
            scan.previewed_at = now;
            scan.previews.run(move || {
                let entries = found.lock().clone();
                Ok(Shelf::of(entries))
            });
        }
        None
    }

    fn finish(&mut self, end: Outcome<(Shelf, Scanned)>) -> News {
        lane::discard(self.scan.take());
        match end {
            Ok((shelf, scanned)) => {
                // The finished shelf is in another order.
                let place = |shelf: &Shelf, index: usize| {
                    shelf.found[index].entry().map(|entry| entry.place.clone())
                };
                let moved = |index: usize| {
                    shelf
                        .banks
                        .iter()
                        .copied()
                        .find(|new| place(&shelf, *new) == place(&self.shelf, index))
                };
                self.unfolded = self
                    .unfolded
                    .iter()
                    .filter_map(|(index, bank)| Some((moved(*index)?, bank.clone())))
                    .collect();
                self.unfolding.abandon();
                lane::discard(std::mem::replace(&mut self.shelf, shelf));
                News::Finished(scanned)
            }
            Err(cause) => News::Failed(cause),
        }
    }
}

impl Drop for Scan {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
