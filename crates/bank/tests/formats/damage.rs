//! Whatever is done to a file, it is refused or gives items that play and export.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use spume_bank::{read_bytes, vab, vag};

use crate::made::{self, one_shot, sector, usual_vh_and_vb, vag_header, with_sync};

fn files() -> Vec<Vec<u8>> {
    let mut vagi = vag_header(b"VAGi", 64, 44_100);
    vagi[8] = 32;
    vagi.resize(0x800, 0);
    vec![
        made::vag(&one_shot(1, 6)),
        made::vag(&one_shot(1, 6)).repeat(2),
        [vagi, one_shot(2, 8)].concat(),
        [&b"APCM\x01\x02\0\0\x59\x07\0\0\x70\0\0\0"[..], &one_shot(3, 3).repeat(2)].concat(),
        usual_vh_and_vb(7, 1).concat(),
        usual_vh_and_vb(4, 1).concat(),
        sector(1, [1, 0, 0x64, 1]).repeat(2),
        with_sync(&[sector(1, [1, 0, 0x64, 0x10])]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_damage_panics_or_gives_an_invalid_bank(
        mut file in prop::sample::select(files()),
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), prop_oneof![Just(0), Just(255), any::<u8>()]), 1..12),
        cut in prop::option::weighted(0.3, any::<Index>()),
        name in prop::sample::select(&["a.vag", "a.vab", "a.vb", "a.xa", "a.spume", "a"][..]),
    ) {
        for (at, in_header, value) in edits {
            let at = at.index(if in_header { 48 } else { file.len() });
            file[at] = value;
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
        let used = [vag::parse(&file, "").map(|found| found.1), vab::parse(&file, "").map(|found| found.1)];
        prop_assert!(used.into_iter().flatten().all(|used| used <= file.len()));
        for item in read_bytes(&file, Path::new(name)).unwrap_or_default() {
            let bank = item.into_bank().unwrap();
            bank.validate().unwrap();
            bank.samples.iter().for_each(|sample| drop(sample.wave()));
            bank.streams.iter().for_each(|stream| drop(stream.decode()));
        }
    }
}
