use spume_bank::{FIRST_KIT, Span};
use spume_import::envelope::attack_seconds;
use spume_import::{
    CONSOLE_SAMPLE_BYTES, Error, Imported, Instruments, Options, Progress, detect_root, import,
};

use crate::made::{assert_noted, assert_refused, bytes16, chunk, sine, words};
use crate::played::{assert_in_tune, pitch, play, sample_of, tones};

type Zones<'a> = &'a [&'a [[i16; 2]]];

/// One looped A4 that is stated to be 10 cents flat, with presets as bank, number and zones.
fn font(presets: &[(i16, i16, Zones)], instruments: &[Zones]) -> Vec<u8> {
    let name = |name: String| format!("{name:\0<20}").into_bytes();
    let tables = |owners: Vec<(Vec<u8>, Zones)>, after: usize, ids: [&[u8; 4]; 3]| {
        let (mut heads, mut bags, mut generators) = (Vec::new(), Vec::new(), Vec::new());
        let end = (vec![0; owners[0].0.len()], &[&[][..]][..]);
        for (head, zones) in owners.into_iter().chain([end]) {
            heads.extend([head, bytes16(&[bags.len() as i16 / 2]), vec![0; after]].concat());
            for zone in zones {
                bags.extend([generators.len() as i16 / 2, 0]);
                generators.extend(zone.as_flattened());
            }
        }
        [
            chunk(ids[0], &heads),
            chunk(ids[1], &bytes16(&bags)),
            chunk(ids[2], &bytes16(&generators)),
        ]
        .concat()
    };
    let preset = |&(bank, number, zones)| {
        ([name(format!("P{bank}:{number}")), bytes16(&[number, bank])].concat(), zones)
    };
    let presets = tables(presets.iter().map(preset).collect(), 12, [b"phdr", b"pbag", b"pgen"]);
    let instruments = tables(
        instruments.iter().map(|&zones| (name("I".into()), zones)).collect(),
        0,
        [b"inst", b"ibag", b"igen"],
    );
    let places = [100, 1100, 300, 800, 22_000].map(u32::to_le_bytes).concat();
    let shdr = chunk(
        b"shdr",
        &[name("A4".into()), places, vec![69, 10, 0, 0, 1, 0], vec![0; 46]].concat(),
    );
    let smpl = chunk(b"smpl", &bytes16(&words(&sine(440.0, 22_000, 1200))));
    let lists =
        [[b"sdta", &smpl[..]].concat(), [b"pdta", &presets[..], &instruments, &shdr].concat()];
    chunk(b"RIFF", &[b"sfbk", &lists.map(|list| chunk(b"LIST", &list)).concat()[..]].concat())
}

fn open(font: Vec<u8>, options: &Options) -> Result<Imported, Error> {
    Instruments::from_sf2("font", font, options)?.encode(&Progress::default())
}

fn range(low: i16, high: i16) -> i16 {
    high << 8 | low
}

fn full_font() -> Vec<u8> {
    let split: Zones = &[
        &[[54, 1], [34, -1200], [52, -10]],
        &[[43, range(0, 59)], [17, -500], [8, 5000], [53, 0]],
        &[[43, range(60, 127)], [44, range(20, 127)], [58, 57], [48, 300], [53, 0]],
    ];
    let drum: Zones = &[&[[43, range(42, 44)], [56, 0], [54, 1], [57, 3], [53, 0]]];
    let lead: Zones =
        &[&[[51, -12]], &[[43, range(40, 127)], [44, range(0, 110)], [34, 1200], [41, 0]]];
    font(&[(8, 5, &[&[[41, 1]]]), (0, 5, lead), (128, 0, &[&[[41, 1]]])], &[split, drum])
}

#[test]
fn presets_add_to_their_instruments() {
    let Imported { bank, notes } = open(full_font(), &Options::default()).unwrap();
    let (low, high) = (tones(&bank, 5, 50, 99)[0], tones(&bank, 5, 60, 99)[0]);
    assert_eq!(
        (low.keys, high.velocities),
        (Span { low: 40, high: 59 }, Span { low: 20, high: 110 })
    );
    assert_eq!((low.pan, low.volume, high.pan, high.volume), (0, 127, 64, 54));
    assert!((attack_seconds(low.adsr.attack()) - 1.0).abs() < 0.15);
    assert_in_tune(&bank, 5, 59, 47.0);
    [60, 100, 120].into_iter().for_each(|key| assert_in_tune(&bank, 5, key, key.into()));
    [42, 44].into_iter().for_each(|key| assert_in_tune(&bank, FIRST_KIT, key, 69.1));
    assert_eq!(tones(&bank, FIRST_KIT, 43, 99)[0].choke_group, Some(3));
    assert_noted(&notes, "P8:5 to 0");
    assert_noted(&notes, "no filter, so these are brighter: P0:5");
}

#[test]
fn a_pitch_envelope_is_held_where_it_sustains() {
    let halfway: Zones = &[&[[54, 1], [52, -10], [7, 400], [29, 500], [53, 0]]];
    let bank = open(font(&[(0, 0, &[&[[41, 0]]])], &[halfway]), &Options::default()).unwrap().bank;
    assert_in_tune(&bank, 0, 69, 71.0);
}

#[test]
fn only_what_a_song_would_play_is_made() {
    let made = |wanted: &[u8]| {
        let options = Options { wanted_programs: Some(wanted.into()), ..Options::default() };
        open(full_font(), &options).unwrap().bank.programs.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(made(&[0]), [0]);
    assert_eq!(made(&[9, FIRST_KIT + 16]), [5, FIRST_KIT]);
    assert_eq!(made(&[]), [0, 5, FIRST_KIT]);
}

#[test]
fn programs_and_a_variation_can_be_chosen() {
    let options = Options { programs: Some(vec![5, 9]), variation: Some(8), ..Options::default() };
    let Imported { bank, notes } = open(full_font(), &options).unwrap();
    assert_eq!(bank.programs.values().map(|program| &program.name).collect::<Vec<_>>(), ["P8:5"]);
    assert_noted(&notes, "not chosen: 0 P0:5, 128 P128:0");
    assert_noted(&notes, "no program: 9");
    assert_refused(
        open(full_font(), &Options { programs: Some(vec![9]), ..Options::default() }),
        "it has 0, 5, 128",
    );
}

#[test]
fn no_damaged_font_panics() {
    let font = full_font();
    assert_refused(open(font[..1000].to_vec(), &Options::default()), "cut off");
    let mut opened = 0;
    for (at, byte) in
        (0..44).chain(2430..font.len()).flat_map(|at| [0, 0x7F, 0xFF].map(|byte| (at, byte)))
    {
        let mut damaged = font.clone();
        damaged[at] = byte;
        if let Ok(instruments) = Instruments::from_sf2("", damaged, &Options::default()) {
            opened += usize::from(
                instruments.counts().bytes < 2000
                    && at % 4 == 0
                    && instruments.encode(&Progress::default()).is_ok(),
            );
        }
    }
    assert!(opened > 100);
}

const TIMGM: &str = "/usr/share/sounds/sf2/TimGM6mb.sf2";

#[test]
#[ignore = "needs timgm6mb-soundfont"]
fn timgm_is_whole_in_tune_and_under_the_pitch_limit() {
    let instruments =
        Instruments::open(TIMGM.as_ref(), &Options::default(), &Progress::default()).unwrap();
    let (counts, bank) =
        (instruments.counts(), instruments.encode(&Progress::default()).unwrap().bank);
    assert_eq!(
        (counts.programs, counts.tones, counts.samples),
        (136, bank.tones().count(), bank.samples.len())
    );
    assert!(
        bank.tones()
            .all(|tone| pitch(tone, tone.keys.high) < 16_383.5
                || sample_of(&bank, tone).rate_hz < 210)
    );
    // Piano, organ, guitar, bass, violin, trumpet, oboe, clarinet and flute.
    for program in [0, 16, 24, 33, 40, 56, 68, 71, 73] {
        for key in [55, 64, 72] {
            let pcm: Vec<f32> =
                play(&bank, program, key, 30_000).into_iter().map(|x| x as f32).collect();
            let off = detect_root(&pcm, 44_100).unwrap() - f64::from(key);
            assert!(
                (off - 12.0 * (off / 12.0).round()).abs() < 0.2,
                "program {program}, key {key}: {off}"
            );
        }
    }
}

#[test]
#[ignore = "needs timgm6mb-soundfont"]
fn chosen_programs_of_timgm_fit_the_console() {
    let programs = Some((0..64).chain([FIRST_KIT]).collect());
    let options = Options { programs, fit_bytes: Some(CONSOLE_SAMPLE_BYTES), ..Options::default() };
    let Imported { bank, notes } = import(TIMGM.as_ref(), &options, &Progress::default()).unwrap();
    assert!((CONSOLE_SAMPLE_BYTES * 95 / 100..=CONSOLE_SAMPLE_BYTES).contains(&bank.ram_bytes()));
    assert_eq!(bank.programs.len(), 65);
    assert_noted(&notes, "was lowered");
}

/// Filter 0 at a loop's start is the encoder's last resort, and ticks unless the sound is noisy.
#[test]
#[ignore = "needs timgm6mb-soundfont"]
fn timgms_loops_repeat_exactly_and_seldom_by_a_coarse_block() {
    let options = Options { programs: Some((0..128).collect()), ..Options::default() };
    let bank = import(TIMGM.as_ref(), &options, &Progress::default()).unwrap().bank;
    let (mut loops, mut coarse) = (0, 0);
    for (sample, start) in bank.samples.iter().filter_map(|it| Some((it, it.loop_start()?))) {
        let pass = &sample.adpcm[start / 28 * 16..];
        let decoded = spume_spu::adpcm::decode(&[&sample.adpcm[..], pass].concat());
        assert_eq!(decoded[start..sample.frames()], decoded[sample.frames()..], "{}", sample.name);
        let coarsest_other = pass.chunks(16).skip(1).map(|block| block[0] & 15).min().unwrap_or(0);
        loops += 1;
        coarse += usize::from(pass[0] >> 4 == 0 && (pass[0] & 15) + 1 < coarsest_other);
    }
    println!("{coarse} of {loops}");
    assert!(loops > 300 && coarse * 100 <= loops, "{coarse} of {loops}");
}
