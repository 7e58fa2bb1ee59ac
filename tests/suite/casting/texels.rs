//! Edges and texel borders lie within a pixel, or 2/65536 of a cell, of where geometry puts them.
//!
//! Each texel's colour encodes its coordinates, so a pixel says exactly which texel it shows.

use fastrand::Rng;
use gridcast::glam::DVec2;
use gridcast::render::{Frame, Settings, Setup, reference};
use gridcast::world::{Camera, Rgb, Scene, Texel, Texture};
use libtest_mimic::Trial;

use super::{Area, FAR_CORNER, awkward_camera, scatter, walls_of_the_largest_map};
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Hit, Side, Solid, Tracer, Z, solids_of};
use crate::support::{CEILING_PART, FLOOR_PART, LevelBuilder, WALL_PART, between, nearest, plain};

const TOLERANCE_CELLS: f64 = 2.0 / 65536.0;
/// Columns with a nearer wall are skipped: there, the tolerance is many pixels wide.
const NEAREST_WALL_CELLS: f64 = 1.0 / 16.0;
/// The floor, the ceiling and the walls, in the order of a [`LevelBuilder`].
const PARTS: usize = 3;
const SQUARE: [[u32; 2]; PARTS] = [[64, 64]; PARTS];

pub fn trials() -> Vec<Trial> {
    trials![
        in_small_frames,
        at_8k_width,
        at_8k_height,
        in_whole_8k_frames,
        in_the_far_corner_of_the_largest_map,
        with_odd_and_1024_texel_textures,
        a_frame_that_is_two_pixels_off_is_refused,
    ]
}

/// The texel that a pixel shows.
#[derive(Clone, Copy, Debug)]
struct Shown {
    part: usize,
    texel: DVec2,
}

/// Packs ten bits each of x and y, and then the part plus one, which leaves black for the fog.
fn encode(part: usize, x: u32, y: u32) -> Texel {
    let [red, green, blue, _] = (x | y << 10 | (part as u32 + 1) << 20).to_le_bytes();
    Texel::opaque([red, green, blue])
}

fn decode([red, green, blue]: Rgb) -> Option<Shown> {
    let word = u32::from_le_bytes([red, green, blue, 0]);
    let part = (word as usize >> 20).checked_sub(1)?;
    Some(Shown { part, texel: DVec2::new((word & 1023).into(), (word >> 10 & 1023).into()) })
}

fn part_of(hit: &Hit) -> usize {
    match hit.solid_and_side().1 {
        Side::Top => FLOOR_PART,
        Side::Bottom => CEILING_PART,
        Side::West | Side::East | Side::North | Side::South => WALL_PART,
    }
}

/// A map with encoded textures, and a count of the pixels of each part that were found right.
struct TexelChecker {
    scene: Scene,
    solids: Vec<Solid>,
    texture_sizes: [[u32; 2]; PARTS],
    setup: Setup,
    right_px: [usize; PARTS],
}

impl TexelChecker {
    fn new(map_side: u32, walls: &[[i32; 2]], texture_sizes: [[u32; 2]; PARTS]) -> Self {
        let builder = LevelBuilder::of(|part, colour| match texture_sizes.get(part) {
            Some(&[width, height]) => {
                Texture::from_fn(width, height, |x, y| encode(part, x, y)).unwrap()
            }
            None => plain(colour),
        });
        let scene = builder.field([map_side; 2], walls);
        let solids = solids_of(&scene);
        Self { scene, solids, texture_sizes, setup: Setup::default(), right_px: [0; PARTS] }
    }

    fn small(rng: &mut Rng, texture_sizes: [[u32; 2]; PARTS]) -> Self {
        Self::new(16, &scatter(rng, [0..16, 0..16], 7), texture_sizes)
    }

    fn render(&mut self, camera: &Camera, settings: &Settings) -> Frame {
        let mut frame = Frame::default();
        reference::render(&self.setup.plan(&self.scene, camera, settings, &[]), &mut frame);
        frame
    }

