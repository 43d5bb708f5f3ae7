//! The sound that a new instrument has.

use std::sync::{Arc, LazyLock};

use spume_bank::{Bank, Program, Sample, Sound, Tone, Tuning};
use spume_spu::adpcm::{BLOCK_SAMPLES, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};

/// Made once, and shared by every instrument in the process.
pub fn factory_bank() -> Arc<Bank> {
    static BANK: LazyLock<Arc<Bank>> = LazyLock::new(|| Arc::new(triangle_bank()));
    BANK.clone()
}

/// One cycle of a triangle in one block, after Sony's silent one.
fn triangle_bank() -> Bank {
    let nibble = |i: usize| (((i as i8 + 21) % 28 - 14).abs() - 7) as u8 & 15;
    let mut adpcm = vec![0; 16];
    adpcm.extend([0, FLAG_LOOP_START | FLAG_END | FLAG_REPEAT]);
    adpcm.extend((0..BLOCK_SAMPLES).step_by(2).map(|i| nibble(i) | nibble(i + 1) << 4));
    let rate_hz = 440 * BLOCK_SAMPLES as u32;
    let tone = Tone::new(Sound::Sample(0), Tuning::for_rate(rate_hz.into(), 69.0));
    let mut bank = Bank::new("Factory");
    bank.samples.push(Arc::new(Sample::new("Triangle", adpcm, rate_hz)));
    bank.programs.insert(0, Program::new("Triangle", vec![tone]));
    bank
}
