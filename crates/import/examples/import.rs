//! Times an import, an edit of its first sample, and a fit:
//! `cargo run --release -p spume-import --example import -- FILE`

use std::time::Instant;

use spume_bank::ImportSettings;
use spume_import::{CONSOLE_SAMPLE_BYTES, Error, Instruments, Options, Original, Progress, fit};

fn timed<T>(what: &str, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    println!("{what}: {:.1} ms", 1000.0 * start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1).ok_or(Error::Setting("name a file or folder".into()))?;
    let (options, progress) = (Options::default(), Progress::default());
    let instruments = timed("read", || Instruments::open(path.as_ref(), &options, &progress))?;
    let imported = timed("encode", || instruments.encode(&progress))?;
    let bank = imported.bank;
    let (adpcm_kb, recordings_kb) = (bank.ram_bytes() >> 10, bank.recording_bytes() >> 10);
    println!("{} samples, {adpcm_kb} KB, and {recordings_kb} KB of recordings", bank.samples.len());
    imported.notes.iter().for_each(|note| println!("  {note}"));

    let original = timed("unpack the first recording", || Original::of(&bank, 0))?;
    let settings = ImportSettings { rate_hz: Some(22_050), ..original.settings() };
    let root = bank.samples[0].root;
    timed("encode it at 22,050 Hz", || original.reencode(&bank, 0, &settings, root, &progress))?;
    timed("find its loop", || original.find_loop(&settings));
    timed("detect its root", || original.detect_root(&settings));
    match timed("fit to 512 KB", || fit(&bank, None, CONSOLE_SAMPLE_BYTES, &progress)) {
        Ok(fitted) => {
            println!("  {} KB: {}", fitted.bank.ram_bytes() >> 10, fitted.notes.join("; "))
        }
        Err(error) => println!("  {error}"),
    }
    Ok(())
}
