//! The dialog that chooses a file to open or to write. It also offers the system's own.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Color32, Frame, Id, Modal, Rect, Ui, vec2};
use nice_plug_egui::RepaintNotifier;
use spume_bank::{export, file};

use super::{Choice, Folder, Preferences, name_of, typed_path};
use crate::editor::lane::Lane;
use crate::editor::look::theme::{AMBER, ON_SCREEN};
use crate::editor::look::{Cut, GAP, Icon, ROW, Type, paint};
use crate::editor::widgets::{self, Button, menu, text};

/// No person dismisses a dialog this fast, so there was none.
const NO_DIALOG: Duration = Duration::from_millis(250);
const BUTTON_HEIGHT: f32 = ROW + 4.0;

#[derive(Clone, Copy)]
pub struct FileKind {
    pub label: &'static str,
    pub extension: &'static str,
}

impl FileKind {
    pub const ANY: Self = Self::new("Any file", "");

    pub const fn new(label: &'static str, extension: &'static str) -> Self {
        Self { label, extension }
    }
}

pub struct Picker {
    title: String,
    folder: Folder,
    kinds: Vec<FileKind>,
    kind: usize,
    /// The name to write to. None when opening.
    name: Option<String>,
    answers: Lane<Answer>,
    /// A file that would be replaced, until the user agrees.
    clash: Option<PathBuf>,
    warning: String,
    /// The name is yet to be given the focus.
    is_fresh: bool,
}

enum Answer {
    Chosen(PathBuf),
    /// The file to write, and what is there already.
    Clash(PathBuf, PathBuf),
    Dismissed,
}

impl Picker {
    pub fn open(
        title: &str,
        kind: FileKind,
        preferences: &Preferences,
        repaint: &RepaintNotifier,
    ) -> Self {
        let mut folder = Folder::new("Files to choose from", preferences, repaint);
        folder.start_in(None);
        let answers = Lane::new(repaint);
        Self {
            title: title.into(),
            folder,
            kinds: vec![kind],
            kind: 0,
            name: None,
            answers,
            clash: None,
            warning: String::new(),
            is_fresh: true,
        }
    }

    /// `kinds` is not empty.
    pub fn saving(self, name: &str, kinds: &[FileKind]) -> Self {
        Self { name: Some(file::safe_name(name)), kinds: kinds.into(), ..self }
    }

    pub fn starting_in(mut self, folder: Option<PathBuf>) -> Self {
        self.folder.start_in(folder);
        self
    }

    pub fn is_busy(&self) -> bool {
        self.folder.is_busy() || self.answers.is_busy()
    }

    /// Shows the picker in `slot`, if any, and empties the slot once it is answered or dismissed.
    pub fn run<T>(slot: &mut Option<(Self, T)>, ui: &Ui) -> Option<(PathBuf, T)> {
        Self::run_with(slot, ui, |_, _, _, _| None)
    }

    /// As [`Self::run`], with `more` buttons, which may answer and change the purpose.
    pub fn run_with<T>(
        slot: &mut Option<(Self, T)>,
        ui: &Ui,
        more: impl FnOnce(&mut Ui, Rect, &Folder, &mut T) -> Option<PathBuf>,
    ) -> Option<(PathBuf, T)> {
        let (picker, purpose) = slot.as_mut()?;
        let frame = Frame::popup(&ui.ctx().global_style()).inner_margin(14);
        let modal = Modal::new(Id::unique("picker"))
            .frame(frame)
            .backdrop_color(Color32::from_black_alpha(130));
        let size = vec2(620.0, 460.0).min(ui.ctx().content_rect().size() - vec2(60.0, 60.0));
        let shown = modal.show(ui.ctx(), |ui| {
            let (_, rect) = ui.allocate_space(size);
            let between =
                rect.with_min_y(rect.bottom() - BUTTON_HEIGHT).with_min_x(rect.left() + 128.0);
            picker.show(ui, rect).or_else(|| {
                more(ui, between.with_max_x(between.left() + 212.0), &picker.folder, purpose)
            })
        });
        if shown.inner.is_none() && !shown.should_close() {
            return None;
        }
        ui.ctx().request_repaint();
        let (_, purpose) = slot.take()?;
        Some((shown.inner?, purpose))
    }

    fn show(&mut self, ui: &mut Ui, mut rect: Rect) -> Option<PathBuf> {
        paint::left(
            ui.painter(),
            rect.cut_top(20.0, GAP),
            &self.title,
            Type::Title,
            ON_SCREEN.text,
        );
        let buttons = rect.cut_bottom(BUTTON_HEIGHT, GAP);
        if !self.warning.is_empty() {
            let mut line = rect.cut_bottom(ROW, 4.0);
            widgets::describe(ui, line, &self.warning, "");
            Icon::Warning.paint(ui.painter(), line.cut_left(14.0, 6.0).center(), AMBER);
            paint::left(ui.painter(), line, &self.warning, Type::Body, AMBER);
        }
        let mut confirmed =
            self.name.is_some() && self.name_row(ui, rect.cut_bottom(ROW + 2.0, GAP));

        if let Some(pasted) = text::take_pasted(ui, |_| true) {
            self.folder.go_to(typed_path(&pasted));
        }
        let before = self.folder.path().map(Path::to_owned);
        let choice = self.folder.follow().or(self.folder.show(
            ui,
            rect,
            "",
            self.kinds[self.kind].extension,
        ));
        if before.as_deref() != self.folder.path() {
            self.forget_clash();
        }
        match (choice, &mut self.name) {
            (Some(Choice::Opened(path)), None) => return Some(path),
            (Some(Choice::Opened(path)), Some(_)) => self.check(path),
            (Some(Choice::Selected(path)), Some(name)) => {
                *name = name_of(&path);
                self.forget_clash();
            }
            _ => {}
        }
        confirmed |= self.buttons(ui, buttons);
        match self.answers.take() {
            Some(Ok(Answer::Chosen(path))) => return Some(path),
            Some(Ok(Answer::Clash(path, existing))) => {
                self.warning = format!("{} is already there. Replace it?", name_of(&existing));
                self.clash = Some(path);
            }
            Some(Err(cause)) => self.warning = cause,
            Some(Ok(Answer::Dismissed)) | None => {}
        }
        confirmed.then(|| self.confirm())?
    }

