//! Comparing a frame with the traced picture, in every pixel that does not lie on an edge.

use std::collections::BTreeMap;
use std::fmt;

use gridcast::glam::{DVec2, DVec3};
use gridcast::render::{Frame, Settings};
use gridcast::world::{Camera, Rgb, Scene, TextureId};

use super::shading::{Sample, shade, to_vector};
use super::solids::solids_of;
use super::tracer::Tracer;
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::pictures::{keep, to_image};
use crate::support::pixels_of;

/// A pixel lies on an edge if its colour changes within this distance of its centre. The renderer
/// rounds positions on the frame to an eighth of a pixel, so it may land on either side there.
const MARGIN_PX: f64 = 0.2;
/// A change of up to this many levels of 255 within the margin is the gradient of fog, not an edge.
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
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { x, y, actual, expected } = self;
        write!(formatter, "pixel {x},{y} is {actual:?} and should be {expected:.1}")
    }
}

#[derive(Default)]
pub struct Comparison {
    coverage: Coverage,
    pub mismatches: Vec<Mismatch>,
}

impl Comparison {
    /// Compares a frame with the picture that the tracer sees.
    pub fn new(frame: &Frame, tracer: &Tracer) -> Self {
        Self::with_samples(frame, |at_px| shade(tracer, at_px, &tracer.trace(at_px)))
    }

    pub fn with_samples(frame: &Frame, sample_at: impl Fn(DVec2) -> Sample) -> Self {
        let mut comparison = Self::default();
        for (x, y) in pixels_of(frame.size()) {
            let centre = sample_at(centre_of(x, y));
            let error_of = |colour: DVec3| (colour - centre.colour).abs().max_element();
            let is_like_centre = |offset: [f64; 2]| {
                let corner = sample_at(centre_of(x, y) + DVec2::from(offset) * MARGIN_PX);
                // A pixel can span many texels of a floor, so equal colours there may be chance.
                error_of(corner.colour) <= GRADIENT_LEVELS
                    && corner.horizontal_texel == centre.horizontal_texel
            };
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
            if !corners.into_iter().all(is_like_centre) {
                continue;
            }
            let actual = frame.colour(x, y);
            // The tiny term allows for the rounding of the tracer's own arithmetic.
            if error_of(to_vector(actual)) > centre.tolerance + 1e-9 {
                comparison.mismatches.push(Mismatch { x, y, actual, expected: centre.colour });
            }
            *comparison.coverage.0.entry(centre.textures).or_default() += 1;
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
        assert_checked(self.coverage.showing(&[]), frame.size().pixels() / 2, "pixels");
        self.coverage
    }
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
