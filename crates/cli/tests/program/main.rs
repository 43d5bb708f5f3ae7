//! The built program, run as a user runs it.

mod convert;
mod extract;
mod ffmpeg;
mod import;
#[allow(dead_code)]
#[path = "../../../bank/tests/formats/made.rs"]
mod made;
mod manifest;
mod render;
mod reverb;
mod shell;
