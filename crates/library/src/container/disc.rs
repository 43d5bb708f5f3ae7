//! Turns a disc's tracks into files to scan: those of its tree, and the sectors between them.

use std::ops::Range;

use spume_bank::{Error, Result, counted, xa};

use super::chd::Track;
use super::iso9660::{self, DiscFile, Volume};
use super::sectors::{DATA_BYTES, Framing, Sectors};
use super::{File, Neighbours, Origin, Walk, cue};
use crate::{NoticeKind, Place, text};

impl Walk<'_> {
    /// The tracks of a cue sheet. Its files are not opened again by themselves.
    pub(super) fn cue_tracks(
        &mut self,
        sheet: &File,
        neighbours: &Neighbours,
    ) -> Result<Vec<Track>> {
        let mut tracks = Vec::new();
        let cue_files = cue::parse(&text::text_of(&sheet.data.read(0..cue::MAX_BYTES)?));
        if cue_files.iter().map(|file| file.tracks.len()).sum::<usize>() > super::MAX_TRACKS {
            return Err(Error::over_limit(format!(
                "a disc has at most {} tracks",
                super::MAX_TRACKS
            )));
        }
        for cue_file in cue_files.iter().filter(|file| !file.tracks.is_empty()) {
            let by_stem = ["bin", "img", "iso"]
                .map(|extension| format!("{}.{extension}", sheet.place.stem()));
            let names =
                [&cue_file.name].into_iter().chain(by_stem.iter().filter(|_| tracks.is_empty()));
            let file = names
                .filter_map(|name| neighbours.find(sheet, name))
                .find(|file| file.place != sheet.place);
            self.parts.extend(file.iter().map(|file| file.place.clone()));
            for (track, bytes) in cue_file.tracks.iter().zip(cue_file.track_ranges()) {
                tracks.push(match &file {
                    _ if track.is_audio => Track::Audio,
                    Some(file) => {
                        // Sheets often state the wrong sector size.
                        let stored = file.data.slice(bytes);
                        Track::Data(
                            Sectors::detect(&stored)?
                                .unwrap_or_else(|| Sectors::new(stored, Framing::Plain)),
                        )
                    }
                    None => return Err(missing_image(sheet, &cue_file.name, neighbours)),
                });
            }
        }
        Ok(tracks)
    }

    pub(super) fn add_disc(&mut self, place: &Place, tracks: &[Track]) -> Result<()> {
        let numbered = || (1..).zip(tracks);
        let audio: Vec<u32> = numbered()
            .filter(|(_, track)| matches!(track, Track::Audio))
            .map(|(number, _)| number)
            .collect();
        if !audio.is_empty() {
            let numbers: Vec<_> = audio.iter().map(u32::to_string).collect();
            let text = format!(
                "skipped {}: {}",
                counted(audio.len(), "CD audio track"),
                numbers.join(", ")
            );
            self.notice(NoticeKind::CdAudioSkipped, place, text);
        }
        for (number, track) in numbered() {
            let Track::Data(sectors) = track else { continue };
            let place =
                if number == 1 { place.clone() } else { place.join(&[format!("Track {number}")]) };
            self.add_track(&place, sectors, tracks.len() == 1)?;
        }
        Ok(())
    }

    /// Sectors with no tree, such as an XA file's, are one file.
    pub(super) fn add_track(
        &mut self,
        place: &Place,
        track: &Sectors,
        is_whole_disc: bool,
    ) -> Result<()> {
        let Some(Volume { sectors, mut files, lacks_directories }) = iso9660::read(&track.data())?
        else {
            if track.framing() != Framing::Plain && track.ends_within_a_sector() {
                self.notice(NoticeKind::CutOff, place, "it is cut off within a sector");
            }
            self.leaves.push(stretch(place.clone(), track, 0..track.count(), Origin::Named));
            return Ok(());
        };
        // Otherwise a small zipped image would be unpacked again for each of its files.
        let track = &track.unpacked()?;
        let points_at_audio = |file: &DiscFile| {
            file.is_cd_audio() || !is_whole_disc && file.first_sector >= track.count()
        };
        let audio_files = files.extract_if(.., |file| points_at_audio(file)).count();
        if audio_files > 0 && is_whole_disc {
            self.notice(
                NoticeKind::CdAudioSkipped,
                place,
                format!("skipped {}", counted(audio_files, "CD audio track")),
            );
        }
        let has_bytes = track.data().len();
        let lost_files = files
            .iter()
            .filter(|file| {
                file.bytes > 0 && file.first_sector * DATA_BYTES + file.bytes > has_bytes
            })
            .count();
        // A disc's stated size takes in its audio tracks.
        let is_short = is_whole_disc && audio_files == 0 && track.count() < sectors;
        if lost_files > 0 || lacks_directories || is_short {
            let lost = if lost_files > 0 {
                format!(", and lacks all or part of {}", counted(lost_files, "file"))
            } else {
                String::new()
            };
            self.notice(
                NoticeKind::CutOff,
                place,
                format!(
                    "the image is cut off: it has {} of {sectors} sectors{lost}",
                    track.count()
                ),
            );
        }
        if track.framing() == Framing::Plain && files.iter().any(DiscFile::is_xa) {
            self.notice(NoticeKind::Unreadable, place, xa::CUT_SECTORS);
        }

        files.retain(|file| file.bytes > 0 && file.first_sector < track.count());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        // Entries may share sectors, but many that did would multiply the work.
        let mut spare_sectors = 3 * track.count();
        files.retain(|file| {
            let left = spare_sectors
                .checked_sub(file.sectors().end.min(track.count()) - file.first_sector);
            left.inspect(|&left| spare_sectors = left).is_some()
        });
        let listed = files.iter().map(|file| {
            let whole = stretch(place.join(&file.path), track, file.sectors(), Origin::OnDisc);
            File { data: whole.data.slice(0..file.bytes), ..whole }
        });
        self.add_files(listed.collect())?;

        let mut claimed: Vec<_> = files.iter().map(DiscFile::sectors).collect();
        claimed.sort_by_key(|sectors| sectors.start);
        let mut next = 0;
        for sectors in claimed.into_iter().chain(std::iter::once(track.count()..u64::MAX)) {
            if next < sectors.start {
                let place = place.join(&["Unlisted".into(), format!("Sector {next}")]);
                self.leaves.push(stretch(place, track, next..sectors.start, Origin::Unlisted));
            }
            next = next.max(sectors.end);
        }
        Ok(())
    }
}

fn stretch(place: Place, track: &Sectors, sectors: Range<u64>, origin: Origin) -> File {
    let sectors = track.slice(sectors);
    let data = sectors.data();
    File {
        sectors: Some(sectors).filter(|sectors| sectors.framing() != Framing::Plain),
        origin,
        ..File::new(place, data)
    }
}

fn missing_image(sheet: &File, name: &str, neighbours: &Neighbours) -> Error {
    match neighbours.find(sheet, &format!("{name}.ecm")) {
        Some(_) => Error::unsupported(format!(
            "needs {name}, which is there only as {}",
            super::ECM_ADVICE
        )),
        None => Error::malformed(format!("needs the image {name}, which is missing")),
    }
}
