//! Pages are laid out by cutting strips off a rectangle, which keeps every edge on a whole point.

use egui::{Rect, vec2};

/// Between cards, and between a card's edge and its content.
pub const GAP: f32 = 8.0;
/// The height of a button, a field and a row of a list.
pub const ROW: f32 = 22.0;

/// Each `cut` returns a strip, and leaves the rest less a `gap`.
pub trait Cut {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_right(&mut self, width: f32, gap: f32) -> Rect;
    /// Column `index` of `count` equal ones.
    fn column(self, index: usize, count: usize, gap: f32) -> Rect;
    fn columns<const N: usize>(self, gap: f32) -> [Rect; N];
    fn rows<const N: usize>(self, gap: f32) -> [Rect; N];
    /// The strip of this height across the middle.
    fn band(self, height: f32) -> Rect;
}

impl Cut for Rect {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_max_y(self.top() + height.round());
        self.min.y = (strip.bottom() + gap).min(self.bottom());
        strip
    }

    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_min_y(self.bottom() - height.round());
        self.max.y = (strip.top() - gap).max(self.top());
        strip
    }

    fn cut_left(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_max_x(self.left() + width.round());
        self.min.x = (strip.right() + gap).min(self.right());
        strip
    }

    fn cut_right(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_min_x(self.right() - width.round());
        self.max.x = (strip.left() - gap).max(self.left());
        strip
    }

    fn column(self, index: usize, count: usize, gap: f32) -> Rect {
        let edge =
            |n: usize| self.left() + ((self.width() + gap) * n as f32 / count as f32).round();
        self.with_min_x(edge(index)).with_max_x(edge(index + 1) - gap)
    }

    fn columns<const N: usize>(self, gap: f32) -> [Rect; N] {
        std::array::from_fn(|index| self.column(index, N, gap))
    }

    fn rows<const N: usize>(self, gap: f32) -> [Rect; N] {
        let edge = |n: usize| self.top() + ((self.height() + gap) * n as f32 / N as f32).round();
        std::array::from_fn(|index| self.with_min_y(edge(index)).with_max_y(edge(index + 1) - gap))
    }

    fn band(self, height: f32) -> Rect {
        let top = (self.center().y - height / 2.0).round();
        Rect::from_min_size(self.with_min_y(top).min, vec2(self.width(), height))
    }
}
