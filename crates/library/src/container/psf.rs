//! PSF soundtrack rips: a game's executable, cut down to its sound driver and data.
//!
//! ```text
//! "PSF" 01 | reserved bytes | packed bytes | CRC-32 | reserved area | zlib of a PS-X EXE | "[TAG]" text
//! ```

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use flate2::read::ZlibDecoder;
use spume_bank::{Error, Reader, Result, one_line};

use super::{File, Neighbours};
use crate::data::Data;
use crate::{Place, text};

pub const MAGIC: &[u8; 3] = b"PSF";

const VERSION_PS1: u8 = 1;
const HEADER_BYTES: u64 = 16;
const TAG_MAGIC: &[u8] = b"[TAG]";
const MAX_TAG_BYTES: u64 = 50_000;
const EXE_MAGIC: &[u8] = b"PS-X EXE";
const EXE_HEADER_BYTES: u64 = 0x800;
const RAM_BYTES: u64 = 2 << 20;
const MAX_LIBRARIES: usize = 64;

/// A PSF with its libraries.
pub struct Rip {
    /// In the file's order, with names in lower case.
    pub tags: Arc<[(String, String)]>,
    /// In the order of loading. A later one covers an earlier.
    layers: Vec<Layer>,
}

struct Layer {
    place: Place,
    packed: Data,
    addresses: Range<u64>,
}

/// Whether `head` begins a PSF for any console.
pub fn detect(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
        && head.get(MAGIC.len()).is_some_and(|&version| console(version).is_some())
}

fn console(version: u8) -> Option<&'static str> {
    Some(match version {
        VERSION_PS1 => "PlayStation",
        0x02 => "PlayStation 2",
        0x11 => "Saturn",
        0x12 => "Dreamcast",
        0x21 => "Nintendo 64",
        0x22 => "Game Boy Advance",
        0x23 => "Super NES",
        0x24 => "Nintendo DS",
        0x41 => "QSound",
        _ => return None,
    })
}

impl Rip {
    pub fn open(file: &File, neighbours: &Neighbours) -> Result<Self> {
        let mut loader =
            Loader { neighbours, layers: Vec::new(), including: Vec::new(), libraries: 0 };
        let tags = loader.load(file)?.into();
        Ok(Self { tags, layers: loader.layers })
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        tag(&self.tags, name)
    }

    /// The files that it is made of, itself included.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.layers.iter().map(|layer| &layer.place)
    }

    /// Of the files that supply a part of `addresses`, the last to be loaded.
    pub fn supplier(&self, addresses: Range<u64>) -> Option<&Place> {
        let overlaps = |layer: &&Layer| {
            layer.addresses.start < addresses.end && addresses.start < layer.addresses.end
        };
        self.layers.iter().rfind(overlaps).map(|layer| &layer.place)
    }

    /// The console's main memory with everything loaded.
    pub fn memory(self: Arc<Self>) -> Data {
        Data::packed(RAM_BYTES, move |_| {
            let mut memory = vec![0; RAM_BYTES as usize];
            self.layers.iter().try_for_each(|layer| layer.load(&mut memory))?;
            Ok(memory)
        })
    }
}

impl Layer {
    fn load(&self, memory: &mut [u8]) -> io::Result<()> {
        let mut exe = Vec::new();
        let room = EXE_HEADER_BYTES + RAM_BYTES - self.addresses.start;
        let unpacked =
            ZlibDecoder::new(self.packed.unpacked()?.reader()).take(room + 1).read_to_end(&mut exe);
        let name = self.place.file_name();
        unpacked.map_err(|error| {
            io::Error::other(format!("the program in {name} is damaged ({error})"))
        })?;
        if exe.len() as u64 > room {
            return Err(io::Error::other(format!(
                "{name} unpacks past the limit of the console's 2 MB"
            )));
        }
        let text = exe.get(EXE_HEADER_BYTES as usize..).unwrap_or_default();
        memory[self.addresses.start as usize..][..text.len()].copy_from_slice(text);
        Ok(())
    }
}

