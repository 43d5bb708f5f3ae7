//! The chip alone, on the register traces that its peers were timed on.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use spume_spu::trace::Trace;
use spume_spu::{Spu, simd_levels};

use crate::ruler::Ruler;
use crate::{cpu_ns, least};

const GENERATOR: &str = "../shared/chip/make_traces.py";
const TRACES: [(&str, Option<f64>); 5] = [
    ("voices24-hall", Some(3.8)),
    ("voices8-hall", Some(8.0)),
    ("reverb-only", Some(16.0)),
    ("voices24-dry", None),
    ("idle", None),
];

pub fn run(ruler: Ruler) -> Result<()> {
    if !Path::new(GENERATOR).exists() {
        println!("\nThe chip was not timed: its workloads come from {GENERATOR}.");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let made = Command::new("python3")
        .args([GENERATOR, "1"])
        .arg(folder.path())
        .arg("--bench")
        .output()?;
    ensure!(made.status.success(), "{GENERATOR} failed");
    for (name, target) in TRACES {
        let text = fs::read_to_string(folder.path().join(name).with_extension("txt"))?;
        let trace = Trace::parse(&text, |file| fs::read(folder.path().join(file)))?;
        let [mut left, mut right] = trace.render();
        // The peers' figures are for their best build, so only the best level has a target.
        for (index, (level_name, level)) in simd_levels().into_iter().enumerate() {
            let ns = least(|| {
                let mut spu = Spu::with_simd_level(level);
                cpu_ns(|| {
                    trace.render_into(&mut spu, [&mut left, &mut right]);
                    Ok(())
                })
            })?;
            let target = target.filter(|_| index == 0);
            ruler.report(
                &format!("Chip, {name}, {level_name}"),
                ns / trace.frames() as f64,
                target,
            );
        }
    }
    Ok(())
}
