use spume_bank::{Bank, Span};
use spume_import::envelope::{attack_seconds, release_seconds};
use spume_import::{Error, Imported, Options, Progress, import};

use crate::made::{assert_noted, assert_refused, sine, smpl, wav};
use crate::played::{assert_in_tune, sample_of, tones};

fn open(text: impl AsRef<[u8]>) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::create_dir(folder.path().join("My Samples")).unwrap();
    write(
        "My Samples/Flûte A4.wav",
        &wav(&sine(440.0, 22_000, 1000), 22_000, &smpl(69, 0, Some((100, 599)))),
    );
    write("a.wav", &wav(&sine(440.0, 22_000, 9000), 22_000, &[]));
    write("Keys.sfzh", b"lokey=$LOW hikey=$LOWER");
    write("again.sfz", b"#include \"again.sfz\"");
    write("test.sfz", text.as_ref());
    import(&folder.path().join("test.sfz"), &Options::default(), &Progress::default())
}

fn bank(text: impl AsRef<[u8]>) -> Bank {
    open(text).unwrap().bank
}

const CLEAN: &str = "<control> default_path=My Samples/
<global> ampeg_attack=0.5 ampeg_release=2
<group> pitch_keycenter=69 tune=-30 pan=-100
<region> lokey=48 hikey=72 hivel=63 sample=Flûte A4.wav
<group> volume=-12
<region> key=73 lovel=64 transpose=12 sample=Flûte A4.wav
";

#[test]
fn regions_become_tones() {
    let bank = bank(CLEAN.replace("hivel=63", ""));
    let [low, high] = bank.programs[&0].tones[..] else { panic!() };
    assert_eq!((low.keys, high.keys), (Span { low: 48, high: 72 }, Span { low: 73, high: 73 }));
    assert_eq!(
        (high.velocities.low, low.pan, high.pan, low.volume, high.volume),
        (64, 0, 64, 127, 54)
    );
    assert_in_tune(&bank, 0, 60, 59.7);
    assert_in_tune(&bank, 0, 73, 81.0);
    assert!((attack_seconds(low.adsr.attack()) / 0.5 - 1.0).abs() < 0.15);
    assert!((1.0..2.2).contains(&release_seconds(high.adsr.release())));
    assert!(bank.samples.len() == 1 && bank.samples[0].loop_start().is_some());
}

#[test]
fn text_as_editors_save_it_gives_the_same_bank() {
    let windows =
        CLEAN.replace('\n', "\r\n").replace("My Samples/", "my samples\\").replace(".wav", ".WAV");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{windows}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let variants: [Vec<u8>; 10] = [
        format!("\u{FEFF}{windows}\u{1A}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows.chars().map(|letter| letter as u8).collect(),
        CLEAN.replace('\n', " // <region> key=1\r").into(),
        CLEAN.replace("> ", ">").replace('\n', "").into(),
        CLEAN.replace("> ", ">\n\t/* key=1\n*/").replace(" tune=", "\u{A0}Tune = ").into(),
        format!("My flute\n{}", CLEAN.replace("=69", "=A4").replace("=73", "=c#5")).into(),
        format!(
            "#define $LOW c3\n#define $LOWER 72 // longer\n{}",
            CLEAN.replace("lokey=48 hikey=72", "#include \"keys.SFZH\"")
        )
        .into(),
        format!(
            "#define $DIR My Samples\n#define $V vel\n{}",
            CLEAN.replace("My Samples/", "$DIR").replace("hivel", "hi$V")
        )
        .into(),
    ];
    for text in variants {
        assert_eq!(bank(&text), bank(CLEAN), "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn loops_offsets_key_tracking_and_chokes() {
    let bank = bank(
        "<region> sample=a.wav key=30 loop_mode=loop_continuous loop_start=1100 loop_end=1599 offset=1000 end=2000 group=4
        <region> sample=a.wav lokey=40 hikey=50 pitch_keytrack=0 loop_mode=one_shot off_by=4
        <region> sample=My Samples/Flûte A4.wav key=69 pitch_keycenter=sample loop_mode=no_loop group=5",
    );
    let tone = |key| tones(&bank, 0, key, 99)[0];
    [30, 40, 50].into_iter().for_each(|key| assert_in_tune(&bank, 0, key, 69.0));
    assert!(
        sample_of(&bank, &tone(30)).frames() < 720
            && sample_of(&bank, &tone(69)).loop_start().is_none()
    );
    assert_eq!([30, 45, 69].map(|key| tone(key).choke_group), [Some(1), Some(1), None]);
    assert_eq!(release_seconds(tone(45).adsr.release()), f32::INFINITY);
}

#[test]
fn what_would_not_sound_together_is_left_out_and_named() {
    let extras = [
        "trigger=release",
        "seq_position=2",
        "lorand=0.5",
        "sw_last=25",
        "locc64=64",
        "sample=gone.wav",
        "sample=*saw",
    ];
    let text = extras.map(|extra| format!("<region> {extra}\n")).concat();
    let Imported { bank, notes } = open(format!(
        "<global> sample=a.wav key=60 sw_default=24 cutoff=900 <region> sw_last=24 {text}"
    ))
    .unwrap();
    assert_eq!(bank.tones().count(), 1);
    for words in [
        "release",
        "round robin",
        "key switch",
        "controller",
        "missing: gone.wav",
        "*saw",
        "not followed: cutoff",
    ] {
        assert_noted(&notes, words);
    }
}

#[test]
fn neighbours_that_the_chip_cannot_tell_apart_are_one_tone() {
    let split = "<group> sample=a.wav <region> lokey=50 hikey=59 <region> lokey=40 hikey=49 cutoff=900
        <region> lokey=61 hikey=62 hivel=63 <region> lokey=61 hikey=62 lovel=64 <region> key=60 tune=5";
    let whole = "<group> sample=a.wav <region> lokey=40 hikey=59 <region> lokey=61 hikey=62 <region> key=60 tune=5";
    assert_eq!(bank(split).tones().count(), 3);
    assert_eq!(bank(split), bank(whole));
}

#[test]
fn faults_are_refused_with_their_cause() {
    assert_refused(open(""), "no <region>");
    assert_refused(open("<region> sample=gone.wav"), "gone.wav");
    assert_refused(
        open("\n<region> sample=a.wav volume=-1,5"),
        "line 2: volume=-1,5 is not a number",
    );
    assert_refused(open("<region> sample=a.wav key=$K"), "key=$K");
    assert_refused(open("#include \"gone.sfz\""), "gone.sfz, which is missing");
    assert_refused(open("#include \"again.sfz\""), "includes itself");
    assert_refused(
        open(format!("#define $A aaaaaaaaaaaaaaaa\n{}", "#define $A $A$A$A$A\n".repeat(40))),
        "over 32 MB",
    );
    assert_refused(open("<region> sample=a.wav\n".repeat(1100)), "1024 tones");
}
