//! The whole chip: its clock, and the mixer between voices, CD input, reverb and output.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::block::{BLOCK_FRAMES, Block, chunks, in_block, saturate_lanes};
use crate::noise::Noise;
use crate::voice::Workspace;
use crate::{Phase, Reverb, VOICES, Voice, Volume};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CdInput {
    pub enabled: bool,
    pub to_reverb: bool,
    pub volume: [i16; 2],
}

pub struct Spu {
    pub voices: [Voice; VOICES],
    pub main_volume: [Volume; 2],
    /// 0 to 63: bits 8 to 13 of SPUCNT.
    pub noise_clock: u8,
    pub cd: CdInput,
    pub reverb: Reverb,

    clock: u32,
    noise: Noise,
    clipped: bool,
    simd_level: Level,
    buffers: Box<Buffers>,
}

type Insert<'a> = dyn FnMut(&mut Reverb, [&[i16]; 2], [&mut [i16]; 2]) + 'a;

struct Buffers {
    voice: Workspace,
    /// What goes straight to the output, and what goes to the reverb as well.
    unsent: [Block; 2],
    sent: [Block; 2],
    wet: [Block; 2],
    scratch: Block,
}

impl Default for Spu {
    fn default() -> Self {
        Self::new()
    }
}

impl Spu {
    /// A chip with every register at zero.
    pub fn new() -> Self {
        Self::with_simd_level(Level::new())
    }

    /// The output is the same at every level.
    pub fn with_simd_level(simd_level: Level) -> Self {
        Self {
            voices: Default::default(),
            main_volume: Default::default(),
            noise_clock: 0,
            cd: CdInput::default(),
            reverb: Reverb::with_simd_level(simd_level),
            clock: 0,
            noise: Noise::default(),
            clipped: false,
            simd_level,
            buffers: Box::new(Buffers {
                voice: Workspace::ZERO,
                unsent: [Block::ZERO; 2],
                sent: [Block::ZERO; 2],
                wet: [Block::ZERO; 2],
                scratch: Block::ZERO,
            }),
        }
    }

    /// Makes it as new, without allocating.
    pub fn reset(&mut self) {
        self.voices = Default::default();
        self.main_volume = Default::default();
        self.cd = CdInput::default();
        self.noise = Noise::default();
        (self.noise_clock, self.clock, self.clipped) = (0, 0, false);
        self.reverb.reset();
    }

    /// Frames rendered since the reset, wrapping. Envelopes, sweeps and noise all step by it.
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// Whether the mix or the reverb's input has clipped since the last call.
    pub fn take_clipped(&mut self) -> bool {
        std::mem::take(&mut self.clipped)
    }

    /// Fills `out`, left and right. `cd` must be at least as long; without it the CD is silent.
    pub fn render(&mut self, cd: Option<[&[i16]; 2]>, out: [&mut [i16]; 2]) {
        self.dispatch(cd, out, None);
    }

    /// As [`Spu::render`], but `reverb` is called in place of [`Reverb::render`], with the send
    /// and room for the wet signal. That is where a caller can fade it or let it sleep.
    pub fn render_with(
        &mut self,
        cd: Option<[&[i16]; 2]>,
        out: [&mut [i16]; 2],
        mut reverb: impl FnMut(&mut Reverb, [&[i16]; 2], [&mut [i16]; 2]),
    ) {
        self.dispatch(cd, out, Some(&mut reverb));
    }

    fn dispatch(
        &mut self,
        cd: Option<[&[i16]; 2]>,
        out: [&mut [i16]; 2],
        insert: Option<&mut Insert>,
    ) {
        dispatch!(self.simd_level, simd => self.render_blocks(simd, cd, out, insert));
    }

