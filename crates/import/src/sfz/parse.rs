//! SFZ text as regions, each with the opcodes that it inherits.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use spume_bank::text::text_of;

use super::paths::Finder;
use crate::Error;

/// Of all its text, with includes and definitions filled in.
pub const MAX_TEXT_BYTES: usize = 32 << 20;
const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_REGIONS: usize = 100_000;
const MAX_OPCODES_A_HEADER: usize = 2048;
const HEADERS: [&str; 5] = ["control", "global", "master", "group", "region"];

#[derive(Clone, Debug)]
pub struct Opcode {
    pub value: String,
    /// Its file and line.
    pub place: (Arc<str>, usize),
}

type Opcodes = Arc<BTreeMap<String, Opcode>>;

/// The opcodes under each of [`HEADERS`].
#[derive(Clone, Default)]
pub struct Region([Opcodes; 5]);

impl Region {
    pub fn get(&self, name: &str) -> Option<&Opcode> {
        self.0.iter().rev().find_map(|opcodes| opcodes.get(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|opcodes| opcodes.keys()).map(String::as_str)
    }
}

pub struct Parser<'a> {
    /// Includes are relative to the first file, whichever file has them.
    folder: &'a Path,
    finder: &'a mut Finder,
    definitions: HashMap<String, String>,
    longest_definition: usize,
    current: Region,
    /// An index into [`HEADERS`], or none under a header that means nothing here.
    header: Option<usize>,
    regions: Vec<Region>,
    text_bytes: usize,
}

pub fn regions(path: &Path, text: &[u8], finder: &mut Finder) -> Result<Vec<Region>, Error> {
    let mut parser = Parser {
        folder: path.parent().unwrap_or(Path::new("")),
        finder,
        definitions: HashMap::new(),
        longest_definition: 0,
        current: Region::default(),
        header: None,
        regions: Vec::new(),
        text_bytes: 0,
    };
    parser.file("".into(), text, 0)?;
    parser.begin("")?;
    Ok(parser.regions)
}

pub fn fault((file, line): &(Arc<str>, usize), cause: &str) -> Error {
    let of = if file.is_empty() { "" } else { " of " };
    Error::Damaged(format!("line {line}{of}{file}: {cause}"))
}

