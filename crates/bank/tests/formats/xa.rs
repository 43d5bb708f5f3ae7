use std::path::Path;

use spume_bank::xa::{self, Player};
use spume_bank::{ErrorKind, Stream, read_bytes};

use crate::made::{refusal, sector, with_sync};

const AUDIO: u8 = 0x64;
const LAST_AUDIO: u8 = 0xE4;
const CODINGS: [u8; 8] = [0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15];

fn stream(coding: u8) -> Stream {
    let file = [1, 2].map(|seed| sector(seed, [1, 0, AUDIO, coding])).concat();
    xa::read(&file, "a").unwrap().remove(0)
}

fn video() -> Vec<u8> {
    let mut sector = [[1, 1, 0x48, 0], [1, 1, 0x48, 0], [0x60, 1, 1, 0x80]].concat();
    sector.resize(2336, 0x5A);
    sector
}

/// The formula of psx-spx, a sample at a time.
fn slow_decode(stream: &Stream) -> Vec<Vec<i16>> {
    let mut channels = vec![vec![0, 0]; stream.channels()];
    let eight_bit = stream.coding & 0x10 != 0;
    for group in stream.sound_groups.chunks(128) {
        for block in 0..if eight_bit { 4 } else { 8 } {
            let header = group[4 + block];
            let shift = if header & 15 > 12 { 9 } else { header & 15 };
            let (k1, k2) = [(0, 0), (60, 0), (115, -52), (98, -55)][usize::from(header >> 4 & 3)];
            let out = &mut channels[block % stream.channels()];
            for word in group[16..].chunks(4) {
                let top =
                    if eight_bit { word[block] } else { (word[block / 2] >> (block % 2 * 4)) << 4 };
                let [older, old] = out.last_chunk().unwrap().map(i32::from);
                let x =
                    ((i32::from(top as i8) << 8) >> shift) + ((old * k1 + older * k2 + 32) >> 6);
                out.push(x.clamp(-32768, 32767) as i16);
            }
        }
    }
    channels.into_iter().map(|channel| channel[2..].to_vec()).collect()
}

fn play(stream: &Stream, block: usize) -> [Vec<i16>; 2] {
    let (mut player, mut all) = (Player::new(), [vec![], vec![]]);
    loop {
        let (mut left, mut right) = (vec![1; block], vec![1; block]);
        let made = player.render(stream, [&mut left, &mut right]);
        all[0].extend(&left[..made]);
        all[1].extend(&right[..made]);
        if made < block {
            assert!(left[made..].iter().chain(&right[made..]).all(|&x| x == 0));
            return all;
        }
    }
}

