//! The committed bank and song: that they are up to date, and how they play on the engine.

mod bank;
mod demo;
mod loops;
mod loudness;
mod pitch;
mod player;
mod recipes;
mod score;
