//! What a tone can do beyond a VAB's.

use std::sync::Arc;

use spume_bank::{Bank, Modulator, Sound, Span, Stream, Sweep, Tone, Tuning};
use spume_reverb::Mode;
use spume_spu::{Adsr, Slope};

use crate::rig::*;

#[test]
fn noise_follows_its_clock() {
    let changes = |clock| {
        let [left, _] =
            Rig::of([Tone::new(Sound::Noise { clock: Some(clock) }, UNITY)]).on(60).render(SECOND);
        left.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64
    };
    assert!((changes(48) / changes(44) - 2.0).abs() < 0.05);
}

fn modulated() -> Tone {
    // Six octaves down, which is 24.6 Hz.
    let tuning = Tuning { centre: 132, shift: 0 };
    Tone {
        modulator: Some(Modulator { sample: 0, tuning, follows_key: false, adsr: Adsr::GATE }),
        ..tone()
    }
}

#[test]
fn a_modulator_is_silent_and_moves_the_pitch() {
    let mut rig = Rig::of([modulated()]);
    let [left, _] = rig.on(72).run(4000).render(4000);
    let pitches: Vec<f64> =
        left.chunks(200).map(|chunk| frequency_hz(chunk, 44_100) / (2.0 * SINE_HZ)).collect();
    assert!(
        pitches.iter().any(|&ratio| ratio > 1.5) && pitches.iter().any(|&ratio| ratio < 0.5),
        "{pitches:?}"
    );
    let voices = rig.voices();
    assert_eq!((voices[0].is_modulator, voices[0].volume, voices[0].pitch), (true, [0; 2], 0x40));
    assert_eq!(rig.off(72).run(3000).keys().len(), 0);
}

#[test]
fn a_modulated_pair_takes_neighbours_and_is_stolen_whole() {
    let mut rig = Rig::new(bank_of([(0, vec![tone()]), (1, vec![modulated()])]));
    rig.set(|settings| (settings.voice_limit, settings.programs[1]) = (4, 1));
    assert_eq!(rig.on(1).on(2).off(1).run(3000).midi([0x91, 60, 100]).keys(), [2, 60, 60]);
    assert_eq!(rig.on(3).on(4).run(300).on(5).keys(), [3, 4, 5]);
    assert_eq!(
        rig.set(|settings| settings.voice_limit = 1).cc(120, 0).midi([0x91, 60, 100]).keys(),
        [60]
    );
}

#[test]
fn sweeps_cross_between_nothing_and_the_notes_volume_in_one_time_at_any_level() {
    // At full volume this rate falls in 16,384 frames, and rises in 18,725.
    let sweep = |falling| Some(Sweep { falling, exponential: false, rate: 52 });
    for level_db in [0.0, -15.0, -30.0] {
        let mut rig = Rig::of([Tone { sweeps: [sweep(true), sweep(false)], ..tone() }]);
        rig.set(|settings| settings.level_db = level_db);
        let [full, nothing] = rig.on(60).voice().volume;
        assert_eq!(nothing, 0);
        for (side, share) in rig.run(8192).voice().volume.into_iter().zip([0.5, 0.4375]) {
            assert!((f32::from(side) / f32::from(full) - share).abs() < 0.06, "{side} of {full}");
        }
        assert_eq!(rig.run(SECOND / 2).voice().volume, [0, full]);
        assert_eq!(rig.cc(7, 64).voice().volume[0], 0);
    }
}

#[test]
fn a_fast_sweep_never_passes_the_notes_volume() {
    for rate in [0, 10, 25, 44] {
        let sweep = Some(Sweep { falling: false, exponential: false, rate });
        let peak = |sweeps| {
            Rig::with_defaults(bank_of([(0, vec![Tone { sweeps, reverb: false, ..tone() }])]))
                .on(60)
                .peak(SECOND / 4)
        };
        assert_eq!(peak([sweep; 2]), peak([None; 2]));
    }
}

#[test]
fn a_choke_group_cuts_its_parts_earlier_notes() {
    let hat =
        Tone { choke_group: Some(1), adsr: ENDLESS, keys: Span { low: 42, high: 46 }, ..tone() };
    let mut rig = Rig::of([hat, hat, Tone { keys: Span { low: 60, high: 60 }, ..tone() }]);
    rig.on(46).on(60).midi([0x91, 46, 100]).run(500);
    assert_eq!(rig.on(42).run(200).keys(), [60, 46, 46, 42, 42]);
}

/// A third of a second of a mono square wave.
pub fn with_stream(mut bank: Bank) -> Bank {
    let group = |level: u8| [[2; 16].as_slice(), &[level; 112]].concat();
    let sound_groups = [group(0x77), group(0x99)].concat().repeat(27);
    bank.streams.push(Arc::new(Stream { sound_groups, ..Stream::new("Square", 0) }));
    bank
}

#[test]
fn a_stream_plays_through_the_cd_input_and_takes_no_voice() {
    let bank = with_stream(bank_of([(0, vec![Tone::new(Sound::Stream(0), UNITY)])]));
    let mut expected = [[0; 2000]; 2];
    spume_bank::xa::Player::new()
        .render(&bank.streams[0], expected.each_mut().map(|side| &mut side[..]));
    let mut rig = Rig::new(bank);
    let [left, _] = rig.on(30).render(2000);
    assert!(peak(&left) > 0.1);
    assert!(
        left.iter()
            .zip(expected[0])
            .all(|(heard, sample)| (heard * 32768.0 - f32::from(sample)).abs() <= 3.0)
    );
    assert!(rig.voices().is_empty() && rig.instrument.snapshot().stream.is_some());
    assert!(rig.cc(10, 0).render(100)[1].iter().all(|&sample| sample == 0.0));
    assert_eq!(rig.off(30).run(300).peak(100), 0.0);
    rig.set(|settings| settings.reverb.mode = Mode::Hall);
    assert!(rig.run(SECOND).on(30).run(SECOND / 2).peak(1000) > 0.0, "no reverb");
}

#[test]
fn a_stream_whose_release_never_moves_plays_to_its_end() {
    let adsr = Adsr::GATE.with_release(Slope { rate: 31, exponential: false });
    let mut rig = Rig::new(with_stream(bank_of([(
        0,
        vec![Tone { adsr, ..Tone::new(Sound::Stream(0), UNITY) }],
    )])));
    assert!(rig.on(60).off(60).run(SECOND / 4).peak(500) > 0.1);
    assert!(rig.run(SECOND / 4).instrument.is_asleep());
    assert_eq!(rig.on(60).cc(123, 0).run(1000).peak(500), 0.0);
}
