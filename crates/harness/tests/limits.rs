//! Input past each limit of `docs/limits.md` is refused, and the refusal takes little memory.
//!
//! It is all one test, since the heap is measured for the whole process. `--nocapture` shows what
//! each refusal took.

use std::fs;
use std::path::Path;
use std::time::Instant;

use peak_alloc::PeakAlloc;
use spume_library::{Options, Progress};

#[path = "../../library/tests/library/made.rs"]
mod made;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MAX_HEAP_BYTES: usize = 160 << 20;

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    files();
    songs();
    containers();
    imports();
}

fn files() {
    refused_at_length("a.spume", b"SPUMBANK", 193 << 20, "limit of 192 MB");
    refused_at_length("a.mid", b"MThd", 1 << 30, "limit of 192 MB");
    let vag = made::vag(&made::sample(1, 20, None)[..160], 44_100, "");
    refused_at_length("a.vag", &vag, 33 << 20, "a bank holds 32");
}

fn songs() {
    let seq = |events: &[u8]| [&made::seq(0, 0)[..18], events, b"\0\xFF\x2F\0"].concat();
    refused("a.seq", &seq(b"\xFF\xFF\xFF\x7F\x90\x3C\x40"), "more than 6 hours");
    let notes = [&b"\0\x90\x3C\x40"[..], &b"\0\x3C\x40".repeat(1 << 22)].concat();
    refused("a.seq", &seq(&notes), "4194304 events");
    let length = (notes.len() as u32).to_be_bytes();
    let midi = [&b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk"[..], &length, &notes].concat();
    refused("a.mid", &midi, "4194304 events");
    refused("a.sep", &made::sep(&[(0, 1); 1025]), "1024 songs");
}

fn containers() {
    let nested = (0..5).fold(made::seq(0, 1), |inner, _| made::zip(&[("a", inner)]));
    refused("a.zip", &nested, "more than 4 deep");
    let zip_stating = |files: usize, bytes: u32| {
        let names: Vec<_> = (0..files).map(|number| number.to_string()).collect();
        let mut zip = made::zip(&names.iter().map(|name| (&**name, vec![0])).collect::<Vec<_>>());
        let entries: Vec<_> =
            (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
        entries.iter().for_each(|at| zip[at + 24..][..4].copy_from_slice(&bytes.to_le_bytes()));
        zip
    };
    refused("a.zip", &zip_stating(1, 1_000_000_001), "limit of 1 GB");
    refused("a.zip", &zip_stating(5, 900_000_000), "limit of 4 GB");

    let mut chd = input("chd/zlib");
    chd[32..40].copy_from_slice(&2_000_000_000_u64.to_be_bytes());
    refused("a.chd", &chd, "limit of 1 GB");
    let mut chd = input("chd/zlib");
    let map_at = u64::from_be_bytes(*chd[40..].first_chunk().unwrap()) as usize;
    chd[map_at..][..4].fill(0xFF);
    refused("a.chd", &chd, "damaged");
    refused("a.psf", &made::psf(0, &vec![0; 50 << 20], b""), "console's 2 MB");
    let tracks = "FILE a.bin BINARY\n".to_owned() + &"TRACK 1 AUDIO\n".repeat(100);
    refused("a.cue", tracks.as_bytes(), "at most 99 tracks");
    let directory = made::directory_record(b"D", made::ROOT_SECTOR + 1, 9 << 20, true);
    refused_at_length("a.iso", &made::iso_head(5000, &[directory]), 5000 * 2048, "limit of 8 MB");

    let folder = tempfile::tempdir().unwrap();
    let libraries: String = (2..70).map(|number| format!("_lib{number}=b.psflib\n")).collect();
    fs::write(folder.path().join("a.psf"), made::psf(0, b"a", libraries.as_bytes())).unwrap();
    fs::write(folder.path().join("b.psflib"), made::psf(0, b"b", b"")).unwrap();
    assert_refused(&folder.path().join("a.psf"), "more than 64 libraries");
    fs::create_dir_all(folder.path().join("a/".repeat(33))).unwrap();
    assert_refused(folder.path(), "32 levels");
}

fn imports() {
    let wav = [&input("audio/looped-wav")[..40], &(600_u32 << 20).to_le_bytes()].concat();
    refused_at_length("a.wav", &wav, 44 + (600 << 20), "50 minutes");
    let mut flac = input("audio/flac");
    flac[22..26].copy_from_slice(&(51 * 60 * 44_100_u32).to_be_bytes());
    refused("a.flac", &flac, "50 minutes");
    refused_at_length("a.sf2", b"RIFF\0\0\0\0sfbk", (2 << 30) + 1, "limit of 2 GB");

    refused_at_length("a.sfz", b"<region>", 33 << 20, "limit of 32 MB");
    refused("a.sfz", b"#include \"a.sfz\"", "includes itself");
    let doubling = "#define $A aa\n".to_owned() + &"#define $A $A$A\n".repeat(40);
    refused("a.sfz", doubling.as_bytes(), "over 32 MB");
    refused("a.sfz", &b"<region>\n".repeat(100_001), "over 100000 regions");
    refused("a.sfz", &b"<region> sample=*noise\n".repeat(1025), "over 1024 tones");
}

fn input(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs").join(name)).unwrap()
}

#[track_caller]
fn refused(name: &str, bytes: &[u8], words: &str) {
    refused_at_length(name, bytes, bytes.len() as u64, words);
}

/// Zeros follow `head`, which most file systems do not store.
#[track_caller]
fn refused_at_length(name: &str, head: &[u8], length: u64, words: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, head).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
    assert_refused(&path, words);
}

#[track_caller]
fn assert_refused(path: &Path, words: &str) {
    let progress = Progress::default();
    HEAP.reset_peak_usage();
    let (began, held_bytes) = (Instant::now(), HEAP.current_usage());
    let loaded = spume_library::open(path, &progress, |_| {})
        .and_then(|library| library.entries[0].load_bank(&Options::default(), &progress));
    let (time, heap_bytes) = (began.elapsed(), HEAP.peak_usage().saturating_sub(held_bytes));
    let refusal = loaded.map(drop).unwrap_err().to_string();
    println!("{:5} ms {:4} MB  {refusal}", time.as_millis(), heap_bytes >> 20);
    assert!(refusal.contains(words), "{refusal}");
    assert!(refusal.matches(&*path.to_string_lossy()).count() <= 1, "{refusal}");
    assert!(heap_bytes < MAX_HEAP_BYTES, "{heap_bytes} bytes");
}
