//! Edges and texel borders lie within a pixel, or 2/65536 of a cell, of where geometry puts them.
//!
//! Each texel's colour spells its place, so a pixel says exactly what it shows.

use fastrand::Rng;
use gridcast::glam::DVec2;
use gridcast::render::{Frame, Settings, Setup, reference};
use gridcast::world::{Camera, Rgb, Scene, Texel, Texture};
use libtest_mimic::Trial;

use super::{Area, FAR_CORNER, awkward_camera, scatter, walls_of_the_largest_map};
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Backdrop, Side, Tracer, sides_of};
use crate::support::{LevelBuilder, between, nearest, plain};

const TOLERANCE_CELLS: f64 = 2.0 / 65536.0;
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

/// Ten bits each of x and y, and the part from 1, which leaves black for the void.
fn spell(part: usize, x: u32, y: u32) -> Texel {
    let [red, green, blue, _] = (x | y << 10 | (part as u32 + 1) << 20).to_le_bytes();
    Texel::opaque([red, green, blue])
}

fn read([red, green, blue]: Rgb) -> (Option<usize>, DVec2) {
    let word = u32::from_le_bytes([red, green, blue, 0]);
    let texel = DVec2::new((word & 1023).into(), (word >> 10 & 1023).into());
    ((word as usize >> 20).checked_sub(1), texel)
}

fn part_of(backdrop: Backdrop) -> Option<usize> {
    match backdrop {
        Backdrop::Floor => Some(0),
        Backdrop::Ceiling => Some(1),
        Backdrop::Wall(_) => Some(2),
        Backdrop::Void => None,
    }
}

/// A map, and the pixels of each part that were found right in it.
struct Survey {
    scene: Scene,
    sides: Vec<Side>,
    texture_sizes: [[u32; 2]; PARTS],
    setup: Setup,
    right_px: [usize; PARTS],
}

impl Survey {
    fn new(map_side: u32, walls: &[[i32; 2]], texture_sizes: [[u32; 2]; PARTS]) -> Self {
        let builder = LevelBuilder::of(|part, colour| match texture_sizes.get(part) {
            Some(&[width, height]) => {
                Texture::from_fn(width, height, |x, y| spell(part, x, y)).unwrap()
            }
            None => plain(colour),
        });
        let scene = builder.field([map_side; 2], walls);
        let sides = sides_of(&scene);
        Self { scene, sides, texture_sizes, setup: Setup::default(), right_px: [0; PARTS] }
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
        (camera, settings): (&Camera, &Settings),
        stride: usize,
    ) -> Option<(u32, u32)> {
        let tracer = Tracer::new(&self.scene, &self.sides, camera, settings);
        for x in (0..settings.size.width()).rev().step_by(stride) {
            let centre = tracer.crossings(centre_of(x, 0).x);
            let wall_depth = centre.first().map_or(f64::INFINITY, |it| it.0);
            if wall_depth < NEAREST_WALL_CELLS {
                continue;
            }
            let reach_px = (TOLERANCE_CELLS * tracer.lens.focal_px / wall_depth).max(1.0);
            let beside = |side: f64| (side, tracer.crossings(centre_of(x, 0).x + side * reach_px));
            let rays = [(0.0, centre), beside(-1.0), beside(1.0)];
            for y in 0..settings.size.height() {
                let (part, texel) = read(frame.colour(x, y));
                // A far wall may be thinner than a pixel, but it always lies on the horizon.
                let horizon =
                    ((tracer.lens.centre_px - centre_of(x, y)).y / reach_px).clamp(-1.0, 1.0);
                let mut nearby = rays.iter().flat_map(|(side, crossings)| {
                    let at_px = move |down| centre_of(x, y) + DVec2::new(*side, down) * reach_px;
                    [0.0, -1.0, 1.0, horizon]
                        .map(at_px)
                        .into_iter()
                        .map(|it| tracer.backdrop(it, crossings).1)
                });
                let has_texel = |backdrop, part: usize| {
                    let size = DVec2::from(self.texture_sizes[part].map(f64::from));
                    may_show(
                        &tracer,
                        centre_of(x, y),
                        backdrop,
                        [texel / size, (texel + 1.0) / size],
                    )
                };
                if !nearby
                    .any(|it| part_of(it) == part && part.is_none_or(|part| has_texel(it, part)))
                {
                    return Some((x, y));
                }
                part.into_iter().for_each(|part| self.right_px[part] += 1);
            }
        }
        None
    }

