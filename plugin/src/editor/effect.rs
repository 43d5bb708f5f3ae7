//! The effect's editor: the reverb's panel under a bar of meters.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Rect, Ui, Vec2, vec2};
use nice_plug::prelude::ParamSetter;
use spume_reverb::Preset;

use super::files::Preferences;
use super::look::theme::ON_SCREEN;
use super::look::{Cut, GAP, Type, paint};
use super::notices::Notices;
use super::reverb::{Owner, ReverbPanel};
use super::shell::{self, View};
use super::widgets::param::{self, Control};
use super::widgets::{self, Flash, LevelMeter, Shape};
use crate::params::{EffectParams, ReverbParams};

pub struct EffectView {
    params: Arc<EffectParams>,
    panel: ReverbPanel,
    notices: Notices,
    meters: [LevelMeter; 2],
    clips: u32,
    clip_light: Flash,
}

impl EffectView {
    /// The user's presets are kept in `settings_folder`.
    pub fn new(params: Arc<EffectParams>, settings_folder: Option<PathBuf>) -> Self {
        let panel = ReverbPanel::new(&Preferences::new(settings_folder), params.window.repaint());
        Self {
            params,
            panel,
            notices: Notices::default(),
            meters: Default::default(),
            clips: 0,
            clip_light: Flash::default(),
        }
    }

    fn bar(&mut self, ui: &mut Ui, bar: Rect, setter: &ParamSetter) {
        let (ui, mut rest) = shell::title_bar(ui, bar, "reverb");
        let levels = self.params.meters.take();
        self.clips = self.clips.wrapping_add(levels.clipped.into());
        param::switch(
            &ui,
            rest.cut_right(72.0, 12.0).band(22.0),
            &self.params.bypass,
            "Bypass",
            "",
            setter,
        );
        let [input, output] = &mut self.meters;
        output.show(&ui, rest.cut_right(96.0, 16.0), "Output", levels.output);
        let help = "The chip has 16 bits, and this lights when the reverb runs out of them. Lower Trim to avoid it, or raise it for the grit.";
        widgets::warning_light(
            &ui,
            rest.cut_right(44.0, 6.0),
            "Clip",
            self.clip_light.brightness(&ui, self.clips, 1.5),
            help,
        );
        input.show(&ui, rest.cut_right(96.0, 16.0), "Into the chip", levels.input);
        paint::left(ui.painter(), rest, self.notices.status(), Type::Label, ON_SCREEN.dim);
    }
}

impl View for EffectView {
    const NAME: &str = "Spume Reverb";
    const SIZE: Vec2 = vec2(920.0, 520.0);
    const SMALLEST: Vec2 = vec2(820.0, 440.0);

    fn show(&mut self, ui: &mut Ui, mut rect: Rect, setter: &ParamSetter) {
        self.bar(ui, rect.cut_top(shell::BAR_HEIGHT, 0.0), setter);
        self.panel.show(ui, rect.shrink(GAP), &*self.params, setter, &mut self.notices);
        self.notices.show(ui, rect);
    }

    fn is_busy(&self) -> bool {
        self.panel.is_busy()
    }

    fn rest(&mut self) {
        self.panel.rest();
    }
}

impl Owner for EffectParams {
    const LEVELS: usize = 5;

    fn reverb(&self) -> &ReverbParams {
        &self.reverb
    }

    fn preset(&self, name: &str) -> Preset {
        self.preset(name)
    }

    fn apply_preset(&self, preset: &Preset, setter: &ParamSetter) {
        self.apply_preset(preset, setter);
    }

    fn levels(&self, ui: &mut Ui, rect: Rect, setter: &ParamSetter) {
        let knobs = [
            Control::new(
                &self.trim,
                "Trim",
                "The level into the chip's 16 bits. It does not touch the dry signal.",
            )
            .centred(),
            Control::new(&self.pre_delay, "Pre-delay", "A gap before the reverb starts."),
            Control::new(&self.width, "Width", "The stereo width of the reverb.").centred(),
            Control::new(&self.dry, "Dry", "The untouched input. Turn it off on a send."),
            Control::new(&self.wet, "Wet", "The level of the reverb."),
        ];
        for (knob, cell) in knobs.into_iter().zip(rect.columns::<{ Self::LEVELS }>(0.0)) {
            knob.show(ui, cell, Shape::Knob, setter);
        }
    }
}
