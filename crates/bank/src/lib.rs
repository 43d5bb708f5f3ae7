//! Bank > Program > Tone > Sample, streams and songs, and the PlayStation's files that hold them.

#![forbid(unsafe_code)]

mod bank;
mod program;
mod recording;
mod sample;
mod stream;

pub use bank::{Bank, FIRST_KIT, MAX_BANK_BYTES, PitchLaw};
pub use program::{Modulator, Program, Sound, Span, Sweep, Tone, Tuning};
pub use recording::Recording;
pub use sample::{Root, Sample};
pub use stream::Stream;
