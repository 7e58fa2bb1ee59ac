//! Reads the objects of a Tiled map as things, lights, areas, triggers and the start.

use glam::{IVec2, UVec2};

use super::keys;
use super::level::Reader;
use super::objects::{Object, PICTURES, Role};
use super::properties::{Literal, Properties};
use super::tiles::{TileRef, Usage};
use crate::formats::document::Value;
use crate::formats::native::sounds::Sounds;
use crate::formats::native::triggers::TriggerReader;
use crate::formats::native::{marks, objects, read_start};
use crate::formats::{Error, start};
use crate::limits;
use crate::world::{Level, LevelError, Light, Sprite};

impl<'a> Reader<'a> {
    /// Adds the things and the lights, and the marks of all objects.
    pub fn place_objects(&mut self, level: &mut Level) -> Result<(), Error> {
        let (mut outside, mut ignored) = (Vec::new(), Vec::new());
        for object in self.parts.objects {
            match object.role {
                // Scenery often hangs over the edge of a map that was made for another program.
                Role::Light | Role::Thing if level.check_position(object.position, "").is_err() => {
                    outside.push(object)
                }
                Role::Light => {
                    self.place_light(object, level)?;
                    self.place_thing(object, level)?;
                }
                Role::Thing => self.place_thing(object, level)?,
                Role::Area => self.mark(object, &marks::KEYS, level.size())?,
                Role::Start | Role::Trigger => self.mark(object, &["tag"], level.size())?,
                Role::Nothing => ignored.push(object),
            }
        }
        let kinds = "no tile, start, light, enemy, pickup, area or trigger, and is left out";
        if let Some(warning) = self.about_all(&ignored, kinds) {
            self.transcriber.warn(warning);
        }
        let error = self.about_all(&outside, "outside the map");
        error.map_or(Ok(()), |error| self.transcriber.tolerate(error))
    }

    /// Says what the first of some objects is, and counts the others.
    fn about_all(&self, objects: &[&Object], what: &str) -> Option<Error> {
        let (first, others) = objects.split_first()?;
        let more = match others.len() {
            0 => String::new(),
            count => format!(", as are {count} more"),
        };
        Some(self.transcriber.error(first.place, format!("object {} is {what}{more}", first.id)))
    }

    /// Returns those of an object's properties that have some keys.
    fn properties_of(&self, object: &Object, keys: &[&str]) -> Properties {
        let mut properties = object.properties.only(keys);
        // In a flat map, `z` is more likely to be the order of drawing.
        properties.retain(|key, _| key != "z" || self.has_heights);
        properties
    }

    fn place_light(&mut self, object: &Object, level: &mut Level) -> Result<(), Error> {
        let given = self.properties_of(object, keys::LIGHT);
        let (light, tag) = self.transcriber.leniently(given, |given| {
            self.read(given, object.place, |it, value| objects::legend_light(value, &mut it.marks))
        })?;
        let light = Light { position: object.position, ..light };
        objects::add_light(level, &mut self.marks, (light, tag))
            .map_err(|cause| self.transcriber.error(object.place, cause))
    }

    fn place_thing(&mut self, object: &Object, level: &mut Level) -> Result<(), Error> {
        let given = self.properties_of(object, keys::THING);
        let thing = self.transcriber.leniently(given, |mut given| {
            self.imply_picture(object, &mut given)?;
            if !PICTURES.iter().any(|key| given.has(key)) {
                return Ok(None);
            }
            if let Some(angle_deg) = object.rotation_deg() {
                given.imply("angle", Literal::number(angle_deg));
            }
            self.read(given, object.place, |reader, value| {
                objects::legend_thing(value, &mut reader.textures, &mut reader.marks).map(Some)
            })
        })?;
        let Some((sprite, entity)) = thing else {
            if object.role == Role::Thing {
                let cause = "this has no tile, `enemy`, `pickup` or `texture`, and is left out";
                self.transcriber.warn(self.transcriber.error(object.place, cause));
            }
            return Ok(());
        };
        let sprite = Sprite { position: object.position, ..sprite };
        objects::add_thing(level, &mut self.marks, (sprite, entity))
            .map_err(|cause| self.transcriber.error(object.place, cause))
    }

