//! The CPU time of one frame of the instrument's editor, up to its triangles, with 10,000 items
//! in the browser and 24 voices sounding.

#[path = "../tests/clap/gestures.rs"]
mod gestures;

use std::sync::Arc;

use cpu_time::ThreadTime;
use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use nice_plug::prelude::ParamSetter;
use spume_bank::{Sample, vag};
use spume_engine::{Instrument, PreparedBank};
use spume_plugin::Shared;
use spume_plugin::editor::{InstrumentView, Shell, View};
use spume_plugin::params::InstrumentParams;

const ITEMS: usize = 10_000;
const FRAMES: usize = 300;

struct Bench {
    ctx: egui::Context,
    shell: Shell,
    view: InstrumentView,
    engine: Instrument,
}

impl Bench {
    /// In milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        self.engine.process([&mut [0.0; 735], &mut [0.0; 735]]);
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, InstrumentView::SIZE));
        let (input, host) = (
            RawInput { events, screen_rect, ..RawInput::default() },
            gestures::Gestures::default(),
        );
        let start = ThreadTime::now();
        let mut output = self
            .ctx
            .run_ui(input, |ui| self.shell.show(ui, &mut self.view, &ParamSetter::new(&host)));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64() * 1e3
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let button = Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![button]);
    }

    fn click(&mut self, pos: Pos2) {
        self.button(pos, true);
        self.button(pos, false);
        self.settle();
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            while self.frame(Vec::new()) > 0.0 && self.view.is_busy() {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
    }

    fn report(&mut self, what: &str, events: impl Fn(usize) -> Event) {
        for key in 40..64 {
            self.engine.handle(spume_engine::Event::NoteOn { part: 0, key, velocity: 60 });
        }
        let mut times: Vec<f64> =
            (0..FRAMES).map(|frame| self.frame(vec![events(frame)])).collect();
        times.sort_by(f64::total_cmp);
        println!(
            "{what:<28} median {:.2} ms, 99th percentile {:.2} ms",
            times[FRAMES / 2],
            times[FRAMES * 99 / 100]
        );
    }
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let archive = (0..ITEMS).flat_map(|item| {
        let pcm: Vec<i16> = (0..280)
            .map(|frame| ((frame * (item + 40) + item * item) % 16_001) as i16 - 8000)
            .collect();
        vag::write(
            &[Sample::new("", spume_import::encode(&pcm, None), 22_050)],
            &format!("Sound {item}"),
        )
    });
    let path = folder.path().join("ARCHIVE.DAT");
    std::fs::write(&path, [0; 64].into_iter().chain(archive).collect::<Vec<u8>>())?;
    let found =
        spume_library::open(&path, &Default::default(), |_| {}).map_err(std::io::Error::other)?;
    assert_eq!(found.entries.len(), ITEMS);

    let (engine, remote) = Instrument::new(PreparedBank::factory());
    let params = Arc::new(InstrumentParams::new(Arc::new(Shared::new(remote))));
    let (shell, view) = (Shell::new(params.window.clone()), InstrumentView::new(params, None));
    let mut bench = Bench { ctx: egui::Context::default(), shell, view, engine };
    bench.settle();
    bench.frame(vec![Event::Text(path.display().to_string())]);
    bench.settle();

    let (list, search) = (pos2(120.0, 400.0), pos2(120.0, 146.0));
    bench.report("playing", |_| Event::PointerMoved(list));
    let (unit, phase, source) =
        (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
    bench.report("scrolling 10,000 items", |_| Event::MouseWheel {
        unit,
        delta: vec2(0.0, -300.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    });
    bench.click(search);
    let backspace = Event::Key {
        key: egui::Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    bench.report("searching 10,000 items", |frame| {
        if frame % 2 == 0 { Event::Text("7".into()) } else { backspace.clone() }
    });
    Ok(())
}
