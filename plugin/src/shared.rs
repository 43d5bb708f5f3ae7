//! What the host's saving, the editor and the audio thread all reach: the bank and the engine.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::*;
use nice_plug::prelude::*;
use parking_lot::Mutex;
use spume_bank::{Bank, native};
use spume_engine::{PreparedBank, Remote};

use crate::fault;

/// The state's field that holds the bank: a `.spume` file, which has its own version, in base64.
const BANK_FIELD: &str = "bank";
const REVISIONS: i32 = 1000;

/// For any thread but the audio thread.
pub struct Shared {
    remote: Remote,
    unreadable: Mutex<Option<Unreadable>>,
    /// A plugin cannot tell the host that its state has changed, but it can move a parameter.
    revision: IntParam,
    edited: AtomicBool,
    /// How often the host has restored a bank. It is locked while the bank changes.
    restores: Mutex<u64>,
}

/// A stored bank that this version cannot open. Saves keep it, so that another version still can.
struct Unreadable {
    stored: String,
    cause: String,
}

impl Shared {
    pub fn new(remote: Remote) -> Self {
        // Not `hide()`, which also makes it read-only: to a host that is a meter, not an edit.
        let revision =
            IntParam::new("Bank Revision", 0, IntRange::Linear { min: 0, max: REVISIONS - 1 })
                .non_automatable()
                .hide_in_generic_ui();
        Self {
            remote,
            unreadable: Mutex::new(None),
            revision,
            edited: AtomicBool::new(false),
            restores: Mutex::new(0),
        }
    }

    /// Plays notes, auditions and songs, and has the meters. Change banks with [`Self::replace_bank`].
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// The bank that plays. It is another `Arc` after each edit, and after the host restores another.
    pub fn bank(&self) -> Arc<Bank> {
        self.remote.bank().bank().clone()
    }

    /// The user's own change of bank. New samples are decoded here, so call it from a worker
    /// thread unless the bank shares its samples with the present one.
    pub fn replace_bank(&self, bank: Arc<Bank>) {
        self.replace_bank_unless_restored(bank, self.restores());
    }

    pub fn restores(&self) -> u64 {
        *self.restores.lock()
    }

    /// Does nothing if the host has restored a bank since [`Self::restores`] gave `seen`.
    pub fn replace_bank_unless_restored(&self, bank: Arc<Bank>, seen: u64) {
        let prepared = self.remote.prepare(bank);
        let restores = self.restores.lock();
        if *restores == seen {
            self.remote.set_prepared_bank(prepared);
            *self.unreadable.lock() = None;
            self.mark_edited();
        }
    }

    /// Also for a change that has only begun: when it ends there may be no editor to announce it.
    pub fn mark_edited(&self) {
        self.edited.store(true, Ordering::Release);
    }

    /// Why the project's bank does not play, until the user replaces it.
    pub fn stored_bank_problem(&self) -> Option<String> {
        self.unreadable.lock().as_ref().map(|Unreadable { cause, .. }| {
            format!(
                "This project cannot play its own sounds: {cause}. The factory bank plays instead. \
                 Saving the project keeps the stored bank as it is, until you open or edit another."
            )
        })
    }

    /// Marks the project as changed if the bank has been replaced. The editor calls it each frame,
    /// since only its thread may move parameters.
    pub fn announce_edits(&self, setter: &ParamSetter) {
        if self.edited.swap(false, Ordering::Acquire) {
            setter.begin_set_parameter(&self.revision);
            setter.set_parameter(&self.revision, (self.revision.value() + 1) % REVISIONS);
            setter.end_set_parameter(&self.revision);
        }
    }

    fn stored(&self) -> String {
        let kept = self.unreadable.lock().as_ref().map(|unreadable| unreadable.stored.clone());
        kept.unwrap_or_else(|| BASE64_STANDARD.encode(native::write(&self.bank())))
    }

    fn restore(&self, stored: &str) {
        let mut restores = self.restores.lock();
        *restores += 1;
        let loaded = fault::contain(|| {
            let bytes =
                BASE64_STANDARD.decode(stored).map_err(|_| "the bank is damaged".to_owned())?;
            let bank = native::read(&bytes).map_err(|error| error.to_string())?;
            // A bank that is already in memory is shared, with its decoded samples.
            let known = [PreparedBank::factory(), self.remote.bank()];
            let known = known.into_iter().find(|known| **known.bank() == bank);
            self.remote
                .set_prepared_bank(known.unwrap_or_else(|| self.remote.prepare(bank.into())));
            Ok(())
        });
        match loaded.flatten() {
            Ok(()) => *self.unreadable.lock() = None,
            Err(cause) => {
                *self.unreadable.lock() = Some(Unreadable { stored: stored.into(), cause });
                self.remote.set_prepared_bank(PreparedBank::factory());
            }
        }
    }
}

// Written out, because the derived code drops a field that it cannot parse without a word.
#[expect(unsafe_code, reason = "the framework's trait is unsafe")]
// SAFETY: the one pointer is to a field of `self`.
unsafe impl Params for Shared {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        vec![("revision".into(), self.revision.as_ptr(), String::new())]
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        BTreeMap::from([(BANK_FIELD.into(), self.stored())])
    }

    /// Hosts restore before or after activating, and even while audio runs.
    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        if let Some(stored) = fields.get(BANK_FIELD) {
            self.restore(stored);
        }
    }
}
