use super::*;

const BASE: u32 = 0x8001_0000;

#[test]
fn a_psf_gives_its_song_with_its_bank_and_tags() {
    let (vh, vb) = made::vh_vb(1, &[0, 1]);
    let text = [made::noise(1, 999), vb.clone(), made::noise(2, 40), made::seq(1, 3), vh].concat();
    let library = open_bytes(
        "tune.psf",
        made::psf(BASE, &text, b"Title = \x8c\x8e\x82\xcc\x89\xcc\r\ncomment=one\ncomment=two\n"),
    );
    assert_eq!(listing(&library), ["song 月の歌", "bank tune"]);
    let song = &library.entries[library.main_song.unwrap()];
    assert_eq!(adpcm(bank_of(&library, song)), vb);
    assert_eq!(song.tags[1], ("comment".into(), "one\ntwo".into()));
}

#[test]
fn samples_that_a_rip_has_zeroed_do_not_hide_the_bank() {
    let (vh, mut vb) = made::vh_vb(1, &[0, 1, 2, 3]);
    let kept = vb.len() - 16 * 61;
    vb[..kept].fill(0);
    let library = open_bytes(
        "tune.psf",
        made::psf(BASE, &[vh, made::noise(1, 500), vb.clone(), made::seq(3, 3)].concat(), b""),
    );
    assert_eq!(adpcm(bank_of(&library, &library.entries[library.main_song.unwrap()])), vb);
}

fn set() -> Vec<(&'static str, Vec<u8>)> {
    let driver = [made::seq(0, 9), made::noise(1, 100), made::vab(1, &[0, 1])].concat();
    vec![
        (
            "01 Intro.minipsf",
            made::psf(0x8010_0000, &made::seq(0, 2), b"_lib=GAME.PSFLIB\ntitle=Intro"),
        ),
        (
            "02 Boss.minipsf",
            made::psf(
                0x8010_0000,
                &made::seq(5, 3),
                b"_lib=game.psflib\n_lib2=libs\\boss.psflib\ntitle=Boss",
            ),
        ),
        ("game.psflib", made::psf(BASE, &driver, b"")),
        ("libs/boss.psflib", made::psf(0x8008_0000, &made::vab(2, &[5]), b"")),
    ]
}

#[test]
fn a_minipsf_plays_its_own_song_on_a_librarys_bank() {
    let files = folder(&set());
    for (file, title, bank) in
        [("01 Intro.minipsf", "Intro", "game"), ("02 Boss.minipsf", "Boss", "boss")]
    {
        let library = open(&files.path().join(file));
        let song = &library.entries[library.main_song.unwrap()];
        assert_eq!((song.name.as_str(), bank_of(&library, song).name.as_str()), (title, bank));
        assert_eq!(library.notices, []);
    }
}

#[test]
fn a_set_lists_each_thing_once_from_a_folder_or_a_zip() {
    let files = folder(&set());
    for library in [open(files.path()), open_bytes("set.zip", made::zip(&set()))] {
        assert_eq!(
            listing(&library),
            ["song game", "bank game", "song Intro", "bank boss", "song Boss"]
        );
        assert_eq!(bank_of(&library, named(&library, "Boss")).name, "boss");
    }
}

#[test]
fn a_later_layer_covers_an_earlier() {
    let layer = |notes, tags: &[u8]| made::psf(BASE, &made::seq(0, notes), tags);
    let files = folder(&[
        ("lib", layer(1, b"")),
        ("lib2", layer(3, b"")),
        ("a", layer(2, b"_lib=lib")),
        ("b", layer(2, b"_lib=lib\n_lib2=lib2")),
    ]);
    for (file, wanted) in [("a", 2), ("b", 3)] {
        let library = open(&files.path().join(file));
        assert!(
            matches!(library.entries[..], [Entry { summary: spume_bank::Summary::Song { notes, .. }, .. }] if notes == wanted)
        );
    }
}

#[test]
fn a_rip_that_only_picks_a_song_says_so() {
    let files = folder(&[
        (
            "all.psflib",
            made::psf(BASE, &[made::vab(1, &[0]), made::sep(&[(0, 2), (0, 3)])].concat(), b""),
        ),
        ("two.minipsf", made::psf(0x8000_F000, &[1], b"_lib=all.psflib\ntitle=Two")),
    ]);
    let library = open(&files.path().join("two.minipsf"));
    assert_eq!(listing(&library), ["bank all", "song all 1", "song all 2"]);
    assert_eq!(notices(&library, NoticeKind::SongUnknown).len(), 1);
}

#[test]
fn faults_are_named() {
    let with_lib =
        |name: &str| made::psf(BASE, &made::seq(0, 1), format!("_lib={name}").as_bytes());
    let files = folder(&[
        ("a.psf", with_lib("b.psflib")),
        ("b.psflib", with_lib("A.PSF")),
        ("c.psf", with_lib("gone.psflib")),
    ]);
    assert_refused(try_open(&files.path().join("a.psf")), "form a cycle");
    assert_refused(try_open(&files.path().join("c.psf")), "needs its library gone.psflib");
    assert_refused(
        try_open_bytes("x.psf", made::psf(BASE, &vec![0; 3 << 20], b"")),
        "unpacks past the limit",
    );
    assert_refused(try_open_bytes("x.psf", with_lib("")[..40].to_vec()), "cut off");
    assert_refused(try_open_bytes("x.psf2", [&b"PSF\x02"[..], &[0; 12]].concat()), "PlayStation 2");
}
