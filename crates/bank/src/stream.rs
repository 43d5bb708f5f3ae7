//! One XA-ADPCM stream.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream {
    pub name: String,
    /// The coding byte of its sectors' subheaders.
    pub coding: u8,
    /// Its 128-byte sound groups, 18 to a sector.
    #[serde(with = "serde_bytes")]
    pub sound_groups: Vec<u8>,
}
