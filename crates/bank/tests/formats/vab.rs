use std::fs;

use spume_bank::{Bank, Sound, Span, Tone, Tuning, read_file, vab};
use spume_spu::Adsr;
use tempfile::TempDir;

use crate::made::{self, adpcm, one_shot, only, refusal, tone, usual_vh_and_vb, vh_and_vb};

fn read(parts: &[Vec<u8>; 2]) -> Bank {
    made::bank(only(&parts.concat(), "piano.vab"))
}

fn sounds(bank: &Bank) -> Vec<Sound> {
    bank.tones().map(|tone| tone.sound).collect()
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn open(folder: &TempDir, name: &str) -> Result<Bank, String> {
    let mut items = read_file(&folder.path().join(name)).map_err(|error| error.to_string())?;
    Ok(Bank { name: "piano".into(), ..made::bank(items.remove(0)) })
}

#[test]
fn every_field_is_the_banks_own() {
    let bank = read(&usual_vh_and_vb(7, 1));
    let program = &bank.programs[&2];
    assert_eq!((bank.volume, program.volume, program.pan), (120, 110, 50));
    let expected = Tone {
        keys: Span { low: 40, high: 80 },
        volume: 101,
        pan: 33,
        priority: 9,
        reverb: true,
        bend_down_semitones: 5,
        bend_up_semitones: 7,
        adsr: Adsr { adsr1: 0x80FF, adsr2: 0x5FCD },
        ..Tone::new(Sound::Sample(0), Tuning { centre: 72, shift: 70 })
    };
    assert_eq!(program.tones[0], expected);
    assert_eq!(bank.samples[0].tuning(), expected.tuning);
    assert_eq!(bank.programs.keys().collect::<Vec<_>>(), [&2, &7, &63]);
}

#[test]
fn empty_and_unused_samples_keep_their_numbers() {
    let parts = usual_vh_and_vb(7, 1);
    let bank = read(&parts);
    let noise = Sound::Noise { clock: None };
    assert_eq!(sounds(&bank), [Sound::Sample(0), Sound::Sample(2), Sound::Sample(1), noise]);
    let stored: Vec<_> = bank.samples.iter().map(|sample| &sample.adpcm[..]).collect();
    assert_eq!(stored.iter().map(|adpcm| adpcm.len()).collect::<Vec<_>>(), [96, 0, 64, 48]);
    assert_eq!(stored.concat(), parts[1]);
}

#[test]
fn every_version_gives_the_same_bank() {
    for version in [0, 4, 5, 6, 0x20] {
        assert_eq!(read(&usual_vh_and_vb(version, 1)), read(&usual_vh_and_vb(7, 1)), "{version}");
    }
}

#[test]
fn slots_past_the_program_count_are_ignored() {
    let clean = vh_and_vb(7, &[(0, vec![tone(1)])], &[one_shot(1, 3)]);
    let mut tracker = clean.clone();
    (1..128).for_each(|slot| tracker[0][32 + 16 * slot] = 1);
    assert_eq!(read(&tracker), read(&clean));
}

#[test]
fn a_sample_with_no_end_flag_stops_before_the_next() {
    let bank = read(&vh_and_vb(7, &[(0, vec![tone(1)])], &[adpcm(1, &[0; 3]), one_shot(2, 9)]));
    assert_eq!(bank.samples[0].frames(), 84);
}

#[test]
fn a_tone_without_a_sample_is_left_out_and_wild_values_are_tamed() {
    let mut wild = tone(1);
    [0, 2, 3, 7, 12, 13].into_iter().for_each(|at| wild[at] = 255);
    let bank = read(&vh_and_vb(7, &[(0, vec![tone(0), tone(2), wild])], &[one_shot(1, 3)]));
    assert_eq!(sounds(&bank), [Sound::Sample(0)]);
    bank.validate().unwrap();
}

#[test]
fn the_dialect_that_counts_from_zero_has_signed_cents() {
    let mut flat = tone(1);
    flat[5] = -25_i8 as u8;
    let mut parts = vh_and_vb(7, &[(0, vec![flat, tone(0)])], &[one_shot(1, 3), one_shot(2, 4)]);
    let table = parts[0].len() - 512;
    parts[0][table..].rotate_left(2);
    let bank = read(&parts);
    assert_eq!(sounds(&bank), [Sound::Sample(1), Sound::Sample(0)]);
    assert_eq!(bank.samples[1].adpcm, one_shot(2, 4));
    assert_eq!(bank.programs[&0].tones[0].tuning.unity_key(), 72.25);
}

#[test]
fn either_half_finds_the_other_and_equals_the_whole() {
    let parts = usual_vh_and_vb(7, 1);
    let [vh, vb] = &parts;
    let padded =
        |bytes: &[u8]| [bytes, &vec![0; bytes.len().next_multiple_of(2048) - bytes.len()]].concat();
    let decoy = adpcm(5, &vec![0; vb.len() / 16]);
    for (names, vh, vb) in [
        (["piano.vh", "piano.vb"], vh, vb),
        (["PIANO.VH", "Piano.vb"], &padded(vh), &padded(vb)),
        (["head.vh", "BODY.VB"], vh, vb),
    ] {
        let folder = folder(&[(names[0], vh), (names[1], vb), ("a decoy.vb", &decoy)]);
        for name in names {
            assert_eq!(open(&folder, name), Ok(read(&parts)), "{name}");
        }
    }
}

#[test]
fn a_missing_short_or_doubtful_partner_is_named() {
    let [vh, vb] = usual_vh_and_vb(7, 1);
    let [_, twin] = usual_vh_and_vb(7, 20);
    let message = |files: &[(&str, &[u8])]| open(&folder(files), "PIANO.VH").unwrap_err();
    assert!(message(&[("PIANO.VH", &vh)]).contains("PIANO.VH: needs PIANO.VB"));
    assert!(message(&[("PIANO.VH", &vh), ("PIANO.VB", &vb[..99])]).contains("PIANO.VB: cut off"));
    assert!(
        message(&[("PIANO.VH", &vh), ("a.vb", &vb), ("b.vb", &twin)]).contains("a.vb and b.vb")
    );
}

#[test]
fn a_damaged_bank_is_refused_with_its_cause() {
    let whole = vh_and_vb(7, &[(0, vec![tone(1)])], &[one_shot(1, 300)]).concat();
    let edited = |at: usize, value| [&whole[..at], &[value], &whole[at + 1..]].concat();
    assert!(refusal(&whole[..1000], "a.vab").contains("cut off"));
    assert!(refusal(&whole[..whole.len() - 16], "a.vab").contains("cut off"));
    assert!(refusal(&whole[..3104 + 160], "a.vab").contains("cut off"));
    assert!(refusal(&edited(18, 200), "a.vab").contains("200 programs"));
    assert!(refusal(&edited(32, 17), "a.vab").contains("17 tones"));
    assert!(refusal(&[&whole[..3104], &[0xAB; 4800]].concat(), "a.vab").contains("not SPU-ADPCM"));
}

#[test]
fn inside_a_longer_buffer_it_counts_its_bytes_and_refuses_a_false_hit() {
    let whole = usual_vh_and_vb(7, 1).concat();
    assert_eq!(vab::parse(&[&whole[..], &[0xAB; 99]].concat(), "a").unwrap().1, whole.len());
    for filling in [0, 7, b' '] {
        assert!(vab::parse(&[&b"pBAV"[..], &[filling; 99_999]].concat(), "a").is_err());
    }
}
