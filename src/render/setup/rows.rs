//! Tables by row and by column. Neither changes as the camera walks or turns.

use std::f64::consts::TAU;

use glam::IVec2;

use crate::math::{FAR_Q16, ONE_Q16, from_q16, mul_div, to_q16};
use crate::render::Shading;
use crate::render::plan::{Bearing, Features, Row, View};
use crate::render::reference::fog::fog_at;
use crate::render::reference::sample::class_of;
use crate::world::Texture;
use crate::world::table::Table;

/// The floor and the ceiling, row by row.
#[derive(Debug, Default)]
pub struct Rows {
    pub table: Table<Row>,
    made_for: Option<(View, Features, u32)>,
}

impl Rows {
    /// `largest_flat` is the most texels along a side of any floor or ceiling.
    pub fn update(&mut self, view: &View, features: Features, largest_flat: u32) {
        let lens = View {
            origin_q16: IVec2::ZERO,
            forward_q28: IVec2::ZERO,
            half_step_q28: IVec2::ZERO,
            map_corner_q16: IVec2::ZERO,
            map_camera_q2: IVec2::ZERO,
            angle_q32: 0,
            ..*view
        };
        let key = Some((lens, features, largest_flat));
        if std::mem::replace(&mut self.made_for, key) == key {
            return;
        }
        let shift = features.sample_shift();
        let rows = (0..view.frame_size.y << shift).map(|index| {
            let y_q3 = 8 * (index >> shift) + features.sample_q3(index).y;
            row(&lens, features, largest_flat, y_q3 as i32 - view.horizon_q3)
        });
        self.table.replace(&rows.collect::<Vec<_>>());
    }
}

fn row(view: &View, features: Features, largest_flat: u32, below_horizon_q3: i32) -> Row {
    let drop_q16 = if below_horizon_q3 < 0 { ONE_Q16 as u32 - view.eye_q16 } else { view.eye_q16 };
    let from_horizon_q16 = below_horizon_q3.unsigned_abs() << 13;
    let depth_q16 = mul_div(drop_q16, view.focal_q16, from_horizon_q16).min(FAR_Q16);

    // A pixel's footprint is as wide as its depth makes it, and longer the nearer the horizon.
    let sample_q16 = ONE_Q16 as u32 >> u32::from(features.smooth);
    let wide_q16 = mul_div(depth_q16, sample_q16, view.focal_q16);
    let long_q16 = mul_div(depth_q16, sample_q16, from_horizon_q16).min(4 << 16);
    let mip_class = class_of(view, features, wide_q16.max(long_q16 / 4));
    let texels_across = largest_flat.min(1024 >> mip_class);
    let is_long = features.mips && long_q16 * texels_across > 3 << 15;

    let shade_q8 = if view.shading == Shading::Steps as u32 { 64 } else { 256 };
    let spread_q16 = if is_long { long_q16 / 8 } else { 0 };
    Row { depth_q16, fog: fog_at(view, depth_q16, shade_q8), mip_class, spread_q16 }
}

/// The sky, column by column.
#[derive(Debug, Default)]
pub struct Bearings {
    pub table: Table<Bearing>,
    made_for: Option<([u32; 4], bool)>,
}

impl Bearings {
    /// Returns the sky's mip class.
    pub fn update(&mut self, view: &View, features: Features, sky: &Texture) -> u32 {
        let focal_px = from_q16(view.focal_q16);
        // The radius, in heights of the picture, at which its texels are square.
        let radius = f64::from(sky.width()) / f64::from(sky.height()) / TAU;
        let key =
            Some(([view.cast_width, view.focal_q16, sky.width(), sky.height()], features.smooth));
        if std::mem::replace(&mut self.made_for, key) != key {
            let bearings = (0..view.cast_width << features.sample_shift()).map(|column| {
                let x_px = f64::from(features.sample_q3(column).x) / 8.0;
                let angle = libm::atan((x_px - f64::from(view.cast_width) / 2.0) / focal_px);
                Bearing {
                    angle_q32: (angle / TAU * 2f64.powi(32)).round() as i32 as u32,
                    depth_q16: to_q16(radius * libm::cos(angle)) as u32,
                }
            });
            self.table.replace(&bearings.collect::<Vec<_>>());
        }
        let longer_side_px = focal_px * TAU.max(1.0 / radius);
        class_of(view, features, to_q16(1.0 / longer_side_px) as u32)
    }
}
