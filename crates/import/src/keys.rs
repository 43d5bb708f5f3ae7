//! The names of keys. Middle C, key 60, is C4.

/// The key that a name such as `C4`, `f#2`, `Bb-1` or `Cs3` stands for.
pub fn parse_key_name(name: &str) -> Option<i32> {
    let mut letters = name.chars();
    let letter = letters.next()?.to_ascii_lowercase();
    let step = "c d ef g a b".find(letter).filter(|_| letter != ' ')? as i32;
    let rest = letters.as_str();
    let (accidental, octave) = match rest.strip_prefix(['#', '♯', 's', 'S']) {
        Some(octave) => (1, octave),
        None => rest.strip_prefix(['b', 'B', '♭']).map_or((0, rest), |octave| (-1, octave)),
    };
    let octave: i32 =
        octave.parse::<i32>().ok().filter(|n| (-2..=9).contains(n) && *n.to_string() == *octave)?;
    Some(12 * (octave + 1) + step + accidental)
}
