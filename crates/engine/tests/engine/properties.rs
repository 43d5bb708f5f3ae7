//! What holds for any order of events.

use proptest::prelude::*;
use spume_bank::{Bank, Modulator, Sound, Span, Sweep, Tone};
use spume_engine::Event;
use spume_reverb::Mode;
use spume_spu::Adsr;

use crate::rig::*;
use crate::tones::with_stream;

const PARTS: u8 = 3;
const KEYS: std::ops::Range<u8> = 58..63;

#[derive(Clone, Debug)]
enum Step {
    Event(Event),
    Wait(usize),
    Settings { mono: bool, voice_limit: u8, gain_db: f32, mode: Mode },
    Bank,
}

/// Every kind of tone, none with a release of more than half a second.
fn bank() -> Bank {
    let modulator = Some(Modulator { sample: 1, tuning: UNITY, follows_key: true, adsr: ENDLESS });
    let sweeps = [true, false].map(|falling| Some(Sweep { falling, exponential: true, rate: 30 }));
    let (low, high) = (Span { low: 0, high: 60 }, Span { low: 61, high: 127 });
    with_stream(bank_of([
        (0, vec![Tone { keys: low, ..tone() }, Tone { keys: high, priority: 9, ..tone() }]),
        (1, vec![Tone { modulator, ..tone() }, Tone { sweeps, choke_group: Some(0), ..tone() }]),
        (
            2,
            vec![
                Tone::new(Sound::Noise { clock: None }, UNITY),
                Tone::new(Sound::Stream(0), UNITY),
            ],
        ),
        (
            3,
            vec![
                Tone::new(Sound::Sample(1), UNITY),
                Tone { adsr: Adsr { adsr1: 0x2830, adsr2: 0xC9A6 }, ..tone() },
            ],
        ),
    ]))
}

fn step() -> impl Strategy<Value = Step> {
    let numbers = prop::sample::select(
        &[1, 5, 6, 7, 10, 11, 38, 64, 65, 66, 68, 72, 91, 100, 101, 120, 121, 123, 126, 127][..],
    );
    let values = prop_oneof![0..3u8, any::<u8>()];
    let modes = prop::sample::select(&[Mode::Off, Mode::Room][..]);
    let event = prop_oneof![
        8 => (0..PARTS, KEYS, any::<u8>()).prop_map(|(part, key, velocity)| Event::NoteOn { part, key, velocity }),
        5 => (0..PARTS, KEYS).prop_map(|(part, key)| Event::NoteOff { part, key }),
        8 => (0..PARTS, numbers, values).prop_map(|(part, number, value)| Event::Controller { part, number, value }),
        2 => (0..PARTS, 0..5u8).prop_map(|(part, program)| Event::Program { part, program }),
        1 => (0..PARTS, KEYS).prop_map(|(part, key)| Event::Choke { part, key }),
        1 => (0..PARTS, any::<u16>()).prop_map(|(part, value)| Event::Bend { part, value }),
        1 => (0..PARTS, KEYS, prop::num::f32::ANY).prop_map(|(part, key, semitones)| Event::NoteTuning { part, key, semitones }),
        1 => (0..PARTS, KEYS, prop::num::f32::ANY).prop_map(|(part, key, gain)| Event::NoteGain { part, key, gain }),
    ];
    prop_oneof![
        60 => event.prop_map(Step::Event),
        20 => (0..400usize).prop_map(Step::Wait),
        2 => (0..SECOND).prop_map(Step::Wait),
        4 => (any::<bool>(), 0..30u8, -12.0..0f32, modes)
            .prop_map(|(mono, voice_limit, gain_db, mode)| Step::Settings { mono, voice_limit, gain_db, mode }),
        1 => Just(Step::Bank),
        1 => Just(Step::Event(Event::Panic)),
    ]
}

/// Returns the output, rendered in blocks of the given lengths over and over.
fn perform(rig: &mut Rig, steps: &[Step], blocks: &[usize]) -> Audio {
    let (mut audio, mut blocks) = (Audio::default(), blocks.iter().cycle());
    for step in steps {
        match *step {
            Step::Event(event) => _ = rig.send(event),
            Step::Bank => rig.remote.set_bank(bank().into()),
            Step::Settings { mono, voice_limit, gain_db, mode } => {
                rig.set(|settings| {
                    (settings.mono, settings.glide_ms, settings.voice_limit) =
                        (mono, 30.0, voice_limit);
                    (settings.output_gain_db, settings.level_db, settings.reverb.mode) =
                        (gain_db, gain_db, mode);
                });
            }
            Step::Wait(mut frames) => {
                while frames > 0 {
                    let block = frames.min(*blocks.next().unwrap());
                    audio
                        .iter_mut()
                        .zip(rig.render(block))
                        .for_each(|(all, block)| all.extend(block));
                    frames -= block;
                }
            }
        }
    }
    audio
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(cases) }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_order_of_events_leaves_a_note_stuck(steps in prop::collection::vec(step(), 0..150)) {
        let mut rig = Rig::new(bank());
        let audio = perform(&mut rig, &steps, &[usize::MAX]);
        prop_assert!(audio.iter().flatten().all(|sample| sample.is_finite()));
        // Only what the player still has down is let go.
        let mut down = Vec::new();
        for step in &steps {
            match *step {
                Step::Event(Event::NoteOn { part, key, velocity: 1.. }) => down.push((part, key)),
                Step::Event(Event::NoteOn { part, key, .. } | Event::NoteOff { part, key }) => down.retain(|&other| other != (part, key)),
                _ => {}
            }
        }
        down.into_iter().for_each(|(part, key)| _ = rig.send(Event::NoteOff { part, key }));
        (0..PARTS).for_each(|part| _ = rig.midi([0xB0 | part, 64, 0]).midi([0xB0 | part, 66, 0]));
        rig.set(|settings| settings.reverb.mode = Mode::Off).run(SECOND);
        prop_assert_eq!(rig.voices(), []);
        prop_assert!(rig.instrument.is_asleep());
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn neither_the_blocks_nor_what_was_played_before_a_reset_change_the_output(
        before in prop::collection::vec(step(), 0..40),
        steps in prop::collection::vec(step(), 0..120),
        blocks in prop::collection::vec(prop_oneof![1..5usize, 1..3000usize], 1..8),
        rate_hz in prop::sample::select(&[22_050, 44_100, 48_000, 96_000][..]),
    ) {
        let mut rigs = [Rig::new(bank()), Rig::new(bank())];
        rigs.iter_mut().for_each(|rig| rig.instrument.set_rate(rate_hz).unwrap());
        let [fresh, used] = &mut rigs;
        perform(used, &before, &blocks);
        (0..PARTS).for_each(|part| _ = used.send(Event::Program { part, program: 0 }));
        used.set(|settings| *settings = fresh.settings).reset();
        prop_assert!(perform(fresh, &steps, &[usize::MAX]) == perform(used, &steps, &blocks));
    }
}
