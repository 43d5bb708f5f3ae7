//! Reading and knowing the files that can be imported.

use std::io::Read;
use std::path::Path;

use spume_bank::InFile;

use crate::Error;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 2 << 30;

const AUDIO_EXTENSIONS: [&str; 9] =
    ["wav", "wave", "aif", "aiff", "aifc", "flac", "ogg", "oga", "mp3"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Audio,
    Sf2,
    Sfz,
    Folder,
}

impl Kind {
    /// Knows a file by its first 12 bytes or more, and by its name if it has no signature.
    pub fn sniff(head: &[u8], name: &str) -> Option<Self> {
        match (head.get(..4).unwrap_or_default(), head.get(8..12).unwrap_or_default()) {
            (b"RIFF", b"sfbk") => Some(Self::Sf2),
            (b"RIFF" | b"RF64", b"WAVE") | (b"FORM", b"AIFF" | b"AIFC") => Some(Self::Audio),
            (b"fLaC" | b"OggS" | [b'I', b'D', b'3', 2..=4], _) => Some(Self::Audio),
            _ if has_extension(Path::new(name), &["sfz"]) => Some(Self::Sfz),
            _ if has_extension(Path::new(name), &["mp3"]) => Some(Self::Audio),
            _ => None,
        }
    }

    /// What `path` is taken for. A file of no known kind is left to the reader that its name
    /// suggests, which says what is wrong with it.
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Ok(Self::Folder);
        }
        let mut head = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(12).read_to_end(&mut head))
            .in_file(path)?;
        let by_name = if has_extension(path, &["sf2", "sf3"]) { Self::Sf2 } else { Self::Audio };
        Ok(Self::sniff(&head, &path.to_string_lossy()).unwrap_or(by_name))
    }
}

/// Whether a folder's import takes this file. Hidden files, such as macOS's `._kick.wav`, are not
/// audio.
pub fn is_audio_name(path: &Path) -> bool {
    has_extension(path, &AUDIO_EXTENSIONS) && !is_hidden(path)
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&spume_bank::file::extension(path).as_str())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(spume_bank::file::read(path, MAX_FILE_BYTES)?)
}
