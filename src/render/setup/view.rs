//! From a camera and its settings to fixed point: a pinhole camera whose pitch is a y-shear.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2, UVec2};

use super::level::LevelTables;
use crate::math::{
    FAR_Q16, ONE_Q28, from_q16, heading, point_from_q16, point_in_map_q16, point_to_q16, to_q16,
};
use crate::render::plan::{MapView, RayBasis, View};
use crate::render::{Layout, Settings, Shading};
use crate::world::texture::pack_rgb;
use crate::world::{Camera, Scene};

/// The tangent of half the default vertical field of view, which is that of 90 degrees at 16:9.
const HALF_VERTICAL_FOV: f64 = 9.0 / 16.0;
/// The most cells across the shorter side of the map's viewport. A larger map scrolls.
const MAP_VIEW_CELLS: f64 = 96.0;
/// The map shows a cell on 4 to 4,096 pixels. That also keeps the shader's products within 32 bits.
const MAP_SCALE_Q16: RangeInclusive<i32> = 16..=1 << 14;

/// Returns the camera's view, with no sky or bins yet, and the map's if the layout has one.
pub(super) fn project(
    scene: &Scene,
    tables: &LevelTables,
    camera: &Camera,
    settings: &Settings,
) -> (View, Option<MapView>) {
    let level = scene.level();
    let frame_px = settings.size.0;
    // With only the map on show, the rays are still cast for its fan.
    let viewport_px = match settings.layout {
        Layout::Scene | Layout::Map => frame_px,
        Layout::Split => frame_px.with_x(frame_px.x.div_ceil(2)),
    };
    let [width_px, height_px] = viewport_px.as_dvec2().to_array();

    let half_fov = match settings.fov_deg {
        Some(fov_deg) => half_tangent(fov_deg),
        None => {
            half_tangent(*Settings::FOV_DEG.end()).min(HALF_VERTICAL_FOV * width_px / height_px)
        }
    };
    let focal_px = width_px / 2.0 / half_fov;
    let shear = libm::tan(clamp(camera.pitch_deg, Camera::PITCH_DEG).to_radians());
    let RayBasis { origin_q16, forward_q28, half_step_q28, eye_z_q16, .. } =
        ray_basis(camera, level.size(), half_fov, viewport_px.x);

    // Fog is complete where the rays end, if not before, so that their end shows no edge.
    let range_q16 = settings.view_distance.map(range_q16);
    let level_fog_q16 = level.atmosphere.fog_distance.map(|distance| to_q16(distance) as u32);
    let fog_q16 = level_fog_q16.into_iter().chain(range_q16).min();

    let view = View {
        origin_q16,
        forward_q28,
        half_step_q28,
        viewport_px,
        common_flats: tables.common_flats,
        horizon_q3: (8.0 * (height_px / 2.0 + focal_px * shear)).round() as i32,
        focal_q16: (focal_px * 65536.0).round() as u32,
        eye_z_q16,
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
        largest_flat_texels: tables.largest_flat_texels,
        ..View::default()
    };
    let map_left_px = match settings.layout {
        Layout::Scene => frame_px.x,
        Layout::Split => viewport_px.x,
        Layout::Map => 0,
    };
    let map = (map_left_px < frame_px.x)
        .then(|| map_view(&view, half_fov, level.size(), map_left_px, frame_px));
    (view, map)
}

/// The tangent of half a field of view.
pub fn half_tangent(fov_deg: f64) -> f64 {
    libm::tan(clamp(fov_deg, Settings::FOV_DEG).to_radians() / 2.0)
}

pub fn range_q16(view_distance: f64) -> u32 {
    to_q16(clamp(view_distance, Settings::VIEW_DISTANCE)) as u32
}

/// The vectors that a camera's rays are made of. `half_fov` is a [`half_tangent`].
pub fn ray_basis(camera: &Camera, map_size: UVec2, half_fov: f64, columns: u32) -> RayBasis {
    let forward = heading(angle_deg(camera));
    RayBasis {
        origin_q16: point_in_map_q16(camera.position, map_size),
        forward_q28: to_q28(forward),
        half_step_q28: to_q28(forward.perp() * half_fov / f64::from(columns)),
        eye_z_q16: eye_z_q16(camera),
        padding: 0,
    }
}

/// It rounds, since truncation would add up to whole pixels at the edges of an 8K frame.
pub fn to_q28(vector: DVec2) -> IVec2 {
    (vector * f64::from(ONE_Q28)).round().as_ivec2()
}

pub fn eye_z_q16(camera: &Camera) -> i32 {
    let floor_height = clamp(camera.floor_height, Camera::FLOOR_HEIGHT);
    to_q16(floor_height + clamp(camera.eye_height, Camera::EYE_HEIGHT))
}

fn angle_deg(camera: &Camera) -> f64 {
    if camera.angle_deg.is_finite() { camera.angle_deg.rem_euclid(360.0) } else { 0.0 }
}

/// Centres a small map in its viewport, and scrolls a large one with the camera.
fn map_view(view: &View, half_fov: f64, map_size: UVec2, left_px: u32, frame_px: UVec2) -> MapView {
    let size_px = (frame_px - UVec2::new(left_px, 0)).as_dvec2();
    // Half a cell of margin surrounds the map.
    let padded = map_size.as_dvec2() + 1.0;
    let fitting = (padded / size_px).max_element().min(MAP_VIEW_CELLS / size_px.min_element());
    let scale_q16 = to_q16(fitting).clamp(*MAP_SCALE_Q16.start(), *MAP_SCALE_Q16.end());

    let cells_per_px = from_q16(scale_q16);
    let camera = point_from_q16(view.origin_q16);
    let scroll = (padded - size_px * cells_per_px).max(DVec2::ZERO) / 2.0;
    let middle = map_size.as_dvec2() / 2.0;
    let corner = camera.clamp(middle - scroll, middle + scroll) - size_px * cells_per_px / 2.0;
    MapView {
        corner_q16: point_to_q16(corner),
        camera_q2: (4.0 * (camera - corner) / cells_per_px).round().as_ivec2(),
        scale_q16: scale_q16 as u32,
        half_fov_q14: (half_fov * f64::from(1 << 14)).round() as u32,
        left_px,
        right_px: frame_px.x,
    }
}

/// Clamps a value to a range, and takes NaN as the middle of it.
fn clamp(value: f64, range: RangeInclusive<f64>) -> f64 {
    let (min, max) = range.into_inner();
    if value.is_nan() { min.midpoint(max) } else { value.clamp(min, max) }
}
