//! A folder of recordings as a drum kit or a multisample. Each folder inside it gives another
//! program.

mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spume_bank::{FIRST_KIT, InFile, MAX_SAMPLES, Root, Span, file};

use crate::batch::Batch;
use crate::draft::{Draft, Zone};
use crate::envelope::Times;
use crate::files::is_hidden;
use crate::instruments::TOP_KEY;
use crate::source::guess_root;
use crate::{Error, Options, Progress, is_audio_name};
use names::Name;

/// Where drums with no General MIDI key of their own begin.
const FIRST_DRUM_KEY: u8 = 36;
/// Closed, pedal and open, which cut one another off.
const HI_HAT_KEYS: [u8; 3] = [42, 44, 46];
/// A longer drum stops with its key.
const MAX_ONE_SHOT_S: usize = 15;

struct Entry {
    source: usize,
    name: Name,
    stated_key: Option<f64>,
    detected_key: Option<f64>,
    peak: f32,
}

pub fn draft(path: &Path, options: &Options, progress: &Progress) -> Result<Draft, Error> {
    let name_of = |folder: &Path| {
        let whole = folder.canonicalize().unwrap_or_else(|_| folder.into());
        whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    let mut draft = Draft::new(&name_of(path));
    let batch = Batch::new(options, progress);
    let inner = listing(path)?.into_iter().filter(|inner| inner.is_dir() && !is_hidden(inner));
    let (mut melodic, mut kits) = (0..FIRST_KIT, FIRST_KIT..=u8::MAX);
    for folder in std::iter::once(path.to_owned()).chain(inner) {
        let Ok(mut paths) = listing(&folder) else {
            draft.notes.about("left out, as the folder cannot be read", &name_of(&folder));
            continue;
        };
        paths.retain(|path| is_audio_name(path) && path.is_file());
        if draft.sources.len() + paths.len() > MAX_SAMPLES {
            return Err(Error::TooLarge(format!(
                "it has over {MAX_SAMPLES} recordings, which is all that a bank holds"
            )));
        }
        let entries = read(&paths, &batch, &mut draft)?;
        if entries.is_empty() {
            continue;
        }
        let (number, zones) = match roots(&entries) {
            Some(roots) => (melodic.next(), multisample(&entries, &roots, &mut draft)),
            None => (kits.next(), kit(&entries, &mut draft)),
        };
        match number {
            Some(number) => draft.add_program(number, &name_of(&folder), zones),
            None => draft.notes.about(
                "left out, as a bank has 128 melodic programs and 128 kits",
                &name_of(&folder),
            ),
        }
    }
    if draft.zones.is_empty() {
        let why = draft.notes.lines().first().map(|note| format!(" ({note})")).unwrap_or_default();
        return Err(Error::Empty(format!(
            "it holds no WAV, AIFF, FLAC, Ogg or MP3 file that can be read{why}"
        )));
    }
    draft.drop_unplayed_sources();
    Ok(draft)
}

/// In the order in which a person would sort them.
fn listing(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(folder).in_file(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| (names::words(&file::stem(path)), path.clone()));
    Ok(paths)
}

fn read(paths: &[PathBuf], batch: &Batch, draft: &mut Draft) -> Result<Vec<Entry>, Error> {
    let read = batch.read(paths, &mut draft.notes, |index, audio, notes| {
        let audio = Arc::new(audio);
        let source = batch.source(&paths[index], audio.clone(), |audio| audio, notes)?;
        let detected_key = guess_root(&audio, &source.settings).map(|root| root.key);
        let entry = Entry {
            source: 0,
            name: Name::new(&source.name),
            stated_key: audio.root_key,
            detected_key,
            peak: audio.peak(),
        };
        Ok((source, entry))
    })?;
    let add = |(source, entry)| {
        draft.sources.push(source);
        Entry { source: draft.sources.len() - 1, ..entry }
    };
    Ok(read.into_iter().flatten().map(add).collect())
}

/// The root of each entry, if they make a multisample.
fn roots(entries: &[Entry]) -> Option<Vec<Option<Root>>> {
    let most = |count: usize| 4 * count >= 3 * entries.len();
    let distinct = |keys: &mut dyn Iterator<Item = f64>| {
        keys.map(|key| key.round() as i32).collect::<BTreeSet<_>>().len()
    };
    // Many programs write one root into every file.
    let trust_stated = entries.len() == 1
        || distinct(&mut entries.iter().filter_map(|entry| entry.stated_key)) > 1;
    // Some makers call middle C C3, and some C5. The sound tells which.
    let mut octaves: Vec<i32> = (entries.iter())
        .filter_map(|entry| Some((entry.detected_key? - f64::from(entry.name.key?)) / 12.0))
        .filter(|octaves| (octaves - octaves.round()).abs() < 0.06 && octaves.abs() < 2.5)
        .map(|octaves| octaves.round() as i32)
        .collect();
    octaves.sort_unstable();
    let octaves = octaves.get(octaves.len() / 2).copied().unwrap_or(0);
    let named = entries.iter().filter(|entry| entry.name.key.is_some()).count();

    let root = |entry: &Entry| {
        let by_name =
            entry.name.key.filter(|_| most(named)).map(|key| f64::from(key + 12 * octaves));
        let known = entry
            .stated_key
            .filter(|_| trust_stated)
            .or(by_name)
            .map(|key| Root { key, guessed: false });
        known
            .or(entry.detected_key.map(|key| Root { key, guessed: true }))
            .filter(|root| (0.0..127.5).contains(&root.key))
    };
    let roots: Vec<Option<Root>> = entries.iter().map(root).collect();
    let drums = entries.iter().filter(|entry| entry.name.drum_keys.is_some()).count();
    let keys = distinct(&mut roots.iter().flatten().map(|root| root.key));
    let layered = entries
        .iter()
        .all(|entry| entry.name.dynamic.is_some() && entry.name.sound == entries[0].name.sound);
    let pitched =
        most(roots.iter().flatten().count()) && (keys > 1 || entries.len() == 1 || layered);
    // Tuned drums, such as `tom_C2`, are a multisample only if all are named by their notes.
    (pitched && (2 * drums < entries.len() || named == entries.len() && keys > 1)).then_some(roots)
}

/// Each root plays up to halfway to the next.
fn multisample(entries: &[Entry], roots: &[Option<Root>], draft: &mut Draft) -> Vec<Zone> {
    let mut by_key: BTreeMap<u8, Vec<&Entry>> = BTreeMap::new();
    for (entry, &root) in entries.iter().zip(roots) {
        draft.sources[entry.source].root = root;
        match root {
            Some(root) => by_key.entry(root.key.round() as u8).or_default().push(entry),
            None => draft.notes.about(
                "left out of the multisample, having no pitch",
                &draft.sources[entry.source].name,
            ),
        }
    }
    let keys: Vec<u8> = by_key.keys().copied().collect();
    let mut zones = Vec::new();
    for (n, (key, layers)) in by_key.into_iter().enumerate() {
        let low = n.checked_sub(1).map_or(0, |below| keys[below].midpoint(key) + 1);
        let high =
            keys.get(n + 1).map_or((key + 12).clamp(TOP_KEY, 127), |&above| key.midpoint(above));
        for (entry, velocities) in by_velocity(layers, draft) {
            let source = &draft.sources[entry.source];
            let mut zone = Zone::new(entry.source, source, source.root_key());
            (zone.tone.keys, zone.tone.velocities) = (Span { low, high }, velocities);
            zone.tone.adsr = Times::RECORDED_NOTE.nearest();
            zones.push(zone);
        }
    }
    zones
}

/// Drums go to their General MIDI keys where their names tell them, and the rest to free keys.
fn kit(entries: &[Entry], draft: &mut Draft) -> Vec<Zone> {
    let mut drums: Vec<Vec<&Entry>> = Vec::new();
    for entry in entries {
        let is_layer = |other: &Entry| {
            other.name.dynamic.is_some()
                && entry.name.dynamic.is_some()
                && other.name.sound == entry.name.sound
        };
        match drums.iter_mut().find(|layers| is_layer(layers[0])) {
            Some(layers) => layers.push(entry),
            None => drums.push(vec![entry]),
        }
    }
    // The plain `Snare` has first choice, before `Snare Rimshot`.
    let mut first_choice: Vec<usize> = (0..drums.len()).collect();
    first_choice.sort_by_key(|&n| drums[n][0].name.sound.len());
    let (mut keys, mut taken) = (vec![None; drums.len()], BTreeSet::new());
    for n in first_choice {
        keys[n] = drums[n][0]
            .name
            .drum_keys
            .unwrap_or_default()
            .iter()
            .copied()
            .find(|&key| taken.insert(key));
    }
    // Beside named drums, the others keep clear of the keys on which a song expects its own.
    let first_free = if taken.is_empty() { FIRST_DRUM_KEY } else { 60 };
    let mut free =
        (first_free..=127).chain((0..first_free).rev()).filter(|key| !taken.contains(key));

    let mut zones = Vec::new();
    for (layers, own_key) in drums.into_iter().zip(keys) {
        let Some(key) = own_key.or_else(|| free.next()) else {
            draft
                .notes
                .about("left out, as a kit has 128 keys", &draft.sources[layers[0].source].name);
            continue;
        };
        for (entry, velocities) in by_velocity(layers, draft) {
            let source = &mut draft.sources[entry.source];
            source.root = Some(Root { key: key.into(), guessed: false });
            let mut zone = Zone::new(entry.source, source, key.into());
            (zone.tone.keys, zone.tone.velocities) = (Span { low: key, high: key }, velocities);
            let one_shot = source.settings.looped.is_none()
                && source.frames <= MAX_ONE_SHOT_S * source.rate_hz as usize;
            zone.tone.adsr =
                if one_shot { Times::ONE_SHOT } else { Times::RECORDED_NOTE }.nearest();
            zone.tone.choke_group = own_key.filter(|key| HI_HAT_KEYS.contains(key)).map(|_| 1);
            zones.push(zone);
        }
    }
    zones
}

/// Recordings of one key share the velocities evenly, by their named dynamics or else their peaks.
fn by_velocity<'a>(mut layers: Vec<&'a Entry>, draft: &mut Draft) -> Vec<(&'a Entry, Span)> {
    layers.sort_by_key(|entry| (entry.name.dynamic, entry.peak.to_bits()));
    for entry in layers.iter().skip(127) {
        draft
            .notes
            .about("left out, as a key has 127 velocities", &draft.sources[entry.source].name);
    }
    let count = layers.len().min(127);
    let top = |n: usize| (127 * n / count) as u8;
    let layer =
        |(n, entry)| (entry, Span { low: if n == 0 { 0 } else { top(n) + 1 }, high: top(n + 1) });
    layers.into_iter().take(count).enumerate().map(layer).collect()
}
