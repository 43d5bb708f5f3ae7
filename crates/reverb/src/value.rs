//! One register's value as text.

use crate::Register;
use crate::taps::UNITS_PER_SECOND;

/// What a register's 16 bits stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Signed, where 8000h would be 1.
    Gain,
    /// An address or a distance, shown as the time that a sample takes to cover it.
    Time,
    /// mBASE, shown as the size of the work area.
    Base,
}

impl Quantity {
    pub fn of(register: Register) -> Self {
        if register.is_gain() { Self::Gain } else { Self::Time }
    }

    /// The value as the chip reads it.
    pub fn number(self, value: u16) -> i32 {
        if self == Self::Gain { (value as i16).into() } else { value.into() }
    }

    /// The value nearest to `number`.
    pub fn clamp(self, number: i32) -> u16 {
        (if self == Self::Gain { number.clamp(-0x8000, 0x7FFF) } else { number.clamp(0, 0xFFFF) })
            as u16
    }

    /// Such as `-0.500`, `76.4 ms` or `512.0 KB`.
    pub fn meaning(self, value: u16) -> String {
        let number = self.number(value) as f32;
        match self {
            Self::Gain => format!("{:+.3}", number / 32768.0),
            Self::Time => format!("{:.1} ms", number * 1000.0 / UNITS_PER_SECOND),
            Self::Base => format!("{:.1} KB", (65536.0 - number) / 128.0),
        }
    }

    /// Such as `C000h (-0.500)`.
    pub fn show(self, value: u16) -> String {
        format!("{value:04X}h ({})", self.meaning(value))
    }

    /// Reads what [`Self::show`] writes, a word in hexadecimal or decimal, or the meaning: a gain
    /// with a decimal point or in per cent, a time in `ms`, or a size in `KB`.
    pub fn parse(self, text: &str) -> Option<u16> {
        let text = text
            .split('(')
            .next()?
            .trim()
            .to_lowercase()
            .replace('\u{2212}', "-")
            .replace(',', ".");
        let amount = |unit: &str| {
            text.strip_suffix(unit)?.trim().parse::<f32>().ok().filter(|amount| amount.is_finite())
        };
        let meant = match self {
            Self::Gain => {
                let fraction = amount("").filter(|_| text.contains('.'));
                fraction.or(amount("%").map(|percent| percent / 100.0)).map(|gain| gain * 32768.0)
            }
            Self::Time => amount("ms").map(|ms| ms * UNITS_PER_SECOND / 1000.0),
            Self::Base => amount("kb").map(|kilobytes| 65536.0 - kilobytes * 128.0),
        };
        match meant {
            Some(number) => Some(self.clamp(number.round() as i32)),
            None => Word::read(&text)?
                .value(false)
                .filter(|_| self == Self::Gain || !text.starts_with('-')),
        }
    }
}

/// A number as programs and hardware documents write it.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    is_negative: bool,
    digits: &'a str,
    /// Whether it has `0x`, `$` or `h` to say that it is hexadecimal.
    is_marked: bool,
}

impl<'a> Word<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).trim_end_matches(['u', 'U']);
        let prefixed =
            ["0x", "0X", "$"].into_iter().find_map(|prefix| unsigned.strip_prefix(prefix));
        let marked = prefixed.or_else(|| unsigned.strip_suffix(['h', 'H']));
        let digits = marked.unwrap_or(unsigned);
        let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_number.then_some(Self {
            is_negative: text.starts_with('-'),
            digits,
            is_marked: marked.is_some(),
        })
    }

    /// Whether, with no mark, it is still written as nobody writes decimal: `C000` or `0139`.
    pub fn looks_hexadecimal(self) -> bool {
        let is_padded = self.digits.len() == 4 && self.digits.starts_with('0');
        !self.is_marked && (is_padded || !self.digits.bytes().all(|digit| digit.is_ascii_digit()))
    }

    /// `None` if it does not fit 16 bits, signed or not.
    pub fn value(self, among_hexadecimal: bool) -> Option<u16> {
        let is_hexadecimal = self.is_marked || among_hexadecimal || self.looks_hexadecimal();
        let size = u16::from_str_radix(self.digits, if is_hexadecimal { 16 } else { 10 }).ok()?;
        if self.is_negative { (size <= 0x8000).then(|| size.wrapping_neg()) } else { Some(size) }
    }
}
