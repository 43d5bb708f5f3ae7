//! The built plugin's real window, in a host under Xvfb: clicked with xdotool, and captured.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use egui::Pos2;
use spume_host::{EditorWindow, Library, Plugin, Processor};
use spume_plugin::editor::{EffectView, InstrumentView, View};

use super::{desk, made};

/// Set in the copy of the test that has a display of its own.
const INSIDE: &str = "SPUME_TEST_UNDER_XVFB";

struct Session {
    plugin: Plugin,
    processor: Processor,
    window: EditorWindow,
    scale: f32,
}

impl Session {
    fn open(mut plugin: Plugin, scale: f32) -> Self {
        let processor = plugin.activate(44100, 441).unwrap();
        let window = EditorWindow::open(&mut plugin, scale.into()).unwrap();
        let mut session = Self { plugin, processor, window, scale };
        session.until("the window is drawn", |session| session.colours() > 300);
        session
    }

    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
            self.processor.process(441, []).unwrap();
            self.window.idle(&mut self.plugin).unwrap();
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn mouse(&self, at: Pos2, then: &str) {
        run(
            "xdotool",
            &format!(
                "mousemove {:.0} {:.0} sleep 0.3 {then} sleep 0.3",
                at.x * self.scale,
                at.y * self.scale
            ),
        );
    }

    fn open_path(&self, search: Pos2, path: &Path) {
        self.mouse(search, "click 1");
        run("xdotool", &format!("type --delay 40 {}", path.display()));
        run("xdotool", "key Return");
    }

    fn capture(&self, to: &str) -> String {
        let [width, height] = self.window.size;
        run("import", &format!("-window root -crop {width}x{height}+0+0 +repage {to}"))
    }

    fn colours(&self) -> usize {
        self.capture("-format %k info:").trim().parse().unwrap()
    }

    /// Leaves a picture in the target folder.
    fn close(mut self, name: &str) -> Plugin {
        let picture = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        assert!(
            Command::new("import")
                .args(["-window", "root"])
                .arg(picture)
                .status()
                .unwrap()
                .success()
        );
        self.window.close(&mut self.plugin);
        self.plugin.deactivate(self.processor);
        self.plugin
    }
}

fn run(program: &str, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).output().expect(program);
    assert!(
        output.status.success(),
        "{program} {arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Where a control lies in a window of the usual size.
fn place<V: View, P>(desk: &mut desk::Desk<V, P>, name: &str) -> Pos2 {
    desk.harness.set_size(V::SIZE);
    desk.settle();
    desk.rect(name).center()
}

#[test]
#[ignore = "needs xvfb, xdotool and imagemagick"]
fn the_real_windows_take_clicks_and_keep_their_size() {
    let program = std::env::current_exe().unwrap();
    let Some(folder) = std::env::var_os(INSIDE) else {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("xvfb-run");
        // Left to itself the server restarts whenever its last client leaves, and drops new ones.
        command
            .args(["--auto-servernum", "--server-args=-noreset -screen 0 1920x1200x24"])
            .arg(&program);
        command
            .args(["--ignored", "--nocapture", "the_real_windows"])
            .env(INSIDE, folder.path())
            .env("XDG_CONFIG_HOME", folder.path());
        return assert!(command.status().expect("xvfb-run").success());
    };
    let library = Library::open(&program.with_file_name("libspume_plugin.so")).unwrap();
    instrument(&library, Path::new(&folder));
    effect(&library);
}

fn instrument(library: &Library, folder: &Path) {
    let mut twin = desk::instrument();
    let mut session = Session::open(library.create("Spume").unwrap(), 1.0);
    assert_eq!(
        session.window.size.map(|pixels| pixels as f32),
        <[f32; 2]>::from(InstrumentView::SIZE)
    );

    let key = place(&mut twin, "Keyboard");
    session.mouse(key, "mousedown 1");
    session.until("a key sounds", |session| {
        crate::rig::peak(
            &session.processor.output[0].iter().map(|x| x.max(0.0)).collect::<Vec<_>>(),
        ) > 0.001
    });
    session.mouse(key, "mouseup 1");

    made::wav(&folder.join("typed.wav"), 440.0, 0.5);
    let search = place(&mut twin, "Search");
    session.open_path(search, &folder.join("typed.wav"));
    session.until("a typed path opens", |session| {
        session.plugin.shown("Part 1 Program").unwrap().ends_with("typed")
    });
    session.until("the project is marked as changed", |session| {
        session.plugin.shown("Bank Revision").unwrap() != "0"
    });

    let corner = place(&mut twin, "Resize the window");
    session.mouse(corner, "mousedown 1");
    session.mouse(corner - egui::vec2(30.0, 20.0), "sleep 0.3");
    session.mouse(corner - egui::vec2(60.0, 40.0), "mouseup 1");
    let smaller = InstrumentView::SIZE - egui::vec2(60.0, 40.0);
    session.until("the corner resizes it", |session| {
        session.window.size.map(|pixels| pixels as f32) == <[f32; 2]>::from(smaller)
    });
    session.mouse(Pos2::new(5.0, 5.0), "sleep 0.5");
    let size = session.window.size;
    let state = session.close("instrument.png").save().unwrap();

    let mut reopened = library.create("Spume").unwrap();
    reopened.load(&state).unwrap();
    let mut session = Session::open(reopened, 1.0);
    assert_eq!(session.window.size, size);

    made::wav(&folder.join("long.wav"), 440.0, 120.0);
    let revision = session.plugin.shown("Bank Revision").unwrap();
    session.open_path(search, &folder.join("long.wav"));
    session.until("the import begins", |session| {
        session.plugin.shown("Bank Revision").unwrap() != revision
    });
    let (mut plugin, start) = (session.close("instrument-reopened.png"), Instant::now());
    while !plugin.shown("Part 1 Program").unwrap().ends_with("long") {
        assert!(start.elapsed() < Duration::from_secs(60), "the import ends with its window");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn effect(library: &Library) {
    let mut session = Session::open(library.create("Spume Reverb").unwrap(), 2.0);
    assert_eq!(
        session.window.size.map(|pixels| pixels as f32),
        <[f32; 2]>::from(2.0 * EffectView::SIZE)
    );
    let before = session.capture("-format %# info:");
    session.mouse(place(&mut desk::effect(), "Pipe"), "click 1");
    session.until("the mode reaches the host", |session| {
        session.plugin.shown("Mode").unwrap() == "Pipe"
    });
    session.until("the picture changes", |session| session.capture("-format %# info:") != before);
    session.close("reverb.png");
}
