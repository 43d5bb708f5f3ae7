//! Uses what a reader accepted: loads it, plays it briefly, exports it and reads the export.
//!
//! A `choice`, which is the input's length, picks one of several ways, so that each run is short.

use std::sync::Arc;

use spume_bank::export::{self, Format};
use spume_bank::{Bank, Content, ErrorKind, Item, Song, Summary};
use spume_engine::{Event, Instrument, PreparedBank};
use spume_import::{Looping, Options, Original, Progress};
use spume_library::{Entry, Library};

const MOST_ENTRIES: usize = 4;
/// Encoding more would take nearly all of a fuzzer's time.
const MOST_ENCODED_FRAMES: usize = 20_000;
const PLAYED_FRAMES: usize = 128;

/// Whether anything in it could be loaded.
pub fn library(library: &Library, choice: usize) -> bool {
    let entries = &library.entries;
    assert!(library.main_song.is_none_or(|song| entries[song].is_song()));
    assert!(entries.iter().filter_map(|entry| entry.bank).all(|bank| entries[bank].is_bank()));
    let some = entries.iter().step_by(entries.len().div_ceil(MOST_ENTRIES));
    some.filter(|found| entry(found, choice)).count() > 0
}

fn entry(entry: &Entry, choice: usize) -> bool {
    let is_imported = entry.format == spume_library::Format::Imported;
    let frames = match entry.summary {
        Summary::Sample { frames, .. } | Summary::Stream { frames, .. } => frames,
        Summary::Bank { bytes, .. } => 2 * bytes,
        Summary::Song { .. } => 0,
    };
    if is_imported && frames > MOST_ENCODED_FRAMES {
        return true;
    }
    let (options, progress) = (options(choice / 8), Progress::default());
    let loaded = if is_imported && (choice / 4).is_multiple_of(2) {
        let loaded = entry.load_bank(&options, &progress);
        loaded.map(|loaded| Item::new(&entry.name, Content::Bank(loaded.value)))
    } else {
        entry.load(&options, &progress).map(|loaded| loaded.value)
    };
    loaded.map(|loaded| item(&loaded, choice)).is_ok()
}

fn options(choice: usize) -> Options {
    let usual = Options::default();
    match choice % 6 {
        0 => Options { looping: Looping::Find, trim_silence: true, ..usual },
        1 => Options { looping: Looping::Whole, normalise: true, emphasis: 1.0, ..usual },
        2 => Options { fit_bytes: Some(8192), pair: Some(true), ..usual },
        _ => usual,
    }
}

pub fn item(item: &Item, choice: usize) {
    use Format::{Midi, Sfz, Spume, Vab, Vag, VhVb, Wav};
    assert!(!item.summary().to_string().is_empty());
    let format = match &item.content {
        Content::Sample(_) => [Wav, Vag, Vab, Spume][choice % 4],
        Content::Stream(_) => [Wav, Spume][choice % 2],
        Content::Bank(_) => [Vab, VhVb, Sfz, Spume][choice % 4],
        Content::Song(_) => Midi,
    };
    export(item, format);
    match &item.content {
        Content::Song(song) => play_song(song),
        _ => match item.clone().into_bank() {
            Ok(bank) => play_bank(bank),
            Err(refusal) => assert_eq!(refusal.kind(), ErrorKind::OverLimit, "{refusal}"),
        },
    }
}

fn export(item: &Item, format: Format) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a").with_extension(format.extensions()[0]);
    if export::export(item, &path).is_ok() && matches!(format, Format::Spume | Format::Midi) {
        spume_bank::read_file(&path).expect("Spume reads what it wrote");
    }
}

/// Encodes a stored sample again, as the editor does.
pub fn edit(bank: &Bank) {
    let Ok(original) = Original::of(bank, 0) else { return };
    let (audio, settings) = (original.audio(), original.settings());
    let stretch = settings.rate_hz.map_or(1, |rate_hz| rate_hz.div_ceil(audio.rate_hz) as usize);
    if audio.frames() * stretch <= MOST_ENCODED_FRAMES {
        let root = original.detect_root(&settings);
        if let Ok((edited, _)) = original.reencode(bank, 0, &settings, root, &Progress::default()) {
            edited.validate().unwrap();
        }
    }
}

fn play_bank(bank: Bank) {
    bank.validate().unwrap();
    let bank = Arc::new(bank);
    let (mut instrument, _remote) = Instrument::new(PreparedBank::new(bank.clone()));
    for (part, (&number, program)) in (0..4).zip(&bank.programs) {
        instrument.handle(Event::Program { part, program: number });
        for tone in program.tones.iter().take(3) {
            for key in [tone.keys.low, tone.keys.high] {
                instrument.handle(Event::NoteOn { part, key, velocity: tone.velocities.high });
            }
        }
        instrument.handle(Event::Bend { part, value: u16::from(part) * 5461 });
    }
    play(&mut instrument);
}

fn play_song(song: &Song) {
    // All on the first frames, so that a short run meets every message.
    let mut hurried = Song { end_tick: 0, ..song.clone() };
    hurried.events.iter_mut().for_each(|event| event.tick = 0);
    let bank = PreparedBank::factory();
    let (mut instrument, remote) = Instrument::new(bank.clone());
    for song in [song.clone(), hurried] {
        remote.play_song(Arc::new(song), &bank, 2);
        play(&mut instrument);
    }
}

fn play(instrument: &mut Instrument) {
    let mut out = [[0.0; PLAYED_FRAMES]; 2];
    instrument.process(out.each_mut().map(|side| &mut side[..]));
    assert_finite(out.as_flattened());
}

pub fn assert_finite(samples: &[f32]) {
    assert!(samples.iter().all(|sample| sample.is_finite()));
}
