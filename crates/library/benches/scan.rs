//! The scanner's figures: time and heap on a disc image, recall, and false samples.
//!
//! `cargo bench -p spume-library [-- FOLDER...]`. The folders supply real programs and pictures
//! for the last two figures, and default to the system's own.

#[path = "../tests/library/made.rs"]
mod made;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use cpu_time::ProcessTime;
use fastrand::Rng;
use peak_alloc::PeakAlloc;
use spume_bank::Summary;
use spume_library::{Entry, Progress};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MB: usize = 1_000_000;
const DISC_BYTES: usize = 700 * MB;
const PLANTED_SAMPLES: usize = 8000;

fn main() -> io::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().map_err(io::Error::other)?;
    let mut folders: Vec<PathBuf> =
        std::env::args().skip(1).filter(|arg| arg != "--bench").map(PathBuf::from).collect();
    if folders.is_empty() {
        folders = ["/usr/bin", "/usr/lib", r"C:\Windows\System32"].map(PathBuf::from).into();
    }
    let work = tempfile::tempdir()?;
    let (other, image) = (work.path().join("other.dat"), work.path().join("game.bin"));
    let program_bytes = write_other_data(&other, &folders)?;

    println!(
        "\n| Scan, two threads | Wall | CPU | Heap | Found | Target |\n|---|---|---|---|---|---|"
    );
    for (bytes, xa_share, name) in
        [(DISC_BYTES / 4, 4, "mixed"), (DISC_BYTES, 4, "mixed"), (DISC_BYTES, 1, "all XA")]
    {
        write_disc(&image, &other, bytes, xa_share)?;
        let target = if bytes == DISC_BYTES { "2 s, 100 MB" } else { "a quarter of the time" };
        timed(&format!("{} MB disc, {name}", bytes / MB), &image, target);
    }
    write_disc(&image, &other, DISC_BYTES / 4, 4)?;
    if let Some(chd) = packed_as_chd(&image) {
        timed(&format!("{} MB disc, mixed, as a CHD", DISC_BYTES / 4 / MB), &chd, "");
    }
    let name = format!(
        "{} MB with no samples ({} MB of it real files)",
        DISC_BYTES / MB,
        program_bytes / MB
    );
    timed(&name, &other, "at most 1 found");
    recall(&image, &other)
}

/// If chdman is there.
fn packed_as_chd(image: &Path) -> Option<PathBuf> {
    let (cue, chd) = (image.with_extension("cue"), image.with_extension("chd"));
    let name = image.file_name()?.display();
    let sheet = format!("FILE \"{name}\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n");
    fs::write(&cue, sheet).ok()?;
    let mut chdman = Command::new("chdman");
    chdman.args(["createcd", "-i"]).arg(cue).arg("-o").arg(&chd);
    chdman.output().ok()?.status.success().then_some(chd)
}

fn scan(path: &Path) -> Vec<Entry> {
    spume_library::open(path, &Progress::default(), |_| {})
        .map_or(Vec::new(), |library| library.entries)
}

/// The best of three, so that the file is in the page cache.
fn timed(name: &str, path: &Path, target: &str) {
    let run = |_| {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        let found = scan(path).len();
        (wall.elapsed(), cpu.elapsed(), (HEAP.peak_usage() - before) / MB, found)
    };
    if let Some((wall, cpu, heap, found)) = (0..3).map(run).min() {
        println!("| {name} | {wall:.2?} | {cpu:.2?} | {heap} MB | {found} | {target} |");
    }
}

