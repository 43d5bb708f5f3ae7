//! What a project remembers of the editor's window, and how other threads ask it to repaint.

use std::collections::BTreeMap;

use egui::Vec2;
use nice_plug::prelude::*;
use nice_plug_egui::RepaintNotifier;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const FIELD: &str = "window";
pub const ZOOMS: [f32; 5] = [1.0, 1.25, 1.5, 1.75, 2.0];
const LARGEST_POINTS: f32 = 4096.0;

#[derive(Default)]
pub struct Window {
    geometry: Mutex<Geometry>,
    repaint: RepaintNotifier,
}

/// Stored in projects, so a new field needs a default.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Geometry {
    /// In points, before the zoom.
    size: Option<[f32; 2]>,
    zoom: Option<f32>,
}

impl Window {
    /// Asks for a frame. It is one atomic store, so the audio thread may call it.
    #[inline]
    pub fn wake(&self) {
        self.repaint.request_repaint();
    }

    pub(crate) fn repaint(&self) -> &RepaintNotifier {
        &self.repaint
    }

    pub(super) fn size(&self, default: Vec2, smallest: Vec2) -> Vec2 {
        self.geometry
            .lock()
            .size
            .map_or(default, Vec2::from)
            .clamp(smallest, Vec2::splat(LARGEST_POINTS))
    }

    pub(super) fn zoom(&self) -> f32 {
        self.geometry.lock().zoom.map_or(1.0, |zoom| zoom.clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]))
    }

    pub(super) fn remember(&self, size: Vec2, zoom: f32) {
        *self.geometry.lock() = Geometry { size: Some(size.round().into()), zoom: Some(zoom) };
    }
}

#[expect(unsafe_code, reason = "the framework's trait is unsafe")]
// SAFETY: it hands out no pointers.
unsafe impl Params for Window {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        Vec::new()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        let stored = serde_json::to_string(&*self.geometry.lock());
        stored.into_iter().map(|stored| (FIELD.into(), stored)).collect()
    }

    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        if let Some(Ok(geometry)) = fields.get(FIELD).map(|stored| serde_json::from_str(stored)) {
            *self.geometry.lock() = geometry;
        }
    }
}
