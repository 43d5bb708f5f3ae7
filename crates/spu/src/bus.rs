//! The chip as a console's CPU sees it: registers at 1F801C00h, and sound RAM.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Spu, VOICES, Voice, Wave};

/// A wave can be as long as all of sound RAM, so only so many are remembered.
const MAX_REMEMBERED_WAVES: usize = 64;

pub(crate) struct Bus<'a> {
    spu: &'a mut Spu,
    ram: &'a [u8],
    /// Each voice's start and repeat address, in blocks.
    addresses: [[usize; 2]; VOICES],
    waves: HashMap<[usize; 2], Arc<Wave>>,
}

impl<'a> Bus<'a> {
    pub fn new(spu: &'a mut Spu, ram: &'a [u8]) -> Self {
        Self { spu, ram, addresses: [[0; 2]; VOICES], waves: HashMap::new() }
    }

    /// Registers that make no sound, such as those of transfers and interrupts, are ignored.
    pub fn write(&mut self, offset: u16, value: u16) {
        let word = usize::from(offset / 2);
        let side = word % 2;
        let bit = |number: u16| (value >> number) & 1 != 0;
        match offset {
            ..0x180 => self.write_voice(word / 8, word % 8, value),
            0x180..0x184 => self.spu.main_volume[side].write(value),
            0x184..0x188 => self.spu.reverb.out_volume[side] = value as i16,
            0x188..0x19C => {
                // One bit a voice, over two words.
                for (voice, number) in self.spu.voices[16 * side..].iter_mut().zip(0..16) {
                    write_voice_bit(voice, offset & !3, bit(number));
                }
            }
            0x1A2 => self.spu.reverb.set_base(value),
            0x1AA => {
                (self.spu.cd.enabled, self.spu.cd.to_reverb) = (bit(0), bit(2));
                self.spu.reverb.writes_enabled = bit(7);
                self.spu.noise_clock = (value >> 8) as u8 & 63;
            }
            0x1B0..0x1B4 => self.spu.cd.volume[side] = value as i16,
            0x1C0..0x200 => {
                let mut registers = *self.spu.reverb.registers();
                registers.0[word % 32] = value;
                self.spu.reverb.set_registers(&registers);
            }
            _ => {}
        }
    }

    fn write_voice(&mut self, number: usize, word: usize, value: u16) {
        let voice = &mut self.spu.voices[number];
        // Addresses count units of 8 bytes, and the chip ignores the lowest bit.
        let block = usize::from(value / 2);
        match word {
            0 | 1 => voice.volume[word].write(value),
            2 => voice.pitch = value,
            3 => self.addresses[number][0] = block,
            4 => voice.adsr.adsr1 = value,
            5 => voice.adsr.adsr2 = value,
            7 => self.addresses[number][1] = block,
            _ => {}
        }
    }

    pub fn render(&mut self, cd: Option<[&[i16]; 2]>, out: [&mut [i16]; 2]) {
        if out[0].is_empty() {
            return;
        }
        for (voice, [start, repeat]) in self.spu.voices.iter_mut().zip(self.addresses) {
            if voice.awaits_key_on() {
                if self.waves.len() > MAX_REMEMBERED_WAVES {
                    self.waves.clear();
                }
                let prepare = || Arc::new(Wave::prepare(self.ram, start, repeat));
                voice.wave =
                    Some(self.waves.entry([start, repeat]).or_insert_with(prepare).clone());
            }
        }
        self.spu.render(cd, out);
    }
}

fn write_voice_bit(voice: &mut Voice, register: u16, set: bool) {
    match register {
        0x188 if set => voice.key_on(),
        0x18C if set => voice.key_off(),
        0x190 => voice.modulated = set,
        0x194 => voice.noise = set,
        0x198 => voice.to_reverb = set,
        _ => {}
    }
}
