//! What the editor has to tell: a line of status, and cards for errors and remarks. A card stays
//! until it is dismissed, or the user has gone on to something that has news of its own.

use egui::{Area, Event, Frame, Id, Order, Rect, RichText, ScrollArea, Stroke, Ui, vec2};

use super::lane::Outcome;
use super::look::theme::{self, AMBER, CORAL};
use super::look::{Icon, Type};
use super::widgets::Button;

const MOST_CARDS: usize = 3;
const GLANCE_SECONDS: f64 = 0.8;

#[derive(Default)]
pub struct Notices {
    cards: Vec<Card>,
    status: String,
}

struct Card {
    is_error: bool,
    /// The user has clicked or typed since there was time to notice it.
    is_seen: bool,
    shown_at: Option<f64>,
    title: String,
    lines: Vec<String>,
}

impl Notices {
    pub fn error(&mut self, title: &str, cause: impl ToString) {
        self.status.clear();
        self.push(true, title, vec![cause.to_string()]);
    }

    /// What a job that worked has left out or changed, if anything.
    pub fn remarks(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.push(false, title, lines);
        }
    }

    /// Passes on a success, and shows a failure.
    pub fn check<T>(&mut self, title: &str, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|cause| self.error(title, cause)).ok()
    }

    pub fn set_status(&mut self, status: impl Into<String>) {
        self.status = status.into();
        self.cards.retain(|card| !card.is_seen);
    }

    pub fn status(&self) -> &str {
        &self.status
    }

    fn push(&mut self, is_error: bool, title: &str, lines: Vec<String>) {
        self.cards.retain(|card| !card.is_seen && (card.title != title || card.lines != lines));
        self.cards.push(Card {
            is_error,
            is_seen: false,
            shown_at: None,
            title: title.into(),
            lines,
        });
        self.cards.drain(..self.cards.len().saturating_sub(MOST_CARDS));
    }

    /// Stacks the cards in the lower right corner of `over`.
    pub fn show(&mut self, ui: &Ui, over: Rect) {
        if self.cards.is_empty() {
            return;
        }
        let acts = |event: &Event| {
            matches!(
                event,
                Event::PointerButton { pressed: true, .. }
                    | Event::Key { pressed: true, .. }
                    | Event::Text(_)
            )
        };
        if ui.input(|input| input.events.iter().any(acts)) {
            let now = ui.input(|input| input.time);
            for card in &mut self.cards {
                card.is_seen |= card.shown_at.is_some_and(|then| now > then + GLANCE_SECONDS);
            }
        }
        let area = Area::new(Id::unique("notices"))
            .order(Order::Foreground)
            .pivot(egui::Align2::RIGHT_BOTTOM);
        area.fixed_pos(over.max - vec2(10.0, 10.0)).default_height(over.height()).show(
            ui.ctx(),
            |ui| {
                let tallest = (over.height() / self.cards.len() as f32 - 70.0).clamp(32.0, 170.0);
                self.cards.retain_mut(|card| {
                    card.shown_at.get_or_insert(ui.input(|input| input.time));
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
                    ui.set_max_width(368.0);
                    for line in self.lines.iter().take(200) {
                        let bullet = if self.lines.len() > 1 { "•  " } else { "" };
                        ui.add(egui::Label::new(format!("{bullet}{line}")).wrap());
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
