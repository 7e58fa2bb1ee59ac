//! Merges the layers of a Tiled map into one grid. Tiled has no notion of a wall or a floor, so the
//! meaning of a tile is inferred from the name of its layer, group or tileset.

use ::tiled::{Layer, LayerType, Map, ObjectLayer};
use glam::{DVec2, IVec2, UVec2};

use super::cells::{Cells, Gid};
use super::keys::{self, SLAB_ENDS};
use super::properties::Properties;
use crate::formats::error::quoted;
use crate::formats::wall_grid::map_size;
use crate::world::LevelError;

/// What a name says that its tiles or objects are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Walls,
    Floor,
    Ceiling,
    Doors,
    Player,
    Light,
}

impl Meaning {
    /// The meaning of the last word of a name that has one. "wallDoors" means doors, and "Outdoors"
    /// means nothing, since only whole words count.
    pub fn of(name: &str) -> Option<Self> {
        Self::of_word(name).or_else(|| words(name).iter().rev().find_map(|it| Self::of_word(it)))
    }

    /// The meaning of a tileset's name. A tileset is often named for its theme or for all that it
    /// holds, so the test is stricter: "walls and doors", "Quick Start" and "dungeon light" mean
    /// nothing.
    pub fn of_tileset(name: &str) -> Option<Self> {
        let words = words(name);
        let is_telling = |word: &&String| !["start", "light"].contains(&&*word.to_lowercase());
        let mut meanings = words.iter().filter(is_telling).filter_map(|it| Self::of_word(it));
        Self::of_word(name).or(meanings.next().filter(|&first| meanings.all(|it| it == first)))
    }

    fn of_word(word: &str) -> Option<Self> {
        match word.to_lowercase().trim_end_matches('s') {
            "wall" => Some(Self::Walls),
            "floor" | "ground" => Some(Self::Floor),
            "ceiling" => Some(Self::Ceiling),
            "door" => Some(Self::Doors),
            "player" | "start" | "spawn" => Some(Self::Player),
            "light" => Some(Self::Light),
            _ => None,
        }
    }
}

/// Splits a name into words, at anything but a letter and at the humps of camel case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split(|it: char| !it.is_alphabetic()).map(String::from).collect()
}

/// The tiles that all layers together put in one cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LayerCell {
    /// The tile of the wall or the door, if the cell has one.
    pub wall_or_door: Option<Gid>,
    pub is_door: bool,
    pub floor: Option<Gid>,
    pub ceiling: Option<Gid>,
}

/// A layer taken out of its groups, with the meaning, visibility, offset and properties that it
/// inherits.
pub struct FlatLayer<T> {
    pub layer: T,
    pub name: String,
    pub meaning: Option<Meaning>,
    is_visible: bool,
    pub offset_px: DVec2,
    /// Those of its properties that are about cells.
    pub properties: Properties,
}

impl<T> FlatLayer<T> {
    /// Whether the layer's tiles are slabs, whatever its name means.
    pub fn holds_slabs(&self) -> bool {
        SLAB_ENDS.iter().any(|name| self.properties.has(name))
    }
}

/// The map with its tile layers merged, and its object layers listed.
pub struct MergedLayers<'map> {
    pub size: UVec2,
    /// Tiled's coordinates of the first cell, which need not be 0,0 in an infinite map.
    pub origin: IVec2,
    cells: Vec<LayerCell>,
    pub starts: Vec<IVec2>,
    /// The tile layers that count, from the bottom up.
    pub tiles: Vec<FlatLayer<u32>>,
    pub objects: Vec<FlatLayer<ObjectLayer<'map>>>,
}

