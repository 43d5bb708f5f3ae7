//! The readers of files and containers, each reached as a user's file reaches it.

use std::fs;

use spume_bank::{Content, Item, Result, native, wav};
use spume_library::{Library, Progress};

use crate::{checksums, exercise};

/// Divides an input into the files that lie in one folder.
const NEXT_FILE: &[u8] = b"\n--next--\n";

pub fn vag(bytes: &[u8]) -> bool {
    let used = spume_bank::vag::parse(bytes, "").map_or(0, |found| found.1);
    assert!(used <= bytes.len());
    open(&["a.vag"], bytes)
}

pub fn vab(bytes: &[u8]) -> bool {
    open(&["a.vh", "a.vb", "b.vb"], bytes)
}

pub fn xa(bytes: &[u8]) -> bool {
    open(&["a.xa"], bytes)
}

pub fn seq(bytes: &[u8]) -> bool {
    open(&["a.seq"], bytes)
}

pub fn midi(bytes: &[u8]) -> bool {
    open(&["a.mid"], bytes)
}

pub fn spume(bytes: &[u8]) -> bool {
    let bytes = checksums::mend_bank(bytes.to_vec());
    let read = native::read(&bytes).inspect(exercise::edit);
    read.map(|bank| exercise::item(&Item::new("a", Content::Bank(bank)), bytes.len())).is_ok()
}

/// The name matters only to an MP3, which has no signature.
pub fn audio(bytes: &[u8]) -> bool {
    open(&["a.mp3"], &checksums::mend_audio(bytes.to_vec()))
}

pub fn sf2(bytes: &[u8]) -> bool {
    open(&["a.sf2"], bytes)
}

pub fn sfz(bytes: &[u8]) -> bool {
    let pcm = (0..300).map(|frame| (f32::sin(frame as f32 / 4.0) * 9000.0) as i16).collect();
    let mut sample = std::io::Cursor::new(Vec::new());
    wav::write(&mut sample, 22_050, &[pcm], None).unwrap();
    let files = ["a.sfz", "b.sfz"].into_iter().zip(split(bytes));
    open_first(files.chain([("a.wav", &sample.get_ref()[..])]).collect(), bytes.len())
}

pub fn akao(bytes: &[u8]) -> bool {
    open(&["instr.dat", "instr.all"], bytes)
}

pub fn disc(bytes: &[u8]) -> bool {
    open(&["a.bin"], bytes)
}

pub fn cue(bytes: &[u8]) -> bool {
    open(&["a.cue", "a.bin", "b.bin"], bytes)
}

pub fn chd(bytes: &[u8]) -> bool {
    open(&["a.chd"], bytes)
}

pub fn psf(bytes: &[u8]) -> bool {
    open(&["a.minipsf", "a.psflib", "b.psflib"], bytes)
}

pub fn zip(bytes: &[u8]) -> bool {
    open(&["a.zip"], bytes)
}

/// A game's own archive, which is searched for everything.
pub fn archive(bytes: &[u8]) -> bool {
    open(&["a.pak"], bytes)
}

fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(bytes);
    std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.windows(NEXT_FILE.len()).position(|window| window == NEXT_FILE);
        rest = end.map(|end| &bytes[end + NEXT_FILE.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}

fn open(names: &[&str], bytes: &[u8]) -> bool {
    if let [name] = names {
        return used(
            spume_library::open_bytes(name, bytes.into(), &Progress::default()),
            bytes.len(),
        );
    }
    open_first(names.iter().copied().zip(split(bytes)).collect(), bytes.len())
}

fn open_first(files: Vec<(&str, &[u8])>, choice: usize) -> bool {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    used(spume_library::open(&folder.path().join(files[0].0), &Progress::default(), |_| {}), choice)
}

fn used(opened: Result<Library>, choice: usize) -> bool {
    match opened {
        Ok(library) => exercise::library(&library, choice),
        Err(refusal) => {
            assert!(!refusal.cause().is_empty());
            false
        }
    }
}
