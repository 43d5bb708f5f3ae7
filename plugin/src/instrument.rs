//! The instrument, as hosts see it.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use nice_plug::prelude::*;
use spume_engine::{Instrument, PreparedBank};

use crate::notes::Notes;
use crate::params::InstrumentParams;
use crate::state::Limits;
use crate::{Shared, editor};

pub struct Spume {
    params: Arc<InstrumentParams>,
    engine: Instrument,
    notes: Notes,
    /// The wrapper cuts a block where a parameter moves, and gives the earlier piece the notes that
    /// the host listed before it on that frame. They wait, so that the parameter always comes first,
    /// as it does when the frame begins a block.
    waiting: VecDeque<NoteEvent<()>>,
}

impl Default for Spume {
    fn default() -> Self {
        let (engine, remote) = Instrument::new(PreparedBank::factory());
        let params = Arc::new(InstrumentParams::new(Arc::new(Shared::new(remote))));
        let waiting = VecDeque::with_capacity(Self::INPUT_EVENT_CAPACITY);
        Self { params, engine, notes: Notes::default(), waiting }
    }
}

impl Spume {
    /// All that an editor works with.
    pub fn instrument_params(&self) -> Arc<InstrumentParams> {
        self.params.clone()
    }

    fn follow_params(&mut self) {
        if self.params.changes.take() {
            self.engine.set_settings(&self.params.settings());
            if self.params.reverb.take_clear() {
                self.engine.clear_reverb();
            }
        }
    }

    fn handle(&mut self, event: NoteEvent<()>) {
        if let NoteEvent::MidiProgramChange { channel, program, .. } = event {
            self.params.follow_program_change(channel, program);
            self.follow_params();
        } else {
            self.notes.translate(event, |event| self.engine.handle(event));
        }
    }
}

impl Plugin for Spume {
    const NAME: &str = "Spume";
    const VENDOR: &str = "Spume";
    const URL: &str = "";
    const EMAIL: &str = "";
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] = &[AudioIOLayout {
        main_output_channels: NonZeroU32::new(2),
        ..AudioIOLayout::const_default()
    }];
    const MIDI_INPUT: MidiConfig = MidiConfig::MidiCCs;
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;
    /// Ardour sends all 2,080 of VST3's MIDI parameters at once when it opens a project.
    const INPUT_EVENT_CAPACITY: usize = 4096;

    type Editor = editor::Editor<editor::InstrumentView>;
    type SysExMessage = ();
    type BackgroundTask = ();

    fn params(&self) -> Arc<dyn Params> {
        self.params.clone()
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<Self::Editor> {
        Some(editor::instrument(self.instrument_params()))
    }

    fn filter_state(state: &mut PluginState) {
        static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::of::<Spume>);
        LIMITS.apply(state);
    }

    fn activate(
        &mut self,
        _: &AudioIOLayout,
        config: &BufferConfig,
        context: &mut impl ActivateContext<Self>,
    ) -> bool {
        let supported = self.engine.set_rate(config.sample_rate.round() as u32).is_ok();
        context.set_latency_samples(self.engine.latency_frames());
        self.reset();
        supported
    }

    fn reset(&mut self) {
        // First, so that a bounce starts at its settings and does not glide to them.
        self.follow_params();
        self.engine.reset();
        self.waiting.clear();
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let [left, right] = buffer.as_slice() else {
            return ProcessStatus::Error("the output is not stereo");
        };
        self.params.reverb.follow_tempo(context.transport());
        self.follow_params();
        while let Some(event) = self.waiting.pop_front() {
            self.handle(event);
        }
        let mut done = 0;
        while let Some(event) = context.next_event() {
            let due = (event.timing() as usize).clamp(done, left.len());
            self.engine.process([&mut left[done..due], &mut right[done..due]]);
            done = due;
            if due == left.len() && self.waiting.len() < self.waiting.capacity() {
                self.waiting.push_back(event);
            } else {
                self.handle(event);
            }
        }
        self.engine.process([&mut left[done..], &mut right[done..]]);
        if !self.engine.is_asleep() {
            self.params.window.wake();
        }
        ProcessStatus::Tail(self.engine.tail_frames())
    }

    fn deactivate(&mut self) {
        self.params.shared.remote().collect();
    }
}

impl ClapPlugin for Spume {
    const CLAP_ID: &str = "org.spume.instrument";
    const CLAP_DESCRIPTION: Option<&str> =
        Some("A sampler with the sound chip of the PlayStation 1");
    const CLAP_MANUAL_URL: Option<&str> = None;
    const CLAP_SUPPORT_URL: Option<&str> = None;
    const CLAP_FEATURES: &[ClapFeature] =
        &[ClapFeature::Instrument, ClapFeature::Sampler, ClapFeature::Stereo];
}

impl Vst3Plugin for Spume {
    const VST3_CLASS_ID: [u8; 16] = *b"SpumeInstrument1";
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] =
        &[Vst3SubCategory::Instrument, Vst3SubCategory::Sampler];
}
