//! Setup for a batch. It keeps the tables of any number of scenes, and none for a camera: a backend
//! plans each picture when it comes to it, in tables that it uses again for the next.

use std::collections::HashMap;
use std::sync::Arc;

use super::cores::for_each_in_parallel;
use super::level::LevelTables;
use super::textures::PackedAtlas;
use super::view::eye_z_q16;
use super::{Overlay, Prepared, ViewTables};
use crate::render::plan::is_in_storey;
use crate::render::{Plan, Settings};
use crate::world::cache::WeakIdentity;
use crate::world::{Atlas, Camera, Scene, TextureId};

#[derive(Debug, Default)]
pub struct BatchSetup {
    /// The tables of each scene of the last batch. One that no camera has yet been in has none.
    scenes: Vec<Option<SceneTables>>,
    /// The different atlases of those scenes.
    pool: Vec<Arc<PooledAtlas>>,
}

#[derive(Debug)]
struct SceneTables {
    level: LevelTables,
    /// The scene's own atlas, as it was when `textures` was chosen for it.
    atlas: WeakIdentity,
    textures: Arc<PooledAtlas>,
}

/// A packed atlas, with what it was packed from.
#[derive(Debug)]
struct PooledAtlas {
    source: Atlas,
    stretched: Vec<TextureId>,
    packed: PackedAtlas,
}

/// A batch whose scenes are ready to be drawn.
#[derive(Debug)]
pub struct BatchPlan<'a> {
    pub settings: &'a Settings,
    scenes: Vec<&'a Scene>,
    cameras: &'a [(usize, Camera)],
    tables: &'a [Option<SceneTables>],
}

impl BatchSetup {
    /// Brings the tables up to date for each scene that has a camera in it.
    pub fn plan<'a>(
        &'a mut self,
        scenes: &[&'a Scene],
        cameras: &'a [(usize, Camera)],
        settings: &'a Settings,
    ) -> BatchPlan<'a> {
        self.follow_order(scenes);
        let mut is_seen = vec![false; scenes.len()];
        for &(scene, _) in cameras {
            is_seen[scene] = true;
        }
        let mut lightmaps = Vec::new();
        for ((slot, &scene), is_seen) in self.scenes.iter_mut().zip(scenes).zip(is_seen) {
            if is_seen {
                let tables = SceneTables::updated(slot.take(), scene, &mut self.pool);
                let tables = slot.insert(tables);
                if scene.level().has_lightmap() {
                    lightmaps.push((&mut tables.level.lightmap, scene));
                }
            }
        }
        for_each_in_parallel(lightmaps, |(lightmap, scene)| lightmap.update(scene));
        self.pool.retain(|atlas| Arc::strong_count(atlas) > 1);
        BatchPlan { settings, scenes: scenes.to_vec(), cameras, tables: &self.scenes }
    }

    /// Moves each scene's tables to its place in `scenes`, and drops those of scenes that have gone.
    fn follow_order(&mut self, scenes: &[&Scene]) {
        let mut displaced = HashMap::new();
        for (index, slot) in self.scenes.iter_mut().enumerate() {
            let own = scenes.get(index).map(|scene| scene.grid.identity.key());
            let tables = slot.take_if(|tables| Some(tables.level.scene.key()) != own);
            displaced.extend(tables.map(|tables| (tables.level.scene.key(), tables)));
        }
        self.scenes.resize_with(scenes.len(), || None);
        for (slot, scene) in self.scenes.iter_mut().zip(scenes).filter(|(slot, _)| slot.is_none()) {
            *slot = displaced.remove(&scene.grid.identity.key());
        }
    }
}

impl SceneTables {
    /// Makes the tables if there are none yet, and brings all but the lightmap up to date.
    fn updated(old: Option<Self>, scene: &Scene, pool: &mut Vec<Arc<PooledAtlas>>) -> Self {
        let atlas = &scene.level().atlas;
        let mut tables = match old {
            Some(tables) if tables.atlas.is(&atlas.identity) => tables,
            old => {
                let mut level = old.map(|tables| tables.level).unwrap_or_default();
                level.update(scene);
                let textures = PooledAtlas::find_or_add(pool, atlas, &level.stretched);
                Self { level, atlas: WeakIdentity::of(&atlas.identity), textures }
            }
        };
        tables.level.update_mips(scene, &tables.textures.packed);
        tables
    }
}

