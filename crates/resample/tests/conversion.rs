use spume_resample::{CHIP_RATE, ToChip, ToHost};
use std::f64::consts::TAU;

const HIGH_RATES: [u32; 9] =
    [44_101, 47_952, 48_000, 50_000, 88_200, 96_000, 176_400, 191_999, 192_000];
const LOW_RATES: [u32; 5] = [22_050, 22_051, 24_000, 32_000, 44_099];

fn all_rates() -> impl Iterator<Item = u32> {
    HIGH_RATES.into_iter().chain(LOW_RATES).chain([1_234, 8_000, CHIP_RATE, 768_000])
}

fn sine(hz: f64, rate: u32, frames: usize) -> Vec<f32> {
    (0..frames).map(|n| (TAU * hz * n as f64 / rate as f64).sin() as f32).collect()
}

fn noise(frames: usize) -> Vec<f32> {
    (0..frames as u32)
        .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16 as f32 / 32768.0)
        .collect()
}

/// The right channel is given the left's negative, and must give it back.
fn both_channels(
    input: &[f32],
    frames: usize,
    process: impl FnOnce([&[f32]; 2], [&mut [f32]; 2]),
) -> Vec<f32> {
    let negative: Vec<f32> = input.iter().map(|x| -x).collect();
    let (mut left, mut right) = (vec![f32::NAN; frames], vec![f32::NAN; frames]);
    process([input, &negative], [&mut left, &mut right]);
    assert!(left.iter().zip(&right).all(|(l, r)| *l == -r));
    left
}

fn pull(converter: &mut ToHost, chip: &mut &[f32], frames: usize) -> Vec<f32> {
    let input = chip.split_off(..converter.chip_frames(frames)).unwrap();
    both_channels(input, frames, |chip, host| converter.process(chip, host))
}

fn push(converter: &mut ToChip, host: &[f32]) -> Vec<f32> {
    both_channels(host, converter.chip_frames(host.len()), |host, chip| {
        converter.process(host, chip)
    })
}

/// The gain of a sine that is late by exactly `delay` seconds, and the level of all else, in dB.
fn gain_and_rest(signal: &[f32], hz: f64, rate: u32, delay: f64) -> (f64, f64) {
    let ideal = |n: usize| (TAU * hz * (n as f64 / rate as f64 - delay)).sin();
    let settled = || signal.iter().enumerate().skip(400).map(|(n, x)| (*x as f64, ideal(n)));
    let power: f64 = settled().map(|(_, y)| y * y).sum();
    let gain = settled().map(|(x, y)| x * y).sum::<f64>() / power;
    let rest: f64 = settled().map(|(x, y)| (x - gain * y).powi(2)).sum();
    (20.0 * gain.log10(), 10.0 * (rest / power).log10())
}

/// Up to 19 kHz, or the same share of a rate below the chip's.
fn tones(rate: u32) -> impl Iterator<Item = f64> {
    (0..=38)
        .map(move |n| (n as f64 * 500.0).max(100.0) * rate.min(CHIP_RATE) as f64 / CHIP_RATE as f64)
}

// A latency that was wrong by a hundredth of a frame would count as "all else" and fail this.
#[test]
fn both_directions_are_flat_clean_and_late_by_their_latency() {
    for rate in HIGH_RATES.into_iter().chain(LOW_RATES) {
        for hz in tones(rate) {
            let (mut to_host, mut to_chip) = (ToHost::new(rate), ToChip::new(rate));
            let host = pull(&mut to_host, &mut &sine(hz, CHIP_RATE, 4000)[..], 2000);
            let chip = push(&mut to_chip, &sine(hz, rate, rate as usize / 25));
            for (signal, to, latency) in
                [(host, rate, to_host.latency()), (chip, CHIP_RATE, to_chip.latency())]
            {
                let (gain, rest) = gain_and_rest(&signal, hz, to, latency as f64 / rate as f64);
                assert!(
                    gain.abs() < 0.03 && rest < -95.0,
                    "{hz} Hz to {to} at {rate}: gain {gain} dB, rest {rest} dB"
                );
            }
        }
    }
}

