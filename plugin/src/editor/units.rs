//! Quantities as musicians write them, and back.

use std::ops::RangeInclusive;

use crate::params::typed_number;

const NOTE_NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// Key 60 is C4.
pub fn key_name(key: i32) -> String {
    format!("{}{}", NOTE_NAMES[key.rem_euclid(12) as usize], key.div_euclid(12) - 1)
}

/// A name such as `F#2` or `Bb-1`, or a key's number.
pub fn typed_key(text: &str) -> Option<i32> {
    let text = text.trim();
    let mut letters = text.chars();
    let letter = letters.next()?.to_ascii_uppercase().to_string();
    let Some(natural) = NOTE_NAMES.iter().position(|name| *name == letter) else {
        return typed_whole(text);
    };
    let rest = letters.as_str().trim_start();
    let (accidental, octave) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭']))
    {
        (Some(octave), _) => (1, octave),
        (_, Some(octave)) => (-1, octave),
        _ => (0, rest),
    };
    Some((typed_whole(octave)?.clamp(-99, 99) + 1) * 12 + natural as i32 + accidental)
}

pub fn typed_whole(text: &str) -> Option<i32> {
    Some(typed_number(text)?.0.round() as i32)
}

pub fn time(seconds: f64) -> String {
    match seconds {
        s if s.is_infinite() => "∞".into(),
        s if s < 0.009_95 => format!("{:.1} ms", s * 1e3),
        s if s < 0.999_5 => format!("{:.0} ms", s * 1e3),
        s if s < 9.995 => format!("{s:.2} s"),
        s if s < 99.95 => format!("{s:.1} s"),
        s => format!("{:.1} min", s / 60.0),
    }
}

/// In seconds. A bare number is in milliseconds.
pub fn typed_time(text: &str) -> Option<f64> {
    if is_infinity(text) {
        return Some(f64::INFINITY);
    }
    let (number, unit) = typed_number(text)?;
    let unit = unit.to_lowercase();
    let scale = match unit.chars().next() {
        Some('s') => 1.0,
        _ if unit.starts_with("min") => 60.0,
        _ => 1e-3,
    };
    Some(f64::from(number) * scale)
}

fn is_infinity(text: &str) -> bool {
    text.contains('∞') || text.to_lowercase().contains("inf")
}

/// `1:05`.
pub fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

pub fn decibels(gain: f64) -> String {
    if gain <= 0.0 {
        "-∞ dB".into()
    } else {
        format!("{:.1} dB", (200.0 * gain.log10()).round() / 10.0 + 0.0)
    }
}

/// As a gain.
pub fn typed_decibels(text: &str) -> Option<f64> {
    if is_infinity(text) {
        Some(0.0)
    } else {
        Some(10f64.powf(f64::from(typed_number(text)?.0) / 20.0))
    }
}

pub fn size(bytes: usize) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..10_240 => format!("{:.1} KB", bytes as f64 / 1024.0),
        10_240..0x10_0000 => format!("{} KB", bytes.div_ceil(1024)),
        _ => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
    }
}

/// `12,345`.
pub fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// From Sony's 0 to 127, where 64 is the centre.
pub fn pan(value: i32) -> String {
    match value - 64 {
        0 => "C".into(),
        side @ ..0 => format!("L {}", -side),
        side => format!("R {side}"),
    }
}

pub fn typed_pan(text: &str) -> Option<i32> {
    let text = text.trim().to_lowercase();
    let amount =
        typed_whole(text.trim_matches(char::is_alphabetic)).map(|amount| amount.clamp(-64, 64));
    match text.chars().find(|letter| letter.is_alphabetic()) {
        Some('c') => Some(64),
        Some('l') => Some(64 - amount.unwrap_or(64)),
        Some('r') => Some(64 + amount.unwrap_or(63)),
        _ => Some(64 + amount?),
    }
}

/// The value whose `quantity`, which never falls as the value rises, is nearest to `target`.
pub fn nearest(range: RangeInclusive<i32>, target: f64, quantity: impl Fn(i32) -> f64) -> i32 {
    let (first, mut high) = range.into_inner();
    let mut low = first;
    while low < high {
        let middle = low + (high - low) / 2;
        if quantity(middle) < target { low = middle + 1 } else { high = middle }
    }
    let below_is_nearer = low > first && target - quantity(low - 1) < quantity(low) - target;
    low - i32::from(below_is_nearer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_can_be_typed_back() {
        for value in 0..128 {
            assert_eq!(typed_key(&key_name(value)), Some(value));
            assert_eq!(typed_pan(&pan(value)), Some(value));
        }
        for seconds in [0.0005, 0.25, 1.5, 42.0, 300.0] {
            assert!((typed_time(&time(seconds)).unwrap() / seconds - 1.0).abs() < 1e-3);
        }
        assert_eq!(typed_time(&time(f64::INFINITY)), Some(f64::INFINITY));
        assert_eq!(typed_decibels(&decibels(0.0)), Some(0.0));
        assert_eq!(decibels(0.9999), "0.0 dB");
    }

    #[test]
    fn keys_are_typed_in_many_ways() {
        for (text, key) in
            [("60", 60), (" c4 ", 60), ("Bb3", 58), ("b3", 59), ("f♯ 2", 42), ("C-1", 0)]
        {
            assert_eq!(typed_key(text), Some(key), "{text}");
        }
        assert_eq!(["", "H2", "C", "é"].map(typed_key), [None; 4]);
    }

    #[test]
    fn the_nearest_value_may_lie_on_either_side() {
        let square =
            |value: i32| if value == 10 { f64::INFINITY } else { f64::from(value * value) };
        let found =
            [-5.0, 26.0, 35.0, 1e9, f64::INFINITY].map(|target| nearest(0..=10, target, square));
        assert_eq!(found, [0, 5, 6, 9, 10]);
    }
}
