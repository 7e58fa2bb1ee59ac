//! The host's share of a frame, and the only stage that uses floating point.

mod billboards;
mod bins;
mod mips;
mod rows;
mod sight;
mod textures;
pub(super) mod view;

use billboards::Billboards;
use bins::Bins;
pub(crate) use bins::MAX_BIN_WORDS;
use rows::{Bearings, Rows};
use textures::Textures;

use super::plan::{Features, MIP_CLASSES, Plan};
use super::{Filter, Picture, Settings, Shading};
use crate::world::grid::{SEE_THROUGH, SKY};
use crate::world::{Camera, Scene};

/// Turns scenes into [`Plan`]s. Keep one from frame to frame: it redoes only what has changed.
#[derive(Debug, Default)]
pub struct Setup {
    /// The scene that `textures` and `has_panes` are for, and the count of its textures.
    prepared: (u64, usize),
    has_panes: bool,
    textures: Textures,
    rows: Rows,
    bearings: Bearings,
    billboards: Billboards,
    bins: Bins,
}

impl Setup {
    /// Plans a frame. Later pictures of `overlay` lie over earlier ones.
    pub fn plan<'a>(
        &'a mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &Settings,
        overlay: &[Picture],
    ) -> Plan<'a> {
        let level = scene.level();
        let wanted = (scene.id(), level.atlas.iter().len());
        if self.prepared != wanted {
            self.prepared = wanted;
            self.has_panes = scene.grid.blocks.iter().any(|block| block.flags & SEE_THROUGH != 0);
            self.textures = Textures::new(level);
        }
        self.textures.animate(&level.atlas, scene.tick);

        let features = self.features(scene, settings, overlay);
        let mut view = view::project(scene, camera, settings);
        if let Some(sky) = level.atmosphere.sky.filter(|_| settings.shading != Shading::Depth) {
            let class = self.bearings.update(&view, features, &level.atlas[sky]);
            view.sky_mip = sky.0 * MIP_CLASSES + class;
        }
        self.rows.update(&view, features, self.textures.largest_flat);
        if features.layers {
            self.billboards.update(scene, &view, features, &self.textures, overlay);
            self.bins.update(&mut view, &self.billboards.table);
        }

        Plan {
            view,
            features,
            grid: &scene.grid,
            lightmap: &scene.lightmap.samples,
            mips: &self.textures.mips,
            texels: &self.textures.texels,
            rows: &self.rows.table,
            bearings: &self.bearings.table,
            billboards: &self.billboards.table,
            bins: &self.bins.table,
            fullest_bin: if features.layers { self.bins.fullest } else { 0 },
        }
    }

    /// Decided by the level and not by what is in view, so that pipelines seldom change.
    fn features(&self, scene: &Scene, settings: &Settings, overlay: &[Picture]) -> Features {
        let level = scene.level();
        let is_textured = settings.shading == Shading::Textured;
        Features {
            layers: self.has_panes || !level.sprites.is_empty() || !overlay.is_empty(),
            flats: scene.common_flats.is_none_or(|flats| flats.contains(&SKY))
                || level.atmosphere.sky.is_some(),
            lights: is_textured
                && (!level.lights.is_empty() || level.atmosphere.ambient != [255; 3]),
            mips: is_textured && settings.filter != Filter::Nearest,
            smooth: settings.filter == Filter::Smooth,
        }
    }
}
