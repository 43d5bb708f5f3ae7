//! What a file's name says: a note, a dynamic, a drum.

use crate::parse_key_name;

/// From the softest.
const DYNAMICS: [&[&str]; 8] = [
    &["ppp", "softest"],
    &["pp"],
    &["p", "soft", "quiet"],
    &["mp"],
    &["mf", "med", "medium"],
    &["f", "hard", "loud"],
    &["ff"],
    &["fff", "hardest", "loudest"],
];

/// The words that a name must all have, each as one of several, and the General MIDI keys for it.
/// The first row that fits counts.
const DRUMS: [(&[&str], &[u8]); 34] = [
    (&["kick bd bassdrum kik"], &[36, 35]),
    (&["bass", "drum"], &[36, 35]),
    (&["sidestick stick"], &[37]),
    (&["snare sd snr"], &[38, 40]),
    (&["rim rimshot"], &[37]),
    (&["clap handclap"], &[39]),
    (&["hat hh hihat", "pedal foot"], &[44]),
    (&["hat hh hihat", "semi half"], &[]),
    (&["hat hh hihat", "open"], &[46]),
    (&["openhat ohh oh"], &[46]),
    (&["hat hh hihat closedhat chh ch"], &[42, 44]),
    (&["tom", "floor"], &[41, 43]),
    (&["tom", "low lo"], &[45, 43, 41]),
    (&["tom", "mid"], &[47, 48]),
    (&["tom"], &[50, 48, 47, 45, 43, 41]),
    (&["crash"], &[49, 57]),
    (&["ride", "bell"], &[53]),
    (&["ride"], &[51, 59]),
    (&["china"], &[52]),
    (&["splash"], &[55]),
    (&["cymbal cym"], &[49, 57]),
    (&["tambourine tamb"], &[54]),
    (&["cowbell"], &[56]),
    (&["bongo"], &[60, 61]),
    (&["conga"], &[63, 64, 62]),
    (&["timbale"], &[65, 66]),
    (&["agogo"], &[67, 68]),
    (&["cabasa"], &[69]),
    (&["maraca shaker"], &[70, 82]),
    (&["guiro"], &[73, 74]),
    (&["clave"], &[75]),
    (&["woodblock block"], &[76, 77]),
    (&["cuica"], &[78, 79]),
    (&["perc percussion"], &[]),
];

#[derive(Debug, Default)]
pub struct Name {
    /// With C4 as 60.
    pub key: Option<i32>,
    /// Higher is louder.
    pub dynamic: Option<u32>,
    /// The keys that suit it, if it names a drum.
    pub drum_keys: Option<&'static [u8]>,
    /// Without its dynamic, so that the layers of one drum have the same.
    pub sound: Vec<Word>,
}

/// Numbers sort by their value, so that 2 comes before 10.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word {
    Number(u32),
    Text(String),
}

impl Name {
    pub fn new(stem: &str) -> Self {
        let mut words = words(stem);
        let dynamic = (0..words.len()).rev().find_map(|at| match &words[at..] {
            [Word::Text(v), Word::Number(n), ..]
                if matches!(v.as_str(), "v" | "vel" | "velocity") =>
            {
                Some((at..at + 2, *n))
            }
            // Before a number, `f` is a note.
            [Word::Text(text), Word::Number(_), ..] if text == "f" => None,
            [Word::Text(text), ..] => Some((
                at..at + 1,
                DYNAMICS.iter().position(|it| it.contains(&text.as_str()))? as u32,
            )),
            _ => None,
        });
        let dynamic = dynamic.map(|(place, dynamic)| {
            words.drain(place);
            dynamic
        });
        let has = |options: &&str| {
            let is = |text: &str| {
                options
                    .split(' ')
                    .any(|option| option == text || Some(option) == text.strip_suffix('s'))
            };
            words.iter().any(|word| matches!(word, Word::Text(text) if is(text)))
        };
        let drum_keys = DRUMS.iter().find(|(needed, _)| needed.iter().all(has)).map(|drum| drum.1);
        Self { key: key_in(stem), dynamic, drum_keys, sound: words }
    }
}

/// Splits at punctuation, between letters and digits, and before a capital in `HatOpen`.
pub fn words(stem: &str) -> Vec<Word> {
    let letters: Vec<char> = stem.chars().collect();
    let joined = |a: &char, b: &char| {
        a.is_ascii_digit() && b.is_ascii_digit()
            || a.is_alphabetic()
                && (b.is_alphabetic() || *b == '#')
                && !(a.is_lowercase() && b.is_uppercase())
    };
    let word = |letters: &[char]| {
        let text = String::from_iter(letters).to_lowercase();
        text.parse().map_or(Word::Text(text), Word::Number)
    };
    letters.chunk_by(joined).filter(|letters| letters[0].is_alphanumeric()).map(word).collect()
}

/// The last note name that begins a word, as in `Piano_F#3_v2`, `pianoC4` and `A0v10`.
fn key_in(stem: &str) -> Option<i32> {
    let letters: Vec<char> = stem.chars().collect();
    let begins_word = |at: usize| {
        at.checked_sub(1).is_none_or(|before| {
            !letters[before].is_alphabetic()
                || letters[before].is_lowercase() && letters[at].is_uppercase()
        })
    };
    let named = |at: usize| {
        let ends = (at + 2..=(at + 4).min(letters.len()))
            .filter(|&end| letters.get(end).is_none_or(|next| !next.is_ascii_digit()));
        ends.filter_map(|end| parse_key_name(&String::from_iter(&letters[at..end]))).next()
    };
    (0..letters.len()).rev().filter(|&at| begins_word(at)).find_map(named)
}
