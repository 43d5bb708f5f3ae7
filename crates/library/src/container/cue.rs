//! Cue sheets, as people write them.

const SECTORS_PER_SECOND: u64 = 75;
/// Real sheets are a few kilobytes.
pub const MAX_BYTES: u64 = 1 << 20;
/// Room for the comments that come before the first track.
pub const SNIFFED_BYTES: u64 = 16 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct CueFile {
    pub name: String,
    pub tracks: Vec<CueTrack>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CueTrack {
    pub number: u32,
    pub is_audio: bool,
    pub sector_bytes: u64,
    /// The first sector of its pregap, counted from the start of its file.
    pub pregap_sector: Option<u64>,
    pub first_sector: u64,
}

/// Whether `head` has a line that opens a cue sheet's track.
pub fn detect(head: &[u8]) -> bool {
    // Every small file is asked, and most are not worth reading as text.
    let letters: Vec<u8> =
        head.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_uppercase).collect();
    memchr::memmem::find(&letters, b"TRACK").is_some()
        && parse(&crate::text::text_of(head)).iter().any(|file| !file.tracks.is_empty())
}

/// Lines that say nothing of where the tracks lie are passed over.
pub fn parse(text: &str) -> Vec<CueFile> {
    let mut files: Vec<CueFile> = Vec::new();
    for line in text.split(['\n', '\r', '\0']) {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (keyword, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        let tracks = files.last_mut().map(|file| &mut file.tracks);
        match (keyword.to_ascii_uppercase().as_str(), tracks) {
            ("FILE", _) => files.push(CueFile { name: file_name(rest), tracks: Vec::new() }),
            ("TRACK", Some(tracks)) => tracks.extend(track(rest)),
            ("INDEX", Some(tracks)) => match (index(rest), tracks.last_mut()) {
                (Some((0, sector)), Some(track)) => track.pregap_sector = Some(sector),
                (Some((1, sector)), Some(track)) => track.first_sector = sector,
                _ => {}
            },
            _ => {}
        }
    }
    files
}

fn file_name(rest: &str) -> String {
    const TYPES: [&str; 7] = ["BINARY", "MOTOROLA", "WAVE", "AIFF", "MP3", "FLAC", "OGG"];
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let is_edge = |c: char| c.is_whitespace() || QUOTES.contains(&c);
    let rest = rest.trim_matches(is_edge);
    let name = match rest.rsplit_once(is_edge) {
        Some((name, last)) if TYPES.iter().any(|kind| kind.eq_ignore_ascii_case(last)) => name,
        _ => rest.split(QUOTES).next().unwrap_or(rest),
    };
    let name = name.trim_matches(is_edge);
    name.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')).unwrap_or(name).to_owned()
}

fn track(rest: &str) -> Option<CueTrack> {
    let mut words = rest.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let mode = words.next()?.to_ascii_uppercase();
    let is_audio = mode.starts_with("AUDIO") || mode.starts_with("CDG");
    if !(is_audio || mode.starts_with("MODE") || mode.starts_with("CDI")) {
        return None;
    }
    let stated_bytes =
        mode.split_once(['/', '\\']).and_then(|(_, bytes)| bytes.parse::<u16>().ok());
    let sector_bytes = stated_bytes.map_or(2352, u64::from);
    Some(CueTrack { number, is_audio, sector_bytes, pregap_sector: None, first_sector: 0 })
}

fn index(rest: &str) -> Option<(u64, u64)> {
    let digits = rest.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let mut numbers = digits.map_while(|digits| digits.parse::<u16>().ok().map(u64::from));
    let [number, minutes, seconds, sectors] = std::array::from_fn(|_| numbers.next());
    Some((number?, (minutes? * 60 + seconds?) * SECTORS_PER_SECOND + sectors?))
}

impl CueFile {
    /// The bytes of each track without its pregap. The last runs to the end of the file.
    pub fn track_ranges(&self) -> Vec<std::ops::Range<u64>> {
        let mut ranges: Vec<std::ops::Range<u64>> = Vec::new();
        let mut previous: Option<&CueTrack> = None;
        for track in &self.tracks {
            let pregap_sector = track.pregap_sector.unwrap_or(u64::MAX).min(track.first_sector);
            let pregap_at = match (previous, ranges.last_mut()) {
                (Some(previous), Some(range)) => {
                    let sectors = pregap_sector.saturating_sub(previous.first_sector);
                    range.end = range.start + sectors * previous.sector_bytes;
                    range.end
                }
                _ => pregap_sector * track.sector_bytes,
            };
            ranges.push(
                pregap_at + (track.first_sector - pregap_sector) * track.sector_bytes..u64::MAX,
            );
            previous = Some(track);
        }
        ranges
    }
}
