//! How a span is cut into blocks changes nothing.

use proptest::collection::vec;
use proptest::prelude::*;
use spume_spu::reverb::{Mode, Model};
use spume_spu::trace::Trace;
use spume_spu::{Adsr, Envelope, KEY_ON_FRAMES, Reverb, Spu};

use crate::{key_on_at, run};

/// A register write, biased towards values that make sound and taps that collide.
fn write() -> impl Strategy<Value = (u16, u16)> {
    let in_voice = |words: &'static [u16]| {
        (0..4_u16, prop::sample::select(words)).prop_map(|(voice, word)| 16 * voice + 2 * word)
    };
    prop_oneof![
        3 => (in_voice(&[0, 1, 2, 5]), any::<u16>()),
        1 => (in_voice(&[4]), any::<u16>().prop_map(|adsr1| adsr1 & 0xBFFF)),
        1 => (in_voice(&[3, 7]), 0..0x70_u16),
        2 => (Just(0x188), 0..16_u16),
        2 => ((0xC0..0xCE_u16).prop_map(|word| 2 * word), any::<u16>()),
        1 => (Just(0x1AA), any::<u16>().prop_map(|control| control | 0x81)),
        1 => (Just(0x1A2), prop_oneof![0xFFE0..=0xFFFF_u16, any::<u16>()]),
        3 => ((0xE0..0x100_u16).prop_map(|word| 2 * word), prop_oneof![0..24_u16, any::<u16>()]),
    ]
}

fn render(script: &str, bytes: &[u8], model: Model) -> [Vec<i16>; 2] {
    let trace = Trace::parse(script, |_| Ok(bytes.to_vec())).unwrap();
    let mut spu = Spu::new();
    spu.reverb.set_model(model);
    let (mut left, mut right) = (vec![0; trace.frames()], vec![0; trace.frames()]);
    trace.render_into(&mut spu, [&mut left, &mut right]);
    [left, right]
}

proptest! {
    #[test]
    fn any_cut_gives_the_same_samples(
        bytes in vec(any::<u8>(), 2048),
        spans in vec((vec(write(), 0..12), vec(prop_oneof![Just(1), 1..100_usize], 1..12)), 1..24),
        mode in prop::sample::select(&Mode::ALL[..]),
        model in prop::sample::select(&[Model::Console, Model::Emulator2003][..]),
    ) {
        let mut whole = "ram 0 a\nw 180 3fff\nw 182 3fff\nw 184 7fff\nw 186 7fff\n".to_owned();
        whole += "w 1b0 4000\nw 1b2 4000\nw 1aa c085\nw 0 3fff\nw 12 3fff\nw 20 2000\n";
        for (index, value) in mode.registers().0.iter().enumerate() {
            whole += &format!("w {:x} {value:x}\n", 0x1C0 + 2 * index);
        }
        let mut cut = whole.clone();
        for (writes, pieces) in spans {
            let lines = writes.iter().map(|(offset, value)| format!("w {offset:x} {value:x}\n"));
            let lines = lines.collect::<String>() + "input a\n";
            whole += &format!("{lines}run {}\n", pieces.iter().sum::<usize>());
            cut += &(lines + &pieces.iter().map(|frames| format!("run {frames}\n")).collect::<String>());
        }
        prop_assert!(render(&whole, &bytes, model) == render(&cut, &bytes, model));
    }

    /// The editor draws, and the console's readings are checked, through `Envelope::advance`.
    #[test]
    fn an_envelope_alone_moves_as_a_voices_does(
        (adsr1, adsr2) in any::<(u16, u16)>(),
        half_spans in vec(1..3000_usize, 2..6),
    ) {
        let adsr = Adsr { adsr1: adsr1 & 0xBFFF, adsr2 };
        let mut spu = Spu::new();
        key_on_at(&mut spu, 0, adsr);
        run(&mut spu, KEY_ON_FRAMES - 2);
        let mut envelope = Envelope::keyed_on();
        for (index, frames) in half_spans.iter().map(|half| 2 * half).enumerate() {
            if index == half_spans.len() - 1 {
                spu.voices[0].key_off();
                envelope.release();
            }
            let mut done = 0;
            while done < frames {
                done += envelope.advance(adsr, spu.clock() + done as u32, frames - done);
            }
            run(&mut spu, frames);
            prop_assert_eq!((envelope.level, envelope.phase), (spu.voices[0].level(), spu.voices[0].phase()));
        }
    }
}

#[test]
fn a_caller_between_send_and_reverb_hears_the_same_and_a_reset_repeats_it() {
    let input: Vec<i16> = (0..9001).map(|frame| (frame * frame / 7) as i16 / 4).collect();
    let mut spu = Spu::new();
    let mut play = |through_caller| {
        spu.reset();
        spu.reverb.set_registers(&Mode::Room.registers());
        (spu.reverb.out_volume, spu.reverb.writes_enabled) = ([0x5000; 2], true);
        spu.cd = spume_spu::CdInput { enabled: true, to_reverb: true, volume: [0x7FFF; 2] };
        spu.main_volume[0].write(0x3FFF);
        let (mut left, mut right) = (vec![0; input.len()], vec![0; input.len()]);
        if through_caller {
            spu.render_with(Some([&input, &input]), [&mut left, &mut right], Reverb::render);
        } else {
            spu.render(Some([&input, &input]), [&mut left, &mut right]);
        }
        left
    };
    assert!(play(false) == play(true));
}

#[test]
fn clipping_is_reported_once() {
    let mut spu = Spu::new();
    spu.noise_clock = 63;
    for (voices, clips) in [(1, false), (3, true)] {
        for voice in &mut spu.voices[..voices] {
            (voice.noise, voice.adsr) = (true, Adsr::GATE);
            voice.volume[0].write(0x3FFF);
            voice.key_on();
        }
        run(&mut spu, 301);
        assert_eq!([spu.take_clipped(), spu.take_clipped()], [clips, false]);
    }
}
