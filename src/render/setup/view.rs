//! From a camera to fixed point.

use std::ops::RangeInclusive;

use glam::{DVec2, UVec2};

use crate::math::{FAR_Q16, ONE_Q28, heading, point_in_map_q16, point_to_q16, to_q16};
use crate::render::plan::View;
use crate::render::scan::Eye;
use crate::render::{Layout, Settings, Shading};
use crate::world::texture::pack_rgb;
use crate::world::{Camera, Scene};

/// The tangent of half the default vertical field of view: that of 90 degrees at 16:9.
const HALF_VERTICAL_FOV: f64 = 9.0 / 16.0;
/// The most cells across the shorter side of the map pane. A larger map follows the camera.
const MAP_PANE_CELLS: f64 = 96.0;

pub fn project(scene: &Scene, camera: &Camera, settings: &Settings) -> View {
    let level = scene.level();
    let frame_size = settings.size.0;
    let (cast_width, scene_width) = match settings.layout {
        Layout::Scene => (frame_size.x, frame_size.x),
        Layout::Map => (frame_size.x, 0),
        Layout::Split => (frame_size.x.div_ceil(2), frame_size.x.div_ceil(2)),
    };
    let (width_px, height_px) = (f64::from(cast_width), f64::from(frame_size.y));

    let half_fov = match settings.fov_deg {
        Some(fov_deg) => half_tangent(fov_deg),
        None => {
            half_tangent(*Settings::FOV_DEG.end()).min(HALF_VERTICAL_FOV * width_px / height_px)
        }
    };
    let focal_px = width_px / 2.0 / half_fov;
    let pitch = libm::tan(clamp(camera.pitch_deg, Camera::PITCH_DEG).to_radians());
    let Eye { origin_q16, forward_q28, half_step_q28 } =
        aim(camera, level.size(), half_fov, cast_width);

    let range_q16 = settings.view_distance.map(range_q16);
    let fog_q16 = level.atmosphere.fog_distance.map(|distance| to_q16(distance) as u32);
    let fog_q16 = fog_q16.into_iter().chain(range_q16).min();

    let mut view = View {
        origin_q16,
        forward_q28,
        half_step_q28,
        map_size: level.size(),
        frame_size,
        common_flats: scene.common_flats.map_or(UVec2::ZERO, UVec2::from),
        half_fov_q14: (half_fov * 16384.0).round() as u32,
        cast_width,
        scene_width,
        horizon_q3: (8.0 * (height_px / 2.0 + focal_px * pitch)).round() as i32,
        focal_q16: (focal_px * 65536.0).round() as u32,
        eye_q16: to_q16(clamp(camera.eye_height, Camera::EYE_HEIGHT)) as u32,
        range_q16: range_q16.unwrap_or(FAR_Q16),
        angle_q32: (angle_deg(camera) / 360.0 * 2f64.powi(32)) as u32,
        sky_mip: u32::MAX,
        shading: settings.shading as u32,
        side_shade_q8: (level.atmosphere.side_shade * 256.0).round() as u32,
        fog_colour: match settings.shading {
            Shading::Depth => 0,
            _ => pack_rgb(level.atmosphere.fog_colour),
        },
        fog_distance_q16: fog_q16
            .filter(|_| settings.shading == Shading::Textured)
            .unwrap_or(u32::MAX),
        ..View::default()
    };
    if scene_width < frame_size.x {
        frame_the_map(&mut view);
    }
    view
}

/// The tangent of half a field of view.
pub fn half_tangent(fov_deg: f64) -> f64 {
    libm::tan(clamp(fov_deg, Settings::FOV_DEG).to_radians() / 2.0)
}

pub fn range_q16(view_distance: f64) -> u32 {
    to_q16(clamp(view_distance, Settings::VIEW_DISTANCE)) as u32
}

/// `half_fov` is a [`half_tangent`].
pub fn aim(camera: &Camera, map_size: UVec2, half_fov: f64, columns: u32) -> Eye {
    let forward = heading(angle_deg(camera));
    // Rounded, since truncation would add up to whole pixels at the edges of an 8K frame.
    let to_q28 = |vector: DVec2| (vector * f64::from(ONE_Q28)).round().as_ivec2();
    Eye {
        origin_q16: point_in_map_q16(camera.position, map_size),
        forward_q28: to_q28(forward),
        half_step_q28: to_q28(forward.perp() * half_fov / f64::from(columns)),
    }
}

fn angle_deg(camera: &Camera) -> f64 {
    if camera.angle_deg.is_finite() { camera.angle_deg.rem_euclid(360.0) } else { 0.0 }
}

/// Centres a small map in its pane, and scrolls a large one with the camera.
fn frame_the_map(view: &mut View) {
    let pane_px = (view.frame_size - UVec2::new(view.scene_width, 0)).as_dvec2();
    let padded = view.map_size.as_dvec2() + 1.0;
    let cells_per_px = (padded / pane_px).max_element().min(MAP_PANE_CELLS / pane_px.min_element());
    // Four pixels to a cell at least, which also keeps the shader's products within 32 bits.
    view.map_scale_q16 = to_q16(cells_per_px).clamp(16, 1 << 14) as u32;

    let scale = f64::from(view.map_scale_q16) / 65536.0;
    let camera = view.origin_q16.as_dvec2() / 65536.0;
    let slack = (padded - pane_px * scale).max(DVec2::ZERO) / 2.0;
    let middle = view.map_size.as_dvec2() / 2.0;
    let corner = camera.clamp(middle - slack, middle + slack) - pane_px * scale / 2.0;
    view.map_corner_q16 = point_to_q16(corner);
    view.map_camera_q2 = (4.0 * (camera - corner) / scale).round().as_ivec2();
}

/// Takes NaN as the middle of the range.
fn clamp(value: f64, range: RangeInclusive<f64>) -> f64 {
    let (min, max) = range.into_inner();
    if value.is_nan() { min.midpoint(max) } else { value.clamp(min, max) }
}
