use std::process::Command;

use spume_bank::Loop;
use spume_import::{Audio, Error, Progress};

use crate::made::{assert_refused, chunk, noise, sine, smpl, wav, wav_of, words};

fn decode(bytes: &[u8]) -> Result<Audio, Error> {
    Audio::decode(bytes, &Progress::default())
}

fn aiff(pcm: &[f32]) -> Vec<u8> {
    let chunk =
        |id: &[u8; 4], body: &[u8]| [&id[..], &(body.len() as u32).to_be_bytes(), body].concat();
    let comm =
        [&[0, 1][..], &(pcm.len() as u32).to_be_bytes(), &[0, 16, 0x40, 0x0D, 0xAC, 0x44], &[0; 6]]
            .concat();
    let mark = b"\0\x02\0\x07\0\0\0\x64\x04head\0\0\x09\0\0\x01\x2C\x03end";
    let inst = [57, -20i8 as u8, 0, 127, 1, 127, 0, 0, 0, 2, 0, 7, 0, 9, 0, 0, 0, 0, 0, 0];
    let sound: Vec<u8> = [0; 4].into_iter().chain(words(pcm)).flat_map(i16::to_be_bytes).collect();
    let chunks = [
        chunk(b"COMM", &comm),
        chunk(b"MARK", mark),
        chunk(b"INST", &inst),
        chunk(b"SSND", &sound),
    ];
    chunk(b"FORM", &[b"AIFF", &chunks.concat()[..]].concat())
}

#[test]
fn a_wav_states_its_root_and_loop() {
    let pcm = noise(501, 1);
    let audio = decode(&wav(&pcm, 32_000, &smpl(57, 1 << 30, Some((100, 299))))).unwrap();
    assert_eq!(
        audio,
        Audio {
            root_key: Some(57.25),
            looped: Some(Loop::forward(100, 300)),
            ..Audio::new(32_000, vec![pcm.clone()])
        }
    );

    let past_the_end = decode(&wav(&pcm, 32_000, &smpl(0, 0, Some((100, 501))))).unwrap();
    assert_eq!((past_the_end.root_key, past_the_end.looped), (None, Some(Loop::forward(100, 501))));
    assert_eq!(decode(&wav(&pcm, 32_000, &smpl(60, 0, Some((0, 0))))).unwrap().looped, None);
    assert_eq!(
        decode(&wav(&pcm, 32_000, &chunk(b"inst", &[48, 25, 0, 0, 127, 1, 127]))).unwrap().root_key,
        Some(47.75)
    );
}

#[test]
fn an_aiff_states_its_root_and_loop() {
    let pcm = noise(500, 1);
    let looped = Some(Loop { start: 100, end: 300, alternating: true });
    assert_eq!(
        decode(&aiff(&pcm)).unwrap(),
        Audio { root_key: Some(57.2), looped, ..Audio::new(22_050, vec![pcm]) }
    );
}

#[test]
fn floats_that_are_no_numbers_become_silence() {
    let data = [0.25, f32::NAN, f32::INFINITY, -3.0].map(f32::to_le_bytes).concat();
    assert_eq!(
        decode(&wav_of(3, 32, 1, 44_100, &data, &[])).unwrap().channels,
        [[0.25, 0.0, 0.0, -3.0]]
    );
}

#[test]
fn a_cut_off_file_gives_what_it_holds_and_says_so() {
    for file in [wav(&noise(5000, 1), 44_100, &[]), aiff(&noise(5000, 1))] {
        let audio = decode(&file[..file.len() - 3999]).unwrap();
        assert_eq!(audio.channels, [noise(3000, 1)]);
        assert!(audio.damage.unwrap().contains("cut off"));
    }
}

#[test]
fn a_wav_whose_sizes_were_never_filled_in_is_read_whole() {
    for size in [0, u32::MAX] {
        let mut file = wav(&noise(5000, 1), 44_100, &[]);
        [4, 40].into_iter().for_each(|at| file[at..at + 4].copy_from_slice(&size.to_le_bytes()));
        assert_eq!(decode(&file).unwrap(), Audio::new(44_100, vec![noise(5000, 1)]));
    }
}

#[test]
fn what_is_no_audio_is_refused_with_its_cause() {
    assert_refused(decode(b""), "empty");
    assert_refused(decode(b"Dear diary, today I wrote a song."), "not audio");
    assert_refused(decode(&wav(&[], 44_100, &[])), "no audio");
    assert_refused(decode(&wav(&[0.0; 9], 44_100, &[])[..30]), "cut off");
    assert_refused(decode(&wav(&[0.0; 9], 3, &[])), "3 Hz");
}

#[test]
fn no_damaged_header_panics() {
    let pcm = sine(440.0, 22_050, 60);
    let mut read = 0;
    for file in [wav(&pcm, 22_050, &smpl(60, 0, Some((10, 50)))), aiff(&pcm)] {
        for (at, byte) in (0..file.len()).flat_map(|at| [0, 1, 0x7F, 0xFF].map(|byte| (at, byte))) {
            let mut damaged = file.clone();
            damaged[at] = byte;
            read +=
                usize::from(decode(&damaged).is_ok()) + usize::from(decode(&file[..at]).is_ok());
        }
    }
    assert!(read > 1000);
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_format_that_ffmpeg_writes_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (source, pcm) = (folder.path().join("in.wav"), sine(440.0, 48_000, 24_000));
    std::fs::write(&source, wav(&pcm, 48_000, &[])).unwrap();
    let codecs =
        "u8.wav s24le.wav s32le.wav f32le.wav f64le.wav mulaw.wav s24be.aiff s16le.aiff f32be.aiff"
            .split(' ');
    let codecs = codecs.map(|name| (name, format!("-c:a pcm_{}", name.split('.').next().unwrap())));
    let looped = "-metadata LOOPSTART=100 -metadata LOOPLENGTH=900";
    let others = [
        ("a.flac", looped),
        ("a.ogg", looped),
        ("a.mp3", ""),
        ("rf64.wav", "-rf64 always"),
        ("ima.wav", "-c:a adpcm_ima_wav"),
    ];
    for (name, arguments) in codecs.chain(others.map(|(name, arguments)| (name, arguments.into())))
    {
        let path = folder.path().join(name);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-i"])
            .arg(&source)
            .args(arguments.split_whitespace())
            .arg(&path);
        assert!(ffmpeg.status().unwrap().success());
        let audio = Audio::open(&path, &Progress::default())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let error: f32 = audio.channels[0].iter().zip(&pcm).map(|(a, b)| (a - b).abs()).sum();
        assert!(
            error / 24_000.0 < 0.02 && (24_000..25_000).contains(&audio.frames()),
            "{name}: {error}, {}",
            audio.frames()
        );
        assert_eq!((audio.rate_hz, &audio.damage), (48_000, &None), "{name}");
        assert_eq!(
            audio.looped,
            (arguments == looped).then_some(Loop::forward(100, 1000)),
            "{name}"
        );
    }
}
