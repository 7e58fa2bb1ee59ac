//! Finds the object of a Tiled map that a part of its level came from.

use glam::IVec2;

use super::cells::Cells;
use super::layers::MergedLayers;
use super::objects::{self, Object, Role};
use crate::formats::game::Manifest;
use crate::formats::locate::Subject;
use crate::formats::source::Source;
use crate::formats::{Edition, Error, Files};

/// Makes an error that points at the object that a subject came from. The cells of a layer have no
/// lines of their own, so a cell is named as the editor's status bar names it.
pub(in crate::formats) fn locate(
    files: &dyn Files,
    source: &Source,
    subject: Subject,
    cause: &str,
) -> Option<Error> {
    let (map, mut contents, _) = super::parse(files, source, Edition::Latest).ok()?;
    let elements = std::mem::take(&mut contents.objects);
    let cells = Cells::unpack(contents, source, &map).ok()?;
    let layers = MergedLayers::new(&map, &cells, &mut Vec::new()).ok()?;
    let list = |game: &Manifest| Ok(objects::list(&map, &layers, &elements, game, Edition::Latest));
    let objects = Manifest::around(files, source.path, list).ok()?;

    let is_subject = |object: &&Object| match (subject, object.role) {
        (Subject::Cell(cell), Role::Area | Role::Trigger) => {
            object.cells(layers.size).any(|it| it == cell)
        }
        (Subject::Thing(position), Role::Thing | Role::Light) => object.position == position,
        (Subject::Start(_), Role::Start) => true,
        (Subject::ExitTrigger, Role::Trigger) => object.properties.has("exit"),
        _ => false,
    };
    let cell = match subject {
        Subject::Cell(cell) | Subject::Start(cell) => Some(cell),
        Subject::Thing(position) => Some(position.as_ivec2()),
        Subject::ExitTrigger | Subject::Level => None,
    };
    Some(match objects.iter().find(is_subject).and_then(|object| object.place) {
        Some(place) => source.error(place.offset, cause),
        None => {
            let IVec2 { x, y } = cell? + layers.origin;
            let is_named = cause.contains(&format!("cell {x},{y}"));
            let lead = if is_named { String::new() } else { format!("in the cell {x},{y}, ") };
            Error::in_file(source.path, lead + cause)
        }
    })
}
