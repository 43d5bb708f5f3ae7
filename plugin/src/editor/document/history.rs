//! Undo and redo. A step is a whole bank, which shares its samples with its neighbours.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use spume_bank::{Bank, Recording};
use spume_engine::PARTS;

const MOST_STEPS: usize = 500;
/// Of audio that only the history still holds.
const MOST_BYTES: usize = 512 << 20;

/// The value of each part's program parameter.
pub type Programs = [u8; PARTS];

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The gesture that made the last step, which may yet add to it.
    open: Option<u64>,
}

struct Step {
    label: String,
    bank: Arc<Bank>,
    /// Of the parts that the change moved.
    programs: BTreeMap<u8, u8>,
    bytes: usize,
}

impl History {
    /// All that one `gesture` does under one label is one step.
    pub fn record(&mut self, label: &str, gesture: u64, before: &Arc<Bank>, after: &Bank) {
        self.redo.clear();
        if self.continues(label, gesture) {
            return;
        }
        self.open = Some(gesture);
        self.undo.push(Step {
            label: label.into(),
            bank: before.clone(),
            programs: BTreeMap::new(),
            bytes: bytes_lost(before, after),
        });
        while self.undo.len() > MOST_STEPS
            || self.undo.iter().map(|step| step.bytes).sum::<usize>() > MOST_BYTES
        {
            self.undo.remove(0);
        }
    }

    /// The last step takes `part` away from `program`.
    pub fn record_move(&mut self, part: u8, program: u8) {
        if let Some(step) = self.undo.last_mut() {
            step.programs.entry(part).or_insert(program);
        }
    }

    /// Whether a change would add to the last step.
    pub fn continues(&self, label: &str, gesture: u64) -> bool {
        self.open == Some(gesture) && self.undo_label() == Some(label)
    }

    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.undo.last()?.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.redo.last()?.label)
    }

    pub fn undo(&mut self, present: &Arc<Bank>, programs: &mut Programs) -> Option<Arc<Bank>> {
        self.open = None;
        exchange(&mut self.undo, &mut self.redo, present, programs)
    }

    pub fn redo(&mut self, present: &Arc<Bank>, programs: &mut Programs) -> Option<Arc<Bank>> {
        self.open = None;
        exchange(&mut self.redo, &mut self.undo, present, programs)
    }
}

fn exchange(
    from: &mut Vec<Step>,
    to: &mut Vec<Step>,
    present: &Arc<Bank>,
    programs: &mut Programs,
) -> Option<Arc<Bank>> {
    let mut step = from.pop()?;
    let bank = std::mem::replace(&mut step.bank, present.clone());
    for (part, program) in &mut step.programs {
        std::mem::swap(program, &mut programs[usize::from(*part)]);
    }
    to.push(step);
    Some(bank)
}

fn bytes_lost(before: &Bank, after: &Bank) -> usize {
    let kept: HashSet<_> = after.samples.iter().map(Arc::as_ptr).collect();
    let samples = before.samples.iter().filter(|sample| !kept.contains(&Arc::as_ptr(sample)));
    let streams = before
        .streams
        .iter()
        .filter(|stream| !after.streams.iter().any(|kept| Arc::ptr_eq(kept, stream)));
    samples
        .map(|sample| {
            sample.adpcm.len() + sample.recording.as_ref().map_or(0, Recording::packed_bytes)
        })
        .sum::<usize>()
        + streams.map(|stream| stream.sound_groups.len()).sum::<usize>()
}
