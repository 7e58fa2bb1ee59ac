//! Turns the grids of a gridcast level and their legends into tiles, things, lights and a start.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};

use glam::IVec2;

use super::HEIGHTS_VERSION;
use super::height_grid::{self, HeightGrids};
use super::layer::{Layer, Legend, Rows};
use super::legend::Entry;
use super::marks::Marks;
use super::textures::Textures;
use crate::formats::document::{TomlTable, Value};
use crate::formats::heights::{Cover, GivenHeights, HeightRules, Outline};
use crate::formats::start::StartMarker;
use crate::formats::wall_grid::GridCell;
use crate::formats::{Error, walls};
use crate::limits;
use crate::world::{Atlas, Axis, Camera, Level, LevelError, Shape, TextureId, Tile};

/// Builds a level from the grids, and returns it with the start that the main grid marks, if any.
pub(super) fn read<'a>(
    root: TomlTable<'a>,
    shared_legend: Option<TomlTable<'a>>,
    textures: &mut Textures<'a>,
    marks: &mut Marks,
    warnings: &mut Vec<Error>,
) -> Result<(Level, Option<Camera>), Error> {
    let floor = match root.get("floor") {
        Some(value) => textures.get(value)?,
        None => textures.builtin(walls::FLOOR)?,
    };
    let ceiling = match root.get("ceiling") {
        Some(value) => textures.ceiling(value)?,
        None => Some(textures.builtin(walls::CEILING)?),
    };
    let has_heights = root.version >= HEIGHTS_VERSION;
    let riser = has_heights.then(|| textures.wall(1)).transpose()?;
    let ground = Tile::open(floor, ceiling).with_riser(riser);

    // The legend is read first. If `grid` is missing, it was most likely written below `[legend]`,
    // and the legend's error says so.
    let legend = Legend::read(root, "legend", |value| Entry::read(value, ground, textures, marks))?;
    let rows = match root.get("grid") {
        None if let Some(rows) = height_grid::open_map(root, textures)? => rows,
        _ => Rows::main(root.require("grid")?)?,
    };
    warnings.extend(rows.check_lengths());
    let entries = legend.apply(&rows, |character| {
        if let Some(value) = shared_legend.and_then(|legend| legend.get(&character.to_string())) {
            return Entry::read(value.in_version(root.version), ground, textures, marks).map(Some);
        }
        GridCell::of(character).map(|cell| Entry::implied(cell, ground, textures)).transpose()
    })?;
    let floors = overlay(root, &rows, ["floor_grid", "floor_legend"], |value| textures.get(value))?;
    let ceilings =
        overlay(root, &rows, ["ceiling_grid", "ceiling_legend"], |value| textures.ceiling(value))?;
    let heights = HeightGrids::read(root, &rows, textures)?;

    let mut grids = Grids { rows, entries, floors, ceilings, heights, rules: None };
    if has_heights {
        let of_level = GivenHeights {
            floor: root.read("floor_height", Value::height)?,
            ceiling: root.read("ceiling_height", Value::height)?,
            wall: root.read("wall_height", Value::height)?,
            ..GivenHeights::default()
        };
        grids.rules = Some(HeightRules::new(of_level, grids.rows.size, |cell| grids.outline(cell)));
    }
    let mut level = grids.build_tiles()?;
    let start = grids.place_contents(root, marks, &mut level)?;
    Ok((level, start))
}

/// An optional grid of floors or ceilings. A cell of `None` keeps what the main legend gave it.
type Overlay<T> = Option<Layer<Option<T>>>;

/// Reads the floor grid or the ceiling grid, with its legend.
fn overlay<'a, T>(
    root: TomlTable<'a>,
    main: &Rows<'a>,
    [grid_key, legend_key]: [&'static str; 2],
    mut parse: impl FnMut(Value<'a>) -> Result<T, Error>,
) -> Result<Overlay<T>, Error> {
    let legend = Legend::read(root, legend_key, |value| parse(value).map(Some))?;
    match (root.get(grid_key), root.get(legend_key)) {
        (Some(grid), _) => {
            let implied = |character| match character {
                ' ' | '.' | '#' => Ok(Some(None)),
                _ => Ok(None),
            };
            legend.apply(&main.overlay(grid)?, implied).map(Some)
        }
        (None, Some(legend)) => {
            Err(legend.key_error(format!("there is no `{grid_key}` for this legend")))
        }
        (None, None) => Ok(None),
    }
}

/// The parts of a tile that may differ between two cells with the same character.
#[derive(Clone, Copy, PartialEq)]
struct Variation {
    axis: Axis,
    floor: TextureId,
    ceiling: Option<TextureId>,
    heights: GivenHeights,
}

/// The main grid and its overlays, with every character looked up.
struct Grids<'a> {
    rows: Rows<'a>,
    entries: Layer<Entry>,
    floors: Overlay<TextureId>,
    ceilings: Overlay<Option<TextureId>>,
    heights: HeightGrids,
    /// A level of version 1 has no heights, and so no rules for them.
    rules: Option<HeightRules>,
}

