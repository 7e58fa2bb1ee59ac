//! The canvas that holds the HUD's layer. The browser magnifies it and lays it over the frame, so
//! it costs either backend nothing.

use std::sync::Arc;

use super::browser::{hide_hud, show_hud};
use crate::render::HudLayer;

#[derive(Default)]
pub struct HudCanvas {
    shown: Option<Arc<HudLayer>>,
}

impl HudCanvas {
    /// Shows a layer or none, unless that is shown already.
    pub fn show(&mut self, layer: Option<Arc<HudLayer>>) {
        if self.shown.as_ref().map(Arc::as_ptr) == layer.as_ref().map(Arc::as_ptr) {
            return;
        }
        match &layer {
            Some(layer) => {
                let size = layer.size();
                let extent = (size * layer.zoom()).as_dvec2() / layer.window_size().0.as_dvec2();
                show_hud(layer.to_rgba().as_flattened(), size.x, size.y, extent.x, extent.y);
            }
            None => hide_hud(),
        }
        self.shown = layer;
    }
}
