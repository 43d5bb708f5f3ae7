//! A recording on its way to becoming samples.

use std::sync::Arc;

use spume_bank::{DEFAULT_ROOT_KEY, ImportSettings, Loop, PackedAudio, Root, Sample, Tuning};

use crate::notes::Notes;
use crate::{Audio, Error, Looping, Options, Progress, looping, pitch};

/// Gives the audio when it is wanted, so that a large instrument is never all in memory.
pub type Loader = Arc<dyn Fn(&Progress) -> Result<Arc<Audio>, Error> + Send + Sync>;

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub load: Loader,
    pub rate_hz: u32,
    pub frames: usize,
    pub stereo: bool,
    pub root: Option<Root>,
    pub settings: ImportSettings,
    pub origin: Origin,
    /// The samples of the bank that its own replace.
    pub replaces: Vec<usize>,
}

#[derive(Clone)]
pub enum Origin {
    New,
    /// A recording that the bank holds, under its id.
    Packed(u64, Arc<PackedAudio>),
    /// A sample with no recording. It stays as it is unless its rate must fall.
    Encoded(Arc<Sample>),
}

impl Source {
    /// Holds `audio` in memory, with default settings.
    pub fn holding(name: &str, audio: Arc<Audio>) -> Self {
        Self {
            name: name.into(),
            rate_hz: audio.rate_hz,
            frames: audio.frames(),
            stereo: audio.channels.len() == 2,
            root: audio.root_key.map(|key| Root { key, guessed: false }),
            settings: ImportSettings::default(),
            origin: Origin::New,
            replaces: Vec::new(),
            load: Arc::new(move |_| Ok(audio.clone())),
        }
    }

    /// Holds `audio`, with the settings that it and the options call for.
    pub fn new(
        name: &str,
        audio: Arc<Audio>,
        options: &Options,
        notes: &mut Notes,
    ) -> Result<Self, Error> {
        if let Some(damage) = &audio.damage {
            notes.about(damage, name);
        }
        let mut source = Self::holding(name, audio.clone());
        let (pcm, rate_hz) = (&*audio.telling(), audio.rate_hz);
        let pair = source.stereo && options.pair.unwrap_or_else(|| audio.cancels_in_mono());
        if source.stereo && options.pair.is_none() {
            let text = if pair {
                "kept in stereo, as the sides cancel in mono"
            } else {
                "stereo was mixed to mono"
            };
            notes.about(text, name);
        }
        let (start, end) = trim(pcm, rate_hz, options)?;
        let looped = match options.looping {
            Looping::Stated => audio.looped.filter(|stated| {
                let kept = |seconds: Option<f64>, inside: bool| seconds.is_none() || inside;
                let whole = kept(options.start_s, start <= stated.start)
                    && kept(options.end_s, stated.end <= end);
                whole || {
                    notes.about("the trim cuts into the loop, so there is none", name);
                    false
                }
            }),
            Looping::Off => None,
            Looping::Whole => Loop::forward(start, end).within(end),
            Looping::Find => {
                let found = looping::find_loop(&pcm[start..end], rate_hz);
                if found.is_none() {
                    notes.about("no loop was found", name);
                }
                found.map(|found| Loop::forward(start + found.start, start + found.end))
            }
            Looping::At(given) if given.within(end) == Some(given) && start <= given.start => {
                Some(given)
            }
            Looping::At(_) => {
                return Err(Error::Setting(format!(
                    "the loop must be two frames or more, within {start} to {end}"
                )));
            }
        };
        let crossfade = looped.map_or(0, |looped| match options.crossfade_s {
            Some(seconds) => (seconds * f64::from(rate_hz)) as usize,
            None if options.looping == Looping::Find => looping::found_crossfade(looped),
            None => looping::mending_crossfade(pcm, looped, rate_hz),
        });
        source.settings = ImportSettings {
            rate_hz: options.rate_hz.filter(|&highest| highest < rate_hz),
            start: looped.map_or(start, |looped| start.min(looped.start)),
            end: Some(end).filter(|&end| end < source.frames),
            looped,
            crossfade,
            normalise: options.normalise,
            emphasis: options.emphasis,
            pair,
        };
        Ok(source)
    }

    pub fn root_key(&self) -> f64 {
        self.root.map_or(DEFAULT_ROOT_KEY, |root| root.key)
    }

    /// The tuning under which its root would play it, were it a sample at its own rate.
    pub fn tuning(&self) -> Tuning {
        Tuning::for_rate(self.rate_hz.into(), self.root_key())
    }

    pub fn is_pair(&self) -> bool {
        self.stereo && self.settings.pair
    }
}

/// The root that the part of `audio` kept by `settings` seems to have.
pub fn guess_root(audio: &Audio, settings: &ImportSettings) -> Option<Root> {
    let pcm = audio.telling();
    let settings = settled(settings, pcm.len());
    let key = match settings.looped {
        // A short loop sets the pitch itself, whatever leads into it.
        Some(looped) if looped.frames() < audio.rate_hz as usize / 4 => {
            let pass = looping::intro_and_pass(&pcm, looped.start, looped, 0).1;
            pitch::detect_root(
                &pass.repeat((audio.rate_hz as usize / 2).div_ceil(pass.len())),
                audio.rate_hz,
            )
        }
        _ => pitch::detect_root(
            &pcm[settings.start..settings.end.unwrap_or(pcm.len())],
            audio.rate_hz,
        ),
    };
    key.map(|key| Root { key, guessed: true })
}

/// `settings` with every position brought inside a recording of `frames`, and into order.
pub fn settled(settings: &ImportSettings, frames: usize) -> ImportSettings {
    let looped = settings.looped.and_then(|looped| looped.within(frames));
    let start = settings.start.min(looped.map_or(frames.saturating_sub(1), |looped| looped.start));
    let end = settings.end.map(|end| end.max(start + 1)).filter(|&end| end < frames);
    ImportSettings { start, end, looped, ..*settings }
}

/// The first frame kept, and the first left out.
fn trim(pcm: &[f32], rate_hz: u32, options: &Options) -> Result<(usize, usize), Error> {
    let frame = |seconds: f64| (seconds * f64::from(rate_hz)).round() as usize;
    let (start, end) =
        (options.start_s.map_or(0, frame), options.end_s.map_or(pcm.len(), frame).min(pcm.len()));
    if start >= end {
        let seconds = pcm.len() as f64 / f64::from(rate_hz);
        return Err(Error::Setting(format!(
            "the start and end leave nothing of its {seconds:.3} s"
        )));
    } else if !options.trim_silence {
        return Ok((start, end));
    }
    let kept = &pcm[start..end];
    let floor = crate::signal::peak(kept) / 1000.0;
    let sounds = |sample: &f32| sample.abs() > floor;
    Ok((
        start + kept.iter().position(sounds).unwrap_or(0),
        start + kept.iter().rposition(sounds).unwrap_or(0) + 1,
    ))
}
