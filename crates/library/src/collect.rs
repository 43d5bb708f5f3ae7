//! Runs the scan, and puts its hits together in file order, so that threads change nothing.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use spume_bank::{Result, Summary, one_line, xa};

use crate::container::{DATA_BYTES, File, Origin, Walk};
use crate::find::{self, Find, Findings, Thing, fingerprint};
use crate::load::{Loader, import_summary};
use crate::pair::{self, Loose, Spot};
use crate::{Entry, Format, Library, Notice, NoticeKind, songs};

/// What is searched between two reports of results.
const BATCH_BYTES: u64 = 32 << 20;

/// One occurrence of something.
pub struct Found {
    pub spot: Spot,
    pub find: Find,
}

impl Found {
    pub fn is_song(&self) -> bool {
        matches!(self.find.summary, Summary::Song { .. })
    }
}

struct Collector<'a> {
    files: &'a [File],
    on_found: &'a mut dyn FnMut(&Entry),
    found: Vec<Found>,
    /// What waits for its other half, which may be in a later file.
    loose: Loose,
    notices: Vec<Notice>,
    reported: HashSet<u64>,
    current: Current,
}

/// The state of the file whose pieces are coming in.
#[derive(Default)]
struct Current {
    claimed_to: u64,
    first_headerless: usize,
    splitter: xa::Splitter,
    checksums: HashMap<u32, u32>,
    count: usize,
}

pub fn collect(mut walk: Walk, on_found: &mut dyn FnMut(&Entry)) -> Result<Library> {
    let mut imported = Vec::new();
    for (file, kind) in std::mem::take(&mut walk.imports) {
        let summary = import_summary(&file, kind, walk.progress);
        let Some(summary) = walk.survive(&file.place, summary)? else { continue };
        let name = if matches!(file.origin, Origin::Kit) {
            file.place.file_name()
        } else {
            file.place.stem()
        };
        let loader = Loader::Import(Arc::new(file.clone()), kind);
        let entry = Entry::new(name, file.place.clone(), Format::Imported, summary, loader);
        on_found(&entry);
        imported.push(entry);
    }

    let files = std::mem::take(&mut walk.leaves);
    let total_bytes: u64 = files.iter().map(|file| file.data.len()).sum();
    walk.progress.add_work(total_bytes.saturating_sub(walk.announced_bytes));
    walk.progress.advance(walk.announced_bytes.saturating_sub(total_bytes));
    let mut collector = Collector {
        files: &files,
        on_found,
        found: Vec::new(),
        loose: Loose::default(),
        notices: std::mem::take(&mut walk.notices),
        reported: HashSet::new(),
        current: Current::default(),
    };
    let pieces = files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| find::pieces(file).map(move |piece| (index, piece)));
    let mut pieces = pieces.peekable();
    while pieces.peek().is_some() {
        let mut bytes = 0;
        let batch: Vec<_> = std::iter::from_fn(|| {
            pieces
                .next_if(|_| bytes < BATCH_BYTES)
                .inspect(|(_, piece)| bytes += piece.end - piece.start + DATA_BYTES)
        })
        .collect();
        let progress = walk.progress;
        let search = |(index, piece): &(usize, Range<u64>)| {
            let findings = if progress.is_cancelled() {
                Ok(Findings::default())
            } else {
                find::search(&files[*index], piece.clone())
            };
            progress.advance(piece.end - piece.start);
            findings
        };
        let results: Vec<_> = batch.par_iter().map(search).collect();
        walk.check_cancelled()?;
        for ((index, piece), findings) in batch.into_iter().zip(results) {
            collector.add(index, findings);
            if piece.end == files[index].data.len() {
                collector.end_file(index);
            }
        }
    }
    let Collector { mut found, loose, mut notices, .. } = collector;
    pair::join(&files, loose, &mut found, &mut notices, walk.progress);
    walk.check_cancelled()?;
    Ok(finish(&files, found, imported, notices))
}

