//! The second model against Neill Corlett's equations, in floating point and in his names.
//! As in his notes, the buffer holds 16-bit samples.

use std::collections::HashMap;

use spume_spu::Reverb;
use spume_spu::reverb::{Mode, Model, Register};

const FILTER: [f64; 8] = [1283.0, 5344.0, 10895.0, 15243.0, 15243.0, 10895.0, 5344.0, 1283.0];

fn filtered(signal: &[f64], gain: f64) -> Vec<f64> {
    let at = |end: usize| signal[..=end].iter().rev().zip(FILTER).map(|(x, k)| x * k).sum::<f64>();
    (0..signal.len()).map(|frame| at(frame) * gain / 65536.0).collect()
}

fn equations(mode: Mode, input: &[Vec<f64>; 2]) -> [Vec<f64>; 2] {
    let words = Register::ALL.map(|register| (register.corlett_name(), mode.registers()[register]));
    let words = HashMap::from(words);
    let coef = |name: &str| f64::from(words[name] as i16) / 32768.0;
    let cells = mode.work_area_bytes() as isize / 2;
    let mut buffer = vec![0.0_f64; cells as usize];
    let input = input.each_ref().map(|side| filtered(side, 1.0));
    let mut wet = input.each_ref().map(|side| vec![0.0; side.len()]);
    for frame in (1..wet[0].len()).step_by(2) {
        let offset = |name: &str| 4 * words[name] as isize;
        let at = |name: &str, side: usize, plus: isize| {
            (frame as isize / 2 + offset(&format!("{name}{side}")) + plus).rem_euclid(cells)
                as usize
        };
        let iir = [("A", 0), ("A", 1), ("B", 0), ("B", 1)].map(|(line, side)| {
            let fed = buffer[at(&format!("IIR_SRC_{line}"), side, 0)] * coef("IIR_COEF")
                + input[side][frame] * coef(["IN_COEF_L", "IN_COEF_R"][side]);
            let dest = |plus| at(&format!("IIR_DEST_{line}"), side, plus);
            (dest(1), fed * coef("IIR_ALPHA") + buffer[dest(0)] * (1.0 - coef("IIR_ALPHA")))
        });
        for (cell, value) in iir {
            buffer[cell] = value.trunc();
        }
        let mix = [0, 1].map(|side| {
            let tap =
                |n| buffer[at(&format!("ACC_SRC_{n}"), side, 0)] * coef(&format!("ACC_COEF_{n}"));
            let acc: f64 = ["A", "B", "C", "D"].map(tap).iter().sum();
            let fb_a = buffer[at("MIX_DEST_A", side, -offset("FB_SRC_A"))];
            let fb_b = buffer[at("MIX_DEST_B", side, -offset("FB_SRC_B"))];
            let flipped = f64::from((words["FB_ALPHA"] ^ 0x8000) as i16) / 32768.0;
            let alpha = coef("FB_ALPHA");
            [acc - fb_a * alpha, alpha * acc - fb_a * flipped - fb_b * coef("FB_X")].map(f64::trunc)
        });
        for (side, [a, b]) in mix.into_iter().enumerate() {
            (buffer[at("MIX_DEST_A", side, 0)], buffer[at("MIX_DEST_B", side, 0)]) = (a, b);
            wet[side][frame] = (a + b) / 3.0;
        }
    }
    wet.map(|side| filtered(&side, 2.0))
}

#[test]
fn every_mode_follows_the_equations_to_within_rounding() {
    const FRAMES: usize = 40_000;
    let chirp = |speed: f64| -> Vec<i16> {
        let wave = |frame: usize| (3000.0 * (speed * (frame * frame) as f64).sin()) as i16;
        (0..FRAMES).map(|frame| if frame < 3000 { wave(frame) } else { 0 }).collect()
    };
    let input = [chirp(1e-4), chirp(4e-5)];
    let real = input.each_ref().map(|side| side.iter().map(|&sample| sample.into()).collect());
    for mode in &Mode::ALL[1..] {
        let mut reverb = Reverb::new();
        reverb.set_model(Model::Emulator2003);
        reverb.set_registers(&mode.registers());
        (reverb.out_volume, reverb.writes_enabled) = ([0x4000; 2], true);
        let (mut left, mut right) = (vec![0; FRAMES], vec![0; FRAMES]);
        reverb.render([&input[0], &input[1]], [&mut left, &mut right]);
        for (ours, exact) in [left, right].iter().zip(equations(*mode, &real)) {
            let errors =
                ours.iter().zip(&exact).map(|(&ours, exact)| (f64::from(ours) - exact).abs());
            let worst = errors.fold(0.0, f64::max);
            assert!(
                exact.iter().any(|sample| sample.abs() > 800.0),
                "{mode:?} is too quiet to tell"
            );
            assert!(worst < 8.0, "{mode:?} is off by {worst}");
        }
    }
}
