use spume_bank::Summary;
use spume_library::Format;

use super::*;

pub fn game_files() -> Vec<(&'static str, Vec<u8>)> {
    let (vh, vb) = made::vh_vb(1, &[0, 1, 2]);
    let mut blank = made::vag(&made::sample(7, 30, None), 22_050, "");
    blank[..4].fill(0);
    let code =
        [made::noise(2, 3000), b"pBAV....pQES....VAGp....AKAO".to_vec(), made::noise(3, 3000)]
            .concat();
    vec![
        ("BLANK.VAG", blank),
        ("MAIN.EXE", code),
        ("MUSIC.XA", made::xa_placeholder(2, 5)),
        ("PIANO.VB", vb),
        ("PIANO.VH", vh),
        ("THEME.SEQ", made::seq(1, 4)),
        (
            "WORLD.DAT",
            [
                made::noise(4, 5001),
                made::vab(2, &[9]),
                made::noise(5, 77),
                made::sample(9, 50, None),
            ]
            .concat(),
        ),
    ]
}

pub const GAME: [&str; 7] = [
    "sample BLANK",
    "stream MUSIC channel 0",
    "stream MUSIC channel 1",
    "bank PIANO",
    "song THEME",
    "bank WORLD",
    "sample WORLD",
];

pub fn game_without_xa() -> Vec<&'static str> {
    GAME.into_iter().filter(|line| !line.starts_with("stream")).collect()
}

fn raw_game() -> Vec<u8> {
    made::raw_image(&made::iso(&game_files()))
}

#[test]
fn every_sector_size_gives_the_same_things() {
    let raw = raw_game();
    let mode_2 = raw.chunks(2352).flat_map(|sector| &sector[16..]).copied().collect();
    let with_subcode = raw.chunks(2352).flat_map(|sector| [sector, &[0; 96]].concat()).collect();
    for image in [raw, mode_2, with_subcode] {
        let library = open_bytes("game.txt", image);
        assert_eq!(listing(&library), GAME);
        assert_eq!(library.notices, []);
        assert_eq!(adpcm(named(&library, "PIANO")), made::vh_vb(1, &[0, 1, 2]).1);
        assert_eq!(bank_of(&library, named(&library, "THEME")).name, "PIANO");
        assert_eq!(named(&library, "THEME").place.to_string(), "game.txt/THEME.SEQ");
    }
    let plain = made::iso(&game_files());
    let mode_1 = plain
        .chunks(2048)
        .flat_map(|data| [&made::SYNC[..], &[0, 2, 0, 1], data, &[0; 288]].concat())
        .collect();
    for image in [plain, mode_1] {
        assert_eq!(listing(&open_bytes("game", image)), game_without_xa());
    }
}

#[test]
fn a_stream_loads_as_its_own_sectors() {
    let raw = raw_game();
    let library = open_bytes("game.bin", raw.clone());
    let entry = named(&library, "MUSIC channel 1");
    assert_eq!(entry.summary, Summary::Stream { channels: 2, rate: 37_800, frames: 5 * 2016 });
    let Content::Stream(stream) = load(entry).content else { panic!() };
    let sectors = raw.chunks(2352).filter(|sector| sector[17..19] == [1, 0x64]);
    assert_eq!(
        stream.sound_groups,
        sectors.flat_map(|sector| &sector[24..2328]).copied().collect::<Vec<_>>()
    );
}

#[test]
fn sectors_that_no_file_claims_are_scanned() {
    let image = made::iso(&[
        ("A.TXT", vec![b'a'; 10]),
        ("", made::vab(1, &[0])),
        ("", made::xa_placeholder(1, 3)),
    ]);
    let library = open_bytes("game.bin", made::raw_image(&image));
    assert_eq!(listing(&library), ["bank Sector 20", "stream Sector 20"]);
    assert_eq!(notices(&library, NoticeKind::NoSong).len(), 1);
}

#[test]
fn an_xa_file_copied_onto_a_plain_image_is_read() {
    let xa = (0..4).flat_map(|seed| made::xa_sector(0, seed)).collect();
    assert_eq!(listing(&open_bytes("game.iso", made::iso(&[("VOICE.XA", xa)]))), ["stream VOICE"]);
}

#[test]
fn a_cut_off_image_gives_what_it_holds() {
    let mut raw = raw_game();
    raw.truncate(raw.len() - 4 * 2352 - 100);
    let library = open_bytes("game.bin", raw);
    assert_eq!(listing(&library), GAME[..5]);
    assert!(notices(&library, NoticeKind::CutOff)[0].contains("cut off"));
}

#[test]
fn no_cut_makes_it_panic() {
    let raw = raw_game();
    for len in (0..raw.len()).step_by(1013) {
        for entry in try_open_bytes("game.bin", raw[..len].to_vec())
            .map_or(Vec::new(), |library| library.entries)
        {
            assert_eq!(load(&entry).summary(), entry.summary);
        }
    }
}

#[test]
fn a_directory_cycle_is_refused() {
    let image =
        made::iso_head(19, &[made::directory_record(b"LOOP", made::ROOT_SECTOR, 2048, true)]);
    assert_refused(try_open_bytes("game.iso", image), "game.iso: its directories form a cycle");
}