impl Grids<'_> {
    fn build_tiles(&self) -> Result<Level, Error> {
        // A new level is filled with one tile. The first cell's is taken, so that no unused tile
        // counts towards the limit.
        let (corner, entry) = self.entries.cells().next().expect("a map has a cell");
        let ground = self.tile(corner, entry, self.variation(corner, entry)?)?;
        let level = Level::new(self.rows.size.x, self.rows.size.y, Atlas::default(), ground);
        let mut level = level.map_err(|cause| self.rows.error(corner, cause))?;

        let mut ids = HashMap::new();
        // A character nearly always gives the tile that it gave last time, so that is cached to
        // spare hashing a tile for every cell.
        let mut latest = vec![None; self.entries.kinds()];
        for (cell, entry) in self.entries.cells() {
            let variation = self.variation(cell, entry)?;
            let latest = &mut latest[self.entries.kind(cell)];
            let id = match *latest {
                Some((known, id)) if known == variation => id,
                _ => match ids.entry(self.tile(cell, entry, variation)?) {
                    Occupied(known) => *known.get(),
                    Vacant(new) => {
                        let id = level.add_tile(*new.key());
                        *new.insert(id.map_err(|cause| self.too_many_tiles(cell, cause))?)
                    }
                },
            };
            *latest = Some((variation, id));
            level.set(cell.x as u32, cell.y as u32, id);
        }
        Ok(level)
    }

    fn too_many_tiles(&self, cell: IVec2, cause: LevelError) -> Error {
        let advice = "; each different height makes one, so round the grid's heights with `step`";
        self.rows
            .error(cell, format!("{cause}{}", if self.heights.is_empty() { "" } else { advice }))
    }

    /// The tile of a legend entry in one of its variations.
    fn tile(&self, cell: IVec2, entry: &Entry, variation: Variation) -> Result<Tile, Error> {
        let Variation { axis, floor, ceiling, heights } = variation;
        let mut tile = Tile { floor, ceiling, ..entry.tile_along(axis) };
        if tile.shape == Shape::Open {
            tile.faces = [floor; 4];
        }
        let Some(rules) = &self.rules else { return Ok(tile) };
        rules.apply(tile, heights).map_err(|cause| {
            self.rows.error(cell, format!("in the cell {},{}, {cause}", cell.x, cell.y))
        })
    }

    fn outline(&self, cell: IVec2) -> Outline {
        let entry = self.entries.get(cell).expect("the cell is inside the map");
        let patterned = self.ceilings.as_ref().and_then(|ceilings| *ceilings.get(cell)?);
        let cover = match patterned.unwrap_or(entry.tile.ceiling) {
            None => Cover::Sky,
            Some(_) if patterned.is_some() || entry.has_own_ceiling => Cover::Own,
            Some(_) => Cover::Inherited,
        };
        Outline { shape: entry.tile.shape, cover, heights: self.heights.at(cell).or(entry.heights) }
    }

    fn variation(&self, cell: IVec2, entry: &Entry) -> Result<Variation, Error> {
        let axis = match entry.axis {
            None if entry.is_thin() => self.infer_axis(cell)?,
            axis => axis.unwrap_or(Axis::X),
        };
        let floor = self.floors.as_ref().and_then(|floors| *floors.get(cell)?);
        let ceiling = self.ceilings.as_ref().and_then(|ceilings| *ceilings.get(cell)?);
        let is_uncovered = self.rules.as_ref().is_some_and(|rules| rules.is_uncovered(cell));
        Ok(Variation {
            axis,
            floor: floor.unwrap_or(entry.tile.floor),
            ceiling: ceiling.unwrap_or(entry.tile.ceiling).filter(|_| !is_uncovered),
            heights: self.heights.at(cell).or(entry.heights),
        })
    }

    /// Infers the axis of a door or a pane, which spans the gap between its neighbours. A wall
    /// counts for more than another door or pane, but two of those outweigh one wall.
    fn infer_axis(&self, cell: IVec2) -> Result<Axis, Error> {
        let support = |neighbour| match self.entries.get(neighbour) {
            Some(entry) if entry.tile.shape.is_solid() => 3,
            Some(entry) if entry.is_thin() => 2,
            _ => 0,
        };
        let along = |step: IVec2| support(cell - step) + support(cell + step);
        match along(IVec2::Y).cmp(&along(IVec2::X)) {
            Ordering::Greater => Ok(Axis::X),
            Ordering::Less => Ok(Axis::Y),
            Ordering::Equal => Err(self.rows.error(
                cell,
                "the walls around this cell do not show which way it faces; \
                 give it `axis = \"x\"` (passed east and west) or `axis = \"y\"`",
            )),
        }
    }

    /// Adds the things, specials, marks and lights that the legend puts in cells, and finds the start.
    fn place_contents(
        &self,
        root: TomlTable,
        marks: &mut Marks,
        level: &mut Level,
    ) -> Result<Option<Camera>, Error> {
        let mut marker = StartMarker::default();
        let mut start_z = None;
        let mut doors = 0;
        let mut pushwalls = 0;
        for (cell, entry) in self.entries.cells() {
            let here = |cause| self.rows.error(cell, cause);
            entry.place(cell, marks, level).map_err(here)?;
            if let Some(angle_deg) = entry.start {
                marker.set(root.source, self.rows.offset_of(cell), cell, angle_deg)?;
                start_z = entry.z;
            }
            doors += usize::from(matches!(entry.tile.shape, Shape::Door(_)));
            pushwalls += usize::from(entry.tile.shape == Shape::Pushwall);
            LevelError::at_most(doors, limits::DOORS, "doors").map_err(here)?;
            LevelError::at_most(pushwalls, limits::PUSHWALLS, "pushwalls").map_err(here)?;
        }
        let raise = |start: Camera| start.with_floor_height(start_z.unwrap_or(start.floor_height));
        Ok(marker.camera(level).map(raise))
    }
}
