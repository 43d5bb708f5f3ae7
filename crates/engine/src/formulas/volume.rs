//! From velocity, volumes and pans to a voice's two volume registers.

pub const FULL_VOLUME: u16 = 0x3FFF;

/// Everything runs from 0 to 127, and a pan rests at 64.
#[derive(Clone, Copy, Debug)]
pub struct Mix {
    pub velocity: u8,
    pub part_volume: u8,
    pub bank_volume: u8,
    pub program_volume: u8,
    pub tone_volume: u8,
    /// Left and right. A game fades its songs with this, and MIDI's expression takes its place.
    pub song_volume: [u8; 2],
    /// The tone's, the program's and the part's.
    pub pans: [u8; 3],
}

impl Mix {
    pub const FULL: Self = Self {
        velocity: 127,
        part_volume: 127,
        bank_volume: 127,
        program_volume: 127,
        tone_volume: 127,
        song_volume: [127; 2],
        pans: [64; 3],
    };

    /// Pans only attenuate, and the result is squared. Each division rounds down, as Sony's does.
    pub fn registers(&self) -> [u16; 2] {
        let of = |value: u8| u32::from(value.min(127));
        let full = u32::from(FULL_VOLUME);
        let level = of(self.velocity) * of(self.part_volume) / 127;
        let level = level * of(self.bank_volume) * full / (127 * 127);
        let level = level * of(self.program_volume) * of(self.tone_volume) / (127 * 127);
        let [mut left, mut right] = self.song_volume.map(|volume| level * of(volume) / 127);
        for pan in self.pans.map(of) {
            if pan < 64 {
                right = right * pan / 63;
            } else {
                left = left * (127 - pan) / 63;
            }
        }
        [left, right].map(|side| (side * side / full) as u16)
    }
}
