//! Sees a view's jobs through when no frames come, as when the host has closed its window.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::View;
use crate::fault;

/// Longer than an open window takes to answer a worker.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Keeper<V>(Arc<Mutex<Kept<V>>>);

struct Kept<V> {
    view: V,
    was_visited: bool,
    is_watched: bool,
}

impl<V> Clone for Keeper<V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<V: View> Keeper<V> {
    pub fn new(view: V) -> Self {
        Self(Arc::new(Mutex::new(Kept { view, was_visited: false, is_watched: false })))
    }

    /// Lends the view, as for a frame. A thread watches over it for as long as it is busy.
    pub fn visit(&self, visit: impl FnOnce(&mut V)) {
        let mut kept = self.0.lock();
        visit(&mut kept.view);
        kept.was_visited = true;
        if !kept.is_watched && kept.view.is_busy() {
            // Weak, so that the jobs end with the plugin.
            let weak = Arc::downgrade(&self.0);
            let watch = move || {
                while weak.upgrade().is_some_and(|kept| kept.lock().look_in()) {
                    thread::sleep(PATIENCE);
                }
            };
            kept.is_watched =
                thread::Builder::new().name("spume-keeper".into()).spawn(watch).is_ok();
        }
    }
}

impl<V: View> Kept<V> {
    /// Returns whether to look again.
    fn look_in(&mut self) -> bool {
        self.is_watched = if std::mem::take(&mut self.was_visited) {
            self.view.is_busy()
        } else {
            fault::contain(|| self.view.carry_on()).unwrap_or(false)
        };
        self.is_watched
    }
}
