//! A console-grey case with dark screens set into it, and four accents.

use std::sync::{Arc, LazyLock};

use egui::epaint::FontColorTransferFunction;
use egui::style::{ScrollAnimation, ScrollStyle};
use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Rect, Shadow, Stroke, Style};
use egui::{TextStyle, Ui, UiBuilder, Visuals, vec2};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// At the top and at the bottom.
pub const CASE: [Color32; 2] = [rgb(0xBCBBB8), rgb(0xAEADAB)];
pub const CARD: [Color32; 2] = [rgb(0xE0DFDB), rgb(0xD2D1CD)];
pub const CARD_EDGE: Color32 = rgb(0xE9E8E5);
pub const BAR: Color32 = rgb(0x2A2C32);
pub const SCREEN: Color32 = rgb(0x181A1F);
pub const GRID: Color32 = rgb(0x2B2F38);

/// Sound, and what is selected.
pub const TEAL: Color32 = rgb(0x3FD2B4);
/// Loops, and values that were moved by hand.
pub const AMBER: Color32 = rgb(0xF4BC55);
/// The reverb.
pub const BLUE: Color32 = rgb(0x7DABFF);
/// Faults and limits.
pub const CORAL: Color32 = rgb(0xFF7670);

pub const RADIUS: f32 = 4.0;

/// Tells parts apart in the meters, beside their numbers.
pub fn part_colour(part: u8) -> Color32 {
    let colours = [
        TEAL,
        BLUE,
        rgb(0xF08FC8),
        AMBER,
        rgb(0xA9DB6A),
        rgb(0xB79CFF),
        rgb(0x62D0F0),
        rgb(0xFF9E6B),
    ];
    colours[usize::from(part) % colours.len()]
}

/// The colours of controls on one kind of surface.
pub struct Ink {
    pub text: Color32,
    pub dim: Color32,
    pub line: Color32,
    pub button: Color32,
    pub hover: Color32,
    /// Behind a value that can be typed.
    pub well: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
}

pub const ON_CASE: Ink = Ink {
    text: rgb(0x1E2025),
    dim: rgb(0x4E5056),
    line: rgb(0xACABA7),
    button: rgb(0xEAE9E6),
    hover: rgb(0xF8F7F5),
    well: rgb(0xC9C8C4),
    accent: rgb(0x087F6C),
    on_accent: rgb(0xFFFFFF),
};

const ON_REVERB_CASE: Ink = Ink { accent: rgb(0x2F62C4), ..ON_CASE };

pub const ON_SCREEN: Ink = Ink {
    text: rgb(0xE6E7EA),
    dim: rgb(0x989CA7),
    line: rgb(0x454953),
    button: rgb(0x383B44),
    hover: rgb(0x484C57),
    well: rgb(0x101216),
    accent: TEAL,
    on_accent: rgb(0x08211C),
};

impl Ink {
    pub fn of(ui: &Ui) -> &'static Self {
        let is_its = |ink: &&Self| ink.accent == ui.visuals().text_cursor.stroke.color;
        [&ON_CASE, &ON_REVERB_CASE].into_iter().find(is_its).unwrap_or(&ON_SCREEN)
    }
}

#[derive(Clone, Copy)]
pub enum Type {
    Logo,
    Title,
    Heading,
    Strong,
    Body,
    Label,
    Tiny,
    Code,
}

pub static BOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("bold".into()));

impl Type {
    pub fn font(self) -> FontId {
        match self {
            Self::Logo => FontId::new(19.0, BOLD.clone()),
            Self::Title => FontId::new(14.0, BOLD.clone()),
            Self::Heading => FontId::new(10.5, BOLD.clone()),
            Self::Strong => FontId::new(12.0, BOLD.clone()),
            Self::Body => FontId::proportional(12.0),
            Self::Label => FontId::proportional(11.0),
            Self::Tiny => FontId::proportional(10.0),
            Self::Code => FontId::monospace(11.5),
        }
    }
}

/// Also that of menus, tooltips and dialogs.
pub static SCREEN_STYLE: LazyLock<Arc<Style>> =
    LazyLock::new(|| style(Visuals::dark(), &ON_SCREEN));
static CASE_STYLE: LazyLock<Arc<Style>> = LazyLock::new(|| style(Visuals::light(), &ON_CASE));
static REVERB_STYLE: LazyLock<Arc<Style>> =
    LazyLock::new(|| style(Visuals::light(), &ON_REVERB_CASE));

/// For the reverb's controls, which have its colour.
pub fn on_reverb_case(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).style(REVERB_STYLE.clone()))
}

/// For controls that lie on a dark surface.
pub fn on_screen(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).style(SCREEN_STYLE.clone()))
}

/// For controls that lie on the grey case.
pub fn on_case(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).style(CASE_STYLE.clone()))
}

fn style(visuals: Visuals, ink: &Ink) -> Arc<Style> {
    let mut style = Style {
        visuals,
        animation_time: 0.0,
        scroll_animation: ScrollAnimation::none(),
        ..Style::default()
    };
    for text in [TextStyle::Body, TextStyle::Button] {
        style.text_styles.insert(text, Type::Body.font());
    }
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.6;
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.tooltip_width = 300.0;
    style.spacing.scroll = ScrollStyle {
        dormant_handle_opacity: 0.3,
        bar_width: 8.0,
        floating_width: 4.0,
        ..ScrollStyle::floating()
    };
    #[cfg(debug_assertions)]
    {
        // Pages take turns in the same rectangles.
        style.debug.warn_if_rect_changes_id = false;
        style.debug.show_unaligned = false;
    }

    let visuals = &mut style.visuals;
    // One atlas serves dark text on grey and light text on black.
    visuals.text_options.color_transfer_function = FontColorTransferFunction::Gamma(0.85);
    visuals.override_text_color = Some(ink.text);
    visuals.weak_text_color = Some(ink.dim);
    visuals.disabled_alpha = 0.4;
    visuals.window_fill = BAR;
    visuals.window_stroke = Stroke::new(1.0, ON_SCREEN.line);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(90) };
    visuals.selection.bg_fill = ink.accent.gamma_multiply(0.35);
    visuals.selection.stroke = Stroke::new(1.0, ink.text);
    visuals.text_cursor.stroke = Stroke::new(1.5, ink.accent);
    // A blinking cursor would keep an idle editor painting.
    visuals.text_cursor.blink = false;
    Arc::new(style)
}
