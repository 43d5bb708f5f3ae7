use spume_import::detect_root;

use crate::made::{key_hz, noise, sine, tone};

#[test]
fn steady_tones_are_found_within_five_cents() {
    let saw: Vec<f64> = (1..20).map(|h| 0.3 / f64::from(h)).collect();
    let timbres = [&[0.5][..], &saw, &[0.1, 0.4, 0.1, 0.2], &[0.0, 0.3, 0.3, 0.2], &[0.1; 8]];
    for (n, rate_hz) in [8000, 22_050, 44_100, 96_000].into_iter().enumerate() {
        for key in (0..13).map(|step| 21.0 + 7.13 * f64::from(step) + n as f64 * 0.3) {
            for harmonics in timbres.iter().filter(|_| key_hz(key) < f64::from(rate_hz) / 8.0) {
                let found = detect_root(
                    &tone(key_hz(key), rate_hz, rate_hz as usize / 5, harmonics),
                    rate_hz,
                );
                assert!(
                    found.is_some_and(|found| (found - key).abs() < 0.05),
                    "{key} at {rate_hz}, {harmonics:?}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn a_plucked_note_is_found_past_silence_its_attack_and_an_offset() {
    let note =
        tone(196.0, 44_100, 30_000, &[0.4, 0.3, 0.2]).into_iter().zip(noise(30_000, 3)).enumerate();
    let plucked = note.map(|(n, (x, hiss))| {
        x * (n as f32 / -9000.0).exp() + hiss * ((n as f32 / -500.0).exp() + 0.01)
    });
    let pcm: Vec<f32> = std::iter::repeat_n(0.0, 40_000).chain(plucked).map(|x| x + 0.01).collect();
    assert!((detect_root(&pcm, 44_100).unwrap() - 55.0).abs() < 0.05);
}

#[test]
fn what_has_no_pitch_has_no_root() {
    for pcm in [
        vec![],
        vec![0.5],
        vec![0.0; 9000],
        vec![0.3; 9000],
        noise(20_000, 1),
        sine(50.0, 44_100, 100),
    ] {
        assert_eq!(detect_root(&pcm, 44_100), None);
    }
}
