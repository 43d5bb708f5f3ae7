use crate::controller::any_settings;
use proptest::prelude::*;
use spume_reverb::{Echo, Mode, Preset, Register, Settings, Shaping, TailPlot, TempoSync};

fn read(text: &str) -> Result<Preset, String> {
    Preset::read(text.as_bytes(), "Untitled").map_err(|error| error.to_string())
}

#[test]
fn every_file_is_built_in_under_its_own_name() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../presets/reverb");
    let paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), Preset::built_in().len());
    for path in paths {
        let preset = Preset::read(&std::fs::read(&path).unwrap(), "").unwrap();
        assert_eq!(
            path.file_stem().unwrap().to_str().unwrap(),
            preset.name.to_lowercase().replace(' ', "-")
        );
        assert!(Preset::built_in().contains(&preset));
    }
}

#[test]
fn the_ten_modes_come_first_and_ours_each_have_a_tail_of_their_own() {
    let (modes, ours) = Preset::built_in().split_at(10);
    assert!(modes.iter().map(|preset| preset.settings).eq(Mode::ALL.map(Settings::of)));
    assert!(ours.len() >= 12);
    for preset in ours {
        let plot = TailPlot::new(&preset.settings);
        assert!(
            plot.decay_seconds.unwrap() > 0.05 && plot.peaks.iter().any(|peaks| peaks[1] > 0.05),
            "{}",
            preset.name
        );
        assert_eq!(
            Preset::built_in().iter().filter(|other| other.settings == preset.settings).count(),
            1
        );
    }
}

#[test]
fn a_preset_leaves_depth_and_tempo_alone() {
    let before = Settings {
        depth: 99,
        echo: Echo { tempo_bpm: 77.0, ..Echo::DEFAULT },
        ..Settings::default()
    };
    assert_eq!(
        read("mode = 'Pipe'").unwrap().applied_to(&before),
        Settings { mode: Mode::Pipe, ..before }
    );
}

#[test]
fn it_opens_as_windows_editors_save_it() {
    let text = "Name = \"Höhle\"\r\nMODE = \"studio-small\"  \r\n\tsize = \"150.0\"\r\n\r\n[Registers]\r\niir_coef = -16384\r\nvIIR = \"7000h\"";
    let marked = format!("\u{FEFF}{text}");
    let utf_16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [
        text.into(),
        marked.clone().into_bytes(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
        text.replace("\r\n", "\r").replace(" = ", "\u{A0}= ").replacen('"', "“", 3).into(),
        // As Notepad saves "ANSI" in western Europe.
        text.chars().map(|letter| letter as u8).collect(),
    ] {
        let Preset { name, settings, .. } = Preset::read(&bytes, "").unwrap();
        assert_eq!(
            (name.as_str(), settings.mode, settings.shaping.size),
            ("Höhle", Mode::StudioSmall, 1.5)
        );
        assert_eq!(
            [Register::VWall, Register::VIir].map(|register| settings.registers()[register]),
            [0xC000, 0x7000]
        );
    }
}

#[test]
fn a_mistake_is_named() {
    for (text, cause) in [
        ("", "it has no `mode`"),
        ("format = 2\nmode = 'Hall'\nshimmer = 1", "newer version"),
        ("mode = 'Hal'", "`mode` must be one of Off, Room"),
        ("mode = 'Hall'\nsize = 1,5", "line 2: "),
        ("mode = 'Hall'\nsize = 1.5", "`size` must be a number from 25 to 400"),
        ("mode = 'Hall'\nsise = 100", "`sise` is not a setting"),
        ("mode = 'Hall'\nvWALL = 1", "`vWALL` belongs under [registers]"),
        ("mode = 'Hall'\n[registers]\nsize = 100", "`size` is not a register"),
        ("mode = 'Hall'\n[registers]\nvWALL = 0x12345", "`vWALL` must be a 16-bit value"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn what_is_saved_comes_back(
        settings in any_settings(),
        (size, decay, damping, diffusion) in (0.25..4f32, 0.125..8f32, -1.0..1f32, -1.0..1f32),
        (delay, feedback, sync) in (1..128u8, prop::option::of(0..128u8), 0..TempoSync::COUNT),
        (name, pre_delay_seconds, width, depth_offsets) in (".*", 0.0..0.5f32, 0.0..2f32, [-0xFFFF..0xFFFF, -9..9]),
    ) {
        let echo = Echo { delay, feedback, sync: TempoSync::from_index(sync), ..Echo::DEFAULT };
        let settings = Settings { shaping: Shaping { size, decay, damping, diffusion }, echo, depth_offsets, ..settings };
        let saved = Preset { pre_delay_seconds, width, ..Preset::new(&name, &settings) };
        let back = read(&saved.write()).unwrap();
        prop_assert_eq!(back.settings.registers(), settings.registers());
        prop_assert_eq!(Preset { settings: Settings { offsets: settings.offsets, ..back.settings }, ..back }, saved);
    }
}
