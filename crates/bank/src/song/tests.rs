use proptest::prelude::*;

use super::*;
use crate::ErrorKind;

/// 100 ticks a quarter, and a quarter a second.
const SONG_HEADER: &[u8] = b"\0\x64\x0F\x42\x40\x04\x02";
const END: &[u8] = &[0, 0xFF, 0x2F, 0];
const NOTE: &[u8] = &[0, 0x90, 60, 100, 100, 60, 0];

fn seq_bytes(events: &[&[u8]]) -> Vec<u8> {
    [b"pQES\0\0\0\x01", SONG_HEADER, &events.concat(), END].concat()
}

fn sep_bytes(first_id: u8, songs: &[&[u8]]) -> Vec<u8> {
    let mut bytes = b"pQES\0\0".to_vec();
    for (id, events) in (first_id..).zip(songs) {
        let length = (events.len() + END.len()) as u32;
        bytes.extend([&[0, id], SONG_HEADER, &length.to_be_bytes(), events, END].concat());
    }
    bytes
}

fn midi_bytes(format: u8, division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let mut bytes =
        [b"MThd\0\0\0\x06", &[0, format, 0, tracks.len() as u8][..], &division].concat();
    for track in tracks {
        bytes.extend(
            [b"MTrk", &((track.len() + END.len()) as u32).to_be_bytes(), *track, END].concat(),
        );
    }
    bytes
}

fn seq_song(events: &[&[u8]]) -> Song {
    seq::read(&seq_bytes(events)).unwrap().remove(0)
}

/// In hundredths of a second.
fn note_times(song: &Song, loops: u32) -> Vec<u64> {
    let (mut cursor, mut times) = (Cursor::new(loops), Vec::new());
    while let Some(message) = cursor.next(song) {
        if let Message::NoteOn { .. } = message {
            times.push(cursor.frame(song, 100));
        }
    }
    times
}

#[test]
fn a_seq_has_either_magic_and_ends_at_its_first_end_marker() {
    let plain = seq_bytes(&[NOTE]);
    let other = [b"SEQp", &plain[4..], END, b"more"].concat();
    assert_eq!(seq::parse(&other).unwrap(), (seq::read(&plain).unwrap(), plain.len()));
}

#[test]
fn running_status_takes_in_tempo_and_the_end() {
    let events: &[u8] = &[0, 0xFF, 0x51, 0x07, 0xA1, 0x20, 100, 0x51, 0x1E, 0x84, 0x80, 100, 0x2F];
    assert_eq!(seq_song(&[NOTE, events]).seconds(), 1.0 + 0.5 + 2.0);
}

#[test]
fn a_run_of_zeros_is_not_the_end_of_a_seq() {
    let song = seq_song(&[NOTE, &[0; 30], &[0, 0xC0, 0], &[0; 16], NOTE]);
    assert_eq!((song.notes(), song.seconds()), (2, 2.0));
}

#[test]
fn a_sep_gives_each_song() {
    for first_id in [0, 1] {
        let bytes = sep_bytes(first_id, &[NOTE, &NOTE.repeat(2)]);
        let notes = |songs: Vec<Song>| songs.iter().map(Song::notes).collect::<Vec<_>>();
        assert_eq!(notes(seq::read(&[&bytes[..], &[0; 99]].concat()).unwrap()), [1, 2]);
        let (songs, used) =
            seq::parse(&[&bytes[..], b"something else that follows"].concat()).unwrap();
        assert_eq!((notes(songs), used), (vec![1, 2], bytes.len()));
        assert!(seq::read(&bytes[..bytes.len() - 5]).unwrap_err().cause().contains("song 1"));
    }
}

#[test]
fn a_cut_off_song_is_refused() {
    let bytes = seq_bytes(&[NOTE]);
    (4..bytes.len() - 1)
        .for_each(|end| assert!(seq::read(&bytes[..end]).unwrap_err().cause().contains("cut off")));
    let bytes = midi_bytes(1, [0, 100], &[NOTE]);
    (4..bytes.len()).for_each(|end| {
        assert_eq!(midi::read(&bytes[..end]).unwrap_err().kind(), ErrorKind::Malformed)
    });
}

#[test]
fn loops_count_and_wait_as_sonys_do() {
    let looped = |controller: u8, count: u8| {
        seq_song(&[
            &[0, 0xB0, 99, 20, 7, controller, count],
            NOTE,
            &[0, 0xB0, 99, 30, 20, 7, 99],
            NOTE,
        ])
    };
    assert_eq!(note_times(&looped(6, 3), 1), [7, 127, 247, 367]);
    assert_eq!(note_times(&looped(98, 2), 1), [7, 127, 247]);
    assert_eq!(note_times(&looped(6, 127), 3), [7, 107, 207, 327]);
    assert_eq!(note_times(&looped(6, 0), 2), [7, 127, 234, 354]);
    assert_eq!(looped(6, 3).seconds(), 2.27);
    for (count, loops) in [(3, 1), (3, 2), (127, 1), (127, 4)] {
        let converted = midi::read(&looped(6, count).to_midi().unwrap().0).unwrap();
        assert_eq!(note_times(&converted, loops), note_times(&looped(6, count), loops));
    }
}

