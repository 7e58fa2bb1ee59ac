//! The sky's cylindrical projection, column by column.
//!
//! The sky is a panorama on a cylinder around the eye. Finding where a column meets it takes an
//! arctangent, so the host does that. The table is relative to the direction of view, and changes
//! only with the lens or the sky's shape.

use std::f64::consts::TAU;

use crate::math::{from_q16, to_q16};
use crate::render::common::sample::lod_of;
use crate::render::plan::{Features, SkyColumn, View};
use crate::world::Texture;
use crate::world::tracked::TrackedVec;

#[derive(Debug, Default)]
pub struct SkyColumns {
    pub columns: TrackedVec<SkyColumn>,
    made_for: Option<Lens>,
}

/// All that the table depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Lens {
    width_px: u32,
    focal_px: f64,
    is_smooth: bool,
    /// The cylinder's radius, in heights of its picture. It is the one that makes texels square.
    radius: f64,
}

impl SkyColumns {
    /// Brings the table up to date, and returns the level of detail at which the sky is drawn.
    pub fn update(&mut self, view: &View, features: Features, sky: &Texture) -> u32 {
        let lens = Lens {
            width_px: view.viewport_px.x,
            focal_px: from_q16(view.focal_q16),
            is_smooth: features.smooth,
            radius: f64::from(sky.width()) / f64::from(sky.height()) / TAU,
        };
        if self.made_for != Some(lens) {
            self.made_for = Some(lens);
            let columns = (0..lens.width_px << features.sample_shift()).map(|column| {
                let x_px = f64::from(features.sample_q3(column).x) / 8.0;
                let angle = libm::atan((x_px - f64::from(lens.width_px) / 2.0) / lens.focal_px);
                SkyColumn {
                    angle_q32: (angle / TAU * 2f64.powi(32)).round() as i32 as u32,
                    depth_q16: to_q16(lens.radius * libm::cos(angle)) as u32,
                }
            });
            self.columns.replace(&columns.collect::<Vec<_>>());
        }
        // In the middle of the view, the picture's width covers `TAU` focal lengths, and its height
        // one over the radius.
        let longer_side_px = lens.focal_px * TAU.max(1.0 / lens.radius);
        lod_of(view, features, to_q16(1.0 / longer_side_px) as u32)
    }
}
