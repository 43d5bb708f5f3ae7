//! Files such as users bring.

use std::f64::consts::TAU;
use std::fs::{self, File};
use std::path::Path;

use spume_bank::{Bank, Content, Item, Sample, export, wav};

fn sine(hz: f64, rate_hz: u32, frames: usize) -> Vec<i16> {
    (0..frames)
        .map(|frame| (16000.0 * (TAU * hz * frame as f64 / f64::from(rate_hz)).sin()) as i16)
        .collect()
}

pub fn wav(path: &Path, hz: f64, seconds: f64) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = wav::Writer::new(File::create(path).unwrap(), 44100, 1).unwrap();
    writer.write(&[sine(hz, 44100, (44100.0 * seconds) as usize)]).unwrap();
    writer.finish(None).unwrap();
}

/// Writes a bank with a looped sine for each number of cycles in 280 frames, as programs 0 and up.
pub fn bank(path: &Path, cycles: &[u32]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut bank = Bank::new("");
    for (number, cycles) in (0..).zip(cycles) {
        let adpcm = spume_import::encode(&sine(f64::from(*cycles), 280, 1120), Some(10));
        bank.add_as_program(
            number,
            Item::new("", Content::Sample(vec![Sample::new("", adpcm, 44100)])),
        )
        .unwrap();
    }
    export::export(&Item::new("", Content::Bank(bank)), path).unwrap();
}

/// What key 60 plays in a program of [`bank`].
pub fn hz(cycles: u32) -> f64 {
    f64::from(cycles) * 44100.0 / 280.0
}

/// Key 60 on program 0 for four seconds.
pub fn seq(path: &Path) {
    let head = b"pQES\0\0\0\x01\0\x30\x07\xA1\x20\x04\x02";
    fs::write(path, [&head[..], b"\0\xC0\0\0\x90\x3C\x64\x83\0\x3C\0\0\xFF\x2F\0"].concat())
        .unwrap();
}

/// One mono stream of 2336-byte sectors.
pub fn xa(path: &Path) {
    let group: Vec<u8> = [4; 16]
        .into_iter()
        .chain((0..112).map(|byte| if byte < 56 { 0x77 } else { 0x99 }))
        .collect();
    let sector = [&[1, 0, 0x64, 0, 1, 0, 0x64, 0][..], &group.repeat(18), &[0; 24]].concat();
    fs::write(path, sector.repeat(16)).unwrap();
}
