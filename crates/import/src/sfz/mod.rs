//! An SFZ instrument as a bank.

mod parse;
mod paths;
mod region;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spume_bank::{MAX_SAMPLES, MAX_TONES_PER_PROGRAM, Root, Sound, Span, Tone, Tuning, file};

use crate::batch::Batch;
use crate::draft::{Draft, Level, Zone};
use crate::notes::{LOOPS_IN_RELEASE, Notes};
use crate::{Error, Options, Progress};
use parse::Region;
use paths::Finder;
use region::Cut;

/// The chip's noise at its fastest clock, which is the nearest to white.
const WHITE_NOISE: Sound = Sound::Noise { clock: Some(63) };

/// A region that will sound.
struct Played<'a> {
    region: &'a Region,
    spans: (Span, Span),
    /// Which of the files, and which of its cuts. Noise has none.
    audio: Option<(usize, usize)>,
}

#[derive(Default)]
struct Files {
    paths: Vec<PathBuf>,
    cuts: Vec<Vec<Cut>>,
    known: HashMap<(PathBuf, Cut), (usize, usize)>,
    places: HashMap<PathBuf, usize>,
}

pub fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(file::read(path, parse::MAX_TEXT_BYTES)?)
}

pub fn draft(
    path: &Path,
    text: &[u8],
    options: &Options,
    progress: &Progress,
) -> Result<Draft, Error> {
    let (name, mut finder) = (file::stem(path), Finder::default());
    let mut draft = Draft::new(&name);
    let regions = parse::regions(path, text, &mut finder)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let (played, files) = choose(&regions, folder, &mut finder, &mut draft.notes)?;

    let batch = Batch::new(options, progress);
    let read = batch.read(&files.paths, &mut draft.notes, |n, audio, notes| {
        let source = |&cut: &Cut| {
            let part = Some(cut.of(&audio)).filter(|part| part.frames() > 0);
            if part.is_none() {
                notes.about(
                    "left out, as offset and end leave nothing of it",
                    &file::stem(&files.paths[n]),
                );
            }
            part.map(|part| {
                batch.source(&files.paths[n], Arc::new(part), move |audio| cut.of(&audio), notes)
            })
            .transpose()
        };
        files.cuts[n].iter().map(source).collect::<Result<Vec<_>, Error>>()
    })?;
    let mut place = |source| {
        draft.sources.push(source);
        draft.sources.len() - 1
    };
    let places: Vec<Vec<Option<usize>>> = read
        .into_iter()
        .map(|cuts| cuts.into_iter().flatten().map(|cut| cut.map(&mut place)).collect())
        .collect();

    let mut programs: BTreeMap<Option<u8>, Vec<(Zone, Level)>> = BTreeMap::new();
    let stated_keys: Vec<_> =
        draft.sources.iter().map(|source| source.root.map(|root| root.key)).collect();
    let chokes = choke_groups(&played)?;
    for (Played { region, spans, audio }, choke_group) in played.into_iter().zip(chokes) {
        let mut centre_key = 60.0;
        let mut zone = Zone {
            tone: Tone::new(WHITE_NOISE, Tuning { centre: 60, shift: 0 }),
            source: None,
            side: None,
        };
        if let Some((file, cut)) = audio {
            let Some(&Some(index)) = places[file].get(cut) else { continue };
            centre_key = region.centre_key(stated_keys[index])?;
            let (source, root_key) =
                (&mut draft.sources[index], centre_key - region.raise_semitones()?);
            source.root = Some(Root { key: root_key.clamp(0.0, 127.0), guessed: false });
            zone = Zone::new(index, source, root_key);
        }
        (zone.tone.keys, zone.tone.velocities) = spans;
        zone.tone.choke_group = choke_group;
        let zones = programs.entry(region.program()?).or_default();
        zones.extend(region.zones(zone, centre_key)?);
        if zones.len() > MAX_TONES_PER_PROGRAM {
            return Err(Error::TooLarge(format!(
                "it needs over {MAX_TONES_PER_PROGRAM} tones, which is all that a program holds"
            )));
        }
    }
    if programs.is_empty() {
        let why = draft.notes.lines().into_iter().find(|note| note.starts_with("left out"));
        return Err(Error::Empty(
            why.map_or("it has no <region> that plays a sample".into(), |why| {
                format!("no region can play ({why})")
            }),
        ));
    }

    let in_all = programs.remove(&None).unwrap_or_default();
    if programs.is_empty() {
        programs.insert(Some(0), Vec::new());
    }
    let several = programs.len() > 1;
    let program = |(number, zones): (Option<u8>, Vec<(Zone, Level)>)| {
        let number = number.unwrap_or(0);
        (
            number,
            if several { format!("{name} {number}") } else { name.clone() },
            [&in_all[..], &zones].concat(),
        )
    };
    draft.add_levelled(programs.into_iter().map(program).collect());
    Ok(draft)
}

