//! A plugin's editor inside a window of the host's, on X11.

use anyhow::{Context, Result};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, PluginGui, Window};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, CreateWindowAux, WindowClass};
use x11rb::rust_connection::RustConnection;

use crate::Plugin;

/// It lies in the screen's top left corner. Hand it back with [`EditorWindow::close`].
pub struct EditorWindow {
    display: RustConnection,
    id: u32,
    gui: PluginGui,
    /// In pixels.
    pub size: [u32; 2],
}

impl EditorWindow {
    /// Opens on `$DISPLAY`, with `scale` pixels to a point.
    pub fn open(plugin: &mut Plugin, scale: f64) -> Result<Self> {
        let gui: PluginGui = plugin.extension()?;
        let handle = plugin.0.plugin_handle();
        gui.create(&handle, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false })?;
        gui.set_scale(&handle, scale)?;
        let GuiSize { width, height } = gui.get_size(&handle).context("the editor has no size")?;

        let (display, screen) = x11rb::connect(None)?;
        let (id, root) = (display.generate_id()?, display.setup().roots[screen].root);
        let (class, extras) = (WindowClass::INPUT_OUTPUT, CreateWindowAux::new());
        display.create_window(
            0,
            id,
            root,
            0,
            0,
            width as u16,
            height as u16,
            0,
            class,
            0,
            &extras,
        )?;
        display.map_window(id)?.check()?;
        #[expect(unsafe_code, reason = "the plugin is given a bare window id")]
        // SAFETY: the window lasts as long as the connection, which outlives the editor.
        unsafe {
            gui.set_parent(&handle, Window::from_x11_handle(id.into()))?;
        }
        gui.show(&handle)?;
        Ok(Self { display, id, gui, size: [width, height] })
    }

    /// Gives the plugin its main-thread time, and the size that it has asked for.
    pub fn idle(&mut self, plugin: &mut Plugin) -> Result<()> {
        plugin.idle();
        if let Some(GuiSize { width, height }) =
            plugin.0.access_shared_handler(|asked| asked.window_size.lock().ok()?.take())
        {
            self.display
                .configure_window(self.id, &ConfigureWindowAux::new().width(width).height(height))?
                .check()?;
            self.size = [width, height];
        }
        Ok(())
    }

    pub fn close(self, plugin: &mut Plugin) {
        self.gui.destroy(&plugin.0.plugin_handle());
    }
}
