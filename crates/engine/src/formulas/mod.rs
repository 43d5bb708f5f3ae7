//! The integer formulas of Sony's sound library (libsnd), as pure functions.
//!
//! They are known from the decompilations Xeeynamo/sotn-decomp, sozud/psy-q-decomp and
//! AliveTeam/sound_rev, and have not been compared with a console.

mod envelope;
mod pitch;
mod steal;
mod volume;

pub use envelope::{DAMPER_RELEASE_STEPS, edit_envelope, lengthen_release};
pub use pitch::{STEPS_PER_SEMITONE, highest_key, noise_clock, pitch, sony_bend};
pub use steal::{Claim, Occupant, choose_voice};
pub use volume::{FULL_VOLUME, Mix};
