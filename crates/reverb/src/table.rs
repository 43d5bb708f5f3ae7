//! The register table as text, for the clipboard.

use crate::value::Word;
use crate::{Echo, Mode, Quantity, Register, Registers, Settings, Shaping};
use std::str::FromStr;

/// A table with a page of comments is far shorter.
pub const MAX_TEXT_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableStyle {
    /// A line for each register, with its name and meaning.
    Named,
    /// Four rows of eight words, as hardware documents have them.
    Rows,
    CArray,
}

impl TableStyle {
    /// The registers in force, with the least work area that a console needs for them.
    pub fn write(self, settings: &Settings) -> String {
        let (registers, base) = (settings.registers(), settings.console_base());
        let area =
            format!("mBASE {base:04X}h, a work area of {} bytes", settings.work_area_bytes());
        let rows = |word: fn(&u16) -> String, gap: &str| -> Vec<String> {
            registers
                .0
                .chunks(8)
                .map(|row| row.iter().map(word).collect::<Vec<_>>().join(gap))
                .collect()
        };
        match self {
            Self::Named => {
                let line = |name: &str, quantity: Quantity, value: u16| {
                    format!("{name:7} {}\n", quantity.show(value))
                };
                let lines = Register::ALL.map(|register| {
                    line(register.name(), Quantity::of(register), registers[register])
                });
                lines.concat() + &line("mBASE", Quantity::Base, base)
            }
            Self::Rows => {
                format!("; {area}\n{}\n", rows(|word| format!("{word:04X}h"), ",").join("\n"))
            }
            Self::CArray => {
                let rows = rows(|word| format!("0x{word:04X},"), " ").join("\n    ");
                format!("/* {area} */\nconst uint16_t reverb[32] = {{\n    {rows}\n}};\n")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("the text is too long for a register table (over {} KB)", MAX_TEXT_BYTES >> 10)]
    TooLong,
    #[error("a register table has 32 values, and this has {0}")]
    Count(usize),
    #[error("line {line}: `{word}` is not a 16-bit value")]
    Value { line: usize, word: String },
    #[error("line {line}: {name} is given twice; take one table at a time")]
    Twice { line: usize, name: String },
}

/// The registers that a text gives: all 32 in order, or any of them by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub registers: [Option<u16>; 32],
    pub out_volume: [Option<u16>; 2],
    pub base: Option<u16>,
}

impl Table {
    /// `settings`, changed to hold these values. A whole table becomes the nearest mode with no shaping.
    pub fn applied_to(&self, settings: &Settings) -> Settings {
        let mut settings = *settings;
        if !self.registers.contains(&None) {
            let given = Registers(self.registers.map(Option::unwrap_or_default));
            let differences = |mode: &Mode| {
                (mode.registers().0.iter().zip(given.0))
                    .filter(|(own, given)| *own != given)
                    .count()
            };
            // The mode in force wins a tie. Off is near only to itself.
            let modes = Mode::ALL.into_iter().chain([settings.mode]).rev();
            let modes = modes.filter(|mode| *mode != Mode::Off || differences(mode) == 0);
            settings.mode = modes.min_by_key(differences).unwrap_or(Mode::Hall);
            settings.echo = Echo { tempo_bpm: settings.echo.tempo_bpm, ..Echo::DEFAULT };
            (settings.shaping, settings.base) = (Shaping::NEUTRAL, 0);
        }
        for (register, value) in Register::ALL.into_iter().zip(self.registers) {
            if let Some(value) = value {
                settings.set_register(register, value);
            }
        }
        for (offset, value) in settings.depth_offsets.iter_mut().zip(self.out_volume) {
            *offset = value
                .map_or(*offset, |value| Quantity::Gain.number(value) - i32::from(settings.depth));
        }
        if let Some(base) = self.base {
            // An area that holds the taps sounds like the whole memory, which leaves them room to move.
            settings.base = 0;
            settings.base = if base <= settings.console_base() { 0 } else { base };
        }
        settings
    }

    /// Reads `NAME=VALUE`, with the value in any form that [`Quantity::parse`] takes.
    pub fn of_one(text: &str) -> Result<Self, &'static str> {
        let (name, value) = text.split_once('=').ok_or("must be NAME=VALUE")?;
        let mut table = Self::default();
        let (slot, quantity) = table.slot(name.trim()).ok_or("no register has this name")?;
        *slot = Some(quantity.parse(value).ok_or("not a 16-bit value")?);
        Ok(table)
    }

