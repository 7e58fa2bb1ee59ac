//! The command that shows a difference again.

use std::path::Path;

use super::Candidate;
use crate::bench::Pose;
use crate::cli::args::LevelArgs;
use crate::render::{Backend, Settings};

pub fn pose(level: &LevelArgs, Pose { camera, settings, moment }: &Pose) -> Vec<String> {
    [
        vec![level.path().display().to_string()],
        flag("map", level.map),
        flag("palette", level.palette.as_deref().map(Path::display)),
        flag("open", level.open.as_ref()),
        flag("start", level.start.as_ref()),
        flag("difficulty", level.difficulty),
        flag("pos", Some(format!("{},{}", camera.position.x, camera.position.y))),
        flag("z", Some(camera.z())),
        flag("angle", Some(camera.angle_deg)),
        flag("pitch", Some(camera.pitch_deg)),
        flag("eye-height", Some(camera.eye_height)),
        flag("moment", Some(moment)),
        picture(settings),
    ]
    .concat()
}

pub fn demo(path: &Path, frames: u32, settings: &Settings) -> Vec<String> {
    [flag("demo", Some(path.display())), flag("frames", Some(frames)), picture(settings)].concat()
}

pub fn command(frame: Vec<String>, shaders: Option<&Path>, candidate: &Candidate) -> String {
    let backend = match &candidate.backend {
        Backend::Gpu(backend) => vec![
            flag("backend", Some("gpu")),
            flag("kernel", Some(backend.kernel)),
            flag("strip-rows", Some(backend.renderer.strip_rows())),
            flag("adapter", Some(&candidate.runs_on)),
            flag("shaders", shaders.map(Path::display)),
        ],
        Backend::Cpu(renderer) => vec![
            flag("backend", Some("cpu")),
            flag("threads", Some(renderer.threads())),
            flag("simd", Some(renderer.simd())),
        ],
        Backend::Reference => Vec::new(),
    };
    let words = [frame, backend.concat()].concat();
    let quoted = shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL");
    format!("gridcast compare {quoted}")
}

fn picture(settings: &Settings) -> Vec<String> {
    [
        flag("size", Some(settings.size)),
        flag("fov", settings.fov_deg),
        flag("view-distance", settings.view_distance),
        flag("shading", Some(settings.shading)),
        flag("filter", Some(settings.filter)),
        flag("lighting", Some(settings.lighting)),
        flag("view", Some(settings.layout)),
    ]
    .concat()
}

fn flag(name: &str, value: Option<impl ToString>) -> Vec<String> {
    value.map_or(Vec::new(), |value| vec![format!("--{name}"), value.to_string()])
}
