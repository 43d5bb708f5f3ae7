//! The console at the host's rate.

use std::fmt;
use std::sync::Arc;

use spume_resample::{HOST_RATES, ToHost};
use spume_reverb::Ramp;
use spume_spu::RATE_HZ;

use crate::console::{Command, Console, MAX_FRAMES};
use crate::remote::{Inbox, connect};
use crate::settings::gain_of;
use crate::{Event, PreparedBank, Remote, Settings, Snapshot};

/// Allowed for notes to die away, before the reverb's tail.
const RELEASE_SECONDS: u64 = 8;
const GAIN_RAMP_SECONDS: f32 = 0.01;

/// The audio thread's side. Only [`Instrument::new`] and [`Instrument::set_rate`] allocate.
///
/// Nothing has a time stamp: process up to an event's frame, handle the event, and go on.
pub struct Instrument {
    console: Box<Console>,
    inbox: Inbox,
    rate_hz: u32,
    to_host: ToHost,
    chip: Box<[[i16; MAX_FRAMES]; 2]>,
    gain: Ramp,
    peak: [f32; 2],
    /// The peak is only measured for this long after a snapshot was asked for.
    watched_frames: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateError(u32);

impl fmt::Display for RateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lowest, highest) = HOST_RATES.into_inner();
        write!(f, "a rate of {} Hz is not between {lowest} and {highest}", self.0)
    }
}

impl std::error::Error for RateError {}

impl Instrument {
    /// At 44.1 kHz, with the default settings.
    pub fn new(bank: Arc<PreparedBank>) -> (Self, Remote) {
        let (remote, inbox, bank) = connect(bank);
        let instrument = Self {
            console: Console::new(bank),
            inbox,
            rate_hz: RATE_HZ,
            to_host: ToHost::new(RATE_HZ),
            chip: Box::new([[0; MAX_FRAMES]; 2]),
            gain: Ramp::at(gain_of(Settings::default().output_gain_db)),
            peak: [0.0; 2],
            watched_frames: 0,
        };
        (instrument, remote)
    }

    /// Also resets it.
    pub fn set_rate(&mut self, rate_hz: u32) -> Result<(), RateError> {
        if !HOST_RATES.contains(&rate_hz) {
            return Err(RateError(rate_hz));
        }
        if rate_hz != self.rate_hz {
            (self.rate_hz, self.to_host) = (rate_hz, ToHost::new(rate_hz));
        }
        self.reset();
        Ok(())
    }

    /// Makes it as new but for its bank, settings and programs, so that a bounce is repeatable.
    pub fn reset(&mut self) {
        self.console.reset();
        self.to_host.reset();
        self.gain.advance(usize::MAX);
    }

    pub fn latency_frames(&self) -> u32 {
        self.to_host.latency() as u32
    }

    /// `u32::MAX` if the reverb may never end.
    pub fn tail_frames(&mut self) -> u32 {
        let Some(reverb) = self.console.reverb_tail_frames() else { return u32::MAX };
        let chip_frames = u64::from(reverb) + RELEASE_SECONDS * u64::from(RATE_HZ);
        u32::try_from(chip_frames * u64::from(self.rate_hz) / u64::from(RATE_HZ))
            .unwrap_or(u32::MAX)
    }

    /// Whether the output is silence until something happens.
    pub fn is_asleep(&self) -> bool {
        self.console.is_asleep() && self.to_host.is_silent()
    }

    pub fn is_playing_song(&mut self) -> bool {
        self.receive();
        self.console.is_playing_song()
    }

    pub fn set_settings(&mut self, settings: &Settings) {
        if settings.output_gain_db != self.console.settings().output_gain_db {
            let gain = gain_of(settings.output_gain_db);
            if self.is_asleep() {
                self.gain = Ramp::at(gain);
            } else {
                self.gain.glide_to(gain, (GAIN_RAMP_SECONDS * self.rate_hz as f32) as usize);
            }
        }
        self.console.set_settings(settings);
    }

    /// Fades the reverb's tail out, and leaves the notes alone.
    pub fn clear_reverb(&mut self) {
        self.console.clear_reverb();
    }

    pub fn handle(&mut self, event: Event) {
        self.receive();
        self.console.obey(Command::Event(event));
    }

    /// Fills `out`, left and right.
    pub fn process(&mut self, [left, right]: [&mut [f32]; 2]) {
        self.receive();
        let frames = left.len().min(right.len());
        let (left, right) = (&mut left[..frames], &mut right[..frames]);
        if self.is_asleep() {
            self.to_host.skip(frames);
            self.gain.advance(frames);
            left.fill(0.0);
            right.fill(0.0);
        } else {
            self.render(left, right);
        }
        self.watched_frames = self.watched_frames.saturating_sub(frames);
        if frames > 0 && self.inbox.take_snapshot_request() {
            let snapshot = self.snapshot();
            self.inbox.publish(snapshot);
        }
    }

    /// For whoever has the instrument itself. Other threads have [`Remote::snapshot`].
    pub fn snapshot(&mut self) -> Snapshot {
        self.watched_frames = self.rate_hz as usize;
        Snapshot { peak: std::mem::take(&mut self.peak), ..self.console.snapshot() }
    }

    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        let mut done = 0;
        while done < left.len() {
            let mut frames = left.len() - done;
            let mut chip_frames = self.to_host.chip_frames(frames);
            if chip_frames > MAX_FRAMES {
                frames = self.to_host.host_frames(MAX_FRAMES);
                chip_frames = self.to_host.chip_frames(frames);
            }
            self.console.render(self.chip.each_mut().map(|side| &mut side[..chip_frames]));
            let chip = self.chip.each_ref().map(|side| &side[..chip_frames]);
            self.to_host.process(chip, [&mut left[done..][..frames], &mut right[done..][..frames]]);
            done += frames;
        }
        for (side, peak) in [left, right].into_iter().zip(&mut self.peak) {
            if !self.gain.rests_at(1.0) {
                for (frame, sample) in side.iter_mut().enumerate() {
                    *sample *= self.gain.value_after(frame);
                }
            }
            if self.watched_frames > 0 {
                // The bits of magnitudes sort as they do, and unlike floats they vectorise.
                let bits = side.iter().map(|sample| sample.abs().to_bits());
                *peak = f32::from_bits(bits.fold(peak.to_bits(), u32::max));
            }
        }
        self.gain.advance(done);
    }

    fn receive(&mut self) {
        if let Some(bank) = self.inbox.take_bank() {
            self.console.set_bank(bank);
        }
        while let Some(command) = self.inbox.take_command() {
            self.console.obey(command);
        }
    }
}
