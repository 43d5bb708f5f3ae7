//! The SPU-ADPCM encoder, and recordings, folders, SF2 and SFZ turned into banks.

#![forbid(unsafe_code)]

mod audio;
mod chunks;
mod encoder;
pub mod envelope;
mod error;
mod files;
mod looping;
mod pitch;
mod progress;
mod signal;

pub use audio::{Audio, MAX_AUDIO_SAMPLES};
pub use encoder::{Encoder, encode};
pub use error::Error;
pub use files::{Kind, MAX_FILE_BYTES, is_audio_name};
pub use looping::{find_loop, found_crossfade};
pub use pitch::detect_root;
pub use progress::{Cancelled, Progress};
pub use signal::emphasise;
