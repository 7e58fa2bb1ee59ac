//! Finding where two renderings differ. There is no tolerance.

use glam::UVec2;

use super::{Frame, Hits};

/// How two renderings of one plan differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Difference {
    /// Columns whose rays ended differently.
    pub columns: usize,
    /// The leftmost of them.
    pub first_column: Option<u32>,
    /// Pixels that differ.
    pub pixels: usize,
    /// The first of them, in reading order.
    pub first_pixel: Option<UVec2>,
}

impl Difference {
    /// Compares hits and pixels. What only one side has counts as different.
    pub fn between(expected: (&Hits, &Frame), actual: (&Hits, &Frame)) -> Self {
        let (expected_hits, expected_frame) = expected;
        let (actual_hits, actual_frame) = actual;
        let (columns, first_column) = mismatches(&expected_hits.columns, &actual_hits.columns);
        let (pixels, first_pixel) = mismatches(expected_frame.pixels(), actual_frame.pixels());
        let width = expected_frame.size().width();
        let first_pixel = first_pixel.map(|index| UVec2::new(index % width, index / width));
        Self { columns, first_column, pixels, first_pixel }
    }

    /// Whether the two are the same.
    pub fn is_none(&self) -> bool {
        self.columns == 0 && self.pixels == 0
    }
}

/// How many items differ, and the index of the first.
fn mismatches<T: PartialEq>(expected: &[T], actual: &[T]) -> (usize, Option<u32>) {
    if expected == actual {
        return (0, None);
    }
    let indices = 0..expected.len().max(actual.len());
    let mut differing = indices.filter(|&index| expected.get(index) != actual.get(index));
    let first = differing.next().map(|index| index as u32);
    (1 + differing.count(), first)
}

/// Black where two frames agree, and magenta where they differ by however little.
pub fn difference_picture(expected: &Frame, actual: &Frame) -> Frame {
    let mut picture = expected.clone();
    for (pixel, other) in picture.pixels_mut().iter_mut().zip(actual.pixels()) {
        *pixel = if pixel == other { 0xff00_0000 } else { 0xffff_00ff };
    }
    picture
}
