//! A small CLAP host on `clack-host`, for the demo, the tests and the benchmarks.
//!
//! A [`Library`] makes [`Plugin`]s, which stay on the thread that made them. Activating one gives
//! its [`Processor`], which may go to another thread.

mod callbacks;
mod event;
mod plugin;
mod processor;
pub mod state;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;

use anyhow::{Context, Result};
use clack_host::entry::{EntryDescriptor, PluginEntry};

pub use event::{Event, Note};
pub use plugin::{Param, Plugin};
pub use processor::{Audio, Processor};
#[cfg(target_os = "linux")]
pub use window::EditorWindow;

/// One CLAP library, which may hold several plugins.
pub struct Library(PluginEntry);

#[expect(unsafe_code, reason = "a host runs the library's code, and loads only our own")]
impl Library {
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: callers name a CLAP file that this workspace built.
        let entry = unsafe { PluginEntry::load(path) };
        entry.map(Self).with_context(|| format!("cannot load {}", path.display()))
    }

    /// The library that is linked into this program, given its `clap_entry`.
    pub fn linked(entry: &'static EntryDescriptor) -> Result<Self> {
        // SAFETY: the entry is static, so its functions outlive every plugin.
        Ok(Self(unsafe { PluginEntry::load_from_raw(entry, c"linked.clap") }?))
    }
}

impl Library {
    /// The id and the name of each plugin, in the library's order.
    pub fn plugins(&self) -> Result<Vec<(String, String)>> {
        let factory = self.0.get_plugin_factory().context("the library holds no plugins")?;
        let plugins = factory.plugin_descriptors().filter_map(|plugin| {
            Some((plugin.id()?.to_str().ok()?.into(), plugin.name()?.to_str().ok()?.into()))
        });
        Ok(plugins.collect())
    }

    /// A new instance of the plugin with this name.
    pub fn create(&self, name: &str) -> Result<Plugin> {
        let found = self.plugins()?.into_iter().find(|plugin| plugin.1 == name);
        let (id, _) = found.with_context(|| format!("the library holds no plugin named {name}"))?;
        Plugin::new(&self.0, &id)
    }
}
