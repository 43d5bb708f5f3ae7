use crate::made;
use crate::shell::Shell;

/// A second long at 100 ticks a second, with a note on channel 1 for the first tenth of it.
const EVENTS: &[u8] = &[0, 0x90, 60, 127, 10, 60, 0, 90, 0xFF, 0x2F, 0];
const SONG_HEADER: &[u8] = b"\0\x64\x0F\x42\x40\x04\x02";

fn seq(events: &[u8]) -> Vec<u8> {
    [b"pQES\0\0\0\x01", SONG_HEADER, events].concat()
}

fn shell() -> Shell {
    let midi = [b"MThd\0\0\0\x06\0\0\0\x01\0\x32MTrk\0\0\0\x0B", EVENTS].concat();
    let in_sep = |id: u8, events: &[u8]| {
        [&[0, id], SONG_HEADER, &[0, 0, 0, events.len() as u8], events].concat()
    };
    let sep = [&b"pQES\0\0"[..], &in_sep(0, &EVENTS[7..]), &in_sep(1, EVENTS)].concat();
    let looped =
        seq(&[&[50, 0xB0, 99, 20, 0, 6, 127], &EVENTS[..7], &[40, 0xB0, 99, 30, 0, 0xFF, 0x2F]]
            .concat());
    let vag = made::vag(&made::adpcm(1, &[0, 4, 0, 3]));
    Shell::with(&[
        ("a.mid", &midi),
        ("a.seq", &seq(EVENTS)),
        ("a.sep", &sep),
        ("loop.seq", &looped),
        ("a.vag", &vag),
    ])
}

fn render(shell: &Shell, args: &[&str]) -> Vec<i16> {
    let notes = &shell.spume(&[&["render", "-o", "out.wav"], args].concat())[1];
    assert_eq!(notes, "");
    shell.wav("out.wav").samples
}

#[test]
fn every_kind_of_song_plays_alike_and_keeps_its_length() {
    let shell = shell();
    let dry =
        |args: &[&str]| render(&shell, &[args, &["--bank", "a.vag", "--reverb", "off"]].concat());
    let expected = dry(&["a.mid"]);
    assert_eq!(expected.len(), 2 * 44_100);
    assert!(
        expected[..8000].iter().any(|&sample| sample != 0)
            && expected[12_000..].iter().all(|&sample| sample == 0)
    );
    assert!(dry(&["a.seq"]) == expected && dry(&["a.sep", "--item", "1"]) == expected);
    assert_eq!(dry(&["a.mid", "--rate", "96000"]).len(), 2 * 96_000);
    assert_eq!(dry(&["a.mid", "--loops", "3"]).len(), 6 * 44_100);
}

#[test]
fn a_converted_loop_repeats_as_the_seq_does() {
    let shell = shell();
    shell.spume(&["convert", "loop.seq", "loop.mid"]);
    let played =
        |song| render(&shell, &[song, "--bank", "a.vag", "--reverb", "off", "--loops", "3"]);
    assert_eq!(played("loop.seq").len(), 4 * 44_100);
    assert!(played("loop.mid") == played("loop.seq"));
}

#[test]
fn the_tail_is_kept_and_an_endless_one_is_faded() {
    let shell = shell();
    let hall = render(&shell, &["a.mid"]);
    assert!((3 * 44_100..40 * 44_100).contains(&hall.len()), "{}", hall.len());
    let echo = render(&shell, &["a.mid", "--bank", "a.vag", "--reverb", "Echo"]);
    assert_eq!((echo.len(), echo.last()), (2 * 31 * 44_100, Some(&0)));
    assert!(echo[2 * 27 * 44_100..].iter().any(|sample| sample.abs() > 50));
}

#[test]
fn clipping_is_named() {
    let args = ["render", "a.mid", "--bank", "a.vag", "--gain", "48", "-o", "out.wav"];
    assert!(shell().spume(&args)[1].contains("--gain"));
}

#[test]
fn what_cannot_be_rendered_is_refused_by_name() {
    let shell = shell();
    std::fs::write(shell.path("cut.mid"), &shell.read("a.mid")[..28]).unwrap();
    std::fs::write(shell.path("long.seq"), seq(&[0xFF, 0x7F, 0xFF, 0x2F])).unwrap();
    let refusal = |args: &[&str]| shell.refusal(&[&["render", "-o", "out.wav"], args].concat());
    assert!(refusal(&["a.vag"]).contains("a.vag"));
    assert!(refusal(&["cut.mid"]).contains("cut.mid: cut off"));
    assert!(refusal(&["a.mid", "--bank", "a.seq"]).contains("a.seq"));
    assert!(
        refusal(&["long.seq", "--loops", "9999"]).contains("long.seq: it would play for more than")
    );
    assert!(refusal(&["a.mid", "--reverb", "cave"]).contains("studio-small"));
    assert!(shell.refusal(&["render", "a.mid", "-o", "a.mid"]).contains("is an input"));
}
