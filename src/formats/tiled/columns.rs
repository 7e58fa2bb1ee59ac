//! Lays the properties of layers, tiles and areas over one another, in each cell of a Tiled map.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use glam::IVec2;

use super::cells::Gid;
use super::keys::{self, SLAB_ENDS};
use super::layers::FlatLayer;
use super::level::Parts;
use super::objects::Role;
use super::properties::{Literal, Properties, Property};
use super::transcriber::Transcriber;
use crate::formats::Error;
use crate::formats::native::marks;
use crate::limits;
use crate::world::LevelError;

/// A value for each cell of a map, of which each different one is stored once.
pub struct Palette<T> {
    pub values: Vec<Rc<T>>,
    known: HashMap<Rc<T>, u16>,
    /// The index of each cell's value, row by row.
    pub indices: Vec<u16>,
}

impl<T: Eq + Hash> Palette<T> {
    /// Every cell starts with the first value that is added.
    pub fn new(cells: usize) -> Self {
        Self { values: Vec::new(), known: HashMap::new(), indices: vec![0; cells] }
    }

    pub fn index_of(&mut self, value: T) -> Result<u16, LevelError> {
        if let Some(&index) = self.known.get(&value) {
            return Ok(index);
        }
        let what = "different sets of tiles and properties";
        LevelError::at_most(self.values.len() + 1, limits::TILED_COLUMNS, what)?;
        let (value, index) = (Rc::new(value), self.values.len() as u16);
        self.values.push(Rc::clone(&value));
        self.known.insert(value, index);
        Ok(index)
    }
}

/// Returns the properties of each cell: its layers' and tiles' from the bottom up, and then those of
/// the areas over it.
pub fn read(parts: &Parts, transcriber: &Transcriber) -> Result<Palette<Properties>, Error> {
    let size = parts.layers.size;
    let mut stack =
        Stack { parts, transcriber, columns: Palette::new(size.element_product() as usize) };
    stack.columns.index_of(Properties::default()).expect("there is room for one");
    for layer in &parts.layers.tiles {
        let cells = parts.cells.of_layer(layer.layer);
        let cells = cells.map(|(at, tile)| (at - parts.layers.origin, tile));
        stack.lay(cells, |tile| of_tile(parts, layer, tile, transcriber))?;
    }
    for area in parts.objects.iter().filter(|object| object.role == Role::Area) {
        // A cell may have any number of tags, so an area's marks are put on the level itself.
        let mut properties = area.properties.only(&keys::CELL);
        properties.retain(|key, _| !marks::KEYS.contains(&key));
        if properties.iter().any(|(key, _)| key != "z") {
            stack.lay(area.cells(size).map(|cell| (cell, ())), |()| Ok(properties.clone()))?;
        }
    }
    Ok(stack.columns)
}

struct Stack<'a> {
    parts: &'a Parts<'a>,
    transcriber: &'a Transcriber<'a>,
    columns: Palette<Properties>,
}

impl Stack<'_> {
    /// Lays properties over what some cells have so far. Cells of one kind get the same ones.
    fn lay<Kind: Copy + Eq + Hash>(
        &mut self,
        cells: impl Iterator<Item = (IVec2, Kind)>,
        properties_of: impl Fn(Kind) -> Result<Properties, Error>,
    ) -> Result<(), Error> {
        let mut results = HashMap::new();
        // Most cells are like the one before them, and need no look-up.
        let mut latest = None;
        for (cell, kind) in cells {
            let Some(index) = self.parts.layers.index(cell) else { continue };
            let key = (self.columns.indices[index], kind);
            let result = match latest {
                Some((known, result)) if known == key => result,
                _ if let Some(&result) = results.get(&key) => result,
                _ => {
                    let below = &self.columns.values[usize::from(key.0)];
                    let result = self.columns.index_of(stacked(below, properties_of(kind)?));
                    let result = result.map_err(|cause| self.transcriber.error(None, cause))?;
                    *results.entry(key).or_insert(result)
                }
            };
            latest = Some((key, result));
            self.columns.indices[index] = result;
        }
        Ok(())
    }
}

/// Returns `upper` over `below`. A cell has one shape, and its slabs add up.
fn stacked(below: &Properties, mut upper: Properties) -> Properties {
    let mut column = below.clone();
    if keys::shapes().any(|shape| upper.has(shape)) {
        column.retain(|key, _| key != "wall" && keys::shapes().all(|shape| shape != key));
    }
    if let Some(Property { value: Literal::List(lower), .. }) = below.get("slabs")
        && let Some(Property { value: Literal::List(more), place }) = upper.get("slabs")
    {
        // One slab too many is enough for the error.
        let slabs = lower.iter().chain(more).take(limits::SLABS + 1).cloned().collect();
        upper.insert("slabs", Property { value: Literal::List(slabs), place: *place });
    }
    column.overlay(&upper);
    column.only(&keys::CELL)
}

/// Returns what a tile of a layer says of its cell. The tile's properties override the layer's.
fn of_tile(
    parts: &Parts,
    layer: &FlatLayer<u32>,
    tile: Gid,
    transcriber: &Transcriber,
) -> Result<Properties, Error> {
    let name = parts.cells.name(tile, true);
    let mut properties = layer.properties.clone();
    if let Some(own) = parts.map.tilesets()[name.tileset].get_tile(name.id) {
        properties.overlay(&Properties::of(&own.properties).only(&keys::LAYER));
    }
    let mut properties = properties.in_tileset(name.tileset);
    // It says no more than the layer does, and must not wall up a door that is laid over it.
    properties.retain(|key, it| key != "wall" || !matches!(it.value, Literal::Boolean(_)));
    match SLAB_ENDS.map(|key| properties.remove(key)) {
        [Some(bottom), Some(top)] if layer.holds_slabs() => {
            let place = top.place;
            let mut slab = Properties::default();
            slab.insert("bottom", bottom);
            slab.insert("top", top);
            slab.imply("texture", Literal::Tile(name));
            let value = Literal::List(vec![Literal::Table(slab)]);
            properties.insert("slabs", Property { value, place });
        }
        [Some(end), _] | [_, Some(end)] => {
            let cause = "a layer of slabs needs both `slab_bottom` and `slab_top`";
            transcriber.tolerate(transcriber.error(end.place, cause))?;
        }
        [None, None] => {}
    }
    Ok(properties)
}
