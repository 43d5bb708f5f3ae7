//! The sound that a new instrument has.

use std::sync::{Arc, LazyLock};

use spume_bank::{Bank, native};

/// `cargo xtask factory` makes it from the recipes beside it.
static FILE: &[u8] = include_bytes!("../../../presets/factory.spume");

/// Read once, and shared by every instrument in the process.
pub fn factory_bank() -> Arc<Bank> {
    static BANK: LazyLock<Arc<Bank>> =
        LazyLock::new(|| Arc::new(native::read(FILE).expect("the embedded bank is tested")));
    BANK.clone()
}
