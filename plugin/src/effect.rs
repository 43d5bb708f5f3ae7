//! The reverb effect, as hosts see it.

use std::sync::{Arc, LazyLock};

use nice_plug::prelude::*;
use spume_reverb::{CHIP_RATE, Effect, HOST_RATES};

use crate::params::EffectParams;
use crate::state::Limits;
use crate::{Spume, editor};

pub struct SpumeReverb {
    params: Arc<EffectParams>,
    effect: Effect,
    /// Reports the tail.
    status: ProcessStatus,
    /// The track has one channel, and the output two.
    spreads_mono: bool,
}

impl Default for SpumeReverb {
    fn default() -> Self {
        Self {
            params: Arc::default(),
            effect: Effect::new(CHIP_RATE),
            status: ProcessStatus::KeepAlive,
            spreads_mono: false,
        }
    }
}

impl SpumeReverb {
    /// All that an editor works with.
    pub fn effect_params(&self) -> Arc<EffectParams> {
        self.params.clone()
    }

    fn follow_params(&mut self) {
        if self.params.reverb.take_clear() {
            self.effect.clear();
        }
        self.effect.set_reverb(&self.params.reverb.settings());
        self.effect.set_mix(&self.params.mix());
        // CLAP takes a tail of `i32::MAX` or more as endless.
        let tail = self.effect.tail_frames().and_then(|frames| i32::try_from(frames).ok());
        self.status =
            tail.map_or(ProcessStatus::KeepAlive, |frames| ProcessStatus::Tail(frames as u32));
    }
}

const fn layout(inputs: u32, outputs: u32) -> AudioIOLayout {
    AudioIOLayout {
        main_input_channels: NonZeroU32::new(inputs),
        main_output_channels: NonZeroU32::new(outputs),
        ..AudioIOLayout::const_default()
    }
}

impl Plugin for SpumeReverb {
    const NAME: &str = "Spume Reverb";
    const VENDOR: &str = Spume::VENDOR;
    const URL: &str = Spume::URL;
    const EMAIL: &str = Spume::EMAIL;
    const VERSION: &str = Spume::VERSION;

    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] = &[layout(2, 2), layout(1, 2), layout(1, 1)];
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;

    type Editor = editor::Editor<editor::EffectView>;
    type SysExMessage = ();
    type BackgroundTask = ();

    fn params(&self) -> Arc<dyn Params> {
        self.params.clone()
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<Self::Editor> {
        Some(editor::effect(self.effect_params()))
    }

    fn filter_state(state: &mut PluginState) {
        static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::of::<SpumeReverb>);
        LIMITS.apply(state);
    }

    fn activate(
        &mut self,
        layout: &AudioIOLayout,
        config: &BufferConfig,
        context: &mut impl ActivateContext<Self>,
    ) -> bool {
        let rate_hz = config.sample_rate.round() as u32;
        self.effect = Effect::new(rate_hz);
        self.spreads_mono = layout.main_input_channels < layout.main_output_channels;
        context.set_latency_samples(self.effect.latency() as u32);
        self.follow_params();
        HOST_RATES.contains(&rate_hz)
    }

    fn reset(&mut self) {
        self.effect.reset();
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        self.params.reverb.follow_tempo(context.transport());
        if self.params.changes.take() {
            self.follow_params();
        }
        match buffer.as_slice() {
            [mono] => self.effect.process_mono(mono),
            [left, right] => {
                if self.spreads_mono {
                    right.copy_from_slice(left);
                }
                self.effect.process([left, right]);
            }
            _ => return ProcessStatus::Error("the output is neither mono nor stereo"),
        }
        if !self.effect.is_silent() && self.params.meters.record(self.effect.take_levels()) {
            self.params.window.wake();
        }
        self.status
    }
}

impl ClapPlugin for SpumeReverb {
    const CLAP_ID: &str = "org.spume.reverb";
    const CLAP_DESCRIPTION: Option<&str> = Some("The reverb of the PlayStation 1's sound chip");
    const CLAP_MANUAL_URL: Option<&str> = Spume::CLAP_MANUAL_URL;
    const CLAP_SUPPORT_URL: Option<&str> = Spume::CLAP_SUPPORT_URL;
    const CLAP_FEATURES: &[ClapFeature] = &[
        ClapFeature::AudioEffect,
        ClapFeature::Reverb,
        ClapFeature::Delay,
        ClapFeature::Stereo,
        ClapFeature::Mono,
    ];
}

impl Vst3Plugin for SpumeReverb {
    const VST3_CLASS_ID: [u8; 16] = *b"SpumeReverbFx001";
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] = &[Vst3SubCategory::Fx, Vst3SubCategory::Reverb];
}