    /// Checks every row of every `stride`th column, and returns the first pixel that is wrong.
    fn find_fault(
        &mut self,
        frame: &Frame,
        camera: &Camera,
        settings: &Settings,
        stride: usize,
    ) -> Option<(u32, u32)> {
        let tracer = Tracer::new(&self.scene, &self.solids, camera, settings);
        let horizon_px = tracer.lens.centre_px.y;
        for x in (0..settings.size.width()).rev().step_by(stride) {
            let wall = tracer.nearest_opaque_hit(centre_of(x, 0).with_y(horizon_px));
            let wall_depth = wall.map_or(f64::INFINITY, |hit| hit.depth);
            if wall_depth < NEAREST_WALL_CELLS {
                continue;
            }
            let tolerance_px = (TOLERANCE_CELLS * tracer.lens.focal_px / wall_depth).max(1.0);
            for y in 0..settings.size.height() {
                let centre_px = centre_of(x, y);
                let shown = decode(frame.colour(x, y));
                let explains_pixel = |offset_px: DVec2| match (
                    tracer.nearest_opaque_hit(centre_px + offset_px),
                    shown,
                ) {
                    (Some(hit), Some(Shown { part, texel })) if part == part_of(&hit) => {
                        let size = DVec2::from(self.texture_sizes[part].map(f64::from));
                        may_show(&tracer, centre_px, &hit, texel / size, (texel + 1.0) / size)
                    }
                    (None, None) => true,
                    _ => false,
                };
                // A far wall may be thinner than a pixel, but it always lies on the horizon.
                let to_horizon_px = (horizon_px - centre_px.y).clamp(-tolerance_px, tolerance_px);
                let is_right = [0.0, -tolerance_px, tolerance_px].into_iter().any(|across_px| {
                    [0.0, -tolerance_px, tolerance_px, to_horizon_px]
                        .into_iter()
                        .any(|down_px| explains_pixel(DVec2::new(across_px, down_px)))
                });
                if !is_right {
                    return Some((x, y));
                }
                if let Some(Shown { part, .. }) = shown {
                    self.right_px[part] += 1;
                }
            }
        }
        None
    }

    fn check(&mut self, camera: &Camera, settings: &Settings, stride: usize) {
        let frame = self.render(camera, settings);
        if let Some((x, y)) = self.find_fault(&frame, camera, settings, stride) {
            panic!(
                "pixel {x},{y} shows {:?}: {camera:?}, {settings:?}",
                decode(frame.colour(x, y))
            );
        }
    }

    fn check_poses(&mut self, rng: &mut Rng, area: &Area, [width, height]: [u32; 2], poses: u32) {
        for _ in 0..poses {
            let mut camera = awkward_camera(rng, area.clone());
            if rng.bool() {
                camera.pitch_deg = between(rng, -45.0, 45.0);
                camera.eye_height = f64::from(rng.u32(4..=60)) / 64.0;
            }
            // A tall sliver has the focal length of a whole frame only with the default field.
            let fov_deg = (width > height && rng.bool()).then(|| between(rng, 10.0, 150.0));
            self.check(&camera, &nearest(width, height).with_fov_deg(fov_deg), 1);
        }
    }

    #[track_caller]
    fn assert_each_part_checked(&self, at_least_px: usize) {
        for (count, part) in self.right_px.into_iter().zip(["floor", "ceiling", "wall"]) {
            assert_checked(count, at_least_px, &format!("{part} pixels"));
        }
    }
}

