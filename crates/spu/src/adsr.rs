//! A voice's two envelope registers.
//!
//! ```text
//! ADSR1  15 attack exponential | 14-8 attack rate | 7-4 decay rate | 3-0 sustain level
//! ADSR2  15 sustain exponential | 14 sustain falls | 12-6 sustain rate
//!        | 5 release exponential | 4-0 release rate
//! ```
//!
//! A higher rate is slower: four steps of attack or sustain, or one of decay or release, double
//! the time. The highest attack, sustain and release rates never move.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Adsr {
    pub adsr1: u16,
    pub adsr2: u16,
}

/// How one phase of the envelope moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slope {
    pub rate: u8,
    pub exponential: bool,
}

impl Adsr {
    pub const MAX_ATTACK_RATE: u8 = 127;
    pub const MAX_DECAY_RATE: u8 = 15;
    pub const MAX_SUSTAIN_LEVEL: u8 = 15;
    pub const MAX_SUSTAIN_RATE: u8 = 127;
    pub const MAX_RELEASE_RATE: u8 = 31;

    /// Full level at once and for as long as the key is held, then a fall of about 12 ms.
    pub const GATE: Self = Self { adsr1: 0x00FF, adsr2: 0x1FC8 };

    pub const fn attack(self) -> Slope {
        Slope { rate: (self.adsr1 >> 8) as u8 & 127, exponential: self.adsr1 & 0x8000 != 0 }
    }

    /// The decay is always exponential.
    pub const fn decay_rate(self) -> u8 {
        self.adsr1 as u8 >> 4
    }

    /// The decay ends below `(sustain_level + 1) / 16` of full level.
    pub const fn sustain_level(self) -> u8 {
        self.adsr1 as u8 & 15
    }

    pub const fn sustain(self) -> Slope {
        Slope { rate: (self.adsr2 >> 6) as u8 & 127, exponential: self.adsr2 & 0x8000 != 0 }
    }

    pub const fn sustain_falls(self) -> bool {
        self.adsr2 & 0x4000 != 0
    }

    pub const fn release(self) -> Slope {
        Slope { rate: self.adsr2 as u8 & 31, exponential: self.adsr2 & 0x20 != 0 }
    }

    // Each setter masks its value to the field's width.

    #[must_use]
    pub const fn with_attack(self, slope: Slope) -> Self {
        self.with_adsr1(0x7F00, slope.rate).with_adsr1(0x8000, slope.exponential as u8)
    }

    #[must_use]
    pub const fn with_decay_rate(self, rate: u8) -> Self {
        self.with_adsr1(0x00F0, rate)
    }

    #[must_use]
    pub const fn with_sustain_level(self, level: u8) -> Self {
        self.with_adsr1(0x000F, level)
    }

    #[must_use]
    pub const fn with_sustain(self, slope: Slope) -> Self {
        self.with_adsr2(0x1FC0, slope.rate).with_adsr2(0x8000, slope.exponential as u8)
    }

    #[must_use]
    pub const fn with_sustain_falling(self, falls: bool) -> Self {
        self.with_adsr2(0x4000, falls as u8)
    }

    #[must_use]
    pub const fn with_release(self, slope: Slope) -> Self {
        self.with_adsr2(0x001F, slope.rate).with_adsr2(0x0020, slope.exponential as u8)
    }

    const fn with_adsr1(self, field: u16, value: u8) -> Self {
        Self { adsr1: with_field(self.adsr1, field, value), ..self }
    }

    const fn with_adsr2(self, field: u16, value: u8) -> Self {
        Self { adsr2: with_field(self.adsr2, field, value), ..self }
    }
}

const fn with_field(word: u16, field: u16, value: u8) -> u16 {
    (word & !field) | (((value as u16) << field.trailing_zeros()) & field)
}
