//! Notes of the embedded bank, as the instrument plays them.

use std::sync::{Arc, LazyLock};

use spume_bank::Bank;
use spume_engine::{Event, Instrument, PreparedBank, Settings};
use spume_factory::{Recipes, preset};
use spume_spu::reverb::Mode;

pub const RATE: usize = spume_spu::RATE_HZ as usize;

pub static BANK: LazyLock<Arc<Bank>> = LazyLock::new(spume_engine::factory_bank);
pub static RECIPES: LazyLock<Recipes> =
    LazyLock::new(|| Recipes::read(&preset("factory")).unwrap());

/// The number and range of each program that has a pitch.
pub fn pitched() -> Vec<(u8, [u8; 2])> {
    RECIPES.programs.iter().filter_map(|program| Some((program.number, program.range?))).collect()
}

/// One note, held and dry.
pub fn play(program: u8, key: u8, velocity: u8, frames: usize) -> [Vec<i16>; 2] {
    let (mut instrument, _remote) = Instrument::new(PreparedBank::factory());
    let mut settings = Settings::default();
    settings.reverb.mode = Mode::Off;
    instrument.set_settings(&settings);
    instrument.handle(Event::Program { part: 0, program });
    instrument.handle(Event::NoteOn { part: 0, key, velocity });
    let [mut left, mut right] = [vec![0.0; frames], vec![0.0; frames]];
    instrument.process([&mut left, &mut right]);
    [left, right].map(|side| side.iter().map(|x| (x * 32768.0) as i16).collect())
}
