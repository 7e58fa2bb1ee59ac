//! Scans: batched depth queries, like a lidar's. They cast for many cameras and draw no picture.

use glam::{IVec2, UVec2};

use super::plan::{RayBasis, is_in_storey};
use super::setup::view::{half_tangent, range_q16, ray_basis, to_q28};
use crate::limits::{FRAME_WIDTH, SCAN_CAMERAS, SCAN_RAYS};
use crate::math::{FAR_Q16, from_q16, heading};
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
/// The rays are level, at the height of each camera's eye. They are either those of a frame with as
/// many columns, so that a camera's depths are that frame's, or they go [all around](Self::around).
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
    /// The unit vector of each ray's turn from the direction of view, or none for a frame's rays. The
    /// last is repeated until they fill the widest register.
    pub(crate) turns_q28: Vec<IVec2>,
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
        Ok(Self { grid, cameras, columns, turns_q28: Vec::new(), range_q16: FAR_Q16, has_heights })
    }

    /// Gives each camera `rays` rays at even angles around the full circle, as a lidar has. The first
    /// looks ahead, and the others follow to the right. Their depths are measured along each ray.
    pub fn around(scene: &'a Scene, cameras: &[Camera], rays: u32) -> Result<Self, ScanError> {
        let scan = Self::new(scene, cameras, rays, 90.0)?;
        let turn =
            |ray: u32| to_q28(heading(360.0 * f64::from(ray.min(rays - 1)) / f64::from(rays)));
        Ok(Self { turns_q28: (0..rays.next_multiple_of(16)).map(turn).collect(), ..scan })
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
    /// For each column of a camera, from left to right, the depth in cells of the first thing that
    /// cannot be seen through. `None` where there is no such thing.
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
