//! Turns names from inside files into file names that are safe on every system.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

/// Leaves room for a number and an extension within the usual 255.
const MAX_NAME_BYTES: usize = 120;

/// `name` as one part of a path: never empty, hidden, a device, or a way out of its folder.
pub fn safe_name(name: &str) -> String {
    // `=` and `$` are legal in a file's name, but mean something in an SFZ.
    let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|=$#"#.contains(c), "_");
    let name = name.trim_start_matches(['.', ' ']);
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches(['.', ' ']);
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = match base.as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] => digit.is_ascii_digit(),
        _ => false,
    };
    if name.is_empty() || is_device { format!("_{name}") } else { name.to_owned() }
}

/// Hands out names in one folder that differ, in any letter case, from each other and from what is
/// there already.
#[derive(Debug, Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number given to each name, so that many alike do not search from 2 again.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn in_folder(folder: &Path) -> Self {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let taken = entries.map(|entry| entry.file_name().to_string_lossy().to_lowercase());
        Self { taken: taken.collect(), numbers: HashMap::new() }
    }

    /// A safe stem, such as `Piano` or `Piano (2)`, that is free with every one of `endings`.
    pub fn claim(&mut self, name: &str, endings: &[impl AsRef<str>]) -> String {
        let name = safe_name(name);
        let endings: Vec<_> = endings.iter().map(AsRef::as_ref).collect();
        let number = self.numbers.entry(name.to_lowercase() + &endings.concat()).or_default();
        loop {
            *number += 1;
            let stem = if *number == 1 { name.clone() } else { format!("{name} ({number})") };
            let wanted = || endings.iter().map(|ending| format!("{stem}{ending}").to_lowercase());
            if wanted().all(|name| !self.taken.contains(&name)) {
                self.taken.extend(wanted());
                return stem;
            }
        }
    }
}
