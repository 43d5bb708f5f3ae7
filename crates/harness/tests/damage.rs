//! Each reader gets the inputs in `fuzz/inputs`, and then seeded damage to them.
//!
//! An input named `fault-*` once made a reader fail. The others are sound, and must be accepted.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use spume_bank::fault;

const CASES: u64 = 300;

macro_rules! readers {
    ($($reader:ident)*) => {
        $(#[test]
        fn $reader() {
            check(stringify!($reader), spume_harness::$reader);
        })*

        #[test]
        fn every_fuzzer_is_tested_here() {
            let mut tested = [$(concat!(stringify!($reader), ".rs")),*];
            tested.sort();
            let fuzzers: Vec<_> = files_in("src/bin").into_iter().map(|file| file.0).collect();
            assert_eq!(fuzzers, tested);
        }
    };
}

readers!(
    vag vab xa seq midi spume audio sf2 sfz akao disc cue chd psf zip archive
    preset registers trace state
);

fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz").join(folder);
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(read).collect();
    files.sort();
    files
}

fn check(name: &str, reader: fn(&[u8]) -> bool) {
    let inputs = files_in(&format!("inputs/{name}"));
    for (input, bytes) in &inputs {
        let accepted = fault::contain(|| reader(bytes)).unwrap_or_else(|_| panic!("{input}"));
        assert!(accepted || input.starts_with("fault-"), "{input} was refused");
    }
    let accepts = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let (input, bytes) = rng.choice(&inputs).unwrap();
        let damaged = damage(bytes.clone(), &mut rng);
        fault::contain(|| reader(&damaged)).unwrap_or_else(|_| panic!("{input}, seed {seed}"))
    };
    let accepted = (0..CASES).filter(accepts).count() as u64;
    assert!((1..CASES).contains(&accepted), "{accepted} were accepted, so the damage tells little");
}

/// Half of it falls near the start, where headers are.
fn damage(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..1 << rng.u8(..4) {
        let reach = if rng.bool() { bytes.len().min(64) } else { bytes.len() };
        let at = rng.usize(..=reach);
        let span = at..bytes.len().min(at + (1 << rng.u8(..3)));
        match rng.u8(..12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3..6 => bytes[span].fill([0, 0x7F, 0xFF, b'9'][rng.usize(..4)]),
            6..9 => bytes[span].iter_mut().take(1).for_each(|byte| *byte ^= 1 << rng.u8(..8)),
            _ => rng.fill(&mut bytes[span]),
        }
    }
    bytes
}
