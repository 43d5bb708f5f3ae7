mod controller;
mod effect;
mod plot;
mod preset;
mod settings;
mod signals;
mod text;