impl Parser<'_> {
    fn file(&mut self, name: Arc<str>, bytes: &[u8], depth: usize) -> Result<(), Error> {
        self.count(bytes.len() + 256)?;
        self.finder.doubts_accents |= str::from_utf8(bytes).is_err();
        let text = without_comments(&text_of(bytes).replace("\r\n", "\n"));
        for (n, line) in text.split(['\n', '\r']).enumerate() {
            let (mut rest, place) = (trim(line), (name.clone(), n + 1));
            while !rest.is_empty() {
                rest = trim(self.item(rest, &place, depth)?);
            }
        }
        Ok(())
    }

    /// Takes one header, directive or opcode from the start of `text`, and returns the rest.
    fn item<'t>(
        &mut self,
        text: &'t str,
        place: &(Arc<str>, usize),
        depth: usize,
    ) -> Result<&'t str, Error> {
        let (word, after_word) = split_word(text);
        if let Some(header) = text.strip_prefix('<') {
            let (name, rest) =
                header.split_once('>').ok_or_else(|| fault(place, "a header lacks its >"))?;
            self.begin(&name.trim().to_lowercase())?;
            Ok(rest)
        } else if word == "#define" {
            let (name, rest) = split_word(after_word);
            let (value, rest) = split_value(rest);
            if !name.starts_with('$') || name.len() > 128 {
                return Err(fault(place, "#define needs a name that begins with $"));
            }
            let value = self.expand(value)?;
            self.longest_definition = self.longest_definition.max(name.len());
            self.definitions.insert(name.into(), value);
            Ok(rest)
        } else if let Some(rest) = text.strip_prefix("#include") {
            let quoted = trim(rest).strip_prefix(QUOTES).and_then(|rest| rest.split_once(QUOTES));
            let (name, rest) = quoted.unwrap_or((trim(rest), ""));
            let name = self.expand(name)?;
            let path = self
                .finder
                .find(self.folder, &name)
                .ok_or_else(|| fault(place, &format!("it includes {name}, which is missing")))?;
            if depth == MAX_INCLUDE_DEPTH {
                return Err(fault(place, &format!("{name} includes itself")));
            }
            self.file(name.into(), &super::read_text(&path)?, depth + 1)?;
            Ok(rest)
        } else if let Some((name, rest)) = opcode_name(text) {
            let (value, rest) = split_value(rest);
            let (name, value) =
                (self.expand(name)?.to_lowercase(), self.expand(value.trim_matches(QUOTES))?);
            self.set(&name, Opcode { value, place: place.clone() })?;
            Ok(rest)
        } else {
            // Players pass over stray words, such as a title with no comment mark.
            Ok(after_word)
        }
    }

    fn begin(&mut self, header: &str) -> Result<(), Error> {
        if self.header == Some(HEADERS.len() - 1) {
            self.regions.push(self.current.clone());
        }
        if self.regions.len() > MAX_REGIONS {
            return Err(Error::TooLarge(format!("it has over {MAX_REGIONS} regions")));
        }
        self.header = HEADERS.iter().position(|known| *known == header);
        if let Some(level @ 1..) = self.header {
            self.current.0[level..].fill(Opcodes::default());
        }
        Ok(())
    }

    fn set(&mut self, name: &str, opcode: Opcode) -> Result<(), Error> {
        let Some(level) = self.header else { return Ok(()) };
        // Every region before it shares the old <control>, which is copied to be changed.
        if Arc::strong_count(&self.current.0[level]) > 1 {
            self.count(64 * self.current.0[level].len())?;
        }
        let opcodes = Arc::make_mut(&mut self.current.0[level]);
        let names: &[&str] = match name {
            "key" => &["lokey", "hikey", "pitch_keycenter"],
            "loopmode" => &["loop_mode"],
            "loopstart" => &["loop_start"],
            "loopend" => &["loop_end"],
            "looptype" => &["loop_type"],
            "bendup" => &["bend_up"],
            "benddown" => &["bend_down"],
            "offby" => &["off_by"],
            "pitch" => &["tune"],
            "gain" => &["volume"],
            _ => &[name],
        };
        opcodes.extend(names.iter().map(|&name| (name.into(), opcode.clone())));
        if opcodes.len() > MAX_OPCODES_A_HEADER {
            return Err(fault(
                &opcode.place,
                &format!("a header has over {MAX_OPCODES_A_HEADER} opcodes"),
            ));
        }
        Ok(())
    }

    /// Fills in each `$name`, taking the longest that is defined.
    fn expand(&mut self, mut text: &str) -> Result<String, Error> {
        let mut expanded = String::new();
        while let Some(at) = text.find('$') {
            let (before, rest) = text.split_at(at);
            let mut lengths = (2..=self.longest_definition.min(rest.len())).rev();
            let defined = lengths.find_map(|length| {
                Some((length, self.definitions.get(rest.get(..length)?)?.as_str()))
            });
            let (length, value) = defined.unwrap_or((1, "$"));
            expanded.extend([before, value]);
            self.count(value.len())?;
            text = &rest[length..];
        }
        Ok(expanded + text)
    }

    fn count(&mut self, bytes: usize) -> Result<(), Error> {
        self.text_bytes += bytes;
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(Error::TooLarge(format!(
                "its text comes to over {} MB",
                MAX_TEXT_BYTES >> 20
            )));
        }
        Ok(())
    }
}

/// Word processors curl them.
const QUOTES: [char; 3] = ['"', '“', '”'];

/// Joined files leave a byte-order mark inside, and DOS an end-of-file mark.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{200B}' | '\u{1A}' | '\0')
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    text.split_at(text.find(|letter| is_blank(letter) || letter == '<').unwrap_or(text.len()))
}

/// The name, if `text` begins with an opcode, and what follows its `=`.
fn opcode_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) =
        text.split_at(text.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '$'))?);
    let rest = Some(rest).filter(|_| !name.is_empty())?;
    Some((name, rest.trim_start_matches(is_blank).strip_prefix('=')?))
}

/// A value may hold spaces. It runs to the next opcode, header or directive, or to the line's end.
fn split_value(text: &str) -> (&str, &str) {
    let begins_item = |rest: &str| {
        rest.starts_with("#define") || rest.starts_with("#include") || opcode_name(rest).is_some()
    };
    let ends = |&(at, letter): &(usize, char)| {
        letter == '<' || is_blank(letter) && begins_item(&text[at + letter.len_utf8()..])
    };
    let (value, rest) =
        text.split_at(text.char_indices().find(ends).map_or(text.len(), |end| end.0));
    (trim(value), rest)
}

/// Keeps the line breaks, so that lines keep their numbers.
fn without_comments(mut text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some(at) = text.find('/') {
        kept += &text[..at];
        text = &text[at..];
        if text.starts_with("//") {
            text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
        } else if let Some((comment, rest)) =
            text.strip_prefix("/*").map(|it| it.split_once("*/").unwrap_or((it, "")))
        {
            kept.extend(std::iter::once(" ").chain(comment.matches(['\n', '\r'])));
            text = rest;
        } else {
            kept.push('/');
            text = &text[1..];
        }
    }
    kept + text
}
