//! The chip against the 909 envelope readings that Dr. Hell took from a console.

use serde_json::Value;
use spume_spu::{Adsr, Envelope, Phase, Slope, Spu};

use crate::{key_on_at, run_to_first_step, shared_json};

const CYCLES_PER_FRAME: f64 = 768.0;

/// The starting level, then the level after each frame.
fn levels(mut envelope: Envelope, adsr: Adsr, clock: u32) -> Vec<i64> {
    let mut levels = vec![envelope.level.into()];
    for frame in 0..128 {
        envelope.advance(adsr, clock + frame, 1);
        levels.push(envelope.level.into());
    }
    levels
}

/// What the chip gives for the columns of one row, with its clock starting at `clock`.
fn columns(table: &Value, rate: u8, clock: u32) -> Vec<i64> {
    let id = table["id"].as_str().unwrap();
    let slope = Slope { rate, exponential: id.contains("exponential") };
    let blank = Adsr::default();
    let (phase, adsr) = match id.split('_').next().unwrap() {
        "attack" => (Phase::Attack, blank.with_attack(slope).with_decay_rate(15)),
        "decay" => (Phase::Decay, blank.with_decay_rate(rate)),
        "sustain" => (
            Phase::Sustain,
            blank.with_sustain(slope).with_sustain_falling(id.ends_with("decrease")),
        ),
        _ => (Phase::Release, blank.with_release(slope)),
    };
    let level = table["setup"]["start_level"].as_i64().unwrap_or(0) as i16;
    let all = levels(Envelope { level, phase }, adsr, clock);
    let changed: Vec<_> = all.iter().copied().skip_while(|&level| level == all[0]).collect();
    match id {
        "attack_linear_step" | "decay" => changed,
        "attack_exponential_step" => {
            let knee = all.iter().position(|&level| level >= 0x6000).unwrap();
            vec![all[1], all[knee + 1] - all[knee]]
        }
        "sustain_linear_increase" => [&all[..1], &changed].concat(),
        "sustain_linear_step" => {
            let period = changed.iter().take_while(|&&level| level == changed[0]).count() as i64;
            // He writes 0 for a step on every frame.
            vec![changed[0] - all[0], if period == 1 { 0 } else { period }]
        }
        "release_exponential" => all[1..].to_vec(),
        _ => all,
    }
}

/// Whether each cell of a row fits, with the clock in the phase that suits the row best.
fn level_row_fits(table: &Value, row: &Value) -> Vec<bool> {
    let fits = |clock| {
        let ours = columns(table, row["rate"].as_u64().unwrap() as u8, clock);
        cells(row).zip(ours).map(|(cell, level)| cell["printed"] == level).collect::<Vec<_>>()
    };
    (0..32).map(fits).max_by_key(|fits| fits.iter().filter(|&&fit| fit).count()).unwrap()
}

/// Whether each run's time from key-on to the envelope's first step fits.
fn delay_row_fits(table: &Value, previous: Option<&Value>, row: &Value) -> Vec<bool> {
    let rate = row["rate"].as_u64().unwrap() as u8;
    let period = |row: &Value| row["step_period_samples"].as_u64().unwrap() as usize;
    let mut spu = Spu::new();
    let mut delay_from = |clock| {
        key_on_at(&mut spu, clock, Adsr::default().with_attack(Slope { rate, exponential: false }));
        (run_to_first_step(&mut spu) - 1) as f64
    };
    let frames = |cell: &Value| cell["printed"].as_f64().unwrap() / CYCLES_PER_FRAME;
    if rate < 52 {
        // The write falls anywhere in a pair of frames, and polling is not exact.
        let range = delay_from(0) - 0.2..=delay_from(1) + 0.05;
        return cells(row).map(|cell| range.contains(&frames(cell))).collect();
    }
    // Each slower run began a fixed time after the step that ended the last: the time taken to
    // print its result, which was fitted for each number of digits.
    let dead_times = &table["model"]["fitted_dead_time_samples_by_digits_of_previous_result"];
    // Rate 104 was run but not printed. Its period is that of 105.
    let previous = previous.filter(|previous| previous["rate"] == rate - 1).unwrap_or(row);
    let fits = |run: usize| {
        let (kind, before, last) = match run {
            0 => ("first_run", previous, 2),
            _ => ("later_runs", row, run - 1),
        };
        let digits = before["cells"][last]["printed"].to_string().len();
        let dead_time = dead_times[kind][digits.to_string()].as_f64().unwrap();
        (period(before) / 2..period(row)).step_by(period(before)).any(|last_step| {
            let write = last_step as f64 + dead_time;
            let delay = write.round() + delay_from(write.round() as usize) - write;
            (delay - frames(&row["cells"][run])).abs() <= 0.35
        })
    };
    (0..3).map(fits).collect()
}

fn cells(row: &Value) -> impl Iterator<Item = &Value> {
    row["cells"].as_array().unwrap().iter().filter(|cell| cell["status"] != "blank")
}

#[test]
#[ignore = "reads ../shared"]
fn all_fit_but_five_typos_and_two_frames_of_minus_one() {
    let (mut fitting, mut typos, mut minus_ones) = (0, 0, 0);
    for table in shared_json("envelope-tables.json")["tables"].as_array().unwrap() {
        let rows = table["rows"].as_array().unwrap();
        for (index, row) in rows.iter().enumerate() {
            let fits = match table["id"].as_str().unwrap() {
                "key_on_delay" => delay_row_fits(table, rows[..index].last(), row),
                _ => level_row_fits(table, row),
            };
            for (cell, fits) in cells(row).zip(fits) {
                match () {
                    () if fits => fitting += 1,
                    () if cell["status"] == "typo" => typos += 1,
                    () if cell["printed"] == 0xFFFF => minus_ones += 1,
                    () => panic!("{} at rate {}: {cell}", table["id"], row["rate"]),
                }
            }
        }
    }
    assert_eq!((fitting, typos, minus_ones), (902, 5, 2));
}
