//! The envelope's card: its curve with four handles, and a control for every field.

mod curve;

use egui::{CursorIcon, Rect, Stroke, Ui, Vec2, pos2, vec2};
use spume_import::envelope::{nearest_sustain_level, sustain_amplitude};
use spume_spu::{Adsr, Slope};

use crate::editor::look::theme::{GRID, ON_SCREEN, SCREEN, TEAL};
use crate::editor::look::{Cut, Type, paint};
use crate::editor::units::{self, nearest};
use crate::editor::widgets::{self, Button, Number, Shape};
pub use curve::sweep_levels;
use curve::{Curve, seconds, slope_of, with_attack_rate, with_release_rate, with_slope};

const PHASES: [&str; 4] = ["Attack", "Decay", "Sustain", "Release"];

#[derive(Default)]
pub struct EnvelopeCard {
    curve: Option<Curve>,
}

impl EnvelopeCard {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, title: &str, adsr: &mut Adsr) {
        let (head, mut body) = paint::card(ui, rect, title);
        shapes(ui, head, adsr);
        fields(ui, body.cut_bottom(37.0, 3.0), adsr);

        let curve = self
            .curve
            .take()
            .filter(|curve| curve.adsr == *adsr)
            .unwrap_or_else(|| Curve::new(*adsr));
        let screen = paint::screen(ui, body);
        let graph = body.shrink2(vec2(10.0, 9.0));
        draw(&screen, body, graph, &curve);
        for (phase, centre) in curve.handles(graph).into_iter().enumerate() {
            let name = format!("{} handle", PHASES[phase]);
            let handle =
                widgets::handle(&screen, Rect::from_center_size(centre, Vec2::splat(16.0)), &name);
            let hot = handle.hovered() || handle.dragged();
            screen.painter().circle(
                centre,
                if hot { 5.0 } else { 4.0 },
                if hot { TEAL } else { SCREEN },
                Stroke::new(1.5, ON_SCREEN.text),
            );
            if let Some(to) = widgets::dragged_to(&handle, centre) {
                *adsr = curve.dragged(graph, phase, to);
            }
            handle.on_hover_and_drag_cursor(
                [CursorIcon::ResizeHorizontal, CursorIcon::Move, CursorIcon::ResizeVertical]
                    [phase % 3],
            );
        }
        self.curve = Some(curve);
    }
}

fn draw(ui: &Ui, screen: Rect, graph: Rect, curve: &Curve) {
    let help = format!(
        "The chip's own envelope, with the key held for {} s after the decay. Drag its handles.",
        curve::HELD_SECONDS
    );
    widgets::describe(ui, screen, "Envelope curve", &help);
    let painter = ui.painter();
    for (level, label) in [(1.0, "0 dB"), (0.5, "-6"), (0.25, "-12"), (0.0, "")] {
        let y = egui::lerp(graph.bottom()..=graph.top(), level);
        paint::rule_y(painter, y, screen, GRID);
        if level == 1.0 || graph.height() > 50.0 {
            painter.text(
                pos2(screen.right() - 5.0, y),
                egui::Align2::RIGHT_TOP,
                label,
                Type::Tiny.font(),
                ON_SCREEN.dim,
            );
        }
    }
    let edges = curve.edges(graph);
    for edge in &edges[1..4] {
        paint::rule_x(painter, *edge, screen, GRID);
    }
    let is_low = curve.handles(graph)[2].y > graph.center().y;
    let place =
        pos2(edges[3] - 8.0, if is_low { graph.top() + 14.0 } else { graph.bottom() - 1.0 });
    painter.text(place, egui::Align2::RIGHT_BOTTOM, "key held", Type::Tiny.font(), ON_SCREEN.dim);
    paint::filled_curve(painter, curve.points(graph), graph.bottom(), graph.top(), TEAL);
}

/// Which of the three phases that have a choice are exponential.
fn shapes(ui: &mut Ui, mut head: Rect, adsr: &mut Adsr) {
    let phases = [
        ("Release", adsr.release(), Adsr::with_release as fn(Adsr, Slope) -> Adsr),
        ("Slope", adsr.sustain(), Adsr::with_sustain),
        ("Attack", adsr.attack(), Adsr::with_attack),
    ];
    for (phase, slope, with) in phases {
        let name = format!("Curved {}", phase.to_lowercase());
        let button = Button::new(phase).named(&name).chosen(slope.exponential);
        if button
            .help("Exponential, and not a straight line. The decay always is.")
            .clicked(ui, head.cut_right(58.0, 3.0).band(20.0))
        {
            *adsr = with(*adsr, Slope { exponential: !slope.exponential, ..slope });
        }
    }
    paint::right(
        ui.painter(),
        head.shrink2(vec2(3.0, 0.0)),
        "Curved",
        Type::Label,
        crate::editor::look::Ink::of(ui).dim,
    );
}

