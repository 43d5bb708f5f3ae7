//! Searches one piece of a file. Pieces know nothing of each other, so they run on all cores.

mod headerless;
mod likeness;
mod signatures;
mod window;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::Range;

use spume_bank::sample::{is_filling, through_first_end};
use spume_bank::{Content, Error, Item, Sample, Summary, native, xa};
use spume_spu::RATE_HZ;

pub use signatures::Reader;
use window::Window;

use crate::Format;
use crate::container::{DATA_BYTES, File, Sector};
use crate::load::Loader;

/// Small enough to stay in a core's cache while several searches pass over it.
const PIECE_BYTES: u64 = 256 * DATA_BYTES;
/// Read on each side of a piece, since most checks look a little way past it.
const MARGIN_BYTES: u64 = DATA_BYTES;

pub struct Hit {
    pub range: Range<u64>,
    pub thing: Thing,
}

pub enum Thing {
    /// All that one header leads to, such as the songs of a SEP.
    Whole(Vec<Find>),
    Headerless(Box<Find>),
    /// A VH that its bodies do not follow.
    VabHeader,
    InstrTable,
    /// Only perhaps an INSTR.ALL, so it claims no bytes until a table fits it.
    InstrBody,
    /// A file that begins as one of the formats, and then is not.
    Damaged(Error),
}

/// What is kept of an item once its sound has been let go.
pub struct Find {
    pub format: Format,
    pub summary: Summary,
    pub loader: Loader,
    /// The name in its header, if it has one.
    pub own_name: String,
    /// Equal for duplicates.
    pub fingerprint: u64,
    pub sample_fingerprints: Vec<u64>,
    /// Those that a bank has, or that a song plays.
    pub programs: Vec<u8>,
}

#[derive(Default)]
pub struct Findings {
    /// By their start.
    pub hits: Vec<Hit>,
    /// The subheader of each sector that has one, with a checksum if it is XA audio.
    pub subheaders: Vec<(u32, [u8; 4], u32)>,
    pub has_cd_audio: bool,
}

/// How `file` is cut up for [`search`].
pub fn pieces(file: &File) -> impl Iterator<Item = Range<u64>> + use<> {
    let len = file.data.len();
    let step = if file.data.is_packed() { len.max(1) } else { PIECE_BYTES };
    (0..len.div_ceil(step)).map(move |index| index * step..len.min((index + 1) * step))
}

pub fn search(file: &File, piece: Range<u64>) -> io::Result<Findings> {
    let mut findings = Findings::default();
    let data = file.data.unpacked()?;
    let span = piece.start.saturating_sub(MARGIN_BYTES)..data.len().min(piece.end + MARGIN_BYTES);
    let bytes = match &file.sectors {
        None => data.read(span.clone())?,
        Some(sectors) => {
            let mut bytes = Vec::with_capacity((span.end - span.start + DATA_BYTES) as usize);
            sectors.read(
                span.start / DATA_BYTES..span.end.div_ceil(DATA_BYTES),
                |number, sector| {
                    bytes.extend_from_slice(sector.file_data());
                    if piece.contains(&(number * DATA_BYTES)) {
                        findings.note_sector(number as u32, &sector);
                    }
                },
            )?;
            bytes.truncate((span.end - span.start) as usize);
            bytes
        }
    };
    let mut window = Window::new(&data, span.start, bytes);
    findings.hits = signatures::find(file, &mut window, piece.clone())?;
    let claimed: Vec<_> = findings
        .hits
        .iter()
        .filter(|hit| matches!(hit.thing, Thing::Whole(_)))
        .map(|hit| hit.range.clone())
        .collect();
    for range in headerless::find(&mut window, piece)? {
        let before = claimed.partition_point(|claim| claim.start < range.end);
        if claimed[..before].last().is_some_and(|claim| range.end <= claim.end) {
            continue;
        }
        let sample = Sample::new("", window.get(range.clone())?.to_vec(), RATE_HZ);
        let loader = Loader::Headerless(file.data.slice(range.clone()));
        let find =
            Find::new(Item::new("", Content::Sample(vec![sample])), Format::Headerless, loader);
        findings.hits.push(Hit { range, thing: Thing::Headerless(Box::new(find)) });
    }
    findings.hits.sort_by_key(|hit| hit.range.start);
    Ok(findings)
}

impl Findings {
    fn note_sector(&mut self, number: u32, sector: &Sector) {
        match *sector {
            Sector::Data(Some(subheader), data) => {
                let mut crc = flate2::Crc::new();
                if xa::is_audio(subheader) {
                    crc.update(&data[..xa::SECTOR_AUDIO_BYTES]);
                }
                self.subheaders.push((number, subheader, crc.sum()));
            }
            Sector::CdAudio => self.has_cd_audio = true,
            Sector::Data(None, _) | Sector::Empty => {}
        }
    }
}

impl Find {
    /// `item` should have been read with an empty name, so that names do not tell copies apart.
    pub fn new(item: Item, format: Format, loader: Loader) -> Self {
        let summary = item.summary();
        let mut find = Self::of_summary(format, summary, loader, 0);
        match item.content {
            Content::Sample(channels) => {
                find.sample_fingerprints = channels.iter().map(sample_fingerprint).collect();
                find.fingerprint = fingerprint((
                    &find.sample_fingerprints,
                    channels.first().map(|first| first.rate_hz),
                ));
                find.own_name =
                    channels.into_iter().next().map(|first| first.name).unwrap_or_default();
            }
            Content::Bank(bank) => {
                find.sample_fingerprints =
                    bank.samples.iter().map(|sample| sample_fingerprint(sample)).collect();
                let sounding =
                    bank.programs.iter().filter(|(_, program)| !program.tones.is_empty());
                find.programs = sounding.map(|(&number, _)| number).collect();
                find.fingerprint = fingerprint(native::write(&bank));
            }
            Content::Stream(stream) => find.fingerprint = fingerprint(stream.sound_groups),
            Content::Song(song) => {
                find.programs = song.programs();
                find.fingerprint = fingerprint(&song);
            }
        }
        find
    }

    pub fn of_summary(format: Format, summary: Summary, loader: Loader, fingerprint: u64) -> Self {
        Self {
            format,
            summary,
            loader,
            own_name: String::new(),
            fingerprint,
            sample_fingerprints: Vec::new(),
            programs: Vec::new(),
        }
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of the sound alone, since the silence around it depends on where it was found.
fn sample_fingerprint(sample: &Sample) -> u64 {
    let blocks = through_first_end(&sample.adpcm);
    let silent = blocks.iter().take_while(|block| is_filling(block)).count();
    fingerprint(blocks[silent..].as_flattened())
}
