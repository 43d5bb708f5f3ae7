//! Parts that an edit moves to another program, and that undo moves back.

use spume_bank::FIRST_KIT;
use spume_engine::{KIT_PART, PARTS};

use super::Desk;
use crate::editor::document::{Document, Programs, edits};

impl Desk {
    /// Shows a program that the last edit has made, and puts it on the selected part.
    pub fn choose_new_program(&mut self, number: u8) {
        self.show_program(number);
        self.move_with_edit(self.part, number);
    }

    /// Gives the program in view a free number. The parts that are on it go along.
    pub fn renumber(&mut self, to: u8) {
        let from = self.program;
        let parts: Vec<u8> = (0..PARTS as u8).filter(|part| self.asked_by(*part) == from).collect();
        if self.edit("Renumber the program", |bank| edits::renumber(bank, from, to)).is_some() {
            parts.into_iter().for_each(|part| self.move_with_edit(part, to));
            self.choose_new_program(to);
        }
    }

    pub(super) fn move_with_edit(&mut self, part: u8, number: u8) {
        if self.check_reach(part, number) {
            self.document.record_move(part, self.setting(part));
            self.move_part(part, number);
        }
    }

    /// Takes a step through the history, with the parts.
    pub(super) fn retrace(&mut self, step: fn(&mut Document, &mut Programs)) {
        let played = |desk: &Self| {
            let asked = desk.asked_by(desk.part);
            (asked, desk.bank().sounding_program(asked))
        };
        let before = played(self);
        let mut programs = std::array::from_fn(|part| self.setting(part as u8));
        step(&mut self.document, &mut programs);
        for (part, number) in (0..).zip(programs) {
            self.move_part(part, number);
        }
        let (asked, sounding) = played(self);
        if (asked, sounding) != before {
            let exists = self.bank().programs.contains_key(&asked);
            self.show_program(sounding.filter(|_| !exists).unwrap_or(asked));
            self.followed = Some((self.part, self.setting(self.part)));
        }
        self.changed = true;
    }

    /// At once, as a program change does, since there may be no window through which to ask the host.
    fn move_part(&mut self, part: u8, number: u8) {
        if self.setting(part) != number {
            self.params.follow_program_change(part, number);
            self.untold[usize::from(part)] = Some(number);
        }
    }

    /// On part 10 a melodic program's number means a kit.
    fn meant(&self, part: u8, number: u8) -> u8 {
        let has_kits = || self.bank().sounding_program(FIRST_KIT) >= Some(FIRST_KIT);
        if part == KIT_PART && has_kits() { number | FIRST_KIT } else { number }
    }

    fn asked_by(&self, part: u8) -> u8 {
        self.meant(part, self.setting(part))
    }

    /// Whether the part can play the program. If not, the user is told.
    pub(super) fn check_reach(&mut self, part: u8, number: u8) -> bool {
        let reaches = self.meant(part, number) == number;
        if !reaches {
            self.notices.set_status(
                "Part 10 plays only drum kits. Choose another part to play this program.",
            );
        }
        reaches
    }
}
