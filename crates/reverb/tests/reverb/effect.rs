use crate::controller::any_settings;
use crate::signals::*;
use proptest::prelude::*;
use spume_reverb::{Effect, Mix, Mode, Settings};

const RATES: [u32; 7] = [22_050, 44_100, 44_101, 48_000, 88_200, 96_000, 192_000];
const DRY_ONLY: Mix = Mix { dry: 1.0, wet: 0.0, ..Mix::WET_ONLY };

fn effect(rate: u32, settings: &Settings, mix: &Mix) -> Effect {
    let mut effect = Effect::new(rate);
    effect.set_reverb(settings);
    effect.set_mix(mix);
    effect
}

fn floats(signal: &Stereo) -> Stereo<f32> {
    signal.each_ref().map(|side| side.iter().map(|x| f32::from(*x) / 32768.0).collect())
}

fn play_in_blocks(effect: &mut Effect, input: &Stereo<f32>, block: usize) -> Stereo<f32> {
    let [mut left, mut right] = input.clone();
    left.chunks_mut(block)
        .zip(right.chunks_mut(block))
        .for_each(|block| effect.process(block.into()));
    [left, right]
}

fn play(effect: &mut Effect, input: &Stereo) -> Stereo<f32> {
    play_in_blocks(effect, &floats(input), 500)
}

fn loudest(signal: &[f32]) -> f32 {
    signal.iter().fold(0.0, |peak, x| x.abs().max(peak))
}

#[test]
fn at_the_chips_rate_every_mode_is_the_chips_own() {
    let input = join(&[silence(1001), noise(SECOND), silence(SECOND / 4)]);
    for settings in Mode::ALL.map(Settings::of) {
        let mut effect = effect(44_100, &settings, &Mix::WET_ONLY);
        assert_eq!(effect.latency(), 0);
        assert!(
            play(&mut effect, &input) == floats(&bare(&settings, &input)),
            "{:?}",
            settings.mode
        );
    }
}

#[test]
fn the_dry_signal_keeps_every_bit_and_is_late_by_the_latency() {
    let odd = [0.1, -0.0, 1e-42, 1e30, f32::NAN, f32::INFINITY, -1.000_000_1, 3e-9];
    let side: Vec<f32> = odd.into_iter().cycle().take(3001).chain([0.0; 3000]).collect();
    let bits = |signal: &[f32]| signal.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
    for rate in RATES {
        for mix in [Mix { trim: 4.0, ..DRY_ONLY }, Mix { bypass: true, ..Mix::WET_ONLY }] {
            let mut effect = effect(rate, &Settings::default(), &mix);
            let latency = effect.latency();
            assert!(rate < 48_000 || latency as f32 <= 0.0024 * rate as f32);
            for out in play_in_blocks(&mut effect, &[side.clone(), side.clone()], 37) {
                assert!(bits(&out[latency..]) == bits(&side[..side.len() - latency]), "at {rate}");
            }
        }
    }
}

#[test]
fn wet_and_dry_line_up_as_on_the_console_at_every_rate() {
    let lag_seconds = |rate: u32, pre_delay_seconds: f32| {
        let bump = |n: u32| 0.5 * (-((n as f32 / rate as f32 - 0.01) / 0.0005).powi(2)).exp();
        let input = [(); 2].map(|()| (0..rate / 4).map(bump).collect());
        let centre = |mix: Mix| {
            let [out, _] = play_in_blocks(&mut effect(rate, &echo(10, 0), &mix), &input, 64);
            let weights = || out.iter().map(|x| f64::from(*x).powi(2));
            weights().zip(0..).map(|(w, n)| w * f64::from(n)).sum::<f64>()
                / weights().sum::<f64>()
                / f64::from(rate)
        };
        centre(Mix { pre_delay_seconds, ..Mix::WET_ONLY }) - centre(DRY_ONLY)
    };
    let consoles = lag_seconds(44_100, 0.0);
    for rate in RATES {
        assert!((lag_seconds(rate, 0.0) - consoles).abs() < 2e-7, "at {rate}");
        assert!((lag_seconds(rate, 0.1) - consoles - 0.1).abs() < 2e-7, "at {rate}");
    }
}

#[test]
fn no_control_clicks() {
    let input = hum(3 * SECOND);
    let from = Mix { dry: 1.0, pre_delay_seconds: 0.05, ..Mix::WET_ONLY };
    let changes = [
        Mix { trim: 0.0, ..from },
        Mix { dry: 0.0, ..from },
        Mix { wet: 0.0, ..from },
        Mix { width: 0.0, ..from },
        Mix { pre_delay_seconds: 0.2027, ..from },
        Mix { bypass: true, ..from },
        from,
    ];
    for to in changes {
        let mut effect = effect(48_000, &Settings::default(), &from);
        let (there, back) = (441 * 100 + 110, 441 * 200 + 110);
        let before = play(&mut effect, &cut(&input, 0..there));
        if to == from {
            effect.clear();
        }
        effect.set_mix(&to);
        let during = play(&mut effect, &cut(&input, there..back));
        effect.set_mix(&from);
        let [out, _] = join(&[before, during, play(&mut effect, &cut(&input, back..3 * SECOND))]);
        let corner = sharpest_corner(&out[there - 10..]);
        assert!(corner < 0.001, "{to:?}: {corner}");
    }
}

