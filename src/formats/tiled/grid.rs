//! Builds the cells of a level. Each kind of cell is read as an entry of a legend, from its
//! properties and its tiles.

use glam::IVec2;

use super::columns::Palette;
use super::keys;
use super::layers::LayerCell;
use super::level::Reader;
use super::properties::{Literal, Properties, Property, root_of};
use crate::formats::heights::{Cover, GivenHeights, HeightRules, Outline};
use crate::formats::native::legend::{Entry, HEIGHT_KEYS};
use crate::formats::native::marks;
use crate::formats::{Error, tilemap, walls};
use crate::world::grid::cells_between;
use crate::world::{Atlas, Axis, Level, Shape, Tile};

/// What the cells have unless they say otherwise.
pub struct Defaults {
    /// The map's `floor` and `ceiling`, if it has them.
    pub surfaces: Properties,
    pub heights: GivenHeights,
}

impl Reader<'_> {
    pub fn build_cells(
        &mut self,
        columns: &Palette<Properties>,
        defaults: &Defaults,
    ) -> Result<Level, Error> {
        let (layers, transcriber) = (self.parts.layers, self.transcriber);
        let all_cells = || cells_between(IVec2::ZERO, layers.size.as_ivec2() - 1);
        let mut kinds = Palette::new(columns.indices.len());
        let mut entries = Vec::new();
        let mut latest = None;
        for (index, cell) in all_cells().enumerate() {
            let kind @ (tiles, column) = (layers.at(cell), columns.indices[index]);
            // Most cells are like the one before them, and need no look-up.
            kinds.indices[index] = match latest.replace(kind) {
                Some(known) if known == kind => kinds.indices[index - 1],
                _ => kinds.index_of(kind).map_err(|cause| transcriber.error(None, cause))?,
            };
            if kinds.values.len() > entries.len() {
                let given = Properties::clone(&columns.values[usize::from(column)]);
                entries.push(transcriber.leniently(given, |it| self.entry(it, tiles, defaults))?);
            }
        }
        let kind_at = |cell| layers.index(cell).map(|index| usize::from(kinds.indices[index]));
        let entry_at = |cell| kind_at(cell).map(|kind| &entries[kind]);
        let rules = self.has_heights.then(|| {
            let outline_at = |cell| outline(entry_at(cell).expect("the cell is inside the map"));
            HeightRules::new(defaults.heights, layers.size, outline_at)
        });
        let in_cell = |cell: IVec2, cause: &dyn std::fmt::Display| {
            let IVec2 { x, y } = cell + layers.origin;
            format!("in the cell {x},{y}, {cause}")
        };

        let holds_a_door = |cell| {
            entry_at(cell).is_some_and(|it| !matches!(it.tile.shape, Shape::Open | Shape::Door(_)))
        };
        let code_at = |cell| {
            let kind = kind_at(cell).expect("the cell is inside the map");
            let inferred =
                || entries[kind].is_thin().then(|| tilemap::door_axis(cell, holds_a_door));
            let axis = entries[kind].axis.or_else(inferred).unwrap_or(Axis::X);
            (kind, axis, rules.as_ref().is_some_and(|rules| rules.is_uncovered(cell)))
        };
        let tile_of = |code @ (kind, axis, is_uncovered): (usize, _, bool), _: &mut Atlas| {
            let entry = &entries[kind];
            let ceiling = entry.tile.ceiling.filter(|_| !is_uncovered);
            let tile = Tile { ceiling, ..entry.tile_along(axis) };
            let Some(rules) = &rules else { return Ok(tile) };
            rules.apply(tile, entry.heights).or_else(|cause| {
                let column = &columns.values[usize::from(kinds.values[kind].1)];
                let place = column.only(&HEIGHT_KEYS).iter().find_map(|(_, it)| it.place);
                // The search for the cell is long, so it is spared for a warning that is not shown.
                let first = || all_cells().find(|&cell| code_at(cell) == code);
                let cell = if transcriber.is_full() { None } else { first() };
                let error = transcriber.error(place, in_cell(cell.unwrap_or_default(), &cause));
                transcriber.tolerate(error).map(|()| Tile { lift_height: None, ..tile })
            })
        };
        let to_error = |cause| transcriber.error(None, cause);
        let mut level =
            tilemap::build_level(layers.size, Atlas::default(), code_at, tile_of, to_error)?;

        for (cell, &kind) in all_cells().zip(&kinds.indices) {
            if let Err(cause) = entries[usize::from(kind)].place(cell, &mut self.marks, &mut level)
            {
                transcriber.tolerate(transcriber.error(None, in_cell(cell, &cause)))?;
                break;
            }
        }
        Ok(level)
    }

    /// Reads the properties of a cell, with the textures that its tiles imply.
    fn entry(
        &mut self,
        given: Properties,
        tiles: LayerCell,
        defaults: &Defaults,
    ) -> Result<Entry, Error> {
        let mut given = given.without_false();
        let has_own_ceiling = given.has("ceiling") || tiles.ceiling.is_some();
        self.imply_shape(&mut given, tiles)?;
        for (key, tile, builtin) in
            [("floor", tiles.floor, walls::FLOOR), ("ceiling", tiles.ceiling, walls::CEILING)]
        {
            let own = tile.map(|tile| Literal::Tile(self.parts.cells.name(tile, true)));
            let of_map = || Some(defaults.surfaces.get(key)?.value.clone());
            given.imply(key, own.or_else(of_map).unwrap_or(Literal::text(builtin)));
        }

        // A layer gives its heights to cells of all kinds, so those that a cell cannot use are no
        // mistake.
        let has_base = keys::shapes().any(|shape| given.has(shape));
        let has_shape = has_base || given.has("wall");
        let has_contents = ["thing", "light"].iter().chain(&marks::KEYS).any(|key| given.has(key));
        given.retain(|key, _| match root_of(key) {
            key if !self.has_heights => !HEIGHT_KEYS.contains(&key),
            "wall_height" => has_shape,
            "z" => has_base || has_contents,
            _ => true,
        });

        let riser = self.has_heights.then(|| self.textures.wall(1)).transpose()?;
        let entry = self.read(given, None, |reader, value| {
            let floor = reader.textures.get(value.any_table()?.require("floor")?)?;
            let ground = Tile::open(floor, None).with_riser(riser);
            Entry::read(value, ground, &mut reader.textures, &mut reader.marks)
        });
        entry.map(|mut entry| {
            entry.has_own_ceiling = has_own_ceiling;
            entry
        })
    }

    /// Makes a cell's wall or door tile the texture of its shape. `pane = true` and the like choose
    /// another shape for it.
    fn imply_shape(&self, given: &mut Properties, tiles: LayerCell) -> Result<(), Error> {
        let chosen = keys::shapes().chain(["wall"]).find(|shape| given.has(shape));
        let shape = chosen.unwrap_or(if tiles.is_door { "door" } else { "wall" });
        let place = given.get(shape).and_then(|it| it.place);
        let Some(tile) = tiles.wall_or_door else {
            let cause = format!("`{shape}` needs a tile in a layer of walls, or a texture");
            return if given.is_true(shape) {
                Err(self.transcriber.error(place, cause))
            } else {
                Ok(())
            };
        };
        let name = self.parts.cells.name(tile, !matches!(shape, "door" | "pane"));
        if chosen.is_none() || given.is_true(shape) {
            given.insert(shape, Property { value: Literal::Tile(name), place });
        }
        given.imply("number", Literal::number(name.id + 1));
        Ok(())
    }
}

fn outline(entry: &Entry) -> Outline {
    let cover = match entry.tile.ceiling {
        None => Cover::Sky,
        Some(_) if entry.has_own_ceiling => Cover::Own,
        Some(_) => Cover::Inherited,
    };
    Outline { shape: entry.tile.shape, cover, heights: entry.heights }
}
