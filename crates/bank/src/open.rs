//! Tells a file's format by its content, and only then by its extension.

use std::path::Path;

use crate::vab::{self, pair};
use crate::{
    Content, Error, InFile, Item, Result, Sample, Stream, file, native, raw, song, vag, xa,
};

/// The largest file that is read whole. A `.spume` bank at all its limits is smaller.
pub const MAX_FILE_BYTES: usize = 192 << 20;

/// Finds the VB of a VH, and the VH of a VB, in the same folder. Fails with
/// [`crate::ErrorKind::Unrecognised`] if the file is in none of this crate's formats.
pub fn read_file(path: &Path) -> Result<Vec<Item>> {
    let bytes = file::read(path, MAX_FILE_BYTES)?;
    let paired = match Kind::of(&bytes, &file::extension(path)) {
        Some(Kind::Vab) => pair::open_header(&bytes, path).map(Some),
        Some(Kind::Raw) if file::extension(path) == "vb" => pair::open_body(&bytes, path),
        kind => return read_as(kind, &bytes, path).in_file(path),
    };
    match paired.in_file(path)? {
        Some(bank) => Ok(vec![Item::new(file::stem(path), Content::Bank(bank))]),
        None => read_as(Some(Kind::Raw), &bytes, path).in_file(path),
    }
}

/// Reads a whole file from memory. `path` gives names and the extension, and is never opened.
pub fn read_bytes(bytes: &[u8], path: &Path) -> Result<Vec<Item>> {
    read_as(Kind::of(bytes, &file::extension(path)), bytes, path).in_file(path)
}

#[derive(Clone, Copy)]
enum Kind {
    Native,
    Vab,
    Vag,
    Apcm,
    Midi,
    Seq,
    Xa,
    Raw,
}

impl Kind {
    fn of(bytes: &[u8], extension: &str) -> Option<Self> {
        Some(if bytes.starts_with(native::MAGIC) {
            Self::Native
        } else if bytes.starts_with(vab::MAGIC) {
            Self::Vab
        } else if bytes.starts_with(raw::APCM_MAGIC) {
            Self::Apcm
        } else if song::midi::detect(bytes) {
            Self::Midi
        } else if song::seq::detect(bytes) {
            Self::Seq
        // A blank magic's header passes as two blocks of raw ADPCM, so it is tried first.
        } else if vag::detect(bytes) || extension == "vag" && vag::read(bytes, "").is_ok() {
            Self::Vag
        } else if xa::detect(bytes) || xa::is_cut_to_2048(bytes) {
            Self::Xa
        } else if raw::detect(bytes) {
            Self::Raw
        } else {
            // These readers then say what is wrong with it.
            match extension {
                "spume" => Self::Native,
                "vab" | "vh" => Self::Vab,
                "vag" => Self::Vag,
                "xa" | "str" => Self::Xa,
                "vb" | "adpcm" | "spu" => Self::Raw,
                _ => return None,
            }
        })
    }
}

fn read_as(kind: Option<Kind>, bytes: &[u8], path: &Path) -> Result<Vec<Item>> {
    if bytes.is_empty() {
        return Err(Error::malformed("the file is empty"));
    }
    let name = &file::stem(path);
    let kind = kind.ok_or_else(|| Error::unrecognised("not in a format that Spume reads"))?;
    let content = match kind {
        Kind::Native => Content::Bank(native::read(bytes)?),
        Kind::Vab => Content::Bank(pair::read_alone(bytes, path)?),
        Kind::Vag => Content::Sample(vag::read(bytes, name)?),
        Kind::Apcm => Content::Sample(raw::parse_apcm(bytes, name)?.0),
        Kind::Midi => Content::Song(song::midi::read(bytes)?),
        Kind::Seq => {
            let songs = song::seq::read(bytes)?;
            let numbered = songs.len() > 1;
            let name = |number| if numbered { format!("{name} {number}") } else { name.clone() };
            let item = |(number, song)| Item::new(name(number), Content::Song(song));
            return Ok((1..).zip(songs).map(item).collect());
        }
        Kind::Xa => {
            let item = |stream: Stream| Item::new(stream.name.clone(), Content::Stream(stream));
            return Ok(xa::read(bytes, name)?.into_iter().map(item).collect());
        }
        Kind::Raw => {
            let item =
                |sample: Sample| Item::new(sample.name.clone(), Content::Sample(vec![sample]));
            return Ok(raw::read(bytes, name)?.into_iter().map(item).collect());
        }
    };
    Ok(vec![Item::new(name, content)])
}
