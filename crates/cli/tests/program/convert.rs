use crate::made::{self, adpcm, one_shot, sector, usual_vh_and_vb};
use crate::shell::Shell;

fn shell() -> Shell {
    let [vh, vb] = usual_vh_and_vb(7, 1);
    Shell::with(&[
        ("loop.vag", &made::vag(&adpcm(1, &[0, 4, 0, 3]))),
        ("shot.vag", &made::vag(&one_shot(2, 6))),
        ("raw.bin", &adpcm(3, &[0, 0, 0, 3])),
        ("bank.vh", &vh),
        ("bank.vb", &vb),
        ("two.xa", &[sector(1, [1, 0, 0x64, 1]), sector(2, [1, 1, 0x64, 4])].concat()),
        ("words.txt", b"not a sound"),
    ])
}

#[test]
fn a_sample_keeps_its_rate_and_loop() {
    let shell = shell();
    assert_eq!(shell.spume(&["convert", "loop.vag", "out.WAV"]), ["", ""]);
    let wav = shell.wav("out.WAV");
    assert_eq!((wav.rate, wav.samples.len(), wav.looped), (22_050, 112, Some([28, 111])));
}

#[test]
fn raw_adpcm_takes_a_rate_and_a_repeat_address() {
    let shell = shell();
    shell.spume(&["convert", "raw.bin", "out.vag", "--source-rate", "8000", "--repeat-from", "56"]);
    let item = &shell.items("out.vag")[0];
    assert!(item["rate"] == 8000 && item["loop_start"] == 56);
}

#[test]
fn two_mono_files_join_as_left_and_right() {
    let shell = shell();
    shell.spume(&["convert", "loop.vag", "both.wav", "--right", "shot.vag"]);
    shell.spume(&["convert", "shot.vag", "right.wav"]);
    let right: Vec<_> = shell.wav("both.wav").samples.into_iter().skip(1).step_by(2).collect();
    assert_eq!(right, shell.wav("right.wav").samples);
}

#[test]
fn a_stream_is_chosen_by_number_and_filtered_only_on_request() {
    let shell = shell();
    let convert = |options: &[&str]| {
        shell.spume(&[&["convert", "two.xa", "out.wav"], options].concat());
        let wav = shell.wav("out.wav");
        (wav.channels, wav.rate, wav.samples.len() / wav.channels)
    };
    assert_eq!(convert(&[]), (2, 37_800, 2016));
    assert_eq!(convert(&["--item", "1"]), (1, 18_900, 4032));
    assert_eq!(convert(&["--rate", "44100"]), (2, 44_100, 2352));
    assert_eq!(convert(&["--item", "1", "--rate", "44100"]), (1, 44_100, 9408));
}

#[test]
fn a_bank_goes_through_every_bank_format_and_gives_up_one_sample() {
    let shell = shell();
    for [from, to] in [["bank.vb", "a.vab"], ["a.vab", "a.spume"], ["a.spume", "B.VH"]] {
        assert_eq!(shell.spume(&["convert", from, to]), ["", ""]);
    }
    assert_eq!(shell.read("B.VB"), shell.read("bank.vb"));
    shell.spume(&["convert", "B.VH", "third.wav", "--sample", "3"]);
    assert_eq!(shell.wav("third.wav").looped, Some([28, 111]));
    let [listing, _] = shell.spume(&["info", "B.VH", "--item", "0"]);
    assert!(listing.contains("sample 3: keys 40-80, centre 72, shift 70"), "{listing}");
}

#[test]
fn a_refusal_names_the_file_and_the_cause_and_changes_nothing() {
    let shell = shell();
    let cases: [(&str, &str); 13] = [
        ("info missing.vag", "missing.vag: "),
        ("info words.txt", "words.txt: "),
        ("convert loop.vag out.ogg", "out.ogg: the name must end in"),
        ("convert loop.vag out.mid", "a sample cannot be written as .mid"),
        ("convert loop.vag none/out.wav", "none/out.wav: its folder does not exist"),
        ("convert loop.vag ./loop.vag", "loop.vag: this is an input"),
        ("convert bank.vb bank.vh", "bank.vb: this is an input"),
        ("convert two.xa out.wav --item 2", "two.xa: there is no item 2"),
        ("convert bank.vh out.wav", "bank.vh: a bank of 4 samples"),
        ("convert bank.vh out.wav --sample 2", "the sample is empty"),
        ("convert loop.vag out.wav --repeat-from 56", "marks its own loop start"),
        ("convert loop.vag out.wav --rate 0", "--rate"),
        ("trace words.txt -o out.wav", "words.txt: line 1"),
    ];
    for (command, expected) in cases {
        let message = shell.refusal(&command.split(' ').collect::<Vec<_>>());
        assert!(message.contains(expected), "{command}: {message}");
    }
}

#[test]
fn a_trace_reads_files_beside_it_and_spares_them() {
    let trace = b"input in.raw\r\nw 180 3FFF\rw 1B0 7FFF\nw 1AA C001\nrun 9\n";
    let shell = Shell::with(&[("t.txt", trace), ("in.raw", &[0x10; 400])]);
    shell.spume(&["trace", "t.txt", "-o", "out.wav"]);
    let wav = shell.wav("out.wav");
    assert_eq!((wav.rate, wav.channels, wav.samples.len()), (44_100, 2, 18));
    assert!(wav.samples[16] > 4000 && wav.samples[17] == 0);
    assert!(shell.refusal(&["trace", "t.txt", "-o", "in.raw"]).contains("this is an input"));
    let empty = Shell::with(&[("t.txt", b"# Nothing")]);
    assert!(empty.refusal(&["trace", "t.txt", "-o", "out.wav"]).contains("no `run`"));
}