impl PooledAtlas {
    /// Only whole atlases are shared, so each texel keeps the index that it has in a single frame.
    /// Ties between sprites go by that index.
    fn find_or_add(pool: &mut Vec<Arc<Self>>, atlas: &Atlas, stretched: &[TextureId]) -> Arc<Self> {
        let is_same =
            |it: &&Arc<Self>| it.stretched == stretched && it.source.has_textures_of(atlas);
        if let Some(found) = pool.iter().find(is_same) {
            return Arc::clone(found);
        }
        let mut packed = PackedAtlas::default();
        packed.update(atlas, stretched, None);
        let pooled = Self { source: atlas.clone(), stretched: stretched.to_vec(), packed };
        Arc::clone(pool.push_mut(Arc::new(pooled)))
    }
}

impl<'a> BatchPlan<'a> {
    /// The number of pictures.
    pub fn len(&self) -> usize {
        self.cameras.len()
    }

    /// Whether any level or any eye leaves the one storey from 0 to 1.
    pub fn has_heights(&self) -> bool {
        self.cameras.iter().any(|(scene, camera)| {
            self.scenes[*scene].grid.has_heights || !is_in_storey(eye_z_q16(camera))
        })
    }

    /// The start and the bytes of each struct that a picture is planned from, if there is that picture.
    pub fn memory_of_scene(&self, index: usize) -> impl Iterator<Item = (*const u8, usize)> {
        let of = |&(scene, _): &(usize, Camera)| {
            [extent(self.scenes[scene]), extent(&self.tables[scene])]
        };
        self.cameras.get(index).into_iter().flat_map(of)
    }

    /// The same for the tables that those structs point to, as far as every picture reads them.
    pub fn memory_of_tables(&self, index: usize) -> impl Iterator<Item = (*const u8, usize)> {
        self.cameras.get(index).into_iter().flat_map(|&(scene, _)| {
            let Prepared { scene, level, .. } = self.prepared(scene);
            let grid = &scene.grid;
            [
                extent(&grid.occupancy[..]),
                extent(&grid.cells[..]),
                extent(&grid.blocks[..]),
                extent(&level.mips[..]),
                extent(&scene.level().sprites[..]),
            ]
        })
    }

    /// Plans one of the pictures, just as [`Setup`](super::Setup) plans a frame.
    pub fn plan<'b>(&self, index: usize, view: &'b mut ViewTables) -> Plan<'b>
    where
        'a: 'b,
    {
        let (scene, camera) = &self.cameras[index];
        view.plan(
            self.prepared(*scene),
            camera,
            self.settings,
            Overlay { pictures: &[], atlas: None },
        )
    }

    fn prepared(&self, scene: usize) -> Prepared<'a> {
        let tables = self.tables[scene].as_ref().expect("each camera's scene has been prepared");
        Prepared {
            scene: self.scenes[scene],
            level: &tables.level,
            textures: &tables.textures.packed,
        }
    }
}

fn extent<T: ?Sized>(value: &T) -> (*const u8, usize) {
    (std::ptr::from_ref(value).cast(), size_of_val(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::plain_level;
    use crate::world::{Light, Texel, Texture};

    fn plan(setup: &mut BatchSetup, scenes: &[&Scene]) -> Vec<crate::world::tracked::Version> {
        let cameras = Vec::from_iter((0..scenes.len()).map(|it| (it, Camera::new(1.0, 1.0, 0.0))));
        let settings = Settings::new("4x4".parse().unwrap());
        let batch = setup.plan(scenes, &cameras, &settings);
        let mut view = ViewTables::default();
        (0..batch.len()).map(|index| batch.plan(index, &mut view).lightmap.version()).collect()
    }

    #[test]
    fn equal_atlases_are_packed_once_and_dropped_with_their_last_scene() {
        let [first, second, mut third] = [(); 3].map(|()| Scene::new(plain_level()).unwrap());
        let mut setup = BatchSetup::default();
        plan(&mut setup, &[&first, &second, &third]);
        assert_eq!(setup.pool.len(), 1);
        third.add_texture(Texture::plain(Texel::opaque([1, 2, 3]))).unwrap();
        plan(&mut setup, &[&first, &second, &third]);
        assert_eq!(setup.pool.len(), 2);
        plan(&mut setup, &[&third]);
        assert_eq!(setup.pool.len(), 1);
    }

    #[test]
    fn a_scene_keeps_its_baked_light_when_the_order_changes() {
        let mut level = plain_level();
        level.lights.push(Light::new(2.5, 2.5, [255; 3]));
        let [first, second] = [(); 2].map(|()| Scene::new(level.clone()).unwrap());
        let mut setup = BatchSetup::default();
        let before = plan(&mut setup, &[&first, &second]);
        assert_eq!(plan(&mut setup, &[&second, &first]), [before[1], before[0]]);
    }
}
