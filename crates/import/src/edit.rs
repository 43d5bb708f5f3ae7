//! Changing the samples of a finished bank.

use std::collections::HashSet;
use std::sync::Arc;

use spume_bank::{Bank, ImportSettings, Loop, MAX_BANK_BYTES, Root};

use crate::draft::{self, Draft};
use crate::notes::Notes;
use crate::options::check_settings;
use crate::source::{Origin, Source, guess_root, settled};
use crate::{Audio, Error, Imported, Progress, looping};

/// The audio that a bank's sample was made from, unpacked once for many edits.
///
/// A sample with no recording, such as a game's, stands for itself: its decoded ADPCM is the
/// original, and becomes its recording at the first edit.
#[derive(Clone)]
pub struct Original {
    audio: Arc<Audio>,
    source: Source,
}

impl Original {
    pub fn of(bank: &Bank, sample: usize) -> Result<Self, Error> {
        let source = source_of(bank, sample)?;
        Ok(Self { audio: (source.load)(&Progress::default())?, source })
    }

    pub fn audio(&self) -> &Arc<Audio> {
        &self.audio
    }

    /// Those that the sample had when this was made.
    pub fn settings(&self) -> ImportSettings {
        self.source.settings
    }

    /// `settings` with a good loop within their trim, and its crossfade.
    pub fn find_loop(&self, settings: &ImportSettings) -> Option<ImportSettings> {
        let ImportSettings { start, end, .. } =
            settled(&ImportSettings { looped: None, ..*settings }, self.audio.frames());
        let found = looping::find_loop(
            &self.audio.telling()[start..end.unwrap_or(self.audio.frames())],
            self.audio.rate_hz,
        )?;
        let looped = Some(Loop::forward(start + found.start, start + found.end));
        Some(ImportSettings { looped, crossfade: looping::found_crossfade(found), ..*settings })
    }

    pub fn detect_root(&self, settings: &ImportSettings) -> Option<Root> {
        guess_root(&self.audio, settings)
    }

    /// Makes `sample` and the rest of its family again, and returns the new bank with the index
    /// there of the family's first sample.
    ///
    /// Their tones keep their pitch, unless `root` differs, which moves them by as much. A stereo
    /// twin and the copies for high keys come and go as needed, so later samples and tones may
    /// change their index. Positions outside the recording are brought inside it.
    pub fn reencode(
        &self,
        bank: &Bank,
        sample: usize,
        settings: &ImportSettings,
        root: Option<Root>,
        progress: &Progress,
    ) -> Result<(Bank, usize), Error> {
        check_settings(settings.rate_hz, settings.emphasis, root.map(|root| root.key))?;
        let mut source = source_of(bank, sample)?;
        let is_mine = match (&source.origin, &self.source.origin) {
            (Origin::Packed(_, now), Origin::Packed(_, then)) => Arc::ptr_eq(now, then),
            _ => false,
        };
        let audio = if is_mine { self.audio.clone() } else { (source.load)(progress)? };
        if matches!(source.origin, Origin::Encoded(_)) {
            source.origin = Origin::New;
        }
        let Source { load, stereo, .. } = Source::holding("", audio);
        let source =
            Source { load, stereo, root, settings: settled(settings, source.frames), ..source };

        let draft = Draft::reopen(bank, vec![source]);
        if draft.bytes() > MAX_BANK_BYTES {
            return Err(Error::over_bank_limit(draft.bytes(), "choose a lower rate, or trim it"));
        }
        let (bank, firsts, _) = draft.build(progress)?;
        Ok((bank, firsts[0]))
    }
}

fn source_of(bank: &Bank, sample: usize) -> Result<Source, Error> {
    Source::in_bank(bank, sample)
        .ok_or_else(|| Error::Empty(format!("sample {sample} holds no audio")))
}

/// `bank` with only the `programs` chosen, if any are, and with rates lowered where it is heard
/// least until its samples take no more than `max_bytes`. Samples that no tone plays are dropped.
pub fn fit(
    bank: &Bank,
    programs: Option<&[u8]>,
    max_bytes: usize,
    progress: &Progress,
) -> Result<Imported, Error> {
    let (mut bank, mut notes) = (bank.clone(), Notes::default());
    let played = |bank: &Bank| {
        let mut played = bank.clone();
        played.drop_unused_samples();
        played
    };
    let unplayed = bank.samples.len() - played(&bank).samples.len();
    if unplayed > 0 {
        notes.add(format!(
            "left out {} that no tone plays",
            spume_bank::counted(unplayed, "sample")
        ));
    }
    if let Some(chosen) = programs {
        draft::keep_programs(&mut bank, chosen, &mut notes)?;
    }
    let bank = played(&bank);
    if bank.ram_bytes() <= max_bytes {
        return Ok(Imported { bank, notes: notes.lines() });
    }

    let mut taken: HashSet<usize> = HashSet::new();
    let mut sources = Vec::new();
    for index in 0..bank.samples.len() {
        if let Some(source) =
            Some(index).filter(|n| !taken.contains(n)).and_then(|n| Source::in_bank(&bank, n))
        {
            taken.extend(&source.replaces);
            sources.push(source);
        }
    }
    Draft { notes, ..Draft::reopen(&bank, sources) }.finish(Some(max_bytes), progress)
}
