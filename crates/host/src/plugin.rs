//! A plugin's main-thread side: parameters, state and activation.

use std::ffi::CString;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use clack_extensions::audio_ports::{AudioPortInfoBuffer, PluginAudioPorts};
use clack_extensions::audio_ports_config::{AudioPortsConfigBuffer, PluginAudioPortsConfig};
use clack_extensions::latency::PluginLatency;
use clack_extensions::params::{ParamInfoBuffer, ParamInfoFlags, PluginParams};
use clack_extensions::state::PluginState;
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;

use crate::callbacks::{Host, MainThread, Requests};
use crate::{Event, Processor};

/// A parameter as the host sees it. Its values run from 0 to `max`.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub id: u32,
    pub name: String,
    pub max: f64,
    pub default: f64,
    pub automatable: bool,
}

pub struct Plugin(pub(crate) PluginInstance<Host>);

impl Plugin {
    pub(crate) fn new(entry: &PluginEntry, id: &str) -> Result<Self> {
        let host = HostInfo::new("spume-host", "Spume", "", env!("CARGO_PKG_VERSION"))?;
        let id = CString::new(id)?;
        Ok(Self(PluginInstance::new(|_| Requests::default(), |_| MainThread, entry, &id, &host)?))
    }

    pub(crate) fn extension<E: Extension<ExtensionSide = PluginExtensionSide>>(&self) -> Result<E> {
        let extension = self.0.plugin_shared_handle().get_extension();
        extension.with_context(|| format!("the plugin lacks {}", std::any::type_name::<E>()))
    }

    pub fn params(&mut self) -> Result<Vec<Param>> {
        let params: PluginParams = self.extension()?;
        let plugin = self.0.plugin_handle();
        let mut buffer = ParamInfoBuffer::new();
        let read = |index| {
            let info = params.get_info(&plugin, index, &mut buffer).context("no such parameter")?;
            Ok(Param {
                id: info.id.get(),
                name: String::from_utf8_lossy(info.name).into(),
                max: info.max_value,
                default: info.default_value,
                automatable: info.flags.contains(ParamInfoFlags::IS_AUTOMATABLE),
            })
        };
        (0..params.count(&plugin)).map(read).collect()
    }

    pub fn param(&mut self, name: &str) -> Result<Param> {
        let found = self.params()?.into_iter().find(|param| param.name == name);
        found.with_context(|| format!("no parameter is named {name}"))
    }

    pub fn value(&mut self, id: u32) -> Result<f64> {
        let params: PluginParams = self.extension()?;
        params.get_value(&self.0.plugin_handle(), ClapId::new(id)).context("no such parameter")
    }

    /// How the plugin would show a value.
    pub fn text(&mut self, id: u32, value: f64) -> Result<String> {
        let params: PluginParams = self.extension()?;
        let mut buffer = [0; 256];
        let text =
            params.value_to_text(&self.0.plugin_handle(), ClapId::new(id), value, &mut buffer)?;
        Ok(String::from_utf8_lossy(text).into())
    }

    /// What the named parameter shows now.
    pub fn shown(&mut self, name: &str) -> Result<String> {
        let id = self.param(name)?.id;
        let value = self.value(id)?;
        self.text(id, value)
    }

    /// The event that a host sends when its user types `text` into the named parameter.
    pub fn typed(&mut self, name: &str, text: &str) -> Result<Event> {
        let params: PluginParams = self.extension()?;
        let id = self.param(name)?.id;
        let value =
            params.text_to_value(&self.0.plugin_handle(), ClapId::new(id), &CString::new(text)?);
        Ok(Event::Param { id, value: value.with_context(|| format!("{name} refuses {text:?}"))? })
    }

    /// Types a value into a plugin that is not active. An active one takes events instead.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let params: PluginParams = self.extension()?;
        let mut events = EventBuffer::new();
        self.typed(name, text)?.push_to(&mut events, 0);
        let mut plugin = self.0.inactive_plugin_handle().context("the plugin is active")?;
        params.flush(&mut plugin, &events.as_input(), &mut OutputEvents::void());
        Ok(())
    }

    pub fn save(&mut self) -> Result<Vec<u8>> {
        let mut state = Vec::new();
        self.extension::<PluginState>()?.save(&self.0.plugin_handle(), &mut state)?;
        Ok(state)
    }

    pub fn load(&mut self, mut state: &[u8]) -> Result<()> {
        Ok(self.extension::<PluginState>()?.load(&self.0.plugin_handle(), &mut state)?)
    }

    /// Chooses among the plugin's layouts, before it is activated.
    pub fn select_channels(&mut self, inputs: u32, outputs: u32) -> Result<()> {
        let layouts: PluginAudioPortsConfig = self.extension()?;
        let plugin = self.0.plugin_handle();
        let mut buffer = AudioPortsConfigBuffer::new();
        let id = (0..layouts.count(&plugin)).find_map(|index| {
            let layout = layouts.get(&plugin, index, &mut buffer)?;
            let channels = [layout.main_input, layout.main_output]
                .map(|port| port.map_or(0, |port| port.channel_count));
            (channels == [inputs, outputs]).then_some(layout.id)
        });
        let id = id.with_context(|| format!("no layout has {inputs} in and {outputs} out"))?;
        Ok(layouts.select(&plugin, id)?)
    }

    fn channels(&mut self, is_input: bool) -> Result<usize> {
        let ports: PluginAudioPorts = self.extension()?;
        let plugin = self.0.plugin_handle();
        if ports.count(&plugin, is_input) == 0 {
            return Ok(0);
        }
        let mut buffer = AudioPortInfoBuffer::new();
        let port = ports.get(&plugin, 0, is_input, &mut buffer).context("no main port")?;
        Ok(port.channel_count as usize)
    }

    pub fn activate(&mut self, rate_hz: u32, max_frames: usize) -> Result<Processor> {
        let configuration = PluginAudioConfiguration {
            sample_rate: rate_hz.into(),
            min_frames_count: 1,
            max_frames_count: max_frames.try_into()?,
        };
        let mut stopped = self.0.activate(|_, _| (), configuration)?;
        // A plugin whose latency has just changed asks to be started again.
        if self.0.access_shared_handler(|asked| asked.restart.swap(false, Ordering::Relaxed)) {
            self.0.deactivate(stopped);
            stopped = self.0.activate(|_, _| (), configuration)?;
        }
        Ok(Processor::new(stopped, self.channels(true)?, self.channels(false)?, max_frames))
    }

    pub fn deactivate(&mut self, processor: Processor) {
        self.0.deactivate(processor.stop());
    }

    /// Of an active plugin.
    pub fn latency_frames(&mut self) -> Result<usize> {
        Ok(self.extension::<PluginLatency>()?.get(&self.0.plugin_handle()) as usize)
    }

    /// Gives the plugin the main-thread time that it has asked for.
    pub fn idle(&mut self) {
        if self.0.access_shared_handler(|asked| asked.callback.swap(false, Ordering::Relaxed)) {
            self.0.call_on_main_thread_callback();
        }
    }

    /// Activates, plays `events` for `frames` in blocks of 512, and deactivates.
    pub fn bounce(
        &mut self,
        rate_hz: u32,
        frames: usize,
        events: &[(usize, Event)],
    ) -> Result<crate::Audio> {
        let mut processor = self.activate(rate_hz, 512)?;
        let audio = processor.render(frames, events, &[], &[512]);
        self.deactivate(processor);
        audio
    }
}
