//! Songs in the instrument: Sony's rules, and a SEQ beside its MIDI conversion.

use spume_bank::song::{self, midi};
use spume_bank::{Bank, Tone};
use spume_engine::Source;
use spume_reverb::Mode;

use crate::rig::*;

/// With two kits, which a SEQ never plays, and programs that are not at full volume.
fn bank() -> Bank {
    let tones = |number: u8| {
        vec![Tone { bend_up_semitones: 12, reverb: number != 1, volume: 60 + number / 2, ..tone() }]
    };
    let mut bank = bank_of([0, 1, 2, 9, 128, 137].map(|number| (number, tones(number))));
    bank.programs.values_mut().for_each(|program| program.volume = 80);
    bank
}

#[test]
fn channel_n_starts_on_program_n_and_an_empty_program_is_silent() {
    let mut rig = Rig::new(bank());
    rig.play_seq(&[(0, &[0x92, 60, 9]), (0, &[0x99, 60, 9]), (0, &[0x95, 60, 9])]);
    assert_eq!(rig.run(1).voices().iter().map(|voice| voice.program).collect::<Vec<_>>(), [2, 9]);
}

#[test]
fn a_song_has_parts_of_its_own_and_can_be_stopped() {
    let mut rig = Rig::of([Tone { adsr: ENDLESS, ..tone() }]);
    rig.on(60).play_seq(&[(0, &[0xB0, 7, 64]), (0, &[0x90, 60, 127]), (100, &[0x90, 60, 0])]);
    let volumes: Vec<_> =
        rig.run(TICK).voices().iter().map(|voice| (voice.source, voice.volume[0])).collect();
    assert_eq!(volumes, [(Source::Live, 16383), (Source::Song, 4160)]);
    assert_eq!(rig.instrument.snapshot().song.unwrap().seconds, 0.01);
    rig.remote.stop_song();
    assert_eq!(rig.run(SECOND / 4).voice().source, Source::Live);
    assert!(!rig.instrument.is_playing_song());
}

#[test]
fn the_end_of_a_song_ends_its_notes() {
    let mut rig = Rig::of([Tone { adsr: ENDLESS, ..tone() }]);
    assert!(rig.play_seq(&[(0, &[0x90, 60, 127])]).peak(TICK) > 0.5);
    assert!(rig.run(SECOND / 2).instrument.is_asleep());
}

#[test]
fn notes_fall_on_their_frames_across_a_change_of_tempo() {
    let mut rig = Rig::of([tone()]);
    rig.play_seq(&[(10, &[0xFF, 0x51, 0x1E, 0x84, 0x80]), (10, &[0x90, 60, 127])]);
    let own_delay = onset(&Rig::of([tone()]).on(60).render(100)[0]);
    assert_eq!(onset(&rig.render(31 * TICK)[0]), 30 * TICK + own_delay);
}

#[test]
fn sonys_controllers_write_into_the_program_and_a_bend_is_forgotten() {
    let mut rig = Rig::new(bank());
    rig.play_seq(&[
        (0, &[0xC1, 0]),
        (0, &[0x91, 60, 127]),
        (0, &[0xE1, 0, 127]),
        (0, &[0x91, 60, 127]),
        (1, &[0xB0, 11, 127]),
        (0, &[0xB0, 64, 127]),
        (0, &[0x91, 60, 0]),
        (9, &[0x92, 60, 127]),
    ]);
    let before = rig.run(1).voices();
    assert_eq!([before[0].pitch, before[1].pitch], [0x2000, 0x1000]);
    let after = rig.run(TICK).voices();
    assert!(after[0].volume[0] > 2 * before[0].volume[0] && !after[0].held);
    assert_eq!(rig.run(9 * TICK).voice().adsr.release().rate, tone().adsr.release().rate + 2);
    // The next song has the bank as it was.
    assert_eq!(
        rig.run(SECOND).play_seq(&[(0, &[0x90, 60, 127])]).run(1).voice().volume,
        before[0].volume
    );
}

const DELAY_OF_64: [(u8, &[u8]); 9] = [
    (0, &[0xB0, 99, 16]),
    (0, &[98, 15]),
    (0, &[6, 8]),
    (0, &[99, 16]),
    (0, &[98, 19]),
    (0, &[6, 64]),
    (0, &[91, 127]),
    (0, &[0x90, 60, 127]),
    (2, &[60, 0]),
];

#[test]
fn a_seq_sets_the_reverb_unless_its_mode_is_kept() {
    let mut rig = Rig::of([tone()]);
    let [left, _] = rig.play_seq(&DELAY_OF_64).run(SECOND / 10).render(SECOND / 2);
    let seconds = 0.1 + onset(&left) as f32 / SECOND as f32;
    assert!((seconds - spume_reverb::Echo::delay_seconds(64)).abs() < 0.005, "{seconds}");
    assert!(!rig.run(10 * SECOND).instrument.snapshot().reverb_is_overridden);
    rig.set(|settings| settings.keeps_reverb_mode = true);
    assert_eq!(rig.play_seq(&DELAY_OF_64).run(SECOND / 10).peak(SECOND / 2), 0.0);
}

#[test]
fn a_converted_seq_plays_the_same_samples() {
    let mut events = DELAY_OF_64.to_vec();
    events.extend::<[(u8, &[u8]); _]>([
        (5, &[0x99, 50, 100]),
        (2, &[0xB9, 11, 120]),
        (2, &[0x99, 50, 0]),
        (1, &[0xB2, 99, 20]),
        (0, &[6, 127]),
        (4, &[0xC2, 9]),
        (0, &[0x92, 55, 90]),
        (2, &[0xB1, 64, 127]),
        (1, &[0x91, 48, 90]),
        (1, &[0xB1, 10, 20]),
        (1, &[0xE2, 0, 127]),
        (1, &[0x91, 48, 0]),
        (1, &[0x92, 55, 0]),
        (9, &[0xC2, 2]),
        (0, &[0x92, 55, 90]),
        (1, &[0xB2, 101, 0]),
        (0, &[100, 0]),
        (0, &[6, 5]),
        (1, &[0xE2, 0, 127]),
        (1, &[0xB1, 64, 0]),
        (1, &[0x92, 55, 0]),
        (9, &[0xB2, 99, 30]),
    ]);
    let original = song::seq::read(&seq(&events)).unwrap().remove(0);
    let converted = midi::read(&original.to_midi().unwrap().0).unwrap();
    let render = |song| {
        let mut rig = Rig::new(bank());
        rig.set(|settings| settings.reverb.mode = Mode::Hall).play(song, 3).render(2 * SECOND)
    };
    let expected = render(&original);
    assert!(peak(&expected[0][SECOND..]) > 0.01);
    assert!(render(&converted) == expected);
}
