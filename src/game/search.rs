//! Breadth-first search over the places around a centre, for paths and for sound.

use std::collections::VecDeque;

use glam::IVec2;

use super::place::Place;

/// The steps to the four neighbours that share a side with a cell.
pub const ORTHOGONAL_DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The fewest orthogonal steps between a centre and each place. It covers only a square around the
/// centre, so that its cost does not grow with the map.
#[derive(Debug, Default)]
pub struct DistanceField {
    centre: IVec2,
    /// The square's places, storey by storey and row by row. One that is cut off has `None`.
    steps: Vec<Option<u16>>,
}

impl DistanceField {
    /// From the middle of a map of 64x64 cells, the size of Wolfenstein's, this covers all of it.
    const RADIUS: i32 = 32;
    const SIDE: u32 = 2 * Self::RADIUS as u32 + 1;

    /// Searches so many storeys. `joins` is given a place that has been reached and one beside it,
    /// which the map may lack, and says whether the search goes on to that.
    pub fn new(centre: Place, storeys: u8, joins: impl Fn(Place, Place) -> bool) -> Self {
        let places = Self::SIDE.pow(2) as usize * usize::from(storeys);
        let mut field = Self { centre: centre.cell, steps: vec![None; places] };
        let Some(middle) = field.index(centre) else { return field };
        field.steps[middle] = Some(0);
        let mut queue = VecDeque::from([(centre, 0)]);
        while let Some((place, steps)) = queue.pop_front() {
            for step in ORTHOGONAL_DIRECTIONS {
                for next in (0..storeys).map(|storey| Place { cell: place.cell + step, storey }) {
                    if let Some(index) = field.index(next)
                        && field.steps[index].is_none()
                        && joins(place, next)
                    {
                        field.steps[index] = Some(steps + 1);
                        queue.push_back((next, steps + 1));
                    }
                }
            }
        }
        field
    }

    /// Returns the steps for a place, or `None` if it is outside the square or cut off.
    pub fn steps(&self, place: Place) -> Option<u16> {
        self.steps[self.index(place)?]
    }

    fn index(&self, place: Place) -> Option<usize> {
        // A negative coordinate wraps to a huge one, so one comparison tests both bounds.
        let local = (place.cell - self.centre + Self::RADIUS).as_uvec2();
        let index = || (u32::from(place.storey) * Self::SIDE + local.y) * Self::SIDE + local.x;
        let index = (local.max_element() < Self::SIDE).then(index)? as usize;
        (index < self.steps.len()).then_some(index)
    }
}
