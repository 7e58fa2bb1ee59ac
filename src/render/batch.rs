//! Batches: the pictures of many cameras in many scenes, drawn in one call.

use super::gpu::GpuError;
use super::setup::{BatchPlan, BatchSetup};
use super::{Backend, Layout, Lighting, Planes, Settings, reference};
use crate::world::{Camera, Scene};

/// Why a batch was not drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The settings ask for the map or for traced light.
    #[error("a batch shows only the cameras' own views, in baked light")]
    Settings,
    /// A camera names a scene that was not given.
    #[error("camera {camera} is in scene {scene}, but the number of scenes is {scenes}")]
    #[non_exhaustive]
    NoScene {
        /// The camera's index.
        camera: usize,
        /// The index that it names.
        scene: usize,
        /// The number of scenes.
        scenes: usize,
    },
    /// A plane is longer or shorter than the pictures.
    #[error("the plane of {plane} has {length} items, and the pictures take {needed}")]
    #[non_exhaustive]
    PlaneLength {
        /// What the plane is for.
        plane: &'static str,
        /// Its length.
        length: usize,
        /// The length that it should have.
        needed: u64,
    },
    /// The GPU failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Draws many cameras in many scenes at once, as colours, depths and ids.
///
/// Each picture has the bytes of a frame with the same settings, on any backend. Keep one batch from
/// call to call: it keeps the baked light of the last call's scenes, and redoes only what has changed.
/// Scenes with equal textures share one copy of them.
///
/// ```
/// use gridcast::formats::{Memory, load};
/// use gridcast::render::{Backend, Batch, PixelId, Planes, Settings, Side, Size, cpu};
/// use gridcast::world::{Camera, Face, Scene};
///
/// let files = Memory::default().with("hall.txt", "#####\n#...#\n#####");
/// let scene = Scene::new(load(&files, "hall.txt".as_ref(), &Default::default())?.level)?;
/// let cameras = [(0, Camera::new(1.5, 1.5, 0.0)), (0, Camera::new(1.5, 1.5, 180.0))];
///
/// let mut backend = Backend::Cpu(cpu::Renderer::new(None)?);
/// let mut batch = Batch::new(Settings::new(Size::new(1, 1)?))?;
/// let (mut depth, mut ids) = ([0.0; 2], [0; 2]);
/// let planes = Planes::default().with_depth(&mut depth).with_ids(&mut ids);
/// pollster::block_on(batch.draw(&mut backend, &[&scene], &cameras, planes))?;
///
/// assert_eq!(depth, [2.5, 0.5]);
/// assert_eq!(PixelId::decode(ids[0]), Some(PixelId::Cell([4, 1].into(), Side::Wall(Face::West))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(alias("batch renderer", "multi-view"))]
pub struct Batch {
    settings: Settings,
    setup: BatchSetup,
}

impl Batch {
    /// Creates a batch whose pictures all have these settings.
    pub fn new(settings: Settings) -> Result<Self, BatchError> {
        if (settings.layout, settings.lighting) != (Layout::Scene, Lighting::Baked) {
            return Err(BatchError::Settings);
        }
        Ok(Self { settings, setup: BatchSetup::default() })
    }

    /// The settings of its pictures.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Draws a picture for each camera, which comes with the index of its scene. Only a GPU has to
    /// be awaited.
    pub async fn draw(
        &mut self,
        backend: &mut Backend,
        scenes: &[&Scene],
        cameras: &[(usize, Camera)],
        planes: Planes<'_>,
    ) -> Result<(), BatchError> {
        self.check_planes(cameras.len(), &planes)?;
        match backend {
            // Baking shares out its work, which must stay on this renderer's threads.
            Backend::Cpu(renderer) if scenes.iter().any(|it| it.level().has_lightmap()) => {
                let draw = || self.plan(scenes, cameras).map(|it| renderer.draw_batch(&it, planes));
                renderer.pool.install(draw)?;
            }
            Backend::Cpu(renderer) => renderer.draw_batch(&self.plan(scenes, cameras)?, planes),
            Backend::Gpu(gpu) => gpu.draw_batch(&self.plan(scenes, cameras)?, planes).await?,
            Backend::Reference => reference::draw_batch(&self.plan(scenes, cameras)?, planes),
        }
        Ok(())
    }

    /// Brings the tables of the scenes up to date.
    pub(crate) fn plan<'a>(
        &'a mut self,
        scenes: &[&'a Scene],
        cameras: &'a [(usize, Camera)],
    ) -> Result<BatchPlan<'a>, BatchError> {
        match cameras.iter().position(|&(scene, _)| scene >= scenes.len()) {
            Some(camera) => {
                Err(BatchError::NoScene { camera, scene: cameras[camera].0, scenes: scenes.len() })
            }
            None => Ok(self.setup.plan(scenes, cameras, &self.settings)),
        }
    }

    fn check_planes(&self, pictures: usize, planes: &Planes) -> Result<(), BatchError> {
        let pixels = pictures as u64 * self.settings.size.pixels() as u64;
        for (plane, length, needed) in [
            ("colours", planes.rgb.as_ref().map(|it| it.len()), 3 * pixels),
            ("depths", planes.depth.as_ref().map(|it| it.len()), pixels),
            ("ids", planes.ids.as_ref().map(|it| it.len()), pixels),
        ] {
            if let Some(length) = length.filter(|&length| length as u64 != needed) {
                return Err(BatchError::PlaneLength { plane, length, needed });
            }
        }
        Ok(())
    }
}
