//! Rates, latency, levels and sleep.

use spume_reverb::Mode;

use crate::rig::*;

const RATES_HZ: [u32; 8] = [22_050, 32_000, 44_100, 47_999, 48_000, 88_200, 96_000, 192_000];

fn at_rate(rate_hz: u32) -> Rig {
    let mut rig = Rig::of([tone()]);
    rig.instrument.set_rate(rate_hz).unwrap();
    rig
}

#[test]
fn pitch_is_the_same_at_every_rate() {
    for rate_hz in RATES_HZ {
        let [left, _] = at_rate(rate_hz).on(48).run(2000).render(rate_hz as usize / 2);
        assert!(cents(SINE_HZ / 2.0, frequency_hz(&left, rate_hz)).abs() < 0.05, "{rate_hz}");
    }
}

#[test]
fn a_note_begins_on_its_frame_after_the_reported_latency() {
    let delay = |rate_hz: u32, offset: usize| {
        let mut rig = at_rate(rate_hz);
        let [left, _] = rig.run(offset).on(60).render(2000);
        (onset(&left) - rig.instrument.latency_frames() as usize) as f64 / f64::from(rate_hz)
    };
    assert_eq!(at_rate(44_100).instrument.latency_frames(), 0);
    let chips_own = delay(44_100, 0);
    for rate_hz in RATES_HZ {
        for offset in [0, 1, 63, 1001] {
            let frame = 1.0 / f64::from(rate_hz.min(44_100));
            assert!(
                (delay(rate_hz, offset) - chips_own).abs() <= 1.5 * frame,
                "{rate_hz} {offset}"
            );
        }
    }
}

#[test]
fn at_44100_the_output_is_the_chips_samples() {
    let [left, _] = at_rate(44_100).on(61).render(1000);
    assert!(peak(&left) > 0.5 && left.iter().all(|sample| (sample * 32768.0).fract() == 0.0));
}

#[test]
fn eight_notes_at_velocity_100_do_not_clip_by_default() {
    for root in [24, 36, 41, 48, 55] {
        let mut rig = Rig::with_defaults(bank_of([(0, vec![tone()])]));
        [0, 4, 7, 12, 16, 19, 24, 28]
            .into_iter()
            .for_each(|key| _ = rig.midi([0x90, root + key, 100]));
        assert!(rig.peak(2 * SECOND) > 0.4);
        assert_eq!(rig.instrument.snapshot().clips, 0);
        rig.set(|settings| settings.level_db = 0.0).run(1000);
        assert_eq!(rig.instrument.snapshot().clips, 1);
    }
}

#[test]
fn output_gain_comes_after_the_chip_and_is_smoothed() {
    let mut rig = Rig::of([tone()]);
    let full = rig.on(60).peak(1000);
    assert!(rig.set(|settings| settings.output_gain_db = 20.0).peak(56) < 3.0 * full);
    assert!((rig.run(500).peak(1000) / full - 10.0).abs() < 1e-4);
}

#[test]
fn it_sleeps_in_true_silence_within_the_tail_that_it_reports() {
    for mode in [Mode::Off, Mode::Room, Mode::Hall, Mode::Delay] {
        let mut rig = at_rate(48_000);
        assert!(rig.set(|settings| settings.reverb.mode = mode).instrument.is_asleep());
        assert!(!rig.on(48).run(4800).off(48).instrument.is_asleep());
        let mut frames = 0;
        while !rig.run(4800).instrument.is_asleep() {
            frames += 4800;
            assert!(frames < rig.instrument.tail_frames(), "{mode:?}");
        }
        assert_eq!(rig.peak(1000), 0.0);
        assert!(rig.on(48).peak(1000) > 0.5);
    }
}

#[test]
fn an_impossible_rate_is_refused() {
    assert!(Rig::of([tone()]).instrument.set_rate(0).is_err());
}
