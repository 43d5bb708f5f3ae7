//! Finds the formats that begin with a signature. Program code holds the same letters, so every
//! hit is read in full by the format's own strict reader.

use std::io;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use spume_bank::sample::is_plausible;
use spume_bank::song::{midi, seq};
use spume_bank::{Content, Error, ErrorKind, Item, MAX_BANK_BYTES, Result, native, raw, vab, vag};
use spume_spu::adpcm::BLOCK_BYTES;

use super::window::Window;
use super::{Find, Hit, Thing};
use crate::container::{File, Origin};
use crate::load::Loader;
use crate::{Format, Place, akao, loose};

/// A VH with all 128 programs.
const MAX_VH_BYTES: u64 = 0x1_0A20;
/// Half of the console's main memory.
const MAX_SONG_BYTES: u64 = 1 << 20;
const FIRST_VAG_BYTES: u64 = 8 << 10;
/// 11 minutes of mono at 44.1 kHz.
const MAX_VAG_BYTES: u64 = 16 << 20;
/// A VAG's size field may miss its end by a few blocks.
const VAG_SLACK_BYTES: usize = 8 * BLOCK_BYTES;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// A file in a container, read as if it lay loose.
    File,
    Vab,
    Vag,
    Seq,
    Akao,
}

impl Reader {
    /// The items at the start of `bytes`, and how many bytes they take.
    pub fn read(self, bytes: &[u8], name: &str, place: &Place) -> Result<(Vec<Item>, usize)> {
        let one = |content, used| (vec![Item::new(name, content)], used);
        Ok(match self {
            Self::Vab => {
                vab::parse(bytes, name).map(|(bank, used)| one(Content::Bank(bank), used))?
            }
            Self::Akao => {
                akao::parse(bytes, name).map(|(bank, used)| one(Content::Bank(bank), used))?
            }
            Self::Vag => vag::parse(bytes, name)
                .map(|(channels, used)| one(Content::Sample(channels), used))?,
            Self::Seq => {
                let (songs, used) = seq::parse(bytes)?;
                (songs.into_iter().map(|song| Item::new(name, Content::Song(song))).collect(), used)
            }
            Self::File => {
                let items = spume_bank::read_bytes(bytes, Path::new(place.file_name()))?;
                // More VAGs may follow the first.
                let next = match items.first().map(|item| &item.content) {
                    Some(Content::Sample(channels)) => {
                        let sound_bytes = channels.iter().map(|channel| channel.adpcm.len()).sum();
                        memmem::find_iter(bytes, vag::MAGICS[0]).find(|&at| at > sound_bytes)
                    }
                    _ => None,
                };
                (items, next.unwrap_or(bytes.len()))
            }
        })
    }

    fn format(self) -> Format {
        match self {
            Self::File => Format::File,
            Self::Vab => Format::Vab,
            Self::Vag => Format::Vag,
            Self::Seq => Format::Seq,
            Self::Akao => Format::Akao,
        }
    }
}

/// The hits that begin within `piece`, in order.
pub fn find(file: &File, window: &mut Window, piece: Range<u64>) -> io::Result<Vec<Hit>> {
    let bytes = window.get(piece.start..piece.end + 3)?;
    let offsets = |magic: &[u8; 4]| {
        memmem::find_iter(bytes, magic).map(|at| piece.start + at as u64).collect::<Vec<_>>()
    };
    let magics = [(vab::MAGIC, Reader::Vab), (akao::MAGIC, Reader::Akao)].into_iter();
    let magics = magics
        .chain(vag::MAGICS.map(|magic| (magic, Reader::Vag)))
        .chain(seq::MAGICS.map(|magic| (magic, Reader::Seq)));
    let mut candidates: Vec<_> = magics
        .flat_map(|(magic, reader)| offsets(magic).into_iter().map(move |at| (at, reader)))
        .collect();
    candidates.sort();
    let mut instr_offsets = offsets(akao::INSTR_ADDRESS);

    let mut hits = Vec::new();
    if piece.start == 0 && matches!(file.origin, Origin::Named | Origin::OnDisc) {
        let signed = candidates.first().filter(|(at, _)| *at == 0).map(|&(_, reader)| reader);
        hits.extend(check_start(file, window, signed)?);
        candidates.retain(|(at, _)| *at > 0);
        // INSTR2 loads at another address.
        instr_offsets.insert(0, 0);
        instr_offsets.dedup();
    }
    for (at, reader) in candidates {
        if hits.last().is_none_or(|last: &Hit| last.range.end <= at) {
            hits.extend(check(file, window, at, reader)?.ok());
        }
    }
    for at in instr_offsets {
        let head = window.get(at..at + akao::HEAD_BYTES as u64)?;
        if akao::is_instr_table(head) {
            hits.push(Hit { range: at..at + akao::HEAD_BYTES as u64, thing: Thing::InstrTable });
        } else if let Some(len) = akao::instr_body_bytes(head) {
            hits.push(Hit { range: at..at + len as u64, thing: Thing::InstrBody });
        }
    }
    hits.sort_by_key(|hit| hit.range.start);
    Ok(hits)
}