impl Collector<'_> {
    fn add(&mut self, file: usize, findings: io::Result<Findings>) {
        let place = &self.files[file].place;
        let findings = match findings {
            Ok(findings) => findings,
            Err(error) => {
                return self.notices.push(Notice::new(NoticeKind::Unreadable, place, error));
            }
        };
        for (sector, subheader, checksum) in findings.subheaders {
            self.current.splitter.push(sector, subheader);
            if xa::is_audio(subheader) {
                self.current.checksums.insert(sector, checksum);
            }
        }
        if findings.has_cd_audio && matches!(self.files[file].origin, Origin::Unlisted) {
            let disc = crate::Place { path: place.path[..place.path.len() - 2].into(), offset: 0 };
            if !self.notices.iter().any(|notice| {
                notice.kind == NoticeKind::CdAudioSkipped && notice.file == disc.to_string()
            }) {
                self.notices.push(Notice::new(
                    NoticeKind::CdAudioSkipped,
                    &disc,
                    "skipped its CD audio",
                ));
            }
        }
        for hit in findings.hits {
            let spot = Spot { file, range: hit.range };
            match hit.thing {
                Thing::Damaged(error) => {
                    self.notices.push(Notice::new(NoticeKind::Unreadable, place, error.cause()))
                }
                // The block before a sample may be the end of a header.
                Thing::Headerless(_) if spot.range.end <= self.current.claimed_to => {}
                Thing::Headerless(find) => self.add_headerless(Found { spot, find: *find }),
                _ if spot.range.start < self.current.claimed_to => {}
                Thing::InstrBody => self.loose.instr_bodies.push(spot),
                Thing::InstrTable => self.loose.instr_tables.push(spot),
                Thing::VabHeader => {
                    self.current.claimed_to = spot.range.end;
                    self.loose.vab_headers.push(spot);
                }
                Thing::Whole(finds) => {
                    self.current.claimed_to = spot.range.end;
                    finds
                        .into_iter()
                        .for_each(|find| self.keep(Found { spot: spot.clone(), find }));
                }
            }
        }
    }

    /// Two pieces may both find the samples near their border.
    fn add_headerless(&mut self, sample: Found) {
        let own = &self.loose.samples[self.current.first_headerless..];
        let after = own.partition_point(|other| other.spot.range.end <= sample.spot.range.start);
        if own.get(after).is_none_or(|other| sample.spot.range.end <= other.spot.range.start) {
            self.loose.samples.insert(self.current.first_headerless + after, sample);
        }
    }

    fn keep(&mut self, found: Found) {
        self.report(&found);
        self.found.push(found);
    }

    fn report(&mut self, found: &Found) {
        self.current.count += 1;
        if self.reported.insert(found.find.fingerprint) {
            let (file, number) =
                (&self.files[found.spot.file], Some(self.current.count).filter(|&count| count > 1));
            (self.on_found)(&entry(file, found, stem(file, found, false), number));
        }
    }

    fn end_file(&mut self, index: usize) {
        let file = &self.files[index];
        let tracks = std::mem::take(&mut self.current.splitter).finish();
        for (name, track) in xa::Track::names(&tracks, file.place.stem()).into_iter().zip(tracks) {
            let (Some(sectors), Some(&first)) = (&file.sectors, track.sectors.first()) else {
                continue;
            };
            let checksums: Vec<_> =
                track.sectors.iter().map(|sector| self.current.checksums.get(sector)).collect();
            let fingerprint = fingerprint((track.coding, checksums));
            let find = Find::of_summary(
                Format::Xa,
                track.summary(),
                Loader::Stream(sectors.clone(), Arc::new(track)),
                fingerprint,
            );
            let at = u64::from(first) * DATA_BYTES;
            self.keep(Found {
                spot: Spot { file: index, range: at..at },
                find: Find { own_name: name, ..find },
            });
        }
        // Samples that no header is waiting for will most likely stay as they are.
        let may_be_a_body = !self.loose.vab_headers.is_empty()
            || ["vb", "all"].iter().any(|kind| file.place.has_extension(kind));
        if !may_be_a_body {
            let samples = std::mem::take(&mut self.loose.samples);
            samples[self.current.first_headerless..].iter().for_each(|sample| self.report(sample));
            self.loose.samples = samples;
        }
        self.current = Current { first_headerless: self.loose.samples.len(), ..Current::default() };
    }
}

