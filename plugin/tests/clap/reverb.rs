//! The effect, and the reverb parameters that it shares with the instrument.

use nice_plug::prelude::ParamSetter;
use spume_host::{Audio, Event, Plugin};
use spume_plugin::params::EffectParams;
use spume_reverb::{Mode, Preset, Register, Registers, Table, TableStyle};
use spume_spu::reverb::Reverb;

use crate::gestures::Gestures;
use crate::rig::*;

fn effect(typed: &[(&str, &str)]) -> Plugin {
    let mut plugin = library().create("Spume Reverb").unwrap();
    typed.iter().for_each(|(name, text)| plugin.set(name, text).unwrap());
    plugin
}

fn wet_effect(typed: &[(&str, &str)]) -> Plugin {
    effect(&[&[("Dry", "off"), ("Wet", "0")], typed].concat())
}

fn through(
    plugin: &mut Plugin,
    rate_hz: u32,
    frames: usize,
    input: &[Vec<f32>],
    events: &[(usize, Event)],
) -> Audio {
    let mut processor = plugin.activate(rate_hz, 512).unwrap();
    let audio = processor.render(frames, events, input, &[512, 1, 63]).unwrap();
    plugin.deactivate(processor);
    audio
}

/// The bare chip, with registers that are written at the given frames.
fn chip(input: &Audio, writes: &[(usize, Registers)]) -> Audio {
    let mut reverb = Reverb::new();
    (reverb.out_volume, reverb.writes_enabled) = ([0x7FFF; 2], true);
    let mut wet = vec![Vec::new(); 2];
    for (frame, (left, right)) in input[0].iter().zip(&input[1]).enumerate() {
        writes
            .iter()
            .filter(|write| write.0 == frame)
            .for_each(|write| reverb.set_registers(&write.1));
        let ([left, right], mut out) = ([left, right].map(|x| [(x * 32768.0) as i16]), [[0]; 2]);
        reverb.render([&left, &right], out.each_mut().map(|out| &mut out[..]));
        wet.iter_mut().zip(out).for_each(|(wet, [out])| wet.push(f32::from(out) / 32768.0));
    }
    wet
}

#[test]
fn every_mode_is_the_chips_own() {
    let input = noise(40_000);
    for mode in Mode::ALL {
        let wet = through(&mut wet_effect(&[("Mode", mode.name())]), 44100, 40_000, &input, &[]);
        assert!(wet == chip(&input, &[(0, mode.registers())]), "{mode:?}");
    }
}

#[test]
fn every_register_is_automated_to_the_frame_as_on_the_chip() {
    let (mut plugin, input) = (wet_effect(&[("Mode", "Pipe")]), noise(20_000));
    let mut writes = vec![(0, Mode::Pipe.registers())];
    let mut events = Vec::new();
    for (register, frame) in Register::ALL.into_iter().zip((5001..).step_by(333)) {
        let mut registers = writes.last().unwrap().1;
        registers[register] += 9;
        events.push((
            frame,
            plugin.typed(register.name(), &format!("{:X}h", registers[register])).unwrap(),
        ));
        writes.push((frame, registers));
    }
    assert!(through(&mut plugin, 44100, 20_000, &input, &events) == chip(&input, &writes));
}

#[test]
fn registers_show_what_results_in_both_plugins() {
    for (mut plugin, prefix) in [(effect(&[]), ""), (instrument(), "Reverb ")] {
        let mut check = |name: &str, typed: &str, watched: &str, shown: &str| {
            plugin.set(&name.replace('_', prefix), typed).unwrap();
            assert_eq!(
                plugin.shown(&watched.replace('_', prefix)).unwrap(),
                shown,
                "after {name} = {typed}"
            );
        };
        check("_Mode", "hall", "vWALL", "C000h (-0.500)");
        check("_Size", "200", "mLSAME", "2B74h (2018.0 ms)");
        check("_Decay", "50 %", "vWALL", "E000h (-0.250)");
        check("_Decay", "100", "vWALL", "C000h (-0.500)");
        check("vWALL", "-16128", "vWALL", "C100h (-0.492)");
        check("_Mode", "Space", "vWALL", "B100h (-0.617)");
        check("vLIN", "0x7fff", "vLIN", "7FFFh (+1.000)");
        check("mRAPF2", "FFFFh", "mRAPF2", "FFFFh (11888.4 ms)");
        check("_Depth", "50", "vROUT", "4000h (+0.500)");
        check("vROUT", "-0.25", "vROUT", "E000h (-0.250)");
        check("mBASE", "f000", "mBASE", "F000h (32.0 KB)");
        check("_Model", "emulator 2003", "_Model", "Emulator 2003");
        check("Echo Time", "0.25 s", "Echo Time", "250.3 ms");
        check("Echo Feedback", "50 %", "Echo Feedback", "63 (+50.0 %)");
        check("Echo Feedback", "auto", "Echo Feedback", "Auto");
        check("Echo Sync", "1/8 Dotted", "Echo Sync", "1/8 dotted");
    }
}

