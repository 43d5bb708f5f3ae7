//! The way in: any input that can be imported, read but not yet encoded.

use std::path::Path;
use std::sync::Arc;

use spume_bank::{Bank, MAX_BANK_BYTES, Root, Sample, Span, file};

use crate::draft::{Draft, Plan, Zone, encode_source};
use crate::envelope::Times;
use crate::notes::Notes;
use crate::source::{Source, guess_root};
use crate::{Audio, Encoder, Error, Kind, Options, Progress, folder, sf2, sfz};

/// The top of a piano, where the zone of an imported recording ends.
pub(crate) const TOP_KEY: u8 = 108;
/// The lowest rate to which a fit that was asked for goes, and one that the bank's limit forces.
const FIT_FLOOR_HZ: u32 = 3000;
const LIMIT_FLOOR_HZ: u32 = 11_000;

#[derive(Clone)]
pub struct Instruments {
    draft: Draft,
    fit_bytes: Option<usize>,
}

/// The figures of a bank before any rate is lowered to make it fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub programs: usize,
    pub tones: usize,
    pub samples: usize,
    /// Of ADPCM, at most.
    pub bytes: usize,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub bank: Bank,
    /// What was left out or changed, a line each.
    pub notes: Vec<String>,
}

/// An audio file, a folder of them, an SF2 or an SFZ as a bank.
pub fn import(path: &Path, options: &Options, progress: &Progress) -> Result<Imported, Error> {
    Instruments::open(path, options, progress)?.encode(progress)
}

impl Instruments {
    pub fn open(path: &Path, options: &Options, progress: &Progress) -> Result<Self, Error> {
        let (kind, name) = (Kind::of(path)?, file::stem(path));
        options.check(kind == Kind::Audio)?;
        match kind {
            Kind::Audio => Self::from_audio(&name, Audio::open(path, progress)?, options),
            Kind::Sf2 => Self::from_sf2(&name, crate::files::read(path)?, options),
            Kind::Sfz => Self::from_sfz(path, &sfz::read_text(path)?, options, progress),
            Kind::Folder => Self::new(folder::draft(path, options, progress)?, options),
        }
    }

    /// One program that plays `audio` up to the top of a piano.
    pub fn from_audio(name: &str, audio: Audio, options: &Options) -> Result<Self, Error> {
        let mut draft = Draft::new(name);
        let source = single_source(name, audio, options, &mut draft.notes)?.0;
        let mut zone = Zone::new(0, &source, source.root_key());
        // A whole song is no instrument, and its copy for the high keys would be large.
        let is_long = source.frames > 30 * source.rate_hz as usize;
        let high = if is_long {
            source.root_key() + 19.0
        } else {
            (source.root_key() + 12.0).max(TOP_KEY.into())
        };
        zone.tone.keys = Span { low: 0, high: (high as u8).min(127) };
        zone.tone.adsr = Times::RECORDED_NOTE.nearest();
        draft.sources.push(source);
        draft.add_program(0, name, vec![zone]);
        Self::new(draft, options)
    }

