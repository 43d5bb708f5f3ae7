//! The program, by the CPU time of the whole process: against FluidSynth and ffmpeg, and on the
//! jobs that have no peer.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use spume_bank::vag;
use wait4::{ResourceUsage, Wait4};

use crate::ruler::SOUNDFONT;
use crate::{heading, inputs, least, verdict};

/// Debian's fluid-soundfont-gm, of 148 MB.
const LARGE_SOUNDFONT: &str = "/usr/share/sounds/sf2/FluidR3_GM.sf2";

pub fn run(program: &Path) -> Result<()> {
    let work = tempfile::tempdir()?;
    let shell = Shell { program: &program.canonicalize()?, folder: work.path() };
    fs::copy("presets/demo.mid", work.path().join("song.mid"))?;
    let fonts = [("TimGM6mb", SOUNDFONT), ("FluidR3", LARGE_SOUNDFONT)];
    let fonts: Vec<_> = fonts.into_iter().filter(|(_, path)| Path::new(path).exists()).collect();
    // First, since the system counts this process's own peak in a child's memory.
    alone(&shell, &fonts)?;
    against_peers(&shell, &fonts)
}

fn against_peers(shell: &Shell, fonts: &[(&str, &str)]) -> Result<()> {
    heading(&["Program", "Spume, ms", "Peer, ms", "Times faster", "Target"]);
    let report = |work: &str, ours: f64, peer: &str, theirs: f64, target: Option<f64>| {
        let times = theirs / ours;
        let target = target.map(|target| verdict(&target.to_string(), times >= target));
        let target = target.unwrap_or_default();
        println!("| {work} | {ours:.1} | {peer} {theirs:.0} | {times:.1} | {target} |");
    };
    let render = |work: &str, bank: &str, font: &str, target| -> Result<()> {
        let ours = least(|| shell.spume(&format!("render song.mid -o out.wav{bank}")).map(cpu_ms))?;
        let theirs = least(|| shell.fluidsynth(font).map(cpu_ms))?;
        report(work, ours, "FluidSynth", theirs, target);
        Ok(())
    };
    render("`render` the demo song", "", SOUNDFONT, Some(3.0))?;
    for (name, font) in fonts {
        let work = format!("`render` it on {name}, which is encoded first");
        render(&work, &format!(" --bank {font}"), font, None)?;
    }

    let vag =
        |bytes| vag::write(&[inputs::sample(&mut fastrand::Rng::with_seed(1), bytes)], "Made");
    for (work, name, bytes) in [
        ("a 64 KB VAG", "in.vag", vag(64 << 10)),
        ("an 8 MB VAG", "in.vag", vag(8 << 20)),
        ("10 seconds of XA", "in.xa", inputs::xa_file(188)),
        ("10 minutes of XA", "in.xa", inputs::xa_file(11_250)),
    ] {
        fs::write(shell.folder.join(name), bytes)?;
        let ours = least(|| shell.spume(&format!("convert {name} out.wav")).map(cpu_ms))?;
        let theirs =
            least(|| shell.run("ffmpeg".as_ref(), &format!("-y -i {name} out.wav")).map(cpu_ms))?;
        report(&format!("`convert` {work}"), ours, "ffmpeg", theirs, Some(2.0));
    }
    Ok(())
}

fn alone(shell: &Shell, fonts: &[(&str, &str)]) -> Result<()> {
    heading(&["Program, one run", "CPU, s", "Memory, MB"]);
    let imports = fonts.iter().map(|(name, font)| {
        (format!("`convert` all of {name} to a bank"), format!("convert {font} out.spume"))
    });
    let jobs = [
        ("`render` the demo song 10 times over", "render song.mid --loops 10 -o long.wav"),
        ("`render` it once at 192 kHz", "render song.mid --rate 192000 -o out.wav"),
        ("`reverb` on those 11 minutes", "reverb long.wav -o out.wav"),
        ("`convert` them to a mono VAG", "convert long.wav out.vag --stereo mono"),
        (
            "`convert` 2 s of them to an instrument",
            "convert long.wav out.spume --end 2 --loop find",
        ),
    ];
    let jobs = jobs.into_iter().map(|(work, args)| (work.to_owned(), args.to_owned()));
    for (work, args) in jobs.chain(imports) {
        let used = shell.spume(&args)?;
        let megabytes = used.maxrss / 1_000_000;
        println!("| {work} | {:.2} | {megabytes} |", cpu_ms(used) / 1e3);
    }
    Ok(())
}

fn cpu_ms(used: ResourceUsage) -> f64 {
    (used.utime + used.stime).as_secs_f64() * 1e3
}

struct Shell<'a> {
    program: &'a Path,
    folder: &'a Path,
}

impl Shell<'_> {
    fn spume(&self, args: &str) -> Result<ResourceUsage> {
        self.run(self.program, args)
    }

    /// FluidSynth 2.3 never ends once it has run out of voices, so it is stopped when it has given
    /// as much audio as `out.wav` holds.
    fn fluidsynth(&self, font: &str) -> Result<ResourceUsage> {
        let args = format!("-qni -C0 -o synth.polyphony=24 -T raw -F - {font} song.mid");
        let mut child =
            self.command("fluidsynth".as_ref(), &args).stdout(Stdio::piped()).spawn()?;
        let wanted = fs::metadata(self.folder.join("out.wav"))?.len();
        let audio = child.stdout.as_mut().context("FluidSynth has no output")?;
        let given = io::copy(&mut audio.take(wanted), &mut io::sink());
        child.kill()?;
        ensure!(given? > wanted / 2, "FluidSynth did not play the song");
        Ok(child.wait4()?.rusage)
    }

    fn run(&self, program: &Path, args: &str) -> Result<ResourceUsage> {
        let mut command = self.command(program, args);
        let used = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        ensure!(used.status.success(), "{command:?} failed");
        Ok(used.rusage)
    }

    fn command(&self, program: &Path, args: &str) -> Command {
        let mut command = Command::new(program);
        command.args(args.split(' ')).current_dir(self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}
