//! What a MIDI song needs of a bank, so that the rest of a large one need not be encoded.

use spume_bank::song::Message;
use spume_bank::song::controller::{BANK_SELECT, KIT_BANK};
use spume_bank::{FIRST_KIT, Song};

use crate::{KIT_PART, PARTS};

/// Every program and kit that it may ask for.
pub fn wanted_programs(song: &Song) -> Vec<u8> {
    let mut may_play_kits = [false; PARTS];
    may_play_kits[usize::from(KIT_PART)] = true;
    for event in &song.events {
        if let Message::Controller { channel, number: BANK_SELECT, value: KIT_BANK.. } =
            event.message
        {
            may_play_kits[usize::from(channel) % PARTS] = true;
        }
    }
    let kits = song.programs_on(may_play_kits).into_iter().map(|program| program | FIRST_KIT);
    song.programs().into_iter().chain(kits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kits_are_wanted_on_part_10_and_after_a_bank_select() {
        let events = b"\0\xC0\x05\0\x90\x3C\x40\0\xC9\x08\0\x99\x3C\x40\0\xC3\x07\
                       \0\xB1\0\x7F\0\xC1\x10\0\x91\x3C\x40\0\xFF\x2F\0";
        let header = b"MThd\0\0\0\x06\0\0\0\x01\0\x32MTrk\0\0\0";
        let file = [&header[..], &[events.len() as u8], events].concat();
        let song = spume_bank::song::midi::read(&file).unwrap();
        assert_eq!(wanted_programs(&song), [5, 8, 16, 128 + 8, 128 + 16]);
    }
}
