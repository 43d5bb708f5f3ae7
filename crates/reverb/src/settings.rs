//! What the reverb should be, and the one way from there to its registers.

use crate::taps::{Taps, UNIT_BYTES};
use crate::{Echo, Mode, Model, Quantity, Register, Registers, Shaping};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub mode: Mode,
    pub model: Model,
    /// For the modes Echo and Delay only.
    pub echo: Echo,
    pub shaping: Shaping,
    /// Added to what the fields above give, in the order of [`Register::ALL`].
    pub offsets: [i32; 32],
    /// vLOUT and vROUT, before their offsets.
    pub depth: i16,
    pub depth_offsets: [i32; 2],
    /// mBASE. At 0 the work area is the whole memory, so no change of size can outgrow it.
    pub base: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(Mode::Hall)
    }
}

impl Settings {
    /// A mode as Sony made it, at full depth.
    pub const fn of(mode: Mode) -> Self {
        Self {
            mode,
            model: Model::Console,
            echo: Echo::DEFAULT,
            shaping: Shaping::NEUTRAL,
            offsets: [0; 32],
            depth: i16::MAX,
            depth_offsets: [0; 2],
            base: 0,
        }
    }

    /// In `mode`, with no register set by hand: offsets that suit one mode wreck another.
    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode, offsets: [0; 32], depth_offsets: [0; 2], base: 0, ..self }
    }

    /// Sony's scale for a depth of 0 to 127.
    pub fn depth_from_midi(value: u8) -> i16 {
        (i32::from(value.min(127)) * 32767 / 127) as i16
    }

    /// The registers in force: mode, then shaping, then offsets.
    pub fn registers(&self) -> Registers {
        let mut registers = self.shaped_registers();
        for (register, offset) in Register::ALL.into_iter().zip(self.offsets) {
            let quantity = Quantity::of(register);
            registers[register] =
                quantity.clamp(quantity.number(registers[register]).saturating_add(offset));
        }
        registers
    }

    /// The registers that the offsets start from.
    pub fn shaped_registers(&self) -> Registers {
        let mut registers = self.mode.registers();
        if Echo::applies_to(self.mode) {
            self.echo.write(&mut registers, self.shaping.size());
        } else {
            self.shaping.resize(&mut registers);
        }
        self.shaping.shape_gains(&mut registers);
        registers
    }

    /// Sets the register's offset so that it holds `value`.
    pub fn set_register(&mut self, register: Register, value: u16) {
        let quantity = Quantity::of(register);
        self.offsets[register as usize] =
            quantity.number(value) - quantity.number(self.shaped_registers()[register]);
    }

    /// vLOUT and vROUT.
    pub fn out_volume(&self) -> [i16; 2] {
        self.depth_offsets.map(|offset| out_volume(self.depth.into(), offset) as i16)
    }

    /// The sound RAM that a console would need: the least that holds the taps, unless mBASE leaves less.
    pub fn work_area_bytes(&self) -> usize {
        Taps::new(&self.registers(), self.base).span_units() as usize * UNIT_BYTES
    }

    /// The mBASE that gives [`Self::work_area_bytes`].
    pub fn console_base(&self) -> u16 {
        ((self.work_area_bytes() / UNIT_BYTES) as u16).wrapping_neg()
    }
}

pub(crate) fn out_volume(depth: i32, offset: i32) -> i32 {
    depth.saturating_add(offset).clamp(-0x8000, 0x7FFF)
}
