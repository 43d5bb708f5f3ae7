//! Reads the many files of a folder or an SFZ, on every core.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::notes::Notes;
use crate::source::{Loader, Source};
use crate::{Audio, Error, MAX_AUDIO_SAMPLES, Options, Progress};

/// Audio past this many samples is not held, but read again when it is encoded.
const HELD_SAMPLES: usize = 64 << 20;

pub struct Batch<'a> {
    options: &'a Options,
    progress: &'a Progress,
    samples_read: AtomicUsize,
}

impl<'a> Batch<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress) -> Self {
        Self { options, progress, samples_read: AtomicUsize::new(0) }
    }

    /// What `take` makes of each file's audio, or nothing, with a note, for one that cannot be read.
    pub fn read<T: Send>(
        &self,
        paths: &[PathBuf],
        notes: &mut Notes,
        take: impl Fn(usize, Audio, &mut Notes) -> Result<T, Error> + Sync,
    ) -> Result<Vec<Option<T>>, Error> {
        self.progress.add_work(paths.len() as u64);
        let read = |(index, path): (usize, &PathBuf)| {
            let mut notes = Notes::default();
            let taken = match read_audio(path, self.progress) {
                Ok(audio) => Some(take(index, audio, &mut notes)?),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    notes.about(
                        &format!("left out, as {error}"),
                        &path.file_name().unwrap_or_default().to_string_lossy(),
                    );
                    None
                }
            };
            self.progress.advance(1);
            Ok((taken, notes))
        };
        let results: Vec<_> =
            paths.par_iter().enumerate().map(read).collect::<Result<_, Error>>()?;
        let note = |(taken, more)| {
            notes.extend(more);
            taken
        };
        Ok(results.into_iter().map(note).collect())
    }

    /// A source of `audio`, which is what `cut` makes of the file at `path`.
    pub fn source(
        &self,
        path: &Path,
        audio: Arc<Audio>,
        cut: impl Fn(Audio) -> Audio + Send + Sync + 'static,
        notes: &mut Notes,
    ) -> Result<Source, Error> {
        let samples = audio.frames() * audio.channels.len();
        let read = self.samples_read.fetch_add(samples, Relaxed) + samples;
        if read > 4 * MAX_AUDIO_SAMPLES {
            return Err(Error::TooLarge(
                "it has hours of audio, which is far more than a bank holds".into(),
            ));
        }
        let source = Source::new(&spume_bank::file::stem(path), audio, self.options, notes)?;
        if read <= HELD_SAMPLES {
            return Ok(source);
        }
        let path = path.to_owned();
        let load: Loader =
            Arc::new(move |progress| Ok(Arc::new(cut(read_audio(&path, progress)?))));
        Ok(Source { load, ..source })
    }
}

/// A file's audio as a project will keep it.
fn read_audio(path: &Path, progress: &Progress) -> Result<Audio, Error> {
    Audio::open(path, progress).map(Audio::storable)
}
