//! Slow work, off the editor's thread.
//!
//! Nothing waits for a worker. It holds only what it was given, so the editor or the plugin may
//! close under it.

use std::sync::Arc;
use std::thread;

use nice_plug_egui::RepaintNotifier;
use parking_lot::Mutex;

use crate::fault;

/// What a job gives, or the words that tell the user why not.
pub type Outcome<T> = Result<T, String>;
type Job<T> = Box<dyn FnOnce() -> Outcome<T> + Send>;

/// Runs one job at a time. A new job takes the place of one that has not begun.
pub struct Lane<T> {
    state: Arc<Mutex<State<T>>>,
    repaint: RepaintNotifier,
}

struct State<T> {
    next: Option<Job<T>>,
    running: bool,
    outcome: Option<Outcome<T>>,
}

impl<T: Send + 'static> Lane<T> {
    pub fn new(repaint: &RepaintNotifier) -> Self {
        let state = State { next: None, running: false, outcome: None };
        Self { state: Arc::new(Mutex::new(state)), repaint: repaint.clone() }
    }

    pub fn run(&self, job: impl FnOnce() -> Outcome<T> + Send + 'static) {
        let mut state = self.state.lock();
        state.next = Some(Box::new(job));
        if state.running {
            return;
        }
        let (shared, repaint) = (self.state.clone(), self.repaint.clone());
        match thread::Builder::new()
            .name("spume-editor".into())
            .spawn(move || drain(&shared, &repaint))
        {
            Ok(_) => state.running = true,
            Err(error) => {
                state.outcome = Some(Err(format!("Spume cannot start a thread: {error}")))
            }
        }
    }

    /// Like [`Self::run`], but leaves the job under way to finish unheard, however long it hangs.
    pub fn restart(&mut self, job: impl FnOnce() -> Outcome<T> + Send + 'static) {
        self.abandon();
        self.run(job);
    }

    pub fn abandon(&mut self) {
        *self = Self::new(&self.repaint);
    }

    /// The outcome of the latest job to finish, once.
    pub fn take(&self) -> Option<Outcome<T>> {
        self.state.lock().outcome.take()
    }

    /// Until the last job's outcome has been taken.
    pub fn is_busy(&self) -> bool {
        let state = self.state.lock();
        state.running || state.outcome.is_some()
    }
}

/// Frees something large on another thread, or here if there is none to be had.
pub fn discard(value: impl Send + 'static) {
    thread::Builder::new().spawn(move || drop(value)).ok();
}

fn drain<T>(state: &Mutex<State<T>>, repaint: &RepaintNotifier) {
    let mut next = state.lock().next.take();
    while let Some(job) = next {
        let outcome = fault::contain(job).flatten();
        let mut state = state.lock();
        state.outcome = Some(outcome);
        next = state.next.take();
        state.running = next.is_some();
        repaint.request_repaint();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn last_outcome(lane: &Lane<u32>) -> Option<Outcome<u32>> {
        while lane.state.lock().running {
            thread::yield_now();
        }
        lane.take()
    }

    #[test]
    fn a_waiting_job_gives_way_to_a_newer_one() {
        let lane = Lane::new(&RepaintNotifier::new());
        let (release, released) = mpsc::channel();
        let (log, logged) = mpsc::channel();
        let first = log.clone();
        lane.run(move || Ok(first.send(1).and(Ok(released.recv().unwrap())).unwrap()));
        assert_eq!(logged.recv(), Ok(1));
        for number in [2, 3] {
            let log = log.clone();
            lane.run(move || Ok(log.send(number).map(|()| number).unwrap()));
        }
        release.send(1).unwrap();
        assert_eq!(last_outcome(&lane), Some(Ok(3)));
        assert_eq!(logged.try_iter().collect::<Vec<_>>(), [3]);
    }

    #[test]
    fn a_panic_becomes_a_message_and_the_lane_goes_on() {
        let lane = Lane::new(&RepaintNotifier::new());
        lane.run(|| panic!("in a reader"));
        assert!(last_outcome(&lane).unwrap().unwrap_err().contains("in a reader"));
        lane.run(|| Ok(7));
        assert_eq!(last_outcome(&lane), Some(Ok(7)));
    }
}
