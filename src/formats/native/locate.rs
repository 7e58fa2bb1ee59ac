//! Finds a part of a level in the TOML that it was read from.

use super::layer::Rows;
use super::{KEYS, VERSION};
use crate::formats::Error;
use crate::formats::document::{self, TomlTable, Value};
use crate::formats::locate::Subject;
use crate::formats::source::Source;

pub fn locate(source: &Source, subject: Subject, cause: &str) -> Option<Error> {
    let entries = document::parse(source).ok()?;
    let root = TomlTable::root(source, &entries, &KEYS, ("level", VERSION)).ok()?;
    let tables = |key| {
        let items = root.get(key).into_iter().flat_map(Value::one_or_many);
        items.filter_map(|item| item.any_table().ok())
    };
    let in_grid = |cell| Some(Rows::main(root.get("grid")?).ok()?.error(cell, cause));
    match subject {
        Subject::Cell(cell) => in_grid(cell),
        Subject::Thing(position) => {
            let is_it = |thing: &TomlTable| {
                ["x", "y"].map(|key| thing.get(key)?.as_number()) == position.to_array().map(Some)
            };
            let listed = tables("things").find(is_it).map(|thing| thing.error(cause));
            listed.or_else(|| in_grid(position.as_ivec2()))
        }
        Subject::Start(cell) => {
            let given = tables("start").find_map(|start| start.get("z").or(start.get("x")));
            given.map(|value| value.error(cause)).or_else(|| in_grid(cell))
        }
        Subject::ExitTrigger => {
            Some(tables("triggers").find_map(|it| it.get("exit"))?.key_error(cause))
        }
        Subject::Level => Some(root.get("grid")?.key_error(cause)),
    }
}
