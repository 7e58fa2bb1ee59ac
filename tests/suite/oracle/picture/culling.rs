//! Frustum culling for each square tile of the frame, so that a ray is tried on few objects.
//!
//! The culling is conservative: it may keep an object that no ray of a tile hits, and it never
//! drops one that some ray does hit. It changes how long tracing takes, and nothing else.

use std::cell::OnceCell;

use gridcast::glam::{DVec2, IVec2};
use gridcast::render::Size;

use super::geometry::Aabb;
use crate::oracle::lens::Lens;

/// Smaller tiles spend more time on culling than they save on rays.
const TILE_PX: f64 = 16.0;
/// Each tile's frustum is this much too wide, which is far more than `f64` can round by.
const PADDING_PX: f64 = 0.01;
/// Likewise, each object counts as this much nearer than it is.
const PADDING_CELLS: f64 = 1e-6;

/// An object that a ray may hit.
#[derive(Clone, Copy)]
pub struct Candidate<T> {
    pub object: T,
    /// No point of the object has less depth than this.
    pub min_depth: f64,
    bounds: Aabb,
}

pub struct TileCuller<T> {
    lens: Lens,
    /// Every object, by rising `min_depth`.
    all: Vec<Candidate<T>>,
    /// The number of tiles across and down. A ring of tiles around the frame is included.
    grid_size: IVec2,
    /// The candidates of each tile, which are found when its first ray asks for them.
    tiles: Vec<OnceCell<Vec<Candidate<T>>>>,
}

impl<T: Copy> TileCuller<T> {
    pub fn new(lens: Lens, size: Size, objects: impl Iterator<Item = (T, Aabb)>) -> Self {
        let backward = -lens.forward.extend(0.0);
        let mut all: Vec<Candidate<T>> = objects
            .map(|(object, bounds)| {
                let min_depth = -bounds.extent_along(lens.eye(), backward) - PADDING_CELLS;
                Candidate { object, min_depth, bounds }
            })
            .collect();
        all.sort_by(|a, b| a.min_depth.total_cmp(&b.min_depth));
        let size_px = DVec2::new(size.width().into(), size.height().into());
        let grid_size = (size_px / TILE_PX).ceil().as_ivec2() + 2;
        let tiles = vec![OnceCell::new(); grid_size.element_product() as usize];
        Self { lens, all, grid_size, tiles }
    }

    /// Returns the objects that the ray through a point may hit, by rising `min_depth`.
    pub fn candidates(&self, at_px: DVec2) -> &[Candidate<T>] {
        let corner_px = (at_px / TILE_PX).floor() * TILE_PX;
        let tile = (corner_px / TILE_PX).as_ivec2() + 1;
        if tile.min_element() < 0 || tile.cmpge(self.grid_size).any() {
            return &self.all;
        }
        self.tiles[(tile.y * self.grid_size.x + tile.x) as usize]
            .get_or_init(|| self.cull(corner_px - PADDING_PX, corner_px + TILE_PX + PADDING_PX))
    }

    /// Drops each object that lies wholly outside one of the four planes of a rectangle's frustum.
    fn cull(&self, min_px: DVec2, max_px: DVec2) -> Vec<Candidate<T>> {
        let corners_px = [min_px, min_px.with_x(max_px.x), max_px, min_px.with_y(max_px.y)];
        let edges = corners_px.map(|corner_px| self.lens.ray(corner_px).direction);
        let inward_normals = [0, 1, 2, 3].map(|index| {
            let normal = edges[index].cross(edges[(index + 1) % 4]);
            normal * normal.dot(edges[(index + 2) % 4]).signum()
        });
        let eye = self.lens.eye();
        let may_be_inside = |candidate: &&Candidate<T>| {
            inward_normals.iter().all(|&normal| candidate.bounds.extent_along(eye, normal) >= 0.0)
        };
        self.all.iter().filter(may_be_inside).copied().collect()
    }
}
