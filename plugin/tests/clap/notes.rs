use spume_host::{Event, Note};

use crate::rig::*;

const ANY: Note = Note { channel: -1, key: -1, id: -1 };
const NOTE: Note = Note { channel: 2, key: 60, id: 7 };

#[test]
fn a_new_instance_sounds_and_a_chord_has_room() {
    assert_eq!(peak(&play(&mut instrument(), &[])), 0.0);
    let chord = [48, 52, 55, 60, 64, 67, 71, 72].map(|key| (0, on(key)));
    let level = peak(&play(&mut instrument(), &chord));
    assert!((0.05..0.999).contains(&level), "{level}");
}

#[test]
fn a_note_starts_on_its_own_frame() {
    let early = play(&mut sine_instrument(), &[(0, on(60))]);
    for frame in [1, 511, 512, 777] {
        let late = play(&mut sine_instrument(), &[(frame, on(60))]);
        assert_eq!(peak(&late[..frame]), 0.0);
        assert!(late[frame..] == early[..early.len() - frame], "at {frame}");
    }
}

#[test]
fn pitch_is_the_same_at_every_rate_and_latency_is_reported() {
    let mut plugin = sine_instrument();
    let onset = |samples: &[f32]| {
        samples.iter().position(|sample| *sample > 0.5 * peak(samples)).unwrap() as f64
    };
    let onset_s = onset(&play(&mut plugin, &[(0, on(60))])[..100]) / 44100.0;
    for rate_hz in [22050, 32000, 44100, 48000, 88200, 96000, 192000] {
        let mut processor = plugin.activate(rate_hz, 512).unwrap();
        let latency = plugin.latency_frames().unwrap();
        let left =
            processor.render(rate_hz as usize / 4, &[(0, on(60))], &[], &[512]).unwrap().remove(0);
        plugin.deactivate(processor);
        let cents = cents_above(SINE_HZ, &left[left.len() / 2..], rate_hz);
        assert!(cents.abs() < 1.0, "{cents} cents at {rate_hz}");
        assert_eq!(latency == 0, rate_hz == 44100);
        assert!(rate_hz < 48000 || latency as f64 <= 0.0012 * f64::from(rate_hz));
        let late_s =
            onset(&left[latency..][..rate_hz as usize / 441]) / f64::from(rate_hz) - onset_s;
        assert!(
            late_s.abs() <= 1.0 / f64::from(rate_hz.min(44100)),
            "{late_s} s late at {rate_hz}"
        );
    }
}

#[test]
fn bend_pedal_and_volume_arrive() {
    assert_semitones(
        &play(&mut sine_instrument(), &[(0, on(60)), (9, Event::Midi([0xE0, 127, 127]))]),
        2.0,
    );
    let held = [(0, controller(64, 127)), (0, on(60)), (100, off(60)), (10000, controller(7, 0))];
    let left = play(&mut sine_instrument(), &held);
    assert!(peak(&left[9000..10000]) > 0.01);
    assert_eq!(peak(&left[12000..]), 0.0);
}

#[test]
fn the_softest_and_the_shortest_note_sound() {
    let loud =
        play(&mut sine_instrument(), &[(5, Event::NoteOn(NOTE, 1.0)), (5, Event::NoteOff(NOTE))]);
    assert!(peak(&loud) > 0.0);
    // With one voice, a note shows that it has begun by taking the voice of a louder one.
    let mut plugin = sine_instrument();
    plugin.set("Voice Limit", "1").unwrap();
    let left = play(&mut plugin, &[(0, on(72)), (5000, Event::NoteOn(NOTE, 0.001))]);
    assert!(peak(&left[8000..]) < 0.01 * peak(&left));
}

#[test]
fn a_note_can_be_addressed_by_any_of_its_fields() {
    let ended_by = |event| {
        peak(&play(&mut sine_instrument(), &[(0, Event::NoteOn(NOTE, 1.0)), (900, event)])[15000..])
            == 0.0
    };
    for end in [Event::NoteOff, Event::Choke] {
        for note in
            [NOTE, ANY, Note { id: 7, ..ANY }, Note { key: 60, ..ANY }, Note { channel: 2, ..ANY }]
        {
            assert!(ended_by(end(note)), "{:?}", end(note));
        }
        for note in [Note { id: 8, ..ANY }, Note { key: 61, ..ANY }, Note { channel: 1, ..ANY }] {
            assert!(!ended_by(end(note)), "{:?}", end(note));
        }
    }
}

#[test]
fn a_note_has_its_own_tuning_and_volume() {
    let after = |event| play(&mut sine_instrument(), &[(0, Event::NoteOn(NOTE, 0.7)), (0, event)]);
    let [own, other] = [7, 8].map(|id| Note { id, ..ANY });
    assert_semitones(&after(Event::Tuning(own, 3.5)), 3.5);
    assert_semitones(&after(Event::Tuning(other, 3.5)), 0.0);
    let [half, whole] = [own, other].map(|note| peak(&after(Event::Volume(note, 0.5))[5000..]));
    assert!((half / whole - 0.5).abs() < 0.01, "{half} of {whole}");
}
