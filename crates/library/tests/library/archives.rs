use super::discs::{GAME, game_files, game_without_xa};
use super::*;

fn replace_all(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    let found: Vec<_> = memchr::memmem::find_iter(bytes, old).collect();
    assert!(!found.is_empty());
    found.into_iter().for_each(|at| bytes[at..][..new.len()].copy_from_slice(new));
}

#[test]
fn a_folder_and_its_zip_give_the_same() {
    let files = folder(&game_files());
    assert_eq!(listing(&open(files.path())), game_without_xa());
    assert_eq!(listing(&open_bytes("game", made::zip(&game_files()))), game_without_xa());
}

#[test]
fn a_zipped_disc_is_read_through_its_cue() {
    let sheet = b"FILE \"GAME.BIN\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00".to_vec();
    // The larger is unpacked to a temporary file.
    for padding in [1, 5 << 20] {
        let image = made::raw_image(&made::iso(
            &[game_files(), vec![("ZERO.BIN", vec![0; padding])]].concat(),
        ));
        let library = open_bytes(
            "game.zip",
            made::zip(&[("disc/game.bin", image), ("disc/game.cue", sheet.clone())]),
        );
        assert_eq!(listing(&library), GAME);
        assert!(
            library
                .entries
                .iter()
                .all(|entry| entry.copies.is_empty() && load(entry).summary() == entry.summary)
        );
    }
}

#[test]
fn names_in_shift_jis_are_readable() {
    // The second character ends in a byte that alone would be a backslash.
    let mut zip = made::zip(&[("ABCD.VAB", made::vab(1, &[0]))]);
    replace_all(&mut zip, b"ABCD", b"\x89\xb9\x83\x5c");
    assert_eq!(listing(&open_bytes("game.zip", zip)), ["bank 音ソ"]);
}

#[test]
fn unpacking_has_limits() {
    let len = 0x0001_2345_u32;
    let claiming = |count: usize, claim: u32| {
        let names: Vec<_> = (0..count).map(|n| n.to_string()).collect();
        let mut zip = made::zip(
            &names.iter().map(|name| (name.as_str(), vec![0; len as usize])).collect::<Vec<_>>(),
        );
        replace_all(&mut zip, &len.to_le_bytes(), &claim.to_le_bytes());
        try_open_bytes("bomb.zip", zip)
    };
    assert_refused(claiming(1, 1_000_000_001), "past the limit of 1 GB");
    assert_refused(claiming(5, 900_000_000), "past the limit of 4 GB");
    assert_refused(claiming(1, 100), "bomb.zip/0");
    let nested = (0..5).fold(made::vab(1, &[0]), |inner, _| made::zip(&[("inner", inner)]));
    assert_refused(try_open_bytes("deep.zip", nested), "more than 4 deep");
}

#[test]
fn one_bad_file_costs_only_a_notice() {
    let files = [
        ("BAD.VAG", b"VAGp".repeat(20)),
        ("GOOD.VAB", made::vab(1, &[0])),
        ("LONE.VH", made::vh_vb(2, &[0, 1]).0),
    ];
    let library = open_bytes("game.zip", made::zip(&files));
    assert_eq!(listing(&library), ["bank GOOD"]);
    let faults = notices(&library, NoticeKind::Unreadable);
    assert!(
        faults[0].starts_with("game.zip/BAD.VAG: ") && faults[1].contains("needs LONE.VB"),
        "{faults:?}"
    );
}

#[test]
fn no_damage_to_a_container_makes_it_panic() {
    let files = game_files();
    let memory: Vec<u8> = files.iter().flat_map(|(_, bytes)| bytes.clone()).collect();
    let containers = [
        made::raw_image(&made::iso(&files)),
        made::iso(&files),
        made::zip(&files),
        made::psf(0x8001_0000, &memory, b"title=x"),
        memory,
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for whole in containers {
        // Headers are short runs among zeros, and random places would seldom hit them.
        let edges: Vec<_> =
            (1..whole.len()).filter(|&at| (whole[at] == 0) != (whole[at - 1] == 0)).collect();
        for _ in 0..100 {
            let mut damaged = whole.clone();
            (0..rng.usize(1..60)).for_each(|_| {
                damaged[edges[rng.usize(..edges.len())]] = [0, 0xFF, rng.u8(..)][rng.usize(..3)]
            });
            for entry in
                try_open_bytes("game", damaged).map_or(Vec::new(), |library| library.entries)
            {
                assert_eq!(load(&entry).summary(), entry.summary);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_back_to_its_own_folder_is_not_followed() {
    let files = folder(&[("sub/A.VAB", made::vab(1, &[0]))]);
    std::os::unix::fs::symlink(files.path(), files.path().join("sub/up")).unwrap();
    let library = open(files.path());
    assert_eq!((library.entries.len(), library.entries[0].copies.len()), (1, 0));
}

#[test]
fn a_file_that_has_changed_is_not_misread() {
    let files = folder(&[("A.VAB", made::vab(1, &[0, 1]))]);
    let library = open(files.path());
    std::fs::write(files.path().join("A.VAB"), made::vab(1, &[0, 1, 2])).unwrap();
    assert!(library.entries[0].load(&Options::default(), &Progress::default()).is_err());
}
