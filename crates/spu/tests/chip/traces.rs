//! The chip against the executable specification, at every vector level of this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use fearless_simd::Level;
use rayon::prelude::*;
use spume_spu::trace::Trace;
use spume_spu::{Spu, simd_levels};

use crate::shared;

fn render(path: &Path, level: Level) -> Vec<u8> {
    let text = fs::read_to_string(path).unwrap();
    let trace = Trace::parse(&text, |name| fs::read(path.with_file_name(name))).unwrap();
    let (mut left, mut right) = (vec![0; trace.frames()], vec![0; trace.frames()]);
    trace.render_into(&mut Spu::with_simd_level(level), [&mut left, &mut right]);
    left.iter()
        .zip(&right)
        .flat_map(|(l, r)| [l.to_le_bytes(), r.to_le_bytes()])
        .flatten()
        .collect()
}

fn render_model(path: &Path) -> Vec<u8> {
    let out = tempfile::NamedTempFile::new().unwrap();
    let mut python = Command::new("python3");
    assert!(
        python.arg(shared("spu_model.py")).args([path, out.path()]).status().unwrap().success()
    );
    fs::read(out.path()).unwrap()
}

fn committed() -> Vec<(PathBuf, u32)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces");
    let list = fs::read_to_string(folder.join("expected.crc32")).unwrap();
    let rows = list.lines().map(|line| line.split_once(' ').unwrap());
    let traces: Vec<_> = rows
        .map(|(crc, name)| (folder.join(name), u32::from_str_radix(crc, 16).unwrap()))
        .collect();
    assert_eq!(traces.len(), 8);
    traces
}

#[test]
fn committed_traces_give_their_hashes() {
    for (path, crc) in committed() {
        for (_, level) in simd_levels() {
            assert_eq!(crc32fast::hash(&render(&path, level)), crc, "{path:?} at {level:?}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn committed_hashes_are_the_models() {
    committed().par_iter().for_each(|(path, crc)| {
        assert_eq!(crc32fast::hash(&render_model(path)), *crc, "{path:?}");
    });
}

/// The seed is new each run. `SPUME_TRACE_SEED` repeats one.
#[test]
#[ignore = "reads ../shared"]
fn generated_traces_equal_the_model() {
    let seed = std::env::var("SPUME_TRACE_SEED")
        .unwrap_or_else(|_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs().to_string());
    let folder = tempfile::tempdir().unwrap();
    let mut python = Command::new("python3");
    python.arg(shared("make_traces.py")).arg(&seed).arg(folder.path());
    assert!(python.output().unwrap().status.success());
    let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "txt").collect();
    assert_eq!(paths.len(), 51);
    paths.par_iter().for_each(|path| {
        let expected = render_model(path);
        for (_, level) in simd_levels() {
            assert!(render(path, level) == expected, "{path:?}, seed {seed}, at {level:?}");
        }
    });
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let fault = |text| Trace::parse(text, |_| Ok(vec![0; 32])).unwrap_err().to_string();
    assert!(fault("run 1\nplay 2").starts_with("line 2: expected"));
    assert!(fault("w 200 0").contains("offset below 200"));
    assert!(fault("w 0 10000").contains("16-bit"));
    assert!(fault("ram 7fff0 a").contains("past the end"));
    assert!(fault("run 1\nram 0 a").contains("before the first"));
    assert!(fault("run 99999999999").contains("30 minutes"));
    let windows = Trace::parse("\u{feff}run 3 # why\r\n\r\n\trun 4\r\n", |_| unreachable!());
    assert_eq!(windows.unwrap().frames(), 7);
}
