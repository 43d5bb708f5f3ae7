//! The reverb: its registers, its work area, and the two models that can run on them.

mod area;
mod console;
mod emulator2003;
mod filter;
mod lookahead;
mod modes;
mod registers;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use serde::{Deserialize, Serialize};

pub use modes::Mode;
pub use registers::{Register, Registers};

use crate::block::{BLOCK_FRAMES, Block, chunks};
use area::Area;
use console::Console;
use emulator2003::Emulator2003;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Model {
    /// The chip as far as it is known.
    #[default]
    Console,
    /// Neill Corlett's notes, as early emulators and PSF players ran them.
    Emulator2003,
}

impl Model {
    /// The frames by which its two filters delay the wet signal.
    pub const fn filter_delay_frames(self) -> usize {
        match self {
            Self::Console => filter::HISTORY_FRAMES,
            Self::Emulator2003 => emulator2003::FILTER.len() - 1,
        }
    }

    /// The vLOUT or vROUT that would be a gain of 1.
    pub const fn unity_volume(self) -> i32 {
        match self {
            Self::Console => 0x8000,
            Self::Emulator2003 => 0x4000,
        }
    }
}

pub struct Reverb {
    /// vLOUT and vROUT.
    pub out_volume: [i16; 2],
    /// Bit 7 of SPUCNT. Without it the work area still plays, but is not written.
    pub writes_enabled: bool,

    model: Model,
    area: Area,
    console: Box<Console>,
    emulator2003: Emulator2003,
    /// The reverb runs at half rate, so a step takes an even frame and an odd one.
    on_odd_frame: bool,
    simd_level: Level,
}

impl Default for Reverb {
    fn default() -> Self {
        Self::new()
    }
}

impl Reverb {
    /// A reverb with every register at zero, so its work area is the whole memory.
    pub fn new() -> Self {
        Self::with_simd_level(Level::new())
    }

    pub(crate) fn with_simd_level(simd_level: Level) -> Self {
        Self {
            out_volume: [0; 2],
            writes_enabled: false,
            model: Model::default(),
            area: Area::new(),
            console: Box::new(Console::SILENT),
            emulator2003: Emulator2003::default(),
            on_odd_frame: false,
            simd_level,
        }
    }

    /// Makes it as new, without allocating.
    pub fn reset(&mut self) {
        self.clear();
        self.set_registers(&Registers::default());
        self.set_base(0);
        self.set_model(Model::default());
        (self.out_volume, self.writes_enabled, self.on_odd_frame) = ([0; 2], false, false);
    }

    /// Silences the memory and the filters. The registers stay.
    pub fn clear(&mut self) {
        self.area.clear();
        self.clear_filters();
    }

    /// Silences the cells that these values of an address register now point at. No chip can.
    pub fn silence_units(&mut self, units: Range<u16>) {
        self.area.silence_units(units);
    }

    fn clear_filters(&mut self) {
        *self.console = Console::SILENT;
        self.emulator2003 = Emulator2003::default();
    }

    pub fn registers(&self) -> &Registers {
        self.area.registers()
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        self.area.set_registers(registers);
    }

    /// Writes mBASE, in units of 8 bytes. As on the chip, that restarts the reverb at the start
    /// of its work area and so scrambles its tail, even if the value is the same.
    pub fn set_base(&mut self, base: u16) {
        self.area.set_base(base);
    }

    pub fn model(&self) -> Model {
        self.model
    }

    pub fn set_model(&mut self, model: Model) {
        if model != self.model {
            self.model = model;
            self.clear_filters();
        }
    }

    /// The reverb on its own: fills `wet` with its output after vLOUT and vROUT.
    pub fn render(&mut self, input: [&[i16]; 2], wet: [&mut [i16]; 2]) {
        self.dispatch(input, wet, true);
    }

    /// As [`Reverb::render`], but before vLOUT and vROUT.
    pub fn render_unscaled(&mut self, input: [&[i16]; 2], wet: [&mut [i16]; 2]) {
        self.dispatch(input, wet, false);
    }

    fn dispatch(&mut self, input: [&[i16]; 2], wet: [&mut [i16]; 2], scaled: bool) {
        dispatch!(self.simd_level, simd => self.render_blocks(simd, input, wet, scaled));
    }

    #[inline(always)]
    fn render_blocks<S: Simd>(
        &mut self,
        simd: S,
        input: [&[i16]; 2],
        mut wet: [&mut [i16]; 2],
        scaled: bool,
    ) {
        let total = input[0].len().min(input[1].len()).min(wet[0].len()).min(wet[1].len());
        let (mut send, mut out) = ([Block::ZERO; 2], [Block::ZERO; 2]);
        for start in (0..total).step_by(BLOCK_FRAMES) {
            let span = start..total.min(start + BLOCK_FRAMES);
            for (send, input) in send.iter_mut().zip(input) {
                send.read_from(simd, &input[span.clone()]);
            }
            self.render_block(simd, span.len(), &send, &mut out);
            if scaled {
                self.scale_block(simd, span.len(), &mut out);
            }
            for (out, wet) in out.iter().zip(&mut wet) {
                out.write_to(simd, &mut wet[span.clone()]);
            }
        }
    }

    /// `send` need not be saturated.
    #[inline(always)]
    pub(crate) fn render_block<S: Simd>(
        &mut self,
        simd: S,
        frames: usize,
        send: &[Block; 2],
        wet: &mut [Block; 2],
    ) {
        let run = Run { frames, starts_odd: self.on_odd_frame, writes: self.writes_enabled };
        self.area.place_taps(simd);
        self.area.written |= run.writes;
        match self.model {
            Model::Console => self.console.render(simd, &mut self.area, run, send, wet),
            Model::Emulator2003 => self.emulator2003.render(&mut self.area, run, send, wet),
        }
        self.on_odd_frame ^= frames % 2 == 1;
    }

    /// Applies vLOUT and vROUT, without saturating.
    #[inline(always)]
    pub(crate) fn scale_block<S: Simd>(&self, simd: S, frames: usize, wet: &mut [Block; 2]) {
        let shift = self.model.unity_volume().ilog2();
        for (wet, volume) in wet.iter_mut().zip(self.out_volume) {
            for at in chunks(frames) {
                wet.set(at, (wet.get(simd, at) * i32::from(volume)) >> shift);
            }
        }
    }
}

/// One block, as a model needs to know it.
#[derive(Clone, Copy)]
struct Run {
    frames: usize,
    starts_odd: bool,
    writes: bool,
}
