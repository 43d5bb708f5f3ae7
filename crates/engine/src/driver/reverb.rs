//! What songs and NRPNs make of the reverb's settings.

use spume_bank::song::ReverbChange;
use spume_reverb::{Echo, Mode, Settings, TempoSync};

/// Each field stands until the host moves the parameter that it overrides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Override {
    mode: Option<Mode>,
    depth: Option<u8>,
    /// The inner None is the mode's own.
    feedback: Option<Option<u8>>,
    delay: Option<u8>,
    disabled: bool,
}

impl Override {
    pub fn change(&mut self, change: ReverbChange) {
        match change {
            ReverbChange::Mode(mode) => {
                (self.mode, self.depth) = (Some(mode), Some(0));
                (self.feedback, self.delay) = (Some(None), Some(Echo::DEFAULT.delay));
            }
            ReverbChange::Depth(depth) => self.depth = Some(depth),
            ReverbChange::Feedback(feedback) => self.feedback = Some(Some(feedback)),
            ReverbChange::Delay(delay) => self.delay = Some(delay),
            ReverbChange::Enabled(enabled) => self.disabled = !enabled,
        }
    }

    pub fn yield_to(&mut self, old: &Settings, new: &Settings) {
        if old.mode != new.mode {
            *self = Self::default();
        }
        if old.depth != new.depth {
            (self.depth, self.disabled) = (None, false);
        }
        self.feedback.take_if(|_| old.echo.feedback != new.echo.feedback);
        self.delay.take_if(|_| (old.echo.delay, old.echo.sync) != (new.echo.delay, new.echo.sync));
    }

    pub fn apply(&self, settings: &mut Settings) {
        settings.mode = self.mode.unwrap_or(settings.mode);
        let depth = if self.disabled { Some(0) } else { self.depth };
        settings.depth = depth.map_or(settings.depth, Settings::depth_from_midi);
        settings.echo.feedback = self.feedback.unwrap_or(settings.echo.feedback);
        if let Some(delay) = self.delay {
            (settings.echo.delay, settings.echo.sync) = (delay, TempoSync::OFF);
        }
    }
}
