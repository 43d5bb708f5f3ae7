//! The mean cost of the built CLAP plugins, with the host's own share included.

use anyhow::Result;
use spume_bank::{MAX_BANK_BYTES, Sound};
use spume_host::Library;
use spume_spu::RAM_BYTES;

use crate::ruler::Ruler;
use crate::workload::{FRAMES, Workload};
use crate::{cpu_ns, inputs, least};

pub fn run(library: &Library, ruler: Ruler) -> Result<()> {
    let report = |name: &str, workload: Workload, target| -> Result<()> {
        ruler.report(name, ns_per_frame(library, workload)?, target);
        Ok(())
    };
    for (name, usual, target) in
        [("Instrument", Workload::INSTRUMENT, 2.8), ("Effect", Workload::EFFECT, 6.0)]
    {
        report(name, usual, Some(target))?;
        report(&format!("{name}, silent"), Workload { is_silent: true, ..usual }, Some(80.0))?;
        for (change, workload) in [
            ("16-frame blocks", Workload { block_frames: 16, ..usual }),
            ("4096-frame blocks", Workload { block_frames: 4096, ..usual }),
            ("44.1 kHz", Workload { rate_hz: 44_100, ..usual }),
            ("96 kHz", Workload { rate_hz: 96_000, ..usual }),
            ("192 kHz", Workload { rate_hz: 192_000, ..usual }),
            ("Echo", Workload { mode: "Echo", ..usual }),
        ] {
            report(&format!("{name}, {change}"), workload, None)?;
        }
    }
    let old_model = Workload { typed: &[("Model", "Emulator 2003")], ..Workload::EFFECT };
    report("Effect, Emulator 2003", old_model, None)?;
    for (change, bank) in [
        ("pitch modulation", inputs::bank(RAM_BYTES, inputs::modulate)),
        ("noise", inputs::bank(RAM_BYTES, |tone| tone.sound = Sound::Noise { clock: Some(63) })),
        ("top pitch", inputs::bank(RAM_BYTES, |tone| tone.tuning.centre = 24)),
        ("32 MB bank", inputs::bank(MAX_BANK_BYTES, |_| ())),
    ] {
        report(
            &format!("Instrument, {change}"),
            Workload { bank: Some(&bank), ..Workload::INSTRUMENT },
            None,
        )?;
    }
    Ok(())
}

pub fn ns_per_frame(library: &Library, workload: Workload) -> Result<f64> {
    let mut plugin = workload.create(library)?;
    let callbacks = workload.callbacks();
    let ns = least(|| {
        let mut processor = workload.activate(&mut plugin)?;
        let ns = cpu_ns(|| {
            callbacks.iter().try_for_each(|events| {
                processor.process(workload.block_frames, events.iter().copied())
            })
        });
        workload.check(&processor)?;
        plugin.deactivate(processor);
        ns
    })?;
    Ok(ns / FRAMES as f64)
}
