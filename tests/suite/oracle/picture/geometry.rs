//! Rays and axis-aligned boxes in 3D, and their intersection by the slab method.
//!
//! Lengths are in cells. The x axis runs east, y runs south and z runs up.

use gridcast::glam::DVec3;

/// The index of the vertical axis.
pub const Z: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Ray3 {
    pub origin: DVec3,
    /// The step for one cell of depth along the direction of view. It is not a unit vector.
    pub direction: DVec3,
}

impl Ray3 {
    pub fn point_at(&self, depth: f64) -> DVec3 {
        self.origin + self.direction * depth
    }

    /// Returns the depth at which the ray has the coordinate `value` on `axis`, if it ever does.
    pub fn depth_to_plane(&self, axis: usize, value: f64) -> Option<f64> {
        let depth = (value - self.origin[axis]) / self.direction[axis];
        (depth.is_finite() && depth >= 0.0).then_some(depth)
    }
}

/// One of the six sides of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    West,
    East,
    North,
    South,
    Bottom,
    Top,
}

impl Side {
    /// For each axis, the side at the low end and the side at the high end.
    const BY_AXIS: [[Self; 2]; 3] =
        [[Self::West, Self::East], [Self::North, Self::South], [Self::Bottom, Self::Top]];

    /// Returns the axis that the side is perpendicular to.
    pub fn axis(self) -> usize {
        self as usize / 2
    }
}

/// An axis-aligned box, which may have no thickness on one axis.
///
/// It holds `min` and not `max`, since a point on a grid line belongs to the cell east or south
/// of that line.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    /// Returns the depth at which a ray enters the box, and the side that it enters through.
    /// A ray that starts inside the box does not enter it.
    ///
    /// The box is the intersection of three slabs, one for each axis. The ray is inside it from
    /// its last entry into a slab until its first exit from one.
    pub fn intersect(&self, ray: &Ray3) -> Option<(f64, Side)> {
        let to_min = (self.min - ray.origin).to_array();
        let to_max = (self.max - ray.origin).to_array();
        let direction = ray.direction.to_array();
        let mut entry_depth = 0.0;
        let mut entry_side = None;
        let mut exit_depth = f64::INFINITY;
        for axis in 0..3 {
            let speed = direction[axis];
            let starts_below = to_min[axis] > 0.0;
            let starts_above = to_max[axis] <= 0.0;
            if (starts_below && speed <= 0.0) || (starts_above && speed >= 0.0) {
                return None;
            }
            if speed == 0.0 {
                continue;
            }
            let min_depth = to_min[axis] / speed;
            let max_depth = to_max[axis] / speed;
            exit_depth = exit_depth.min(min_depth.max(max_depth));
            let slab_entry_depth = min_depth.min(max_depth);
            if (starts_below || starts_above) && slab_entry_depth >= entry_depth {
                entry_depth = slab_entry_depth;
                entry_side = Some(Side::BY_AXIS[axis][usize::from(starts_above)]);
            }
        }
        let side = entry_side?;
        (entry_depth <= exit_depth).then_some((entry_depth, side))
    }

    pub fn holds(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Returns whether a point lies in the box or on its surface.
    pub fn touches(&self, point: DVec3) -> bool {
        point.clamp(self.min, self.max) == point
    }

    /// Returns the coordinate of a side on that side's axis.
    pub fn plane_of(&self, side: Side) -> f64 {
        match side {
            Side::West | Side::North | Side::Bottom => self.min[side.axis()],
            Side::East | Side::South | Side::Top => self.max[side.axis()],
        }
    }

    /// Returns the greatest value of `(point - origin).dot(direction)` over the box.
    pub fn extent_along(&self, origin: DVec3, direction: DVec3) -> f64 {
        let farthest_corner = DVec3::select(direction.cmpgt(DVec3::ZERO), self.max, self.min);
        (farthest_corner - origin).dot(direction)
    }
}
