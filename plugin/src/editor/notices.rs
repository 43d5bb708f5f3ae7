//! What the editor has to tell: errors and remarks, which stay until dismissed, and a line of status.

use egui::{Area, Frame, Id, Order, Rect, RichText, ScrollArea, Stroke, Ui, vec2};

use super::lane::Outcome;
use super::look::theme::{self, AMBER, CORAL};
use super::look::{Icon, Type};
use super::widgets::Button;

const MOST_CARDS: usize = 3;

#[derive(Default)]
pub struct Notices {
    cards: Vec<Card>,
    status: String,
}

#[derive(PartialEq)]
struct Card {
    is_error: bool,
    title: String,
    lines: Vec<String>,
}

impl Notices {
    pub fn error(&mut self, title: &str, cause: impl ToString) {
        self.status.clear();
        self.push(Card { is_error: true, title: title.into(), lines: vec![cause.to_string()] });
    }

    /// What a job that worked has left out or changed, if anything.
    pub fn remarks(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.push(Card { is_error: false, title: title.into(), lines });
        }
    }

    /// Passes on a success, and shows a failure.
    pub fn check<T>(&mut self, title: &str, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|cause| self.error(title, cause)).ok()
    }

    pub fn set_status(&mut self, status: impl Into<String>) {
        self.status = status.into();
    }

    pub fn status(&self) -> &str {
        &self.status
    }

    fn push(&mut self, card: Card) {
        self.cards.retain(|shown| *shown != card);
        self.cards.push(card);
        self.cards.drain(..self.cards.len().saturating_sub(MOST_CARDS));
    }

    /// Stacks the cards in the lower right corner of `over`.
    pub fn show(&mut self, ui: &Ui, over: Rect) {
        if self.cards.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("notices"))
            .order(Order::Foreground)
            .pivot(egui::Align2::RIGHT_BOTTOM);
        area.fixed_pos(over.max - vec2(10.0, 10.0)).default_height(over.height()).show(
            ui.ctx(),
            |ui| {
                let tallest = (over.height() / self.cards.len() as f32 - 70.0).clamp(32.0, 170.0);
                self.cards.retain(|card| {
                    !ui.push_id((&card.title, &card.lines), |ui| card.show(ui, tallest)).inner
                });
            },
        );
    }
}

impl Card {
    /// Returns whether it was dismissed.
    fn show(&self, ui: &mut Ui, tallest: f32) -> bool {
        let colour = if self.is_error { CORAL } else { AMBER };
        let margin = egui::Margin { left: 36, right: 34, top: 10, bottom: 10 };
        let frame = Frame::popup(ui.style())
            .stroke(Stroke::new(1.0, colour))
            .inner_margin(margin)
            .fill(theme::BAR);
        let shown = frame.show(ui, |ui| {
            ui.set_width(380.0);
            ui.label(RichText::new(&self.title).font(Type::Strong.font()).color(colour));
            ScrollArea::vertical()
                .max_height(tallest)
                .min_scrolled_height(tallest)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    for line in self.lines.iter().take(200) {
                        ui.add(egui::Label::new(line).wrap());
                    }
                    if self.lines.len() > 200 {
                        ui.weak(format!("and {} more", self.lines.len() - 200));
                    }
                });
        });
        let rect = shown.response.rect;
        Icon::Warning.paint(ui.painter(), rect.min + vec2(19.0, 18.0), colour);
        let close = Rect::from_center_size(rect.right_top() + vec2(-18.0, 18.0), vec2(22.0, 22.0));
        Button::icon(Icon::Close, "Dismiss").flat().clicked(ui, close)
    }
}