    #[inline(always)]
    fn render_blocks<S: Simd>(
        &mut self,
        simd: S,
        cd: Option<[&[i16]; 2]>,
        out: [&mut [i16]; 2],
        mut insert: Option<&mut Insert>,
    ) {
        let [left, right] = out;
        let total = left.len().min(right.len());
        let mut done = 0;
        while done < total {
            let mut frames = (total - done).min(BLOCK_FRAMES);
            if self.voices.iter().any(Voice::has_pending_key) {
                // Keys are noticed on even frames only.
                if self.clock.is_multiple_of(2) {
                    self.voices.iter_mut().for_each(Voice::take_key);
                } else {
                    frames = 1;
                }
            }
            let span = done..done + frames;
            self.mix_voices(simd, frames);
            if let Some([left, right]) = cd
                && let (Some(left), Some(right)) = (left.get(span.clone()), right.get(span.clone()))
                && self.cd.enabled
            {
                self.mix_cd(simd, [left, right]);
            }
            self.run_reverb(simd, frames, insert.as_deref_mut());
            self.mix_output(simd, frames, [&mut left[span.clone()], &mut right[span]]);
            self.clock = self.clock.wrapping_add(frames as u32);
            done += frames;
        }
    }

    #[inline(always)]
    fn mix_voices<S: Simd>(&mut self, simd: S, frames: usize) {
        let Buffers { voice: work, unsent, sent, scratch, .. } = &mut *self.buffers;
        (*unsent, *sent) = ([Block::ZERO; 2], [Block::ZERO; 2]);
        self.noise.render(self.noise_clock, self.clock, &mut work.noise.0[..frames]);
        let mut previous_sounded = false;
        for voice in &mut self.voices {
            let sounds = voice.phase() != Phase::Off;
            if sounds {
                voice.render(simd, self.clock, frames, previous_sounded, work);
                let bus = if voice.to_reverb { &mut *sent } else { &mut *unsent };
                for (volume, bus) in voice.volume.iter_mut().zip(bus) {
                    let gains = volume.gains(simd, self.clock, frames, scratch);
                    for at in chunks(frames) {
                        let samples = gains.apply(simd, at, work.out.get(simd, at));
                        bus.set(at, bus.get(simd, at) + samples);
                    }
                }
            } else if voice.volume[0].sweeps() | voice.volume[1].sweeps() {
                // A sweep runs on while its voice is off.
                for volume in &mut voice.volume {
                    volume.gains(simd, self.clock, frames, scratch);
                }
            }
            previous_sounded = sounds;
        }
    }

    #[inline(always)]
    fn mix_cd<S: Simd>(&mut self, simd: S, cd: [&[i16]; 2]) {
        let Buffers { unsent, sent, scratch, .. } = &mut *self.buffers;
        let bus = if self.cd.to_reverb { sent } else { unsent };
        for ((samples, volume), bus) in cd.into_iter().zip(self.cd.volume).zip(bus) {
            scratch.read_from(simd, samples);
            for at in chunks(samples.len()) {
                bus.set(
                    at,
                    bus.get(simd, at) + ((scratch.get(simd, at) * i32::from(volume)) >> 15),
                );
            }
        }
    }

    #[inline(always)]
    fn run_reverb<S: Simd>(&mut self, simd: S, frames: usize, insert: Option<&mut Insert>) {
        let Buffers { sent, wet, .. } = &mut *self.buffers;
        let Some(insert) = insert else {
            self.reverb.render_block(simd, frames, sent, wet);
            return self.reverb.scale_block(simd, frames, wet);
        };
        let send = [sent[0].narrowed(simd, frames), sent[1].narrowed(simd, frames)];
        let mut out = [[0; BLOCK_FRAMES]; 2];
        let [left, right] = &mut out;
        insert(
            &mut self.reverb,
            [&send[0][..frames], &send[1][..frames]],
            [&mut left[..frames], &mut right[..frames]],
        );
        for (wet, out) in wet.iter_mut().zip(&out) {
            wet.widen(simd, out, frames);
        }
    }

    #[inline(always)]
    fn mix_output<S: Simd>(&mut self, simd: S, frames: usize, out: [&mut [i16]; 2]) {
        let Buffers { unsent, sent, wet, scratch, .. } = &mut *self.buffers;
        for (side, out) in out.into_iter().enumerate() {
            let gains = self.main_volume[side].gains(simd, self.clock, frames, scratch);
            for at in chunks(frames) {
                let send = sent[side].get(simd, at);
                let sum = unsent[side].get(simd, at) + send + wet[side].get(simd, at);
                let mix = saturate_lanes(sum);
                let clips = mix.simd_ne(sum) | saturate_lanes(send).simd_ne(send);
                self.clipped |= (clips & in_block(simd, at, frames)).any_true();
                wet[side].set(at, gains.apply(simd, at, mix));
            }
            wet[side].write_to(simd, out);
        }
    }
}
