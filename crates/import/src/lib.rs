//! The SPU-ADPCM encoder, and recordings, folders, SF2 and SFZ turned into banks.
//!
//! Each importer makes a draft: sources, and the zones that play them. One path then chooses the
//! rates, fits the loops to the block grid, encodes, and tunes the tones. An edit turns a bank back
//! into a draft and takes the same path, so it starts from the recording and loses nothing.

#![forbid(unsafe_code)]

mod audio;
mod batch;
mod chunks;
mod draft;
mod edit;
mod encoder;
pub mod envelope;
mod error;
mod files;
mod folder;
mod instruments;
mod keys;
mod looping;
mod notes;
mod options;
mod pitch;
mod progress;
mod sf2;
mod sfz;
mod shape;
mod signal;
mod source;

pub use audio::{Audio, MAX_AUDIO_SAMPLES};
pub use edit::{Original, fit};
pub use encoder::{Effort, Encoder, encode};
pub use error::Error;
pub use files::{Kind, MAX_FILE_BYTES, is_audio_name};
pub use instruments::{Counts, Imported, Instruments, import, samples};
pub use keys::parse_key_name;
pub use looping::find_loop;
pub use options::{CONSOLE_SAMPLE_BYTES, IMPORT_RATES_HZ, Looping, Options};
pub use pitch::detect_root;
pub use progress::{Cancelled, Progress};
pub use signal::{emphasise, resample};
