//! Reads and edits the state of Spume's own plugins, which is a length and then JSON.

use anyhow::{Context, Result};
use base64::prelude::*;
use serde_json::Value;
use spume_bank::{Bank, native};

use crate::Plugin;

/// What [`Plugin::load`] takes.
pub fn state_of(json: &Value) -> Vec<u8> {
    let text = json.to_string();
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}

/// A bank as it stands in the JSON's `fields.bank`.
pub fn stored(bank: &Bank) -> String {
    BASE64_STANDARD.encode(native::write(bank))
}

impl Plugin {
    pub fn saved_json(&mut self) -> Result<Value> {
        Ok(serde_json::from_slice(self.save()?.get(8..).context("the state is cut off")?)?)
    }

    pub fn edit_state(&mut self, edit: impl FnOnce(&mut Value)) -> Result<()> {
        let mut json = self.saved_json()?;
        edit(&mut json);
        self.load(&state_of(&json))
    }

    /// As if a project with this bank were opened.
    pub fn load_bank(&mut self, bank: &Bank) -> Result<()> {
        self.edit_state(|json| json["fields"]["bank"] = stored(bank).into())
    }
}
