//! Notes beginning and ending, and the voices that they take.

use spume_bank::{FIRST_KIT, PitchLaw, Span, Tone, Tuning};
use spume_engine::{Event, formulas};
use spume_spu::{Adsr, PITCH_LIMIT};

use crate::rig::*;

#[test]
fn the_pitch_tables_are_sonys() {
    for steps in 0..1536 {
        let early = (4096.0 * (f64::from(steps / 8) / 192.0).exp2()) as u16;
        assert_eq!(formulas::pitch(PitchLaw::Early, 60, UNITY, steps), early);
        let semitone = (32768.0 * (f64::from(steps / 128) / 12.0).exp2()) as u32;
        let fine = (32768.0 * (f64::from(steps % 128) / 1536.0).exp2()) as u32;
        let late = (((semitone * fine) >> 16) + 2) >> 2;
        assert_eq!(u32::from(formulas::pitch(PitchLaw::Late, 60, UNITY, steps)), late);
    }
}

#[test]
fn a_note_above_the_limit_stays_there_and_is_counted() {
    assert_eq!(formulas::highest_key(PitchLaw::Late, UNITY), Some(84));
    assert_eq!(formulas::highest_key(PitchLaw::Late, Tuning { centre: 60, shift: 1 }), Some(83));
    let mut rig = Rig::of([tone()]);
    assert!(rig.on(84).on(85).on(127).voices().iter().all(|voice| voice.pitch == PITCH_LIMIT));
    assert_eq!(rig.instrument.snapshot().notes_above_limit, 2);
}

#[test]
fn a_note_of_zero_length_sounds_even_with_no_release() {
    for key in [24, 60, 84] {
        let mut rig = Rig::of([Tone { adsr: Adsr { adsr1: 0xFF, adsr2: 0x1FC0 }, ..tone() }]);
        assert!(rig.on(key).off(key).peak(SECOND / 10) > 0.5, "key {key}");
        assert_eq!(rig.peak(100), 0.0);
    }
}

#[test]
fn note_off_respects_the_part_and_outlives_a_program_change() {
    let mut rig = Rig::new(bank_of([(0, vec![tone()]), (1, vec![tone()])]));
    rig.on(60).midi([0x91, 60, 100]).midi([0xC0, 1, 0]).run(500).off(60).run(2000);
    assert_eq!(rig.voice().part, 1);
}

#[test]
fn the_pedals_hold_notes() {
    let mut rig = Rig::of([tone()]);
    assert_eq!(rig.cc(64, 127).on(60).off(60).on(62).run(2000).keys(), [60, 62]);
    assert_eq!(rig.cc(64, 0).run(2000).keys(), [62]);
    assert_eq!(rig.cc(66, 127).on(64).off(62).off(64).run(2000).keys(), [62]);
    assert_eq!(rig.cc(66, 0).run(2000).keys().len(), 0);
}

#[test]
fn notes_off_and_sound_off_end_an_endless_envelope() {
    let mut rig = Rig::of([Tone { adsr: ENDLESS, ..tone() }]);
    assert!(rig.on(60).off(60).run(SECOND).peak(100) > 0.5);
    assert_eq!(rig.cc(123, 0).run(SECOND / 4).peak(100), 0.0);
    assert_eq!(rig.cc(64, 127).on(60).cc(123, 0).run(SECOND / 4).peak(100), 0.0);
    assert_eq!(rig.on(60).run(500).cc(120, 0).peak(100), 0.0);
    assert_eq!(rig.on(60).run(500).send(Event::Choke { part: 0, key: 60 }).run(200).peak(100), 0.0);
}

#[test]
fn a_full_chip_gives_up_its_oldest_note() {
    let mut rig = Rig::of([tone()]);
    (30..55).for_each(|key| _ = rig.on(key).run(300));
    assert_eq!(rig.keys()[..2], [54, 31]);
    assert_eq!(rig.instrument.snapshot().stolen_notes, 1);
}

#[test]
fn stealing_goes_by_priority_then_level() {
    let slow_release = Adsr { adsr1: 0xFF, adsr2: 0x1FCE };
    let programs =
        [10, 64].map(|priority| (priority, vec![Tone { priority, adsr: slow_release, ..tone() }]));
    let mut rig = Rig::new(bank_of(programs));
    rig.set(|settings| {
        (settings.voice_limit, settings.programs[0], settings.programs[1]) = (3, 64, 10)
    });
    rig.on(60).on(61).midi([0x91, 62, 100]).run(500).off(61).run(500);
    assert_eq!(rig.on(63).keys(), [60, 61, 63]);
    assert_eq!(rig.on(64).keys(), [60, 64, 63]);
    assert_eq!(rig.midi([0x91, 65, 100]).keys(), [60, 64, 63]);
    assert_eq!(rig.set(|settings| settings.voice_limit = 1).run(500).keys(), [60]);
}