    /// Returns whether Enter was pressed.
    fn name_row(&mut self, ui: &mut Ui, mut rect: Rect) -> bool {
        let label = |index: usize| {
            format!("{} (.{})", self.kinds[index].label, self.kinds[index].extension)
        };
        let kind = menu::choice(
            ui,
            rect.cut_right(240.0, GAP),
            "Format",
            "",
            (self.kind, self.kinds.len()),
            label,
        );
        let name = self.name.get_or_insert_default();
        let field = text::field(ui, rect, "File name", None, name);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_fresh) {
            text::focus_all(ui, field.id, name);
        }
        if kind.is_some()
            && self.kinds.iter().any(|kind| kind.extension == file::extension(Path::new(name)))
        {
            *name = file::stem(Path::new(name));
        }
        if field.changed() || kind.is_some() {
            self.kind = kind.unwrap_or(self.kind);
            self.forget_clash();
        }
        text::entered(&field)
    }

    /// Returns whether the choice was confirmed.
    fn buttons(&mut self, ui: &mut Ui, mut rect: Rect) -> bool {
        let (verb, ready) = match &self.name {
            Some(_) if self.clash.is_some() => ("Replace", true),
            Some(name) => ("Save", !name.trim().is_empty() && self.folder.path().is_some()),
            None => ("Open", self.folder.selected().is_some()),
        };
        let name = format!("{verb} this file");
        let confirmed = Button::new(verb)
            .named(&name)
            .primary()
            .enabled(ready)
            .clicked(ui, rect.cut_right(90.0, GAP));
        if Button::new("Cancel").clicked(ui, rect.cut_right(80.0, GAP)) {
            ui.close();
        }
        let system = Button::new("System dialog…").enabled(!self.answers.is_busy());
        if system.clicked(ui, rect.cut_left(120.0, GAP)) {
            self.ask_the_system();
        }
        confirmed
    }

    fn confirm(&mut self) -> Option<PathBuf> {
        match &self.name {
            // The worker tells a file, which is then opened, from a folder.
            None => self.folder.go_to(self.folder.selected()?.to_owned()),
            Some(_) if self.clash.is_some() => return self.clash.take(),
            Some(name) if name.trim().is_empty() => {}
            Some(name) => self.check(self.folder.path()?.join(typed_path(name))),
        }
        None
    }

    fn forget_clash(&mut self) {
        self.clash = None;
        self.warning.clear();
    }

    fn check(&self, path: PathBuf) {
        let (kinds, kind) = (self.kinds.clone(), self.kinds[self.kind]);
        self.answers.run(move || Ok(answer_for(&path, None, &kinds, kind)));
    }

    fn ask_the_system(&self) {
        let (kinds, kind) = (self.kinds.clone(), self.kinds[self.kind]);
        let (title, name, folder) =
            (self.title.clone(), self.name.clone(), self.folder.path().map(Path::to_owned));
        self.answers.run(move || {
            let mut dialog =
                rfd::FileDialog::new().set_title(title).set_directory(folder.unwrap_or_default());
            if !kind.extension.is_empty() {
                dialog = dialog.add_filter(kind.label, &[kind.extension]);
            }
            let opened = Instant::now();
            let answer = match name {
                None => dialog.pick_file().map(Answer::Chosen),
                Some(name) => {
                    let (suggested, _) = with_extension(Path::new(&name), &kinds, kind);
                    let path = dialog.set_file_name(name_of(&suggested)).save_file();
                    path.map(|path| answer_for(&path, Some(&path), &kinds, kind))
                }
            };
            match answer {
                None if opened.elapsed() < NO_DIALOG => {
                    Err("This system has no file dialog. Use the list above.".into())
                }
                answer => Ok(answer.unwrap_or(Answer::Dismissed)),
            }
        });
    }
}

/// A typed extension, if it is one of `kinds`, wins over the chosen `kind`.
fn with_extension(path: &Path, kinds: &[FileKind], kind: FileKind) -> (PathBuf, FileKind) {
    match kinds.iter().find(|kind| kind.extension == file::extension(path)) {
        Some(typed) => (path.to_owned(), *typed),
        None => (path.with_added_extension(kind.extension), kind),
    }
}

/// The user has `agreed` to replace one file already.
fn answer_for(path: &Path, agreed: Option<&Path>, kinds: &[FileKind], kind: FileKind) -> Answer {
    let (path, _) = with_extension(path, kinds, kind);
    let existing = std::iter::once(path.clone())
        .chain(export::companion(&path))
        .find(|file| Some(&**file) != agreed && file.exists());
    match existing {
        Some(existing) => Answer::Clash(path, existing),
        None => Answer::Chosen(path),
    }
}
