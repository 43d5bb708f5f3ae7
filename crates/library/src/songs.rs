//! Chooses a bank for each song, and the song that a PSF is meant to play.

use std::cmp::Reverse;
use std::collections::HashMap;

use spume_bank::Summary;

use crate::collect::Found;
use crate::container::{File, Origin};
use crate::pair::partner_by_place;
use crate::{Entry, Format, Notice, NoticeKind};

// What each sign is worth. A bank's name or file outweighs all but a poor fit of programs.
const HAS_ALL_PROGRAMS: u32 = 600;
const SAME_FILE: u32 = 400;
const SAME_STEM: u32 = 400;
const PARTNER_IN_FILE: u32 = 150;
const SAME_FOLDER: u32 = 100;
/// A bank that has little else than the song's programs was likely made for it.
const HAS_FEW_OTHERS: u32 = 60;
/// Fewer say nothing, since every bank of sound effects has the first few programs too.
const TELLING_PROGRAMS: u32 = 3;
const PER_SHARED_LETTER: u32 = 5;
const MAX_SHARED_LETTERS: usize = 8;

/// Indices into what was found.
pub struct Match {
    pub song: usize,
    pub bank: usize,
    pub score: u32,
}

/// `found` is by file, then by offset.
pub fn likeliest_banks(files: &[File], found: &[Found]) -> Vec<Match> {
    let indices = |wanted: fn(&Found) -> bool| {
        (0..found.len()).filter(|&index| wanted(&found[index])).collect::<Vec<_>>()
    };
    // An AKAO set's numbers mean nothing to the songs that can be read.
    let banks = indices(|found| {
        matches!(found.find.summary, Summary::Bank { .. }) && found.find.format != Format::Akao
    });
    let offsets = |indices: &[usize]| {
        indices.iter().map(|&index| found[index].spot.range.start).collect::<Vec<_>>()
    };
    let mut matches = Vec::new();
    for songs in indices(Found::is_song).chunk_by(|&a, &b| found[a].spot.file == found[b].spot.file)
    {
        let file = found[songs[0]].spot.file;
        let own_banks: Vec<_> =
            banks.iter().copied().filter(|&bank| found[bank].spot.file == file).collect();
        let (mut song_offsets, bank_offsets) = (offsets(songs), offsets(&own_banks));
        // The songs of a SEP share a place.
        song_offsets.dedup();
        let candidates =
            if matches!(files[file].origin, Origin::Rip(_)) { &own_banks } else { &banks };
        for &song in songs {
            let place = song_offsets.partition_point(|&at| at < found[song].spot.range.start);
            let partner = own_banks.get(partner_by_place(&song_offsets, place, &bank_offsets));
            let scored = candidates.iter().filter_map(|&bank| {
                let score = score(files, &found[song], &found[bank])?
                    + PARTNER_IN_FILE * u32::from(partner == Some(&bank));
                Some(Match { song, bank, score })
            });
            // Among equals, a large bank is more likely to be for music.
            let size = |bank: usize| found[bank].find.programs.len();
            matches.extend(scored.max_by_key(|matched| {
                (matched.score, size(matched.bank), Reverse(matched.bank.abs_diff(song)))
            }));
        }
    }
    matches
}

/// Nothing, for a bank that has no tie to the song and none of its programs.
fn score(files: &[File], song: &Found, bank: &Found) -> Option<u32> {
    let (played, held) = (&song.find.programs, &bank.find.programs);
    let shared = played.iter().filter(|program| held.binary_search(program).is_ok()).count() as u32;
    let (song_place, bank_place) = (&files[song.spot.file].place, &files[bank.spot.file].place);
    let tie = if song.spot.file == bank.spot.file {
        SAME_FILE + SAME_STEM / 2
    } else {
        SAME_STEM * u32::from(song_place.shares_stem(bank_place))
    };
    let letters = song_place.stem().bytes().zip(bank_place.stem().bytes()).take(MAX_SHARED_LETTERS);
    let score = tie
        + HAS_ALL_PROGRAMS * shared / played.len().max(1) as u32
        + HAS_FEW_OTHERS * u32::from(shared >= TELLING_PROGRAMS && 2 * shared > held.len() as u32)
        + SAME_FOLDER * u32::from(song_place.folder() == bank_place.folder())
        + PER_SHARED_LETTER * letters.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count() as u32;
    (tie > 0 || shared > 0).then_some(score)
}

/// Converters leave a MIDI file beside a SoundFont of the same name.
pub fn offer_imports(entries: &mut [Entry]) {
    let key = |entry: &Entry| (entry.place.folder().to_vec(), entry.place.stem().to_lowercase());
    let is_import =
        |(_, entry): &(usize, &Entry)| entry.format == Format::Imported && entry.is_bank();
    let imports: HashMap<_, _> = entries
        .iter()
        .enumerate()
        .filter(is_import)
        .map(|(index, entry)| (key(entry), index))
        .collect();
    for song in entries.iter_mut().filter(|entry| entry.is_song()) {
        song.bank = song.bank.or_else(|| imports.get(&key(song)).copied());
    }
}

/// The first song that has notes. In a PSF, one in the file itself comes before its libraries'.
pub fn main_song(files: &[File], found: &[Found], notices: &mut Vec<Notice>) -> Option<usize> {
    let is_empty =
        |index: &usize| matches!(found[*index].find.summary, Summary::Song { notes: 0, .. });
    let mut songs: Vec<usize> = (0..found.len()).filter(|&index| found[index].is_song()).collect();
    if !songs.iter().all(is_empty) {
        songs.retain(|index| !is_empty(index));
    }
    if let [File { origin: Origin::Rip(rip), place, .. }] = files {
        let is_own = |index: &usize| rip.supplier(found[*index].spot.range.clone()) == Some(place);
        if songs.iter().any(is_own) {
            songs.retain(is_own);
        }
        if songs
            .iter()
            .any(|&index| found[index].find.fingerprint != found[songs[0]].find.fingerprint)
        {
            let text = format!(
                "it holds {} songs, and only the game's code says which it plays",
                songs.len()
            );
            notices.push(Notice::new(NoticeKind::SongUnknown, place, text));
        }
    }
    songs.first().copied()
}
