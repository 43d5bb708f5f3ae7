use crate::signals::echo;
use spume_reverb::{Mode, Register, Settings, Shaping, TailPlot};

fn decay(settings: Settings) -> f32 {
    TailPlot::new(&settings).decay_seconds.unwrap()
}

#[test]
fn a_lone_echo_is_drawn_where_it_sounds() {
    let plot = TailPlot::new(&Settings::of(Mode::Delay));
    let first = plot.peaks.iter().position(|peaks| peaks[0] > 0.5).unwrap();
    assert!((first as f32 * TailPlot::POINT_SECONDS - 0.742).abs() < 0.006);
    assert!((plot.decay_seconds.unwrap() - 0.745).abs() < 0.015 && plot.peaks.len() < first + 4);
}

#[test]
fn echoes_decay_as_their_feedback_says() {
    for (settings, lap_seconds, gain) in
        [(echo(20, 90), 0.116, 0.7142f32), (echo(127, 127), 0.742, 0.9922)]
    {
        let expected = lap_seconds * -3.0 / gain.log10();
        assert!(
            (decay(settings) / expected - 1.0).abs() < 0.1,
            "{} for {expected}",
            decay(settings)
        );
    }
}

#[test]
fn no_tail_and_an_endless_one() {
    assert_eq!(
        TailPlot::new(&Settings::of(Mode::Off)),
        TailPlot { peaks: Vec::new(), decay_seconds: Some(0.0) }
    );
    let mut frozen = Settings::of(Mode::Echo);
    frozen.set_register(Register::VWall, 0x8000);
    assert_eq!(TailPlot::new(&frozen).decay_seconds, None);
}

#[test]
fn size_and_decay_scale_the_decay_time() {
    for mode in [Mode::StudioLarge, Mode::Hall, Mode::Space] {
        let plain = decay(Settings::of(mode));
        for (size, factor) in [(2.0, 1.0), (0.5, 1.0), (1.0, 0.5), (1.0, 3.0)] {
            let shaping = Shaping { size, decay: factor, ..Shaping::NEUTRAL };
            let ratio = decay(Settings { shaping, ..Settings::of(mode) }) / plain / (size * factor);
            assert!((0.6..1.25).contains(&ratio), "{mode:?} {shaping:?}: {ratio}");
        }
    }
}
