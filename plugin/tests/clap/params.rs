use spume_host::Event;

use crate::rig::*;

#[test]
fn every_parameter_takes_back_what_it_shows() {
    for (_, name) in library().plugins().unwrap() {
        let mut plugin = library().create(&name).unwrap();
        for param in plugin.params().unwrap() {
            for value in [0.0, 0.31 * param.max, param.default, param.max] {
                let text = plugin.text(param.id, value).unwrap();
                let Event::Param { value, .. } = plugin.typed(&param.name, &text).unwrap() else {
                    unreachable!()
                };
                assert_eq!(plugin.text(param.id, value).unwrap(), text, "{}", param.name);
            }
        }
    }
}

#[test]
fn values_are_taken_as_people_type_them() {
    let mut plugin = sine_instrument();
    for (name, typed, shown) in [
        ("Output", "-3", "-3.0 dB"),
        ("Output", " −4,5db ", "-4.5 dB"),
        ("Output", "+999 dB", "24.0 dB"),
        ("Tuning", "12.5 ct", "12.5 cents"),
        ("Attack", "+8", "8 steps"),
        ("Glide", "0.25 s", "250.0 ms"),
        ("Mono", "ON", "On"),
        ("Reverb Mode", "studio large", "Studio Large"),
        ("Part 3 Program", "high", "1: High Sine"),
        ("Part 3 Program", "0", "0: Low Sine"),
        ("Part 3 Program", "9", "9: (High Sine)"),
    ] {
        plugin.set(name, typed).unwrap();
        assert_eq!(plugin.shown(name).unwrap(), shown);
    }
    for (name, typed) in [
        ("Output", "NaN"),
        ("Output", ""),
        ("Mono", "perhaps"),
        ("Part 1 Program", "oboe"),
        ("Part 1 Program", ""),
    ] {
        assert!(plugin.typed(name, typed).is_err(), "{name} took {typed:?}");
    }
}

fn played_with(name: &str, text: &str, events: &[(usize, Event)]) -> Vec<f32> {
    let mut plugin = sine_instrument();
    plugin.set(name, text).unwrap();
    play(&mut plugin, events)
}

#[test]
fn each_parameter_does_its_job() {
    let held = [(0, on(60))];
    let plain = play(&mut sine_instrument(), &held);
    for name in ["Level", "Output"] {
        let [loud, soft] = ["-12", "-18"].map(|decibels| peak(&played_with(name, decibels, &held)));
        assert!((soft / loud - 0.501).abs() < 0.005, "{name}");
    }
    assert_semitones(&played_with("Tuning", "-50", &held), -0.5);
    assert_semitones(&played_with("Coarse Tuning", "7", &held), 7.0);
    assert!(peak(&played_with("Attack", "60", &held)[..1000]) < 0.1 * peak(&plain));
    let mut decaying = sine_instrument();
    decaying.set("Decay", "-10").unwrap();
    decaying.set("Sustain", "-8").unwrap();
    let sustained = peak(&play(&mut decaying, &held)[20000..]) / peak(&plain);
    assert!((sustained - 0.5).abs() < 0.01, "{sustained}");

    let short = [(0, on(60)), (1000, off(60))];
    assert_eq!(peak(&play(&mut sine_instrument(), &short)[10000..]), 0.0);
    assert!(peak(&played_with("Release", "15", &short)[10000..]) > 0.0);
    assert!(peak(&played_with("Reverb Mode", "Hall", &short)[10000..]) > 0.0);

    let two = [(0, on(60)), (1000, on(65))];
    assert_semitones(&played_with("Voice Limit", "1", &two), 5.0);
    assert_semitones(&played_with("Mono", "On", &two), 5.0);
}

#[test]
fn automation_lands_on_its_own_frame() {
    let mut plugin = sine_instrument();
    let plain = play(&mut plugin, &[(0, on(60))]);
    let events = [(0, on(60)), (1234, plugin.typed("Coarse Tuning", "12").unwrap())];
    let moved = play(&mut plugin, &events);
    let first = plain.iter().zip(&moved).position(|(a, b)| a != b).unwrap();
    assert!((1234..1240).contains(&first), "{first}");
}

#[test]
fn the_later_of_a_program_change_and_the_parameter_wins_and_is_saved() {
    let change = Event::Midi([0xC0, 1, 0]);
    // It asks for the value that the parameter had before the program change.
    let parameter = sine_instrument().typed("Part 1 Program", "0").unwrap();
    for (first, second, shown, semitones) in
        [(parameter, change, "1: High Sine", 12.0), (change, parameter, "0: Low Sine", 0.0)]
    {
        let mut plugin = sine_instrument();
        assert_semitones(&play(&mut plugin, &[(0, first), (10, second), (10, on(60))]), semitones);
        let mut reopened = instrument();
        reopened.load(&plugin.save().unwrap()).unwrap();
        assert_eq!(reopened.shown("Part 1 Program").unwrap(), shown);
        assert_semitones(&play(&mut reopened, &[(0, on(60))]), semitones);
    }
}
