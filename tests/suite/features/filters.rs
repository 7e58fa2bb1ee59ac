//! How near each filter comes to a supersampled picture.

use gridcast::glam::DVec3;
use gridcast::render::{Filter, Frame};
use gridcast::world::{Camera, Scene, Texel, Texture};
use libtest_mimic::Trial;

use crate::harness::assert_checked;
use crate::oracle::lens::Lens;
use crate::pictures::assert_golden;
use crate::support::{LevelBuilder, ROOM, WALL_PART, hall, nearest, pixels_of, plain, render};

pub fn trials() -> Vec<Trial> {
    trials![
        mip_and_smooth_cut_the_error_of_nearest,
        mip_keeps_near_texels_crisp,
        smooth_shades_an_edge_by_how_much_of_a_pixel_it_covers,
    ]
}

/// Returns a texture of 64x64 texels, with black and white checks of 4 texels.
pub fn fine_checks() -> Texture {
    let check = |x: u32, y: u32| {
        Texel::opaque([if (x / 4 + y / 4).is_multiple_of(2) { 255 } else { 0 }; 3])
    };
    Texture::from_fn(64, 64, check).unwrap()
}

fn checked_hall() -> Scene {
    LevelBuilder::of(|_, _| fine_checks()).scene(&hall(64), &[])
}

pub fn rms_error(frame: &Frame, four_times_finer: &Frame) -> f64 {
    let squares = pixels_of(frame.size()).map(|(x, y)| {
        let samples = (0..16).map(|it| four_times_finer.colour(4 * x + it % 4, 4 * y + it / 4)[0]);
        (samples.map(f64::from).sum::<f64>() / 16.0 - f64::from(frame.colour(x, y)[0])).powi(2)
    });
    (squares.sum::<f64>() / frame.size().pixels() as f64).sqrt()
}

fn mip_and_smooth_cut_the_error_of_nearest() {
    let scene = checked_hall();
    let cameras = [
        (32.5, 32.5, 0.0),
        (2.5, 2.5, 45.0),
        (10.3, 20.7, 17.0),
        (1.5, 1.5, 3.0),
        (58.2, 30.4, 340.0),
    ];
    for (x, y, angle_deg) in cameras {
        let camera = Camera::new(x, y, angle_deg);
        let supersampled = render(&scene, &camera, &nearest(2560, 1440));
        let error_of = |filter| {
            let frame = render(&scene, &camera, &nearest(640, 360).with_filter(filter));
            rms_error(&frame, &supersampled)
        };
        let nearest_error = error_of(Filter::Nearest);
        let mip_ratio = error_of(Filter::Mip) / nearest_error;
        let smooth_ratio = error_of(Filter::Smooth) / nearest_error;
        println!(
            "from {x},{y} at {angle_deg}: nearest {nearest_error:.1} RMS, \
             mip {mip_ratio:.3} and smooth {smooth_ratio:.3} of it"
        );
        assert!(mip_ratio <= 0.75 && smooth_ratio <= 0.5, "{mip_ratio} and {smooth_ratio}");
    }
    for filter in [Filter::Mip, Filter::Smooth] {
        let frame =
            render(&scene, &Camera::new(61.8, 30.4, 60.0), &nearest(64, 36).with_filter(filter));
        assert_golden(&format!("filter-{filter}"), &frame);
    }
}

fn mip_keeps_near_texels_crisp() {
    let scene = checked_hall();
    let camera = Camera::new(62.2, 30.4, 10.0);
    let [plain, mip] = [Filter::Nearest, Filter::Mip]
        .map(|it| render(&scene, &camera, &nearest(640, 360).with_filter(it)));
    assert!(plain == mip);
}

fn smooth_shades_an_edge_by_how_much_of_a_pixel_it_covers() {
    let scene = LevelBuilder::of(|part, _| plain([if part == WALL_PART { 240 } else { 0 }; 3]))
        .scene(ROOM, &[]);
    let camera = Camera::new(6.0, 2.5, 20.0);
    let settings = nearest(320, 180).with_filter(Filter::Smooth);
    let frame = render(&scene, &camera, &settings);
    let lens = Lens::new(&camera, &settings);
    let [left, right] = [2.0, 5.0].map(|y| lens.project(DVec3::new(8.0, y, 1.0)));
    let mut partial = 0;
    for x in left.x as u32..right.x as u32 {
        let cover: f64 = (0..90).map(|y| f64::from(frame.colour(x, y)[0]) / 240.0).sum();
        let edge_px = left.lerp(right, (f64::from(x) + 0.5 - left.x) / (right.x - left.x)).y;
        // Four samples resolve a quarter of a pixel, where one alone would be off by up to a half.
        assert!(
            (90.0 - cover - edge_px).abs() <= 0.2,
            "column {x}: {cover} rows, edge at {edge_px}"
        );
        partial += usize::from(cover.fract() != 0.0);
    }
    assert_checked(partial, 100, "partly covered pixels");
    assert_golden(
        "smooth-edges",
        &render(&scene, &camera, &super::thumbnail().with_filter(Filter::Smooth)),
    );
}
