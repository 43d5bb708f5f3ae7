//! Applies `--rate` and the import options to sound that is ADPCM already. It is encoded again
//! only if they, or the output's format, leave no other way.

use anyhow::{Result, ensure};
use spume_bank::export::{self, Format};
use spume_bank::wav::Sampler;
use spume_bank::{Bank, Content, Item, MAX_BANK_BYTES, Root, Summary};
use spume_import::{Audio, Instruments, Options};
use spume_spu::RATE_HZ;

use crate::input::{FULL_SCALE, decode};
use crate::output::note;
use crate::progress::with_progress;

/// So much of a loop's next pass follows its end into the resampler, for a smooth seam.
const LOOP_TAIL_FRAMES: usize = 4096;

pub enum Product {
    Item(Item, export::Options),
    Pcm { channels: Vec<Vec<i16>>, rate_hz: u32, sampler: Option<Sampler> },
}

pub fn remake(mut item: Item, mut options: Options, format: Format) -> Result<Product> {
    if let Summary::Sample { rate, .. } | Summary::Stream { rate, .. } = item.summary() {
        options.rate_hz = options.rate_hz.filter(|&rate_hz| rate_hz != rate);
    }
    if let Content::Sample(channels) = &mut item.content
        && let Some(key) = options.root_key.take()
    {
        channels.iter_mut().for_each(|sample| sample.root = Some(Root { key, guessed: false }));
    }
    let is_stream = matches!(item.content, Content::Stream(_));
    let needs_spu_adpcm = is_stream && matches!(format, Format::Vag | Format::Vab | Format::VhVb);
    if options == Options::default() && !needs_spu_adpcm {
        return Ok(Product::Item(item, export::Options::default()));
    }
    let only_rate = options
        .rate_hz
        .filter(|_| options == Options { rate_hz: options.rate_hz, ..Options::default() });
    let content = match (&item.content, only_rate, format) {
        (Content::Stream(_), Some(RATE_HZ), Format::Wav) => {
            return Ok(Product::Item(item, export::Options { console_filter: true }));
        }
        (Content::Bank(bank), ..) => Content::Bank(fit(bank, options)?),
        (content, Some(rate_hz), Format::Wav) => {
            return resample(decode(content)?, rate_hz, !is_stream);
        }
        (content, ..) => encode(&item.name, decode(content)?, options, format)?,
    };
    Ok(Product::Item(Item { content, ..item }, export::Options::default()))
}

fn fit(bank: &Bank, mut options: Options) -> Result<Bank> {
    let (programs, max_bytes) = (options.programs.take(), options.fit_bytes.take());
    ensure!(
        options == Options::default(),
        "a bank takes only --programs and --fit; for the rest, choose a --sample"
    );
    let max_bytes = max_bytes.unwrap_or(MAX_BANK_BYTES);
    let fitted = with_progress("Fitting", |progress| {
        spume_import::fit(bank, programs.as_deref(), max_bytes, progress)
    })?;
    fitted.notes.iter().for_each(note);
    Ok(fitted.bank)
}

fn resample(audio: Audio, rate_hz: u32, for_sampler: bool) -> Result<Product> {
    let ratio = f64::from(rate_hz) / f64::from(audio.rate_hz);
    let scaled = |frames: usize| (frames as f64 * ratio).round() as usize;
    let frames = scaled(audio.frames());
    ensure!(
        frames * audio.channels.len() <= spume_import::MAX_AUDIO_SAMPLES,
        "at {rate_hz} Hz it would be too long"
    );
    let sampler = audio.root_key.filter(|_| for_sampler).map(|root_key| Sampler {
        root_key,
        // Rounding its length, not its start, keeps the loop as near in tune as whole frames can.
        loop_frames: audio
            .looped
            .map(|looped| frames.saturating_sub(scaled(looped.frames()).max(1))..frames),
    });
    let mut channels = Vec::new();
    for mut pcm in audio.channels {
        if let Some(looped) = audio.looped {
            let tail: Vec<_> =
                pcm[looped.start..looped.end].iter().cycle().take(LOOP_TAIL_FRAMES).collect();
            pcm = pcm.iter().chain(tail).copied().collect();
        }
        let resampled = spume_import::resample(&pcm, ratio)?;
        channels
            .push(resampled.iter().take(frames).map(|x| (x * FULL_SCALE).round() as i16).collect());
    }
    Ok(Product::Pcm { channels, rate_hz, sampler })
}

fn encode(name: &str, audio: Audio, mut options: Options, format: Format) -> Result<Content> {
    options.pair.get_or_insert(audio.channels.len() == 2);
    let (content, notes) = with_progress("Encoding", |progress| -> Result<_> {
        Ok(if format.holds_a_bank() {
            let imported = Instruments::from_audio(name, audio, &options)?.encode(progress)?;
            (Content::Bank(imported.bank), imported.notes)
        } else {
            let (samples, notes) = spume_import::samples(name, audio, &options, progress)?;
            (Content::Sample(samples), notes)
        })
    })?;
    notes.iter().for_each(note);
    note(format_args!("{name} was decoded and encoded again, which adds a little noise"));
    Ok(content)
}