/// The regions that will sound, and the files that they need.
fn choose<'a>(
    regions: &'a [Region],
    folder: &Path,
    finder: &mut Finder,
    notes: &mut Notes,
) -> Result<(Vec<Played<'a>>, Files), Error> {
    let first_key =
        |name: &str| regions.iter().find_map(|region| region.key(name).transpose()).transpose();
    let switch = first_key("sw_default")?.or(first_key("sw_last")?);
    let (mut played, mut files, mut opcodes) = (Vec::new(), Files::default(), BTreeSet::new());
    for region in regions {
        let Some(sample) = region.get("sample").map(|sample| sample.value.as_str()) else {
            continue;
        };
        if let Some(reason) = region.reason_to_leave_out(switch)? {
            notes.add(format!("left out {reason}"));
            continue;
        }
        let Some(spans) = region.spans()?.filter(|_| sample != "*silence") else { continue };
        let prefix = region.get("default_path").map_or("", |path| &path.value);
        let audio = if sample == "*noise" {
            None
        } else if sample.starts_with('*') {
            notes.about("left out, as Spume has no oscillators", sample);
            continue;
        } else if let Some(path) = ["", "/"]
            .iter()
            .find_map(|slash| finder.find(folder, &format!("{prefix}{slash}{sample}")))
        {
            Some(files.add(path, region.cut()?))
        } else {
            notes.about("left out, as the file is missing", &format!("{prefix}{sample}"));
            continue;
        };
        if region.text("loop_mode").is_some_and(|mode| mode == "loop_sustain") {
            notes.about(LOOPS_IN_RELEASE, sample);
        }
        opcodes.extend(region.names());
        played.push(Played { region, spans, audio });
        if played.len() > MAX_SAMPLES {
            return Err(Error::TooLarge(format!("it plays over {MAX_SAMPLES} regions")));
        }
    }
    for opcode in opcodes.into_iter().filter(|opcode| !region::is_known(opcode)) {
        notes.about("opcodes that were not followed", opcode);
    }
    Ok((played, files))
}

impl Files {
    fn add(&mut self, path: PathBuf, cut: Cut) -> (usize, usize) {
        *self.known.entry((path.clone(), cut)).or_insert_with(|| {
            let file = *self.places.entry(path.clone()).or_insert_with(|| {
                self.paths.push(path);
                self.cuts.push(Vec::new());
                self.paths.len() - 1
            });
            self.cuts[file].push(cut);
            (file, self.cuts[file].len() - 1)
        })
    }
}

/// A region that a group cuts off shares a choke group with that group's regions.
fn choke_groups(played: &[Played]) -> Result<Vec<Option<u8>>, Error> {
    let group = |region: &Region, name| {
        Ok::<_, Error>(region.number(name)?.map(|n| n as i64).filter(|&n| n != 0))
    };
    let off_by: Vec<Option<i64>> =
        played.iter().map(|it| group(it.region, "off_by")).collect::<Result<_, _>>()?;
    let cutting: Vec<i64> =
        off_by.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
    let choke = |(it, off_by): (&Played, Option<i64>)| {
        let place =
            off_by.or(group(it.region, "group")?).and_then(|n| cutting.binary_search(&n).ok());
        Ok(place.and_then(|place| u8::try_from(place + 1).ok()))
    };
    played.iter().zip(off_by).map(choke).collect()
}
