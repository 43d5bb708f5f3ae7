//! The records of a SoundFont 2 file.

use std::ops::Range;

use crate::Error;
use crate::chunks::{chunks, field};

/// The generators that the specification numbers.
const GENERATORS: usize = 61;

pub struct Font {
    pub presets: Vec<Preset>,
    pub instruments: Vec<Zones>,
    pub samples: Vec<SampleHeader>,
    /// Where the 16-bit samples lie in the file, and their low bytes if they have 24 bits.
    pub words: Range<usize>,
    pub low_bytes: Option<Range<usize>>,
    pub has_modulators: bool,
}

pub struct Preset {
    pub name: String,
    pub number: u16,
    pub bank: u16,
    pub zones: Zones,
}

/// Each with the values of the global zone filled in, and with an instrument or sample to play.
pub type Zones = Vec<Generators>;

#[derive(Clone, Copy)]
pub struct Generators([Option<i16>; GENERATORS]);

#[derive(Clone, Copy)]
pub enum Generator {
    Start = 0,
    End = 1,
    LoopStart = 2,
    LoopEnd = 3,
    StartCoarse = 4,
    ModLfoToPitch = 5,
    VibLfoToPitch = 6,
    ModEnvToPitch = 7,
    FilterCutoff = 8,
    EndCoarse = 12,
    ModLfoToVolume = 13,
    Pan = 17,
    ModDelay = 25,
    ModAttack = 26,
    ModHold = 27,
    ModDecay = 28,
    ModSustain = 29,
    Delay = 33,
    Attack = 34,
    Hold = 35,
    Decay = 36,
    Sustain = 37,
    Release = 38,
    KeyToHold = 39,
    KeyToDecay = 40,
    Instrument = 41,
    Keys = 43,
    Velocities = 44,
    LoopStartCoarse = 45,
    FixedKey = 46,
    Attenuation = 48,
    LoopEndCoarse = 50,
    CoarseTune = 51,
    FineTune = 52,
    Sample = 53,
    SampleModes = 54,
    ScaleTuning = 56,
    ExclusiveClass = 57,
    RootKey = 58,
}

impl Generators {
    pub fn get(&self, generator: Generator) -> Option<i32> {
        self.0[generator as usize].map(i32::from)
    }

    pub fn index(&self, generator: Generator) -> Option<usize> {
        self.0[generator as usize].map(|index| usize::from(index as u16))
    }
}

pub struct SampleHeader {
    pub name: String,
    /// In samples from the start of all the font's.
    pub start: i64,
    pub end: i64,
    pub loop_start: i64,
    pub loop_end: i64,
    pub rate_hz: u32,
    pub root_key: u8,
    /// The cents by which to raise it.
    pub correction: i8,
    pub kind: u16,
}

impl Font {
    pub fn read(file: &[u8]) -> Result<Self, Error> {
        if !matches!((field(file, 0), field(file, 8)), (Some(a), Some(b)) if &a == b"RIFF" && &b == b"sfbk")
        {
            return Err(Error::Unsupported("it is not a SoundFont".into()));
        }
        let find = |list: &[u8; 4], id: &[u8; 4]| {
            let lists = chunks(&file[12..], u32::from_le_bytes).filter(|chunk| chunk.0 == b"LIST");
            let bodies = lists.filter_map(|chunk| chunk.1.strip_prefix(list));
            bodies
                .flat_map(|body| chunks(body, u32::from_le_bytes))
                .find(|chunk| chunk.0 == id)
                .map(|chunk| chunk.1)
        };
        let need = |list, id: &[u8; 4]| {
            let name = String::from_utf8_lossy(id);
            find(list, id).ok_or_else(|| {
                Error::Damaged(format!("it is cut off or damaged: it has no {name} chunk"))
            })
        };
        let table = |id| need(b"pdta", id);
        let place = |part: &[u8]| {
            let start = part.as_ptr().addr() - file.as_ptr().addr();
            start..start + part.len()
        };
        let words = need(b"sdta", b"smpl")?;

        let (phdr, inst) =
            (table(b"phdr")?.as_chunks::<38>().0, table(b"inst")?.as_chunks::<22>().0);
        let firsts = phdr.iter().map(|record| word(record, 24)).collect();
        let preset_zones = zones(firsts, table(b"pbag")?, table(b"pgen")?, Generator::Instrument)?;
        let preset = |(record, zones): (&[u8; 38], Zones)| Preset {
            name: name(record),
            number: word(record, 20),
            bank: word(record, 22),
            zones,
        };
        let firsts = inst.iter().map(|record| word(record, 20)).collect();
        Ok(Self {
            presets: phdr.iter().zip(preset_zones).map(preset).collect(),
            instruments: zones(firsts, table(b"ibag")?, table(b"igen")?, Generator::Sample)?,
            samples: table(b"shdr")?.as_chunks().0.iter().map(sample_header).collect(),
            words: place(words),
            low_bytes: find(b"sdta", b"sm24").filter(|low| low.len() >= words.len() / 2).map(place),
            // Each table ends in a record that stands for nothing.
            has_modulators: [b"pmod", b"imod"]
                .into_iter()
                .any(|id| table(id).is_ok_and(|it| it.len() > 10)),
        })
    }
}

/// The zones of each preset or instrument, given the first bag of each and of one more.
fn zones(
    firsts: Vec<u16>,
    bags: &[u8],
    generators: &[u8],
    plays: Generator,
) -> Result<Vec<Zones>, Error> {
    let bags: Vec<u16> = bags.as_chunks::<4>().0.iter().map(|bag| word(bag, 0)).collect();
    let generators = generators.as_chunks::<4>().0;
    let in_order = |indices: &[u16], most: usize| {
        indices.is_sorted() && indices.last().is_some_and(|&n| usize::from(n) <= most)
    };
    if !in_order(&bags, generators.len()) || !in_order(&firsts, bags.len().saturating_sub(1)) {
        return Err(Error::Damaged("it is damaged: its zones are out of order".into()));
    }
    let owner = |ends: &[u16]| {
        let mut global = Generators([None; GENERATORS]);
        let mut zones = Vec::new();
        for (n, bag) in bags[ends[0].into()..=ends[1].into()].windows(2).enumerate() {
            let mut zone = global;
            for record in &generators[bag[0].into()..bag[1].into()] {
                if let Some(value) = zone.0.get_mut(usize::from(word(record, 0))) {
                    *value = Some(word(record, 2) as i16);
                }
            }
            if zone.get(plays).is_some() {
                zones.push(zone);
            } else if n == 0 {
                global = zone;
            }
        }
        zones
    };
    Ok(firsts.windows(2).map(owner).collect())
}

fn sample_header(record: &[u8; 46]) -> SampleHeader {
    let long = |offset| field(record, offset).map_or(0, u32::from_le_bytes);
    SampleHeader {
        name: name(record),
        start: long(20).into(),
        end: long(24).into(),
        loop_start: long(28).into(),
        loop_end: long(32).into(),
        rate_hz: long(36),
        root_key: record[40],
        correction: record[41] as i8,
        kind: word(record, 44),
    }
}

fn word(record: &[u8], offset: usize) -> u16 {
    field(record, offset).map_or(0, u16::from_le_bytes)
}

fn name(record: &[u8]) -> String {
    let bytes = record[..20].split(|&byte| byte == 0).next().unwrap_or_default();
    spume_bank::text::text_of(bytes).trim().into()
}