/// Returns whether some texture coordinates between `first` and `last`, on the side that was hit,
/// are within the tolerance of a pixel.
fn may_show(tracer: &Tracer, centre_px: DVec2, hit: &Hit, first: DVec2, last: DVec2) -> bool {
    let (solid, side) = hit.solid_and_side();
    let mut min = DVec2::INFINITY;
    let mut max = DVec2::NEG_INFINITY;
    for corner_px in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
        let ray = tracer.lens.ray(centre_px + DVec2::from(corner_px));
        // A pixel on the vanishing line of a plane covers all the rest of that plane.
        let Some(depth) = ray.depth_to_plane(side.axis(), solid.bounds.plane_of(side)) else {
            return true;
        };
        let uv = solid.uv(side, ray.point_at(depth));
        min = min.min(uv - TOLERANCE_CELLS);
        max = max.max(uv + TOLERANCE_CELLS);
    }
    // Floors and ceilings repeat, but a wall's texture must not wrap round at its edges.
    let repeat = if side.axis() == Z { (min - last).ceil() } else { DVec2::ZERO };
    (first + repeat).cmple(max).all() && (last + repeat).cmpge(min).all()
}

fn in_small_frames() {
    let mut rng = Rng::with_seed(4);
    let mut checker = TexelChecker::small(&mut rng, SQUARE);
    for _ in 0..200 {
        let size = [rng.u32(1..160), rng.u32(1..90)];
        checker.check_poses(&mut rng, &[0..16, 0..16], size, 1);
    }
    checker.assert_each_part_checked(50_000);
}

fn at_8k_width() {
    let mut rng = Rng::with_seed(5);
    let mut checker = TexelChecker::small(&mut rng, SQUARE);
    checker.check_poses(&mut rng, &[0..16, 0..16], [7680, 3], 60);
    checker.assert_each_part_checked(30_000);
}

fn at_8k_height() {
    let mut rng = Rng::with_seed(6);
    let mut checker = TexelChecker::small(&mut rng, SQUARE);
    checker.check_poses(&mut rng, &[0..16, 0..16], [2, 4320], 200);
    checker.assert_each_part_checked(100_000);
}

fn in_whole_8k_frames() {
    let mut checker = TexelChecker::new(16, &[[9, 7], [12, 9], [14, 3], [6, 12]], SQUARE);
    checker.check(&Camera::new(4.25, 5.125, 31.7), &nearest(7680, 4320), 61);
    // This wall is as near as any that is checked, and its top edge is in view.
    let close = Camera::new(8.9375, 7.5, 0.0).with_eye_height(0.9375).with_pitch_deg(40.0);
    checker.check(&close, &nearest(7680, 4320).with_fov_deg(Some(100.0)), 61);
    checker.assert_each_part_checked(100_000);
}

fn in_the_far_corner_of_the_largest_map() {
    let mut rng = Rng::with_seed(7);
    let mut checker = TexelChecker::new(4096, &walls_of_the_largest_map(&mut rng), SQUARE);
    for (size, poses) in [([128, 72], 40), ([7680, 2], 12), ([2, 4320], 60)] {
        checker.check_poses(&mut rng, &FAR_CORNER, size, poses);
    }
    checker.assert_each_part_checked(50_000);
}

fn with_odd_and_1024_texel_textures() {
    let mut rng = Rng::with_seed(8);
    for sizes in [
        [[1024, 1024], [3, 7], [1024, 1024]],
        [[37, 101], [1023, 1], [1, 1000]],
        [[1, 1], [5, 1024], [997, 13]],
    ] {
        let mut checker = TexelChecker::small(&mut rng, sizes);
        for (size, poses) in [([160, 90], 10), ([7680, 2], 6), ([2, 4320], 30)] {
            checker.check_poses(&mut rng, &[0..16, 0..16], size, poses);
        }
        checker.assert_each_part_checked(20_000);
    }
}

fn a_frame_that_is_two_pixels_off_is_refused() {
    let mut checker = TexelChecker::new(16, &[[9, 7], [12, 9]], SQUARE);
    let camera = Camera::new(6.25, 6.125, 31.7);
    let settings = nearest(320, 180);
    let frame = checker.render(&camera, &settings);
    assert_eq!(checker.find_fault(&frame, &camera, &settings, 1), None);
    for step in [2, 2 * 320] {
        let mut shifted = frame.clone();
        shifted.pixels_mut().copy_within(step.., 0);
        assert_ne!(checker.find_fault(&shifted, &camera, &settings, 1), None);
    }
}