#[test]
fn a_loop_of_no_length_does_not_repeat_and_a_long_one_is_over_the_limit() {
    assert_eq!(
        seq_song(&[&[0, 0xB0, 99, 20, 0, 6, 127, 0, 99, 30]]).seconds_with_loops(u32::MAX),
        Some(0.0)
    );
    assert_eq!(seq_song(&[NOTE]).seconds_with_loops(u32::MAX), None);
    let long = seq_bytes(&[&[0xFF, 0xFF, 0xFF, 0x7F, 0xC0, 0]]);
    assert_eq!(seq::read(&long).unwrap_err().kind(), ErrorKind::OverLimit);
    let long_when_written_out = seq_song(&[&[0, 0xB0, 99, 20, 0, 6, 100, 0x82, 0x80, 0, 99, 30]]);
    assert_eq!(long_when_written_out.to_midi().unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn the_conversion_has_a_track_a_channel_and_names_what_it_loses() {
    let (bytes, notes) =
        seq_song(&[NOTE, &[0, 0x93, 60, 1, 0, 0xB5, 7, 1, 0, 0, 0]]).to_midi().unwrap();
    assert_eq!((midly::Smf::parse(&bytes).unwrap().tracks.len(), notes), (3, vec![]));
    assert_eq!(midi::read(&bytes).unwrap().programs(), [0, 3]);
    let notes =
        seq_song(&[NOTE, &[0, 0xB0, 99, 0, 0, 98, 4, 0, 6, 9, 0, 0, 1]]).to_midi().unwrap().1;
    assert!(notes.len() == 2 && notes[0].contains("envelope") && notes[1].contains("another VAB"));
}

#[test]
fn midi_formats_and_time_code_keep_time() {
    let tempo: &[u8] = &[50, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40];
    let times = |format, division, tracks: &[&[u8]]| {
        note_times(&midi::read(&midi_bytes(format, division, tracks)).unwrap(), 1)
    };
    assert_eq!(times(1, [0, 100], &[&NOTE.repeat(2), tempo]), [0, 75]);
    assert_eq!(times(2, [0, 100], &[NOTE, NOTE]), [0, 50]);
    assert_eq!(times(1, [-25i8 as u8, 40], &[&NOTE.repeat(2), tempo]), [0, 10]);
}

#[test]
fn midi_files_as_programs_really_save_them() {
    let clean = midi_bytes(0, [0, 100], &[NOTE]);
    let size = |extra: usize| ((clean.len() + extra) as u32).to_le_bytes();
    let variants = [
        [b"RIFF", &size(12)[..], b"RMIDdata", &size(0), &clean].concat(),
        [&clean[..], &[0x1A; 40]].concat(),
        [&clean[..14], b"XFIH\0\0\0\x02ab", &clean[14..]].concat(),
        [&clean[..11], &[5], &clean[12..]].concat(),
        [&clean[..11], &[5], &clean[12..], &[0x1A; 40]].concat(),
        [&clean[..20], &[9], &clean[21..]].concat(),
        // Running status carried past a text.
        midi_bytes(0, [0, 100], &[&[0, 0x90, 60, 100, 0, 0xFF, 1, 1, b'x', 100, 60, 0]]),
        // A key signature of the wrong length, and a tempo of zero.
        midi_bytes(
            0,
            [0, 100],
            &[&[&[0, 0xFF, 0x59, 1, 0, 0, 0xFF, 0x51, 3, 0, 0, 0], NOTE].concat()],
        ),
    ];
    for (number, bytes) in variants.iter().enumerate() {
        assert!(midi::detect(bytes));
        assert_eq!(midi::read(bytes), midi::read(&clean), "variant {number}");
    }
}

#[test]
fn markers_make_a_loop_whose_last_notes_end_inside_it() {
    let markers = [b"\x64\xFF\x06\x0ALoop Start", &b"\x64\xFF\x06\x07loopEnd"[..]].concat();
    let song = midi::read(&midi_bytes(1, [0, 100], &[&markers, &NOTE.repeat(2)])).unwrap();
    assert_eq!(note_times(&song, 3), [0, 50, 100, 150]);
    let end =
        song.events.iter().position(|event| event.message == Message::LoopEnd { plays: None });
    assert_eq!(song.events[end.unwrap() - 1].message, Message::NoteOff { channel: 0, key: 60 });
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_events_are_read_or_refused_and_convert_to_as_many_notes(
        events in prop::collection::vec(
            (0..3u8, prop::sample::select(&[0x90, 0xB0, 0xB1, 0xE0][..]), prop_oneof![98..102u8, 6..12u8, 0..128u8], 0..32u8),
            0..60,
        ),
        junk in prop::collection::vec(any::<u8>(), 0..40),
    ) {
        let events: Vec<u8> = events.into_iter().flat_map(<[u8; 4]>::from).collect();
        let song = seq_song(&[&events]);
        prop_assert_eq!(midi::read(&song.to_midi().unwrap().0).unwrap().notes(), note_times(&song, 1).len());
        let _ = seq::read(&seq_bytes(&[&events, &junk]));
        let _ = midi::read(&midi_bytes(1, [0, 100], &[&events, &junk]));
        let _ = midi::read(&[midi::MAGIC, &b"\0\0\0\x06"[..], &junk].concat());
    }
}
