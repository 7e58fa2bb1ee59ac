//! Frame preparation: the host's share of a frame, done once for whichever backend draws it.
//!
//! Setup turns a camera into fixed point, and culls, projects, sorts and bins the sprites. It uses
//! `f64`, with `libm`'s trigonometry so that every platform rounds alike, and hands on only
//! integers. What it derives is cached by how long that lasts:
//!
//! | For | Holds | Made again when |
//! |---|---|---|
//! | an atlas | texels with their mipmaps | textures are added, and then only theirs |
//! | a level | its features, and its table of mips | an animation advances, and then only its mips |
//! | a level | its lightmap | a light or a mover changes, and then only what that affects |
//! | a view | the sky's columns; billboards, their bins, and the tables of traced light | the lens changes; every frame |

mod batch;
mod billboards;
mod bins;
mod contact;
mod cores;
mod level;
mod lightmap;
mod mips;
mod sky;
mod textures;
mod tracing;
pub(super) mod view;
mod visibility;

pub(crate) use batch::{BatchPlan, BatchSetup};
pub(crate) use billboards::MAX_BILLBOARDS;
use billboards::{Billboards, Projector};
use bins::Bins;
pub(crate) use bins::MAX_BIN_WORDS;
pub(crate) use cores::for_each_in_parallel;
use level::LevelTables;
use sky::SkyColumns;
use textures::PackedAtlas;
use tracing::TracingSetup;

use super::plan::{LODS, Plan, is_in_storey};
use super::tracing::TracingTables;
use super::{Picture, Settings, Shading};
use crate::world::cache::{Cache, Identity};
use crate::world::{Atlas, Camera, Scene, TextureId};

/// Prepares frames: it turns a view of a scene into a [`Plan`].
///
/// Keep one from frame to frame, since it redoes only what has changed. It remembers the last
/// eight scenes that it was shown, until they are dropped.
#[doc(alias("frame preparation", "extract", "prepare"))]
#[derive(Debug, Default)]
pub struct Setup {
    /// Levels that share an atlas share its packing, if they stretch the same textures.
    atlases: Cache<PackedAtlas, Vec<TextureId>>,
    levels: Cache<LevelTables>,
    views: Cache<ViewTables>,
}

/// What setup makes anew for each view.
#[derive(Debug, Default)]
pub(crate) struct ViewTables {
    identity: Identity,
    sky: SkyColumns,
    billboards: Billboards,
    bins: Bins,
    tracing: TracingTables,
}

/// The quads over a frame. Later ones lie over earlier ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlay<'a> {
    pub pictures: &'a [Picture],
    /// The atlas of their textures, if that is not the level's.
    pub atlas: Option<&'a Atlas>,
}

impl Setup {
    /// Plans a frame. Later pictures of `overlay` lie over earlier ones, and one that fails
    /// [`Picture::check`] may be left out.
    pub fn plan<'a>(
        &'a mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &Settings,
        overlay: &[Picture],
    ) -> Plan<'a> {
        self.plan_with(scene, camera, settings, Overlay { pictures: overlay, atlas: None })
    }

    pub(crate) fn plan_with<'a>(
        &'a mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &Settings,
        overlay: Overlay,
    ) -> Plan<'a> {
        let atlas = &scene.level().atlas;
        let level = self.levels.entry(&scene.grid.identity, &(), LevelTables::default);
        level.update(scene);
        let textures = self.atlases.entry(&atlas.identity, &level.stretched, PackedAtlas::default);
        cores::do_both(
            level.lightmap.is_unbaked(scene),
            || textures.update(atlas, &level.stretched, overlay.atlas),
            || level.lightmap.update(scene),
        );
        level.update_mips(scene, textures);
        let tables = self.views.entry(&scene.grid.identity, &(), ViewTables::default);
        tables.plan(Prepared { scene, level, textures }, camera, settings, overlay)
    }
}

/// A scene with its tables, which are up to date.
#[derive(Clone, Copy, Debug)]
struct Prepared<'a> {
    scene: &'a Scene,
    level: &'a LevelTables,
    textures: &'a PackedAtlas,
}

impl ViewTables {
    fn plan<'a>(
        &'a mut self,
        Prepared { scene, level, textures }: Prepared<'a>,
        camera: &Camera,
        settings: &Settings,
        overlay: Overlay,
    ) -> Plan<'a> {
        let atlas = &scene.level().atlas;
        let (mut view, map) = view::project(scene, level, camera, settings);
        let has_overlay = !overlay.pictures.is_empty();
        let mut features = level.features.of_frame(
            settings.shading,
            settings.filter,
            settings.lighting,
            has_overlay,
        );
        if !is_in_storey(view.eye_z_q16) {
            features = features.with_heights();
        }
        if let Some(sky) = scene.level().atmosphere.sky
            && settings.shading != Shading::Depth
        {
            view.sky_mip = sky.0 * LODS + self.sky.update(&view, features, &atlas[sky]);
            view.sky_horizon_q16 = atlas[sky].traits.horizon_q16;
        }
        if features.layers {
            let projector = Projector {
                scene,
                view: &view,
                features,
                textures,
                lightmap: &level.lightmap,
                frame_px: settings.size.0,
                scene_width: map.map_or(settings.size.width(), |map| map.left_px),
            };
            self.billboards.update(&projector, overlay);
            self.bins.update(&mut view, settings.size.0, &self.billboards.sorted);
        }
        if features.traced {
            let lightmap = &level.lightmap;
            let setup = TracingSetup { scene, view: &view, features, textures, lightmap };
            view.tracing = setup.update(&mut self.tracing);
        }

        Plan {
            size: settings.size,
            features,
            level_features: level.features,
            lighting: settings.lighting,
            textures_identity: &textures.identity,
            texels: &textures.texels,
            grid: &scene.grid,
            lightmap: &level.lightmap.luxels,
            indirect_lightmap: &level.lightmap.indirect_luxels,
            mips: &level.mips,
            view_identity: &self.identity,
            view,
            map,
            sky_columns: &self.sky.columns,
            billboards: &self.billboards.sorted,
            bins: &self.bins.words,
            fullest_bin: if features.layers { self.bins.fullest } else { 0 },
            tracing: &self.tracing,
        }
    }
}

#[cfg(test)]
mod tests;