#[test]
fn what_would_alias_into_the_band_is_stopped() {
    let peak = |signal: &[f32]| signal[400..].iter().fold(0f32, |peak, x| peak.max(x.abs()));
    for hz in (25_100..96_000).step_by(700) {
        assert!(
            peak(&push(&mut ToChip::new(192_000), &sine(hz as f64, 192_000, 4000))) < 2e-5,
            "{hz} Hz"
        );
    }
    for hz in (12_550..22_050).step_by(500) {
        let chip = sine(hz as f64, CHIP_RATE, 2000);
        assert!(peak(&pull(&mut ToHost::new(22_050), &mut &chip[..], 1000)) < 2e-5, "{hz} Hz");
    }
}

#[test]
fn each_direction_takes_under_0_75_ms() {
    for rate in HIGH_RATES.into_iter().filter(|rate| *rate >= 48_000) {
        for latency in [ToHost::new(rate).latency(), ToChip::new(rate).latency()] {
            assert!((latency as f64) < 0.00075 * rate as f64, "{latency} frames at {rate}");
        }
    }
}

#[test]
fn the_chips_own_rate_passes_through() {
    let (mut to_host, mut to_chip) = (ToHost::new(CHIP_RATE), ToChip::new(CHIP_RATE));
    assert_eq!((to_host.latency(), to_chip.latency()), (0, 0));
    assert_eq!(push(&mut to_chip, &noise(2000)), noise(2000));
    let (mut left, mut right) = ([0.0; 2], [0.0; 2]);
    to_host.process([&[-32768i16, 1], &[16384, 0]], [&mut left, &mut right]);
    assert_eq!((left, right), ([-1.0, 1.0 / 32768.0], [0.5, 0.0]));
}

#[test]
fn the_cut_changes_nothing_and_both_directions_keep_the_same_time() {
    let blocks = [1, 0, 1, 1, 2, 3, 64, 700, 1, 5, 1500, 17, 511, 512, 513];
    let (total, signal) = (blocks.iter().sum(), noise(140_000));
    for rate in all_rates() {
        let (mut to_host, mut to_chip) = (ToHost::new(rate), ToChip::new(rate));
        let whole =
            (pull(&mut to_host, &mut &signal[..], total), push(&mut to_chip, &signal[..total]));
        to_host.reset();
        to_chip.reset();
        let (mut host, mut chip, mut unread) = (Vec::new(), Vec::new(), &signal[..]);
        for frames in blocks {
            assert_eq!(to_host.chip_frames(frames), to_chip.chip_frames(frames));
            let most = to_host.host_frames(frames);
            assert!(to_host.chip_frames(most) <= frames && to_host.chip_frames(most + 1) > frames);
            chip.extend(push(&mut to_chip, &signal[host.len()..][..frames]));
            host.extend(pull(&mut to_host, &mut unread, frames));
            assert_eq!(chip.len(), (host.len() * CHIP_RATE as usize).div_ceil(rate as usize));
        }
        assert!((host, chip) == whole, "at {rate}");
    }
}

#[test]
fn skipping_is_the_same_as_converting_silence() {
    let (signal, zeros) = (noise(8000), vec![0.0; 50_000]);
    for rate in all_rates() {
        let play = |skip: bool| {
            let (mut to_host, mut to_chip) = (ToHost::new(rate), ToChip::new(rate));
            if skip {
                assert_eq!(to_host.skip(1001), to_chip.skip(1001));
            } else {
                pull(&mut to_host, &mut &zeros[..], 1001);
                push(&mut to_chip, &zeros[..1001]);
            }
            assert!(to_host.is_silent() && to_chip.is_silent());
            let sound =
                (pull(&mut to_host, &mut &signal[..], 200), push(&mut to_chip, &signal[..200]));
            assert!(rate == CHIP_RATE || !(to_host.is_silent() || to_chip.is_silent()));
            sound
        };
        assert!(play(true) == play(false), "at {rate}");
    }
}
