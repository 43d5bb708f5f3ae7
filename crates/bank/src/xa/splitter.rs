//! Tells interleaved streams apart by their subheaders, without holding their sound.

use std::collections::HashMap;

use super::Coding;
use crate::Summary;

const AUDIO: u8 = 0x04;
const FORM_2: u8 = 0x20;
const END_OF_FILE: u8 = 0x80;
/// Mastering tools pad an interleave with sectors on this channel.
const FILLER_CHANNEL: u8 = 255;

/// Where one stream lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub file: u8,
    pub channel: u8,
    pub coding: Coding,
    /// As they were numbered for [`Splitter::push`].
    pub sectors: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Splitter {
    tracks: Vec<Track>,
    /// By file and channel, the tracks that have not ended.
    open: HashMap<[u8; 2], usize>,
}

impl Splitter {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes every sector in order, audio or not, since any may end a file. A subheader is file,
    /// channel, submode and coding.
    pub fn push(&mut self, sector: u32, subheader: [u8; 4]) {
        let [file, channel, submode, coding] = subheader;
        if is_audio(subheader) {
            let coding = Coding(coding);
            let open = self.open.get(&[file, channel]).map(|&index| &mut self.tracks[index]);
            match open.filter(|track| track.coding == coding) {
                Some(track) => track.sectors.push(sector),
                None => {
                    self.open.insert([file, channel], self.tracks.len());
                    self.tracks.push(Track { file, channel, coding, sectors: vec![sector] });
                }
            }
        }
        if submode & END_OF_FILE != 0 {
            self.open.remove(&[file, channel]);
        }
    }

    /// The streams, in the order in which they begin.
    pub fn finish(self) -> Vec<Track> {
        self.tracks
    }
}

impl Track {
    pub fn summary(&self) -> Summary {
        let frames = self.sectors.len() * self.coding.sector_frames();
        Summary::Stream { channels: self.coding.channels(), rate: self.coding.rate_hz(), frames }
    }

    /// A name for each of a file's `tracks`, with only as much as tells them apart.
    pub fn names(tracks: &[Self], file_name: &str) -> Vec<String> {
        let differ = |field: fn(&Self) -> u8| tracks.iter().any(|t| field(t) != field(&tracks[0]));
        let (files, channels) = (differ(|track| track.file), differ(|track| track.channel));
        let mut parts = HashMap::new();
        let name = |track: &Self| {
            let part =
                parts.entry([track.file, track.channel]).and_modify(|n| *n += 1).or_insert(1);
            let labels = [
                (files, "file", track.file.into()),
                (channels, "channel", track.channel.into()),
                (*part > 1, "part", *part),
            ];
            let shown = labels.into_iter().filter(|&(shown, ..)| shown);
            shown.fold(file_name.to_owned(), |name, (_, label, n): (_, _, u32)| {
                format!("{name} {label} {n}")
            })
        };
        tracks.iter().map(name).collect()
    }
}

/// Whether a subheader announces sound, and not video, data or filler.
pub fn is_audio([_, channel, submode, _]: [u8; 4]) -> bool {
    submode & (AUDIO | FORM_2) == AUDIO | FORM_2 && channel != FILLER_CHANNEL
}
