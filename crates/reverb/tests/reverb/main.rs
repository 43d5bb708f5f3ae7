mod controller;
mod settings;
mod signals;
