//! The slowest callbacks, which are what makes audio drop out.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::Result;
use spume_host::{Event, Library, Plugin};
use spume_spu::reverb::{Mode, Register};
use spume_spu::{RAM_BYTES, VOICES};

use crate::workload::{Workload, strike};
use crate::{RUNS, heading, inputs, plugins, verdict};

const TARGET_TIMES_MEAN: f64 = 6.0;
/// Often enough to be well inside the slowest thousandth.
const CALLBACKS_BETWEEN_UPSETS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Upset {
    None,
    Chord,
    Registers,
    Mode,
    Bank,
}

pub fn run(library: &Library) -> Result<()> {
    let usual = Workload::INSTRUMENT;
    let mean_ns = plugins::ns_per_frame(library, usual)? * usual.block_frames as f64;
    heading(&["99.9th-percentile callback", "µs", "Times the instrument's mean", "Target"]);
    for (name, workload, upset) in [
        ("Instrument", usual, Upset::None),
        ("Instrument, 24 notes at once", usual, Upset::Chord),
        ("Instrument, every register automated", usual, Upset::Registers),
        ("Instrument, mode changes", usual, Upset::Mode),
        ("Instrument, banks arriving", usual, Upset::Bank),
        ("Effect", Workload::EFFECT, Upset::None),
        ("Effect, every register automated", Workload::EFFECT, Upset::Registers),
        ("Effect, mode changes", Workload::EFFECT, Upset::Mode),
    ] {
        let ns = slow_callback_ns(library, workload, upset)?;
        let times = ns / mean_ns;
        let target = verdict(&TARGET_TIMES_MEAN.to_string(), times <= TARGET_TIMES_MEAN);
        println!("| {name} | {:.1} | {times:.1} | {target} |", ns / 1e3);
    }
    Ok(())
}

/// Every run does the same work, so each callback counts with its least time. That leaves out
/// the machine's own interruptions.
fn slow_callback_ns(library: &Library, workload: Workload, upset: Upset) -> Result<f64> {
    let mut plugin = workload.create(library)?;
    let callbacks = upset_callbacks(&mut plugin, workload, upset)?;
    let mut states = vec![plugin.save()?];
    if upset == Upset::Bank {
        plugin.load_bank(&inputs::bank(RAM_BYTES, |_| ()))?;
        states.push(plugin.save()?);
    }
    let mut times = vec![f64::INFINITY; callbacks.len()];
    for _ in 0..RUNS {
        plugin.load(&states[0])?;
        let mut processor = workload.activate(&mut plugin)?;
        let rounds = callbacks.chunks(CALLBACKS_BETWEEN_UPSETS);
        let states = states.iter().cycle().take(rounds.len());
        // As in a DAW, state is loaded on another thread while the audio thread keeps its core.
        let (loaded, played) = (AtomicUsize::new(0), AtomicUsize::new(0));
        thread::scope(|scope| -> Result<()> {
            let audio = scope.spawn(|| -> Result<()> {
                let times = times.chunks_mut(CALLBACKS_BETWEEN_UPSETS);
                for (round, (callbacks, times)) in rounds.zip(times).enumerate() {
                    while loaded.load(Ordering::Acquire) <= round {
                        std::hint::spin_loop();
                    }
                    for (events, time) in callbacks.iter().zip(times) {
                        let start = Instant::now();
                        processor.process(workload.block_frames, events.iter().copied())?;
                        *time = time.min(start.elapsed().as_nanos() as f64);
                    }
                    played.fetch_add(1, Ordering::Release);
                }
                Ok(())
            });
            let mut states = states.filter(|_| upset == Upset::Bank).enumerate();
            let loading = states.try_for_each(|(round, state)| {
                while played.load(Ordering::Acquire) < round && !audio.is_finished() {
                    thread::yield_now();
                }
                plugin.load(state).inspect(|()| loaded.store(round + 1, Ordering::Release))
            });
            loaded.store(usize::MAX, Ordering::Release);
            loading.and(audio.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        plugin.deactivate(processor);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() * 999 / 1000])
}

fn upset_callbacks(
    plugin: &mut Plugin,
    workload: Workload,
    upset: Upset,
) -> Result<Vec<Vec<(usize, Event)>>> {
    let mut registers = plugin.params()?;
    let names = Register::ALL.map(Register::name);
    registers
        .retain(|param| names.iter().chain(&["vLOUT", "vROUT"]).any(|name| param.name == *name));
    anyhow::ensure!(registers.len() == names.len() + 2, "a register is not a parameter");
    let mut callbacks = workload.callbacks();
    for (index, events) in callbacks.iter_mut().enumerate() {
        let round = index / CALLBACKS_BETWEEN_UPSETS;
        let is_due = index.is_multiple_of(CALLBACKS_BETWEEN_UPSETS);
        let added = match upset {
            Upset::Chord if is_due => (48..48 + VOICES as u8).flat_map(strike).collect(),
            Upset::Mode if is_due => {
                vec![plugin.typed(workload.mode_param(), Mode::ALL[round % 10].name())?]
            }
            Upset::Registers => {
                let offset =
                    |lane: usize| (200.0 * (index as f64 / 300.0 + lane as f64).sin()).round();
                let lanes = registers.iter().enumerate();
                lanes
                    .map(|(lane, param)| Event::Param {
                        id: param.id,
                        value: param.default + offset(lane),
                    })
                    .collect()
            }
            _ => Vec::new(),
        };
        events.splice(..0, added.into_iter().map(|event| (0, event)));
    }
    Ok(callbacks)
}
