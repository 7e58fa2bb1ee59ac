//! The render scale: the size that the scene is drawn at, and the HUD that stays sharp over it.

use std::sync::Arc;

use super::App;
use super::governor::{FrameTime, Governor};
use super::panel::Panel;
use super::preferences::{BackendKind, RenderScale};
use crate::render::{Filter, HudLayer, Lighting, Size};

#[derive(Default)]
pub struct Scaling {
    governor: Governor,
    /// What the governor's history was gathered under.
    load: Option<Load>,
    /// The size of the window, while the scene is drawn smaller than that.
    hud_size: Option<Size>,
    /// The last layer, and the panels that it shows.
    drawn: Option<(Vec<Panel>, Arc<HudLayer>)>,
}

/// The player's choices that decide what a frame costs.
#[derive(PartialEq)]
struct Load {
    window_px: [u32; 2],
    filter: Filter,
    lighting: Lighting,
    backend: BackendKind,
}

impl Scaling {
    /// The size that the HUD is shown at, if it is left out of the frame.
    pub fn hud_size(&self) -> Option<Size> {
        self.hud_size
    }
}

impl App {
    /// Whether the front end should measure its frames for [`Self::note_frame`].
    pub fn has_auto_scale(&self) -> bool {
        self.preferences.render_scale == RenderScale::Auto
    }

    /// Takes the times of a frame that was shown, which decide the automatic scale.
    pub fn note_frame(&mut self, time: FrameTime) {
        if self.has_auto_scale() {
            self.scaling.governor.note_frame(time);
        }
    }

    /// Sizes the next frame for a window. The render scale is multiplied by `base_scale`.
    pub fn fit_window(&mut self, window_px: [u32; 2], base_scale: f64) {
        let Self { preferences, scaling, .. } = self;
        let load = Some(Load {
            window_px,
            filter: preferences.filter,
            lighting: preferences.lighting,
            backend: preferences.backend,
        });
        if scaling.load != load {
            scaling.load = load;
            scaling.governor.forget_history();
        }
        let render_scale = match preferences.render_scale {
            RenderScale::Auto => scaling.governor.scale(),
            RenderScale::Fixed(scale) => scale,
        };
        let scale = base_scale * render_scale;
        let [width, height] = window_px;
        self.settings.size = Size::fitting(f64::from(width) * scale, f64::from(height) * scale);
        scaling.hud_size = Size::new(width, height).ok().filter(|_| scale < 1.0);
    }

    /// Makes the next frame a whole picture with its HUD in it, as a screenshot needs. The automatic
    /// scale does not apply, since one frame need not hold any rate.
    pub fn fit_screenshot(&mut self) {
        if let Some(size) = self.scaling.hud_size.take().filter(|_| self.has_auto_scale()) {
            self.settings.size = size;
        }
    }

    /// Returns the HUD, if [`Self::plan`] leaves it out because the frame is smaller than the
    /// window. It is the same layer for as long as its text stays the same.
    pub fn hud_layer(&mut self) -> Option<Arc<HudLayer>> {
        let size = self.scaling.hud_size?;
        let panels = self.shown_panels();
        let kept = self.scaling.drawn.take();
        let kept = kept.filter(|(shown, layer)| *shown == panels && layer.window_size() == size);
        let (_, layer) = self.scaling.drawn.insert(kept.unwrap_or_else(|| {
            let layer = self.art.font.layer(&panels, size, &self.art.atlas);
            (panels, Arc::new(layer))
        }));
        Some(Arc::clone(layer))
    }
}
