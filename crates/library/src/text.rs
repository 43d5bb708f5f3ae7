//! Paths from inside containers.

pub use spume_bank::text::{name_of, text_of};

/// The parts of a path that either kind of slash divides.
pub fn path_parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// A file name's stem and extension.
pub fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