#[test]
fn every_coding_decodes_by_the_formula() {
    for coding in CODINGS {
        let mut stream = stream(coding);
        stream.sound_groups[128 + 5] = 0x1E;
        let decoded = stream.decode();
        assert!(decoded == slow_decode(&stream), "coding {coding:02X}");
        assert_eq!(decoded[0].len(), stream.frames());
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_player_filters_by_the_consoles_table() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/chip/tables.json");
    let tables: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let fir: Vec<Vec<i64>> = serde_json::from_value(tables["xa_fir"].clone()).unwrap();
    for stream in CODINGS.map(stream) {
        let step = if stream.rate_hz() == 37_800 { 6 } else { 3 };
        for (x, played) in stream.decode().iter().cycle().zip(play(&stream, 64)) {
            let at =
                |t: usize, i| (t / 7 + i as usize).checked_sub(24).map_or(0, |n| i64::from(x[n]));
            let sum =
                |t: usize| (0..25_u8).map(|i| fir[t % 7][usize::from(i)] * at(t, i)).sum::<i64>();
            let expected =
                (0..7 * x.len()).step_by(step).map(|t| (sum(t) >> 15).clamp(-32768, 32767) as i16);
            assert!(expected.eq(played), "coding {:02X}", stream.coding);
        }
    }
}

#[test]
fn the_player_keeps_time_however_it_is_called() {
    for stream in CODINGS.map(stream) {
        let whole = play(&stream, 99_999);
        assert_eq!(whole[0].len() * stream.rate_hz() as usize, stream.frames() * 44_100);
        assert_eq!(whole[0] == whole[1], stream.channels() == 1);
        assert!(play(&stream, 1) == whole && play(&stream, 333) == whole);
    }
}

#[test]
fn every_framing_gives_the_same_stream() {
    let sectors =
        [video(), sector(1, [1, 0, AUDIO, 1]), vec![0; 2336], sector(2, [1, 0, AUDIO, 1])];
    let wrapper = [&b"RIFF\0\0\0\0CDXAfmt "[..], &[0; 20], b"data\0\0\0\0"].concat();
    for file in [sectors.concat(), with_sync(&sectors), [wrapper, with_sync(&sectors)].concat()] {
        assert!(xa::detect(&file) && xa::read(&file, "a").unwrap() == [stream(1)]);
    }
}

#[test]
fn streams_are_told_apart_by_file_channel_and_end_mark() {
    let subheaders = [
        [1, 0, AUDIO, 1],
        [2, 0, AUDIO, 4],
        [1, 0, LAST_AUDIO, 1],
        [1, 0, AUDIO, 1],
        [2, 0, AUDIO, 4],
    ];
    let file: Vec<_> = (1..).zip(subheaders).flat_map(|(seed, sub)| sector(seed, sub)).collect();
    let streams = xa::read(&file, "a").unwrap();
    let found: Vec<_> =
        streams.iter().map(|s| (s.name.as_str(), s.rate_hz(), s.frames())).collect();
    let expected =
        [("a file 1", 37_800, 4032), ("a file 2", 18_900, 8064), ("a file 1 part 2", 37_800, 2016)];
    assert_eq!(found, expected);
}

#[test]
fn a_file_may_have_128_channels_and_filler_on_channel_255() {
    let channels = || (0..128).flat_map(|channel| [channel, 255]);
    let sectors = |seed| channels().map(move |channel| sector(seed, [1, channel, AUDIO, 1]));
    let streams =
        xa::read(&with_sync(&sectors(1).chain(sectors(2)).collect::<Vec<_>>()), "a").unwrap();
    assert_eq!(streams.len(), 128);
    assert!(streams.iter().all(|each| each.sound_groups == stream(1).sound_groups));
}

#[test]
fn a_damaged_header_is_mended_from_its_copy() {
    for at in 0..16 {
        let mut file = [1, 2].map(|seed| sector(seed, [1, 0, AUDIO, 1])).concat();
        file[8 + at] = 0xFF;
        file[8 + 128 + at] = 0x2D;
        assert!(xa::read(&file, "a").unwrap()[0].decode() == stream(1).decode(), "byte {at}");
    }
}

#[test]
fn sectors_cut_to_2048_bytes_ask_for_the_disc_image() {
    let sound = |seed| sector(seed, [1, 0, AUDIO, 1]);
    for sectors in [[sound(1), sound(2), sound(3)], [video(), video(), sound(1)]] {
        let file: Vec<_> = sectors.iter().flat_map(|sector| sector[8..8 + 2048].to_vec()).collect();
        for name in ["a.xa", "a.str", "a.dat"] {
            assert!(refusal(&file, name).contains("raw disc image"));
        }
    }
}

#[test]
fn a_silent_video_says_so_and_a_disc_is_left_to_its_own_reader() {
    assert!(refusal(&[video(), video()].concat(), "a.str").contains("no XA audio"));
    let mut disc = vec![vec![0; 2336]; 17];
    disc[16][9..14].copy_from_slice(b"CD001");
    disc.push(sector(1, [1, 0, AUDIO, 1]));
    let error = read_bytes(&with_sync(&disc), Path::new("a.bin")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unrecognised);
}
