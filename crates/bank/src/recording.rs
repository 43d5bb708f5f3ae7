//! The audio that an imported sample was encoded from.

use serde::{Deserialize, Serialize};

/// Kept with a sample so that its import settings stay editable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The source, losslessly compressed.
    #[serde(with = "serde_bytes")]
    pub packed: Vec<u8>,
}
