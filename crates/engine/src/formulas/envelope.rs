//! What a SEQ's controllers do to an envelope.

use spume_bank::song::Attribute;
use spume_spu::{Adsr, Slope};

pub const DAMPER_RELEASE_STEPS: i8 = 2;

/// It saturates, as from library 4.3 on. Before that it carried into the next field.
pub fn lengthen_release(adsr: Adsr, steps: i8) -> Adsr {
    let rate = adsr.release().rate.saturating_add_signed(steps).min(Adsr::MAX_RELEASE_RATE);
    adsr.with_release(Slope { rate, ..adsr.release() })
}

/// Only the attribute's own field changes: library 3.5 also made every release linear.
pub fn edit_envelope(adsr: Adsr, attribute: Attribute, value: u8) -> Adsr {
    let slope = |exponential: bool| Slope { rate: value, exponential };
    match attribute {
        Attribute::AttackRate { exponential } => adsr.with_attack(slope(exponential)),
        Attribute::DecayRate => adsr.with_decay_rate(value),
        Attribute::SustainLevel => adsr.with_sustain_level(value),
        Attribute::SustainRate { exponential } => adsr.with_sustain(slope(exponential)),
        Attribute::ReleaseRate { exponential } => adsr.with_release(slope(exponential)),
        Attribute::SustainDirection if value > 0 => adsr.with_sustain_falling(value >= 64),
        _ => adsr,
    }
}
