//! Finding a loop, and smoothing its seam. All positions are frames of the recording.

use spume_bank::Loop;

use crate::signal::{dot, levels, peak};

const ENDS_TRIED: usize = 48;
const STARTS_TRIED: usize = 1500;

/// The forward loop, in the steady part of `pcm`, whose ends are most alike. There is none in
/// silence or in a sound of a few periods.
pub fn find_loop(pcm: &[f32], rate_hz: u32) -> Option<Loop> {
    let hop = (rate_hz as usize / 50).min(pcm.len() / 16).max(1);
    let levels = levels(pcm, hop);
    let loudest = peak(&levels);
    let onset = levels.iter().position(|&level| level > 0.7 * loudest)?;
    let fading = levels.iter().rposition(|&level| level > 0.1 * loudest)? + 1;
    let last = (fading * hop).min(onset * hop + 3 * rate_hz as usize).min(pcm.len());
    let first = onset * hop + (last - onset * hop) / 5;
    let reach = (rate_hz as usize / 80).min((last - first) / 8);
    // Whole frames round a short loop out of tune, and a long one keeps a tone's movement.
    let shortest = ((last - first) / 3).min(rate_hz as usize / 4).max(2);

    let mean = pcm[first..last].iter().sum::<f32>() / (last - first) as f32;
    let crossings: Vec<usize> = (first.max(reach + 1)..last - reach)
        .filter(|&at| pcm[at - 1] < mean && pcm[at] >= mean)
        .collect();
    let around = |at: usize| &pcm[at - reach..at + reach];
    let spread = |crossings: &[usize], count: usize| -> Vec<(usize, f32)> {
        let tried = crossings.iter().step_by(crossings.len().div_ceil(count).max(1));
        tried.map(|&at| (at, dot(around(at), around(at)))).collect()
    };
    let starts = spread(&crossings, STARTS_TRIED);
    let mut best: Option<(f32, Loop)> = None;
    for (end, end_energy) in spread(&crossings[crossings.len() / 3..], ENDS_TRIED) {
        for &(start, energy) in starts.iter().take_while(|(start, _)| start + shortest <= end) {
            let unlike = 1.0 - 2.0 * dot(around(start), around(end)) / (energy + end_energy);
            // Of loops that are about as good, the one that ends first takes the least memory.
            let score = (unlike + 1e-4) * end as f32;
            if score < best.map_or(f32::INFINITY, |best| best.0) {
                best = Some((score, Loop::forward(start, end)));
            }
        }
    }
    best.map(|best| best.1)
}

/// The crossfade that suits a loop from [`find_loop`].
pub fn found_crossfade(found: Loop) -> usize {
    found.frames() / 4
}

/// The crossfade that a stated loop needs: none, unless its seam jumps more than anything in it.
pub fn mending_crossfade(pcm: &[f32], looped: Loop, rate_hz: u32) -> usize {
    let bend = |x: &[f32]| (x[0] - 2.0 * x[1] + x[2]).abs();
    let Some(body @ [a, b, .., y, z]) = pcm.get(looped.start..looped.end) else { return 0 };
    let at_seam = [*y, *z, *a, *b].windows(3).map(bend).fold(0.0, f32::max);
    let clicks = at_seam > 1e-4 + 1.5 * body.windows(3).map(bend).fold(0.0, f32::max);
    if clicks && !looped.alternating {
        (rate_hz as usize / 100).min(looped.frames() / 4)
    } else {
        0
    }
}

/// What leads into a loop, and one pass of it, with `crossfade` frames of its seam blended.
pub fn intro_and_pass(
    pcm: &[f32],
    start: usize,
    looped: Loop,
    crossfade: usize,
) -> (Vec<f32>, Vec<f32>) {
    let (before, body, after) =
        (&pcm[..looped.start], &pcm[looped.start..looped.end], &pcm[looped.end..]);
    let (mut intro, mut pass) = (before[start..].to_vec(), body.to_vec());
    match Seam::of(pcm.len(), looped, crossfade) {
        Seam::Turn => pass.extend(body[1..body.len() - 1].iter().rev()),
        Seam::Before(frames) => {
            blend(&mut pass[body.len() - frames..], &before[before.len() - frames..])
        }
        Seam::After(frames) => {
            intro.extend(pass.drain(..frames));
            pass.extend(&after[..frames]);
            blend(&mut pass[body.len() - frames..], &body[..frames]);
        }
        Seam::Ramp(frames) => {
            let (first, last) = (body[0], body[body.len() - 1]);
            let slope = (body[1] - first + last - body[body.len() - 2]) / 2.0;
            let lifted: Vec<f32> =
                body[body.len() - frames..].iter().map(|x| x + first - slope - last).collect();
            blend(&mut pass[body.len() - frames..], &lifted);
        }
    }
    (intro, pass)
}

/// The lengths of what [`intro_and_pass`] gives for a recording of `frames`.
pub fn intro_and_pass_frames(
    frames: usize,
    start: usize,
    looped: Loop,
    crossfade: usize,
) -> (usize, usize) {
    let (intro, pass) = (looped.start - start, looped.frames());
    match Seam::of(frames, looped, crossfade) {
        Seam::Turn => (intro, 2 * pass - 2),
        Seam::After(frames) => (intro + frames, pass),
        Seam::Before(_) | Seam::Ramp(_) => (intro, pass),
    }
}

enum Seam {
    /// An alternating loop has none.
    Turn,
    /// The loop's last frames fade into those before its start.
    Before(usize),
    /// The frames after its end fade into its first.
    After(usize),
    /// With too little on either side, the jump is spread over its last frames.
    Ramp(usize),
}

impl Seam {
    fn of(frames: usize, looped: Loop, crossfade: usize) -> Self {
        let (wanted, before, after) =
            (crossfade.min(looped.frames()), looped.start, frames - looped.end);
        if looped.alternating {
            Self::Turn
        } else if before.max(after) < wanted.min(32) {
            Self::Ramp(wanted)
        } else if before >= wanted.min(after) {
            Self::Before(wanted.min(before))
        } else {
            Self::After(wanted.min(after))
        }
    }
}

/// Fades `from` into `to`, keeping the power level however alike the two are.
fn blend(from: &mut [f32], to: &[f32]) {
    let likeness =
        (dot(from, to) / (dot(from, from) * dot(to, to)).sqrt().max(1e-30)).clamp(0.0, 1.0);
    let frames = from.len() as f32;
    for (n, (from, to)) in from.iter_mut().zip(to).enumerate() {
        let t = (n + 1) as f32 / frames;
        let (rising, falling) = (t * t * (3.0 - 2.0 * t), (1.0 - t).powi(2) * (1.0 + 2.0 * t));
        let power = rising * rising + falling * falling + 2.0 * likeness * rising * falling;
        *from = (*from * falling + to * rising) / power.sqrt();
    }
}
