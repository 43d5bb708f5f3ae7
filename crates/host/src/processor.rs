//! A plugin's audio-thread side.

use anyhow::{Context, Result, ensure};
use clack_extensions::tail::PluginTail;
use clack_host::events::event_types::TransportEvent;
use clack_host::prelude::*;

use crate::callbacks::Host;
use crate::event::{Event, transport};

/// Samples, by channel.
pub type Audio = Vec<Vec<f32>>;

/// An active plugin. Hand it back with [`Plugin::deactivate`](crate::Plugin::deactivate).
pub struct Processor {
    plugin: PluginAudioProcessor<Host>,
    /// What the next call of `process` reads, from the start of each channel.
    pub input: Audio,
    /// What the last call of `process` wrote, at the start of each channel.
    pub output: Audio,
    input_ports: AudioPorts,
    output_ports: AudioPorts,
    events: EventBuffer,
    transport: Option<TransportEvent>,
}

impl Processor {
    pub(crate) fn new(
        plugin: StoppedPluginAudioProcessor<Host>,
        inputs: usize,
        outputs: usize,
        max_frames: usize,
    ) -> Self {
        Self {
            plugin: plugin.into(),
            input: vec![vec![0.0; max_frames]; inputs],
            // Not silence, so that a sample which the plugin leaves unwritten shows.
            output: vec![vec![f32::NAN; max_frames]; outputs],
            input_ports: AudioPorts::with_capacity(inputs, 1),
            output_ports: AudioPorts::with_capacity(outputs, 1),
            events: EventBuffer::with_capacity(256),
            transport: None,
        }
    }

    pub(crate) fn stop(self) -> StoppedPluginAudioProcessor<Host> {
        self.plugin.into_stopped()
    }

    pub fn set_tempo(&mut self, beats_per_minute: f64) {
        self.transport = Some(transport(beats_per_minute));
    }

    /// What a host does when its playhead jumps, and before a bounce.
    pub fn reset(&mut self) {
        self.plugin.reset();
    }

    pub fn tail_frames(&mut self) -> Result<u32> {
        let plugin = self.plugin.plugin_handle();
        let tail: PluginTail = plugin.get_extension().context("the plugin reports no tail")?;
        Ok(tail.get(&plugin).to_raw())
    }

    /// One callback. Each event comes with its frame in the block, in order.
    pub fn process(
        &mut self,
        frames: usize,
        events: impl IntoIterator<Item = (usize, Event)>,
    ) -> Result<()> {
        self.events.clear();
        for (frame, event) in events {
            event.push_to(&mut self.events, frame as u32);
        }
        let input = if self.input.is_empty() {
            InputAudioBuffers::empty()
        } else {
            let channels =
                self.input.iter_mut().map(|all| InputChannel::variable(&mut all[..frames]));
            let channels = AudioPortBufferType::f32_input_only(channels);
            self.input_ports.with_input_buffers([AudioPortBuffer { channels, latency: 0 }])
        };
        let channels = self.output.iter_mut().map(|all| &mut all[..frames]);
        let channels = AudioPortBufferType::f32_output_only(channels);
        self.plugin.ensure_processing_started()?.process(
            &input,
            &mut self.output_ports.with_output_buffers([AudioPortBuffer { channels, latency: 0 }]),
            &self.events.as_input(),
            &mut OutputEvents::void(),
            None,
            self.transport.as_ref(),
        )?;
        Ok(())
    }

    /// Plays `events`, which are in order of frame, and `input`, which is silence past its end.
    /// The sizes of the callbacks cycle through `block_frames`.
    pub fn render(
        &mut self,
        frames: usize,
        mut events: &[(usize, Event)],
        input: &[Vec<f32>],
        block_frames: &[usize],
    ) -> Result<Audio> {
        ensure!(events.is_sorted_by_key(|event| event.0), "the events are out of order");
        ensure!(block_frames.iter().any(|&size| size > 0), "no block has any frames");
        let mut audio = vec![Vec::with_capacity(frames); self.output.len()];
        let mut start = 0;
        for &size in block_frames.iter().cycle() {
            if start == frames {
                break;
            }
            let size = size.min(frames - start);
            for (channel, block) in self.input.iter_mut().enumerate() {
                let rest = input.get(channel).and_then(|all| all.get(start..)).unwrap_or_default();
                let given = rest.len().min(size);
                block[..given].copy_from_slice(&rest[..given]);
                block[given..size].fill(0.0);
            }
            let due;
            (due, events) = events.split_at(events.partition_point(|event| event.0 < start + size));
            self.process(size, due.iter().map(|&(frame, event)| (frame - start, event)))?;
            for (all, block) in audio.iter_mut().zip(&self.output) {
                all.extend_from_slice(&block[..size]);
            }
            start += size;
        }
        Ok(audio)
    }
}
