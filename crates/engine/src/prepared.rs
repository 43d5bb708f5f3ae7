//! A bank with all the work done that the audio thread must not do.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use spume_bank::{Bank, FIRST_KIT, Program, Sample};
use spume_spu::Wave;

use crate::{KIT_PART, factory_bank};

pub struct PreparedBank {
    bank: Arc<Bank>,
    waves: Vec<Arc<Wave>>,
    /// [`Bank::sounding_program`] of every number.
    sounding: [Option<u8>; 256],
    has_kits: bool,
    has_one_program: bool,
}

impl PreparedBank {
    /// Decodes every sample.
    pub fn new(bank: Arc<Bank>) -> Arc<Self> {
        Self::reusing(bank, &[])
    }

    /// Prepared once, and shared by every instrument in the process.
    pub fn factory() -> Arc<Self> {
        static FACTORY: LazyLock<Arc<PreparedBank>> =
            LazyLock::new(|| PreparedBank::new(factory_bank()));
        FACTORY.clone()
    }

    /// Decodes only the samples that none of `earlier` has, so an edit costs next to nothing.
    pub fn reusing(bank: Arc<Bank>, earlier: &[Arc<Self>]) -> Arc<Self> {
        if let Some(same) = earlier.iter().find(|earlier| Arc::ptr_eq(&earlier.bank, &bank)) {
            return same.clone();
        }
        let known =
            || earlier.iter().flat_map(|earlier| earlier.bank.samples.iter().zip(&earlier.waves));
        let by_address: HashMap<_, _> =
            known().map(|(sample, wave)| (Arc::as_ptr(sample), wave)).collect();
        // A restored project has the factory bank's samples in new places.
        let by_name: HashMap<_, _> = known().map(|known| (&known.0.name, known)).collect();
        let wave = |sample: &Arc<Sample>| {
            let sounds_alike = |other: &Sample| {
                (other.repeat_block, &other.adpcm) == (sample.repeat_block, &sample.adpcm)
            };
            let alike = || by_name.get(&sample.name).filter(|known| sounds_alike(known.0));
            let known = by_address.get(&Arc::as_ptr(sample)).or_else(|| Some(&alike()?.1));
            known.map_or_else(|| Arc::new(sample.wave()), |&wave| wave.clone())
        };
        let waves = bank.samples.iter().map(wave).collect();
        let sounding = std::array::from_fn(|number| bank.sounding_program(number as u8));
        let has_kits = sounding[usize::from(FIRST_KIT)] >= Some(FIRST_KIT);
        let has_one_program = sounding.iter().all(|&number| number == sounding[0]);
        Arc::new(Self { bank, waves, sounding, has_kits, has_one_program })
    }

    pub fn bank(&self) -> &Arc<Bank> {
        &self.bank
    }

    /// The number of the program that sounds when `part` is set to `program`.
    pub fn program_for(&self, part: u8, program: u8) -> Option<u8> {
        self.sounding(program, part == KIT_PART)
    }

    /// As [`Self::program_for`], for a SEQ. There an empty program is silent, unless the bank
    /// is plainly not the song's own: it has a stand-in, or is a single sound.
    pub fn program_for_seq(&self, program: u8) -> Option<u8> {
        self.sounding(program, false).filter(|&number| {
            number == program || self.has_one_program || self.bank.stand_ins.contains_key(&program)
        })
    }

    pub(crate) fn sounding(&self, program: u8, wants_kit: bool) -> Option<u8> {
        let number = if wants_kit && self.has_kits { program | FIRST_KIT } else { program };
        self.sounding[usize::from(number)]
    }

    pub(crate) fn program(&self, number: u8) -> Option<&Program> {
        self.bank.programs.get(&number)
    }

    pub(crate) fn wave(&self, sample: usize) -> Option<&Arc<Wave>> {
        self.waves.get(sample)
    }
}
