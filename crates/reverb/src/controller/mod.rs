//! Drives the chip's reverb from [`Settings`], and adds what a studio needs and a console lacks:
//! a change of mode without a click, and an end to the tail.
//!
//! Between such events the output is the chip's own. Everything is decided by frame, so the cut of
//! the blocks changes nothing. Nothing here allocates.

mod offset;
mod watch;

use crate::ramp::{Ramp, nearest_i16};
use crate::settings::out_volume;
use crate::taps::Taps;
use crate::{Mode, Model, Registers, Settings};
use fearless_simd::{Level, dispatch};
use offset::OffsetRemover;
use spume_spu::reverb::Reverb;
use watch::Watch;

/// 11.6 ms.
const FADE_OUT_FRAMES: usize = 512;
pub(crate) const FADE_IN_FRAMES: usize = 256;
const DEPTH_GLIDE_FRAMES: usize = 512;
/// After this much silence the input is not in the middle of a sound.
const PAUSE_FRAMES: usize = 16;
/// A saturated sample loses a few steps to gains of 7FFFh on its way out.
const CLIPPED_LEVEL: u16 = 0x7FF8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The work area is clear, and the reverb does not run.
    Asleep,
    Running,
    /// The old sound fades out on its old registers. Then the work area is cleared.
    Leaving,
}

/// Settings as the chip takes them, with what follows from them.
#[derive(Clone, Copy)]
struct Setup {
    mode: Mode,
    model: Model,
    registers: Registers,
    offsets: [i32; 32],
    base: u16,
    is_deaf: bool,
    builds_offset: bool,
}

impl Setup {
    fn new(settings: &Settings) -> Self {
        let Settings { mode, model, offsets, base, .. } = *settings;
        let registers = settings.registers();
        let taps = Taps::new(&registers, base);
        Self {
            mode,
            model,
            registers,
            offsets,
            base,
            is_deaf: taps.is_deaf(),
            builds_offset: taps.builds_offset(),
        }
    }

    fn taps(&self) -> Taps<'_> {
        Taps::new(&self.registers, self.base)
    }
}

pub struct Controller {
    settings: Settings,
    wanted: Setup,
    in_force: Setup,
    is_stale: bool,
    state: State,
    depth: Ramp,
    wet_fade: Ramp,
    /// A sound that entered a cleared reverb half way through would come out with a click.
    send_fade: Ramp,
    /// The input since the old sound began to leave. The new one is given it afterwards, so that a
    /// note on the same beat as a change of mode keeps its reverb.
    held: [[i16; FADE_OUT_FRAMES]; 2],
    held_frames: usize,
    /// Left and right run on alternate frames, so the reverb must miss only an even number.
    missed_odd_frames: bool,
    /// The silence at the end of the input so far, up to `PAUSE_FRAMES`.
    paused_frames: usize,
    watch: Watch,
    offset_remover: OffsetRemover,
    clipped: bool,
    simd_level: Level,
}

impl Default for Controller {
    fn default() -> Self {
        Self::new()
    }
}

impl Controller {
    /// For a reverb that is new or has been reset.
    pub fn new() -> Self {
        Self::asleep(Settings::default(), Level::new())
    }

    fn asleep(settings: Settings, simd_level: Level) -> Self {
        let setup = Setup::new(&settings);
        Self {
            settings,
            wanted: setup,
            // A reset reverb's mBASE is 0.
            in_force: Setup { base: 0, ..setup },
            is_stale: true,
            state: State::Asleep,
            depth: Ramp::at(settings.depth.into()),
            wet_fade: Ramp::at(1.0),
            send_fade: Ramp::at(1.0),
            held: [[0; FADE_OUT_FRAMES]; 2],
            held_frames: 0,
            missed_odd_frames: false,
            paused_frames: PAUSE_FRAMES,
            watch: Watch::new(),
            offset_remover: OffsetRemover::default(),
            clipped: false,
            simd_level,
        }
    }

