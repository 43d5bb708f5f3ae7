//! FluidSynth playing 24 string voices into its reverb: a fixed cost to measure against, since
//! machines differ and are noisy.

#![expect(unsafe_code, reason = "FluidSynth is a C library")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use anyhow::{Context, Result, ensure};
use libloading::Library;
use spume_spu::{RATE_HZ, VOICES};

use crate::workload::{FRAMES, STRINGS, rekeyed_notes};
use crate::{cpu_ns, heading, least, verdict};

pub const SOUNDFONT: &str = "/usr/share/sounds/sf2/TimGM6mb.sf2";
const BLOCK_FRAMES: usize = 64;
const REVERB_SEND: c_int = 91;

#[derive(Clone, Copy)]
pub struct Ruler {
    ns_per_frame: f64,
}

impl Ruler {
    /// Also starts a table.
    pub fn measure() -> Result<Self> {
        // SAFETY: the system's FluidSynth does nothing of note when it is loaded.
        let library = unsafe { Library::new("libfluidsynth.so.3") }
            .context("the benchmark needs Debian's fluidsynth and timgm6mb-soundfont")?;
        // SAFETY: `play` follows FluidSynth's API, and does no arithmetic that denormals would change.
        let ns = least(|| unsafe { no_denormals::no_denormals(|| play(&library)) })?;
        let ruler = Self { ns_per_frame: ns / FRAMES as f64 };
        heading(&["Work", "ns a frame", "Share of FluidSynth", "Target"]);
        println!("| FluidSynth | {:.1} | 1 | |", ruler.ns_per_frame);
        Ok(ruler)
    }

    /// `target` is how many times less than FluidSynth the work should cost.
    pub fn report(self, work: &str, ns_per_frame: f64, target: Option<f64>) {
        let times = self.ns_per_frame / ns_per_frame;
        let target = target.map(|target| verdict(&format!("1/{target}"), times >= target));
        println!("| {work} | {ns_per_frame:.1} | 1/{times:.1} | {} |", target.unwrap_or_default());
    }
}

type Handle = *mut c_void;

unsafe fn play(library: &Library) -> Result<f64> {
    type Message = unsafe extern "C" fn(Handle, c_int, c_int) -> c_int;
    type ValuedMessage = unsafe extern "C" fn(Handle, c_int, c_int, c_int) -> c_int;
    type Named = unsafe extern "C" fn(Handle, *const c_char, c_int) -> c_int;
    type Write = unsafe extern "C" fn(
        Handle,
        c_int,
        *mut f32,
        c_int,
        c_int,
        *mut f32,
        c_int,
        c_int,
    ) -> c_int;
    type Delete = unsafe extern "C" fn(Handle);

    // SAFETY: each type is that function's in FluidSynth 2, and each buffer holds a block.
    unsafe {
        let settings = library.get::<unsafe extern "C" fn() -> Handle>(b"new_fluid_settings")?();
        let set = library.get::<Named>(b"fluid_settings_setint")?;
        let values: [(&CStr, c_int); 3] = [
            (c"synth.polyphony", VOICES as c_int),
            (c"synth.chorus.active", 0),
            (c"synth.lock-memory", 0),
        ];
        for (name, value) in values {
            set(settings, name.as_ptr(), value);
        }
        let synth =
            library.get::<unsafe extern "C" fn(Handle) -> Handle>(b"new_fluid_synth")?(settings);
        let font = library.get::<Named>(b"fluid_synth_sfload")?(
            synth,
            CString::new(SOUNDFONT)?.as_ptr(),
            1,
        );
        ensure!(font >= 0, "FluidSynth cannot load {SOUNDFONT}");
        library.get::<Message>(b"fluid_synth_program_change")?(synth, 0, STRINGS.into());
        library.get::<ValuedMessage>(b"fluid_synth_cc")?(synth, 0, REVERB_SEND, 127);

        let note_on = library.get::<ValuedMessage>(b"fluid_synth_noteon")?;
        let note_off = library.get::<Message>(b"fluid_synth_noteoff")?;
        let write = library.get::<Write>(b"fluid_synth_write_float")?;
        let mut notes = rekeyed_notes(VOICES as u8, RATE_HZ, FRAMES).into_iter().peekable();
        let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
        let ns = cpu_ns(|| {
            for end in (BLOCK_FRAMES..=FRAMES).step_by(BLOCK_FRAMES) {
                while let Some((_, key)) = notes.next_if(|&(frame, _)| frame < end) {
                    note_off(synth, 0, key.into());
                    note_on(synth, 0, key.into(), 100);
                }
                write(
                    synth,
                    BLOCK_FRAMES as c_int,
                    left.as_mut_ptr(),
                    0,
                    1,
                    right.as_mut_ptr(),
                    0,
                    1,
                );
            }
            Ok(())
        });
        library.get::<Delete>(b"delete_fluid_synth")?(synth);
        library.get::<Delete>(b"delete_fluid_settings")?(settings);
        ns
    }
}
