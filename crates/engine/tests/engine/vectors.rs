//! The registers that Sony's libraries 3.5 and 4.6 gave when their decompilations were run.
//!
//! Left out, each because it is one of Sony's bugs:
//! - `pitch` and `bend` under 3.5, where the register wraps past 16 bits: a note four octaves up
//!   would stop. Spume stays at the chip's limit.
//! - `controller_on_held_note` under 4.6, where a volume or pan of 0 counts as 1. They are held to
//!   3.5 instead.
//! - `noise` under 3.5, which ignores velocity, CC7 and the bank's volume. They are held to 4.6.
//! - `damper` under 3.5, where the sum carries out of the release rate. They are held to 4.6.
//! - `nrpn_adsr_3_5`: only the bit that makes the release exponential, which 3.5 always clears.
//! - `echo_delay` with a delay of 0, where the addresses wrap.
//!
//! `sample_address` is about the layout of a VAB, not the driver.

use std::sync::LazyLock;

use serde_json::Value;
use spume_bank::{Bank, PitchLaw, Sound, Tone, Tuning};
use spume_engine::formulas::{Claim, Mix, Occupant, choose_voice};
use spume_reverb::{Echo, Mode, Register, Settings};
use spume_spu::{Adsr, PITCH_LIMIT};

use crate::rig::*;

static VECTORS: LazyLock<Value> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/driver/vectors.json");
    serde_json::from_slice(&std::fs::read(path).expect(path)).unwrap()
});

fn rows(section: &str, count: usize) -> &'static [Value] {
    let rows = VECTORS[section].as_array().unwrap();
    assert_eq!(rows.len(), count);
    rows
}

fn byte(value: &Value) -> u8 {
    value.as_u64().unwrap().try_into().unwrap()
}

fn word(value: &Value) -> u16 {
    value.as_u64().unwrap().try_into().unwrap()
}

fn pair(value: &Value) -> [u16; 2] {
    [word(&value[0]), word(&value[1])]
}

/// Returns the rows that were left out.
fn check_pitches(rows: &[Value]) -> usize {
    let mut wrapped = 0;
    for row in rows {
        let or = |name: &str, default: u8| row.get(name).map_or(default, byte);
        for (law, name) in [(PitchLaw::Early, "pitch_3_5"), (PitchLaw::Late, "pitch_4_6")] {
            let tone = Tone {
                tuning: Tuning { centre: byte(&row["center"]), shift: byte(&row["shift"]) },
                bend_down_semitones: or("pbmin", 2),
                bend_up_semitones: or("pbmax", 2),
                ..tone()
            };
            let mut rig = Rig::new(Bank { pitch_law: law, ..bank_of([(0, vec![tone])]) });
            rig.play_seq(&[
                (0, &[0x90, byte(&row["note"]), 100]),
                (0, &[0xE0, 85, or("bend_msb", 64)]),
            ]);
            let pitch = rig.run(1).voice().pitch;
            if law == PitchLaw::Early
                && byte(&row["note"]).saturating_sub(byte(&row["center"])) >= 48
            {
                assert_eq!(pitch, PITCH_LIMIT);
                wrapped += 1;
            } else {
                assert_eq!(pitch, word(&row[name]).min(PITCH_LIMIT), "{name} of {row}");
            }
        }
    }
    wrapped
}

#[test]
#[ignore = "reads ../shared"]
fn pitch() {
    assert_eq!(check_pitches(rows("pitch", 130)), 1);
}

#[test]
#[ignore = "reads ../shared"]
fn bend() {
    assert_eq!(check_pitches(rows("bend", 120)), 0);
}

fn mix(row: &Value) -> Mix {
    Mix {
        velocity: byte(&row["velocity"]),
        part_volume: byte(&row["cc7"]),
        bank_volume: byte(&row["bank_vol"]),
        program_volume: byte(&row["prog_vol"]),
        tone_volume: byte(&row["tone_vol"]),
        song_volume: [byte(&row["seq_l"]), byte(&row["seq_r"])],
        pans: [byte(&row["tone_pan"]), byte(&row["prog_pan"]), byte(&row["cc10"])],
    }
}

/// The registers from a SEQ that sets up the mix, plays a note and then sends `controller`. A
/// game sets the song's volume, so the driver is checked with that at full.
fn played(mix: Mix, sound: Sound, controller: [u8; 2]) -> [u16; 2] {
    let tone = Tone { sound, volume: mix.tone_volume, pan: mix.pans[0], ..tone() };
    let mut bank = Bank { volume: mix.bank_volume, ..bank_of([(0, vec![tone])]) };
    let program = bank.programs.get_mut(&0).unwrap();
    (program.volume, program.pan) = (mix.program_volume, mix.pans[1]);
    let mut rig = Rig::new(bank);
    rig.play_seq(&[
        (0, &[0xB0, 7, mix.part_volume]),
        (0, &[0xB0, 10, mix.pans[2]]),
        (0, &[0x90, 60, mix.velocity]),
        (0, &[0xB0, controller[0], controller[1]]),
    ]);
    rig.run(1).voice().volume
}

