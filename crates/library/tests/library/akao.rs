use spume_bank::Sound;
use spume_spu::Adsr;

use super::*;

const ADDRESS: u32 = 0x2_0000;
/// Exponential attack 16, decay 3, level 9, falling exponential sustain 80, exponential release 12.
const ENVELOPE: [u8; 8] = [16, 3, 9, 80, 12, 5, 7, 7];
const ADSR: Adsr = Adsr { adsr1: 0x9039, adsr2: 0xD42C };

/// Two samples that repeat without a flag to say from where, and where the second begins.
fn body() -> (Vec<u8>, u32) {
    let mut bytes = [made::sample(1, 30, Some(1)), made::sample(2, 50, Some(1))].concat();
    bytes.chunks_mut(16).for_each(|block| block[1] &= 3);
    (bytes, 30 * 16)
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// An octave from key 72, for a sample whose root at 44.1 kHz is `root_key`.
fn pitches(root_key: f64, scale: f64) -> Vec<u8> {
    words(
        &(72..84)
            .map(|key| (scale * 4096.0 * ((f64::from(key) - root_key) / 12.0).exp2()) as u32)
            .collect::<Vec<_>>(),
    )
}

fn early_records(address: u32) -> Vec<u8> {
    let record = |start: u32, root_key| {
        [
            words(&[address + start, address + start + 5 * 16]),
            ENVELOPE.to_vec(),
            pitches(root_key, 1.0),
        ]
        .concat()
    };
    [record(0, 72.0), record(body().1, 66.5)].concat()
}

fn set(first: u32, count_or_end: u32, records: &[u8]) -> Vec<u8> {
    let mut header =
        [b"AKAO".to_vec(), words(&[1, 0, 0, ADDRESS, body().0.len() as u32, first, count_or_end])]
            .concat();
    header.resize(0x40, 0);
    [made::noise(1, 123), header, records.to_vec(), body().0, made::noise(2, 99)].concat()
}

#[track_caller]
fn check(library: &Library, first: u8, unity_keys: [f64; 2]) {
    assert_eq!(library.entries.len(), 1, "{:?}", listing(library));
    let bank = load_bank(&library.entries[0]);
    assert_eq!(bank.programs.keys().copied().collect::<Vec<_>>(), [first, first + 1]);
    assert_eq!(adpcm(&library.entries[0]), body().0);
    for (index, (tone, unity_key)) in bank.tones().zip(unity_keys).enumerate() {
        assert_eq!((tone.sound, tone.adsr), (Sound::Sample(index), ADSR));
        assert!((tone.tuning.unity_key() - unity_key).abs() < 0.01, "{tone:?}");
        assert_eq!(bank.samples[index].loop_start(), Some(5 * 28));
    }
}

#[test]
fn a_late_set_has_its_tuning_loops_and_envelopes() {
    let record = |start: u32, fine: i16| {
        words(&[start, start + 5 * 16, 60 << 16 | u32::from(fine as u16), 0xD42C_9039])
    };
    let records = [record(0, 0x1000), record(body().1, -0x1000)].concat();
    // The driver makes 4608 and 3840 of these at the root key.
    let keys = [4608.0_f64, 3840.0].map(|pitch| 60.0 - 12.0 * (pitch / 4096.0).log2());
    check(&open_bytes("WAVE.DAT", set(32, 2, &records)), 32, keys);
}

#[test]
fn an_early_set_ends_where_it_says_or_at_128() {
    check(&open_bytes("WAVE.DAT", set(64, 66, &early_records(ADDRESS))), 64, [72.0, 66.5]);
    check(&open_bytes("WAVE.DAT", set(126, 0, &early_records(ADDRESS))), 126, [72.0, 66.5]);
    check(&open_bytes("WAVE.DAT", set(254, 0, &early_records(ADDRESS))), 0, [72.0, 66.5]);
}

#[test]
fn a_hybrid_set_is_told_from_a_late_one() {
    let record = |start: u32, root_key| {
        [words(&[start, start + 5 * 16]), pitches(root_key, 256.0), ENVELOPE.to_vec()].concat()
    };
    check(
        &open_bytes("WAVE.DAT", set(0, 2, &[record(0, 72.0), record(body().1, 66.5)].concat())),
        0,
        [72.0, 66.5],
    );
}

fn instr(address: u32) -> (Vec<u8>, Vec<u8>) {
    let mut table = early_records(address);
    table.resize(128 * 64, 0);
    (table, [words(&[address, body().0.len() as u32, 0, 0]), body().0].concat())
}

#[test]
fn the_instr_files_are_joined_wherever_they_lie() {
    let (dat, all) = instr(0x1010);
    let files = [("INSTR.ALL", all.clone()), ("INSTR.DAT", dat.clone())];
    let on_disk = folder(&files);
    for path in ["", "INSTR.ALL", "INSTR.DAT"] {
        check(&open(&on_disk.path().join(path)), 0, [72.0, 66.5]);
    }
    check(&open_bytes("ff7.bin", made::raw_image(&made::iso(&files))), 0, [72.0, 66.5]);
    let rip =
        open_bytes("ff7.psf", made::psf(0x800E_0000, &[all, vec![0; 5000], dat].concat(), b""));
    check(&rip, 0, [72.0, 66.5]);
    assert_eq!(notices(&rip, NoticeKind::NoSong).len(), 1);

    assert_refused(try_open_bytes("INSTR.DAT", instr(0x1010).0), "needs INSTR.ALL");

    let (dat, all) = instr(0x3_8560);
    check(&open(folder(&[("INSTR2.ALL", all), ("INSTR2.DAT", dat)]).path()), 53, [72.0, 66.5]);
}

#[test]
fn no_damage_makes_it_panic() {
    let whole = set(64, 66, &early_records(ADDRESS));
    for (at, value) in (123..123 + 0xC0).flat_map(|at| [(at, 0), (at, 0x80), (at, 0xFF)]) {
        let mut damaged = whole.clone();
        damaged[at] = value;
        for entry in
            try_open_bytes("WAVE.DAT", damaged).map_or(Vec::new(), |library| library.entries)
        {
            load_bank(&entry).validate().unwrap();
        }
    }
}
