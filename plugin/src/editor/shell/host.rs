//! The editor as the framework sees it.
//!
//! The framework's own egui editor fixes its size when the plugin is made, which is before the
//! host restores a project. So this one makes a fresh one for each window.

use std::error::Error;
use std::sync::Arc;

use atomic_float::AtomicF32;
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{self, HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug_egui::baseview::WindowSize;
use nice_plug_egui::{
    EguiEditorHandle, EguiEditorState, EguiNiceSettings, Frame, Key, KeyCapture, NiceEguiApp,
};
use std::sync::atomic::Ordering::Relaxed;

use super::{Keeper, Shell, View, Window, resident};
use crate::fault;

pub struct Editor<V> {
    view: Keeper<V>,
    window: Arc<Window>,
    /// Pixels to a point before the zoom, as last told by the host or the system.
    system_scale: Arc<AtomicF32>,
}

impl<V: View> Editor<V> {
    pub(crate) fn new(view: V, window: Arc<Window>) -> Self {
        Self { view: Keeper::new(view), window, system_scale: Arc::new(AtomicF32::new(1.0)) }
    }

    fn points(&self) -> LogicalSize<f32> {
        let size = self.window.size(V::SIZE, V::SMALLEST);
        LogicalSize::new(size.x, size.y)
    }
}

impl<V: View> editor::Editor for Editor<V> {
    type Handle = EguiEditorHandle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        host: GuiContext,
        methods: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Self::Handle>, Box<dyn Error>> {
        resident::stay();
        if let Some(scale) = fallback_scale_factor {
            self.system_scale.store(scale as f32, Relaxed);
        }
        let app = App {
            view: self.view.clone(),
            shell: Shell::new(self.window.clone()),
            host: host.clone(),
            system_scale: self.system_scale.clone(),
            zoom: self.window.zoom(),
        };
        let state = EguiEditorState::from_size(self.points(), self.window.zoom());
        let settings =
            EguiNiceSettings::new().with_tile(V::NAME).with_resize_hint(self.resize_hint());
        let editor =
            nice_plug_egui::create_egui_editor(state, self.window.repaint().clone(), settings, app);
        editor.ok_or("no editor")?.spawn(
            parent,
            wait_for_parent,
            fallback_scale_factor,
            host,
            methods,
        )
    }

    fn size(&self) -> NativeSize<u32> {
        let (points, zoom) = (self.points(), self.window.zoom());
        let zoomed = LogicalSize::new(points.width * zoom, points.height * zoom);
        NativeSize::from_size(zoomed.into(), self.system_scale.load(Relaxed).into())
    }

    fn resize_hint(&self) -> ResizeHint {
        ResizeHint::resizable()
            .with_min_logical_size(LogicalSize::new(V::SMALLEST.x, V::SMALLEST.y))
    }
}

struct App<V: View> {
    view: Keeper<V>,
    shell: Shell,
    host: GuiContext,
    system_scale: Arc<AtomicF32>,
    zoom: f32,
}

impl<V: View> NiceEguiApp for App<V> {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        self.view.visit(|view| self.shell.show(ui, view, &self.host.param_setter()));
        frame.set_key_capture(if ui.ctx().text_edit_focused() {
            KeyCapture::CaptureAll
        } else {
            KeyCapture::CaptureKeys(own_keys(ui.input(|input| input.modifiers.command)))
        });
    }

    fn resized(&mut self, size: WindowSize) {
        self.system_scale.store(size.scale_factor as f32 / self.zoom, Relaxed);
    }

    fn zoom_factor_changed(&mut self, zoom: f32) {
        self.zoom = zoom;
    }
}

/// All other keys, the space bar among them, go to the host where the window can hand them back,
/// which is on macOS.
fn own_keys(command: bool) -> Vec<Key> {
    use keyboard_types::NamedKey::{
        ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape, PageDown, PageUp, Tab,
    };
    let named = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, PageUp, PageDown, Enter, Escape, Tab]
        .map(Key::Named);
    let shortcuts = ["z", "Z", "y", "v"]
        .into_iter()
        .filter(|_| command)
        .map(|letter| Key::Character(letter.into()));
    named.into_iter().chain(shortcuts).collect()
}

// The framework never calls `editor_closed`, but it drops the app with its window.
impl<V: View> Drop for App<V> {
    fn drop(&mut self) {
        fault::contain(|| self.view.visit(V::rest)).ok();
    }
}
