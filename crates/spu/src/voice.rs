//! One of the 24 voices: key-on and key-off, pitch, and the path up to its envelope.

use std::sync::Arc;

use fearless_simd::prelude::*;

use crate::block::{Block, chunks};
use crate::gauss::Taps;
use crate::wave::Cursor;
use crate::{Adsr, Envelope, PITCH_LIMIT, Phase, Volume, Wave};

/// The silent frames between the chip's noticing a key-on and the envelope's first step.
const WAIT_FRAMES: usize = 6;
/// The sample already moves during the last of them.
const RUN_UP_FRAMES: usize = 2;
/// By this many frames after [`Voice::key_on`] the envelope has begun. Keys are noticed on every
/// second frame, and a key-off that comes sooner swallows the note.
pub const KEY_ON_FRAMES: usize = 1 + WAIT_FRAMES + 1;

#[derive(Debug, Default)]
pub struct Voice {
    pub pitch: u16,
    pub adsr: Adsr,
    pub volume: [Volume; 2],
    /// Plays the noise generator in place of its wave.
    pub noise: bool,
    /// The voice before this one moves its pitch.
    pub modulated: bool,
    pub to_reverb: bool,
    /// Stands for the start and repeat addresses, and like them is taken at key-on. Whoever sets
    /// it keeps a reference too, so that the audio thread never frees a wave.
    pub wave: Option<Arc<Wave>>,

    pending_key: Option<Key>,
    playing: Option<Arc<Wave>>,
    cursor: Cursor,
    envelope: Envelope,
    wait_frames: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    On,
    Off,
}

/// The signals of one block that a voice reads, and room for it to work in.
pub(crate) struct Workspace {
    pub noise: Block,
    /// The last voice rendered, after its envelope.
    pub out: Block,
    steps: Block,
    levels: Block,
    taps: Taps,
}

impl Workspace {
    pub const ZERO: Self = Self {
        noise: Block::ZERO,
        out: Block::ZERO,
        steps: Block::ZERO,
        levels: Block::ZERO,
        taps: Taps::ZERO,
    };
}

impl Voice {
    /// Of a key-on and a key-off that are both pending, the later one wins.
    pub fn key_on(&mut self) {
        self.pending_key = Some(Key::On);
    }

    pub fn key_off(&mut self) {
        self.pending_key = Some(Key::Off);
    }

    /// Stops at once and lets go of its waves, which no register of the console can do.
    pub fn silence(&mut self) {
        (self.wave, self.playing, self.pending_key) = (None, None, None);
        self.envelope = Envelope::default();
    }

    /// The envelope's level (ENVX).
    pub fn level(&self) -> i16 {
        self.envelope.level
    }

    pub fn phase(&self) -> Phase {
        self.envelope.phase
    }

    /// Neither sounding nor about to.
    pub fn is_idle(&self) -> bool {
        self.phase() == Phase::Off && !self.awaits_key_on()
    }

    /// The frame of its sample that it is playing.
    pub fn playhead(&self) -> Option<usize> {
        let wave = self.playing.as_ref().filter(|_| self.phase() != Phase::Off && !self.noise)?;
        Some(self.cursor.playhead(wave))
    }

    pub(crate) fn awaits_key_on(&self) -> bool {
        self.pending_key == Some(Key::On)
    }

    #[inline(always)]
    pub(crate) fn has_pending_key(&self) -> bool {
        self.pending_key.is_some()
    }

    pub(crate) fn take_key(&mut self) {
        match self.pending_key.take() {
            Some(Key::On) => {
                self.playing.clone_from(&self.wave);
                self.cursor = Cursor::default();
                self.envelope = Envelope::keyed_on();
                self.wait_frames = WAIT_FRAMES;
            }
            Some(Key::Off) => self.envelope.release(),
            None => {}
        }
    }

    /// Renders into `work.out`, which on entry holds the voice before, if `previous_sounded`.
    #[inline(always)]
    pub(crate) fn render<S: Simd>(
        &mut self,
        simd: S,
        clock: u32,
        frames: usize,
        previous_sounded: bool,
        work: &mut Workspace,
    ) {
        let first = self.wait_frames.min(frames);
        let end = self.read_source(simd, frames, self.modulated && previous_sounded, work);
        self.wait_frames -= first;
        self.envelope.render(
            simd,
            self.adsr,
            clock,
            first..end.max(first),
            frames,
            &mut work.levels,
        );
        if end.max(first) < frames {
            self.envelope = Envelope::default();
        }
        for at in chunks(frames) {
            let samples =
                if self.noise { work.noise.get(simd, at) } else { work.taps.interpolate(simd, at) };
            work.out.set(at, (samples * work.levels.get(simd, at)) >> 15);
        }
    }

    /// Moves through the wave, and reads it into `work.taps`. Returns the frame at which it runs out.
    #[inline(always)]
    fn read_source<S: Simd>(
        &mut self,
        simd: S,
        frames: usize,
        modulated: bool,
        work: &mut Workspace,
    ) -> usize {
        let Some(wave) = &self.playing else { return if self.noise { frames } else { 0 } };
        if self.noise && self.wait_frames == 0 {
            return frames;
        }
        let step = self.pitch.min(PITCH_LIMIT);
        let start = self.cursor.fraction;
        let mute_position = self.cursor.mute_position(wave).filter(|_| !self.noise);
        let window = self.cursor.window(wave);
        let Workspace { out, steps, taps, .. } = work;
        let (position, end) = if !modulated && self.wait_frames == 0 && mute_position.is_none() {
            let position = |frame| start + frame as u32 * u32::from(step);
            taps.read(window, position, frames);
            (position(frames), frames)
        } else {
            *steps = Block([step.into(); _]);
            if modulated {
                modulate(simd, self.pitch, out, frames, steps);
            }
            steps.0[..self.wait_frames.saturating_sub(RUN_UP_FRAMES)].fill(0);
            if self.noise {
                steps.0[self.wait_frames..].fill(0);
            }
            let positions = &mut steps.0;
            let mut next = start;
            for slot in &mut positions[..frames] {
                let step = std::mem::replace(slot, next as i32);
                next += step as u32;
            }
            taps.read(window, |frame| positions[frame] as u32, frames);
            let sounding = |mute| positions[..frames].partition_point(|&at| (at as u32) < mute);
            (next, mute_position.map_or(frames, sounding))
        };
        self.cursor.seek(wave, position);
        end
    }
}

/// The chip takes the pitch as signed here, and lets the product wrap.
#[inline(always)]
fn modulate<S: Simd>(simd: S, pitch: u16, modulator: &Block, frames: usize, steps: &mut Block) {
    for at in chunks(frames) {
        let step = ((modulator.get(simd, at) + 0x8000) * i32::from(pitch as i16)) >> 15;
        steps.set(at, (step & 0xFFFF).min(i32::from(PITCH_LIMIT)));
    }
}
