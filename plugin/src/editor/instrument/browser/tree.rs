//! The library's rows. They are listed again only when something changes.

use super::shelf::Group;
use super::source::Source;
use crate::editor::instrument::program::{contents, title};
use crate::editor::look::Icon;
use crate::editor::units;
use crate::editor::widgets::list::Row;

/// A group with more, and with no bank or song among the first of them, starts folded.
const FEW: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub struct Node {
    pub source: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Source,
    Group(usize),
    Found(usize),
    Program(usize, u8),
}

impl Kind {
    /// The index on the shelf of what it is, or is part of.
    pub fn found(self) -> Option<usize> {
        match self {
            Self::Found(index) | Self::Program(index, _) => Some(index),
            Self::Source | Self::Group(_) => None,
        }
    }
}

fn is_unfolded(source: &Source, group: &Group) -> bool {
    let matters = |index: &usize| {
        source.shelf.found[*index].entry().is_some_and(|entry| entry.is_bank() || entry.is_song())
    };
    let at_first = group.members.len() <= FEW || group.members.iter().take(FEW).any(matters);
    at_first != source.toggled.contains(&group.label)
}

/// Each node with its depth. A search unfolds whatever holds a match, and hides the rest.
pub fn nodes(sources: &[Source], search: &str) -> Vec<(Node, usize)> {
    let mut nodes = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        let node = |kind: Kind| Node { source: at, kind };
        let has_heading = source.path.is_some();
        let top = nodes.len();
        nodes.extend(has_heading.then_some((node(Kind::Source), 0)));
        for (index, group) in
            source.shelf.groups.iter().enumerate().filter(|_| !source.folded || !search.is_empty())
        {
            let (start, has_label) = (nodes.len(), !group.label.is_empty());
            let depth = usize::from(has_heading) + usize::from(has_label);
            nodes.extend(has_label.then_some((node(Kind::Group(index)), usize::from(has_heading))));
            if has_label && search.is_empty() && !is_unfolded(source, group) {
                continue;
            }
            for &member in &group.members {
                let matches = source.shelf.found[member].lowercase.contains(search);
                let before = nodes.len();
                nodes.push((node(Kind::Found(member)), depth));
                if let Some(bank) = source.unfolded.get(&member) {
                    let sounding =
                        bank.programs.iter().filter(|(_, program)| !program.tones.is_empty());
                    let shown = sounding.filter(|(_, program)| {
                        matches || program.name.to_lowercase().contains(search)
                    });
                    nodes.extend(
                        shown.map(|(number, _)| (node(Kind::Program(member, *number)), depth + 1)),
                    );
                }
                if !matches && nodes.len() == before + 1 {
                    nodes.pop();
                }
            }
            if has_label && nodes.len() == start + 1 {
                nodes.pop();
            }
        }
        if has_heading && !search.is_empty() && nodes.len() == top + 1 {
            nodes.pop();
        }
    }
    nodes
}

pub fn row(sources: &[Source], (node, depth): (Node, usize)) -> Row<'_> {
    let source = &sources[node.source];
    let row = Row { depth, ..Row::default() };
    match node.kind {
        Kind::Source => Row {
            text: source.name.as_str().into(),
            icon: Some(Icon::Disc),
            detail: units::grouped(source.shelf.found.len()),
            unfolded: Some(!source.folded),
            button: Some((Icon::Close, "Remove from the library")),
            ..row
        },
        Kind::Group(index) => {
            let group = &source.shelf.groups[index];
            let (detail, unfolded) =
                (units::grouped(group.members.len()), Some(is_unfolded(source, group)));
            Row {
                text: group.label.as_str().into(),
                icon: Some(Icon::Folder),
                detail,
                unfolded,
                ..row
            }
        }
        Kind::Found(index) => {
            let found = &source.shelf.found[index];
            let unfolded =
                (found.icon() == Icon::Bank).then(|| source.unfolded.contains_key(&index));
            Row {
                text: found.name.as_str().into(),
                icon: Some(found.icon()),
                detail: found.figure(),
                tags: found.entry().map_or(&[], |entry| &entry.tags),
                unfolded,
                ..row
            }
        }
        Kind::Program(index, number) => {
            let bank = &source.unfolded[&index];
            let detail = contents(number, &bank.programs[&number]);
            Row {
                text: title(bank, number).into(),
                number: Some(number),
                detail,
                button: Some((Icon::Plus, "Add to my bank")),
                ..row
            }
        }
    }
}
