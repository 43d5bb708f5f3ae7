//! The same project gives the same samples, however the host cuts it and whatever else is running.

use std::thread;

use fastrand::Rng;
use spume_host::{Audio, Event, Plugin, Processor};

use crate::player::Player;
use crate::rig::*;

const FRAMES: usize = 120_000;

/// A project with random notes and automation.
struct Project {
    plugin: Plugin,
    state: Vec<u8>,
    rate_hz: u32,
    events: Vec<(usize, Event)>,
}

impl Project {
    fn new(seed: u64) -> Self {
        let mut plugin = library().create(["Spume", "Spume Reverb"][seed as usize % 2]).unwrap();
        if seed.is_multiple_of(4) {
            plugin.load_bank(&varied_bank()).unwrap();
        }
        let mut rng = Rng::with_seed(seed);
        let mut player = Player::new(&mut plugin, rng.fork());
        // As on a DAW's grid, many events share a frame, and some fall on the edge of a block.
        let mut frames = Vec::from_iter((0..600).map(|_| rng.usize(..FRAMES / 400) * 400));
        frames.sort();
        Self {
            state: plugin.save().unwrap(),
            plugin,
            rate_hz: [44100, 48000, 22050, 96000, 44100][seed as usize % 5],
            events: frames.into_iter().map(|frame| (frame, player.event())).collect(),
        }
    }

    fn activate(&mut self) -> Processor {
        self.plugin.activate(self.rate_hz, 4096).unwrap()
    }
}

fn bounce(processor: &mut Processor, events: &[(usize, Event)], blocks: &[usize]) -> Audio {
    // The input pauses, so that the effect can fall asleep.
    let mut input = noise(FRAMES as u32);
    input.iter_mut().for_each(|side| side[30_000..90_001].fill(0.0));
    processor.set_tempo(133.0);
    let audio = processor.render(FRAMES, events, &input, blocks).unwrap();
    assert!(peak(&audio[0]) > 0.0);
    audio
}

fn first_difference(one: &Audio, other: &Audio) -> Option<usize> {
    (0..FRAMES).find(|&at| one.iter().zip(other).any(|(one, other)| one[at] != other[at]))
}

#[test]
fn random_projects_bounce_the_same_again_at_any_block_size() {
    for seed in 0..20 {
        let mut project = Project::new(seed);
        let mut processor = project.activate();
        let first = bounce(&mut processor, &project.events, &[512]);
        for blocks in [&[512][..], &[16], &[4096], &[1, 17, 300, 2, 1023]] {
            // As a DAW does, this puts back what the automation has moved.
            project.plugin.load(&project.state).unwrap();
            processor.reset();
            let again = bounce(&mut processor, &project.events, blocks);
            assert_eq!(first_difference(&first, &again), None, "seed {seed}, blocks {blocks:?}");
        }
        project.plugin.deactivate(processor);
    }
}

#[test]
fn a_note_takes_the_program_that_is_automated_on_its_own_frame() {
    for frame in [511, 512, 513] {
        let mut plugin = sine_instrument();
        let events = [(frame, on(60)), (frame, plugin.typed("Part 1 Program", "1").unwrap())];
        assert_semitones(&play(&mut plugin, &events), 12.0);
    }
}

#[test]
fn instances_do_not_affect_each_other() {
    let play = |seed| {
        let mut project = Project::new(seed);
        let mut processor = project.activate();
        let audio = bounce(&mut processor, &project.events, &[64]);
        project.plugin.deactivate(processor);
        audio
    };
    let seeds = [0, 1, 2, 3, 6, 11];
    let together = seeds.map(|seed| thread::spawn(move || play(seed))).map(|it| it.join().unwrap());
    assert!(together == seeds.map(play));
}

#[test]
fn a_note_outlasts_what_happens_to_another_instance() {
    let alone = play(&mut instrument(), &[(0, on(60))]);
    let [mut one, mut other] = [instrument(), instrument()];
    let [mut first, mut second] =
        [&mut one, &mut other].map(|plugin| plugin.activate(44100, 512).unwrap());
    let mut together = first.render(1000, &[(0, on(60))], &[], &[512]).unwrap().remove(0);
    let meddling =
        [on(60), controller(7, 3), other.typed("Reverb Mode", "Pipe").unwrap(), controller(120, 0)];
    second.render(1000, &meddling.map(|event| (9, event)), &[], &[512]).unwrap();
    other.load_bank(&sine_bank()).unwrap();
    other.deactivate(second);
    drop(other);
    together.extend(first.render(alone.len() - 1000, &[], &[], &[512]).unwrap().remove(0));
    one.deactivate(first);
    assert!(together == alone);
}

#[test]
fn waking_from_sleep_does_not_depend_on_the_block_size() {
    for rate_hz in [44100, 48000] {
        let mut plugin = instrument();
        let events = [
            (3, on(48)),
            (700, on(64)),
            (700, plugin.typed("Output", "-3").unwrap()),
            (2001, Event::Midi([0xE0, 0, 96])),
            (2500, controller(1, 90)),
            (4000, plugin.typed("Reverb Mode", "Room").unwrap()),
            (6000, controller(123, 0)),
            // By now it has fallen asleep.
            (200_000, on(55)),
        ];
        let project = plugin.save().unwrap();
        let mut processor = plugin.activate(rate_hz, 4096).unwrap();
        let bounces = [&[64][..], &[64], &[4096], &[1, 17, 300, 2, 1023]].map(|blocks| {
            plugin.load(&project).unwrap();
            processor.reset();
            processor.render(210_000, &events, &[], blocks).unwrap()
        });
        assert!(processor.tail_frames().unwrap() > 0);
        plugin.deactivate(processor);
        assert!(peak(&bounces[0][1][200_000..]) > 0.01);
        assert!(bounces.iter().all(|bounce| *bounce == bounces[0]), "at {rate_hz}");
    }
}
