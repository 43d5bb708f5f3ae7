//! What an instance costs to start, to keep, to save and to restore.

use anyhow::{Context, Result, ensure};
use spume_bank::MAX_BANK_BYTES;
use spume_host::{Library, Plugin, Processor};
use spume_spu::RAM_BYTES;

use crate::workload::{FRAMES, Workload, strike};
use crate::{cpu_ns, heading, inputs, least, verdict};

const FURTHER_INSTANCES: usize = 30;

pub fn run(library: &Library) -> Result<()> {
    heading(&["Instrument", "Figure", "Target"]);
    let mut kept = Vec::new();
    let mut start = || {
        cpu_ns(|| {
            kept.push(sounding_instance(library)?);
            Ok(())
        })
    };
    report("First instance, until it sounds", start()? / 1e6, "ms", Some(20.0));
    report("Further instance, until it sounds", least(start)? / 1e6, "ms", Some(20.0));

    // As in a reopened project, and played for long enough to touch all of the reverb's memory.
    let state = kept[0].1.save()?;
    let resident = || memory_stats::memory_stats().map(|stats| stats.physical_mem as f64);
    let before = resident().context("this system does not tell memory use")?;
    for _ in 0..FURTHER_INSTANCES {
        let (mut processor, mut plugin) = sounding_instance(library)?;
        plugin.load(&state)?;
        for _ in 0..FRAMES / 64 {
            processor.process(64, strike(60).map(|event| (0, event)))?;
        }
        kept.push((processor, plugin));
    }
    let grown = resident().unwrap_or(before) - before;
    report("Memory of a further instance", grown / FURTHER_INSTANCES as f64 / 1e6, "MB", Some(3.0));
    for (processor, mut plugin) in kept {
        plugin.deactivate(processor);
    }

    for (size, bytes, target) in
        [("512 KB", RAM_BYTES, Some(10.0)), ("32 MB", MAX_BANK_BYTES, None)]
    {
        let mut plugin = library.create("Spume")?;
        plugin.load_bank(&inputs::bank(bytes, |_| ()))?;
        let saving = least(|| cpu_ns(|| plugin.save().map(drop)))?;
        report(&format!("Saving a {size} bank"), saving / 1e6, "ms", target);
        let state = plugin.save()?;
        let restoring = least(|| {
            let mut fresh = library.create("Spume")?;
            cpu_ns(|| fresh.load(&state))
        })?;
        report(&format!("Restoring a {size} bank"), restoring / 1e6, "ms", target);
    }
    Ok(())
}

fn sounding_instance(library: &Library) -> Result<(Processor, Plugin)> {
    let mut plugin = library.create("Spume")?;
    let mut processor = Workload::INSTRUMENT.activate(&mut plugin)?;
    let audio = processor.render(256, &strike(60).map(|event| (0, event)), &[], &[64])?;
    ensure!(audio[0].iter().any(|&sample| sample != 0.0), "a new instance is silent");
    Ok((processor, plugin))
}

fn report(work: &str, figure: f64, unit: &str, target: Option<f64>) {
    let target = target.map(|target| verdict(&format!("{target} {unit}"), figure <= target));
    println!("| {work} | {figure:.1} {unit} | {} |", target.unwrap_or_default());
}
