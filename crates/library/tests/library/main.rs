mod akao;
mod archives;
mod discs;
mod headerless;
mod loose;
mod made;
mod pairing;
mod psf;
mod tools;

use std::path::Path;

use spume_bank::{Bank, Content, Item, Result};
use spume_library::{Entry, Library, NoticeKind, Options, Progress};
use tempfile::TempDir;

fn try_open(path: &Path) -> Result<Library> {
    spume_library::open(path, &Progress::default(), |_| {})
}

fn open(path: &Path) -> Library {
    try_open(path).unwrap()
}

fn try_open_bytes(name: &str, bytes: Vec<u8>) -> Result<Library> {
    spume_library::open_bytes(name, bytes, &Progress::default())
}

fn open_bytes(name: &str, bytes: Vec<u8>) -> Library {
    try_open_bytes(name, bytes).unwrap()
}

fn folder(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("game").tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// `kind name` for each entry.
fn listing(library: &Library) -> Vec<String> {
    library.entries.iter().map(|entry| format!("{} {}", entry.summary.kind(), entry.name)).collect()
}

fn named<'a>(library: &'a Library, name: &str) -> &'a Entry {
    library
        .entries
        .iter()
        .find(|entry| entry.name == name)
        .unwrap_or_else(|| panic!("no {name} in {:?}", listing(library)))
}

fn load(entry: &Entry) -> Item {
    entry.load(&Options::default(), &Progress::default()).unwrap().value
}

fn load_bank(entry: &Entry) -> Bank {
    entry.load_bank(&Options::default(), &Progress::default()).unwrap().value
}

/// The ADPCM of a bank or a sample, end to end.
fn adpcm(entry: &Entry) -> Vec<u8> {
    match load(entry).content {
        Content::Bank(bank) => {
            bank.samples.iter().flat_map(|sample| sample.adpcm.clone()).collect()
        }
        Content::Sample(channels) => channels.into_iter().flat_map(|sample| sample.adpcm).collect(),
        _ => panic!("{} has no samples", entry.name),
    }
}

fn bank_of<'a>(library: &'a Library, song: &Entry) -> &'a Entry {
    &library.entries[song.bank.expect("the song has a bank")]
}

fn notices(library: &Library, kind: NoticeKind) -> Vec<String> {
    library.notices.iter().filter(|notice| notice.kind == kind).map(ToString::to_string).collect()
}

#[track_caller]
fn assert_refused(result: Result<Library>, words: &str) {
    let message = result.map(|library| listing(&library)).unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
