//! The register table, with its copy and paste.

use copypasta::{ClipboardContext, ClipboardProvider};
use egui::{Rect, Ui, vec2};
use nice_plug::prelude::{IntParam, Param, ParamSetter};
use nice_plug_egui::RepaintNotifier;
use spume_reverb::{Quantity, Register, Settings, Table, TableStyle};

use crate::editor::lane::Lane;
use crate::editor::look::theme::{AMBER, BLUE, GRID, ON_SCREEN};
use crate::editor::look::{Cut, Type, paint};
use crate::editor::notices::Notices;
use crate::editor::widgets::param::Control;
use crate::editor::widgets::{Button, Shape, menu, text};
use crate::params::ReverbParams;

pub const WIDTH: f32 = 700.0;
const COLUMNS: usize = 4;
const ROWS: usize = 9;
const CANNOT_PASTE: &str = "The registers were not pasted";

pub struct RegisterTable {
    clipboard: Lane<String>,
}

/// Who moved a register from its mode's value.
#[derive(Clone, Copy)]
enum Moved {
    No,
    ByShaping,
    ByHand,
}

struct Cell<'a> {
    param: &'a IntParam,
    meaning: String,
    moved: Moved,
    help: String,
}

/// How many registers were set by hand.
pub fn moved_count(settings: &Settings) -> usize {
    settings.offsets.iter().chain(&settings.depth_offsets).filter(|offset| **offset != 0).count()
        + usize::from(settings.base != 0)
}

impl RegisterTable {
    pub fn new(repaint: &RepaintNotifier) -> Self {
        Self { clipboard: Lane::new(repaint) }
    }

    pub fn is_busy(&self) -> bool {
        self.clipboard.is_busy()
    }

    /// Takes a paste, also while the table is folded away.
    pub fn follow(
        &self,
        ui: &Ui,
        params: &ReverbParams,
        setter: &ParamSetter,
        notices: &mut Notices,
    ) {
        let Some(text) = self.clipboard.take().or_else(|| text::take_pasted(ui, |_| true).map(Ok))
        else {
            return;
        };
        let table = text.and_then(|text| text.parse::<Table>().map_err(|error| error.to_string()));
        if let Some(table) = notices.check(CANNOT_PASTE, table) {
            params.apply(&table.applied_to(&params.settings()), setter);
            notices.set_status("Pasted the registers");
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        params: &ReverbParams,
        setter: &ParamSetter,
        notices: &mut Notices,
    ) {
        let settings = params.settings();
        let mut grid = rect.shrink2(vec2(6.0, 5.0));
        self.tools(ui, grid.cut_top(18.0, 3.0), params, setter, notices);
        for row in grid.rows::<ROWS>(0.0).into_iter().step_by(2) {
            ui.painter().rect_filled(row, 2.0, egui::Color32::from_white_alpha(7));
        }
        for column in 1..COLUMNS {
            paint::rule_x(ui.painter(), grid.column(column, COLUMNS, 6.0).left() - 3.0, grid, GRID);
        }
        for (index, cell) in cells(params, &settings).enumerate() {
            let place = grid.column(index / ROWS, COLUMNS, 6.0).rows::<ROWS>(0.0)[index % ROWS];
            cell.show(ui, place, setter);
        }
    }

    fn tools(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        params: &ReverbParams,
        setter: &ParamSetter,
        notices: &mut Notices,
    ) {
        let settings = params.settings();
        let reset = Button::new("Reset")
            .named("Reset the registers")
            .help("Takes back all that was set by hand.");
        if reset.enabled(moved_count(&settings) > 0).clicked(ui, rect.cut_right(54.0, 4.0)) {
            params.apply(&settings.in_mode(settings.mode), setter);
        }
        let paste = Button::new("Paste")
            .help("Takes named registers, rows of hexadecimal words, or a C array.");
        if paste.clicked(ui, rect.cut_right(54.0, 4.0)) {
            let read =
                || ClipboardContext::new().and_then(|mut clipboard| clipboard.get_contents());
            self.clipboard.restart(move || {
                read().map_err(|error| format!("The clipboard cannot be read: {error}"))
            });
        }
        menu::under(&Button::new("Copy").show(ui, rect.cut_right(54.0, 4.0)), 190.0, |ui| {
            let styles = [
                (TableStyle::Named, "With names"),
                (TableStyle::Rows, "As rows of words"),
                (TableStyle::CArray, "As a C array"),
            ];
            for (style, name) in styles {
                if menu::item(ui, name, false) {
                    ui.ctx().copy_text(style.write(&settings));
                    notices.set_status("Copied the registers");
                }
            }
        });
        for (moved, words) in
            [(Moved::ByShaping, "moved by Shape or Echo"), (Moved::ByHand, "set by hand")]
        {
            moved.paint(ui, rect.cut_left(10.0, 2.0));
            rect.min.x =
                paint::left(ui.painter(), rect, words, Type::Tiny, ON_SCREEN.dim).right() + 10.0;
        }
    }
}

fn cells<'a>(params: &'a ReverbParams, settings: &Settings) -> impl Iterator<Item = Cell<'a>> {
    let (in_force, own) = (settings.registers(), settings.mode.registers());
    let by_hand = |param: &IntParam, otherwise: Moved| {
        if param.value() != 0 { Moved::ByHand } else { otherwise }
    };
    let registers =
        Register::ALL.into_iter().zip(&params.registers.offsets).map(move |(register, param)| {
            Cell {
                param,
                meaning: Quantity::of(register).meaning(in_force[register]),
                moved: by_hand(
                    param,
                    if in_force[register] == own[register] { Moved::No } else { Moved::ByShaping },
                ),
                help: format!(
                    "{} The mode has {:04X}h. Neill Corlett calls it {}.",
                    purpose(register),
                    own[register],
                    register.corlett_name()
                ),
            }
        });
    let volumes = params.registers.out_volume.iter().zip(settings.out_volume()).map(
        move |(param, volume)| Cell {
            param,
            meaning: Quantity::Gain.meaning(volume as u16),
            moved: by_hand(param, Moved::No),
            help: "The level at which one side leaves the reverb.".into(),
        },
    );
    let base = Cell {
        param: &params.registers.base,
        meaning: Quantity::Base.meaning(settings.base),
        moved: by_hand(&params.registers.base, Moved::No),
        help: "Where the work area starts in sound RAM. At 0 it has all of it. Moving it restarts the reverb.".into(),
    };
    registers.chain(volumes).chain([base])
}

