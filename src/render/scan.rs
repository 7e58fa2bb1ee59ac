//! Scans: batched depth queries, like a lidar's. They cast for many cameras and draw no picture.

use glam::UVec2;

use super::plan::{RayBasis, is_in_storey};
use super::setup::view::{half_tangent, range_q16, ray_basis};
use crate::limits::{FRAME_WIDTH, SCAN_CAMERAS, SCAN_RAYS};
use crate::math::{FAR_Q16, from_q16};
use crate::world::grid::Grid;
use crate::world::{Camera, Scene};

/// This bit is set in the depth of a ray that hit nothing.
pub(crate) const MISSED: u32 = 1 << 31;

/// A scan that is empty or past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a scan has 1 to {SCAN_CAMERAS} cameras of 1 to {FRAME_WIDTH} columns, \
     and at most {SCAN_RAYS} rays in all"
)]
#[non_exhaustive]
pub struct ScanError;

/// A batched depth query: the rays of many cameras, ready for any backend to cast.
///
/// The rays are level, at the height of each camera's eye. They are those of a frame with as many
/// columns, so a camera's depths are that frame's.
///
/// ```
/// use gridcast::formats::{Memory, load};
/// use gridcast::render::{Depths, Scan, reference};
/// use gridcast::world::{Camera, Scene};
///
/// let files = Memory::default().with("hall.txt", "#####\n#....\n#####");
/// let scene = Scene::new(load(&files, "hall.txt".as_ref(), &Default::default())?.level)?;
/// let cameras = [Camera::new(3.5, 1.5, 180.0), Camera::new(3.5, 1.5, 0.0)];
/// let mut depths = Depths::default();
/// reference::scan(&Scan::new(&scene, &cameras, 1, 90.0)?, &mut depths);
/// assert!(depths.of(0).eq([Some(2.5)]) && depths.of(1).eq([None]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("lidar", "depth query", "raycast batch"))]
#[derive(Clone, Debug)]
pub struct Scan<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) cameras: Vec<RayBasis>,
    /// The rays of each camera.
    pub(crate) columns: u32,
    pub(crate) range_q16: u32,
    /// Whether the level or any eye leaves the one storey from 0 to 1.
    pub(crate) has_heights: bool,
}

impl<'a> Scan<'a> {
    /// Gives each camera `columns` rays, across a field of view of 10 to 150 degrees.
    pub fn new(
        scene: &'a Scene,
        cameras: &[Camera],
        columns: u32,
        fov_deg: f64,
    ) -> Result<Self, ScanError> {
        if !(1..=SCAN_CAMERAS).contains(&cameras.len())
            || !(1..=FRAME_WIDTH).contains(&columns)
            || cameras.len() > SCAN_RAYS / columns as usize
        {
            return Err(ScanError);
        }
        let grid = &scene.grid;
        let half_fov = half_tangent(fov_deg);
        let cameras = cameras.iter().map(|camera| ray_basis(camera, grid.size, half_fov, columns));
        let cameras: Vec<RayBasis> = cameras.collect();
        let has_heights = grid.has_heights || !cameras.iter().all(|it| is_in_storey(it.eye_z_q16));
        Ok(Self { grid, cameras, columns, range_q16: FAR_Q16, has_heights })
    }

    /// Ends the rays at a depth, in cells.
    #[must_use]
    pub fn within(mut self, view_distance: f64) -> Self {
        self.range_q16 = range_q16(view_distance);
        self
    }

    /// The number of columns, and of cameras.
    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.columns, self.cameras.len() as u32)
    }
}

/// What a [`Scan`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Depths {
    columns: usize,
    pub(crate) words: Vec<u32>,
}

impl Depths {
    /// For each column of a camera, from left to right, the cells along its direction of view to
    /// the first thing that cannot be seen through. `None` where there is no such thing.
    ///
    /// # Panics
    /// If the scan had no such camera.
    pub fn of(&self, camera: usize) -> impl ExactSizeIterator<Item = Option<f64>> {
        let words = &self.words[camera * self.columns..][..self.columns];
        words.iter().map(|&word| (word & MISSED == 0).then(|| from_q16(word)))
    }

    /// Takes a number of columns and cameras, and hands out its words with whatever they held.
    pub(crate) fn resize(&mut self, size: UVec2) -> &mut [u32] {
        self.columns = size.x as usize;
        self.words.resize(size.element_product() as usize, 0);
        &mut self.words
    }
}
