//! Images made by programs that we did not write.

use std::process::Command;

use super::discs::{GAME, game_files, game_without_xa};
use super::*;

fn run(folder: &Path, program: &str, args: &[&str]) {
    let output = Command::new(program)
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap_or_else(|error| panic!("{program}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A folder with `game.iso`, and its raw image as `game.bin`.
fn mastered(options: &[&str]) -> TempDir {
    let files: Vec<_> = game_files()
        .into_iter()
        .map(|(name, bytes)| (format!("tree/DATA/SOUND/{name}"), bytes))
        .collect();
    let work = folder(
        &files.iter().map(|(name, bytes)| (name.as_str(), bytes.clone())).collect::<Vec<_>>(),
    );
    run(work.path(), "genisoimage", &[options, &["-quiet", "-o", "game.iso", "tree"]].concat());
    std::fs::write(
        work.path().join("game.bin"),
        made::raw_image(&std::fs::read(work.path().join("game.iso")).unwrap()),
    )
    .unwrap();
    work
}

#[test]
#[ignore = "needs genisoimage"]
fn genisoimage_trees_are_walked() {
    for options in [&[][..], &["-XA"], &["-J", "-R"]] {
        let work = mastered(options);
        assert_eq!(listing(&open(&work.path().join("game.iso"))), game_without_xa());
        let library = open(&work.path().join("game.bin"));
        assert_eq!(listing(&library), GAME);
        assert_eq!(named(&library, "PIANO").place.to_string(), "game.bin/DATA/SOUND/PIANO.VH");
        assert_eq!(library.notices, []);
    }
}

#[test]
#[ignore = "needs genisoimage and chdman"]
fn a_chd_gives_what_its_image_does() {
    let work = mastered(&["-XA"]);
    let sheet = "FILE \"game.bin\" BINARY\n TRACK 01 MODE2/2352\n  INDEX 01 00:00:00\n\
                 FILE \"audio.bin\" BINARY\n TRACK 02 AUDIO\n  INDEX 00 00:00:00\n  INDEX 01 00:00:02\n";
    std::fs::write(work.path().join("game.cue"), sheet).unwrap();
    std::fs::write(work.path().join("audio.bin"), made::noise(1, 9 * 2352)).unwrap();
    let original = open(&work.path().join("game.bin"));
    for codecs in ["cdlz,cdzl,cdfl", "cdzl", "none"] {
        run(
            work.path(),
            "chdman",
            &["createcd", "-f", "-i", "game.cue", "-o", "game.chd", "-c", codecs],
        );
        let library = open(&work.path().join("game.chd"));
        assert_eq!(listing(&library), GAME);
        assert!(library.entries.iter().zip(&original.entries).all(|(a, b)| load(a) == load(b)));
        assert_eq!(
            notices(&library, NoticeKind::CdAudioSkipped),
            ["game.chd: skipped 1 CD audio track: 2"]
        );
    }
    run(work.path(), "chdman", &["createcd", "-i", "game.iso", "-o", "plain.chd"]);
    assert_eq!(listing(&open(&work.path().join("plain.chd"))), game_without_xa());
}

#[test]
#[ignore = "needs genisoimage and chdman"]
fn a_damaged_chd_is_never_misread() {
    let work = mastered(&[]);
    run(work.path(), "chdman", &["createcd", "-i", "game.iso", "-o", "game.chd"]);
    let chd = std::fs::read(work.path().join("game.chd")).unwrap();
    assert_refused(try_open_bytes("game.chd", chd[..chd.len() / 2].to_vec()), "damaged or cut off");
    let piano = made::vh_vb(1, &[0, 1, 2]).1;
    for at in (8..130).chain((130..chd.len()).step_by(211)) {
        let mut damaged = chd.clone();
        damaged[at] ^= 0x55;
        let entries =
            try_open_bytes("game.chd", damaged).map_or(Vec::new(), |library| library.entries);
        assert!(
            entries
                .iter()
                .filter(|entry| entry.is_bank() && entry.name == "PIANO")
                .all(|entry| adpcm(entry) == piano)
        );
    }
}
