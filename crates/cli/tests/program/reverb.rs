use std::io::Cursor;

use spume_bank::wav;
use spume_spu::reverb::{Mode, Reverb};

use crate::made::{self, one_shot};
use crate::shell::Shell;

fn noise() -> Vec<i16> {
    (1..=3000u32)
        .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16 / 4)
        .collect()
}

fn wav_of(rate_hz: u32, samples: &[i16]) -> Vec<u8> {
    let mut writer = wav::Writer::new(Cursor::new(Vec::new()), rate_hz, 1).unwrap();
    writer.write(&[samples]).unwrap();
    writer.finish(None).unwrap().into_inner()
}

fn shell() -> Shell {
    Shell::with(&[
        ("44.wav", &wav_of(44_100, &noise())),
        ("48.wav", &wav_of(48_000, &noise())),
        (
            "loud.wav",
            &wav_of(
                48_000,
                &[30_000, 30_000, -30_000, -30_000].map(|x| [x; 20]).concat().repeat(300),
            ),
        ),
        ("shot.vag", &made::vag(&one_shot(2, 6))),
        ("bad.toml", b"mode = 'Hall'\nsize = 4000"),
        ("short.txt", b"007D 005B 6D80"),
    ])
}

fn words(line: &str) -> Vec<&str> {
    ["reverb"].into_iter().chain(line.split(' ')).collect()
}

#[test]
fn fully_wet_it_is_the_chips_own_to_the_end_of_the_tail() {
    let shell = shell();
    assert_eq!(
        shell.spume(&words("44.wav --mode studio-small --dry off --wet 0 -o out.wav")),
        ["", ""]
    );
    let out = shell.wav("out.wav").samples;
    let mut reverb = Reverb::new();
    reverb.set_registers(&Mode::StudioSmall.registers());
    (reverb.out_volume, reverb.writes_enabled) = ([0x7FFF; 2], true);
    let input = [noise(), vec![0; out.len() / 2 - 3000]].concat();
    let (mut left, mut right) = (input.clone(), input.clone());
    reverb.render([&input; 2], [&mut left, &mut right]);
    let chips: Vec<i16> = left.into_iter().zip(right).flat_map(<[i16; 2]>::from).collect();
    let fade = out.len() - 1024;
    assert!(
        fade > 2 * 40_000
            && out[..fade] == chips[..fade]
            && chips[fade..].iter().all(|x| x.abs() < 9)
    );
}

#[test]
fn the_dry_signal_is_not_moved_or_changed() {
    let shell = shell();
    shell.spume(&words("48.wav --wet off -o out.wav"));
    let wav = shell.wav("out.wav");
    assert_eq!((wav.rate, wav.channels), (48_000, 2));
    assert!(wav.samples == noise().into_iter().flat_map(|x| [x, x]).collect::<Vec<_>>());
}

#[test]
fn an_endless_tail_is_faded_and_a_loud_mix_turned_down() {
    let shell = shell();
    let [_, notes] = shell.spume(&words("shot.vag --mode echo --time 5 --tail 2 -o out.wav"));
    let wav = shell.wav("out.wav");
    assert!(
        notes.contains("faded out after 2 s") && wav.samples.len() / 2 / wav.rate as usize == 2
    );
    assert!(wav.samples[wav.samples.len() - 20..].iter().all(|x| x.abs() < 9));

    let [_, notes] = shell.spume(&words("loud.wav --mode room --trim -12 --wet 12 -o out.wav"));
    let at_the_limit =
        shell.wav("out.wav").samples.iter().filter(|x| x.unsigned_abs() >= 32767).count();
    assert!(notes.contains("turned down") && at_the_limit < 50, "{notes} {at_the_limit}");
}

#[test]
fn a_saved_preset_and_a_printed_table_give_the_same_sound() {
    let shell = shell();
    let sound =
        "--preset dub-echo --sync 1/16 --bpm 90 --damping -20 --set vLIN=-0.5 --set mLCOMB1=200ms";
    let [table, _] = shell.spume(&words(&format!(
        "48.wav {sound} --tail 1 -o a.wav --print c --save-preset Mine.toml"
    )));
    std::fs::write(shell.path("table.h"), table).unwrap();
    shell.spume(&words("48.wav --preset Mine.toml --bpm 90 --tail 1 -o b.wav"));
    shell.spume(&words("48.wav --registers table.h --tail 1 -o c.wav"));
    assert!(
        shell.read("a.wav") == shell.read("b.wav") && shell.read("a.wav") == shell.read("c.wav")
    );
    assert!(shell.spume(&words("--list"))[0].contains("Dub Echo"));
}

#[test]
fn mistakes_are_refused_by_name() {
    let shell = shell();
    for (line, cause) in [
        ("44.wav -o 44.wav", "44.wav: this is an input"),
        ("44.wav -o out.mp3", "must end in .wav"),
        ("gone.wav -o out.wav", "gone.wav"),
        ("short.txt -o out.wav", "short.txt"),
        ("44.wav", "--output"),
        ("44.wav -o out.wav --mode cave", "must be one of Off, Room"),
        ("44.wav -o out.wav --preset cave", "--list"),
        ("44.wav -o out.wav --preset bad.toml", "bad.toml: `size` must be a number from 25 to 400"),
        (
            "44.wav -o out.wav --registers short.txt",
            "short.txt: a register table has 32 values, and this has 3",
        ),
        ("44.wav -o out.wav --feedback 60", "need --mode echo"),
        ("44.wav -o out.wav --set vWAL=1", "no register has this name"),
        ("44.wav -o out.wav --wet nan", "must be a number"),
        ("--save-preset 44.wav", "ends in .toml"),
    ] {
        let message = shell.refusal(&words(line));
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn a_mode_drops_the_registers_that_a_preset_sets() {
    let table = |sound: &str| shell().spume(&words(&format!("{sound} --print c")))[0].clone();
    assert_eq!(table("--preset ping-pong --mode hall"), table("--mode hall"));
}
