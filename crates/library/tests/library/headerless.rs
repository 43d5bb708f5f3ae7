use fastrand::Rng;
use spume_bank::Summary;
use spume_library::Format;

use super::*;

fn bounds(entry: &Entry) -> (usize, usize) {
    let Summary::Sample { frames, .. } = entry.summary else {
        panic!("{} is no sample", entry.name)
    };
    (entry.place.offset as usize, frames / 28 * 16)
}

#[test]
fn samples_are_found_at_every_alignment_with_their_bounds() {
    let mut rng = Rng::with_seed(1);
    let (mut archive, mut planted) = (Vec::new(), Vec::new());
    for index in 0..320 {
        let at = (archive.len() + rng.usize(50..500)).next_multiple_of(16) + index % 16;
        archive.extend(made::noise(rng.u64(..), at - archive.len()));
        let (bytes, len) = made::varied_sample(&mut rng);
        archive.extend(bytes);
        planted.push((at, len));
    }
    let found: Vec<_> = open_bytes("DATA", archive).entries.iter().map(bounds).collect();
    let right = planted.iter().filter(|planted| found.contains(planted)).count();
    assert!(
        right * 100 >= planted.len() * 99 && found.len() <= planted.len(),
        "{right} right of {}",
        found.len()
    );
}

#[test]
fn a_sample_has_its_loop_and_a_root_marked_as_a_guess() {
    let pcm: Vec<_> = (0..28 * 60)
        .map(|frame| (9000.0 * (f64::from(frame) * std::f64::consts::TAU / 140.0).sin()) as i16)
        .collect();
    let sample = made::flagged([vec![[0; 16]], made::encode(&pcm)].concat(), Some(11));
    let library = open_bytes("DATA", [made::noise(1, 333), sample, made::noise(2, 333)].concat());
    assert_eq!(library.entries[0].format, Format::Headerless);
    let sample = &load_bank(&library.entries[0]).samples[0];
    assert_eq!(sample.loop_start(), Some(11 * 28));
    let (root, key) = (sample.root.unwrap(), 69.0 + 12.0 * (44_100.0_f64 / 140.0 / 440.0).log2());
    assert!(root.guessed && (root.key - key).abs() < 0.05, "{root:?}");
}

#[test]
fn a_sound_that_begins_late_in_its_first_block_keeps_that_block() {
    let mut pcm = made::sound(&mut Rng::with_seed(5), 28 * 40);
    pcm[..28].fill(0);
    pcm[27] = 40;
    let sample = made::flagged([vec![[0; 16]], made::encode(&pcm)].concat(), None);
    let library = open_bytes("DATA", [made::noise(1, 333), sample.clone()].concat());
    assert_eq!(adpcm(&library.entries[0]), sample);
}

#[test]
fn a_sound_ram_dump_gives_its_samples_short_ones_too() {
    let samples = [
        made::sample(1, 4, Some(1)),
        made::sample(2, 200, None),
        made::sample(3, 3, Some(1)),
        made::sample(4, 90, Some(8)),
    ];
    for reverb_area in [vec![0; 0x8000], made::noise(1, 0x8000)] {
        let mut ram = [vec![0; 0x1010], samples.concat()].concat();
        ram.resize(0x7_8000, 0);
        let library = open_bytes("spu.ram", [ram, reverb_area].concat());
        assert_eq!(library.entries.iter().map(adpcm).collect::<Vec<_>>(), samples);
    }
}

#[test]
fn programs_tables_and_quiet_pcm_give_nothing() {
    let mut rng = Rng::with_seed(1);
    let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let table = (0..40_000_u32)
        .flat_map(|n| [u32::from(n % 23 == 0) << 8 | 0x12, n, rng.u32(..4096), 0x8001_0000 + 4 * n])
        .flat_map(u32::to_le_bytes);
    let mut bytes: Vec<u8> = program.into_iter().take(4 << 20).chain(table).collect();
    for _ in 0..200 {
        bytes.extend(
            made::sound(&mut rng, 3000).into_iter().flat_map(|frame| (frame / 64).to_le_bytes()),
        );
    }
    assert_refused(try_open_bytes("DATA", bytes), "a format that Spume reads");
}