struct Loader<'a> {
    neighbours: &'a Neighbours<'a>,
    layers: Vec<Layer>,
    including: Vec<Place>,
    libraries: usize,
}

impl Loader<'_> {
    /// Loads `_lib`, then the file itself, then `_lib2` and on. Gives the file's tags.
    fn load(&mut self, file: &File) -> Result<Vec<(String, String)>> {
        let (layer, tags) = parse(file)?;
        self.including.push(file.place.clone());
        if let Some(name) = tag(&tags, "_lib") {
            self.load_library(file, name)?;
        }
        self.layers.push(layer);
        for name in (2..).map_while(|number| tag(&tags, &format!("_lib{number}"))) {
            self.load_library(file, name)?;
        }
        self.including.pop();
        Ok(tags)
    }

    fn load_library(&mut self, file: &File, name: &str) -> Result<()> {
        let Some(library) = self.neighbours.find(file, name) else {
            return Err(Error::malformed(format!("needs its library {name}, which is missing")));
        };
        if self.including.contains(&library.place) {
            return Err(Error::malformed(format!(
                "its libraries form a cycle: {name} includes itself"
            )));
        }
        self.libraries += 1;
        if self.libraries > MAX_LIBRARIES {
            return Err(Error::over_limit(format!(
                "it includes more than {MAX_LIBRARIES} libraries"
            )));
        }
        self.load(&library).map(drop)
    }
}

fn parse(file: &File) -> Result<(Layer, Vec<(String, String)>)> {
    let name = file.place.file_name();
    let header = file.data.read(0..HEADER_BYTES)?;
    let cut_off = || Error::malformed(format!("the PSF {name} is cut off"));
    let mut reader = Reader::new(&header);
    match reader.array() {
        Ok([b'P', b'S', b'F', VERSION_PS1]) => {}
        Ok([b'P', b'S', b'F', version]) if let Some(console) = console(version) => {
            return Err(Error::unsupported(format!(
                "{name} is a rip for the {console}, not the PlayStation 1"
            )));
        }
        _ => return Err(Error::malformed(format!("{name} is not a PSF"))),
    }
    let mut size = || reader.u32_le().map(u64::from).map_err(|_| cut_off());
    let packed_at = HEADER_BYTES + size()?;
    let tags_at = packed_at + size()?;
    if tags_at > file.data.len() {
        return Err(cut_off());
    }
    let packed = file.data.slice(packed_at..tags_at);
    let addresses = if packed.len() == 0 { Some(0..0) } else { exe_addresses(&packed) };
    let addresses =
        addresses.ok_or_else(|| Error::malformed(format!("the program in {name} is damaged")))?;
    let tags = parse_tags(&file.data.read(tags_at..tags_at + MAX_TAG_BYTES)?);
    Ok((Layer { place: file.place.clone(), packed, addresses }, tags))
}

fn exe_addresses(packed: &Data) -> Option<Range<u64>> {
    let mut header = [0; 0x20];
    ZlibDecoder::new(packed.reader()).read_exact(&mut header).ok()?;
    let mut reader = Reader::at(&header, 0x18);
    let start = u64::from(reader.u32_le().ok()?) % RAM_BYTES;
    header.starts_with(EXE_MAGIC).then_some(start..start + u64::from(reader.u32_le().ok()?))
}

/// A value of several lines repeats its name on each.
fn parse_tags(bytes: &[u8]) -> Vec<(String, String)> {
    let mut tags: Vec<(String, String)> = Vec::new();
    let text = text::text_of(bytes.strip_prefix(TAG_MAGIC).unwrap_or_default());
    for (name, value) in text.split(['\n', '\r']).filter_map(|line| line.split_once('=')) {
        let (name, value) =
            (one_line(name).trim().to_lowercase(), one_line(value).trim().to_owned());
        match tags.last_mut() {
            Some((last, lines)) if *last == name => *lines += &format!("\n{value}"),
            _ => tags.push((name, value)),
        }
    }
    tags
}

fn tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|(key, value)| key == name && !value.is_empty())
        .map(|(_, value)| value.as_str())
}