#[test]
fn cue_sheets_are_read_as_people_write_them() {
    let tracks = "TRACK 01 MODE2/2352\nINDEX 01 00:00:00\n";
    let sheets = [
        format!("FILE \"My Game.bin\" BINARY\n{tracks}"),
        format!("\u{FEFF}FILE \"MY GAME.BIN\" BINARY\r\n\t{}", tracks.replace('\n', "\r\n")),
        format!("REM a comment\nfile My Game.bin binary\n{}", "track 1 mode2/2352\nindex 1 0:0:0"),
        format!("FILE \"C:\\Games\\PSX\\My Game.bin\" BINARY\n{tracks}"),
        format!("FILE \"My Game.bin BINARY\n{tracks}"),
        format!("FILE \"\"My Game.bin\"\" BINARY\"\n{tracks}"),
        format!("FILE \".\\disc\\TRACK.IMG\" BINARY\n{tracks}"),
        format!("FILE \"My Game.bin\" BINARY\n{}", tracks.replace("2352", "2048")),
    ];
    let files = folder(&[("My Game.bin", raw_game()), ("Disc/track.img", raw_game())]);
    for sheet in sheets {
        std::fs::write(files.path().join("sheet"), &sheet).unwrap();
        assert_eq!(listing(&open(&files.path().join("sheet"))), GAME, "{sheet}");
    }
}

#[test]
fn a_cue_sheet_opens_in_the_encodings_of_windows() {
    let sheet = "FILE \"Légende.bin\" BINARY\r\nTRACK 01 MODE2/2352\r\nINDEX 01 00:00:00\r\n";
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{sheet}").encode_utf16().flat_map(bytes).collect()
    };
    let ansi = sheet.chars().map(|letter| letter as u8).collect();
    for bytes in [ansi, utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        let files = folder(&[("a.cue", bytes), ("Légende.bin", raw_game())]);
        assert_eq!(listing(&open(&files.path().join("a.cue"))), GAME);
    }
}

#[test]
fn a_missing_image_is_tried_by_the_sheets_stem_and_then_named() {
    let sheet = b"FILE \"old name.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n".to_vec();
    let files =
        folder(&[("game.cue", sheet.clone()), ("GAME.BIN", raw_game()), ("other.cue", sheet)]);
    assert_eq!(listing(&open(&files.path().join("game.cue"))), GAME);
    assert_refused(try_open(&files.path().join("other.cue")), "needs the image old name.bin");
}

#[test]
fn audio_tracks_are_skipped_and_listed() {
    let (data, sectors) = (raw_game(), raw_game().len() / 2352);
    let mut audio = made::vab(5, &[0]);
    audio.resize(4 * 2352, 0);
    let one_file = format!(
        "FILE all.bin BINARY\nTRACK 1 MODE2/2352\nINDEX 1 0:0:0\nTRACK 2 AUDIO\nINDEX 1 0:{}:{}",
        sectors / 75,
        sectors % 75
    );
    let two_files = "FILE 1.bin BINARY\nTRACK 1 MODE2/2352\nINDEX 1 0:0:0\nFILE 2.bin BINARY\nTRACK 2 AUDIO\nINDEX 0 0:0:0\nINDEX 1 0:0:1";
    let files = folder(&[
        ("one/all.bin", [data.clone(), audio.clone()].concat()),
        ("one/game.cue", one_file.into()),
        ("two/1.bin", data),
        ("two/2.bin", audio),
        ("two/game.cue", two_files.into()),
    ]);
    for path in ["one/game.cue", "two/game.cue", "one/all.bin", "two"] {
        let library = open(&files.path().join(path));
        assert_eq!(listing(&library), GAME, "{path}");
        assert!(library.entries.iter().all(|entry| entry.copies.is_empty()));
        assert_eq!(
            library.notices.iter().map(|notice| notice.kind).collect::<Vec<_>>(),
            [NoticeKind::CdAudioSkipped],
            "{path}"
        );
    }
}

#[test]
fn ecm_and_pbp_are_named() {
    assert_refused(
        try_open_bytes("game.bin", b"ECM\0 and more".to_vec()),
        "ECM file; restore its BIN",
    );
    assert_refused(
        try_open_bytes("game.bin", b"\0PBP and more".to_vec()),
        "(PBP); extract its BIN",
    );
}

#[test]
fn entries_are_reported_as_they_are_found_and_can_be_loaded_at_once() {
    let files = folder(&[("game.bin", raw_game())]);
    let (progress, mut formats) = (Progress::default(), Vec::new());
    let on_found =
        |entry: &Entry| formats.push((entry.format, load(entry).summary() == entry.summary));
    spume_library::open(&files.path().join("game.bin"), &progress, on_found).unwrap();
    assert!(
        [Format::Vab, Format::Seq, Format::Xa]
            .iter()
            .all(|&format| formats.contains(&(format, true)))
    );
    assert_eq!(progress.fraction(), 1.0);
}

#[test]
fn a_scan_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_refused(spume_library::open_bytes("game.bin", raw_game(), &progress), "cancelled");
}
