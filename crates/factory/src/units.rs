//! Decibels, cents, keys, and the two shapes that most envelopes are made of.

pub fn gain(db: f64) -> f64 {
    (db * (std::f64::consts::LN_10 / 20.0)).exp()
}

pub fn ratio(cents: f64) -> f64 {
    (cents / 1200.0).exp2()
}

pub fn key_hz(key: f64) -> f64 {
    440.0 * ratio((key - 69.0) * 100.0)
}

/// From 0 to 1 as `x` does, level at both ends.
pub fn ease(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// An onset that is complete after `ms`.
pub fn rise(seconds: f64, ms: f64) -> f64 {
    if ms > 0.0 { ease(seconds * 1000.0 / ms) } else { f64::from(seconds >= 0.0) }
}

/// From 1 towards 0, with a time constant of `ms`.
pub fn fall(seconds: f64, ms: f64) -> f64 {
    if ms > 0.0 { (-seconds.max(0.0) * 1000.0 / ms).exp() } else { 0.0 }
}

/// The integral of [`fall`]: the seconds' worth of phase that a dying pitch offset has added.
pub fn fallen(seconds: f64, ms: f64) -> f64 {
    ms / 1000.0 * (1.0 - fall(seconds, ms))
}
