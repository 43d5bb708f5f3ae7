//! Joins the halves of banks that lie apart: a VH to its VB, and INSTR.DAT to INSTR.ALL.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use spume_bank::vab::Header;
use spume_bank::{Bank, Content, Error, Item, Result};
use spume_import::Progress;
use spume_spu::adpcm::BLOCK_BYTES;

use crate::collect::Found;
use crate::container::{DATA_BYTES, File, Origin, check_cancelled};
use crate::data::Data;
use crate::find::Find;
use crate::load::Loader;
use crate::{Format, Notice, NoticeKind, akao};

/// How many places are read to find one body.
const MAX_TRIES: usize = 12;
/// How many of a header's samples are looked for among the headerless ones.
const MAX_VOTERS: usize = 32;
/// How many samples of one size, on each side of a header, could be its own.
const MAX_RIVALS: usize = 32;
/// What a VB may have after a sample's end flag: a terminator, and padding to 64 bytes.
const MAX_SPARE_BLOCKS: u64 = 4;

/// Some bytes of one of the scanned files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub file: usize,
    pub range: Range<u64>,
}

/// Each list is by file, then by offset.
#[derive(Default)]
pub struct Loose {
    pub vab_headers: Vec<Spot>,
    pub instr_tables: Vec<Spot>,
    pub instr_bodies: Vec<Spot>,
    pub samples: Vec<Found>,
}

pub struct Halves {
    format: Format,
    head: Data,
    body: Data,
    /// The stem of the head's file, which tells INSTR2 from INSTR.
    stem: String,
}

impl Halves {
    fn new(format: Format, files: &[File], head: &Spot, body: &Spot) -> Self {
        let data = |spot: &Spot| files[spot.file].data.slice(spot.range.clone());
        Self {
            format,
            head: data(head),
            body: data(body),
            stem: files[head.file].place.stem().to_owned(),
        }
    }

    pub fn bank(&self, name: &str) -> Result<Bank> {
        let (head, body) = (self.head.read_all()?, self.body.read_all()?);
        match self.format {
            Format::Akao => {
                Ok(Bank { name: name.to_owned(), ..akao::read_instr(&head, &body, &self.stem)? })
            }
            _ => Header::parse(&head)?.bank(&body, name),
        }
    }

    fn into_find(self, bank: Bank) -> Find {
        Find::new(Item::new("", Content::Bank(bank)), self.format, Loader::Halves(Arc::new(self)))
    }
}

/// Adds to `found` each bank that can be put together, and each sample that is in no bank.
pub fn join(
    files: &[File],
    loose: Loose,
    found: &mut Vec<Found>,
    notices: &mut Vec<Notice>,
    progress: &Progress,
) {
    let pairer = Pairer::new(files, &loose);
    let vabs = loose
        .vab_headers
        .par_iter()
        .map(|head| (head.clone(), check_cancelled(progress).and_then(|()| pairer.vab(head))));
    let tables = pairer.instr_tables();
    let instrs = tables.par_iter().filter(|_| !progress.is_cancelled()).filter_map(|head| {
        let stem = files[head.file].place.stem();
        let is_table_file =
            head.range.start == 0 && loose.instr_tables.iter().any(|table| table.file == head.file);
        let unpaired = || {
            is_table_file.then(|| {
                Err(Error::malformed(format!("needs {stem}.ALL, with its instruments' samples")))
            })
        };
        Some((head.clone(), pairer.instr(head).map(Ok).or_else(unpaired)?))
    });
    let mut bodies = Vec::new();
    for (spot, paired) in vabs.chain(instrs).collect::<Vec<_>>() {
        match paired {
            Ok((body, find)) => {
                bodies.push(body);
                found.push(Found { spot, find });
            }
            Err(error) => {
                notices.push(Notice::new(NoticeKind::Unreadable, &files[spot.file].place, error))
            }
        }
    }
    let known: HashSet<u64> =
        found.iter().flat_map(|found| &found.find.sample_fingerprints).copied().collect();
    let mut is_taken: Vec<bool> = loose
        .samples
        .iter()
        .map(|sample| sample.find.sample_fingerprints.iter().any(|print| known.contains(print)))
        .collect();
    for body in bodies {
        let ending_by = |at: u64| {
            loose.samples.partition_point(|sample| {
                (sample.spot.file, sample.spot.range.end) <= (body.file, at)
            })
        };
        is_taken[ending_by(body.range.start)..ending_by(body.range.end)].fill(true);
    }
    found.extend(
        loose
            .samples
            .into_iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
            .map(|(sample, _)| sample),
    );
}

/// Of `others`, the one that goes with `own[index]` by place alone. Both are ascending offsets in
/// one file. Archives keep their sets in one order, so the first set shows which way to look.
pub fn partner_by_place(own: &[u64], index: usize, others: &[u64]) -> usize {
    let before = others.partition_point(|&other| other < own[index]);
    if own.len() == others.len() {
        index
    } else if others.first() < own.first() {
        before.saturating_sub(1)
    } else {
        before.min(others.len().saturating_sub(1))
    }
}

