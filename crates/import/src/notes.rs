//! What an import has to tell: what it left out, and what it changed.

pub const LOOPS_IN_RELEASE: &str =
    "the chip cannot leave a loop at key-off, so these loop through their release";
/// How many names a note spells out.
const NAMES_SHOWN: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Notes(Vec<(String, Vec<String>)>);

impl Notes {
    pub fn add(&mut self, text: impl Into<String>) {
        self.names(&text.into());
    }

    /// Things of which the same is true share one note.
    pub fn about(&mut self, text: &str, name: &str) {
        let names = self.names(text);
        if !names.iter().rev().take(256).any(|known| known == name) {
            names.push(name.into());
        }
    }

    pub fn extend(&mut self, others: Self) {
        for (text, names) in others.0 {
            self.names(&text);
            names.iter().for_each(|name| self.about(&text, name));
        }
    }

    /// For one recording, which whoever shows the notes has named already.
    pub fn forget_names(&mut self) {
        self.0.iter_mut().for_each(|note| note.1.clear());
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(text, names): &(String, Vec<String>)| match names.len() {
            0 => text.clone(),
            1..=NAMES_SHOWN => format!("{text}: {}", names.join(", ")),
            count => format!(
                "{text}: {} and {} more",
                names[..NAMES_SHOWN].join(", "),
                count - NAMES_SHOWN
            ),
        };
        self.0.iter().map(|note| spume_bank::one_line(line(note))).collect()
    }

    fn names(&mut self, text: &str) -> &mut Vec<String> {
        let index = self.0.iter().position(|note| note.0 == text).unwrap_or_else(|| {
            self.0.push((text.into(), Vec::new()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}
