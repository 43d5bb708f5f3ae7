//! The SFZ envelope nearest to one of the chip's, timed by running the chip's own.

use spume_spu::{Adsr, Envelope, Phase, RATE_HZ};

/// The longest time that SFZ takes. A slower slope counts as level.
const MAX_SECONDS: f64 = 100.0;
/// The levels are compared where they have fallen by 12 dB, which is what the ear follows.
const COMPARED_SHARE: i16 = 4;
/// SFZ players fall exponentially, by about 78 dB (`e^-9`) in the stated time.
const TIME_CONSTANTS: f64 = 9.0;

pub fn opcodes(adsr: Adsr) -> String {
    let mut envelope = Envelope::keyed_on();
    let attack_s = run(&mut envelope, adsr, |now| now.phase != Phase::Attack);
    let peak = Envelope { level: i16::MAX, phase: Phase::Decay };
    envelope = peak;
    let first_fall_s = run(&mut envelope, adsr, |now| now.phase != Phase::Decay);
    let sustain = f64::from(adsr.sustain_level() + 1) / 16.0;
    let fade_s = if adsr.sustain_falls() { fall_time(envelope, adsr) } else { MAX_SECONDS };
    // SFZ has no sloping sustain, so a note that dies away by itself becomes one long decay.
    let (decay_s, sustain) = if fade_s < MAX_SECONDS {
        (fall_time(peak, adsr).max(fade_s * sustain), 0.0)
    } else if sustain < 1.0 {
        (first_fall_s * TIME_CONSTANTS / -sustain.ln(), sustain)
    } else {
        (0.0, 1.0)
    };
    let release_s = fall_time(Envelope { phase: Phase::Release, ..peak }, adsr);
    format!(
        "ampeg_attack={attack_s:.4} ampeg_decay={:.4} ampeg_sustain={:.1} ampeg_release={release_s:.4}",
        decay_s.min(MAX_SECONDS),
        100.0 * sustain,
    )
}

/// The SFZ time of a fall that keeps pace with this envelope's.
fn fall_time(mut envelope: Envelope, adsr: Adsr) -> f64 {
    let compared = envelope.level / COMPARED_SHARE;
    let seconds = run(&mut envelope, adsr, |now| now.level <= compared);
    (seconds * TIME_CONSTANTS / f64::from(COMPARED_SHARE).ln()).min(MAX_SECONDS)
}

/// The seconds until `is_done`, to within a hundredth of them.
fn run(envelope: &mut Envelope, adsr: Adsr, is_done: impl Fn(Envelope) -> bool) -> f64 {
    let max_frames = MAX_SECONDS as usize * RATE_HZ as usize;
    let mut frames = 0;
    while !is_done(*envelope) && frames < max_frames {
        frames += envelope.advance(adsr, frames as u32, frames / 100 + 1).max(1);
    }
    frames.min(max_frames) as f64 / f64::from(RATE_HZ)
}
