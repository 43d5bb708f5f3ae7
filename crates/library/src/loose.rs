//! A file that is no container may be one of the plain formats, or a game's archive. It is both
//! read and scanned, and the fuller account stands.

use std::path::Path;
use std::sync::Arc;

use spume_bank::file::too_large;
use spume_bank::song::midi;
use spume_bank::{Content, ErrorKind, Item, MAX_FILE_BYTES, Result, native, raw, vag};
use spume_spu::RAM_BYTES;

use crate::collect::collect;
use crate::container::{File, Neighbours, Origin, Walk};
use crate::load::Loader;
use crate::{Entry, Format, Library, Notice, NoticeKind, akao};

/// A larger file is only scanned, unless it begins as a VAG, a MIDI file or a `.spume` bank does.
pub const MAX_BYTES: usize = 36 << 20;

pub fn is_loose(walk: &Walk, root: &File) -> bool {
    matches!(&walk.leaves[..], [File { place, origin: Origin::Named, .. }] if *place == root.place)
}

pub fn open(mut walk: Walk, file: &File, on_found: &mut dyn FnMut(&Entry)) -> Result<Library> {
    let head = file.data.read(0..vag::HEADER_BYTES as u64)?;
    let is_vag = vag::MAGICS.iter().any(|magic| head.starts_with(*magic));
    let read = || match &file.disk_path {
        _ if file.data.len() > MAX_FILE_BYTES as u64 => Err(too_large(MAX_FILE_BYTES)),
        Some(path) => spume_bank::read_file(path),
        None => spume_bank::read_bytes(&file.data.read_all()?, Path::new(file.place.file_name())),
    };
    let is_readable = file.data.len() <= MAX_BYTES as u64;
    if head.starts_with(native::MAGIC) || !is_readable && midi::detect(&head) {
        return Ok(library(file, read()?, Format::File, on_found));
    }
    let is_readable = is_readable || is_vag && file.data.len() <= MAX_FILE_BYTES as u64;
    let is_sectors = walk.leaves.iter().any(|leaf| leaf.sectors.is_some());
    walk.leaves.extend(instr_partner(file));
    if is_sectors || !is_readable {
        let scanned = collect(walk, on_found)?;
        if scanned.entries.is_empty() && is_readable {
            // The reader can say what the sectors hold instead.
            return Ok(library(file, read()?, Format::File, on_found));
        }
        return scanned.or_refuse(&file.place);
    }

    let (read, scanned) = (read(), collect(walk, &mut |_| {})?);
    let format = if read.as_ref().is_ok_and(|items| is_raw(&head, items)) {
        Format::Headerless
    } else {
        Format::File
    };
    if scan_is_fuller(file, &scanned, &read, format) {
        scanned.entries.iter().for_each(on_found);
        return scanned.or_refuse(&file.place);
    }
    Ok(library(file, read?, format, on_found))
}

fn scan_is_fuller(
    file: &File,
    scanned: &Library,
    read: &Result<Vec<Item>>,
    format: Format,
) -> bool {
    let found = scanned.entries.len();
    let mut headed = scanned.entries.iter().filter(|entry| entry.format != Format::Headerless);
    let first_format = headed.clone().next().map(|first| first.format);
    let has_later_headers = headed.any(|entry| entry.places().any(|place| place.offset > 0));
    let is_vb = file.place.has_extension("vb");
    has_later_headers
        || match read {
            Err(error) if error.kind() == ErrorKind::Unrecognised => {
                found > 0 || has_fault(&scanned.notices)
            }
            // Its samples do not make up for a header that failed.
            Err(_) => first_format.is_some() || found > 0 && !is_vb && !has_fault(&scanned.notices),
            // The reader takes the space between the samples of a dump for a part of them.
            Ok(items) if format == Format::Headerless => {
                let enough =
                    if file.data.len() == RAM_BYTES as u64 { 1 } else { items.len().max(2) };
                first_format.is_some() || found >= enough && !is_vb
            }
            Ok(items) => {
                matches!(first_format, Some(Format::Vab | Format::Seq)) && found > items.len()
            }
        }
}

fn has_fault(notices: &[Notice]) -> bool {
    notices.iter().any(|notice| notice.kind == NoticeKind::Unreadable)
}

/// Whether `items` came from ADPCM with no header, where `head` would be its first blocks.
fn is_raw(head: &[u8], items: &[Item]) -> bool {
    let is_start = |adpcm: &[u8]| adpcm.iter().zip(head).all(|(a, b)| a == b);
    !head.starts_with(raw::APCM_MAGIC)
        && match items {
            [Item { content: Content::Sample(channels), .. }] => {
                channels.first().is_some_and(|first| is_start(&first.adpcm))
            }
            _ => items.iter().all(|item| matches!(item.content, Content::Sample(_))),
        }
}

/// INSTR.ALL for INSTR.DAT, and the other way round.
fn instr_partner(file: &File) -> Option<File> {
    let head = file.data.read(0..akao::HEAD_BYTES as u64).ok()?;
    let other = if file.place.has_extension("dat") {
        "all"
    } else {
        akao::instr_body_bytes(&head).map(|_| "dat")?
    };
    Neighbours::new(&[])
        .find(file, &format!("{}.{other}", file.place.stem()))
        .filter(|other| other.place != file.place)
}

fn library(
    file: &File,
    items: Vec<Item>,
    format: Format,
    on_found: &mut dyn FnMut(&Entry),
) -> Library {
    let entry = |item: Item| {
        Entry::new(
            item.name.clone(),
            file.place.clone(),
            format,
            item.summary(),
            Loader::Ready(Arc::new(item)),
        )
    };
    let entries: Vec<_> = items.into_iter().map(entry).collect();
    entries.iter().for_each(on_found);
    Library { main_song: entries.iter().position(Entry::is_song), entries, notices: Vec::new() }
}