#[test]
fn tones_are_chosen_by_key_and_velocity() {
    let (low, high) = (Span { low: 0, high: 63 }, Span { low: 64, high: 127 });
    let tones = [
        Tone { keys: low, ..tone() },
        Tone { keys: high, ..tone() },
        Tone { velocities: high, ..tone() },
    ];
    let chosen = |key, velocity| {
        Rig::of(tones)
            .midi([0x90, key, velocity])
            .voices()
            .iter()
            .map(|voice| voice.tone)
            .collect::<Vec<_>>()
    };
    assert_eq!(chosen(63, 63), [0]);
    assert_eq!(chosen(64, 64), [1, 2]);
}

#[test]
fn part_10_plays_kits_only_where_the_bank_has_them() {
    let program = |numbers: &[u8], bytes: &[[u8; 3]], part: u8| {
        let mut rig = Rig::new(bank_of(numbers.iter().map(|&number| (number, vec![tone()]))));
        bytes.iter().for_each(|&bytes| _ = rig.midi(bytes));
        rig.midi([0x90 | part, 60, 100]).voice().program
    };
    assert_eq!(program(&[0, 8, 128, 136], &[], 9), FIRST_KIT);
    assert_eq!(program(&[0, 8, 128, 136], &[[0xC9, 8, 0]], 9), 136);
    assert_eq!(program(&[0, 8, 128, 136], &[[0xB9, 0, 121], [0xC9, 8, 0]], 9), 8);
    assert_eq!(program(&[0, 8, 128, 136], &[[0xB1, 0, 120]], 1), FIRST_KIT);
    assert_eq!(program(&[0, 8], &[[0xC9, 8, 0]], 9), 8);
    assert_eq!(program(&[40], &[], 0), 40);
}

#[test]
fn the_later_of_program_change_and_setting_wins() {
    let mut rig = Rig::new(bank_of([0, 1, 2, 3, 128].map(|number| (number, vec![tone()]))));
    let program = |rig: &mut Rig| rig.instrument.snapshot().programs[0].unwrap();
    assert_eq!(program(rig.set(|settings| settings.programs[0] = 1).midi([0xC0, 2, 0])), 2);
    assert_eq!(program(rig.set(|settings| settings.programs[1] = 3).reset()), 2);
    assert_eq!(program(rig.set(|settings| settings.programs[0] = 128)), 128);
}

#[test]
fn mono_is_legato_and_returns_to_the_key_that_is_still_down() {
    let mut rig = Rig::of([Tone { sound: spume_bank::Sound::Sample(1), ..tone() }]);
    rig.set(|settings| settings.mono = true).on(48).run(1000);
    let voice = rig.on(60).run(10).voice();
    assert_eq!((voice.key, voice.pitch), (60, 0x1000));
    assert!(voice.playhead > Some(400), "it began again");
    assert_eq!(rig.off(60).run(10).voice().pitch, 0x800);
    assert_eq!(rig.off(48).run(1000).keys().len(), 0);
}

#[test]
fn a_glide_is_even_in_pitch_and_crosses_a_key_split() {
    let halves = [Span { low: 0, high: 65 }, Span { low: 66, high: 127 }];
    for tones in [vec![tone()], halves.map(|keys| Tone { keys, ..tone() }).to_vec()] {
        let mut rig = Rig::of(tones);
        rig.set(|settings| (settings.mono, settings.glide_ms) = (true, 200.0));
        assert_eq!(rig.on(60).run(1000).voice().pitch, 0x1000);
        let halfway = cents(0x1000, rig.on(72).run(SECOND / 10).voice().pitch);
        assert!((halfway - 600.0).abs() < 20.0, "{halfway}");
        assert_eq!(rig.run(SECOND / 9).voice().pitch, 0x2000);
    }
}

#[test]
fn controllers_switch_on_mono_and_glide() {
    let mut rig = Rig::of([tone()]);
    rig.cc(126, 1).cc(65, 127).cc(5, 64).on(60).run(1000);
    assert!((0x1100..0x1F00).contains(&rig.on(72).run(SECOND / 2).voice().pitch));
    assert_eq!(rig.cc(127, 0).on(50).on(51).run(2000).voices().len(), 2);
}