#[test]
fn with_wet_off_or_bypassed_the_output_is_the_input_after_the_latency() {
    let input: Audio =
        noise(5000).into_iter().map(|side| side.iter().map(|x| x * 7.77).collect()).collect();
    for rate_hz in [44100, 48000, 192_000] {
        for typed in [("Wet", "-inf"), ("Bypass", "on")] {
            let mut plugin = effect(&[typed]);
            let mut processor = plugin.activate(rate_hz, 512).unwrap();
            let latency = plugin.latency_frames().unwrap();
            assert_eq!(latency == 0, rate_hz == 44100);
            let output = processor.render(5000 + latency, &[], &input, &[100]).unwrap();
            assert!(output.iter().zip(&input).all(|(output, input)| output[latency..] == *input));
            plugin.deactivate(processor);
        }
    }
}

#[test]
fn a_mono_track_feeds_both_sides() {
    let mono = noise(20_000).remove(0);
    let play = |inputs: u32, outputs| {
        let mut plugin = effect(&[]);
        plugin.select_channels(inputs, outputs).unwrap();
        through(&mut plugin, 48000, 20_000, &vec![mono.clone(); inputs as usize], &[])
    };
    let stereo = play(2, 2);
    assert!(stereo[0] != stereo[1] && play(1, 2) == stereo);
    let [folded] = &play(1, 1)[..] else { panic!("not mono") };
    assert!(
        (0..20_000).all(|at| (folded[at] - (stereo[0][at] + stereo[1][at]) / 2.0).abs() < 1e-6)
    );
}

#[test]
fn a_synced_delay_follows_the_hosts_tempo() {
    let mut plugin = wet_effect(&[("Mode", "Delay"), ("Echo Sync", "1/8")]);
    let mut processor = plugin.activate(44100, 512).unwrap();
    for bpm in [100.0, 171.0] {
        processor.reset();
        processor.set_tempo(bpm);
        let echo = processor.render(20_000, &[], &[vec![0.9]], &[512]).unwrap().remove(0);
        let loudest = echo.iter().position(|x| x.abs() == peak(&echo)).unwrap();
        // The chip's filters and all-pass lines add 54 frames.
        assert!((loudest as f64 - 54.0 - 44100.0 * 30.0 / bpm).abs() <= 5.0, "{loudest}");
    }
    plugin.deactivate(processor);
}

#[test]
fn the_reported_tail_holds_the_sound_and_follows_the_settings() {
    let mut plugin = effect(&[("Mode", "Room")]);
    let endless = plugin.typed("vWALL", "8000h").unwrap();
    let mut processor = plugin.activate(48000, 512).unwrap();
    processor.render(1000, &[], &noise(1000), &[512]).unwrap();
    let tail = processor.tail_frames().unwrap() as usize;
    let after = processor.render(tail + 1000, &[], &[], &[512]).unwrap().remove(0);
    assert!(tail < 4 * 48000 && peak(&after[10_000..]) > 0.0 && peak(&after[tail..]) == 0.0);
    processor.process(16, [(0, endless)]).unwrap();
    assert!(processor.tail_frames().unwrap() >= i32::MAX as u32);
    plugin.deactivate(processor);
}

#[test]
fn the_tail_can_be_cleared_in_both_plugins() {
    let mut plugin = effect(&[]);
    let clear = [(10_000, plugin.typed("Clear Tail", "on").unwrap())];
    let mut outputs = vec![through(&mut plugin, 44100, 22050, &noise(1000), &clear).remove(0)];
    let mut plugin = sine_instrument();
    plugin.set("Reverb Mode", "Hall").unwrap();
    let clear = plugin.typed("Clear Reverb Tail", "on").unwrap();
    outputs.push(play(&mut plugin, &[(0, on(60)), (1000, off(60)), (10_000, clear)]));
    for output in outputs {
        assert!(peak(&output[9000..10_000]) > 0.001 && peak(&output[10_600..]) == 0.0);
    }
}

#[test]
fn a_project_reopens_with_the_same_reverb() {
    let mut first = effect(&[
        ("Mode", "Pipe"),
        ("Size", "133.33"),
        ("dAPF1", "7"),
        ("Pre-delay", "12"),
        ("Input Trim", "6"),
    ]);
    let mut second = effect(&[("vIIR", "0")]);
    second.load(&first.save().unwrap()).unwrap();
    let [first, second] =
        [first, second].map(|mut plugin| through(&mut plugin, 48000, 9000, &noise(1000), &[]));
    assert!(first == second && peak(&first[0][5000..]) > 0.01);
}

#[test]
fn presets_and_tables_become_parameter_values_exactly_and_leave_the_levels() {
    let (params, host) = (EffectParams::default(), Gestures::default());
    let (setter, wet) = (ParamSetter::new(&host), params.mix().wet);
    for preset in Preset::built_in() {
        params.apply_preset(preset, &setter);
        assert_eq!(Preset { about: preset.about.clone(), ..params.preset(&preset.name) }, *preset);
        host.0.lock().unwrap().clear();
        params.apply_preset(preset, &setter);
        assert!(host.0.lock().unwrap().is_empty(), "{} moved twice", preset.name);

        let table: Table = TableStyle::Rows.write(&preset.settings).parse().unwrap();
        params.reverb.apply(&table.applied_to(&params.reverb.settings()), &setter);
        assert_eq!(params.reverb.settings().registers(), preset.settings.registers());
    }
    assert_eq!(params.mix().wet, wet);
}
