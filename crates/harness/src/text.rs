//! The readers of text that names no sound file.

use std::io;

use spume_bank::text::text_of;
use spume_reverb::{CHIP_RATE, Effect, Preset, Quantity, Settings, Table, TableStyle};
use spume_spu::trace::Trace;

use crate::exercise::assert_finite;

const MOST_TRACED_FRAMES: usize = 5000;

pub fn preset(bytes: &[u8]) -> bool {
    let Ok(preset) = Preset::read(bytes, "a") else { return false };
    let again = Preset::read(preset.write().as_bytes(), "a").expect("Spume reads what it wrote");
    assert_eq!(again.settings.registers(), preset.settings.registers());
    play(&preset.applied_to(&Settings::default()));
    true
}

pub fn registers(bytes: &[u8]) -> bool {
    let text = text_of(bytes);
    let _typed = (Table::of_one(&text), Quantity::Gain.parse(&text), Quantity::Base.parse(&text));
    let Ok(table) = text.parse::<Table>() else { return false };
    let settings = table.applied_to(&Settings::default());
    let style = [TableStyle::Named, TableStyle::Rows, TableStyle::CArray][bytes.len() % 3];
    let again: Table = style.write(&settings).parse().expect("Spume reads what it wrote");
    assert_eq!(again.registers, settings.registers().0.map(Some));
    play(&settings);
    true
}

/// Each file that it names holds the trace's own bytes.
pub fn trace(bytes: &[u8]) -> bool {
    let Ok(trace) = Trace::parse(&text_of(bytes), |_| io::Result::Ok(bytes.to_vec())) else {
        return false;
    };
    if trace.frames() <= MOST_TRACED_FRAMES {
        assert_eq!(trace.render()[0].len(), trace.frames());
    }
    true
}

fn play(settings: &Settings) {
    let mut effect = Effect::new(CHIP_RATE);
    effect.set_reverb(settings);
    effect.reset();
    let mut sound = [[1.0; 128], [-1.0; 128]];
    effect.process(sound.each_mut().map(|side| &mut side[..]));
    assert_finite(sound.as_flattened());
}