struct Pairer<'a> {
    files: &'a [File],
    loose: &'a Loose,
    /// Files that have a name of their own, by their stem in lower case.
    by_stem: HashMap<String, Vec<usize>>,
    by_size: BTreeMap<u64, Vec<usize>>,
    samples_by_len: HashMap<u64, Vec<&'a Spot>>,
}

impl<'a> Pairer<'a> {
    fn new(files: &'a [File], loose: &'a Loose) -> Self {
        let mut pairer = Self {
            files,
            loose,
            by_stem: HashMap::new(),
            by_size: BTreeMap::new(),
            samples_by_len: HashMap::new(),
        };
        for (index, file) in
            files.iter().enumerate().filter(|(_, file)| !matches!(file.origin, Origin::Rip(_)))
        {
            pairer.by_stem.entry(file.place.stem().to_lowercase()).or_default().push(index);
            pairer.by_size.entry(file.data.len()).or_default().push(index);
        }
        for Found { spot, .. } in &loose.samples {
            pairer.samples_by_len.entry(spot.range.end - spot.range.start).or_default().push(spot);
        }
        pairer
    }

    /// The other files with the stem of `file`, nearest first.
    fn namesakes(&self, file: usize) -> Vec<usize> {
        let all =
            self.by_stem.get(&self.files[file].place.stem().to_lowercase()).into_iter().flatten();
        let mut others: Vec<_> =
            all.copied().filter(|&other| other != file && self.can_reach(file, other)).collect();
        others.sort_by_key(|&other| self.distance(file, other));
        others
    }

    /// Each PSF is a world of its own.
    fn can_reach(&self, from: usize, to: usize) -> bool {
        from == to
            || [from, to].iter().all(|&file| !matches!(self.files[file].origin, Origin::Rip(_)))
    }

    fn distance(&self, from: usize, to: usize) -> impl Ord + use<> {
        let (a, b) = (&self.files[from].place, &self.files[to].place);
        (from != to, !a.shares_stem(b), a.folder() != b.folder(), from.abs_diff(to), to < from)
    }

    fn vab(&self, head: &Spot) -> Result<(Spot, Find)> {
        let file = &self.files[head.file];
        let data = file.data.unpacked()?;
        let header = Header::parse(&data.read(head.range.clone())?)?;
        let len = header.body_bytes() as u64;
        let spot = |(file, at): (usize, u64)| Spot { file, range: at..at + len };
        let read = |body: &Spot| {
            let data = if body.file == head.file { &data } else { &self.files[body.file].data };
            (body.range.end <= data.len()).then(|| data.read(body.range.clone()).ok()).flatten()
        };
        let join = |body: Spot, bytes: &[u8]| {
            let bank = header.bank(bytes, "").ok()?;
            Some((body.clone(), Halves::new(Format::VhVb, self.files, head, &body).into_find(bank)))
        };

        let is_vb =
            |&other: &usize| head.range.start == 0 && self.files[other].place.has_extension("vb");
        let (vbs, namesakes): (Vec<_>, Vec<_>) =
            self.namesakes(head.file).into_iter().partition(is_vb);
        let own_vb =
            vbs.first().filter(|&&vb| self.files[vb].place.folder() == file.place.folder());
        let following = [BLOCK_BYTES as u64, DATA_BYTES]
            .map(|step| (head.file, head.range.end.next_multiple_of(step)));
        let mut sized: Vec<_> = self
            .by_size
            .range(len..len + DATA_BYTES)
            .flat_map(|(_, files)| files)
            .copied()
            .collect();
        sized.retain(|&other| self.can_reach(head.file, other));
        sized.sort_by_key(|&other| self.distance(head.file, other));
        let starts = |files: &[usize]| {
            files.iter().take(MAX_TRIES).map(|&file| (file, 0)).collect::<Vec<_>>()
        };
        let places = [
            starts(&vbs),
            self.elected(head, &header),
            following.to_vec(),
            starts(&namesakes),
            starts(&sized),
        ];
        let fitting = places.concat().into_iter().map(spot).find_map(|body| {
            let bytes = read(&body).filter(|bytes| header.fits(bytes))?;
            join(body, &bytes)
        });
        // Samples need not have end flags, but then only a name or a place can vouch for them.
        let vouched = || {
            own_vb
                .map(|&vb| (vb, 0))
                .into_iter()
                .chain([(head.file, head.range.end)])
                .map(spot)
                .find_map(|body| {
                    let bytes = read(&body)
                        .filter(|bytes| spume_bank::raw::detect(bytes) || body.file != head.file)?;
                    join(body, &bytes)
                })
        };
        fitting.or_else(vouched).ok_or_else(|| {
            let (stem, at) = (file.place.stem(), head.range.start);
            Error::malformed(match own_vb.map(|&vb| &self.files[vb].place) {
                Some(vb) => {
                    format!("{} is cut off, or is not the body of this bank", vb.file_name())
                }
                None if at == 0 && data.len() < head.range.end + DATA_BYTES => {
                    format!("needs {stem}.VB, with the bank's {len} bytes of samples")
                }
                None => format!("the samples of the bank at offset {at:X}h are missing or cut off"),
            })
        })
    }