/// Programs, pictures, PCM and random bytes, a megabyte of each in turn.
fn write_other_data(path: &Path, folders: &[PathBuf]) -> io::Result<usize> {
    let mut programs = Vec::new();
    folders.iter().for_each(|folder| list_files(folder, &mut programs));
    let mut rng = Rng::with_seed(1);
    rng.shuffle(&mut programs);
    let mut programs = programs.iter().flat_map(File::open);
    let (mut out, mut program_bytes) = (BufWriter::new(File::create(path)?), 0);
    for part in 0..DISC_BYTES / MB {
        let mut bytes = Vec::new();
        while bytes.len() < MB {
            match part % 5 {
                0 | 1 if let Some(program) = programs.next() => {
                    program_bytes +=
                        program.take((MB - bytes.len()) as u64).read_to_end(&mut bytes)?
                }
                2 => bytes.extend(picture(&mut rng)),
                3 => bytes.extend(pcm(&mut rng)),
                _ => bytes.extend(made::noise(rng.u64(..), MB)),
            }
        }
        out.write_all(&bytes[..MB])?;
    }
    out.flush().map(|()| program_bytes)
}

fn list_files(folder: &Path, files: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_key(fs::DirEntry::path);
    for entry in entries {
        match entry.metadata() {
            Ok(metadata) if metadata.is_dir() => list_files(&entry.path(), files),
            Ok(metadata) if metadata.is_file() && metadata.len() > 20_000 => {
                files.push(entry.path())
            }
            _ => {}
        }
    }
}

/// A dithered texture or a sprite on a clear ground, in one of the console's three depths.
fn picture(rng: &mut Rng) -> Vec<u8> {
    let (width, bits, is_sprite) = (16 << rng.usize(..5), 4 << rng.usize(..3), rng.bool());
    let (across, down, dither, brightness) =
        (rng.f32() * 0.3, rng.f32() * 0.3, rng.f32() * 0.5, rng.f32());
    let mut pixel = |at: usize| {
        let (x, y) = ((at % width) as f32, (at / width) as f32);
        let is_clear =
            is_sprite && (x / width as f32 - 0.5).hypot((y / width as f32).fract() - 0.5) > 0.4;
        let shade = brightness
            * (0.5 + 0.25 * ((x * across).sin() + (y * down).cos()) + dither * (rng.f32() - 0.5));
        if is_clear { 0.0 } else { shade.clamp(0.0, 0.999) }
    };
    let pixels = 0..width * 128;
    match bits {
        4 => pixels
            .step_by(2)
            .map(|at| (pixel(at) * 16.0) as u8 | ((pixel(at + 1) * 16.0) as u8) << 4)
            .collect(),
        8 => pixels.map(|at| (pixel(at) * 256.0) as u8).collect(),
        _ => pixels.flat_map(|at| ((pixel(at) * 32.0) as u16 * 0x0421).to_le_bytes()).collect(),
    }
}

/// 16 or 8 bits, from loud to barely there.
fn pcm(rng: &mut Rng) -> Vec<u8> {
    let (quieter, is_8_bit) = (rng.u8(..8), rng.u8(..4) == 0);
    let frames = made::sound(rng, 20_000).into_iter().map(|frame| frame >> quieter);
    if is_8_bit {
        frames.map(|frame| (frame >> 6) as u8).collect()
    } else {
        frames.flat_map(i16::to_le_bytes).collect()
    }
}

/// A raw image with one large archive. One stretch in `xa_share` is XA, and each of the others has
/// a bank, a song and headerless samples among its data.
fn write_disc(path: &Path, other: &Path, bytes: usize, xa_share: usize) -> io::Result<()> {
    const STRETCH_SECTORS: usize = 1000;
    let (sectors, first) = (bytes / 2352, made::ROOT_SECTOR + 1);
    let head = made::iso_head(
        sectors,
        &[made::directory_record(b"DATA.BIG;1", first, (sectors - first) * 2048, false)],
    );
    let (mut out, mut other) = (BufWriter::new(File::create(path)?), File::open(other)?);
    out.write_all(&made::raw_image(&head))?;
    let (mut rng, mut data) = (Rng::with_seed(2), Vec::new());
    for number in first..sectors {
        let (stretch, within) =
            ((number - first) / STRETCH_SECTORS, (number - first) % STRETCH_SECTORS);
        let is_xa = stretch % xa_share == 0;
        if within == 0 && !is_xa {
            let (vh, vb) = made::vh_vb(stretch as u64, &Vec::from_iter(0..20 + stretch as u8 % 30));
            data = [vh, made::seq(0, 1 + stretch as u8 % 70), vb].concat();
            data.extend((0..40).flat_map(|_| made::varied_sample(&mut rng).0));
            Read::by_ref(&mut other)
                .take((STRETCH_SECTORS * 2048 - data.len()) as u64)
                .read_to_end(&mut data)?;
        }
        let sector = if is_xa {
            made::xa_sector(number as u8 % 8, number as u64)
        } else {
            made::data_sector(&data[within * 2048..][..2048])
        };
        out.write_all(&made::raw_sector(number, &sector))?;
    }
    out.flush()
}

