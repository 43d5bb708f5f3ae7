//! Bank > Program > Tone > Sample, streams and songs, and the PlayStation's files that hold them.
//!
//! A format's `read` takes a whole file and bears with its known faults. Its `parse` takes the
//! start of a longer buffer, is strict, and also gives the number of bytes that it used.

#![forbid(unsafe_code)]

mod bank;
mod edit;
mod error;
pub mod export;
pub mod fault;
pub mod file;
mod item;
pub mod native;
mod open;
mod program;
pub mod raw;
mod reader;
mod recording;
pub mod sample;
pub mod song;
mod stream;
pub mod text;
pub mod vab;
pub mod vag;
mod validate;
pub mod wav;
pub mod xa;

pub use bank::{Bank, FIRST_KIT, MAX_BANK_BYTES, PitchLaw};
pub use error::{Error, ErrorKind, InFile, Result, one_line};
pub use item::{Content, Item, Summary, counted};
pub use open::{MAX_FILE_BYTES, read_bytes, read_file};
pub use program::{Modulator, Program, Sound, Span, Sweep, Tone, Tuning};
pub use reader::Reader;
pub use recording::{ImportSettings, Loop, MAX_RECORDING_BYTES, PackedAudio, Recording, Side};
pub use sample::{DEFAULT_ROOT_KEY, Root, Sample};
pub use song::Song;
pub use stream::Stream;
pub use validate::{MAX_SAMPLES, MAX_TONES_PER_PROGRAM, SAMPLE_RATES_HZ};