    /// Where the body would begin, for each run of headerless samples that have the header's sizes
    /// in its order. The likeliest come first.
    fn elected(&self, head: &Spot, header: &Header) -> Vec<(usize, u64)> {
        let stored: Vec<_> =
            header.sample_ranges().iter().filter(|range| !range.is_empty()).collect();
        let mut votes: BTreeMap<(usize, u64), usize> = BTreeMap::new();
        for range in stored.iter().rev().step_by(stored.len().div_ceil(MAX_VOTERS).max(1)) {
            let lens = (0..=MAX_SPARE_BLOCKS)
                .filter_map(|spare| (range.len() as u64).checked_sub(spare * BLOCK_BYTES as u64));
            for sample in lens.flat_map(|len| self.nearest_samples(head, len)) {
                if let (true, Some(at)) = (
                    self.can_reach(head.file, sample.file),
                    sample.range.start.checked_sub(range.start as u64),
                ) {
                    *votes.entry((sample.file, at)).or_default() += 1;
                }
            }
        }
        // Banks may have the same sizes and other sounds, so among equals the place decides.
        let most = votes.values().copied().max().unwrap_or(0);
        let rivals: Vec<u64> = votes
            .iter()
            .filter(|&(&(file, _), &count)| file == head.file && count == most)
            .map(|(&(_, at), _)| at)
            .collect();
        let partner = (rivals.len() > 1).then(|| {
            let alike = |other: &&Spot| {
                other.file == head.file
                    && other.range.end - other.range.start == header.header_bytes() as u64
            };
            let heads: Vec<u64> = self
                .loose
                .vab_headers
                .iter()
                .filter(alike)
                .map(|other| other.range.start)
                .collect();
            let index = heads.partition_point(|&other| other < head.range.start);
            // The first of all the rivals shows which way to look, so it is put back if it was too far.
            let first = self.loose.samples.partition_point(|sample| sample.spot.file < head.file);
            let first = self
                .loose
                .samples
                .get(first)
                .map(|sample| sample.spot.range.start)
                .filter(|&first| rivals.len() >= MAX_RIVALS && first < rivals[0]);
            let rivals: Vec<_> = first.into_iter().chain(rivals.iter().copied()).collect();
            (head.file, rivals[partner_by_place(&heads, index, &rivals)])
        });
        let mut places: Vec<_> = votes.into_iter().collect();
        places.sort_by_cached_key(|&(place @ (file, at), count)| {
            // One bank may also be the first part of another.
            let end = (file, at + header.body_bytes() as u64);
            let goes_on = self
                .loose
                .samples
                .binary_search_by_key(&end, |next| (next.spot.file, next.spot.range.start))
                .is_ok();
            let is_stranger = !self.files[file].place.shares_stem(&self.files[head.file].place);
            (
                Reverse(count),
                Some(place) != partner,
                is_stranger,
                goes_on,
                self.distance(head.file, file),
            )
        });
        places.into_iter().take(MAX_TRIES).map(|(place, _)| place).collect()
    }

    /// Those of `len` bytes. A disc may repeat a bank hundreds of times, so not all are given.
    fn nearest_samples(&self, head: &Spot, len: u64) -> &[&'a Spot] {
        let all = self.samples_by_len.get(&len).map_or(&[][..], Vec::as_slice);
        let before = all.partition_point(|sample| {
            (sample.file, sample.range.start) < (head.file, head.range.start)
        });
        &all[before.saturating_sub(MAX_RIVALS)..all.len().min(before + MAX_RIVALS)]
    }

    /// The tables that were found, and the namesakes of bodies, whose first record may be blank.
    fn instr_tables(&self) -> Vec<Spot> {
        let bodies = self.loose.instr_bodies.iter().filter(|body| body.range.start == 0);
        let named = bodies
            .flat_map(|body| self.namesakes(body.file))
            .filter(|&file| self.files[file].place.has_extension("dat"));
        let found = self.loose.instr_tables.iter().map(|table| (table.file, table.range.start));
        let mut starts: Vec<_> = found.chain(named.map(|file| (file, 0))).collect();
        starts.sort();
        // A later record may point at the first sample too.
        starts.dedup_by(|later, first| {
            later.0 == first.0 && later.1 < first.1 + akao::INSTR_TABLE_BYTES as u64
        });
        starts
            .into_iter()
            .map(|(file, at)| Spot { file, range: at..at + akao::INSTR_TABLE_BYTES as u64 })
            .collect()
    }

    fn instr(&self, table: &Spot) -> Option<(Spot, Find)> {
        let mut bodies: Vec<_> = self
            .loose
            .instr_bodies
            .iter()
            .filter(|body| self.can_reach(table.file, body.file))
            .collect();
        bodies.sort_by_cached_key(|body| {
            (self.distance(table.file, body.file), Reverse(body.range.end - body.range.start))
        });
        bodies.into_iter().take(MAX_TRIES).find_map(|body| {
            let halves = Halves::new(Format::Akao, self.files, table, body);
            let bank = halves.bank("").ok()?;
            Some((body.clone(), halves.into_find(bank)))
        })
    }
}
