use std::sync::Arc;

use spume_bank::song::midi;
use spume_engine::{Instrument, PreparedBank};
use spume_factory::preset;
use spume_factory::score::Score;

use crate::player::RATE;

fn committed() -> Vec<u8> {
    std::fs::read(preset("demo.mid")).unwrap()
}

#[test]
fn the_committed_song_is_what_the_score_gives() {
    let built = Score::read(&preset("demo.toml")).unwrap().to_midi().unwrap();
    assert!(built == committed(), "run `cargo xtask factory`");
}

#[test]
fn it_plays_for_about_a_minute_with_no_stolen_voice_and_no_clipping() {
    let song = midi::read(&committed()).unwrap();
    let seconds = song.seconds();
    assert!((55.0..75.0).contains(&seconds), "{seconds}");

    let bank = PreparedBank::factory();
    let (mut instrument, remote) = Instrument::new(bank.clone());
    remote.play_song(Arc::new(song), &bank, 1);
    let [mut left, mut right] = [[0.0; RATE / 100]; 2];
    let (mut peak, mut most_voices) = (0.0, 0);
    for _ in 0..(seconds * 100.0) as usize {
        instrument.process([&mut left, &mut right]);
        let snapshot = instrument.snapshot();
        peak = snapshot.peak.into_iter().fold(peak, f32::max);
        most_voices = most_voices.max(snapshot.voices.iter().flatten().count());
    }
    let end = instrument.snapshot();
    println!("{seconds:.1} s, peak {:.1} dB, {most_voices} voices", 20.0 * peak.log10());
    assert_eq!((end.stolen_notes, end.clips, end.notes_above_limit), (0, 0, 0));
    assert!(peak > 0.3, "it is too quiet: {peak}");
}
