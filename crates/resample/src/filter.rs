//! The low-pass filter, a Kaiser-windowed sinc, as one row of taps for each phase.

use crate::CHIP_RATE;
use std::f64::consts::PI;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The least length of the filter, in frames of the lower rate. With the next two figures it is
/// flat to 19 kHz and shuts by 25.1 kHz, where the first image of that tone lies.
const SPAN_FRAMES: u32 = 44;
/// As a share of the lower rate.
const CUTOFF: f64 = 0.49;
const KAISER_BETA: f64 = 10.4;

/// Bounds a table's memory and the time to make it. Every usual rate fits with a row for each phase.
const MAX_COEFFICIENTS: usize = 1 << 15;

pub const LANES: usize = 16;

/// A vector's worth of taps, kept within one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Taps(pub [f32; LANES]);

/// The side of a converter that the host is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Input,
    Output,
}

pub struct Filter {
    host: (u32, Side),
    /// One input frame, in ticks of a clock that both rates divide.
    pub input_ticks: usize,
    pub output_ticks: usize,
    /// In host frames.
    pub latency: usize,
    /// The length of a row, a multiple of `LANES`. It is 0 between equal rates.
    pub taps: usize,
    /// The steps into which the rows divide an input frame. If they are fewer than `input_ticks`,
    /// a phase falls between two rows.
    pub steps: usize,
    /// `steps + 1` rows, each with the tap for the oldest frame first.
    pub rows: Vec<Taps>,
}

impl Filter {
    /// All the instances in a project use one table, which so stays in the processor's cache.
    pub fn shared(host_rate: u32, side: Side) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Filter>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|filter| filter.strong_count() > 0);
        let found =
            in_use.iter().filter_map(Weak::upgrade).find(|filter| filter.host == (host_rate, side));
        found.unwrap_or_else(|| {
            let filter = Arc::new(Self::design(host_rate, side));
            in_use.push(Arc::downgrade(&filter));
            filter
        })
    }

    fn design(host_rate: u32, side: Side) -> Self {
        let (from, to) = match side {
            Side::Input => (host_rate, CHIP_RATE),
            Side::Output => (CHIP_RATE, host_rate),
        };
        let common = greatest_common_divisor(from, to);
        let (input_ticks, output_ticks) = ((to / common) as usize, (from / common) as usize);
        let host = (host_rate, side);
        if from == to {
            return Self {
                host,
                input_ticks,
                output_ticks,
                latency: 0,
                taps: 0,
                steps: 0,
                rows: Vec::new(),
            };
        }
        let lower = from.min(to);
        let taps = ((SPAN_FRAMES * from).div_ceil(lower) as usize).next_multiple_of(LANES);
        let steps = input_ticks.min(MAX_COEFFICIENTS / taps);

        // The peak moves off the middle of the row, to where the delay is whole in host frames.
        let inputs_per_host_frame = f64::from(from) / f64::from(host_rate);
        let latency = (taps as f64 / 2.0 / inputs_per_host_frame).round();
        let delay = latency * inputs_per_host_frame;
        let reach = delay.min(taps as f64 - delay);
        let cutoff = CUTOFF * f64::from(lower) / f64::from(from);

        let mut rows = Vec::with_capacity((steps + 1) * taps / LANES);
        for step in 0..=steps {
            let newest = step as f64 / steps as f64 - delay;
            let row: Vec<f64> = (0..taps)
                .rev()
                .map(|age| windowed_sinc(newest + age as f64, cutoff, reach))
                .collect();
            let gain: f64 = row.iter().sum();
            rows.extend(
                row.as_chunks::<LANES>()
                    .0
                    .iter()
                    .map(|taps| Taps(taps.map(|tap| (tap / gain) as f32))),
            );
        }
        Self { host, input_ticks, output_ticks, latency: latency as usize, taps, steps, rows }
    }
}

fn windowed_sinc(time: f64, cutoff: f64, reach: f64) -> f64 {
    let inside = 1.0 - (time / reach).powi(2);
    if inside <= 0.0 {
        return 0.0;
    }
    let angle = 2.0 * PI * cutoff * time;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    // Less its value at the edge, the window has no step there for a phase between rows to trip on.
    sinc * (bessel_i0(KAISER_BETA * inside.sqrt()) - 1.0)
}

/// The power series, which is good to single precision up to `KAISER_BETA`.
fn bessel_i0(x: f64) -> f64 {
    let quarter_square = x * x / 4.0;
    (1..=18).rev().fold(1.0, |sum, k: i32| 1.0 + sum * (quarter_square / f64::from(k * k)))
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
