//! Where a ray ends, by trying it on every wall face in exact integers. There is no grid walk.
//!
//! This file uses only `std`, so that a benchmark can include it.

const CELL_Q16: i128 = 1 << 16;
const UNIT_Q28: f64 = (1u32 << 28) as f64;

/// A ray as the casters hold it. Its direction advances one cell of depth.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin_q16: [i64; 2],
    pub direction_q28: [i64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub cell: [i32; 2],
    /// West, east, north or south, from 0.
    pub face: usize,
    pub depth_cells: f64,
    /// From 0 to 1, left to right for someone who faces the wall.
    pub u: f64,
}

/// A ray meets a face after `gap_q16 / speed_q28`.
#[derive(Clone, Copy)]
struct Crossing {
    gap_q16: i128,
    speed_q28: i128,
    axis: usize,
    hit: Hit,
}

impl Ray {
    /// The ray through the centre of a column, from a camera rounded to fixed point.
    pub fn of_column(
        position_cells: [f64; 2],
        angle_deg: f64,
        fov_deg: f64,
        column: u32,
        columns: u32,
    ) -> Self {
        let (sin, cos) = angle_deg.rem_euclid(360.0).to_radians().sin_cos();
        let half_fov = (fov_deg.to_radians() / 2.0).tan();
        let half_steps = 2 * i64::from(column) + 1 - i64::from(columns);
        let to_q28 = |value: f64| (value * UNIT_Q28).round() as i64;
        Self {
            origin_q16: position_cells.map(|cells| (cells * CELL_Q16 as f64).round() as i64),
            direction_q28: [(cos, -sin), (sin, cos)].map(|(forward, right)| {
                to_q28(forward) + half_steps * to_q28(right * half_fov / f64::from(columns))
            }),
        }
    }

    /// The first face through which the ray enters one of the `walls`.
    pub fn first_hit(&self, walls: &[[i32; 2]]) -> Option<Hit> {
        let crossings = walls.iter().flat_map(|&cell| [0, 1].map(|axis| self.enters(cell, axis)));
        let first = crossings.flatten().min_by(|a, b| {
            // At an exact corner, y steps first.
            (a.gap_q16 * b.speed_q28).cmp(&(b.gap_q16 * a.speed_q28)).then(b.axis.cmp(&a.axis))
        });
        first.map(|crossing| crossing.hit)
    }

    /// Whether the ray enters `cell` through the face that lies across `axis`.
    fn enters(&self, cell: [i32; 2], axis: usize) -> Option<Crossing> {
        let origin_q16 = self.origin_q16.map(i128::from);
        let direction_q28 = self.direction_q28.map(i128::from);
        let speed_q28 = direction_q28[axis].abs();
        let is_backwards = direction_q28[axis] < 0;
        let plane_q16 = (i128::from(cell[axis]) + i128::from(is_backwards)) * CELL_Q16;
        let gap_q16 = (plane_q16 - origin_q16[axis]) * direction_q28[axis].signum();
        // A point on a grid line belongs to the cell east or south of it.
        if gap_q16 < 0 || (gap_q16 == 0 && !is_backwards) {
            return None;
        }

        // The place along the face, as a fraction of `length`.
        let other = 1 - axis;
        let length = CELL_Q16 * speed_q28;
        let along = (origin_q16[other] - i128::from(cell[other]) * CELL_Q16) * speed_q28
            + gap_q16 * direction_q28[other];
        // At a corner, a step in x has its step in y behind it, and a step in y has x still ahead.
        let is_in_lower_cell = match axis {
            0 => direction_q28[other] < 0,
            _ => direction_q28[other] > 0 && gap_q16 > 0,
        };
        if !(0..length).contains(&(along - i128::from(is_in_lower_cell))) {
            return None;
        }

        let part = along as f64 / length as f64;
        // Facing east the right hand is south, and facing north it is east.
        let runs_rightwards = (axis == 0) != is_backwards;
        let hit = Hit {
            cell,
            face: 2 * axis + usize::from(is_backwards),
            depth_cells: gap_q16 as f64 / CELL_Q16 as f64 / (speed_q28 as f64 / UNIT_Q28),
            u: if runs_rightwards { part } else { 1.0 - part },
        };
        Some(Crossing { gap_q16, speed_q28, axis, hit })
    }
}