impl<'map> MergedLayers<'map> {
    /// Merges the layers. `notes` gets a warning for each layer whose meaning had to be guessed.
    pub fn new(
        map: &'map Map,
        tiles_of: &Cells,
        notes: &mut Vec<String>,
    ) -> Result<Self, LevelError> {
        let mut layers = Vec::new();
        let mut objects = Vec::new();
        let root = FlatLayer {
            layer: (),
            name: String::new(),
            meaning: None,
            is_visible: true,
            offset_px: DVec2::ZERO,
            properties: Properties::default(),
        };
        flatten(&mut map.layers(), &root, &mut layers, &mut objects);
        // A hidden layer with a meaning is kept: a ceiling is often hidden only to see what is
        // under it. But if a visible layer has the same meaning, the hidden one is taken for a
        // draft.
        let shown = layers.iter().filter(|it| it.is_visible && !it.holds_slabs());
        let mut visible = Vec::from_iter(shown.map(|it| it.meaning));
        visible.push(None);
        layers.retain(|it| it.is_visible || it.holds_slabs() || !visible.contains(&it.meaning));
        objects.retain(|it| it.is_visible || it.meaning.is_some());

        let (origin, size) = bounds(map, tiles_of, &layers)?;
        let cells = vec![LayerCell::default(); size.element_product() as usize];
        let mut grid = Self { size, origin, cells, starts: Vec::new(), tiles: Vec::new(), objects };
        let of_tileset: Vec<_> =
            map.tilesets().iter().map(|it| Meaning::of_tileset(&it.name)).collect();
        let mut has_walls = false;
        let mut unnamed = Vec::new();
        let meaning_of =
            |layer: Option<Meaning>, tile: Gid| match of_tileset[tiles_of.locate(tile).0] {
                specific @ Some(Meaning::Doors | Meaning::Player) => specific,
                general => layer.or(general).filter(|it| *it != Meaning::Light),
            };
        for layer in layers.iter().filter(|it| !it.holds_slabs()) {
            let mut tiles = 0;
            let mut has_unexplained_tiles = false;
            tiles_of.of_layer(layer.layer).for_each(|(at, tile)| {
                let meaning = meaning_of(layer.meaning, tile);
                has_walls |= meaning == Some(Meaning::Walls);
                tiles += 1;
                match meaning {
                    Some(meaning) => grid.put(at, tile, meaning),
                    None => has_unexplained_tiles = true,
                }
            });
            has_walls |= layer.meaning == Some(Meaning::Walls);
            if has_unexplained_tiles {
                let has_gaps = tiles < grid.cells.len();
                unnamed.push((layer, has_gaps));
            }
        }

        // If no layer is named for walls, the lowest unnamed one with empty cells is taken for
        // them, and those below it for the floor.
        let walls = unnamed.iter().position(|&(_, has_gaps)| has_gaps).unwrap_or(0);
        for (index, (layer, _)) in unnamed.into_iter().enumerate() {
            let (meaning, fate) = match index {
                _ if has_walls || index > walls => (None, "is left out"),
                _ if index == walls => (Some(Meaning::Walls), "is taken for the walls"),
                _ => (Some(Meaning::Floor), "is taken for the floor"),
            };
            let name = quoted(&layer.name);
            notes.push(format!(
                "layer {name} is not named for walls, floor, ceiling or doors, and {fate}"
            ));
            let Some(meaning) = meaning else { continue };
            tiles_of.of_layer(layer.layer).for_each(|(at, tile)| {
                if meaning_of(layer.meaning, tile).is_none() {
                    grid.put(at, tile, meaning);
                }
            });
        }
        Ok(Self { tiles: layers, ..grid })
    }

    /// The tiles of a cell. A cell outside the map has none.
    pub fn at(&self, cell: IVec2) -> LayerCell {
        self.index(cell).map(|index| self.cells[index]).unwrap_or_default()
    }

    /// The place of a cell among all cells, row by row.
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn put(&mut self, at: IVec2, tile: Gid, meaning: Meaning) {
        let Some(index) = self.index(at - self.origin) else { return };
        let cell = &mut self.cells[index];
        match meaning {
            Meaning::Walls if cell.is_door => {}
            Meaning::Walls => cell.wall_or_door = Some(tile),
            Meaning::Doors => {
                cell.wall_or_door = Some(tile);
                cell.is_door = true;
            }
            Meaning::Floor => cell.floor = Some(tile),
            Meaning::Ceiling => cell.ceiling = Some(tile),
            Meaning::Player | Meaning::Light => self.starts.push(at - self.origin),
        }
    }
}

/// Walks the tree of groups, and lists its tile layers and its object layers from the bottom up.
fn flatten<'map>(
    layers: &mut dyn Iterator<Item = Layer<'map>>,
    group: &FlatLayer<()>,
    tiles: &mut Vec<FlatLayer<u32>>,
    objects: &mut Vec<FlatLayer<ObjectLayer<'map>>>,
) {
    for layer in layers {
        let name = layer.name.clone();
        let own = Properties::of(&layer.properties).only(&keys::LAYER);
        let has_shape = keys::shapes().any(|shape| own.is_true(shape));
        let meaning = Meaning::of(&name).or(group.meaning).or(has_shape.then_some(Meaning::Walls));
        let is_visible = group.is_visible && layer.visible;
        let offset_px = group.offset_px + DVec2::new(layer.offset_x.into(), layer.offset_y.into());
        let mut properties = group.properties.clone();
        properties.overlay(&own);
        match layer.layer_type() {
            LayerType::Tiles(_) => tiles.push(FlatLayer {
                layer: layer.id(),
                name,
                meaning,
                is_visible,
                offset_px,
                properties,
            }),
            LayerType::Objects(layer) => {
                objects.push(FlatLayer { layer, name, meaning, is_visible, offset_px, properties })
            }
            LayerType::Group(inner) => {
                // A group with a number in its name, such as "Floor 1", is a storey and not a
                // floor.
                let meaning = meaning.filter(|_| !name.contains(|it: char| it.is_ascii_digit()));
                let group =
                    FlatLayer { layer: (), name, meaning, is_visible, offset_px, properties };
                flatten(&mut inner.layers(), &group, tiles, objects);
            }
            LayerType::Image(_) => {}
        }
    }
}

/// Returns the map's first cell and its size. An infinite map is the bounding box of its tiles.
fn bounds(
    map: &Map,
    tiles_of: &Cells,
    layers: &[FlatLayer<u32>],
) -> Result<(IVec2, UVec2), LevelError> {
    let mut min = IVec2::MAX;
    let mut max = IVec2::MIN;
    if map.infinite() {
        for layer in layers {
            tiles_of.of_layer(layer.layer).for_each(|(at, _)| {
                min = min.min(at);
                max = max.max(at);
            });
        }
    }
    let (origin, size) = if min.x <= max.x {
        (min, (max - min + 1).as_uvec2())
    } else {
        (IVec2::ZERO, UVec2::new(map.width, map.height))
    };
    Ok((origin, map_size(size.to_array().map(|side| side as usize))?))
}