    /// Silences both at once, and keeps the settings.
    pub fn reset(&mut self, reverb: &mut Reverb) {
        reverb.reset();
        *self = Self::asleep(self.settings, self.simd_level);
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Registers change on the next frame, as on the chip, and depth glides. A new mode or model
    /// waits for the old sound to fade.
    pub fn set(&mut self, settings: &Settings) {
        if *settings == self.settings {
            return;
        }
        (self.settings, self.wanted, self.is_stale) = (*settings, Setup::new(settings), true);
        if self.is_asleep() {
            self.depth = Ramp::at(settings.depth.into());
        }
        self.depth.glide_to(settings.depth.into(), DEPTH_GLIDE_FRAMES);
    }

    /// Fades the tail out and empties the work area.
    pub fn clear(&mut self) {
        if self.state == State::Leaving {
            return;
        }
        self.send_fade = Ramp::at(if self.paused_frames < PAUSE_FRAMES { 0.0 } else { 1.0 });
        self.send_fade.glide_to(1.0, FADE_IN_FRAMES);
        if self.state == State::Running {
            (self.state, self.held_frames) = (State::Leaving, 0);
            self.wet_fade.glide_to(0.0, FADE_OUT_FRAMES);
        }
    }

    /// Whether the output is silence until there is input.
    pub fn is_asleep(&self) -> bool {
        self.state == State::Asleep
    }

    /// The reverb stays awake for at least this long. Rendering no more at a time finds the very
    /// frame on which it falls asleep.
    pub fn frames_to_sleep(&self) -> usize {
        match self.state {
            State::Asleep => 0,
            State::Running => FADE_OUT_FRAMES,
            State::Leaving => FADE_OUT_FRAMES - self.held_frames,
        }
    }

    /// In place of rendering silence while asleep, if the chip's clock is to run on meanwhile.
    pub fn skip(&mut self, frames: usize) {
        self.miss(frames);
        self.paused_frames = PAUSE_FRAMES.min(self.paused_frames + frames);
    }

    fn miss(&mut self, frames: usize) {
        self.missed_odd_frames ^= frames % 2 == 1;
        self.send_fade.advance(frames);
    }

    /// How long after the last input the output is silence, at most. `None` if it may never be.
    /// It takes some working out, so ask again only after a change.
    pub fn tail_frames(&self) -> Option<u32> {
        Some(watch::longest_frames(&self.wanted.taps())? + FADE_OUT_FRAMES as u32)
    }

    /// Whether the reverb has met the limit of 16 bits since the last call, before vLOUT and vROUT.
    pub fn take_clipped(&mut self) -> bool {
        std::mem::take(&mut self.clipped)
    }

    /// Fills `wet` with the reverb of `send`, after vLOUT and vROUT. All four are of one length.
    pub fn render(&mut self, reverb: &mut Reverb, send: [&[i16]; 2], wet: [&mut [i16]; 2]) {
        dispatch!(self.simd_level, _simd => self.render_vectorised(reverb, send, wet));
    }

    #[inline(always)]
    fn render_vectorised(
        &mut self,
        reverb: &mut Reverb,
        mut send: [&[i16]; 2],
        mut wet: [&mut [i16]; 2],
    ) {
        while !send[0].is_empty() {
            if self.is_stale {
                self.take_settings(reverb);
            }
            let frames = match self.state {
                State::Asleep => self.sleep(reverb, send, &mut wet),
                State::Running | State::Leaving => self.run(reverb, send, &mut wet),
            };
            let pause =
                (0..frames).rev().take(PAUSE_FRAMES).take_while(|at| !sounds(send, *at)).count();
            self.paused_frames =
                if pause < frames { pause } else { PAUSE_FRAMES.min(self.paused_frames + pause) };
            send = [&send[0][frames..], &send[1][frames..]];
            let [left, right] = wet;
            wet = [&mut left[frames..], &mut right[frames..]];
        }
    }

    fn take_settings(&mut self, reverb: &mut Reverb) {
        if (self.wanted.mode, self.wanted.model) != (self.in_force.mode, self.in_force.model) {
            self.clear();
        }
        if self.state != State::Leaving {
            self.write_registers(reverb);
        }
    }

    fn write_registers(&mut self, reverb: &mut Reverb) {
        if (self.wanted.registers, self.wanted.base)
            != (self.in_force.registers, self.in_force.base)
        {
            self.watch.note_new_registers();
        }
        if self.wanted.base != self.in_force.base {
            reverb.set_base(self.wanted.base);
        }
        // Above the taps lies sound from a turn of the ring ago. A register sweeps into that, as on
        // the chip, but a larger size or a slower tempo is not to bring it back.
        if self.wanted.base == 0 && self.wanted.offsets == self.in_force.offsets {
            reverb.silence_units(
                self.in_force.taps().highest_unit()..self.wanted.taps().highest_unit(),
            );
        }
        reverb.set_model(self.wanted.model);
        reverb.set_registers(&self.wanted.registers);
        reverb.writes_enabled = true;
        (self.in_force, self.is_stale) = (self.wanted, false);
    }

    /// Whether any of `send` gets into the reverb.
    #[inline(always)]
    fn hears(&self, send: [&[i16]; 2]) -> bool {
        !self.in_force.is_deaf
            && send[0].iter().zip(send[1]).fold(0, |bits, (left, right)| bits | left | right) != 0
    }

    /// Gives silence up to the first input, and returns how many frames that was.
    #[inline(always)]
    fn sleep(
        &mut self,
        reverb: &mut Reverb,
        send: [&[i16]; 2],
        wet: &mut [&mut [i16]; 2],
    ) -> usize {
        let onset =
            if self.hears(send) { (0..send[0].len()).find(|at| sounds(send, *at)) } else { None };
        let frames = onset.unwrap_or(send[0].len());
        wet.iter_mut().for_each(|wet| wet[..frames].fill(0));
        self.miss(frames);
        if onset.is_some() {
            self.wake(reverb);
        }
        frames
    }

    fn wake(&mut self, reverb: &mut Reverb) {
        if std::mem::take(&mut self.missed_odd_frames) {
            reverb.render_unscaled([&[0]; 2], [&mut [0], &mut [0]]);
        }
        (self.state, self.watch) = (State::Running, Watch::new());
    }

    /// Renders up to the next frame on which something may be decided, and returns how many that was.
    #[inline(always)]
    fn run(&mut self, reverb: &mut Reverb, send: [&[i16]; 2], wet: &mut [&mut [i16]; 2]) -> usize {
        let frames = send[0].len().min(self.watch.frames_to_tick()).min(self.frames_to_sleep());
        let send = [&send[0][..frames], &send[1][..frames]];
        let [left, right] = wet;
        let (left, right) = (&mut left[..frames], &mut right[..frames]);

        if self.state == State::Leaving {
            for (held, send) in self.held.iter_mut().zip(send) {
                held[self.held_frames..][..frames].copy_from_slice(send);
            }
            self.held_frames += frames;
            reverb.render_unscaled(send, [left, right]);
        } else {
            self.feed(reverb, send, [left, right]);
        }
        let peak = left
            .iter()
            .zip(&*right)
            .fold(0, |peak, (l, r)| l.unsigned_abs().max(r.unsigned_abs()).max(peak));
        self.clipped |= peak >= CLIPPED_LEVEL;
        self.offset_remover.process([left, right], self.in_force.builds_offset);
        let last_fed =
            if self.hears(send) { (0..frames).rfind(|at| sounds(send, *at)) } else { None };
        let has_ended = self.watch.observe(
            [left, right],
            last_fed.map_or(0, |at| at + 1),
            &self.in_force.taps(),
        );
        self.wet_fade.fade([left, right]);
        self.scale([left, right]);

        if self.state == State::Leaving && self.held_frames == FADE_OUT_FRAMES {
            self.start_afresh(reverb);
        } else if has_ended {
            self.clear();
        }
        frames
    }

    /// Takes at most `FADE_OUT_FRAMES`.
    #[inline(always)]
    fn feed(&mut self, reverb: &mut Reverb, send: [&[i16]; 2], wet: [&mut [i16]; 2]) {
        if self.send_fade.rests_at(1.0) {
            return reverb.render_unscaled(send, wet);
        }
        let mut faded = [[0; FADE_OUT_FRAMES]; 2];
        let [left, right] = faded.each_mut().map(|faded| &mut faded[..send[0].len()]);
        left.copy_from_slice(send[0]);
        right.copy_from_slice(send[1]);
        self.send_fade.fade([left, right]);
        reverb.render_unscaled([left, right], wet);
    }

    /// Applies vLOUT and vROUT as the chip does.
    #[inline(always)]
    fn scale(&mut self, wet: [&mut [i16]; 2]) {
        let frames = wet[0].len();
        let shift = self.in_force.model.unity_volume().ilog2();
        let scaled = |sample: i16, volume: i32| {
            ((i32::from(sample) * volume) >> shift).clamp(-0x8000, 0x7FFF) as i16
        };
        for (wet, offset) in wet.into_iter().zip(self.settings.depth_offsets) {
            if self.depth.frames_left() == 0 {
                let volume = out_volume(self.settings.depth.into(), offset);
                wet.iter_mut().for_each(|sample| *sample = scaled(*sample, volume));
            } else {
                for (at, sample) in wet.iter_mut().enumerate() {
                    *sample = scaled(
                        *sample,
                        out_volume(nearest_i16(self.depth.value_after(at)).into(), offset),
                    );
                }
            }
        }
        self.depth.advance(frames);
    }

    fn start_afresh(&mut self, reverb: &mut Reverb) {
        reverb.clear();
        (self.state, self.offset_remover) = (State::Asleep, OffsetRemover::default());
        self.write_registers(reverb);
        let [left, right] = self.held;
        if self.hears([&left, &right]) {
            (self.state, self.watch) = (State::Running, Watch::new());
            self.wet_fade.glide_to(1.0, FADE_IN_FRAMES);
            self.feed(
                reverb,
                [&left, &right],
                [&mut [0; FADE_OUT_FRAMES], &mut [0; FADE_OUT_FRAMES]],
            );
        } else {
            (self.send_fade, self.wet_fade) = (Ramp::at(1.0), Ramp::at(1.0));
            self.depth = Ramp::at(self.settings.depth.into());
        }
    }
}

#[inline(always)]
fn sounds(send: [&[i16]; 2], at: usize) -> bool {
    send[0][at] | send[1][at] != 0
}
