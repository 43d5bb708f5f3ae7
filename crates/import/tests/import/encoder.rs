use rayon::prelude::*;
use spume_bank::Sample;
use spume_import::{Cancelled, Effort, Encoder, Progress, emphasise, encode};
use spume_spu::adpcm::decode;

use crate::baseline::{beam, font_samples, greedy, recordings, snr_db};
use crate::made::{noise, sine, tone, words};
use crate::played::{play_sample, rms};

fn gain_db(pcm: &[i16]) -> f64 {
    snr_db(pcm, &decode(&encode(pcm, None))[28..]) - snr_db(pcm, &greedy(pcm))
}

#[test]
fn beats_the_best_greedy_search_on_tones() {
    let gains = [110.0, 261.6, 523.3, 1200.0].map(|hz| {
        let pcm = tone(hz, 44_100, 8400, &[0.4, 0.2, 0.1, 0.05, 0.02]).into_iter().enumerate();
        gain_db(&words(&pcm.map(|(n, x)| x * (n as f32 / 280.0).min(1.0)).collect::<Vec<_>>()))
    });
    assert!(gains.iter().all(|&gain| gain >= 0.8) && gains.iter().sum::<f64>() > 4.0, "{gains:?}");
}

/// Cymbals and clicks are coded with filter 0, under which each nearest nibble is the best there
/// is, so no search gains on them. The bounds are just under what the encoder reaches.
#[test]
#[ignore = "needs hydrogen-data"]
fn beats_the_best_greedy_search_on_recordings() {
    let (mut all, mut pitched) = (Vec::new(), Vec::new());
    for (path, pcm) in recordings() {
        let pcm = &pcm[..pcm.len().min(42_000) / 28 * 28];
        let gain = gain_db(pcm);
        assert!(gain > -0.001, "{path:?}: {gain}");
        all.push(gain);
        pitched.extend(
            ["Tom", "Kick", "Conga"]
                .iter()
                .any(|drum| path.to_string_lossy().contains(drum))
                .then_some(gain),
        );
    }
    let mean = |gains: &[f64]| gains.iter().sum::<f64>() / gains.len() as f64;
    assert!(
        all.len() > 100 && mean(&all) > 0.65 && mean(&pitched) > 1.1,
        "{} {}",
        mean(&all),
        mean(&pitched)
    );
}

/// `--nocapture` shows the figures of `docs/importing.md`.
#[test]
#[ignore = "needs hydrogen-data and timgm6mb-soundfont"]
fn matches_a_plain_beam_of_16() {
    let drums = recordings().into_iter().map(|(_, pcm)| pcm).collect();
    for (name, set, least_gain_db) in [("drums", drums, 0.7), ("instruments", font_samples(), 0.95)]
    {
        let figures = |pcm: &Vec<i16>| {
            let pcm = &pcm[..pcm.len().min(5600) / 28 * 28];
            [&decode(&encode(pcm, None))[28..], &beam(pcm, 16), &greedy(pcm)]
                .map(|decoded| snr_db(pcm, decoded))
        };
        let rows: Vec<_> = set.par_iter().map(figures).filter(|row| row[0].is_finite()).collect();
        let spread = |figure: fn(&[f64; 3]) -> f64| {
            let all = || rows.iter().map(figure);
            [
                all().sum::<f64>() / rows.len() as f64,
                all().fold(f64::MAX, f64::min),
                all().fold(f64::MIN, f64::max),
            ]
        };
        let over_greedy = spread(|[ours, _, greedy]| ours - greedy);
        let over_beam = spread(|[ours, beam, _]| ours - beam);
        println!(
            "{} {name}, as mean, least and most dB: {:.2?}; over greedy {over_greedy:.2?}; over the beam {over_beam:.2?}; the beam over greedy {:.2?}",
            rows.len(),
            spread(|row| row[0]),
            spread(|[_, beam, greedy]| beam - greedy),
        );
        assert!(over_beam[0] > 0.15 && over_beam[1] > -0.35 && over_greedy[0] > least_gain_db);
    }
}

#[test]
fn leaves_no_offset() {
    let pcm = words(&tone(55.0, 44_100, 20_000, &[0.02]));
    let decoded = decode(&encode(&pcm, None));
    let offset =
        pcm.iter().zip(&decoded[28..]).map(|(&a, &b)| f64::from(b - a)).sum::<f64>() / 20_000.0;
    assert!(offset.abs() < 0.05, "{offset}");
}

