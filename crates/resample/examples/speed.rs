//! Times both directions: `cargo run --release -p spume-resample --example speed`.

use spume_resample::{ToChip, ToHost};
use std::hint::black_box;
use std::time::Instant;

const BLOCK: usize = 64;

/// The best of many runs, each too short to be interrupted often.
fn nanoseconds_a_frame(mut block: impl FnMut()) -> f64 {
    let run = |_| {
        let start = Instant::now();
        (0..100).for_each(|_| block());
        start.elapsed().as_secs_f64() * 1e9 / (100 * BLOCK) as f64
    };
    (0..300).map(run).fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("   rate  to host  to chip (ns a host frame)  to make both (ms)");
    for rate in [22_050, 44_100, 44_101, 47_952, 48_000, 96_000, 192_000] {
        let start = Instant::now();
        let (mut to_host, mut to_chip) = (ToHost::new(rate), ToChip::new(rate));
        let making = start.elapsed().as_secs_f64() * 1e3;
        let (chip, host) = ([1000_i16; 2 * BLOCK], [0.1; BLOCK]);
        let (mut left, mut right) = ([0.0; 2 * BLOCK], [0.0; 2 * BLOCK]);
        let out = nanoseconds_a_frame(|| {
            let chip = &chip[..to_host.chip_frames(BLOCK)];
            to_host.process(
                black_box([chip, chip]),
                black_box([&mut left[..BLOCK], &mut right[..BLOCK]]),
            );
        });
        let into = nanoseconds_a_frame(|| {
            let frames = to_chip.chip_frames(BLOCK);
            to_chip.process(
                black_box([&host, &host]),
                black_box([&mut left[..frames], &mut right[..frames]]),
            );
        });
        println!("{rate:7} {out:8.1} {into:8.1} {making:37.1}");
    }
}