    fn slot(&mut self, name: &str) -> Option<(&mut Option<u16>, Quantity)> {
        let is = |own: &str| own.eq_ignore_ascii_case(name);
        match register_named(name) {
            Some(register) => {
                Some((&mut self.registers[register as usize], Quantity::of(register)))
            }
            None if is("vLOUT") => Some((&mut self.out_volume[0], Quantity::Gain)),
            None if is("vROUT") => Some((&mut self.out_volume[1], Quantity::Gain)),
            None => is("mBASE").then_some((&mut self.base, Quantity::Base)),
        }
    }
}

/// By its usual name or Neill Corlett's, in either case.
pub(crate) fn register_named(name: &str) -> Option<Register> {
    let is_named = |register: &Register| {
        [register.name(), register.corlett_name()].iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    Register::ALL.into_iter().find(is_named)
}

fn is_name(token: &str) -> bool {
    Table::default().slot(token).is_some()
}

#[derive(Clone, Copy)]
struct Token<'a> {
    line: usize,
    text: &'a str,
}

impl Token<'_> {
    fn error(self) -> TableError {
        TableError::Value { line: self.line, word: self.text.chars().take(24).collect() }
    }

    /// Whether it is a word or was meant for one, as `6D8O` is.
    fn is_numeric(self) -> bool {
        Word::read(self.text).is_some() || self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

impl FromStr for Table {
    type Err = TableError;

    fn from_str(text: &str) -> Result<Self, TableError> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(TableError::TooLong);
        }
        let text = without_remarks(text);
        let lines: Vec<Vec<Token>> =
            text.lines().zip(1..).map(|(text, line)| tokens(text, line)).collect();
        let pairs = lines
            .iter()
            .flat_map(|line| line.windows(2))
            .filter(|pair| is_name(pair[0].text) && pair[1].is_numeric());
        let (names, named): (Vec<Token>, Vec<Token>) = pairs.map(|pair| (pair[0], pair[1])).unzip();

        let mut table = Self::default();
        for (name, value) in names.iter().zip(values(&named)?) {
            if table.slot(name.text).and_then(|(slot, _)| slot.replace(value)).is_some() {
                return Err(TableError::Twice { line: name.line, name: name.text.to_owned() });
            }
        }
        if table.registers == [None; 32] {
            // A line with other words is a heading, unless most of it is numbers.
            let is_row = |line: &&Vec<Token>| {
                let numbers = line.iter().filter(|token| token.is_numeric()).count();
                let words =
                    line.iter().filter(|token| !token.is_numeric() && !is_name(token.text)).count();
                numbers > 3 * words && !names.iter().any(|name| name.line == line[0].line)
            };
            let words: Vec<Token> = lines
                .iter()
                .filter(is_row)
                .flatten()
                .filter(|token| token.is_numeric())
                .copied()
                .collect();
            if !words.is_empty() || names.is_empty() {
                let values = <[u16; 32]>::try_from(values(&words)?)
                    .map_err(|values| TableError::Count(values.len()))?;
                table.registers = values.map(Some);
            }
        }
        Ok(table)
    }
}

/// One word that can only be hexadecimal makes all of them so.
fn values(tokens: &[Token]) -> Result<Vec<u16>, TableError> {
    let among_hexadecimal =
        tokens.iter().filter_map(|token| Word::read(token.text)).any(Word::looks_hexadecimal);
    let value =
        |token: &Token| Word::read(token.text).and_then(|word| word.value(among_hexadecimal));
    tokens.iter().map(|token| value(token).ok_or_else(|| token.error())).collect()
}

fn tokens(text: &str, line: usize) -> Vec<Token<'_>> {
    // What stands before an array's brace declares it, and before a colon labels a row, unless it is a name.
    let text = text.rsplit('{').next().unwrap_or(text);
    let pieces = text.split_inclusive(|c: char| c.is_whitespace() || ",:=|}[]\"'".contains(c));
    let token = |piece| {
        let text: &str =
            str::trim_matches(piece, |c: char| !c.is_alphanumeric() && !"$-+_".contains(c));
        let is_label = str::ends_with(piece, ':') && !is_name(text);
        (text.contains(char::is_alphanumeric) && !is_label).then_some(Token { line, text })
    };
    pieces.filter_map(token).collect()
}

/// Drops comments and whatever is in parentheses, such as a cast or a meaning. Lines keep their numbers.
fn without_remarks(text: &str) -> String {
    const REMARKS: [(&str, &str); 5] =
        [("/*", "*/"), ("//", "\n"), ("#", "\n"), (";", "\n"), ("(", ")")];
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{2212}', "-");
    let (mut kept, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let length = match REMARKS.into_iter().find(|(opening, _)| rest.starts_with(opening)) {
            Some((opening, closing)) => {
                let length = rest[opening.len()..]
                    .find(closing)
                    .map_or(rest.len(), |at| opening.len() + at + closing.len());
                kept.push(' ');
                kept.extend(rest[..length].matches('\n'));
                length
            }
            None => {
                kept.push(first);
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    kept
}
