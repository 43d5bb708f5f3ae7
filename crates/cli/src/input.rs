//! The one way in for every subcommand.

use std::path::Path;

use anyhow::{Result, bail};
use spume_bank::Item;

/// Everything in a file, in the order that `--item` counts.
pub fn open(path: &Path) -> Result<Vec<Item>> {
    Ok(spume_bank::read_file(path)?)
}

/// Item number `chosen` of a file or, with none chosen, the first that `suits`, else the first.
pub fn open_item(path: &Path, chosen: Option<usize>, suits: fn(&Item) -> bool) -> Result<Item> {
    let mut items = open(path)?;
    let index = chosen.or_else(|| items.iter().position(suits)).unwrap_or(0);
    if index >= items.len() {
        bail!("{}: there is no item {index}; it has {}, from 0", path.display(), items.len());
    }
    Ok(items.swap_remove(index))
}
