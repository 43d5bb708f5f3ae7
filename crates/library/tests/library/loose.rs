use spume_bank::Summary;

use super::*;

fn wav(frames: &[i16]) -> Vec<u8> {
    let len = 2 * frames.len() as u32;
    let format = [16, 0x0001_0001, 22_050, 44_100, 0x0010_0002].map(u32::to_le_bytes).concat();
    let data: Vec<u8> = frames.iter().flat_map(|frame| frame.to_le_bytes()).collect();
    [
        &b"RIFF"[..],
        &(len + 36).to_le_bytes(),
        b"WAVEfmt ",
        &format,
        b"data",
        &len.to_le_bytes(),
        &data,
    ]
    .concat()
}

#[test]
fn each_plain_format_opens_as_itself() {
    let (vh, vb) = made::vh_vb(1, &[0, 1]);
    let files = folder(&[
        ("a.vag", made::vag(&made::sample(1, 20, None), 22_050, "inner")),
        ("b.vab", made::vab(1, &[0])),
        ("c.vh", vh),
        ("c.vb", vb),
        ("d.seq", made::seq(0, 2)),
        ("e.xa", (0..3).flat_map(|seed| made::xa_sector(0, seed)).collect()),
        (
            "f.mid",
            b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0b\0\x90\x3c\x64\x60\x3c\0\0\xff\x2f\0"
                .to_vec(),
        ),
    ]);
    let wanted = [
        ("a.vag", "sample a"),
        ("b.vab", "bank b"),
        ("c.vh", "bank c"),
        ("c.vb", "bank c"),
        ("d.seq", "song d"),
        ("e.xa", "stream e"),
        ("f.mid", "song f"),
    ];
    for (file, line) in wanted {
        let library = open(&files.path().join(file));
        assert_eq!((listing(&library), &library.notices[..]), (vec![line.to_owned()], &[][..]));
    }
    let stored =
        spume_bank::native::write(&load_bank(&open(&files.path().join("b.vab")).entries[0]));
    assert_eq!(listing(&open_bytes("g.spume", stored.clone())), ["bank g"]);
    assert_eq!(listing(&open_bytes("g.zip", made::zip(&[("g.spume", stored)]))), ["bank g"]);
}

#[test]
fn a_damaged_file_keeps_its_own_message() {
    let (vab, seq) = (made::vab(1, &[0, 1, 2]), made::seq(0, 9));
    let files = folder(&[
        ("cut.vab", vab[..vab.len() - 100].to_vec()),
        ("lone.VH", made::vh_vb(1, &[0, 1]).0),
        ("cut.seq", seq[..10].to_vec()),
        ("rate.vag", made::vag(&made::sample(1, 40, None), 0, "")),
        ("empty.vag", Vec::new()),
        ("junk.vab", made::noise(1, 5000)),
    ]);
    for file in ["cut.vab", "lone.VH", "cut.seq", "rate.vag", "empty.vag", "junk.vab"] {
        let path = files.path().join(file);
        assert_eq!(try_open(&path).unwrap_err(), spume_bank::read_file(&path).unwrap_err());
    }
    assert_refused(try_open(&files.path().join("missing")), "missing: ");
}

#[test]
fn an_archive_that_begins_with_a_plain_format_is_searched_to_its_end() {
    let (vh, vb) = made::vh_vb(1, &[0, 1]);
    let vag = |seed, name| made::vag(&made::sample(seed, 20, None), 22_050, name);
    assert_eq!(
        listing(&open_bytes("A", [made::vab(1, &[0]), made::seq(0, 2)].concat())),
        ["bank A", "song A"]
    );
    assert_eq!(listing(&open_bytes("A", [vh, made::seq(0, 2), vb].concat())), ["bank A", "song A"]);
    assert_eq!(
        listing(&open_bytes("A", [vag(1, "one"), vag(2, "two")].concat())),
        ["sample A 1", "sample two"]
    );
}

#[test]
fn audio_is_listed_as_it_is_and_encoded_on_loading() {
    let frames = |seed| made::sound(&mut fastrand::Rng::with_seed(seed), 2000);
    let files = folder(&[("kick.wav", wav(&frames(1))), ("snare.wav", wav(&frames(2)))]);
    for library in [
        open(&files.path().join("kick.wav")),
        open_bytes("kick.zip", made::zip(&[("kick.wav", wav(&frames(1)))])),
    ] {
        assert_eq!(
            library.entries[0].summary,
            Summary::Sample { channels: 1, rate: 22_050, frames: 2000, loop_start: None }
        );
        assert!(!adpcm(&library.entries[0]).is_empty());
        assert_eq!(load_bank(&library.entries[0]).programs.len(), 1);
    }
    let kit = open(files.path());
    assert!(matches!(kit.entries[..], [Entry { summary: Summary::Bank { samples: 2, .. }, .. }]));
    assert_eq!(load_bank(&kit.entries[0]).samples.len(), 2);
}

#[test]
fn a_song_takes_the_imported_bank_of_its_own_name() {
    let sfz = b"<region> sample=samples/tone.wav".to_vec();
    let tone = wav(&made::sound(&mut fastrand::Rng::with_seed(1), 2000));
    let files = folder(&[
        ("other.sfz", sfz.clone()),
        ("samples/tone.wav", tone),
        ("tune.seq", made::seq(0, 2)),
        ("tune.sfz", sfz),
    ]);
    let library = open(files.path());
    assert_eq!(bank_of(&library, &library.entries[0]).place.file_name(), "tune.sfz");
}

#[test]
#[ignore = "reads ../shared"]
fn real_files_give_the_same_loose_and_on_a_disc() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/formats/files");
    let paths = std::fs::read_dir(shared)
        .unwrap()
        .flat_map(|folder| std::fs::read_dir(folder.unwrap().path()))
        .flatten();
    let mut compared = 0;
    for path in paths.map(|entry| entry.unwrap().path()) {
        if !["vag", "vab", "xa", "adp"].contains(&spume_bank::file::extension(&path).as_str()) {
            continue;
        }
        let wanted = spume_bank::read_file(&path).unwrap();
        let file = (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        for library in [open(&path), open_bytes("disc", made::raw_image(&made::iso(&[file])))] {
            let items: Vec<_> = library.entries.iter().map(load).collect();
            assert!(items == wanted, "{}: {:?}", path.display(), listing(&library));
        }
        compared += 1;
    }
    assert!(compared >= 20);
}