    pub fn from_sf2(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self, Error> {
        options.check(false)?;
        Self::new(sf2::draft(name, bytes, options)?, options)
    }

    /// `text` is taken for the content of `path`, beside which its samples are sought.
    pub fn from_sfz(
        path: &Path,
        text: &[u8],
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Error> {
        options.check(false)?;
        Self::new(sfz::draft(path, text, options, progress)?, options)
    }

    fn new(mut draft: Draft, options: &Options) -> Result<Self, Error> {
        if let Some(chosen) = &options.programs {
            draft.keep_programs(chosen)?;
        }
        if let Some(wanted) = &options.wanted_programs {
            draft.keep_sounding(wanted);
        }
        draft.check_counts()?;
        Ok(Self { draft, fit_bytes: options.fit_bytes })
    }

    pub fn counts(&self) -> Counts {
        let (tones, samples) = self.draft.tones_and_samples();
        Counts {
            programs: self.draft.zones.len(),
            tones: tones.iter().sum(),
            samples,
            bytes: self.draft.bytes(),
        }
    }

    /// Each program's number and name, from which to choose [`Options::programs`].
    pub fn programs(&self) -> impl Iterator<Item = (u8, &str)> {
        self.draft.bank.programs.iter().map(|(&number, program)| (number, program.name.as_str()))
    }

    /// Uses every core.
    pub fn encode(&self, progress: &Progress) -> Result<Imported, Error> {
        self.draft.clone().finish(self.fit_bytes, progress)
    }
}

impl Draft {
    /// Fits it to `fit_bytes`, and in any case to a bank's limit, and builds it.
    pub(crate) fn finish(
        mut self,
        fit_bytes: Option<usize>,
        progress: &Progress,
    ) -> Result<Imported, Error> {
        if let Some(max_bytes) = fit_bytes {
            if let Some(least) = self.fit(max_bytes.min(MAX_BANK_BYTES), FIT_FLOOR_HZ, progress)? {
                let [least, most] =
                    [least, max_bytes.min(MAX_BANK_BYTES)].map(|bytes| bytes.div_ceil(1024));
                return Err(Error::TooLarge(format!(
                    "it needs {least} KB even at {FIT_FLOOR_HZ} Hz, and must fit {most} KB; choose fewer programs, or trim it"
                )));
            }
        } else if self.fit(MAX_BANK_BYTES, LIMIT_FLOOR_HZ, progress)?.is_some() {
            let remedy = format!(
                "even {LIMIT_FLOOR_HZ} Hz is too much, so choose a lower rate, or less of it"
            );
            return Err(Error::over_bank_limit(self.bytes(), &remedy));
        }
        let (bank, _, notes) = self.build(progress)?;
        Ok(Imported { bank, notes })
    }
}

/// One sample, or a stereo pair, that belongs to no bank: at the recording's own rate unless
/// another is chosen, and with no recording kept. Also returns notes on what was changed.
pub fn samples(
    name: &str,
    audio: Audio,
    options: &Options,
    progress: &Progress,
) -> Result<(Vec<Sample>, Vec<String>), Error> {
    let mut notes = Notes::default();
    let (source, audio) = single_source(name, audio, options, &mut notes)?;
    let mut rate_hz = options.rate_hz.unwrap_or(source.rate_hz);
    let mut plan = Plan::alone(&source, rate_hz);
    while let Some(max_bytes) = options.fit_bytes.filter(|&most| plan.bytes(&source) > most) {
        rate_hz =
            (f64::from(rate_hz) * 0.999 * max_bytes as f64 / plan.bytes(&source) as f64) as u32;
        if rate_hz < FIT_FLOOR_HZ {
            let most = max_bytes.div_ceil(1024);
            return Err(Error::TooLarge(format!(
                "it does not fit {most} KB even at {FIT_FLOOR_HZ} Hz; trim it"
            )));
        }
        plan = Plan::alone(&source, rate_hz);
    }
    if rate_hz < options.rate_hz.unwrap_or(source.rate_hz) {
        notes.add(format!("to fit, its rate was lowered to {} Hz", plan.tiers[0].layout.rate_hz));
    }
    let bytes = plan.bytes(&source);
    if bytes > MAX_BANK_BYTES {
        return Err(Error::over_bank_limit(bytes, "choose a lower rate, or trim it"));
    }
    progress.add_work((plan.tiers[0].layout.frames << u8::from(source.is_pair())) as u64);
    let mut samples = encode_source(&source, &audio, &plan, &Encoder::new(progress))?;
    samples.iter_mut().for_each(|sample| sample.recording = None);
    Ok((samples, notes.lines()))
}

fn single_source(
    name: &str,
    audio: Audio,
    options: &Options,
    notes: &mut Notes,
) -> Result<(Source, Arc<Audio>), Error> {
    options.check(true)?;
    let uneven = audio.channels.iter().any(|channel| channel.len() != audio.frames());
    if audio.frames() == 0 || uneven || !spume_bank::SAMPLE_RATES_HZ.contains(&audio.rate_hz) {
        return Err(Error::Empty("it holds no audio".into()));
    } else if audio.channels.len() > 2 {
        notes.add(format!("its {} channels were mixed to mono", audio.channels.len()));
    }
    let audio = Arc::new(audio.storable());
    if audio.peak() == 0.0 {
        notes.add("it is silent");
    } else if audio.peak() > 1.0 && !options.normalise {
        notes.add("it was over full scale, and has been lowered");
    }
    let mut source = Source::new(name, audio.clone(), options, notes)?;
    notes.forget_names();
    source.settings.rate_hz = options.rate_hz;
    let given = options.root_key.map(|key| Root { key, guessed: false });
    source.root = given.or(source.root).or_else(|| guess_root(&audio, &source.settings));
    Ok((source, audio))
}
