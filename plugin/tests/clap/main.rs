//! The plugins, through the real CLAP wrapper in a host. An allocation in a callback aborts these.

mod bounces;
mod editor;
mod gestures;
mod ids;
mod notes;
mod params;
mod player;
mod reverb;
mod rig;
mod state;
mod stored;