fn purpose(register: Register) -> &'static str {
    let name = register.name();
    match (register.is_gain(), name.starts_with('m')) {
        _ if register == Register::VIir => "The low-pass filter in the walls: lower is darker.",
        _ if register == Register::VWall => {
            "How much the walls reflect, which sets the length of the tail."
        }
        (true, _) if name.contains("COMB") => "The level of one pair of early echoes.",
        (true, _) if name.contains("APF") => "How much one all-pass filter blurs the echoes.",
        (true, _) => "The level at which one side enters the reverb.",
        _ if name.contains("COMB") => "Where one early echo is read.",
        (_, true) if name.contains("APF") => "Where one side's all-pass filter writes.",
        _ if name.contains("APF") => "The delay of one all-pass filter.",
        (_, true) => "Where a wall's reflection is written.",
        (_, false) => "Where a wall's reflection is read back.",
    }
}

impl Cell<'_> {
    fn show(&self, ui: &mut Ui, mut rect: Rect, setter: &ParamSetter) {
        self.moved.paint(ui, rect.cut_left(10.0, 0.0));
        let colour = if matches!(self.moved, Moved::ByHand) { AMBER } else { ON_SCREEN.dim };
        paint::left(ui.painter(), rect.cut_left(56.0, 0.0), self.param.name(), Type::Tiny, colour);
        Control::new(self.param, "", &self.help).show(ui, rect, Shape::Cell, setter);
        if !text::is_open_at(ui, rect, self.param.name()) {
            paint::right(
                ui.painter(),
                rect.shrink2(vec2(3.0, 0.0)),
                &self.meaning,
                Type::Tiny,
                BLUE.lerp_to_gamma(ON_SCREEN.dim, 0.4),
            );
        }
    }
}

impl Moved {
    fn paint(self, ui: &Ui, rect: Rect) {
        match self {
            Self::No => {}
            Self::ByShaping => _ = ui.painter().circle_stroke(rect.center(), 2.3, (1.0, BLUE)),
            Self::ByHand => _ = ui.painter().circle_filled(rect.center(), 3.0, AMBER),
        }
    }
}