struct Planted {
    at: usize,
    len: usize,
    opens_silently: bool,
    follows_zeros: bool,
}

/// Plants samples at each of the 16 alignments among the other data, in a raw image.
fn recall(path: &Path, other: &Path) -> io::Result<()> {
    let (mut rng, mut other) = (Rng::with_seed(3), File::open(other)?);
    let (mut archive, mut planted) = (Vec::new(), Vec::new());
    for index in 0..PLANTED_SAMPLES {
        let at = (archive.len() + rng.usize(100..4000)).next_multiple_of(16) + index % 16;
        other.seek(SeekFrom::Start(rng.usize(..DISC_BYTES - MB) as u64))?;
        Read::by_ref(&mut other).take((at - archive.len()) as u64).read_to_end(&mut archive)?;
        let (bytes, len) = made::varied_sample(&mut rng);
        let opens_silently = bytes.starts_with(&[0; 16]);
        planted.push(Planted {
            at,
            len,
            opens_silently,
            follows_zeros: !opens_silently && archive.ends_with(&[0; 16]),
        });
        archive.extend(bytes);
    }
    fs::write(path, made::raw_image(&made::iso(&[("DATA.BIG", archive)])))?;
    let bounds = |entry: &Entry| match entry.summary {
        Summary::Sample { frames, .. } => Some((entry.place.offset as usize, frames / 28 * 16)),
        _ => None,
    };
    let found: HashSet<_> = scan(path).iter().filter_map(bounds).collect();
    let ends: HashSet<_> = found.iter().map(|(at, len)| at + len).collect();
    let is_exact = |planted: &&Planted| found.contains(&(planted.at, planted.len));
    // Nothing tells 16 zeros that happen to lie before a sample from its own silent first block.
    let is_right = |planted: &&Planted| {
        is_exact(planted)
            || planted.follows_zeros && found.contains(&(planted.at - 16, planted.len + 16))
    };
    let row = |name: &str, planted: Vec<&Planted>| {
        let percent = |test: &dyn Fn(&&Planted) -> bool| {
            100.0 * planted.iter().copied().filter(test).count() as f64 / planted.len() as f64
        };
        let seen = percent(&|planted| ends.contains(&(planted.at + planted.len)));
        println!(
            "| {name} | {} | {seen:.2}% | {:.2}% | {:.2}% |",
            planted.len(),
            percent(&is_right),
            percent(&is_exact)
        );
    };
    println!(
        "\n| Planted samples | Count | Found | Right bounds (target 99%) | Exact to the byte |\n|---|---|---|---|---|"
    );
    row("All", planted.iter().collect());
    row(
        "With a silent first block",
        planted.iter().filter(|planted| planted.opens_silently).collect(),
    );
    row("Without", planted.iter().filter(|planted| !planted.opens_silently).collect());
    let aligned = |alignment| planted.iter().filter(move |planted| planted.at % 16 == alignment);
    let worst =
        (0..16).min_by_key(|&alignment| aligned(alignment).filter(is_right).count()).unwrap_or(0);
    row("The worst of 16 alignments", aligned(worst).collect());
    Ok(())
}
