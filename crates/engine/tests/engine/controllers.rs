//! What MIDI's controllers do to sounding notes and to later ones.

use spume_bank::Tone;
use spume_engine::Event;
use spume_reverb::Mode;

use crate::rig::*;

fn detune(rig: &mut Rig) -> f64 {
    cents(0x1000, rig.voice().pitch).round()
}

#[test]
fn bend_has_14_bits_and_the_tones_range_and_is_remembered() {
    let mut rig = Rig::of([Tone { bend_up_semitones: 12, bend_down_semitones: 3, ..tone() }]);
    assert_eq!(detune(rig.midi([0xE0, 127, 127]).on(60)), 1200.0);
    assert_eq!(detune(rig.midi([0xE0, 0, 0])), -300.0);
    assert_eq!(detune(rig.midi([0xE0, 64, 64])), 9.0);
    assert_eq!(detune(rig.midi([0xE1, 0, 0])), 9.0);
}

#[test]
fn rpns_set_bend_range_and_tuning() {
    let mut rig = Rig::of([tone()]);
    assert_eq!(detune(rig.on(60).midi([0xE0, 127, 127]).rpn(0, 7, 50)), 750.0);
    assert_eq!(detune(rig.midi([0xE0, 0, 64]).rpn(1, 96, 0)), 50.0);
    assert_eq!(detune(rig.rpn(2, 62, 0)), -150.0);
    // Neither an NRPN nor the null RPN lets data entry through.
    assert_eq!(detune(rig.cc(99, 1).cc(98, 8).cc(6, 0).cc(101, 127).cc(100, 127).cc(6, 0)), -150.0);
    assert_eq!(detune(rig.set(|settings| settings.tuning_cents = 25.0)), -125.0);
}

#[test]
fn the_mod_wheel_gives_vibrato() {
    let mut rig = Rig::of([tone()]);
    rig.on(60).cc(1, 127);
    let detunes: Vec<f64> = (0..441).map(|_| detune(rig.run(200))).collect();
    assert_eq!(detunes.iter().copied().fold(0.0, f64::max), 50.0);
    assert_eq!(detunes.iter().copied().fold(0.0, f64::min), -50.0);
    assert_eq!(detunes.windows(2).filter(|pair| pair[0] >= 0.0 && pair[1] < 0.0).count(), 11);
    assert_eq!(detune(rig.run(1000).cc(1, 0)), 0.0);
}

#[test]
fn volume_pan_and_expression_follow_sonys_law() {
    let mut rig = Rig::of([tone()]);
    assert_eq!(rig.midi([0x90, 60, 100]).cc(7, 100).voice().volume, [6179; 2]);
    assert_eq!(rig.cc(120, 0).cc(7, 127).cc(10, 32).on(60).voice().volume, [16383, 4226]);
    assert_eq!(rig.cc(10, 64).cc(11, 64).voice().volume, [4160; 2]);
    assert_eq!(rig.set(|settings| settings.level_db = -20.0).voice().volume, [416; 2]);
}

#[test]
fn reset_all_controllers_keeps_volume_and_pan() {
    let mut rig = Rig::of([tone()]);
    rig.cc(7, 64).cc(11, 10).cc(1, 127).cc(64, 127).midi([0xE0, 0, 0]).on(50).off(50).on(60);
    let voice = rig.cc(121, 0).run(2000).voice();
    assert_eq!((voice.key, voice.pitch, voice.volume), (60, 0x1000, [4160; 2]));
}

#[test]
fn cc91_switches_the_parts_reverb() {
    let has_tail = |reverb: bool, value: Option<u8>| {
        let mut rig = Rig::of([Tone { reverb, ..tone() }]);
        rig.set(|settings| settings.reverb.mode = Mode::Hall);
        value.into_iter().for_each(|value| _ = rig.cc(91, value));
        rig.on(48).run(4000).off(48).run(4000).peak(4000) > 0.0
    };
    assert_eq!(
        [None, Some(0), Some(40), Some(127)].map(|value| has_tail(true, value)),
        [true, false, true, true]
    );
    assert_eq!(
        [None, Some(0), Some(40), Some(127)].map(|value| has_tail(false, value)),
        [false, false, false, true]
    );
}

#[test]
fn one_note_is_tuned_and_scaled_alone() {
    let mut rig = Rig::of([tone()]);
    rig.on(60).on(48).send(Event::NoteTuning { part: 0, key: 60, semitones: 12.0 });
    let voices = rig.send(Event::NoteGain { part: 0, key: 48, gain: 0.25 }).voices();
    assert_eq!((voices[0].pitch, voices[0].volume), (0x2000, [16383; 2]));
    assert_eq!((voices[1].pitch, voices[1].volume), (0x800, [4096; 2]));
}

#[test]
fn envelope_offsets_reach_sounding_notes_and_never_freeze_them() {
    let mut rig = Rig::of([tone()]);
    rig.on(60).set(|settings| {
        settings.envelope =
            spume_engine::EnvelopeOffsets { attack: 40, decay: -3, sustain: -8, release: 100 };
    });
    let adsr = rig.voice().adsr;
    assert_eq!(
        [adsr.attack().rate, adsr.decay_rate(), adsr.sustain_level(), adsr.release().rate],
        [40, 12, 7, 30]
    );
}

#[test]
fn the_host_takes_the_reverb_back_from_an_nrpn() {
    let mut rig = Rig::of([tone()]);
    rig.cc(99, 0x53).cc(98, 16).cc(6, 7);
    assert!(rig.instrument.snapshot().reverb_is_overridden);
    rig.set(|settings| settings.reverb.mode = Mode::Room);
    assert!(!rig.instrument.snapshot().reverb_is_overridden);
}
