//! The chip against envelope and volume registers polled on consoles by the PCSX-Redux project.
//! A console's clock was in an unknown phase, so that is fitted for each trace.

use serde::Deserialize;
use spume_spu::{Adsr, Spu};

use crate::{key_on_at, run, run_to_first_step, shared_json};

fn traces<T: for<'a> Deserialize<'a>>(name: &str) -> Vec<T> {
    serde_json::from_value(shared_json(name)["traces"].take()).unwrap()
}

fn word(hex: &str) -> u16 {
    u16::from_str_radix(hex, 16).unwrap()
}

#[derive(Debug, Deserialize)]
struct EnvelopeTrace {
    adsr1: String,
    adsr2: String,
    key_off_after_read: Option<usize>,
    /// Which read, its level, and the tolerance that the console test allows.
    points: Vec<(usize, i16, u16)>,
}

/// Read 0 is the first level above zero. The rest fall every 512 frames from the key-on.
fn envelope_fits(spu: &mut Spu, trace: &EnvelopeTrace, phase: usize, frames_early: usize) -> bool {
    key_on_at(spu, phase, Adsr { adsr1: word(&trace.adsr1), adsr2: word(&trace.adsr2) });
    let mut to_next_read = 512 - (run_to_first_step(spu) + frames_early) % 512;
    let mut read = 0;
    trace.points.iter().all(|&(index, level, tolerance)| {
        while read < index {
            if trace.key_off_after_read == Some(read) {
                spu.voices[0].key_off();
            }
            run(spu, std::mem::replace(&mut to_next_read, 512));
            read += 1;
        }
        spu.voices[0].level().abs_diff(level) <= tolerance
    })
}

#[test]
#[ignore = "reads ../shared"]
fn all_690_envelope_points_fit() {
    let traces: Vec<EnvelopeTrace> = traces("captures/envx-traces.json");
    assert_eq!(traces.iter().map(|trace| trace.points.len()).sum::<usize>(), 690);
    let mut spu = Spu::new();
    for trace in &traces {
        let mut fits = |phase| (0..2).any(|early| envelope_fits(&mut spu, trace, phase, early));
        assert!((0..8192).any(&mut fits), "{trace:?}");
    }
}

#[derive(Debug, Deserialize)]
struct SweepTrace {
    start_register: String,
    then_register: String,
    samples_between_reads: usize,
    current_volume: Vec<i16>,
}

/// Polling moves a reading by up to two frames.
fn sweep_fits(trace: &SweepTrace, phase: usize) -> bool {
    let mut spu = Spu::new();
    spu.voices[1].volume[0].write(word(&trace.start_register));
    run(&mut spu, phase);
    spu.voices[1].volume[0].write(word(&trace.then_register));
    run(&mut spu, 2);
    trace.current_volume.iter().all(|reading| {
        run(&mut spu, trace.samples_between_reads - 5);
        let nearby = [(); 5].map(|()| {
            run(&mut spu, 1);
            spu.voices[1].volume[0].level()
        });
        nearby.contains(reading)
    })
}

#[test]
#[ignore = "reads ../shared"]
fn all_560_sweep_readings_fit() {
    let traces: Vec<SweepTrace> = traces("captures/sweep-traces.json");
    assert_eq!(traces.iter().map(|trace| trace.current_volume.len()).sum::<usize>(), 560);
    for trace in &traces {
        assert!((0..32).any(|phase| sweep_fits(trace, phase)), "{trace:?}");
    }
}
