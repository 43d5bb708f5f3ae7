use spume_import::envelope::{self, Times};
use spume_spu::{Adsr, Envelope};

fn level_after(envelope: &mut Envelope, adsr: Adsr, seconds: f32) -> f32 {
    let (frames, mut done) = ((seconds * 44_100.0) as usize, 0);
    while done < frames {
        done += envelope.advance(adsr, done as u32, frames - done);
    }
    f32::from(envelope.level) / 32_767.0
}

#[test]
fn the_chip_follows_the_times() {
    for seconds in [0.01, 0.13, 1.0, 6.0] {
        let after = |times: Times, seconds| {
            level_after(&mut Envelope::keyed_on(), times.nearest(), seconds)
        };
        let half_way = after(Times { attack_s: seconds, ..Times::default() }, seconds / 2.0);
        assert!((half_way - 0.5).abs() < 0.07, "{seconds}: {half_way}");
        let faded_db = 20.0
            * after(Times { decay_s: seconds, sustain: 0.0, ..Times::default() }, seconds / 3.0)
                .log10();
        assert!((faded_db + 20.0).abs() < 4.0, "{seconds}: {faded_db}");
        let held = after(Times { decay_s: seconds, sustain: 0.25, ..Times::default() }, 20.0);
        assert!((held - 0.25).abs() < 0.01, "{seconds}: {held}");

        let adsr = Times { release_s: seconds, ..Times::default() }.nearest();
        let mut envelope = Envelope::keyed_on();
        assert!(level_after(&mut envelope, adsr, 0.1) > 0.999);
        envelope.release();
        // Release rates are a factor of two apart.
        assert!(level_after(&mut envelope, adsr, seconds / 4.5) > 0.1);
        assert!(level_after(&mut envelope, adsr, seconds / 3.5) < 0.1);
    }
}

#[test]
fn a_rates_own_time_gives_that_rate() {
    for exponential in [false, true] {
        for rate in (16..104).step_by(5) {
            let slope = spume_spu::Slope { rate, exponential };
            assert_eq!(
                envelope::nearest_attack(envelope::attack_seconds(slope), exponential),
                slope
            );
            assert_eq!(envelope::nearest_fade(envelope::fade_seconds(slope), exponential), slope);
        }
        assert_eq!(
            envelope::release_seconds(envelope::nearest_release(f32::INFINITY, exponential)),
            f32::INFINITY
        );
        assert_eq!(envelope::nearest_attack(f32::NAN, exponential).rate, 0);
    }
}
