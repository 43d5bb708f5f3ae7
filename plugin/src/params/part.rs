//! The parameters of one of the 16 parts.

use std::sync::Arc;

use nice_plug::params::InternalParamMut;
use nice_plug::prelude::*;
use spume_bank::FIRST_KIT;
use spume_engine::{PreparedBank, Remote};

use super::{Changes, typed_number};

#[derive(Params)]
pub struct PartParams {
    /// Up to 127 as in a program change. From [`FIRST_KIT`] up, that kit, on any part.
    #[id = "program"]
    pub program: IntParam,
}

impl PartParams {
    pub(super) fn new(part: u8, default: u8, changes: &Changes, remote: &Remote) -> Self {
        let [shown, typed] = [remote.clone(), remote.clone()];
        let program = changes
            .int(format!("Part {} Program", part + 1), default.into(), 0..=u8::MAX.into(), "")
            .with_value_to_string(Arc::new(move |number| label(&shown.bank(), part, number as u8)))
            .with_string_to_value(Arc::new(move |text| find(&typed.bank(), part, text)));
        Self { program }
    }

    /// Moves the parameter itself, so the later of the two wins and is what is saved. The
    /// framework has no way to tell the host, which sees the new value when it next asks.
    pub(super) fn follow_program_change(&self, program: u8) {
        #[expect(unsafe_code, reason = "the framework offers `process` no safe setter")]
        // SAFETY: the wrappers make this same call on the audio thread; it only stores atomics.
        unsafe {
            self.program._internal_set_plain_value(program.into());
        }
    }
}

/// The name of the program that sounds for `number`, and whether it only stands in for an empty one.
fn sounding(prepared: &PreparedBank, part: u8, number: u8) -> Option<(&str, bool)> {
    let sounding = prepared.program_for(part, number)?;
    Some((
        &prepared.bank().programs.get(&sounding)?.name,
        sounding % FIRST_KIT != number % FIRST_KIT,
    ))
}

fn label(prepared: &PreparedBank, part: u8, number: u8) -> String {
    match sounding(prepared, part, number) {
        None | Some(("", _)) => number.to_string(),
        Some((name, false)) => format!("{number}: {name}"),
        Some((name, true)) => format!("{number}: ({name})"),
    }
}

/// By number, else by whole name, else by a piece of a name.
fn find(prepared: &PreparedBank, part: u8, text: &str) -> Option<i32> {
    let wanted = text.trim().to_lowercase();
    let named = |matches: &dyn Fn(&str) -> bool| {
        let is_it = |number: &u8| {
            sounding(prepared, part, *number)
                .is_some_and(|(name, stands_in)| !stands_in && matches(&name.to_lowercase()))
        };
        (0..=u8::MAX).find(is_it).filter(|_| !wanted.is_empty()).map(i32::from)
    };
    let numbered = typed_number(text).filter(|(_, rest)| rest.is_empty() || rest.starts_with(':'));
    (numbered.map(|(number, _)| number as i32))
        .or_else(|| named(&|name| name == wanted))
        .or_else(|| named(&|name| name.contains(&wanted)))
}