#[test]
fn every_vector_level_gives_the_same_bytes() {
    let square = (0..700).map(|n| if n / 9 % 2 == 0 { 1.0 } else { -1.0 }).collect();
    let pcm = words(
        &[noise(700, 1), square, vec![0.0; 140], tone(315.0, 44_100, 1400, &[0.5, 0.3, 0.1])]
            .concat(),
    );
    for effort in [Effort::Quick, Effort::Full] {
        let encode = |(_, level)| {
            Encoder { level, effort, progress: &Progress::default() }.encode(&pcm, Some(60))
        };
        let all: Vec<_> = spume_spu::simd_levels().into_iter().map(encode).collect();
        assert!(all.iter().all(|bytes| *bytes == all[0]));
        assert!(snr_db(&pcm, &decode(all[0].as_ref().unwrap())[28..]) > 15.0);
    }
}

#[test]
fn a_one_shot_has_a_silent_block_and_is_played_to_its_end() {
    for frames in [0, 1, 14, 15, 28, 55, 56] {
        let adpcm = encode(&vec![8192; frames], None);
        let flags: Vec<u8> = adpcm.chunks(16).map(|block| block[1]).collect();
        assert_eq!(adpcm[..16], [0; 16]);
        assert_eq!((flags.iter().sum::<u8>(), flags.last()), (1, Some(&1)));
        let heard: f64 = play_sample(&Sample::new("", adpcm, 44_100), 0x1000, 300).iter().sum();
        assert!((heard / 0.25 - frames as f64).abs() < 0.5, "{frames}: {heard}");
    }
}

#[test]
fn a_loop_is_the_same_on_every_pass_and_as_clean_at_its_seam() {
    let bright: Vec<f64> = (1..12).map(|h| 0.3 / f64::from(h)).collect();
    for (blocks, periods) in [(1, 1), (2, 1), (3, 2), (7, 1), (20, 3), (100, 37)] {
        for (harmonics, intro) in
            [(&[0.9][..], 0), (&[0.001], 3), (&[0.5, 0.2, 0.1], 5), (&bright, 2)]
        {
            let hz = 44_100.0 * f64::from(periods) / (28 * blocks) as f64;
            let wanted = words(&tone(hz, 44_100, 28 * (intro + 5 * blocks + 2), harmonics));
            let sample =
                Sample::new("", encode(&wanted[..28 * (intro + blocks)], Some(intro)), 44_100);
            let start = sample.loop_start().unwrap();
            assert_eq!(sample.frames() - start, 28 * blocks);

            let pass = &sample.adpcm[start / 28 * 16..];
            let decoded = decode(&[&sample.adpcm[..], &pass.repeat(3)].concat());
            let passes: Vec<_> = decoded[start..].chunks(28 * blocks).collect();
            assert!(
                passes.iter().all(|pass| *pass == passes[0]),
                "{blocks} blocks of {harmonics:?}"
            );

            let worst = |decoded: &[i16]| {
                decoded.iter().zip(&wanted).skip(start).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
            };
            let (looped, unlooped) = (worst(&decoded[28..]), worst(&greedy(&wanted)));
            assert!(
                looped <= 4 * unlooped + 2,
                "{blocks} blocks of {harmonics:?}: {looped} against {unlooped}"
            );
        }
    }
}

#[test]
fn emphasis_offsets_the_gaussian_filter() {
    for share in [0.05, 0.15, 0.25, 0.36] {
        let mut pcm = tone(share * 11_025.0, 11_025, 2000, &[0.3]);
        emphasise(&mut pcm, 1.0);
        let played = play_sample(&Sample::new("", encode(&words(&pcm), None), 11_025), 0x400, 7000);
        let db = 20.0 * (rms(&played[500..]) / (0.3 / 2f64.sqrt())).log10();
        assert!(db.abs() < 0.5, "{db} dB at {share} of the rate");
    }
}

#[test]
fn reports_progress_and_can_be_cancelled() {
    let (progress, pcm) = (Progress::default(), words(&sine(440.0, 44_100, 2800)));
    progress.add_work(5600);
    Encoder::new(&progress).encode(&pcm, None).unwrap();
    assert!((progress.fraction() - 0.5).abs() < 0.01);
    progress.cancel();
    assert_eq!(Encoder::new(&progress).encode(&pcm, None), Err(Cancelled));
}
