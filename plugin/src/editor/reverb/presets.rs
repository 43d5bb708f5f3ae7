//! Stepping through, opening and saving reverb presets.

use std::path::{Path, PathBuf};

use egui::{Rect, Ui};
use nice_plug::prelude::ParamSetter;
use nice_plug_egui::RepaintNotifier;
use spume_bank::file;
use spume_reverb::Preset;

use super::Owner;
use crate::editor::files::{FileKind, Picker, Preferences, name_of};
use crate::editor::lane::{Lane, Outcome};
use crate::editor::look::{Cut, Icon};
use crate::editor::notices::Notices;
use crate::editor::widgets::{Button, menu};

const KIND: FileKind = FileKind::new("Reverb preset", Preset::EXTENSION);

pub struct Presets {
    preferences: Preferences,
    repaint: RepaintNotifier,
    /// The built-in ones, then the user's. Empty until the panel is first shown.
    all: Vec<Preset>,
    /// The last one chosen, from which the arrows step.
    chosen: Option<usize>,
    picker: Option<(Picker, Purpose)>,
    own: Lane<Vec<Preset>>,
    opening: Lane<Preset>,
    saving: Lane<PathBuf>,
}

enum Purpose {
    Open,
    Save,
}

impl Presets {
    pub fn new(preferences: &Preferences, repaint: &RepaintNotifier) -> Self {
        Self {
            preferences: preferences.clone(),
            repaint: repaint.clone(),
            all: Vec::new(),
            chosen: None,
            picker: None,
            own: Lane::new(repaint),
            opening: Lane::new(repaint),
            saving: Lane::new(repaint),
        }
    }

    pub fn is_busy(&self) -> bool {
        let picking = self.picker.as_ref().is_some_and(|(picker, _)| picker.is_busy());
        picking || self.own.is_busy() || self.opening.is_busy() || self.saving.is_busy()
    }

    pub fn rest(&mut self) {
        self.picker = None;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        owner: &impl Owner,
        setter: &ParamSetter,
        notices: &mut Notices,
    ) {
        self.follow(ui, owner, setter, notices);
        let settings = owner.reverb().settings();
        let sounds_so = |index: &usize| {
            self.all.get(*index).is_some_and(|preset| preset.applied_to(&settings) == settings)
        };
        let current =
            self.chosen.filter(sounds_so).or_else(|| (0..self.all.len()).rfind(sounds_so));
        let name = current.map_or("Custom", |index| &self.all[index].name).to_owned();

        rect.set_width(rect.width().min(380.0));
        let picker = |title: &str| {
            Picker::open(title, KIND, &self.preferences, &self.repaint)
                .starting_in(self.preferences.reverb_presets())
        };
        if Button::new("Save").named("Save a preset").clicked(ui, rect.cut_right(48.0, 3.0)) {
            self.picker =
                Some((picker("Save a reverb preset").saving(&name, &[KIND]), Purpose::Save));
        }
        if Button::new("Open").named("Open a preset").clicked(ui, rect.cut_right(48.0, 6.0)) {
            self.picker = Some((picker("Open a reverb preset"), Purpose::Open));
        }

        let (count, from) = (self.all.len(), current.or(self.chosen).unwrap_or(0));
        let next = Button::icon(Icon::Right, "Next preset").clicked(ui, rect.cut_right(22.0, 2.0));
        let previous =
            Button::icon(Icon::Left, "Previous preset").clicked(ui, rect.cut_right(22.0, 3.0));
        let mut picked =
            next.then(|| (from + 1) % count).or(previous.then(|| (from + count - 1) % count));
        let about = current.map_or("", |index| &self.all[index].about);
        let list = menu::drop_down(ui, rect, "Preset", &name, about);
        if list.clicked() {
            self.list_own();
        }
        menu::under(&list, 220.0, |ui| {
            picked = menu::items(ui, count, current, |index| self.all[index].name.clone())
        });
        if let Some(index) = picked {
            self.chosen = picked;
            owner.apply_preset(&self.all[index], setter);
            notices.set_status(&self.all[index].about);
        }
    }

    fn follow(&mut self, ui: &Ui, owner: &impl Owner, setter: &ParamSetter, notices: &mut Notices) {
        if self.all.is_empty() {
            self.all = Preset::built_in().into();
            self.list_own();
        }
        if let Some(Ok(own)) = self.own.take() {
            self.all.splice(Preset::built_in().len().., own);
        }
        match Picker::run(&mut self.picker, ui) {
            Some((path, Purpose::Open)) => self.opening.restart(move || read(&path)),
            Some((path, Purpose::Save)) => {
                let text = owner.preset(&file::stem(&path)).write();
                self.saving.run(move || {
                    file::write(&path, text.as_bytes())
                        .map(|()| path)
                        .map_err(|error| error.to_string())
                });
            }
            None => {}
        }
        if let Some(preset) = self
            .opening
            .take()
            .and_then(|opened| notices.check("The preset was not opened", opened))
        {
            owner.apply_preset(&preset, setter);
            notices.set_status(format!("Opened {}", preset.name));
        }
        if let Some(path) =
            self.saving.take().and_then(|saved| notices.check("The preset was not saved", saved))
        {
            notices.set_status(format!("Saved {}", name_of(&path)));
            self.chosen = None;
            self.list_own();
        }
    }

    /// A file that cannot be read is left out here, and says why when it is opened.
    fn list_own(&self) {
        let Some(folder) = self.preferences.reverb_presets() else { return };
        self.own.run(move || {
            let paths =
                std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            let mut own: Vec<Preset> = paths
                .filter(|path| file::extension(path) == KIND.extension)
                .flat_map(|path| read(&path))
                .collect();
            own.sort_by_key(|preset| preset.name.to_lowercase());
            Ok(own)
        });
    }
}

fn read(path: &Path) -> Outcome<Preset> {
    let bytes = file::read(path, Preset::MAX_BYTES).map_err(|error| error.to_string())?;
    Preset::read(&bytes, &file::stem(path)).map_err(|error| format!("{}: {error}", path.display()))
}
