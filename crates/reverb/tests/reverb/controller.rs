use crate::signals::*;
use proptest::prelude::*;
use spume_reverb::{Controller, Mode, Model, Register, Settings};
use spume_spu::reverb::Reverb;

struct Rig {
    controller: Controller,
    reverb: Reverb,
    block: usize,
}

impl Rig {
    fn new(settings: &Settings) -> Self {
        let mut controller = Controller::new();
        controller.set(settings);
        Self { controller, reverb: Reverb::new(), block: 1000 }
    }

    fn play(&mut self, send: &Stereo) -> Stereo {
        let [mut left, mut right] = [(); 2].map(|()| vec![77; send[0].len()]);
        let sends = send[0].chunks(self.block).zip(send[1].chunks(self.block));
        for (send, wet) in sends.zip(left.chunks_mut(self.block).zip(right.chunks_mut(self.block)))
        {
            self.controller.render(&mut self.reverb, send.into(), wet.into());
        }
        [left, right]
    }
}

#[test]
fn every_mode_is_the_chips_own_until_nothing_can_be_heard_and_then_sleeps() {
    let modes =
        Mode::ALL.map(|mode| if mode == Mode::Echo { echo(3, 127) } else { Settings::of(mode) });
    for model in [Model::Console, Model::Emulator2003] {
        for settings in
            modes.map(|settings| Settings { model, depth_offsets: [0, -40_000], ..settings })
        {
            let mut rig = Rig::new(&settings);
            let tail = rig.controller.tail_frames().unwrap() as usize;
            let send = join(&[silence(101), noise(5000), silence(tail)]);
            let (ours, chips) = (rig.play(&send), bare(&settings, &send));
            assert!(rig.controller.is_asleep(), "{settings:?}");
            for (ours, chips) in ours.iter().zip(&chips) {
                let parting =
                    ours.iter().zip(chips).position(|(a, b)| a != b).unwrap_or(ours.len() - 1);
                assert!(
                    swing(&chips[parting..]) <= 8 * 0x8000 / model.unity_volume(),
                    "{settings:?}"
                );
                assert_eq!(ours.last(), Some(&0));
            }
        }
    }
}

#[test]
fn the_gaps_between_echoes_do_not_end_the_tail() {
    let mut rig = Rig::new(&Settings::of(Mode::Echo));
    rig.play(&join(&[
        noise(50).map(|side| side.iter().map(|x| x / 100).collect()),
        silence(30 * SECOND),
    ]));
    assert!(peak(&rig.play(&silence(SECOND))[0]) > 20);
}

#[test]
fn a_ripple_that_rounding_keeps_up_ends_within_the_reported_tail() {
    let settings = echo(5, 120);
    let mut rig = Rig::new(&settings);
    let send = join(&[noise(5000), silence(rig.controller.tail_frames().unwrap() as usize)]);
    rig.play(&send);
    assert!(swing(&bare(&settings, &send)[0][send[0].len() - 5000..]) > 8);
    assert!(rig.controller.is_asleep());
}

#[test]
fn full_feedback_is_reported_as_endless() {
    let mut settings = Settings::of(Mode::Hall);
    settings.set_register(Register::VWall, 0x8000);
    assert_eq!(Rig::new(&settings).controller.tail_frames(), None);
}

#[test]
fn the_offset_that_feedback_126_builds_is_removed() {
    let settings = echo(1, 126);
    let send = noise(15 * SECOND).map(|side| side.iter().map(|x| x / 2000).collect());
    let mean = |wet: Stereo| {
        wet[0][14 * SECOND..].iter().map(|x| f64::from(*x)).sum::<f64>().abs() / SECOND as f64
    };
    let (chips, ours) = (mean(bare(&settings, &send)), mean(Rig::new(&settings).play(&send)));
    assert!(chips > 1500.0 && ours < chips / 15.0, "{chips} {ours}");
}

