//! Colours, type, icons and the cutting of rectangles. Nothing here reacts to the user.

pub mod icons;
mod layout;
pub mod paint;
pub mod theme;

pub use icons::Icon;
pub use layout::{Cut, GAP, ROW};
pub use theme::{Ink, Type};
