use midly::{MidiMessage, Smf, TrackEventKind};
use spume_factory::score::Score;

/// Each note-on and note-off, as sixteenth, key and velocity (0 for off).
fn notes(text: &str) -> anyhow::Result<Vec<(u32, u8, u8)>> {
    let head =
        "title = ''\ntempo = [[1, 120]]\nnames.kick = 36\n[[parts]]\nname = 'A'\nchannel = 1";
    let bytes = Score::parse(&format!("{head}\nnotes = '''{text}'''"))?.to_midi()?;
    let (mut tick, mut notes) = (0, Vec::new());
    for event in &Smf::parse(&bytes)?.tracks[1] {
        tick += event.delta.as_int();
        let TrackEventKind::Midi { message, .. } = event.kind else { continue };
        match message {
            MidiMessage::NoteOn { key, vel } => {
                notes.push((tick / 120, key.as_int(), vel.as_int()))
            }
            MidiMessage::NoteOff { key, .. } => notes.push((tick / 120, key.as_int(), 0)),
            _ => {}
        }
    }
    Ok(notes)
}

#[test]
fn chords_rests_ties_and_names_fall_where_they_are_written() {
    let played = notes("2 f c4+eb4:4 r f#2:8 | -:12 p kick:4").unwrap();
    let chord = [(16, 60, 110), (16, 63, 110), (20, 60, 0), (20, 63, 0)];
    let rest = [(24, 42, 110), (44, 42, 0), (44, 36, 62), (48, 36, 0)];
    assert_eq!(played, [chord, rest].concat());
}

#[test]
fn a_hairpin_spans_repeated_notes_and_bars() {
    let played = notes("1 p c4:16 | < c4:8*2 | c4*2 | f c4:16 | %");
    let velocities: Vec<_> = played.unwrap().iter().map(|note| note.2).filter(|&v| v > 0).collect();
    assert_eq!(velocities, [62, 62, 74, 86, 98, 110, 110]);
}

#[test]
fn a_mistake_is_named_with_its_bar() {
    for (text, message) in [
        ("1 c4:16 | c4:15", "bar 2 has 15 sixteenths"),
        ("3 h4:16", "bar 3, at h4:16: h4 is not a note"),
        ("2 c4:16\n2 c4", "bar 2 is out of order"),
        ("1 r:8 -", "no note to tie to"),
        ("1 < c4:16", "no dynamic to end on"),
        ("1 b9:16", "131 is above 127"),
    ] {
        let error = format!("{:#}", notes(text).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}