#[test]
fn no_change_of_mode_model_or_depth_clicks() {
    let send = hum(3 * SECOND);
    let hall = Settings::of(Mode::Hall);
    let changes = [
        (hall, Settings::of(Mode::Delay)),
        (Settings::of(Mode::Off), Settings::of(Mode::Delay)),
        (Settings::of(Mode::Delay), Settings::of(Mode::Room)),
        (hall, Settings::of(Mode::Off)),
        (hall, Settings { model: Model::Emulator2003, ..hall }),
        (hall, Settings { depth: 0, ..hall }),
    ];
    for (from, to) in changes {
        let (mut rig, crest) = (Rig::new(&from), 441 * 150 + 110);
        let before = rig.play(&cut(&send, 0..crest));
        rig.controller.set(&to);
        let wet = join(&[before, rig.play(&cut(&send, crest..send[0].len()))]);
        let (level, corner) = (peak(&wet[0]), sharpest_corner(&wet[0][crest - 10..]));
        assert!(
            level > 2000 && corner < 50.0,
            "{:?} to {:?}: {level}, {corner}",
            from.mode,
            to.mode
        );
    }
}

#[test]
fn nothing_of_the_old_sound_comes_back() {
    for next in [Some(Mode::Echo), None] {
        let mut rig = Rig::new(&Settings::of(Mode::Space));
        rig.play(&noise(2 * SECOND));
        match next {
            Some(mode) => rig.controller.set(&Settings::of(mode)),
            None => rig.controller.clear(),
        }
        assert!(peak(&rig.play(&silence(512))[0]) > 1000);
        assert!(rig.controller.is_asleep());
        let send = join(&[noise(100), silence(2 * SECOND)]);
        assert!(rig.play(&send) == bare(rig.controller.settings(), &send));
    }
}

#[test]
fn a_longer_time_does_not_bring_back_sound_from_a_turn_of_the_memory_ago() {
    let mut rig = Rig::new(&echo(10, 0));
    let faint = |frames| [vec![1; frames], vec![1; frames]];
    rig.play(&join(&[noise(3 * SECOND), faint(10 * SECOND)]));
    rig.controller.set(&echo(127, 0));
    assert!(rig.play(&faint(2 * SECOND)).iter().all(|side| peak(side) < 5));
}

#[test]
fn a_note_on_the_beat_of_a_mode_change_keeps_its_reverb() {
    let mut rig = Rig::new(&Settings::of(Mode::Hall));
    rig.play(&join(&[noise(5000), silence(1000)]));
    rig.controller.set(&Settings::of(Mode::Delay));
    let send = join(&[noise(300), silence(SECOND)]);
    assert!(
        cut(&rig.play(&send), 512..SECOND)
            == cut(&bare(rig.controller.settings(), &send), 512..SECOND)
    );
}

#[test]
fn a_reset_makes_a_bounce_repeat() {
    let mut rig = Rig::new(&Settings { base: 0xF000, ..Settings::of(Mode::Space) });
    let first = rig.play(&noise(SECOND + 1));
    rig.controller.reset(&mut rig.reverb);
    assert!(rig.play(&noise(SECOND + 1)) == first);
}

pub fn any_settings() -> impl Strategy<Value = Settings> {
    let offset = prop_oneof![8 => Just(0), 1 => -70_000..70_000];
    let base = prop_oneof![Just(0), any::<u16>(), 0xFFF0u16..];
    (0..10usize, any::<bool>(), prop::array::uniform32(offset), any::<i16>(), base).prop_map(
        |(mode, old, offsets, depth, base)| Settings {
            model: if old { Model::Emulator2003 } else { Model::Console },
            offsets,
            depth,
            base,
            ..Settings::of(Mode::ALL[mode])
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn the_cut_of_the_blocks_changes_nothing(
        steps in prop::collection::vec((any_settings(), any::<bool>(), 0..700usize, prop_oneof![0..700usize, 0..40_000usize]), 1..6),
        block in 1..300usize,
    ) {
        let play = |block| {
            let mut rig = Rig { block, ..Rig::new(&Settings::default()) };
            let parts = steps.iter().map(|(settings, clear, loud, quiet)| {
                rig.controller.set(settings);
                rig.controller.tail_frames();
                if *clear {
                    rig.controller.clear();
                }
                rig.play(&join(&[noise(*loud), silence(*quiet)]))
            });
            parts.collect::<Vec<_>>()
        };
        prop_assert!(play(block) == play(1 << 20));
    }
}
