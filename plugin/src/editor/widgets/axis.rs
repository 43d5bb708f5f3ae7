//! A stretch of frames or keys across a rectangle, which the wheel zooms.

use egui::{Rect, Ui};

#[derive(Clone, Copy)]
pub struct Axis {
    pub rect: Rect,
    /// What lies at the left edge, and how much is in view.
    pub first: f64,
    pub length: f64,
}

impl Axis {
    pub fn x(self, place: f64) -> f32 {
        self.rect.left() + ((place - self.first) / self.length) as f32 * self.rect.width()
    }

    pub fn at(self, x: f32) -> f64 {
        self.first + f64::from((x - self.rect.left()) / self.rect.width()) * self.length
    }

    /// Zoomed about the pointer by the wheel, and moved by a sideways scroll and `dragged` points.
    /// It stays between 0 and `whole`.
    pub fn steered(mut self, ui: &Ui, shortest: f64, whole: f64, dragged: f32) -> Self {
        if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(self.rect))
        {
            let (scroll, anchor) =
                (ui.input(|input| input.smooth_scroll_delta), self.at(pointer.x));
            self.length =
                (self.length * f64::from(-scroll.y / 120.0).exp2()).max(shortest).min(whole);
            self.first += anchor - self.at(pointer.x + scroll.x);
        }
        self.first = self.at(self.rect.left() - dragged).min(whole - self.length).max(0.0);
        self
    }
}
