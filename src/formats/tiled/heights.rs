//! Reads the heights of a Tiled map from the custom properties of the map, its layers and its
//! tiles. They have the names of the keys of gridcast's own format.

use std::collections::HashMap;

use ::tiled::{Map, Properties, PropertyValue};
use glam::IVec2;

use super::cells::{Cells, Gid};
use super::layers::{FlatLayer, MergedLayers};
use super::properties::{boolean, height, number, property};
use crate::formats::error::quoted;
use crate::formats::heights::{Cover, GivenHeights, HeightRules, Outline};
use crate::limits;
use crate::world::{Height, LevelError, Shape};

/// The properties that make a layer's tiles slabs.
pub const SLAB_ENDS: [&str; 2] = ["slab_bottom", "slab_top"];
/// A map has heights if it uses one of these. Others, such as `height` and `z`, count only then,
/// since a map may well use them for something else.
const SIGNS: [&str; 6] =
    ["floor_height", "ceiling_height", "wall_height", "roof_height", "lift_height", SLAB_ENDS[1]];
const OTHERS: [&str; 5] = ["height", "z", "riser", "roof", SLAB_ENDS[0]];

/// Those of some properties that are about heights, with their names in lower case.
pub fn of_heights(properties: &Properties) -> impl Iterator<Item = (String, PropertyValue)> {
    let names = SIGNS.into_iter().chain(OTHERS);
    names.filter_map(|name| Some((name.to_owned(), property(properties, name)?.clone())))
}

/// What the properties of all the tiles in one cell say.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Column {
    pub heights: GivenHeights,
    pub lift_height: Option<Height>,
    pub base_height: Option<Height>,
    pub riser: Option<Gid>,
    pub roof: Option<Gid>,
    /// The bottom, the top and the tile of each slab.
    pub slabs: Vec<(Height, Height, Gid)>,
}

/// The heights of a map's cells.
pub struct MapHeights {
    /// The different columns.
    pub columns: Vec<Column>,
    /// The index of each cell's column, row by row.
    indices: Vec<u16>,
    /// Whether cells with no tile for a ceiling are open to the sky.
    pub has_sky: bool,
}

impl MapHeights {
    /// Reads the heights, and works out their defaults. Returns `None` if the map has none.
    pub fn read(
        map: &Map,
        cells: &Cells,
        grid: &MergedLayers,
    ) -> Result<Option<(Self, HeightRules)>, String> {
        if !has_heights(map, grid) {
            return Ok(None);
        }
        let in_map = |cause| format!("in the map's properties, {cause}");
        let mut heights = Self {
            columns: vec![Column::default()],
            indices: vec![0; grid.size.element_product() as usize],
            has_sky: boolean(&map.properties, "sky").map_err(in_map)?.unwrap_or(false),
        };
        let mut known = HashMap::from([(Column::default(), 0)]);
        for layer in &grid.tiles {
            heights.add_layer(map, cells, grid, layer, &mut known)?;
        }
        let of_map = given_heights(&map.properties).map_err(in_map)?;
        let rules = HeightRules::new(of_map, grid.size, |at| heights.outline(grid, at));
        Ok(Some((heights, rules)))
    }

    /// The index in [`Self::columns`] of the column of a cell of the map.
    pub fn index_at(&self, grid: &MergedLayers, at: IVec2) -> usize {
        grid.index(at).map_or(0, |index| self.indices[index].into())
    }

