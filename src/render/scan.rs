//! Casting for many cameras at once, with depths in place of pictures.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::plan::View;
use super::setup::view::{aim, half_tangent, range_q16};
use crate::limits::{FRAME_WIDTH, SCAN_CAMERAS, SCAN_RAYS};
use crate::math::{FAR_Q16, from_q16};
use crate::world::grid::Grid;
use crate::world::{Camera, Scene};

/// Set in the depth of a ray that hit nothing.
pub(crate) const MISSED: u32 = 1 << 31;

/// A camera in fixed point. Its fields are those of a frame's `View`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Eye {
    pub origin_q16: IVec2,
    pub forward_q28: IVec2,
    pub half_step_q28: IVec2,
}

/// A scan that is empty or past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a scan has 1 to {SCAN_CAMERAS} cameras of 1 to {FRAME_WIDTH} columns, \
     and at most {SCAN_RAYS} rays in all"
)]
#[non_exhaustive]
pub struct ScanError;

/// The rays of many cameras, ready for any backend to cast. Each camera's are those of a frame
/// with as many columns, so its depths are that frame's.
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
#[derive(Clone, Debug)]
pub struct Scan<'a> {
    pub(crate) grid: &'a Grid,
    /// Only the map's size, the range, and `frame_size`, which counts columns and cameras.
    pub(crate) view: View,
    pub(crate) eyes: Vec<Eye>,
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
        let (map_size, half_fov) = (scene.grid.size, half_tangent(fov_deg));
        let frame_size = UVec2::new(columns, cameras.len() as u32);
        Ok(Self {
            grid: &scene.grid,
            view: View { map_size, frame_size, range_q16: FAR_Q16, ..View::default() },
            eyes: cameras.iter().map(|camera| aim(camera, map_size, half_fov, columns)).collect(),
        })
    }

    /// Ends the rays at a depth, in cells.
    #[must_use]
    pub fn within(mut self, view_distance: f64) -> Self {
        self.view.range_q16 = range_q16(view_distance);
        self
    }

    pub(crate) fn columns(&self) -> usize {
        self.view.frame_size.x as usize
    }

    /// Columns and cameras.
    pub(crate) fn size(&self) -> UVec2 {
        self.view.frame_size
    }
}

/// What a [`Scan`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Depths {
    columns: usize,
    words: Vec<u32>,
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