/// What a thing is called after: its file, or in a PSF the title or the library that it came from.
fn stem<'a>(file: &'a File, found: &Found, is_only_song: bool) -> &'a str {
    let Origin::Rip(rip) = &file.origin else { return file.place.stem() };
    let supplier = rip.supplier(found.spot.range.clone()).unwrap_or(&file.place);
    let title =
        rip.tag("title").filter(|_| found.is_song() && (is_only_song || *supplier == file.place));
    title.unwrap_or(supplier.stem())
}

/// `number` tells it from the others of its kind and stem.
fn entry(file: &File, Found { spot, find }: &Found, stem: &str, number: Option<usize>) -> Entry {
    let tags = if let Origin::Rip(rip) = &file.origin { rip.tags.clone() } else { Arc::default() };
    let name = match number {
        _ if find.format == Format::Xa => find.own_name.clone(),
        _ if find.format == Format::Vag
            && spot.range.start > 0
            && !find.own_name.trim_end_matches(" L").is_empty() =>
        {
            find.own_name.clone()
        }
        Some(number) => format!("{stem} {number}"),
        None => stem.to_owned(),
    };
    let place = file.place.at(spot.range.start);
    Entry {
        tags,
        ..Entry::new(one_line(name), place, find.format, find.summary.clone(), find.loader.clone())
    }
}

fn finish(
    files: &[File],
    mut found: Vec<Found>,
    imported: Vec<Entry>,
    mut notices: Vec<Notice>,
) -> Library {
    found.sort_by_key(|found| (found.spot.file, found.spot.range.start));
    let mut matches = songs::likeliest_banks(files, &found);

    let mut entries: Vec<Entry> = Vec::new();
    let mut by_fingerprint = HashMap::new();
    // For each of `found`, the entry that stands for it.
    let mut indices = Vec::new();
    for in_file in found.chunk_by(|a, b| a.spot.file == b.spot.file) {
        let file = &files[in_file[0].spot.file];
        let has_one_song = in_file.iter().filter(|found| found.is_song()).count() == 1;
        let group = |found: &Found| (stem(file, found, has_one_song), found.find.summary.kind());
        let (mut totals, mut numbers) = (HashMap::new(), HashMap::new());
        in_file.iter().for_each(|found| *totals.entry(group(found)).or_insert(0) += 1);
        for found in in_file {
            let group = group(found);
            let number = *numbers.entry(group).and_modify(|number| *number += 1).or_insert(1);
            let index = *by_fingerprint.entry(found.find.fingerprint).or_insert(entries.len());
            match entries.get_mut(index) {
                Some(first) => first.copies.push(file.place.at(found.spot.range.start)),
                None => entries.push(entry(
                    file,
                    found,
                    group.0,
                    Some(number).filter(|_| totals[&group] > 1),
                )),
            }
            indices.push(index);
        }
    }
    // Of a song's copies, the one that is surest of its bank decides.
    matches.sort_by_key(|matched| std::cmp::Reverse(matched.score));
    for matched in matches {
        entries[indices[matched.song]].bank.get_or_insert(indices[matched.bank]);
    }
    let main_song = songs::main_song(files, &found, &mut notices).map(|song| indices[song]);

    let has_instruments =
        entries.iter().any(|entry| entry.is_bank() || entry.format == Format::Headerless);
    if let (true, None, Some(file)) = (has_instruments, main_song, files.first()) {
        let what = if entries.iter().any(Entry::is_bank) { "a bank" } else { "samples" };
        let text =
            format!("found {what} but no song that Spume can read; it reads SEQ, SEP and MIDI");
        notices.push(Notice::new(
            NoticeKind::NoSong,
            &crate::Place::new(&file.place.path[0]),
            text,
        ));
    }
    entries.extend(imported);
    songs::offer_imports(&mut entries);
    let mut seen = HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    Library { entries, notices, main_song }
}
