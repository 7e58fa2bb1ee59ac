//! The points around a pixel's centre at which the renderer may have sampled the scene.

use gridcast::glam::DVec2;

/// The renderer rounds positions on the frame to an eighth of a pixel, so within this distance of
/// an edge it may land on either side.
const MARGIN_PX: f64 = 0.2;
/// The steps from the centre to the margin in which [`points_around`] looks for thin surfaces.
const FINE_STEPS: i32 = 64;

/// Returns the corners of the margin around a point.
pub fn corners_around(centre_px: DVec2) -> [DVec2; 4] {
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|offset| centre_px + DVec2::from(offset) * MARGIN_PX)
}

/// Returns a point, the corners of its margin, and then many points within that margin. A floor
/// that is seen at a grazing angle can be so thin that it passes between the first five.
pub fn points_around(centre_px: DVec2) -> impl Iterator<Item = DVec2> {
    let down = (-FINE_STEPS..=FINE_STEPS).map(|step| f64::from(step) / f64::from(FINE_STEPS));
    let fine = [0.0, -1.0, 1.0].into_iter().flat_map(move |across| {
        down.clone().map(move |down| centre_px + DVec2::new(across, down) * MARGIN_PX)
    });
    [centre_px].into_iter().chain(corners_around(centre_px)).chain(fine)
}