fn at_full_song_volume(mix: Mix) -> [u16; 2] {
    Mix { song_volume: [127; 2], ..mix }.registers()
}

#[test]
#[ignore = "reads ../shared"]
fn volume() {
    for row in rows("volume", 150) {
        assert_eq!(mix(row).registers(), [word(&row["left"]), word(&row["right"])], "{row}");
        assert_eq!(
            played(mix(row), Sound::Sample(0), [1, 0]),
            at_full_song_volume(mix(row)),
            "{row}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn controller_on_held_note() {
    for row in rows("controller_on_held_note", 60) {
        let (number, value, mut after) = (byte(&row["cc"]), byte(&row["value"]), mix(row));
        match number {
            7 => after.part_volume = value,
            10 => after.pans[2] = value,
            _ => after.program_volume = value,
        }
        assert_eq!(after.registers(), pair(&row["lr_3_5"]), "{row}");
        assert_eq!(
            played(mix(row), Sound::Sample(0), [number, value]),
            at_full_song_volume(after),
            "{row}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn noise() {
    for row in rows("noise", 16) {
        assert_eq!(mix(row).registers(), pair(&row["lr_4_6"]), "{row}");
        assert_eq!(
            played(mix(row), Sound::Noise { clock: None }, [1, 0]),
            at_full_song_volume(mix(row))
        );
        let tuning = Tuning { centre: byte(&row["center"]), shift: 0 };
        let render = |clock| {
            Rig::of([Tone::new(Sound::Noise { clock }, tuning)])
                .on(byte(&row["note"]))
                .render(SECOND)
        };
        assert!(render(None) == render(Some(byte(&row["clock"]))), "{row}");
    }
}

fn adsr_after(adsr: Adsr, controllers: &[[u8; 3]]) -> Adsr {
    let mut events: Vec<(u8, &[u8])> = controllers.iter().map(|bytes| (0, &bytes[..])).collect();
    events.push((0, &[0x90, 60, 100]));
    Rig::of([Tone { adsr, ..tone() }]).play_seq(&events).run(1).voice().adsr
}

#[test]
#[ignore = "reads ../shared"]
fn damper() {
    for row in rows("damper", 8) {
        let adsr = Adsr { adsr1: 0xFF, adsr2: word(&row["adsr2"]) };
        assert_eq!(adsr_after(adsr, &[[0xB3, 64, 127]]).adsr2, word(&row["adsr2_4_6"]), "{row}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn nrpn_adsr() {
    const EXPONENTIAL_RELEASE: u16 = 0x20;
    for row in rows("nrpn_adsr_3_5", 18) {
        let ([adsr1, adsr2], attribute) = (pair(&row["adsr_before"]), byte(&row["attribute"]));
        let nrpn = [[0xB0, 99, 0], [0xB0, 98, attribute], [0xB0, 6, byte(&row["value"])]];
        let after = adsr_after(Adsr { adsr1, adsr2 }, &nrpn);
        assert_eq!(
            [after.adsr1, after.adsr2 & !EXPONENTIAL_RELEASE],
            pair(&row["adsr_after"]),
            "{row}"
        );
        assert_eq!(after.release().exponential, attribute != 10, "{row}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn steal() {
    for row in rows("steal", 60) {
        let claims = (0..4).map(|voice| {
            let occupant = Occupant {
                priority: byte(&row["priority"][voice]),
                level: word(&row["envelope"][voice]) as i16,
                held: row["released"][voice] == false,
                order: voice as u64,
            };
            Claim::on(Some(occupant), byte(&row["new_priority"]))
        });
        assert_eq!(
            choose_voice(&Vec::from_iter(claims)).map(|voice| voice as u64),
            row["voice"].as_u64(),
            "{row}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn echo_delay_and_depth() {
    for row in rows("echo_delay", 32).iter().filter(|row| row["delay"] != 0) {
        let echo = Echo {
            delay: byte(&row["delay"]),
            feedback: Some(byte(&row["feedback"])),
            ..Echo::DEFAULT
        };
        let registers =
            Settings { echo, ..Settings::of(Mode::ALL[usize::from(byte(&row["mode"]))]) }
                .registers();
        let named: Vec<_> = Register::ALL
            .into_iter()
            .filter(|register| row.get(register.name()).is_some())
            .collect();
        assert_eq!(named.len(), 7);
        named.into_iter().for_each(|register| {
            assert_eq!(registers[register], word(&row[register.name()]), "{row}")
        });
    }
    for row in rows("reverb_depth", 7) {
        assert_eq!(Settings::depth_from_midi(byte(&row["depth"])) as u16, word(&row["register"]));
    }
}
