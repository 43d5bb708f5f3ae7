use std::path::Path;

use spume_bank::{ErrorKind, Summary, read_bytes};

use crate::made::{adpcm, channels, filled, noise, one_shot, refusal};

#[test]
fn a_lone_vb_is_split_at_its_end_flags() {
    let silence = filled(0, 0, 0);
    let vb = [
        [silence.clone(), one_shot(1, 4), filled(0, 7, 0x07)].concat(),
        [silence.clone(), one_shot(2, 5), filled(7, 0, 0x77)].concat(),
        [silence.clone(), adpcm(3, &[2, 6, 2, 3])].concat(),
        [silence.clone(), adpcm(4, &[0, 0]), filled(0x35, 7, 0)].concat(),
        silence.repeat(9),
    ];
    let items = read_bytes(&vb.concat(), Path::new("lone.vb")).unwrap();
    let sample = |blocks: usize, loop_start| Summary::Sample {
        channels: 1,
        rate: 44_100,
        frames: 28 * blocks,
        loop_start,
    };
    let summaries: Vec<_> = items.iter().map(|item| item.summary()).collect();
    assert_eq!(summaries, [sample(5, None), sample(6, None), sample(5, Some(56)), sample(4, None)]);
}

#[test]
fn raw_adpcm_is_known_under_any_name_and_repeats_from_its_beginning() {
    let body = [filled(0, 0, 0), adpcm(5, &[0, 0, 0, 3])].concat();
    for name in ["a.bin", "a.vag", "a"] {
        let sample = channels(&body, name).remove(0);
        assert_eq!((&sample.adpcm, sample.rate_hz, sample.loop_start()), (&body, 44_100, Some(0)));
    }
}

#[test]
fn other_data_is_never_taken_for_adpcm() {
    let mut random = noise(1);
    let garbage: Vec<_> = (0..4096).map(|_| random()).collect();
    let quiet_pcm: Vec<_> = (0..2048).flat_map(|_| [random() % 3 / 2, 0]).collect();
    for bytes in
        [&garbage[..], &quiet_pcm, &[0; 4096], b"some words, long enough to be several blocks"]
    {
        assert_eq!(
            read_bytes(bytes, Path::new("a.bin")).unwrap_err().kind(),
            ErrorKind::Unrecognised
        );
    }
    assert!(refusal(&garbage, "a.vb").contains("not SPU-ADPCM"));
    assert!(refusal(&[0; 4096], "a.vb").contains("silence"));
}

#[test]
fn apcm_has_its_channels_one_after_another() {
    let [left, right] = [one_shot(6, 4), one_shot(7, 4)];
    let spare = filled(0x0C, 7, 0);
    let file =
        [b"APCM\x01\x02\0\0\x59\x07\0\0\x70\0\0\0", &left[..], &spare, &right, &spare].concat();
    let read: Vec<_> = channels(&file, "a.adp").into_iter().map(|s| (s.adpcm, s.rate_hz)).collect();
    assert_eq!(read, [(left, 22_050), (right, 22_050)]);
}
