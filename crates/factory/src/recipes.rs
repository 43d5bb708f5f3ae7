//! The recipe files, read as one, and the bank that they give.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use spume_bank::{Bank, Program};

use crate::layer::Layer;
use crate::sound::Sound;
use crate::zones::{Zone, Zones};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipes {
    sounds: BTreeMap<String, Sound>,
    pub programs: Vec<ProgramRecipe>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramRecipe {
    pub number: u8,
    pub name: String,
    /// The keys that it is meant for. A program without a range has no pitch.
    pub range: Option<[u8; 2]>,
    #[serde(default)]
    stands_in_for: Vec<u8>,
    layers: Vec<Layer>,
}

impl Recipes {
    /// Reads every `.toml` file in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut all = Self::default();
        for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "toml") {
                let text = fs::read_to_string(&path).map_err(anyhow::Error::from);
                text.and_then(|text| all.add(&text)).with_context(|| path.display().to_string())?;
            }
        }
        all.programs.sort_by_key(|program| program.number);
        Ok(all)
    }

    /// Adds the sounds and programs of one file.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let file: Self = toml::from_str(text)?;
        for (name, sound) in file.sounds {
            let rising = !sound.keys.is_empty() && sound.keys.is_sorted_by(|a, b| a < b);
            ensure!(rising, "the sound {name} needs keys in rising order");
            ensure!(!self.sounds.contains_key(&name), "there are two sounds called {name}");
            self.sounds.insert(name, sound);
        }
        self.programs.extend(file.programs);
        Ok(())
    }

    pub fn build(&self) -> Result<Bank> {
        let mut bank = Bank::new("Spume Factory");
        let zones = self.synthesise()?;
        bank.samples = zones.samples();
        let mut numbers = BTreeSet::new();
        for recipe in &self.programs {
            let layers = recipe.layers.par_iter().map(|layer| layer.tones(&zones, recipe.range));
            let tones: Result<Vec<_>> = layers.collect();
            let tones = tones.with_context(|| format!("the program {}", recipe.name))?.concat();
            for &number in recipe.stands_in_for.iter().chain([&recipe.number]) {
                ensure!(
                    numbers.insert(number),
                    "{} is the second program for number {number}",
                    recipe.name
                );
            }
            bank.stand_ins.extend(recipe.stands_in_for.iter().map(|&other| (other, recipe.number)));
            bank.programs.insert(recipe.number, Program::new(&recipe.name, tones));
        }
        bank.validate()?;
        Ok(bank)
    }

    fn synthesise(&self) -> Result<Zones> {
        let jobs: Vec<_> = (self.sounds.iter())
            .flat_map(|(name, sound)| sound.keys.iter().map(move |&key| (name, sound, key)))
            .collect();
        let zone = |(index, &(name, sound, key)): (usize, &(&String, &Sound, u8))| {
            let take = sound.take(key).with_context(|| format!("the sound {name}"))?;
            let title = if sound.keys.len() > 1 { format!("{name} {key}") } else { name.clone() };
            let sample = sound.sample(title, &take).with_context(|| format!("the sound {name}"))?;
            Ok(Zone {
                sound: name.clone(),
                index,
                take,
                peak: sound.peak,
                sample: Arc::new(sample),
            })
        };
        jobs.par_iter().enumerate().map(zone).collect::<Result<_>>().map(Zones)
    }
}
