mod blocks;
mod captures;
mod dr_hell;
mod emulator2003;
mod readings;
mod traces;
mod waves;

use std::path::{Path, PathBuf};

use spume_spu::{Adsr, Spu};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/chip").join(name)
}

fn shared_json(name: &str) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(shared(name)).unwrap()).unwrap()
}

fn run(spu: &mut Spu, frames: usize) -> Vec<i16> {
    let (mut left, mut right) = (vec![0; frames], vec![0; frames]);
    spu.render(None, [&mut left, &mut right]);
    left
}

/// A chip whose output is exactly voice 0 after its envelope: two volumes of -1 lose no bit.
fn transparent_chip() -> Spu {
    let mut spu = Spu::new();
    spu.voices[0].volume[0].write(0x4000);
    spu.main_volume[0].write(0x4000);
    spu
}

/// Keys voice 0 on at `clock` on a fresh chip, as noise so that it needs no sample.
fn key_on_at(spu: &mut Spu, clock: usize, adsr: Adsr) {
    spu.reset();
    run(spu, clock);
    (spu.voices[0].adsr, spu.voices[0].noise) = (adsr, true);
    spu.voices[0].key_on();
}

/// Renders until voice 0's envelope leaves zero, and returns how many frames that took.
fn run_to_first_step(spu: &mut Spu) -> usize {
    (1..)
        .find(|_| {
            spu.render(None, [&mut [0], &mut [0]]);
            spu.voices[0].level() != 0
        })
        .unwrap()
}