    /// Makes a thing the enemy or the pickup that it is named for, or else gives it its tile for a
    /// picture. An enemy's or a pickup's tile only stands for it in the editor.
    fn imply_picture(&mut self, object: &Object, given: &mut Properties) -> Result<(), Error> {
        if given.has("enemy") || given.has("pickup") {
            return Ok(());
        }
        if let Some((key, name)) = &object.kind {
            given.imply(key, Literal::text(name));
        } else if let Some(tile) = object.data.get_tile() {
            if !given.has("texture") {
                let flips = [tile.flip_h, tile.flip_v, tile.flip_d];
                let tile = TileRef { tileset: tile.get_tileset(), id: tile.id(), flips };
                let name = self.tiles.name(&mut self.textures, tile, Usage::Sprite)?;
                given.imply("texture", Literal::text(&name));
            }
            let height = object.height().unwrap_or(1.0);
            let scale = height.clamp(*Sprite::SCALE.start(), *Sprite::SCALE.end());
            if scale != height && !given.has("scale") {
                let cause =
                    format!("this is {height:.1} cells tall, and is drawn at the limit of {scale}");
                self.transcriber.warn(self.transcriber.error(object.place, cause));
            }
            given.imply("scale", Literal::number(scale));
        }
        Ok(())
    }

    /// Puts on an object's cells the mark that some of its keys make.
    fn mark(&mut self, object: &Object, keys: &[&str], map: UVec2) -> Result<(), Error> {
        if !keys.iter().any(|key| object.properties.has(key)) {
            return Ok(());
        }
        let given = self.properties_of(object, &[keys, &["z"]].concat());
        let marked = self.transcriber.leniently(given, |given| {
            self.read(given, object.place, |reader, value| {
                let table = value.any_table()?;
                let (mark, z) = (reader.marks.read(table)?, objects::z(table)?);
                let mut cells = object.cells(map);
                let put = cells.try_for_each(|cell| reader.marks.put(cell, z, mark));
                put.map_err(|cause| value.error(cause))
            })
        });
        marked.or_else(|error| self.transcriber.tolerate(error))
    }

    /// Refuses a map whose shapes would take too long to turn into cells.
    pub fn check_areas(&self) -> Result<(), Error> {
        let mut cells = 0;
        let shapes = self.parts.objects.iter();
        for object in
            shapes.filter(|it| matches!(it.role, Role::Area | Role::Trigger | Role::Start))
        {
            let [first, last] = object.bounds(self.parts.layers.size);
            cells += (last - first + 1).max(IVec2::ZERO).element_product() as usize;
            LevelError::at_most(cells, limits::LAYER_CELLS, "cells around its areas")
                .map_err(|cause| self.transcriber.error(object.place, cause))?;
        }
        Ok(())
    }

    /// Sets the start: the one that an object or a tile marks, or else a chosen one.
    pub fn place_start(&mut self, level: &mut Level) -> Result<(), Error> {
        let transcriber = self.transcriber;
        let of_tiles = self.parts.layers.starts.iter().map(|cell| (cell.as_dvec2() + 0.5, None));
        let of_objects = self.parts.objects.iter().filter(|object| object.role == Role::Start);
        let mut starts = of_tiles.chain(of_objects.map(|object| (object.position, Some(object))));
        let Some((position, object)) = starts.next() else {
            level.start = start::choose(level);
            return Ok(());
        };
        if let Some((second, object)) = starts.next() {
            let cause = format!("there are starts at both {position} and {second}");
            transcriber.tolerate(transcriber.error(object.and_then(|it| it.place), cause))?;
        }
        let place = object.and_then(|object| object.place);
        level.check_position(position, "the start").map_err(|it| transcriber.error(place, it))?;
        let angle_deg = object.and_then(Object::rotation_deg).map(f64::from);
        let marked = start::camera_at(level, position, angle_deg);
        let given = object.map(|it| self.properties_of(it, keys::START)).unwrap_or_default();
        // The caller warns of a start inside a solid, wherever that start comes from.
        level.start = transcriber.leniently(given, |given| {
            let read = |value: Value| read_start(Some(value), Some(marked), level, &mut Vec::new());
            transcriber.read(given, place, read)
        })?;
        Ok(())
    }

    /// Adds the triggers to a level whose tags are all in place.
    pub fn add_triggers(
        &mut self,
        level: &mut Level,
        sounds: &mut Sounds<'a>,
    ) -> Result<(), Error> {
        let transcriber = self.transcriber;
        let mut tables = Vec::new();
        for object in self.parts.objects.iter().filter(|object| object.role == Role::Trigger) {
            match self.with_textures(object.properties.only(&keys::TRIGGER)) {
                Ok(properties) => tables.push((properties, object.place)),
                Err(error) => transcriber.tolerate(error)?,
            }
        }
        let mut triggers = TriggerReader::new(level, &mut self.textures, sounds);
        for (properties, place) in tables {
            // Half a trigger could do harm, so one with a mistake is left out as a whole.
            (transcriber.read(properties, place, |value| triggers.add(value)))
                .or_else(|error| transcriber.tolerate(error))?;
        }
        triggers.warnings.into_iter().for_each(|warning| transcriber.warn(warning));
        Ok(())
    }
}