    /// Lays a layer's tiles over what the layers below gave their cells.
    fn add_layer(
        &mut self,
        map: &Map,
        cells: &Cells,
        grid: &MergedLayers,
        layer: &FlatLayer<u32>,
        known: &mut HashMap<Column, u16>,
    ) -> Result<(), String> {
        // The same tile over the same column always gives the same result.
        let mut results = HashMap::new();
        for (at, tile) in cells.of_layer(layer.layer) {
            let Some(index) = grid.index(at - grid.origin) else { continue };
            let below = self.indices[index];
            if let Some(&result) = results.get(&(below, tile)) {
                self.indices[index] = result;
                continue;
            }
            let here = |cause: String| {
                format!("the tile at {},{} of layer {}: {cause}", at.x, at.y, quoted(&layer.name))
            };
            let column = self.columns[usize::from(below)].under(tile, layer, cells, map);
            let result = *known.entry(column.map_err(here)?).or_insert_with_key(|column| {
                self.columns.push(column.clone());
                (self.columns.len() - 1) as u16
            });
            LevelError::at_most(self.columns.len(), limits::TILED_COLUMNS, "different heights")
                .map_err(|cause| here(cause.to_string()))?;
            results.insert((below, tile), result);
            self.indices[index] = result;
        }
        Ok(())
    }

    fn outline(&self, grid: &MergedLayers, at: IVec2) -> Outline {
        let cell = grid.at(at);
        let cover = match cell.ceiling {
            Some(_) => Cover::Own,
            None if self.has_sky => Cover::Sky,
            None => Cover::Inherited,
        };
        let shape = if cell.is_wall() { Shape::Wall } else { Shape::Open };
        Outline { shape, cover, heights: self.columns[self.index_at(grid, at)].heights }
    }
}

impl Column {
    /// Returns the column with one more tile on it. A tile's properties override its layer's.
    fn under(
        &self,
        tile: Gid,
        layer: &FlatLayer<u32>,
        cells: &Cells,
        map: &Map,
    ) -> Result<Self, String> {
        let tile_ref = cells.tile_ref(tile, map);
        let mut properties = layer.properties.clone();
        if let Some(own) = tile_ref.tileset.get_tile(tile_ref.id) {
            properties.extend(of_heights(&own.properties));
        }
        let properties = &properties;
        let mut slabs = self.slabs.clone();
        if layer.holds_slabs() {
            let [bottom, top] = SLAB_ENDS.map(|name| {
                height(properties, name)?.ok_or(format!("a slab needs the property `{name}` too"))
            });
            slabs.push((bottom?, top?, tile));
            LevelError::at_most(slabs.len(), limits::SLABS, "slabs in one cell")
                .map_err(|cause| cause.to_string())?;
        } else if SLAB_ENDS.iter().any(|name| property(properties, name).is_some()) {
            return Err("a slab's layer needs the properties `slab_bottom` and `slab_top`".into());
        }
        let sibling = |name| {
            let id = number(properties, name)?;
            let fault = || format!("`{name}` is not the ID of a tile in the same tileset");
            id.map(|id| cells.sibling(tile, id).ok_or_else(fault)).transpose()
        };
        Ok(Self {
            heights: given_heights(properties)?.or(self.heights),
            lift_height: height(properties, "lift_height")?.or(self.lift_height),
            base_height: height(properties, "z")?.or(self.base_height),
            riser: sibling("riser")?.or(self.riser),
            roof: sibling("roof")?.or(self.roof),
            slabs,
        })
    }
}

fn has_heights(map: &Map, grid: &MergedLayers) -> bool {
    let has_sign = |it: &Properties| SIGNS.iter().any(|name| property(it, name).is_some());
    let mut tiles = map.tilesets().iter().flat_map(|tileset| tileset.tiles());
    has_sign(&map.properties)
        || grid.tiles.iter().any(|layer| has_sign(&layer.properties) || layer.holds_slabs())
        || tiles.any(|(_, tile)| has_sign(&tile.properties))
}

fn given_heights(properties: &Properties) -> Result<GivenHeights, String> {
    Ok(GivenHeights {
        floor: height(properties, "floor_height")?,
        ceiling: height(properties, "ceiling_height")?,
        wall: height(properties, "wall_height")?,
        roof: height(properties, "roof_height")?,
        top: height(properties, "height")?,
    })
}
