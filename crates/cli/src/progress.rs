//! A bar on the terminal for work that turns out to be slow.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use spume_library::Progress;

const INTERVAL: Duration = Duration::from_millis(200);
const STEPS: u64 = 1000;

pub fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    thread::scope(|scope| {
        // Dropping the sender, when the work returns, ends the drawing.
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%");
            let bar = ProgressBar::new(STEPS).with_prefix(label);
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}
