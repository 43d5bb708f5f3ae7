//! Names and tags. Japanese rips and archives have them in Shift-JIS.

pub fn decode(bytes: &[u8]) -> String {
    let encoding =
        if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::SHIFT_JIS };
    encoding.decode(bytes).0.into_owned()
}

/// The parts of a path that either kind of slash divides.
pub fn path_parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// A file name's stem and extension.
pub fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