    fn check(&mut self, camera: &Camera, settings: &Settings, stride: usize) {
        let frame = self.render(camera, settings);
        if let Some((x, y)) = self.find_fault(&frame, (camera, settings), stride) {
            panic!("pixel {x},{y} shows {:?}: {camera:?}, {settings:?}", read(frame.colour(x, y)));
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

/// Whether the texture coordinates from `first` to `last` are within tolerance of a pixel.
fn may_show(
    tracer: &Tracer,
    centre_px: DVec2,
    backdrop: Backdrop,
    [first, last]: [DVec2; 2],
) -> bool {
    let uv_at = |at_px: DVec2| {
        let on = |axis, value| {
            Some(tracer.lens.point(at_px, tracer.lens.depth_of_plane(at_px, axis, value)?))
        };
        match backdrop {
            Backdrop::Wall(side) => {
                on(side.axis, side.plane).map(|it| DVec2::new(side.u(it), 1.0 - it.z))
            }
            Backdrop::Ceiling => on(2, 1.0).map(|it| it.truncate()),
            _ => on(2, 0.0).map(|it| it.truncate()),
        }
    };
    let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    for corner_px in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
        // Within a pixel of where a plane vanishes lies all the rest of it.
        let Some(uv) = uv_at(centre_px + DVec2::from(corner_px)) else { return true };
        (min, max) = (min.min(uv - TOLERANCE_CELLS), max.max(uv + TOLERANCE_CELLS));
    }
    // Floors repeat, but a wall's texture must not wrap round at its edges.
    let repeat = if let Backdrop::Wall(_) = backdrop { DVec2::ZERO } else { (min - last).ceil() };
    (first + repeat).cmple(max).all() && (last + repeat).cmpge(min).all()
}

fn in_small_frames() {
    let mut rng = Rng::with_seed(4);
    let mut survey = Survey::small(&mut rng, SQUARE);
    for _ in 0..200 {
        let size = [rng.u32(1..160), rng.u32(1..90)];
        survey.check_poses(&mut rng, &[0..16, 0..16], size, 1);
    }
    survey.assert_each_part_checked(50_000);
}

fn at_8k_width() {
    let mut rng = Rng::with_seed(5);
    let mut survey = Survey::small(&mut rng, SQUARE);
    survey.check_poses(&mut rng, &[0..16, 0..16], [7680, 3], 60);
    survey.assert_each_part_checked(30_000);
}

fn at_8k_height() {
    let mut rng = Rng::with_seed(6);
    let mut survey = Survey::small(&mut rng, SQUARE);
    survey.check_poses(&mut rng, &[0..16, 0..16], [2, 4320], 200);
    survey.assert_each_part_checked(100_000);
}

fn in_whole_8k_frames() {
    let mut survey = Survey::new(16, &[[9, 7], [12, 9], [14, 3], [6, 12]], SQUARE);
    survey.check(&Camera::new(4.25, 5.125, 31.7), &nearest(7680, 4320), 61);
    // As near as a wall may be, with its top edge in view.
    let close = Camera::new(8.9375, 7.5, 0.0).with_eye_height(0.9375).with_pitch_deg(40.0);
    survey.check(&close, &nearest(7680, 4320).with_fov_deg(Some(100.0)), 61);
    survey.assert_each_part_checked(100_000);
}

fn in_the_far_corner_of_the_largest_map() {
    let mut rng = Rng::with_seed(7);
    let mut survey = Survey::new(4096, &walls_of_the_largest_map(&mut rng), SQUARE);
    for (size, poses) in [([128, 72], 40), ([7680, 2], 12), ([2, 4320], 60)] {
        survey.check_poses(&mut rng, &FAR_CORNER, size, poses);
    }
    survey.assert_each_part_checked(50_000);
}

fn with_odd_and_1024_texel_textures() {
    let mut rng = Rng::with_seed(8);
    for sizes in [
        [[1024, 1024], [3, 7], [1024, 1024]],
        [[37, 101], [1023, 1], [1, 1000]],
        [[1, 1], [5, 1024], [997, 13]],
    ] {
        let mut survey = Survey::small(&mut rng, sizes);
        for (size, poses) in [([160, 90], 10), ([7680, 2], 6), ([2, 4320], 30)] {
            survey.check_poses(&mut rng, &[0..16, 0..16], size, poses);
        }
        survey.assert_each_part_checked(20_000);
    }
}

fn a_frame_that_is_two_pixels_off_is_refused() {
    let mut survey = Survey::new(16, &[[9, 7], [12, 9]], SQUARE);
    let (camera, settings) = (Camera::new(6.25, 6.125, 31.7), nearest(320, 180));
    let frame = survey.render(&camera, &settings);
    assert_eq!(survey.find_fault(&frame, (&camera, &settings), 1), None);
    for step in [2, 2 * 320] {
        let mut shifted = frame.clone();
        shifted.pixels_mut().copy_within(step.., 0);
        assert_ne!(survey.find_fault(&shifted, (&camera, &settings), 1), None);
    }
}
