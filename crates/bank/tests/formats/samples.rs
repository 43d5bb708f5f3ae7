//! What block flags make of a sample, in figures and on the chip.

use std::sync::Arc;

use spume_bank::Sample;
use spume_spu::{Adsr, PITCH_UNITY, Spu};

use crate::made::{adpcm, filled};

fn sample(adpcm: Vec<u8>) -> Sample {
    Sample::new("made", adpcm, 44_100)
}

/// A held note's left side, and whether its voice has stopped by the end.
fn play(sample: &Sample) -> (Vec<i16>, bool) {
    let mut spu = Spu::new();
    let voice = &mut spu.voices[0];
    (voice.pitch, voice.adsr) = (PITCH_UNITY, Adsr::GATE);
    voice.wave = Some(Arc::new(sample.wave()));
    voice.volume[0].write(0x3FFF);
    voice.key_on();
    spu.main_volume[0].write(0x3FFF);
    let (mut left, mut right) = (vec![0; 1000], vec![0; 1000]);
    spu.render(None, [&mut left, &mut right]);
    (left, spu.voices[0].is_idle())
}

fn sounds(pcm: &[i16]) -> bool {
    pcm.iter().any(|&x| x != 0)
}

#[test]
fn flags_give_the_length_and_the_loop() {
    let cases: [(&[u8], _, _); 9] = [
        (&[0, 0, 1, 0], 3, None),
        (&[0, 5, 0], 2, None),
        (&[0, 4, 0, 3], 4, Some(1)),
        (&[2, 2, 6, 2, 3, 1], 5, Some(2)),
        (&[0, 6, 2, 1], 4, None),
        (&[4, 0, 4, 3], 4, Some(2)),
        (&[0, 0, 3], 3, Some(0)),
        (&[0, 0, 7], 3, Some(2)),
        (&[0, 6, 2], 3, None),
    ];
    for (flags, blocks, loop_block) in cases {
        let sample = sample(adpcm(1, flags));
        assert_eq!(sample.frames(), 28 * blocks, "{flags:?}");
        assert_eq!(sample.decode().len(), 28 * blocks, "{flags:?}");
        assert_eq!(sample.loop_start(), loop_block.map(|block| 28 * block), "{flags:?}");
        let (pcm, stopped) = play(&sample);
        assert!(sounds(&pcm[..60]), "{flags:?}");
        assert_eq!((sounds(&pcm[900..]), !stopped), (loop_block.is_some(), loop_block.is_some()));
    }
}

#[test]
fn with_no_end_flag_the_last_block_is_heard_whole() {
    let body = [filled(0, 0, 0), filled(0, 0, 0x33)].concat();
    let (pcm, stopped) = play(&sample(body));
    assert!(pcm.iter().filter(|&&x| x > 6000).count() >= 27 && stopped);
}

#[test]
fn a_terminator_is_silence_whatever_its_first_byte_and_filling() {
    for (first, filling) in [(0x00, 0x77), (0x35, 0x00), (0x00, 0x07), (0xFF, 0x77)] {
        let stored = [adpcm(2, &[0, 6, 2]), filled(first, 7, filling)].concat();
        let sample = sample(stored.clone());
        assert_eq!((sample.frames(), sample.loop_start()), (112, None));
        assert!(!sounds(&sample.decode()[84..]));
        let (pcm, stopped) = play(&sample);
        assert!(!sounds(&pcm[100..]) && stopped);
        assert_eq!(sample.adpcm, stored);
    }
}

#[test]
fn the_repeat_address_counts_only_without_a_flag_and_inside_the_sample() {
    let repeating = |flags, repeat_block| Sample { repeat_block, ..sample(adpcm(3, flags)) };
    assert_eq!(repeating(&[0, 0, 0, 3], 2).loop_start(), Some(56));
    assert_eq!(play(&repeating(&[0, 0, 0, 3], 2)), play(&repeating(&[0, 0, 4, 3], 0)));
    assert_eq!(repeating(&[0, 4, 0, 3], 2).loop_start(), Some(28));
    let outside = repeating(&[0, 3, 0, 0], 3);
    assert_eq!((outside.loop_start(), play(&outside).1), (None, true));
}

#[test]
fn an_empty_sample_is_silent_and_frees_its_voice() {
    let empty = sample(Vec::new());
    let (pcm, stopped) = play(&empty);
    assert!(empty.frames() == 0 && !sounds(&pcm) && stopped);
}
