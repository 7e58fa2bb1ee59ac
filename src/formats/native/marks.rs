//! Marks on cells: tags, and floors that hurt or slow. A legend's entry marks the cells of its
//! character, and an item of `areas` marks a rectangle.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::TRIGGERS_VERSION;
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value};
use crate::limits;
use crate::world::gameplay::Gameplay;
use crate::world::grid::cells_between;
use crate::world::table::Table;
use crate::world::triggers::{Hazard, Tag, TagId};
use crate::world::{Height, LevelError};

pub(in crate::formats) const KEYS: [&str; 3] = ["tag", "damage", "speed"];

/// What one table says of its cells.
#[derive(Clone, Copy, Default)]
pub(in crate::formats) struct Mark {
    pub tag: Option<TagId>,
    hazard: Option<Hazard>,
}

impl Mark {
    pub fn of_tag(tag: Option<TagId>) -> Self {
        Self { tag, hazard: None }
    }

    pub fn is_empty(&self) -> bool {
        self.tag.is_none() && self.hazard.is_none()
    }
}

/// Collects the marks of a level.
#[derive(Default)]
pub(in crate::formats) struct Marks {
    tags: Table<Tag>,
    hazards: BTreeMap<[i32; 2], Hazard>,
    count: usize,
}

impl Marks {
    /// Reads the [`KEYS`] of a table.
    pub fn read(&mut self, table: TomlTable) -> Result<Mark, Error> {
        table.since_version(TRIGGERS_VERSION, &KEYS)?;
        let damage = table.read("damage", |value| value.whole(0..=u8::MAX.into()))?;
        let speed = table.read("speed", |value| value.number(0.1..=1.0))?;
        let hazard = (damage.is_some() || speed.is_some()).then(|| Hazard {
            z: None,
            damage: damage.unwrap_or(0) as u8,
            speed_q8: (speed.unwrap_or(1.0) * 256.0).round() as u16,
        });
        Ok(Mark { tag: self.tag(table)?, hazard })
    }

    /// Reads the `tag` of a table.
    pub fn tag(&mut self, table: TomlTable) -> Result<Option<TagId>, Error> {
        table.since_version(TRIGGERS_VERSION, &["tag"])?.read("tag", |value| {
            let name = value.name()?;
            let id =
                self.tags.find(&name).unwrap_or_else(|| self.tags.insert(&name, Tag::default()));
            LevelError::at_most(self.tags.len(), limits::TAGS, "tags")
                .map_err(|it| value.error(it))?;
            Ok(id)
        })
    }

    /// Marks the floor of a cell that lies at the height `z`, or else its ground.
    pub fn put(&mut self, cell: IVec2, z: Option<f64>, mark: Mark) -> Result<(), LevelError> {
        if mark.is_empty() {
            return Ok(());
        }
        let z = z.map(Height::new).transpose()?;
        if let Some(tag) = mark.tag {
            self.tags[tag].cells.insert(cell.to_array(), z);
        }
        self.hazards.extend(mark.hazard.map(|hazard| (cell.to_array(), Hazard { z, ..hazard })));
        self.count += 1;
        LevelError::at_most(self.count, limits::MARKED_CELLS, "cells that are tagged, hurt or slow")
    }

    /// Tags the light that has this index.
    pub fn put_light(&mut self, light: usize, tag: Option<TagId>) {
        if let Some(tag) = tag {
            self.tags[tag].lights.push(light);
        }
    }

    /// Reads an item of `areas`, in a map of this size.
    pub fn read_area(&mut self, value: Value, map: UVec2) -> Result<(), Error> {
        let table = value.table(&[&["x", "y", "width", "height", "z"][..], &KEYS].concat())?;
        let span = |[start, length]: [&str; 2], side: u32| {
            let first = table.require(start)?.whole(0..=side - 1)?;
            let cells = table.read(length, |value| value.whole(1..=side - first))?.unwrap_or(1);
            Ok::<_, Error>([first, first + cells - 1].map(|it| it as i32))
        };
        let ([west, east], [north, south]) =
            (span(["x", "width"], map.x)?, span(["y", "height"], map.y)?);
        let (mark, z) = (self.read(table)?, super::objects::z(table)?);
        if mark.is_empty() {
            return Err(value.error("an area needs a `tag`, a `damage` or a `speed`"));
        }
        let mut cells = cells_between(IVec2::new(west, north), IVec2::new(east, south));
        cells.try_for_each(|cell| self.put(cell, z, mark)).map_err(|cause| value.error(cause))
    }

    pub fn finish(self, gameplay: &mut Gameplay) {
        (gameplay.tags, gameplay.hazards) = (self.tags, self.hazards);
    }
}
