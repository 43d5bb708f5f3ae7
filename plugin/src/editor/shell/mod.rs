//! The window around a view: opening it, its size and zoom, keys for the host, and faults.

mod fonts;
mod host;
mod keeper;
mod resident;
mod window;

use std::sync::Arc;

use egui::{CursorIcon, Event, Key, Rect, Role, Sense, Stroke, Ui, Vec2, ViewportCommand, vec2};
use nice_plug::prelude::ParamSetter;

pub use host::Editor;
pub use keeper::Keeper;
pub use window::Window;

use super::look::{Cut, Icon, ROW, Type, paint, theme};
use super::widgets::{self, Button, menu};
use crate::fault;
use fonts::Fonts;

pub const BAR_HEIGHT: f32 = 46.0;

/// All that one plugin's editor shows and remembers. It outlives its window.
pub trait View: Send + 'static {
    const NAME: &str;
    /// In points.
    const SIZE: Vec2;
    const SMALLEST: Vec2;

    fn show(&mut self, ui: &mut Ui, rect: Rect, setter: &ParamSetter);

    /// Whether a worker has yet to deliver something.
    fn is_busy(&self) -> bool;

    /// Does, with no frame and on any thread, what the project must not wait for. Returns whether
    /// more is to come.
    fn carry_on(&mut self) -> bool {
        false
    }

    /// Lets go of keys, dialogs and selections: the window has closed, or a fault has cut a frame short.
    fn rest(&mut self);
}

/// What lasts as long as one window.
pub struct Shell {
    window: Arc<Window>,
    fonts: Option<Fonts>,
    fault: Option<String>,
}

impl Shell {
    pub fn new(window: Arc<Window>) -> Self {
        Self { window, fonts: None, fault: None }
    }

    pub fn show<V: View>(&mut self, ui: &mut Ui, view: &mut V, setter: &ParamSetter) {
        let ctx = ui.ctx().clone();
        let Some(fonts) = &self.fonts else {
            self.fonts = Some(Fonts::install(&ctx, self.window.repaint()));
            ctx.set_theme(egui::Theme::Dark);
            ctx.set_global_style(theme::SCREEN_STYLE.clone());
            ctx.options_mut(|options| options.zoom_with_keyboard = false);
            return ctx.request_repaint();
        };
        if !ctx.text_edit_focused() {
            // It belongs to the host's transport, and would press the focused control.
            ctx.input_mut(|input| {
                input.events.retain(|event| !matches!(event, Event::Key { key: Key::Space, .. }))
            });
        }

        let screen = ctx.content_rect();
        let rect = Rect::from_min_size(screen.min, screen.size().round().max(V::SMALLEST));
        paint::wash(ui.painter(), rect.expand(1.0), theme::CASE);
        let mut case = theme::on_case(ui, rect);
        if let Some(fault) = &self.fault {
            if fault_page(&mut case, rect, fault) {
                self.fault = None;
            }
        } else if let Err(fault) = fault::contain(|| view.show(&mut case, rect, setter)) {
            self.fault = Some(fault);
            fault::contain(|| view.rest()).ok();
            ctx.request_repaint();
        }
        resize_corner(ui, screen, V::SMALLEST);
        fonts.follow(&ctx);
        self.window.remember(rect.size(), ctx.zoom_factor());
    }
}

/// Returns whether to try the view again.
fn fault_page(ui: &mut Ui, rect: Rect, fault: &str) -> bool {
    let (_, mut body) = paint::card(
        ui,
        Rect::from_center_size(rect.center().round(), vec2(460.0, 190.0)),
        "The editor stopped",
    );
    let button = body.cut_bottom(ROW + 4.0, 4.0).column(1, 3, 0.0);
    let words = format!("{fault}.\n\nThe sound plays on, and your project is whole.");
    paint::placeholder(ui, body, &words);
    widgets::describe(ui, body, &words, "");
    Button::new("Carry on").primary().clicked(ui, button)
}

/// Many hosts give a plugin's window no frame to drag.
fn resize_corner(ui: &Ui, screen: Rect, smallest: Vec2) {
    let corner = Rect::from_min_max(screen.max - Vec2::splat(14.0), screen.max);
    let response = ui.interact(corner, egui::Id::unique("resize"), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(Role::Splitter, true, "Resize the window"));
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO)
    {
        let size = (pointer.to_vec2() + Vec2::splat(7.0)).round().max(smallest);
        ui.ctx().send_viewport_cmd(ViewportCommand::InnerSize(size));
    }
    response.on_hover_and_drag_cursor(CursorIcon::ResizeNwSe);
    for length in [4.0, 8.0] {
        let ends =
            [vec2(length, 0.0), vec2(0.0, length)].map(|end| corner.max - Vec2::splat(2.0) - end);
        ui.painter().line_segment(ends, Stroke::new(1.0, egui::Color32::from_gray(120)));
    }
}

/// The dark bar along the top, with the plugin's name and the window's menu. Returns the room between.
pub fn title_bar(ui: &mut Ui, bar: Rect, kind: &str) -> (Ui, Rect) {
    paint::wash(
        ui.painter(),
        bar,
        [theme::BAR.lerp_to_gamma(theme::ON_SCREEN.button, 0.5), theme::BAR],
    );
    let mut ui = theme::on_screen(ui, bar);
    let mut rest = bar.shrink2(vec2(12.0, 0.0));
    paint::foam(ui.painter(), rest.cut_left(24.0, 7.0).center(), 1.0);
    rest.min.x =
        paint::left(ui.painter(), rest, "spume", Type::Logo, theme::ON_SCREEN.text).right() + 6.0;
    rest.min.x =
        paint::left(ui.painter(), rest, kind, Type::Logo, theme::BLUE).right().round() + 14.0;

    let button = Button::icon(Icon::Menu, "Zoom")
        .flat()
        .show(&mut ui, rest.cut_right(26.0, 10.0).band(26.0));
    menu::under(&button, 150.0, |ui| {
        menu::heading(ui, "Zoom");
        for zoom in window::ZOOMS {
            if menu::item(ui, &format!("{}%", zoom * 100.0), ui.ctx().zoom_factor() == zoom) {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
        menu::heading(ui, concat!("Spume ", env!("CARGO_PKG_VERSION")));
    });
    (ui, rest)
}
