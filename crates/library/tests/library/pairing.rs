use super::*;

fn junk(seed: u64) -> Vec<u8> {
    made::noise(seed, 700 + seed as usize)
}

fn bodies(library: &Library) -> Vec<Vec<u8>> {
    library.entries.iter().map(adpcm).collect()
}

#[test]
fn halves_are_paired_by_name_across_folders_though_their_sizes_are_alike() {
    let [(a_vh, a_vb), (b_vh, b_vb)] = [1, 2].map(|seed| made::vh_vb(seed, &[0, 1]));
    let files = folder(&[
        ("VH/A.VH", a_vh),
        ("VH/B.VH", b_vh),
        ("VB/b.vb", b_vb.clone()),
        ("VB/a.vb", a_vb.clone()),
    ]);
    assert_eq!(bodies(&open(files.path())), [a_vb, b_vb]);
}

#[test]
fn halves_are_paired_by_size_when_names_say_nothing() {
    let ((a_vh, a_vb), (b_vh, b_vb)) = (made::vh_vb(1, &[0, 1]), made::vh_vb(2, &[0, 1, 2]));
    let files = folder(&[
        ("1", a_vh),
        ("2", b_vh),
        ("3", b_vb.clone()),
        ("4", [junk(1), a_vb.clone(), junk(2)].concat()),
    ]);
    assert_eq!(bodies(&open(files.path())), [a_vb, b_vb]);
}

#[test]
fn halves_in_one_archive_are_paired_by_place_in_any_layout() {
    let [(a_vh, a_vb), (b_vh, b_vb)] = [1, 2].map(|seed| made::vh_vb(seed, &[0, 1]));
    let layouts = [
        [&a_vh, &a_vb, &b_vh, &b_vb],
        [&a_vb, &a_vh, &b_vb, &b_vh],
        [&a_vh, &b_vh, &a_vb, &b_vb],
        [&a_vb, &b_vb, &a_vh, &b_vh],
    ];
    for layout in layouts {
        let archive = (1..)
            .zip(layout)
            .flat_map(|(seed, part)| [junk(seed), part.clone()].concat())
            .collect();
        assert_eq!(bodies(&open_bytes("DATA.BIN", archive)), [a_vb.clone(), b_vb.clone()]);
    }
}

#[test]
fn a_hundred_banks_of_one_size_each_keep_their_own_body() {
    let halves: Vec<_> = (1..=100).map(|seed| made::vh_vb(seed, &[0, 1])).collect();
    for body_first in [false, true] {
        let set = |(vh, vb): &(Vec<u8>, Vec<u8>)| {
            let [first, second] = if body_first { [vb, vh] } else { [vh, vb] };
            [junk(1), first.clone(), junk(2), second.clone()].concat()
        };
        let library = open_bytes("DATA.BIN", halves.iter().flat_map(set).collect());
        assert!(bodies(&library).iter().eq(halves.iter().map(|(_, vb)| vb)));
    }
}

#[test]
fn duplicates_are_folded_whatever_their_form() {
    let (vh, vb) = made::vh_vb(1, &[0, 1]);
    let files = folder(&[
        ("A.VAB", made::vab(1, &[0, 1])),
        ("B.VH", vh),
        ("B.VB", vb.clone()),
        ("C.DAT", [junk(1), made::vab(1, &[0, 1]), made::seq(0, 2), made::seq(0, 2)].concat()),
        ("D.DAT", [junk(2), vb].concat()),
    ]);
    let library = open(files.path());
    assert_eq!(
        library
            .entries
            .iter()
            .map(|entry| (entry.summary.kind(), entry.copies.len()))
            .collect::<Vec<_>>(),
        [("bank", 2), ("song", 1)]
    );
}

#[test]
fn songs_find_their_banks_by_name_and_by_programs() {
    let files = folder(&[
        ("BOSS.SEQ", made::seq(0, 2)),
        ("BOSS.VAB", made::vab(1, &[0, 1])),
        ("ENDING.SEQ", made::seq(40, 3)),
        ("SILENT.SEQ", made::seq(99, 3)),
        ("STRINGS.VAB", made::vab(2, &[40])),
        ("TOWN.SEQ", made::seq(0, 4)),
        ("TOWN.VAB", made::vab(3, &[0, 1])),
    ]);
    let library = open(files.path());
    let banks: Vec<_> = library
        .entries
        .iter()
        .filter(|entry| entry.is_song())
        .map(|song| song.bank.map(|bank| library.entries[bank].name.as_str()))
        .collect();
    assert_eq!(banks, [Some("BOSS"), Some("STRINGS"), None, Some("TOWN")]);
}

#[test]
fn a_piano_piece_takes_the_large_bank_and_a_band_its_own() {
    let band = [
        &made::seq(0, 1)[..15],
        &[0, 0x90, 60, 99, 0, 0x91, 60, 99, 0, 0x92, 60, 99, 9, 0xFF, 0x2F, 0],
    ]
    .concat();
    let files = folder(&[
        ("1.SEQ", made::seq(0, 2)),
        ("2.SEQ", band),
        ("BEEP.VAB", made::vab(1, &[0])),
        ("GM.VAB", made::vab(2, &[0, 1, 2, 3, 4, 5, 6, 7])),
        ("TRIO.VAB", made::vab(3, &[0, 1, 2])),
    ]);
    let library = open(files.path());
    assert_eq!(
        [0, 1].map(|song| bank_of(&library, &library.entries[song]).name.as_str()),
        ["GM", "TRIO"]
    );
}

#[test]
fn songs_in_an_archive_take_the_bank_of_their_own_set() {
    let (first, second) = (made::vab(1, &[0]), made::vab(2, &[0]));
    let songs = [2, 3, 4].map(|notes| made::seq(0, notes));
    for layout in [
        [&first, &songs[0], &songs[1], &second, &songs[2]],
        [&songs[0], &songs[1], &first, &songs[2], &second],
    ] {
        let library = open_bytes("BGM.DAT", layout.into_iter().flatten().copied().collect());
        let banks: Vec<_> = library
            .entries
            .iter()
            .filter(|entry| entry.is_song())
            .map(|song| bank_of(&library, song).name.as_str())
            .collect();
        assert_eq!(banks, ["BGM 1", "BGM 1", "BGM 2"]);
    }
}

#[test]
fn things_that_straddle_the_pieces_of_a_scan_are_found_once() {
    let things = [
        made::vab(1, &[0, 1]),
        made::seq(0, 5),
        made::vag(&made::sample(2, 3000, None), 8000, "Wind"),
        made::sample(3, 3000, None),
    ];
    for before_border in [1, 2, 17, 3000] {
        let mut archive = Vec::new();
        for (piece, thing) in (1..).zip(&things) {
            archive
                .extend(made::noise(piece as u64, (piece << 19) - before_border - archive.len()));
            archive.extend(thing);
        }
        let library = open_bytes("BIG", archive);
        assert_eq!(listing(&library), ["bank BIG", "song BIG", "sample Wind", "sample BIG 2"]);
        assert!(library.entries.iter().all(|entry| entry.copies.is_empty()));
        assert_eq!(
            (&adpcm(&library.entries[2])[..], adpcm(&library.entries[3])),
            (&things[2][48..], things[3].clone())
        );
    }
}
