use spume_bank::FIRST_KIT;
use spume_factory::loudness_lufs;

use crate::player::{BANK, RATE, pitched, play};

fn loudness(program: u8, key: u8) -> f64 {
    let [left, right] = play(program, key, 127, RATE * 3 / 2);
    loudness_lufs([&left, &right]).unwrap()
}

/// What the others are held against.
fn piano() -> f64 {
    loudness(0, 60)
}

#[test]
fn each_pitched_program_is_about_as_loud_as_the_piano_across_its_range() {
    let piano = piano();
    let mut outliers = Vec::new();
    let (mut middles, mut all) = (Vec::new(), Vec::new());
    for (number, [low, high]) in pitched() {
        let keys = (low.max(28)..=high).step_by(3);
        let mut levels: Vec<_> = keys.map(|key| (key, loudness(number, key) - piano)).collect();
        levels.sort_by(|a, b| a.1.total_cmp(&b.1));
        let middle = levels[levels.len() / 2].1;
        middles.push(middle);
        all.extend(levels.iter().map(|level| level.1));
        levels.retain(|(_, db)| middle.abs() > 2.0 || db.abs() > 5.0);
        outliers.extend(levels.iter().map(|level| (&BANK.programs[&number].name, *level)));
    }
    let ends = |dbs: &[f64]| [f64::min, f64::max].map(|end| dbs.iter().copied().fold(0.0, end));
    println!("medians {:.1?} dB, notes {:.1?} dB", ends(&middles), ends(&all));
    assert!(outliers.is_empty(), "{outliers:.1?}");
}

#[test]
fn drums_and_effects_are_audible_and_no_louder_than_the_piano() {
    let piano = piano();
    let pitched: Vec<u8> = pitched().iter().map(|program| program.0).collect();
    let effects = (0..FIRST_KIT).filter(|n| BANK.programs.contains_key(n) && !pitched.contains(n));
    let drums = BANK.programs[&FIRST_KIT].tones.iter().map(|tone| (FIRST_KIT, tone.keys.low));
    for (number, key) in effects.map(|number| (number, 60)).chain(drums) {
        let db = loudness(number, key) - piano;
        assert!((-18.0..2.0).contains(&db), "program {number}, key {key}: {db:.1} dB");
    }
}