/// At its start a file's own name and length vouch for it, so more is accepted there, and a
/// failure is worth telling. `signed` is the reader of the signature that it begins with.
fn check_start(
    file: &File,
    window: &mut Window,
    signed: Option<Reader>,
) -> io::Result<Option<Hit>> {
    let head = window.get(0..BLOCK_BYTES as u64)?;
    let may_be_blank_vag = head.starts_with(&[0; 4]) && head != [0; BLOCK_BYTES];
    let is_whole_file = head.starts_with(native::MAGIC)
        || head.starts_with(raw::APCM_MAGIC)
        || midi::detect(head)
        || file.place.has_extension("vag") && (may_be_blank_vag || signed == Some(Reader::Vag));
    let readers: &[Reader] = match signed {
        _ if is_whole_file && file.data.len() <= loose::MAX_BYTES as u64 => &[Reader::File],
        Some(Reader::Seq) if file.data.len() <= MAX_SONG_BYTES => &[Reader::Seq, Reader::File],
        Some(reader) => &[reader],
        None if may_be_blank_vag => return Ok(check(file, window, 0, Reader::Vag)?.ok()),
        None => &[],
    };
    let mut fault = None;
    for &reader in readers {
        match check(file, window, 0, reader)? {
            Ok(hit) => return Ok(Some(hit)),
            Err(error) => {
                fault = Some(error).filter(|error| error.kind() != ErrorKind::Unrecognised)
            }
        }
    }
    Ok(fault.map(|error| Hit { range: 0..0, thing: Thing::Damaged(error) }))
}

/// The inner error says why the bytes at `at` are not what `reader` reads.
fn check(file: &File, window: &mut Window, at: u64, reader: Reader) -> io::Result<Result<Hit>> {
    let mut len = match reader {
        Reader::File => file.data.len(),
        Reader::Seq => {
            // Were a false hit read on through the next, many of them would take squared time.
            let start = [window.get(at..at + 4)?, &[0; 2]].concat();
            let next = memmem::find(window.get(at + 1..at + MAX_SONG_BYTES)?, &start);
            next.map_or(MAX_SONG_BYTES, |next| next as u64 + 1)
        }
        Reader::Vag => FIRST_VAG_BYTES,
        Reader::Akao if akao::detect(window.get(at..at + akao::HEAD_BYTES as u64)?) => {
            akao::MAX_BYTES as u64
        }
        Reader::Akao => akao::HEAD_BYTES as u64,
        Reader::Vab => match vab::Header::parse(window.get(at..at + MAX_VH_BYTES)?) {
            Ok(header) if header.body_bytes() > MAX_BANK_BYTES => {
                return Ok(Err(Error::over_limit(format!(
                    "the bank is larger than {} MB",
                    MAX_BANK_BYTES >> 20
                ))));
            }
            Ok(header) => {
                let body_at = at + header.header_bytes() as u64;
                let end = body_at + header.body_bytes() as u64;
                if end > file.data.len() || end > body_at && !header.fits(window.get(body_at..end)?)
                {
                    return Ok(Ok(Hit { range: at..body_at, thing: Thing::VabHeader }));
                }
                end - at
            }
            Err(error) => return Ok(Err(error)),
        },
    };
    let read = loop {
        let bytes = window.get(at..at + len)?;
        let read = reader.read(bytes, "", &file.place);
        // Only the reader knows a VAG's length, so it gets more for as long as the blocks go on.
        let may_go_on = reader == Reader::Vag
            && bytes.len() as u64 == len
            && len < MAX_VAG_BYTES
            && read.as_ref().map_or(true, |(_, used)| used + VAG_SLACK_BYTES > bytes.len())
            && bytes[bytes.len() / 2..]
                .as_chunks()
                .0
                .iter()
                .filter(|block| !is_plausible(block))
                .count()
                <= 3;
        if !may_go_on {
            break read;
        }
        len *= 2;
    };
    let data = file.data.slice(at..at + len);
    let find = |(index, item)| {
        Find::new(item, reader.format(), Loader::Parsed { data: data.clone(), reader, index })
    };
    Ok(read.map(|(items, used)| Hit {
        range: at..at + used as u64,
        thing: Thing::Whole(items.into_iter().enumerate().map(find).collect()),
    }))
}
