//! Format version 4, for a grid or a picture that was opened with `--open` or `--start`. It stores
//! those two, and after them exactly what version 3 does.
//!
//! **These types are frozen**, in the same way as those of version 1.

use serde::{Deserialize, Serialize};

use super::v3;
use crate::game::{demo, save};
use crate::limits::DEMO_SEGMENTS;

#[derive(Serialize)]
pub struct Save {
    cells: Cells,
    older: v3::Save,
}

#[derive(Serialize)]
pub struct Demo {
    /// There is one for each segment.
    cells: Vec<Cells>,
    older: v3::Demo,
}

#[derive(Serialize, Deserialize)]
struct Cells {
    open: Option<String>,
    start: Option<String>,
}

impl Cells {
    fn of(save: &save::Save) -> Self {
        Self { open: save.parameters.open.clone(), start: save.parameters.start.clone() }
    }

    fn restore(self, save: &mut save::Save) {
        (save.parameters.open, save.parameters.start) = (self.open, self.start);
    }
}

impl From<&save::Save> for Save {
    fn from(save: &save::Save) -> Self {
        Self { cells: Cells::of(save), older: save.into() }
    }
}

impl From<&demo::Demo> for Demo {
    fn from(demo: &demo::Demo) -> Self {
        let cells = demo.segments.iter().map(|segment| Cells::of(&segment.start)).collect();
        Self { cells, older: demo.into() }
    }
}

/// Returns `None` if the data is not exactly one save.
pub fn decode_save(data: &[u8]) -> Option<save::Save> {
    let (cells, older) = postcard::take_from_bytes::<Cells>(data).ok()?;
    let mut save = v3::decode_save(older)?;
    cells.restore(&mut save);
    Some(save)
}

/// Returns `None` if the data is not exactly one demo.
pub fn decode_demo(data: &[u8]) -> Option<demo::Demo> {
    // The length of the list is checked before any memory is taken for it.
    postcard::take_from_bytes::<usize>(data).ok().filter(|&(count, _)| count <= DEMO_SEGMENTS)?;
    let (cells, older) = postcard::take_from_bytes::<Vec<Cells>>(data).ok()?;
    let mut demo = v3::decode_demo(older).filter(|demo| demo.segments.len() == cells.len())?;
    for (cells, segment) in cells.into_iter().zip(&mut demo.segments) {
        cells.restore(&mut segment.start);
    }
    Some(demo::Demo { encoded_bytes: data.len(), ..demo })
}
