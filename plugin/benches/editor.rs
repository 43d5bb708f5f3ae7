//! The CPU time of one frame of the instrument's editor, up to its triangles: in ordinary use, with
//! 10,000 items in the browser, and at its worst with inputs as large as Spume takes.

#[path = "../tests/clap/gestures.rs"]
mod gestures;

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use cpu_time::ThreadTime;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use nice_plug::prelude::ParamSetter;
use spume_bank::{Bank, Program, Sample, Sound, Span, Tone, native, vag, wav};
use spume_engine::{Instrument, PreparedBank};
use spume_plugin::Shared;
use spume_plugin::editor::{InstrumentView, Shell, View};
use spume_plugin::params::InstrumentParams;

const FRAMES: usize = 300;

struct Bench {
    ctx: egui::Context,
    shell: Shell,
    view: InstrumentView,
    params: Arc<InstrumentParams>,
    engine: Instrument,
    /// In milliseconds, of each frame since the last report.
    times: Vec<f64>,
}

fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

impl Bench {
    fn new() -> Self {
        let (engine, remote) = Instrument::new(PreparedBank::factory());
        let params = Arc::new(InstrumentParams::new(Arc::new(Shared::new(remote))));
        let (shell, view) =
            (Shell::new(params.window.clone()), InstrumentView::new(params.clone(), None));
        let mut bench =
            Self { ctx: egui::Context::default(), shell, view, params, engine, times: Vec::new() };
        bench.settle();
        bench
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> egui::PlatformOutput {
        self.engine.set_settings(&self.params.settings());
        self.engine.process([&mut [0.0; 735], &mut [0.0; 735]]);
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, InstrumentView::SIZE));
        let input = RawInput { events: Vec::from_iter(events), screen_rect, ..RawInput::default() };
        let (host, start) = (gestures::Gestures::default(), ThreadTime::now());
        let mut output = self
            .ctx
            .run_ui(input, |ui| self.shell.show(ui, &mut self.view, &ParamSetter::new(&host)));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        self.times.push(start.elapsed().as_secs_f64() * 1e3);
        output.platform_output
    }

    /// The centre of a control. The frame that finds it is not counted, as no window builds this tree.
    fn place(&mut self, name: &str) -> Pos2 {
        self.ctx.enable_accesskit();
        let nodes = self.frame([]).accesskit_update.expect("it was enabled").nodes;
        self.ctx.disable_accesskit();
        self.times.pop();
        let bounds = nodes
            .iter()
            .find(|(_, node)| node.label() == Some(name))
            .and_then(|(_, node)| node.bounds());
        let bounds = bounds.expect(name);
        pos2(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32)
    }

    /// With no steps it is a click.
    fn drag(&mut self, name: &str, steps: usize) {
        let mut pos = self.place(name);
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame([Event::PointerMoved(pos)]);
        self.frame([button(pos, true)]);
        for _ in 0..steps {
            pos.x -= 2.0;
            self.frame([Event::PointerMoved(pos)]);
        }
        self.frame([button(pos, false)]);
        self.settle();
    }

    fn click(&mut self, name: &str) {
        self.drag(name, 0);
    }

    fn send(&mut self, event: Event) {
        self.frame([event]);
        self.settle();
    }

    fn open(&mut self, path: &Path) {
        self.send(Event::Text(path.display().to_string()));
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            self.frame([]);
            while self.view.is_busy() {
                std::thread::sleep(std::time::Duration::from_millis(30));
                self.frame([]);
            }
        }
    }

    /// Frames with 24 voices sounding, and the pointer at `place`.
    fn play(&mut self, place: Pos2, event: impl Fn(usize) -> Option<Event>) {
        for frame in 0..FRAMES {
            self.engine.handle(spume_engine::Event::NoteOn {
                part: 0,
                key: 40 + (frame % 48) as u8,
                velocity: 60,
            });
            self.frame([Event::PointerMoved(place)].into_iter().chain(event(frame)));
        }
    }

    fn scroll_and_search(&mut self, what: &str) {
        let list = self.place("Search") + vec2(0.0, 200.0);
        let (unit, phase, source) =
            (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        self.play(list, |_| {
            Some(Event::MouseWheel {
                unit,
                delta: vec2(0.0, -300.0),
                phase,
                source,
                modifiers: Modifiers::NONE,
            })
        });
        self.report(&format!("{what}: scroll"));
        self.click("Search");
        self.play(list, |frame| {
            Some(if frame % 2 == 0 {
                Event::Text("7".into())
            } else {
                key(Key::Backspace, Modifiers::NONE)
            })
        });
        self.send(key(Key::Escape, Modifiers::NONE));
        self.report(&format!("{what}: search"));
    }

    fn report(&mut self, what: &str) {
        let mut times = std::mem::take(&mut self.times);
        times.sort_by(f64::total_cmp);
        println!(
            "| {what:<42} | {:>6.2} | {:>6.2} |",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

fn pcm(frames: usize, seed: usize) -> Vec<i16> {
    (0..frames).map(|frame| ((frame * (seed + 40) + seed * seed) % 16_001) as i16 - 8000).collect()
}

fn archive(path: &Path) -> Result<(), Box<dyn Error>> {
    const ITEMS: usize = 10_000;
    let vags = (0..ITEMS).flat_map(|item| {
        vag::write(
            &[Sample::new("", spume_import::encode(&pcm(280, item), None), 22_050)],
            &format!("Sound {item}"),
        )
    });
    fs::write(path, [0; 64].into_iter().chain(vags).collect::<Vec<u8>>())?;
    assert_eq!(spume_library::open(path, &Default::default(), |_| {})?.entries.len(), ITEMS);
    Ok(())
}

/// 128 programs of 16 tones, each with a sample of its own.
fn full_bank() -> Bank {
    let (mut bank, adpcm) = (Bank::new("Full"), spume_import::encode(&pcm(28_000, 1), None));
    bank.samples = (0..2048)
        .map(|index| Arc::new(Sample::new(format!("Sound {index}"), adpcm.clone(), 22_050)))
        .collect();
    for number in 0..128 {
        let tone = |zone: u8| Tone {
            keys: Span { low: 8 * zone, high: 8 * zone + 7 },
            ..Tone::new(
                Sound::Sample(16 * usize::from(number) + usize::from(zone)),
                bank.samples[0].tuning(),
            )
        };
        bank.programs.insert(number, Program::new("", (0..16).map(tone).collect()));
    }
    bank
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    println!("\n| {:<42} | Median |  Worst |\n|---|---|---|", "CPU of one frame, ms");
    let mut bench = Bench::new();
    bench.report("Opening the window");
    for page in ["Modulation", "Reverb", "Master", "Sound"] {
        bench.click(page);
        bench.play(Pos2::ZERO, |_| None);
    }
    bench.report("Each page, with 24 voices");

    archive(&path("ARCHIVE.DAT"))?;
    bench.open(&path("ARCHIVE.DAT"));
    bench.report("10,000 items: scan");
    bench.scroll_and_search("10,000 items");

    fs::create_dir(path("many"))?;
    for index in 0..100_000 {
        File::create(path(&format!("many/Sound {index}.wav")))?;
    }
    bench.open(&path("many"));
    bench.report("100,000 files: list");
    bench.scroll_and_search("100,000 files");
    bench.click("Folder above");
    bench.report("100,000 files: leave");

    fs::write(path("full.spume"), native::write(&full_bank()))?;
    bench.open(&path("full.spume"));
    assert!(bench.params.shared.bank().adpcm_bytes() > 31 << 20);
    bench.drag("Tone level", 100);
    bench.click("Master");
    bench.click("Sound");
    bench.click("New bank");
    bench.report("32 MB bank: open, drag a knob, discard");

    let mut writer = wav::Writer::new(File::create(path("long.wav"))?, 22_050, 1)?;
    writer.write(&[pcm(600 * 22_050, 1)])?;
    writer.finish(None)?;
    bench.open(&path("long.wav"));
    bench.drag("End handle", 300);
    bench.click("Undo");
    bench.click("New bank");
    bench.report("10-minute recording: open, trim, discard");
    Ok(())
}
