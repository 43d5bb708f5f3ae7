//! The tab that lists the project's own programs.

use egui::{Rect, Ui};
use spume_bank::{FIRST_KIT, Program};

use crate::editor::document::edits;
use crate::editor::instrument::desk::Desk;
use crate::editor::instrument::program::{contents, title};
use crate::editor::look::{Cut, Icon, ROW};
use crate::editor::widgets::Button;
use crate::editor::widgets::list::{List, Row};

pub fn show(ui: &mut Ui, mut rect: Rect, search: &str, desk: &mut Desk) {
    let foot = super::foot(ui, &mut rect, ROW + 2.0);
    let bank = desk.bank().clone();
    let matches = |number: &u8| {
        search.is_empty()
            || format!("{number} {}", title(&bank, *number)).to_lowercase().contains(search)
    };
    let numbers: Vec<u8> = bank.programs.keys().copied().filter(matches).collect();
    let selected = numbers.iter().position(|number| *number == desk.program);
    let empty = if bank.programs.is_empty() { "No programs yet." } else { "No name matches." };
    let done =
        List { name: "Programs", len: numbers.len(), selected, empty }.show(ui, rect, |row| {
            let number = numbers[row];
            Row {
                text: title(&bank, number).into(),
                number: Some(number),
                detail: contents(number, &bank.programs[&number]),
                ..Row::default()
            }
        });
    if let Some((_, row)) = done {
        desk.try_program(numbers[row]);
    }
    buttons(ui, foot, desk);
}

fn buttons(ui: &mut Ui, rect: Rect, desk: &mut Desk) {
    let [new, copy, delete] = rect.columns(4.0);
    let (number, present) = (desk.program, desk.program().is_some());
    let mut added = None;
    if Button::new("New").named("New program").with_icon(Icon::Plus).clicked(ui, new) {
        added = desk.edit("Add a program", |bank| {
            edits::add_program(bank, Program::new("New program", Vec::new()), false)
        });
    }
    if Button::new("Copy")
        .named("Copy the program")
        .with_icon(Icon::Copy)
        .enabled(present)
        .clicked(ui, copy)
    {
        added = desk.edit("Copy a program", |bank| {
            let copy = Program {
                name: format!("{} copy", title(bank, number)),
                ..bank.programs[&number].clone()
            };
            edits::add_program(bank, copy, number >= FIRST_KIT)
        });
    }
    if Button::new("Delete")
        .named("Delete the program")
        .with_icon(Icon::Bin)
        .enabled(present)
        .clicked(ui, delete)
    {
        desk.edit("Delete a program", |bank| edits::keep_programs(bank, |other| other != number));
    }
    if let Some(number) = added {
        desk.choose_new_program(number);
    }
}
