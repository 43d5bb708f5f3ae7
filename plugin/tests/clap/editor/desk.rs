//! An editor with no window, a host that obeys it, and a folder of the user's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use nice_plug::prelude::ParamSetter;
use spume_bank::{Bank, Program, Sample, Sound, Tone};
use spume_engine::{Instrument, PreparedBank};
use spume_plugin::Shared;
use spume_plugin::editor::{EffectView, InstrumentView, Shell, View, Window};
use spume_plugin::params::{EffectParams, InstrumentParams};
use tempfile::TempDir;

use crate::gestures::Gestures;

type Audio = Box<dyn FnMut(&mut Vec<f32>)>;

pub struct Desk<V: View, P> {
    pub harness: Harness<'static, (Shell, V)>,
    pub params: Arc<P>,
    pub host: Arc<Gestures>,
    pub folder: TempDir,
    /// Runs for one block after each frame, and adds to what was heard.
    audio: Audio,
    heard: Vec<f32>,
}

pub type Sampler = Desk<InstrumentView, InstrumentParams>;

pub fn instrument() -> Sampler {
    let (mut engine, remote) = Instrument::new(PreparedBank::factory());
    let params = Arc::new(InstrumentParams::new(Arc::new(Shared::new(remote))));
    let (folder, played) = (TempDir::new().unwrap(), params.clone());
    let view = InstrumentView::new(params.clone(), Some(folder.path().join("settings")));
    let audio = move |heard: &mut Vec<f32>| {
        let [mut left, mut right] = [[0.0; 735]; 2];
        engine.set_settings(&played.settings());
        engine.process([&mut left, &mut right]);
        heard.extend(left);
    };
    Desk::new(view, params.window.clone(), params, folder, Box::new(audio))
}

pub fn effect() -> Desk<EffectView, EffectParams> {
    let (params, folder) = (Arc::new(EffectParams::default()), TempDir::new().unwrap());
    let view = EffectView::new(params.clone(), Some(folder.path().join("settings")));
    Desk::new(view, params.window.clone(), params, folder, Box::new(|_| {}))
}

impl<V: View, P> Desk<V, P> {
    pub fn new(
        view: V,
        window: Arc<Window>,
        params: Arc<P>,
        folder: TempDir,
        audio: Audio,
    ) -> Self {
        let host = Arc::new(Gestures::default());
        let obeys = host.clone();
        let show = move |ui: &mut egui::Ui, (shell, view): &mut (Shell, V)| {
            ui.set_clip_rect(ui.ctx().content_rect());
            shell.show(ui, view, &ParamSetter::new(&*obeys));
        };
        let builder = Harness::builder()
            .with_size(V::SMALLEST)
            .with_step_dt(1.0 / 60.0)
            .allow_missing_glyphs();
        let harness = builder.build_ui_state(show, (Shell::new(window), view));
        let mut desk = Self { harness, params, host, folder, audio, heard: Vec::new() };
        desk.settle();
        desk
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.step();
            self.play_block();
        }
    }

    pub fn play_block(&mut self) {
        (self.audio)(&mut self.heard);
    }

    /// Runs until no worker has anything left to deliver.
    pub fn settle(&mut self) {
        let (start, mut quiet) = (Instant::now(), 0);
        while quiet < 4 {
            self.frames(1);
            quiet += 1;
            if self.harness.state().1.is_busy() {
                assert!(start.elapsed() < Duration::from_secs(120), "the editor stays busy");
                std::thread::sleep(Duration::from_millis(5));
                quiet = 0;
            }
        }
    }

    /// The left channel from now on, while `act` is done and for a third of a second more.
    pub fn listen(&mut self, act: impl FnOnce(&mut Self)) -> Vec<f32> {
        self.heard.clear();
        act(self);
        self.frames(20);
        std::mem::take(&mut self.heard)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn assert_shows(&self, words: &str) {
        assert!(self.shows(words), "{words:?} is not among {:?}", self.names());
    }

    pub fn names(&self) -> Vec<String> {
        let name = |node: egui_kittest::Node| node.accesskit_node().label().or(node.value());
        self.harness.root().children_recursive().filter_map(name).collect()
    }

    /// Of the topmost control with this name.
    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        let found = self.harness.query_all_by_label(name).last();
        found.unwrap_or_else(|| panic!("{name:?} is not among {:?}", self.names())).rect()
    }

    /// What a control shows.
    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.harness.get_by_label(name).value().unwrap()
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.frames(1);
    }

    pub fn click_at(&mut self, pos: Pos2, times: usize) {
        // Long enough after the last click not to double it.
        let later = self.harness.ctx.input(|input| input.time) + 1.0;
        self.harness.input_mut().time = Some(later);
        for _ in 0..times {
            self.button(pos, true);
            self.button(pos, false);
        }
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center(), 1);
    }

    #[track_caller]
    pub fn double_click(&mut self, name: &str) {
        self.click_at(self.rect(name).center(), 2);
    }

    pub fn drag_from(&mut self, from: Pos2, by: Vec2) {
        self.button(from, true);
        for step in 1..=4 {
            self.harness.event(Event::PointerMoved(from + by * step as f32 / 4.0));
            self.frames(1);
        }
        self.button(from + by, false);
        self.settle();
    }

    #[track_caller]
    pub fn drag(&mut self, name: &str, by: Vec2) {
        self.drag_from(self.rect(name).center(), by);
    }

    /// Scrolls by `points` on a trackpad, in small moves.
    pub fn wheel(&mut self, pos: Pos2, points: f32) {
        self.harness.event(Event::PointerMoved(pos));
        for _ in 0..(points.abs() / 4.0) as usize {
            self.harness.event(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: egui::vec2(0.0, 4.0_f32.copysign(points)),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Also how the window delivers a paste.
    pub fn text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    /// Clicks a value, a name or a field, and types over it.
    #[track_caller]
    pub fn type_into(&mut self, name: &str, text: &str) {
        let node = self.harness.query_all_by_label(name).last().expect(name);
        if node.accesskit_node().role() == egui::Role::Slider {
            node.click_accesskit();
            self.settle();
        } else {
            self.click(name);
        }
        self.press(Modifiers::COMMAND, Key::A);
        self.text(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn paste_path(&mut self, path: &Path) {
        self.text(path.to_str().unwrap());
    }

    /// Answers the dialog that asks for a name.
    pub fn save_as(&mut self, name: &str) -> PathBuf {
        let folder = self.folder.path().to_owned();
        self.type_into("Type or paste a path", folder.to_str().unwrap());
        self.type_into("File name", name);
        self.path(name)
    }
}

impl Sampler {
    /// The one that plays and is saved.
    pub fn bank(&self) -> Arc<Bank> {
        self.params.shared.bank()
    }

    /// Part 1's.
    pub fn program(&self) -> Program {
        let number =
            self.params.shared.remote().bank().program_for(0, self.params.settings().programs[0]);
        self.bank().programs[&number.unwrap()].clone()
    }

    pub fn tone(&self) -> Tone {
        let program = self.program();
        *program.tones.iter().find(|tone| tone.keys.contains(60)).unwrap_or(&program.tones[0])
    }

    pub fn sample(&self) -> Arc<Sample> {
        let Sound::Sample(index) = self.tone().sound else { panic!("the tone has no sample") };
        self.bank().samples[index].clone()
    }

    /// A point in the column of `key`, near the bottom of the control `name`.
    pub fn on_key(&self, name: &str, key: u8) -> Pos2 {
        let rect = self.rect(name);
        egui::pos2(rect.left() + (f32::from(key) + 0.5) / 128.0 * rect.width(), rect.bottom() - 4.0)
    }
}
