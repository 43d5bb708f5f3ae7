//! Small operations on PCM.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

use crate::Error;

/// Sums in 16 lanes, so that the compiler can vectorise it.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub fn peak(pcm: &[f32]) -> f32 {
    // Magnitudes order as their bits do, and integers vectorise.
    f32::from_bits(pcm.iter().map(|sample| sample.abs().to_bits()).fold(0, u32::max))
}

/// Rounds without the library call that `round` is on a baseline x86-64.
#[inline]
pub fn nearest(value: f32) -> i32 {
    (f64::from(value) + 0.5f64.copysign(value.into())) as i32
}

/// The RMS level of each `hop` frames.
pub fn levels(pcm: &[f32], hop: usize) -> Vec<f32> {
    pcm.chunks(hop).map(|part| (dot(part, part) / part.len() as f32).sqrt()).collect()
}

/// Raises the treble that the chip's Gaussian filter takes. At an `amount` of 1 the two together
/// are flat within half a decibel up to three quarters of the band.
pub fn emphasise(pcm: &mut [f32], amount: f32) {
    // 0.6u + 0.25u² + 0.9u³, where u = sin²(ω/2), from the centre tap outwards.
    const LIFT: [f32; 4] = [0.675, -0.423_437_5, 0.1, -0.014_062_5];
    let padded = [&[0.0; 3], &*pcm, &[0.0; 3]].concat();
    for (sample, x) in pcm.iter_mut().zip(padded.windows(7)) {
        let lift = LIFT[0] * x[3]
            + LIFT[1] * (x[2] + x[4])
            + LIFT[2] * (x[1] + x[5])
            + LIFT[3] * (x[0] + x[6]);
        *sample += amount * lift;
    }
}

/// How far [`resample`] looks each way, in frames at the lower of its two rates.
pub const RESAMPLER_REACH: usize = 32;

/// `pcm` at `ratio` times its rate, with no delay.
pub fn resample(pcm: &[f32], ratio: f64) -> Result<Vec<f32>, Error> {
    let narrowing = ratio.min(1.0);
    let filter = SincInterpolationParameters {
        sinc_len: ((2 * RESAMPLER_REACH) as f64 / narrowing) as usize,
        f_cutoff: Some(0.94),
        oversampling_factor: ((64.0 * narrowing) as usize).max(4),
        interpolation: SincInterpolationType::Linear,
        window: WindowFunction::BlackmanHarris,
    };
    let run = || -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let mut resampler =
            Async::<f32>::new_sinc(ratio, 1.0, &filter, 1024, 1, FixedAsync::Input)?;
        let input = InterleavedSlice::new(pcm, 1, pcm.len())?;
        Ok(resampler.process_all(&input, pcm.len(), None)?.take_data())
    };
    run().map_err(|fault| Error::Setting(format!("it cannot be brought to that rate ({fault})")))
}