#[test]
fn a_bypassed_or_cleared_tail_does_not_come_back() {
    let mix = Mix { pre_delay_seconds: 0.3, ..Mix::WET_ONLY };
    for bypass in [true, false] {
        let mut effect = effect(48_000, &Settings::of(Mode::Echo), &mix);
        play(&mut effect, &join(&[noise(2 * SECOND), silence(100)]));
        if bypass {
            effect.set_mix(&Mix { bypass, ..mix });
            play(&mut effect, &noise(3000));
        } else {
            effect.clear();
        }
        play(&mut effect, &silence(700));
        effect.set_mix(&mix);
        assert_eq!(loudest(&play(&mut effect, &silence(2 * SECOND))[0]), 0.0);
        assert!(effect.is_silent());
    }
}

#[test]
fn the_output_is_true_silence_within_the_reported_tail() {
    for rate in [22_050, 96_000] {
        let mut effect = effect(
            rate,
            &Settings::of(Mode::Delay),
            &Mix { pre_delay_seconds: 0.5, ..Mix::WET_ONLY },
        );
        play(&mut effect, &noise(1000));
        let tail = effect.tail_frames().unwrap() as usize;
        assert!(loudest(&play(&mut effect, &silence(tail))[0]) > 0.1);
        assert!(effect.is_silent());
    }
}

#[test]
fn wild_input_does_no_lasting_harm() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e38, -1e38, 1e-44].repeat(500);
    for rate in [44_100, 48_000] {
        let mut effect =
            effect(rate, &Settings::of(Mode::Room), &Mix { width: 2.0, ..Mix::WET_ONLY });
        let during = play_in_blocks(&mut effect, &[wild.clone(), wild.clone()], 64);
        assert!(effect.take_levels().clipped);
        let after = play(&mut effect, &silence(4 * SECOND));
        assert!(join(&[during, after]).iter().flatten().all(|x| x.abs() <= 1.0));
        assert!(effect.is_silent());
        effect.take_levels();
        play(&mut effect, &hum(SECOND));
        let levels = effect.take_levels();
        assert!(
            !levels.clipped && (levels.input[0] - 0.244).abs() < 0.001 && levels.output[1] > 0.01
        );
    }
}

#[test]
fn width_and_mono_mix_the_two_sides() {
    let [side, _] = noise(SECOND / 2);
    let input = [side.clone(), side];
    let at = |width| {
        play(
            &mut effect(44_100, &Settings::default(), &Mix { width, wet: 0.5, ..Mix::WET_ONLY }),
            &input,
        )
    };
    let (narrow, own) = (at(0.0), at(1.0));
    let mean: Vec<f32> = own[0].iter().zip(&own[1]).map(|(l, r)| (l + r) / 2.0).collect();
    assert!(own[0] != own[1] && narrow == [mean.clone(), mean.clone()]);
    let [mut mono, _] = floats(&input);
    effect(44_100, &Settings::default(), &Mix { wet: 0.5, ..Mix::WET_ONLY })
        .process_mono(&mut mono);
    assert!(mono == mean);
}

fn any_mix() -> impl Strategy<Value = Mix> {
    let pre_delay = prop_oneof![Just(0.0), 0.0..0.6f32];
    (0.0..16f32, pre_delay, 0.0..2f32, prop::bool::weighted(0.2)).prop_map(
        |(trim, pre_delay_seconds, width, bypass)| Mix {
            trim,
            pre_delay_seconds,
            width,
            bypass,
            ..Mix::WET_ONLY
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(30))]

    #[test]
    fn any_registers_stay_within_full_scale_whatever_the_cut_and_again_after_a_reset(
        steps in prop::collection::vec((any_settings(), any_mix(), any::<bool>(), 0..1500usize, prop_oneof![0..700usize, 0..60_000usize]), 1..5),
        rate in prop::sample::select(&RATES[..4]),
        block in 1..300usize,
    ) {
        let mut effect = Effect::new(rate);
        let mut bounce = |block| {
            effect.reset();
            let parts = steps.iter().map(|(settings, mix, clear, loud, quiet)| {
                effect.set_reverb(settings);
                effect.set_mix(mix);
                if *clear {
                    effect.clear();
                }
                play_in_blocks(&mut effect, &floats(&join(&[noise(*loud), silence(*quiet)])), block)
            });
            join(&parts.collect::<Vec<_>>())
        };
        let whole = bounce(1 << 20);
        prop_assert!(whole.iter().flatten().all(|x| x.abs() <= 1.0));
        prop_assert!(bounce(block) == whole);
    }
}
