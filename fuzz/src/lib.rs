//! What all the fuzzers share. The work itself is in `crates/harness`.

/// The fuzzer of the harness's function of this name.
#[macro_export]
macro_rules! target {
    ($reader:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::init(), |bytes: &[u8]| {
            spume_harness::$reader(bytes);
        });
    };
}

pub fn init() {
    // libFuzzer's hook aborts at any panic, even at a decoder's, which Spume makes a message of.
    // One that nothing catches still aborts.
    drop(std::panic::take_hook());
    // On one thread an input takes the same path each time.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("nothing has used the pool yet");
}
