//! Decoding in advance gives what decoding block by block would.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use spume_spu::adpcm::{self, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};
use spume_spu::{Adsr, Spu, Wave};

use crate::{run, transparent_chip};

fn playing(adpcm: &[u8], pitch: u16) -> Spu {
    let mut spu = transparent_chip();
    let voice = &mut spu.voices[0];
    (voice.wave, voice.pitch) = (Some(Arc::new(Wave::prepare(adpcm, 0, 0))), pitch);
    voice.adsr = Adsr::GATE;
    voice.key_on();
    spu
}

proptest! {
    /// Quiet, resonant loops: the history of many of them outlasts the cache.
    #[test]
    fn a_loop_sounds_like_its_passes_written_out(
        mut blocks in vec((1..5_u8, 7..13_u8, any::<[u8; 16]>()), 1..4),
        pitch in 0x800..0x4000_u16,
    ) {
        for (filter, shift, block) in &mut blocks {
            (block[0], block[1]) = (*filter << 4 | *shift, 0);
        }
        let mut pass: Vec<u8> = blocks.iter().flat_map(|block| block.2).collect();
        let written_out = pass.repeat(1000);
        pass[1] |= FLAG_LOOP_START;
        pass[16 * blocks.len() - 15] |= FLAG_END | FLAG_REPEAT;
        let mut looping = playing(&pass, pitch);
        prop_assert!(run(&mut looping, 6000) == run(&mut playing(&written_out, pitch), 6000));
        let played = ((6000 - 4) * usize::from(pitch)) >> 12;
        prop_assert_eq!(looping.voices[0].playhead(), Some(played % adpcm::decode(&pass).len()));
    }
}

#[test]
fn an_empty_wave_ends_the_note() {
    let mut spu = playing(&[], 0x1000);
    assert_eq!(run(&mut spu, 20), [0; 20]);
    assert!(spu.voices[0].is_idle());
}
