//! Comparing a frame with the traced picture, in every pixel that does not lie on an edge.

use std::collections::BTreeMap;
use std::fmt;

use gridcast::glam::{DVec2, DVec3};
use gridcast::render::{Frame, Settings};
use gridcast::world::{Camera, Rgb, Scene, TextureId};

use super::margin::{corners_around, points_around};
use super::shading::{Sample, shade};
use super::solids::solids_of;
use super::tracer::Tracer;
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::pictures::{keep, to_image};
use crate::support::pixels_of;

/// A pixel lies on an edge if its colour changes within the margin around its centre. A change of
/// up to this many levels of 255 is the gradient of fog, and not an edge.
const GRADIENT_LEVELS: f64 = 1.5;

/// The numbers of pixels that were compared, by the textures that show in them.
#[derive(Default)]
pub struct Coverage(BTreeMap<Vec<TextureId>, usize>);

impl Coverage {
    /// Returns the number of compared pixels in which all of `textures` show.
    pub fn showing(&self, textures: &[TextureId]) -> usize {
        let has_all = |shown: &[TextureId]| textures.iter().all(|texture| shown.contains(texture));
        self.0.iter().filter(|(shown, _)| has_all(shown)).map(|(_, count)| count).sum()
    }

    #[track_caller]
    pub fn assert_each_shows(&self, textures: &[TextureId], at_least_px: usize) {
        for &texture in textures {
            let what = format!("pixels of {texture:?}");
            assert_checked(self.showing(&[texture]), at_least_px, &what);
        }
    }
}

/// A pixel whose colour is not the traced one.
pub struct Mismatch {
    x: u32,
    y: u32,
    actual: Rgb,
    expected: DVec3,
    /// A description of the surfaces along the pixel's ray.
    hits: String,
}

impl Mismatch {
    fn new(x: u32, y: u32, actual: Rgb, tracer: &Tracer) -> Self {
        let expected = sample_at(tracer, centre_of(x, y)).colour;
        Self { x, y, actual, expected, hits: format!("{:?}", tracer.trace(centre_of(x, y))) }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { x, y, actual, expected, hits } = self;
        write!(formatter, "pixel {x},{y} is {actual:?} and should be {expected:.1}, from {hits}")
    }
}

#[derive(Default)]
pub struct Comparison {
    coverage: Coverage,
    pub mismatches: Vec<Mismatch>,
    /// The pixels whose surface touches the eye. It shows only one point, which may be a corner of
    /// any number of texels, so these are not compared.
    touching_px: usize,
}

impl Comparison {
    /// Compares a frame with the picture that the tracer sees.
    pub fn new(frame: &Frame, tracer: &Tracer) -> Self {
        let mut comparison = Self::default();
        for (x, y) in pixels_of(frame.size()) {
            let centre_px = centre_of(x, y);
            let centre = sample_at(tracer, centre_px);
            if centre.touches_eye {
                comparison.touching_px += 1;
                continue;
            }
            let is_like_centre = |at_px| {
                let other = sample_at(tracer, at_px);
                // A pixel can span many texels of a floor, so equal colours there may be chance.
                (other.colour - centre.colour).abs().max_element() <= GRADIENT_LEVELS
                    && other.horizontal_texel == centre.horizontal_texel
            };
            if !corners_around(centre_px).into_iter().all(is_like_centre) {
                continue;
            }
            let actual = frame.colour(x, y);
            if !centre.allows(actual) {
                // The edge may be too thin for the corners to find, or too faint.
                let is_across_edge =
                    |at_px| !is_like_centre(at_px) || sample_at(tracer, at_px).allows(actual);
                if points_around(centre_px).any(is_across_edge) {
                    continue;
                }
                comparison.mismatches.push(Mismatch::new(x, y, actual, tracer));
            }
            *comparison.coverage.0.entry(centre.textures).or_default() += 1;
        }
        comparison
    }

    /// Like [`Self::new`], but compares the pixels on edges too: each must have the colour of some
    /// point within its margin. The scene's floors and ceilings must have plain textures.
    pub fn with_edges(frame: &Frame, tracer: &Tracer) -> Self {
        let mut comparison = Self::default();
        for (x, y) in pixels_of(frame.size()) {
            let actual = frame.colour(x, y);
            let mut samples = points_around(centre_of(x, y)).map(|at_px| sample_at(tracer, at_px));
            if let Some(sample) = samples.find(|sample| sample.allows(actual)) {
                *comparison.coverage.0.entry(sample.textures).or_default() += 1;
            } else {
                comparison.mismatches.push(Mismatch::new(x, y, actual, tracer));
            }
        }
        comparison
    }

    /// Asserts that no pixel differs, and that at least half of the pixels were compared.
    #[track_caller]
    pub fn assert_match(self, frame: &Frame, camera: &Camera) -> Coverage {
        if let Some(first) = self.mismatches.first() {
            let path = keep("oracle", &to_image(frame));
            let count = self.mismatches.len();
            panic!("{count} pixels of {path} are wrong from {camera:?}: {first}");
        }
        let comparable_px = frame.size().pixels() - self.touching_px;
        assert_checked(self.coverage.showing(&[]), comparable_px / 2, "pixels");
        self.coverage
    }
}

fn sample_at(tracer: &Tracer, at_px: DVec2) -> Sample {
    shade(tracer, at_px, &tracer.trace(at_px))
}

/// Asserts that a frame is the picture of a scene, in every pixel that does not lie on an edge.
#[track_caller]
pub fn assert_matches_oracle(
    frame: &Frame,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
) -> Coverage {
    let solids = solids_of(scene);
    let tracer = Tracer::new(scene, &solids, camera, settings);
    Comparison::new(frame, &tracer).assert_match(frame, camera)
}
