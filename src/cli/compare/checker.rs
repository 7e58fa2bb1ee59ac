//! Checking backends against the reference frame after frame, and explaining the first difference.

use std::path::Path;

use pollster::block_on;

use super::repeat;
use crate::cli::{Failure, save};
use crate::render::compare::{Difference, difference_picture};
use crate::render::gpu::describe;
use crate::render::{Backend, Frame, GpuBackend, Plan, cpu, reference};

/// A backend, with what it has got wrong so far.
pub struct Candidate {
    pub backend: Backend,
    pub runs_on: String,
    pub differing_pixels: usize,
    pub differing_columns: usize,
}

impl Candidate {
    pub fn gpu(backend: Box<GpuBackend>) -> Self {
        Self::new(describe(&backend.gpu.device().adapter_info()), Backend::Gpu(backend))
    }

    pub fn cpu(renderer: cpu::Renderer) -> Self {
        Self::new(renderer.to_string(), Backend::Cpu(renderer))
    }

    fn new(runs_on: String, backend: Backend) -> Self {
        Self { backend, runs_on, differing_pixels: 0, differing_columns: 0 }
    }
}

pub struct Checker<'a> {
    pub candidates: Vec<Candidate>,
    /// The number of frames that have been checked.
    pub frames: u32,
    /// Where the first difference was, and how to see it again.
    pub first_difference: Option<String>,
    /// The folder for the pictures of that difference.
    output: &'a Path,
    /// The folder that the candidates' shaders came from, unless they are the embedded ones.
    shaders: Option<&'a Path>,
    /// The last frame of the reference, and of a candidate.
    pub expected: Frame,
    pub actual: Frame,
}

impl<'a> Checker<'a> {
    pub fn new(candidates: Vec<Candidate>, output: &'a Path, shaders: Option<&'a Path>) -> Self {
        Self {
            candidates,
            frames: 0,
            first_difference: None,
            output,
            shaders,
            expected: Frame::default(),
            actual: Frame::default(),
        }
    }

    /// Checks one frame. `repeat` gives the arguments that bring the same frame again.
    pub fn check(&mut self, plan: &Plan, repeat: impl Fn() -> Vec<String>) -> Result<(), Failure> {
        let expected_hits = reference::render(plan, &mut self.expected);
        for index in 0..self.candidates.len() {
            let hits = block_on(self.candidates[index].backend.render(plan, &mut self.actual))?;
            let difference =
                Difference::between((&expected_hits, &self.expected), (&hits, &self.actual));
            let first = match difference.first_column {
                Some(column) => format!("first column whose ray ended differently: {column}"),
                None => "every column's ray ended alike".into(),
            };
            self.note(index, &difference, &first, &repeat);
        }
        self.frames += 1;
        Ok(())
    }

    /// Counts how a candidate's `actual` differs from `expected`, and explains it if it is the first
    /// difference. `detail` says what the colours do not show.
    pub fn note(
        &mut self,
        index: usize,
        difference: &Difference,
        detail: &str,
        repeat: impl Fn() -> Vec<String>,
    ) {
        let candidate = &mut self.candidates[index];
        candidate.differing_pixels += difference.pixels;
        candidate.differing_columns += difference.columns;
        if !difference.is_none() && self.first_difference.is_none() {
            let command = repeat::command(repeat(), self.shaders, candidate);
            let frames = [&self.expected, &self.actual];
            let explanation = explain(self.output, candidate, difference, detail, frames);
            self.first_difference = Some(format!("{explanation}\n  repeat it with: {command}"));
        }
    }
}

/// Writes the pictures of a difference, and says where it is.
fn explain(
    output: &Path,
    candidate: &Candidate,
    difference: &Difference,
    detail: &str,
    [expected, actual]: [&Frame; 2],
) -> String {
    let name = candidate.backend.name();
    let mut lines = vec![format!("`{name}` on {} differs from the reference", candidate.runs_on)];
    lines.push(detail.into());
    if let Some([x, y]) = difference.first_pixel.map(<[u32; 2]>::from) {
        let (got, wanted) = (actual.colour(x, y), expected.colour(x, y));
        lines
            .push(format!("first pixel: column {x}, row {y}, is {got:?} and should be {wanted:?}"));
    }
    // Should this fail, so will the writes, which say why.
    _ = std::fs::create_dir_all(output);
    for (what, frame) in [
        ("reference", expected),
        (name, actual),
        ("difference", &difference_picture(expected, actual)),
    ] {
        let path = output.join(format!("compare-{what}.png"));
        lines.push(match save(&path, &frame.to_png()) {
            Ok(()) => format!("wrote {}", path.display()),
            Err(failure) => failure.to_string(),
        });
    }
    lines.join("\n  ")
}
