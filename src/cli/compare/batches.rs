//! `gridcast compare --batch`: holds each picture of a batch against the reference's single frame,
//! and its depths and ids against those of the reference's batch.

use indicatif::ProgressIterator;
use pollster::block_on;

use super::{Args, Checker, checker, poses, repeat};
use crate::bench::{Pose, set_moment};
use crate::cli::Failure;
use crate::render::compare::Difference;
use crate::render::{Backend, Batch, Frame, Layout, Planes, Setup, reference};
use crate::world::{Camera, Scene};

/// The pictures of a batch are spread over this many scenes, each at another moment.
const SCENES: usize = 3;
/// A batch has at most this many pictures, and fewer if they would pass so many pixels.
const MOST_PICTURES: usize = 16;
const MOST_PIXELS: usize = 1 << 23;

/// The planes of a batch.
struct Pictures {
    rgb: Vec<u8>,
    depth: Vec<f32>,
    ids: Vec<u32>,
}

pub fn check(args: &Args) -> Result<Checker<'_>, Failure> {
    let level = args.level.load()?.level;
    let mut scenes =
        (0..SCENES).map(|_| Scene::new(level.clone())).collect::<Result<Vec<_>, _>>()?;
    let mut checker = checker(args)?;
    let mut setup = Setup::default();
    let mut poses = poses(args, &level, |poses, level, settings| {
        let pose = poses.next(level, settings);
        Pose { settings: pose.settings.with_layout(Layout::Scene), ..pose }
    })
    .progress();
    let per_batch = (MOST_PIXELS / args.size.pixels()).clamp(1, MOST_PICTURES);
    loop {
        let drawn: Vec<Pose> = poses.by_ref().take(per_batch).collect::<Result<_, _>>()?;
        let Some(&Pose { settings, .. }) = drawn.first() else { return Ok(checker) };
        for (scene, pose) in scenes.iter_mut().zip(&drawn) {
            set_moment(scene, pose.moment);
        }
        let scenes = Vec::from_iter(&scenes);
        let cameras = Vec::from_iter((0..SCENES).cycle().zip(drawn.iter().map(|pose| pose.camera)));
        let mut batch = Batch::new(settings)?;
        let expected = Pictures::draw(&mut batch, &mut Backend::Reference, &scenes, &cameras)?;
        let mut actual = Vec::new();
        for candidate in &mut checker.candidates {
            actual.push(Pictures::draw(&mut batch, &mut candidate.backend, &scenes, &cameras)?);
        }
        for (picture, &(scene, camera)) in cameras.iter().enumerate() {
            reference::render(
                &setup.plan(scenes[scene], &camera, &settings, &[]),
                &mut checker.expected,
            );
            let pose = Pose { camera, settings, moment: drawn[scene].moment };
            for (index, actual) in actual.iter().enumerate() {
                let (difference, detail) =
                    actual.differ(picture, &expected, &checker.expected, &mut checker.actual);
                let repeat = || [repeat::pose(&args.level, &pose), vec!["--batch".into()]].concat();
                checker.note(index, &difference, &detail, repeat);
            }
            checker.frames += 1;
        }
    }
}

impl Pictures {
    fn draw(
        batch: &mut Batch,
        backend: &mut Backend,
        scenes: &[&Scene],
        cameras: &[(usize, Camera)],
    ) -> Result<Self, Failure> {
        let pixels = cameras.len() * batch.settings().size.pixels();
        let (mut rgb, mut depth, mut ids) =
            (vec![0; 3 * pixels], vec![0.0; pixels], vec![0; pixels]);
        let planes = Planes::default().with_rgb(&mut rgb).with_depth(&mut depth).with_ids(&mut ids);
        block_on(batch.draw(backend, scenes, cameras, planes))?;
        Ok(Self { rgb, depth, ids })
    }

    /// Finds the pixels of one picture whose colour is not that of `frame`, or whose depth or id is not
    /// that of `expected`. Leaves the picture in `actual`, and also describes the first of those pixels.
    fn differ(
        &self,
        picture: usize,
        expected: &Self,
        frame: &Frame,
        actual: &mut Frame,
    ) -> (Difference, String) {
        let size = frame.size();
        let first = picture * size.pixels();
        for (pixel, &[red, green, blue]) in
            actual.resize(size).iter_mut().zip(&self.rgb.as_chunks().0[first..])
        {
            *pixel = u32::from_le_bytes([red, green, blue, 255]);
        }
        let surface = |it: &Self, pixel: usize| (it.ids[first + pixel], it.depth[first + pixel]);
        let mut differing = (0..size.pixels()).filter(|&pixel| {
            frame.pixels()[pixel] != actual.pixels()[pixel]
                || surface(self, pixel) != surface(expected, pixel)
        });
        let Some(pixel) = differing.next() else { return Default::default() };
        let difference = Difference {
            pixels: 1 + differing.count(),
            first_pixel: Some([pixel as u32 % size.width(), pixel as u32 / size.width()].into()),
            ..Difference::default()
        };
        let (got, wanted) = (surface(self, pixel), surface(expected, pixel));
        (difference, format!("the first pixel's id and depth are {got:?} and should be {wanted:?}"))
    }
}
