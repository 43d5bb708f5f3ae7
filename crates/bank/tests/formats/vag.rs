use spume_bank::{Sound, vag};

use crate::made::{self, adpcm, channels, filled, noise, one_shot, only, refusal, vag_header};

fn bodies(bytes: &[u8]) -> Vec<Vec<u8>> {
    channels(bytes, "made.bin").into_iter().map(|sample| sample.adpcm).collect()
}

fn interleave(sides: [&[u8]; 2], chunk: usize) -> Vec<u8> {
    let padded = |chunk_bytes: &[u8]| [chunk_bytes, &vec![0; chunk - chunk_bytes.len()]].concat();
    let pairs = sides[0].chunks(chunk).zip(sides[1].chunks(chunk));
    pairs.flat_map(|(left, right)| [padded(left), padded(right)].concat()).collect()
}

#[test]
fn the_size_field_never_moves_the_start_or_the_end() {
    let body = adpcm(1, &[4, 0, 0, 0, 0, 0, 3]);
    for size in [0, body.len() - 48, body.len(), body.len() + 16, u32::MAX as usize] {
        let file = [vag_header(b"VAGp", size, 32_022), body.clone(), vec![0; 37]].concat();
        let sample = channels(&file, "a.vag").remove(0);
        assert_eq!((&sample.adpcm, sample.rate_hz, sample.loop_start()), (&body, 32_022, Some(0)));
    }
}

#[test]
fn magic_version_reserved_bytes_and_byte_order_change_nothing() {
    let body = one_shot(2, 9);
    let clean = made::vag(&body);
    let edits: [fn(&mut [u8]); 7] = [
        |file| file[..8].fill(0),
        |file| file[7] = 2,
        |file| file[7] = 3,
        |file| file[20..32].fill(0xCD),
        |file| file[30] = 2,
        |file| file[4..20].chunks_mut(4).for_each(<[u8]>::reverse),
        |file| file[..20].chunks_mut(4).for_each(<[u8]>::reverse),
    ];
    for (index, edit) in edits.iter().enumerate() {
        let mut file = clean.clone();
        edit(&mut file);
        assert_eq!(only(&file, "a.dat"), only(&clean, "a.vag"), "edit {index}");
    }
}

#[test]
fn a_cut_off_file_plays_to_its_last_whole_block() {
    let body = one_shot(3, 9);
    assert_eq!(bodies(&made::vag(&body)[..48 + 70]), [&body[..64]]);
}

#[test]
fn every_stereo_layout_gives_the_same_two_channels() {
    let sides = [one_shot(4, 300), one_shot(5, 300)];
    let size = sides[0].len();
    let pair = [&sides[0][..], &sides[1]];
    let header = |magic, channels, length| {
        let mut header = vag_header(magic, size, 22_050);
        header[30] = channels;
        header.resize(length, 0);
        header
    };
    let mut vagi = header(b"VAGi", 0, 0x800);
    vagi[9] = 0x04;
    let headed = sides.each_ref().map(|side| made::vag(side));
    let files = [
        [vagi, interleave(pair, 0x400)].concat(),
        [header(b"VAG2", 0, 64), interleave(pair, 0x800)].concat(),
        [header(b"VAG1", 2, 64), interleave(pair, 16)].concat(),
        [header(b"VAGp", 2, 48), interleave(pair, 16)].concat(),
        interleave([&headed[0], &headed[1]], 0x1000),
        headed.concat(),
    ];
    for (index, file) in files.iter().enumerate() {
        assert!(bodies(file) == sides, "layout {index}");
    }
}

#[test]
fn flags_that_serve_streaming_do_not_end_or_loop_a_sample() {
    let side = |seed| adpcm(seed, &[0, 0, 0, 3, 0, 0, 0, 3, 0, 0]);
    let mut file = vag_header(b"VAGi", 160, 33_075);
    file[8] = 64;
    file.resize(0x800, 0);
    file.extend(interleave([&side(6), &side(7)], 64));
    for sample in channels(&file, "a.vag") {
        assert_eq!((sample.frames(), sample.loop_start()), (280, None));
    }
    let bank = only(&file, "a.vag").into_bank().unwrap();
    let tones: Vec<_> = bank.tones().map(|tone| (tone.sound, tone.pan)).collect();
    assert_eq!(tones, [(Sound::Sample(0), 0), (Sound::Sample(1), 127)]);
}

#[test]
fn middle_c_plays_a_vag_at_its_own_rate() {
    let bank = only(&made::vag(&one_shot(8, 4)), "a.vag").into_bank().unwrap();
    assert_eq!(bank.tones().next().unwrap().tuning.unity_key(), 72.0);
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    let body = one_shot(9, 4);
    let mut vita = made::vag(&body);
    vita[4..8].copy_from_slice(&[0, 2, 0, 1]);
    let mut random = noise(1);
    let garbage: Vec<_> = (0..4000).map(|_| random()).collect();
    assert!(refusal(&vita, "a.vag").contains("Vita"));
    assert!(refusal(&[vag_header(b"VAGp", 64, 0), body].concat(), "a.vag").contains("rate is 0"));
    assert!(refusal(&made::vag(&[]), "a.vag").contains("no sound"));
    assert!(refusal(&made::vag(&garbage), "a.vag").contains("not SPU-ADPCM"));
    assert!(refusal(b"VAGp\0\0", "a.vag").contains("cut off"));
    assert!(refusal(&[], "a.vag").contains("empty"));
    assert!(refusal(&vag_header(b"VAGi", 64, 44_100), "a.vag").contains("interleave"));
}

#[test]
fn inside_a_longer_buffer_it_counts_its_bytes_and_refuses_a_false_hit() {
    let file = made::vag(&[adpcm(10, &[0; 8]), filled(0, 7, 0x77)].concat());
    let (samples, used) = vag::parse(&[&file[..], &[0xAB; 999]].concat(), "").unwrap();
    assert_eq!((samples[0].name.as_str(), samples[0].frames(), used), ("inner", 252, file.len()));
    let endless = made::vag(&adpcm(11, &[0; 8]));
    assert_eq!(vag::parse(&[&endless[..], &[0; 999]].concat(), "").unwrap().1, endless.len());
    assert!(vag::parse(&[&file[..48], &[0xAB; 999]].concat(), "").is_err());
}
