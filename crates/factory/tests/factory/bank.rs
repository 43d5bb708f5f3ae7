use std::collections::BTreeSet;

use spume_bank::{FIRST_KIT, Sound, native};
use spume_factory::preset;
use spume_spu::reverb::Mode;

use crate::player::{BANK, RECIPES, pitched};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the synthesis rounds as the system's sine does")]
fn the_committed_bank_is_what_the_recipes_give() {
    let built = native::write(&RECIPES.build().unwrap());
    let committed = std::fs::read(preset("factory.spume")).unwrap();
    assert!(built == committed, "run `cargo xtask factory`");
}

#[test]
fn it_fits_in_sound_ram_beside_the_hall() {
    // The capture buffers and the block that Sony's library keeps after them.
    let reserved = 0x1010;
    let used = reserved + BANK.ram_bytes() + Mode::Hall.work_area_bytes();
    assert!(used <= 512 << 10, "{used} bytes");
}

#[test]
fn every_sample_is_used() {
    let mut unused: BTreeSet<_> = (0..BANK.samples.len()).collect();
    for tone in BANK.programs.values().flat_map(|program| &program.tones) {
        if let Sound::Sample(sample) = tone.sound {
            unused.remove(&sample);
        }
        if let Some(modulator) = tone.modulator {
            unused.remove(&modulator.sample);
        }
    }
    assert_eq!(unused, BTreeSet::new());
}

#[test]
fn every_general_midi_number_has_a_program_or_a_chosen_stand_in() {
    assert!(pitched().len() >= 32);
    for number in 0..FIRST_KIT {
        let chosen = BANK.stand_ins.get(&number).unwrap_or(&number);
        assert!(BANK.programs.contains_key(chosen), "{number}");
    }
    for kit in FIRST_KIT..=u8::MAX {
        assert_eq!(BANK.sounding_program(kit), Some(FIRST_KIT));
    }
}

#[test]
fn every_key_sounds_at_every_velocity_on_at_most_two_tones() {
    for (_, program) in BANK.programs.range(..FIRST_KIT) {
        assert!(program.tones.len() <= 16, "{} would not fit a VAB", program.name);
        for (key, velocity) in
            (0..128).flat_map(|key| (1..128).map(move |velocity| (key, velocity)))
        {
            let plays = |tone: &&spume_bank::Tone| {
                tone.keys.contains(key) && tone.velocities.contains(velocity)
            };
            let count = program.tones.iter().filter(plays).count();
            assert!((1..=2).contains(&count), "{} has {count} at {key}", program.name);
        }
    }
}

#[test]
fn the_kit_has_the_general_midi_keys_and_its_hi_hats_choke_each_other() {
    let drum = |key| {
        let tones = &BANK.programs[&FIRST_KIT].tones;
        tones.iter().find(|tone| tone.keys.contains(key)).unwrap_or_else(|| panic!("no {key}"))
    };
    let hi_hats = drum(46).choke_group;
    assert!(hi_hats.is_some());
    let choked: Vec<_> = (35..=81).filter(|&key| drum(key).choke_group == hi_hats).collect();
    assert_eq!(choked, [42, 44, 46]);
}
