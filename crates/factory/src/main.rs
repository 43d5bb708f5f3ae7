//! Rewrites `presets/factory.spume` and `presets/demo.mid`, and prints where the memory goes.

use std::collections::BTreeMap;

use anyhow::Result;
use spume_bank::{Bank, file, native};
use spume_factory::score::Score;
use spume_factory::{Recipes, preset};

fn main() -> Result<()> {
    let song = Score::read(&preset("demo.toml"))?.to_midi()?;
    let bank = Recipes::read(&preset("factory"))?.build()?;
    file::write(&preset("demo.mid"), &song)?;
    file::write(&preset("factory.spume"), &native::write(&bank))?;
    print_memory(&bank);
    Ok(())
}

fn print_memory(bank: &Bank) {
    let mut bytes_by_sound = BTreeMap::<&str, usize>::new();
    for sample in &bank.samples {
        let sound = sample.name.split(' ').next().unwrap_or_default();
        *bytes_by_sound.entry(sound).or_default() += sample.adpcm.len();
    }
    for (sound, bytes) in bytes_by_sound {
        println!("{bytes:>7}  {sound}");
    }
    let (samples, programs) = (bank.samples.len(), bank.programs.len());
    println!("{:>7}  bytes, in {samples} samples for {programs} programs", bank.ram_bytes());
}
