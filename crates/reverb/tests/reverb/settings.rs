use crate::signals::*;
use spume_reverb::{Echo, Mode, Register, Register::*, Settings, Shaping, TempoSync};

fn shaped(mode: Mode, shaping: Shaping) -> Settings {
    Settings { shaping, ..Settings::of(mode) }
}

#[test]
fn defaults_leave_every_mode_exact() {
    for mode in Mode::ALL {
        assert_eq!(Settings::of(mode).registers(), mode.registers(), "{mode:?}");
    }
}

#[test]
fn echo_follows_sonys_formulas() {
    let registers = echo(64, 64).registers();
    let values = [MLSame, MRSame, MLComb1, DLSame, MLApf1, MRApf1, VWall]
        .map(|register| registers[register]);
    assert_eq!(values, [4127, 2063, 2069, 2069, 2068, 2066, 16642]);
    assert_eq!(echo(127, 127).registers(), Mode::Echo.registers());
    assert_eq!(echo(127, 0).registers(), Mode::Delay.registers());
    assert_eq!(echo(0, 0).registers(), echo(1, 0).registers());
    assert_eq!(Settings { mode: Mode::Hall, ..echo(3, 3) }.registers(), Mode::Hall.registers());
}

#[test]
fn synced_echoes_are_a_note_apart_on_both_sides() {
    let click = join(&[[vec![30_000; 8], vec![30_000; 8]], silence(3 * SECOND)]);
    for (name, tempo_bpm, seconds) in
        [("1/8 dotted", 133.0, 45.0 / 133.0), ("1/2", 97.0, 120.0 / 97.0)]
    {
        let mut settings = echo(127, 64);
        let sync = TempoSync::all().find(|sync| sync.name() == name).unwrap();
        settings.echo = Echo { sync, tempo_bpm, ..settings.echo };
        for side in bare(&settings, &click) {
            let loudest =
                |from: usize| (from..side.len()).max_by_key(|at| side[*at].abs()).unwrap();
            let first = loudest(0);
            let apart = loudest(first + 100) - first;
            assert!((apart as f32 - seconds * 44_100.0).abs() <= 4.0, "{name}: {apart}");
        }
    }
}

#[test]
fn a_note_too_long_for_the_memory_is_halved() {
    let at =
        |tempo_bpm| Echo { sync: TempoSync::all().last().unwrap(), tempo_bpm, ..Echo::DEFAULT };
    let registers =
        |tempo_bpm| Settings { echo: at(tempo_bpm), ..Settings::of(Mode::Delay) }.registers();
    assert_eq!(registers(30.0), registers(60.0));
    for tempo_bpm in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(registers(tempo_bpm)[MLSame] > registers(tempo_bpm)[MLComb1]);
    }
}

#[test]
fn offsets_reach_every_value_and_stop_at_the_ends() {
    for register in Register::ALL {
        let mut settings =
            shaped(Mode::Space, Shaping { size: 1.7, decay: 0.6, damping: 0.3, diffusion: 0.2 });
        for value in [0, 1, 0x7FFF, 0x8000, 0xFFFF] {
            settings.set_register(register, value);
            assert_eq!(settings.registers()[register], value);
        }
        let ends = [i32::MIN, i32::MAX]
            .map(|offset| Settings { offsets: [offset; 32], ..settings }.registers()[register]);
        assert_eq!(ends, if register.is_gain() { [0x8000, 0x7FFF] } else { [0, 0xFFFF] });
    }
}

#[test]
fn size_scales_the_taps_and_keeps_their_order() {
    let taps = |settings: Settings| {
        let registers = settings.registers();
        let all_pass = [(MLApf1, DApf1), (MRApf1, DApf1), (MLApf2, DApf2), (MRApf2, DApf2)];
        (
            registers.0[MLSame as usize..=MRApf2 as usize].to_vec(),
            all_pass.map(|(m, d)| registers[m] - registers[d]),
        )
    };
    for mode in Mode::ALL.into_iter().filter(|mode| !Echo::applies_to(*mode) && *mode != Mode::Off)
    {
        let (old, old_all_pass) = taps(Settings::of(mode));
        for size in (25..=400).map(|percent| percent as f32 / 100.0) {
            let (new, new_all_pass) = taps(shaped(mode, Shaping { size, ..Shaping::NEUTRAL }));
            for (old_tap, new_tap) in old.iter().zip(&new) {
                assert!((*old_tap as f32 * size - *new_tap as f32).abs() < 3.0);
                assert!(
                    old.iter().zip(&new).all(|(old, new)| old.cmp(old_tap) == new.cmp(new_tap))
                );
                assert!(
                    old_all_pass
                        .iter()
                        .zip(&new_all_pass)
                        .all(|(old, new)| old <= old_tap || new > new_tap)
                );
            }
        }
    }
}

#[test]
fn the_least_work_area_sounds_like_the_whole_memory() {
    let send = join(&[noise(2000), silence(2 * SECOND)]);
    for mode in Mode::ALL {
        let settings = Settings::of(mode);
        assert!(settings.work_area_bytes() <= mode.work_area_bytes());
        let least = Settings { base: settings.console_base(), ..settings };
        assert!(bare(&least, &send) == bare(&settings, &send), "{mode:?}");
    }
    let hall = Settings::of(Mode::Hall);
    assert_eq!((hall.work_area_bytes(), hall.console_base()), (0x15BB * 8, 0xEA45));
    assert_eq!(Settings { base: 0xFF00, ..hall }.work_area_bytes(), 0x800);
}
