//! The editors, used as a composer uses them: by their accessible names, with the engine running.

mod composing;
mod desk;
mod game_banks;
mod made;
mod manners;
mod parts;
mod reverb;
mod typing;
mod wandering;
#[cfg(target_os = "linux")]
mod window;
