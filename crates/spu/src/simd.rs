//! The vector levels at which the same code can run.

use fearless_simd::{Level, Simd};

/// Those of this machine by name, the best first, for tests and benchmarks.
pub fn simd_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("AVX-512", best.as_avx512().map(Simd::level)),
        ("AVX2", best.as_avx2().map(Simd::level)),
        ("SSE4.2", best.as_sse4_2().map(Simd::level)),
        ("SSE2", best.as_sse2().map(Simd::level)),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [("NEON", best.as_neon().map(Simd::level))];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let levels = [("Default", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