/// A rate, shown and typed as the time that it gives `phase`.
pub fn timed<'a>(
    name: &'a str,
    rate: u8,
    most: u8,
    phase: usize,
    with: impl Fn(i32) -> Adsr + Copy + 'a,
) -> Number<'a> {
    let time = move |rate: i32| seconds(with(rate))[phase];
    let parse = move |text: &str| Some(nearest(0..=most.into(), units::typed_time(text)?, time));
    Number::new(name, rate, 0..=most.into()).unit(move |rate| units::time(time(rate)), parse)
}

fn fields(ui: &mut Ui, rect: Rect, adsr: &mut Adsr) {
    let now = *adsr;
    let with_decay = move |rate: i32| now.with_decay_rate(rate as u8);
    let show_level = |level: i32| units::decibels(sustain_amplitude(level as u8).into());
    let parse_level =
        |text: &str| Some(nearest_sustain_level(units::typed_decibels(text)? as f32).into());
    let fields: [(Number, &dyn Fn(i32) -> Adsr); 5] = [
        (
            timed("Tone attack", now.attack().rate, Adsr::MAX_ATTACK_RATE, 0, move |rate| {
                with_attack_rate(now, rate)
            })
            .help("The time to reach full level."),
            &|rate| with_attack_rate(now, rate),
        ),
        (
            timed("Tone decay", now.decay_rate(), Adsr::MAX_DECAY_RATE, 1, with_decay)
                .default(Adsr::GATE.decay_rate())
                .help("The time in which it would lose 60 dB. It stops at the sustain level."),
            &with_decay,
        ),
        (
            Number::new("Tone sustain", now.sustain_level(), 0..=Adsr::MAX_SUSTAIN_LEVEL.into())
                .default(Adsr::MAX_SUSTAIN_LEVEL)
                .unit(show_level, parse_level)
                .help("The level at which the decay ends."),
            &|level| now.with_sustain_level(level as u8),
        ),
        (slope(now), &|slope| with_slope(now, slope)),
        (
            timed("Tone release", now.release().rate, Adsr::MAX_RELEASE_RATE, 3, move |rate| {
                with_release_rate(now, rate)
            })
            .default(Adsr::GATE.release().rate)
            .help("The time to fade once the key is up."),
            &|rate| with_release_rate(now, rate),
        ),
    ];
    let labels = ["Attack", "Decay", "Sustain", "Slope", "Release"];
    for (((number, with), label), cell) in
        fields.into_iter().zip(labels).zip(rect.columns::<5>(4.0))
    {
        let registers = format!("ADSR {:04X}h {:04X}h", now.adsr1, now.adsr2);
        if let Some(value) = number.label(label).detail(registers).show(ui, cell, Shape::Stacked) {
            *adsr = with(value);
        }
    }
}

fn slope(adsr: Adsr) -> Number<'static> {
    let most = i32::from(Adsr::MAX_SUSTAIN_RATE);
    let time = move |slope: i32| seconds(with_slope(adsr, slope))[2];
    let show = move |slope: i32| match slope {
        0 => "Hold".into(),
        _ => format!("{}{}", if slope < 0 { "↓" } else { "↑" }, units::time(time(slope))),
    };
    let parse = move |text: &str| {
        let text = text.trim();
        if text.eq_ignore_ascii_case("hold") {
            return Some(0);
        }
        let direction = if text.starts_with(['↑', '+']) { 1 } else { -1 };
        let wanted = units::typed_time(text.trim_start_matches(['↑', '↓', '+', '-']))?;
        Some(direction * (most - nearest(0..=most, wanted, |rate| time(direction * (most - rate)))))
    };
    let help = "On this chip the sustain can go on falling, or rise, while the key is held. Type + before a time for a rise.";
    Number::new("Tone sustain slope", slope_of(adsr), -most..=most)
        .centred(0)
        .unit(show, parse)
        .help(help)
}
