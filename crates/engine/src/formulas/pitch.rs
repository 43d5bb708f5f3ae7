//! From a key to the pitch register.

use spume_bank::{PitchLaw, Tuning};
use spume_spu::PITCH_LIMIT;

/// The unit of every pitch offset.
pub const STEPS_PER_SEMITONE: i32 = 128;
const OCTAVE: i32 = 12 * STEPS_PER_SEMITONE;

const EARLY: [u16; 192] = powers_of_two(4096.0, 192.0);
const SEMITONES: [u16; 12] = powers_of_two(32768.0, 12.0);
const FINE: [u16; 128] = powers_of_two(32768.0, OCTAVE as f64);

/// The register for `key`, raised by `steps`. Where Sony's would pass [`PITCH_LIMIT`] it stays
/// there, as the chip does.
pub fn pitch(law: PitchLaw, key: u8, tuning: Tuning, steps: i32) -> u16 {
    let above = above_unity(law, key, tuning).saturating_add(steps);
    let (octave, within) = (above.div_euclid(OCTAVE), above.rem_euclid(OCTAVE) as usize);
    if octave >= 2 {
        return PITCH_LIMIT;
    }
    let shift = (2 - octave).min(20);
    let register = match law {
        PitchLaw::Early => u32::from(EARLY[within / 8]) << 2 >> shift,
        PitchLaw::Late => {
            let product = u32::from(SEMITONES[within / 128]) * u32::from(FINE[within % 128]);
            ((product >> 16) + (1 << (shift - 1))) >> shift
        }
    };
    register as u16
}

/// The highest key that the chip plays in tune, if any.
pub fn highest_key(law: PitchLaw, tuning: Tuning) -> Option<u8> {
    u8::try_from(
        ((2 * OCTAVE - above_unity(law, 0, tuning)).div_euclid(STEPS_PER_SEMITONE)).min(127),
    )
    .ok()
}

/// The steps of a SEQ's bend, which is at rest at 64. Sony's library is a step flat on the way
/// down, even with no range.
pub fn sony_bend(value: u8, down_semitones: u8, up_semitones: u8) -> i32 {
    match i32::from(value) - 64 {
        0 => 0,
        up @ 1.. => {
            let amount = up * i32::from(up_semitones);
            amount / 63 * STEPS_PER_SEMITONE + 2 * (amount % 63)
        }
        down => 2 * down * i32::from(down_semitones) - 1,
    }
}

pub fn noise_clock(key: u8, tuning: Tuning) -> u8 {
    key.wrapping_sub(tuning.centre) & 63
}

fn above_unity(law: PitchLaw, key: u8, tuning: Tuning) -> i32 {
    let shift = if law == PitchLaw::Early { tuning.shift.min(127) } else { tuning.shift };
    (i32::from(key) - i32::from(tuning.centre)) * STEPS_PER_SEMITONE + i32::from(shift)
}

/// `floor(first * 2^(i / per_octave))`, by the exponential's series, since `exp2` is not `const`.
const fn powers_of_two<const N: usize>(first: f64, per_octave: f64) -> [u16; N] {
    let mut table = [0; N];
    let mut i = 0;
    while i < N {
        let exponent = i as f64 / per_octave * std::f64::consts::LN_2;
        let (mut sum, mut n) = (1.0, 20.0);
        while n > 0.0 {
            sum = 1.0 + sum * exponent / n;
            n -= 1.0;
        }
        table[i] = (first * sum) as u16;
        i += 1;
    }
    table
}
