//! What one opened file holds, grouped by where it lies. It is built on a worker.

use std::collections::HashMap;
use std::sync::Arc;

use spume_bank::{Bank, Content, Item, Summary};
use spume_import::{Options, Progress};
use spume_library::{Entry, Format};

use crate::editor::document::jobs::Load;
use crate::editor::lane::Outcome;
use crate::editor::look::Icon;
use crate::editor::units;

#[derive(Default)]
pub struct Shelf {
    pub found: Vec<Found>,
    pub groups: Vec<Group>,
    /// The indices of its banks.
    pub banks: Vec<usize>,
}

pub struct Found {
    pub name: String,
    /// Its name and its place, for searching.
    pub lowercase: String,
    pub summary: Summary,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Factory,
    Entry(Arc<Entry>),
}

/// A folder, or a file that holds several things. The one with no label is the top level.
pub struct Group {
    pub label: String,
    pub members: Vec<usize>,
}

impl Shelf {
    pub fn factory() -> Self {
        let bank = spume_engine::factory_bank();
        let summary = Item::new("", Content::Bank(Bank::clone(&bank))).summary();
        let found = Found {
            name: "Factory bank".into(),
            lowercase: "factory bank".into(),
            summary,
            origin: Origin::Factory,
        };
        Self {
            found: vec![found],
            groups: vec![Group { label: String::new(), members: vec![0] }],
            banks: vec![0],
        }
    }

    pub fn of(entries: Vec<Entry>) -> Self {
        let mut in_file: HashMap<&[String], usize> = HashMap::new();
        for entry in &entries {
            *in_file.entry(&entry.place.path).or_default() += 1;
        }
        let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
        for (index, entry) in entries.iter().enumerate() {
            let path = if in_file[&*entry.place.path] > 2 {
                &entry.place.path
            } else {
                entry.place.folder()
            };
            let inside = path.get(1..).unwrap_or_default();
            let group = *places.entry(inside).or_insert_with(|| {
                groups.push(Group {
                    label: spume_bank::one_line(inside.join("/")),
                    members: Vec::new(),
                });
                groups.len() - 1
            });
            groups[group].members.push(index);
        }
        let banks = (0..entries.len()).filter(|index| entries[*index].is_bank()).collect();
        let found = entries.into_iter().map(|entry| Found {
            name: spume_bank::one_line(&entry.name),
            lowercase: format!(
                "{} {}",
                entry.name,
                entry.place.path[1.min(entry.place.path.len())..].join("/")
            )
            .to_lowercase(),
            summary: entry.summary.clone(),
            origin: Origin::Entry(entry.into()),
        });
        Self { found: found.collect(), groups, banks }
    }
}

impl Found {
    pub fn entry(&self) -> Option<&Entry> {
        match &self.origin {
            Origin::Entry(entry) => Some(entry),
            Origin::Factory => None,
        }
    }

    pub fn icon(&self) -> Icon {
        match self.summary {
            Summary::Bank { .. } => Icon::Bank,
            Summary::Song { .. } => Icon::Note,
            Summary::Stream { .. } => Icon::Disc,
            Summary::Sample { .. } => Icon::Wave,
        }
    }

    /// A figure for the end of its row.
    pub fn figure(&self) -> String {
        match self.summary {
            Summary::Bank { bytes, .. } => units::size(bytes),
            Summary::Song { seconds, .. } => units::clock(seconds),
            Summary::Sample { rate, frames, .. } | Summary::Stream { rate, frames, .. } => {
                units::time(frames as f64 / f64::from(rate))
            }
        }
    }

    pub fn description(&self) -> String {
        let mut text = self.summary.to_string();
        if let Some(entry) = self.entry() {
            if entry.format == Format::Headerless {
                text = "Raw sample. Its pitch is a guess".into();
            }
            if !entry.copies.is_empty() {
                text += &format!(", found {} times", entry.copies.len() + 1);
            }
        }
        text
    }
}

impl Origin {
    /// A bank as it is, or one that plays the sample or stream.
    pub fn load(&self) -> Load {
        let origin = self.clone();
        Arc::new(move |progress| match &origin {
            Self::Factory => Ok((spume_engine::factory_bank(), Vec::new())),
            Self::Entry(entry) => {
                let loaded = entry
                    .load_bank(&Options::default(), progress)
                    .map_err(|error| error.to_string())?;
                Ok((Arc::new(loaded.value), loaded.notes))
            }
        })
    }
}

pub fn load_item(entry: &Entry, progress: &Progress) -> Outcome<Item> {
    Ok(entry.load(&Options::default(), progress).map_err(|error| error.to_string())?.value)
}
