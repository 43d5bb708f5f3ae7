//! What other threads do through the remote.

use std::sync::Arc;

use spume_bank::{Bank, Tone};
use spume_engine::{Clip, Event, Source};

use crate::rig::*;

#[test]
fn a_note_survives_a_change_of_bank_which_is_freed_once_it_ends() {
    let unchanged = Rig::of([tone()]).on(60).run(1000).render(1000);
    let mut rig = Rig::of([tone()]);
    let first = Arc::downgrade(rig.remote.bank().bank());
    rig.on(60).run(1000).remote.set_bank(Arc::new(Bank::new("Empty")));
    assert!(rig.render(1000) == unchanged);
    rig.remote.collect();
    assert!(first.upgrade().is_some());
    assert_eq!(rig.on(62).keys(), [60]);
    rig.off(60).run(5000).remote.collect();
    assert!(first.upgrade().is_none());
}

#[test]
fn only_the_latest_of_many_banks_is_kept_while_no_audio_runs() {
    let mut rig = Rig::of([tone()]);
    let banks: Vec<_> =
        (0..100).map(|number| Arc::new(bank_of([(number, vec![tone()])]))).collect();
    banks.iter().for_each(|bank| rig.remote.set_bank(bank.clone()));
    assert_eq!(banks.iter().filter(|bank| Arc::strong_count(bank) > 1).count(), 1);
    assert_eq!(rig.on(60).voice().program, 99);
}

#[test]
fn banks_are_swapped_from_another_thread_while_it_plays() {
    let mut rig = Rig::of([tone()]);
    let remote = rig.remote.clone();
    let swapper = std::thread::spawn(move || {
        for blocks in 1..500 {
            remote.set_bank(Arc::new(Bank {
                samples: vec![sine(blocks % 9 + 1, true)],
                ..bank_of([(0, vec![tone()])])
            }));
            std::thread::yield_now();
        }
    });
    while !swapper.is_finished() {
        assert!(rig.on(60).peak(101) > 0.0);
    }
    swapper.join().unwrap();
}

#[test]
fn an_audition_of_another_bank_leaves_the_parts_alone() {
    let mut rig = Rig::of([tone()]);
    let preview =
        rig.remote.prepare(Arc::new(bank_of([(200, vec![Tone { adsr: ENDLESS, ..tone() }])])));
    rig.cc(7, 0).remote.audition(&preview, 200, 60, 127);
    assert!(rig.peak(1000) > 0.5);
    let voice = rig.voice();
    assert_eq!((voice.source, voice.program), (Source::Audition, 200));
    assert_eq!(rig.instrument.snapshot().programs[0], Some(0));
    rig.remote.end_audition(Some(60));
    assert!(rig.run(SECOND / 2).instrument.is_asleep());
}

#[test]
fn notes_sent_while_no_audio_runs_do_not_stick() {
    let mut rig = Rig::of([tone()]);
    (0..128).for_each(|key| rig.remote.send(Event::NoteOn { part: 0, key, velocity: 9 }));
    (0..1000).for_each(|_| rig.remote.stop_clip());
    (0..128).for_each(|key| rig.remote.send(Event::NoteOff { part: 0, key }));
    assert!(rig.run(SECOND / 2).instrument.is_asleep());
}

#[test]
fn a_clip_plays_at_its_own_rate_and_stops() {
    let samples: Vec<f32> = (0..48_000)
        .map(|frame| 0.5 * (frame as f32 * std::f32::consts::TAU / 48.0).sin())
        .collect();
    let mut rig = Rig::of([tone()]);
    rig.remote.play_clip(Clip::new([&samples, &samples], 48_000), 127);
    let [left, _] = rig.run(1000).render(10_000);
    assert!((frequency_hz(&left, 44_100) - 1000.0).abs() < 0.1 && (peak(&left) - 0.5).abs() < 0.01);
    assert_eq!(rig.instrument.snapshot().clip_playhead, Some(11_000));
    rig.remote.stop_clip();
    assert_eq!(rig.run(256).peak(100), 0.0);
}

#[test]
fn snapshots_come_when_they_are_asked_for() {
    let mut rig = Rig::of([tone()]);
    assert!(rig.remote.snapshot().asleep);
    rig.run(64).remote.snapshot();
    let peak = rig.midi([0x93, 60, 127]).peak(1000);
    let snapshot = rig.remote.snapshot();
    assert_eq!((snapshot.peak, snapshot.part_notes[3], snapshot.asleep), ([peak; 2], 1, false));
    let voice = snapshot.voices[0].unwrap();
    assert_eq!((voice.part, voice.key, voice.level >> 8), (3, 60, 127));
    assert!((28..56).contains(&voice.playhead.unwrap()));
}
