//! What the tile layers mean, by their names and those of their tilesets.

use ::tiled::{ChunkData, Layer, LayerTileData, LayerType, Map, ObjectLayer, TileLayer};
use glam::{DVec2, IVec2, UVec2};

use super::tiles::Cutting;
use crate::formats::error::quoted;
use crate::formats::plan::map_size;
use crate::world::LevelError;
use crate::world::grid::cells_between;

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
    /// By the last word that has one: "Outdoors" means nothing, and "wallDoors" doors.
    pub fn of(name: &str) -> Option<Self> {
        let mut spaced = String::new();
        for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
            spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
            spaced.push(letter);
        }
        let of_word = |word: &str| match word.to_lowercase().trim_end_matches('s') {
            "wall" => Some(Self::Walls),
            "floor" => Some(Self::Floor),
            "ceiling" => Some(Self::Ceiling),
            "door" => Some(Self::Doors),
            "player" | "start" => Some(Self::Player),
            "light" => Some(Self::Light),
            _ => None,
        };
        of_word(name).or_else(|| spaced.rsplit(|it: char| !it.is_alphabetic()).find_map(of_word))
    }
}

/// A tile as it was put on the map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    pub id: u32,
    tileset: u16,
    /// Horizontally, vertically and diagonally, from the low bit.
    flips: std::num::NonZeroU8,
}

impl Stamp {
    fn new(tile: &LayerTileData) -> Self {
        let flips = u8::from(tile.flip_h) | u8::from(tile.flip_v) << 1 | u8::from(tile.flip_d) << 2;
        // A spare bit lets an `Option` of this take no more room.
        let flips = std::num::NonZeroU8::new(8).expect("8 is not 0") | flips;
        Self { id: tile.id(), tileset: tile.tileset_index() as u16, flips }
    }

    pub fn of(self, map: &Map) -> Cutting<'_> {
        let flips = [1, 2, 4].map(|bit| self.flips.get() & bit != 0);
        Cutting { tileset: &map.tilesets()[usize::from(self.tileset)], id: self.id, flips }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// A wall or a door.
    pub filling: Option<Stamp>,
    pub is_door: bool,
    pub floor: Option<Stamp>,
    pub ceiling: Option<Stamp>,
}

impl Cell {
    pub fn is_wall(self) -> bool {
        self.filling.is_some() && !self.is_door
    }
}

/// A layer, with what it has from its groups.
pub struct Flat<T> {
    pub layer: T,
    pub name: String,
    pub meaning: Option<Meaning>,
    is_visible: bool,
    pub offset_px: DVec2,
}

pub struct Plan<'map> {
    pub size: UVec2,
    /// Tiled's number for the first cell, which is not 0,0 in an infinite map.
    pub origin: IVec2,
    cells: Vec<Cell>,
    pub starts: Vec<IVec2>,
    pub objects: Vec<Flat<ObjectLayer<'map>>>,
}

impl<'map> Plan<'map> {
    pub fn new(map: &'map Map, notes: &mut Vec<String>) -> Result<Self, LevelError> {
        LevelError::at_most(map.tilesets().len(), u16::MAX.into(), "tilesets")?;
        let (mut layers, mut objects) = (Vec::new(), Vec::new());
        let root = Flat {
            layer: (),
            name: String::new(),
            meaning: None,
            is_visible: true,
            offset_px: DVec2::ZERO,
        };
        flatten(&mut map.layers(), &root, &mut layers, &mut objects);
        // A ceiling is often hidden only to see what is under it.
        layers.retain(|it| it.is_visible || it.meaning.is_some());
        objects.retain(|it| it.is_visible || it.meaning.is_some());

        let (origin, size) = bounds(map, &layers)?;
        let cells = vec![Cell::default(); size.element_product() as usize];
        let mut plan = Self { size, origin, cells, starts: Vec::new(), objects };
        let of_tileset: Vec<_> = map.tilesets().iter().map(|it| Meaning::of(&it.name)).collect();
        let (mut has_walls, mut unnamed) = (false, Vec::new());
        let meaning_of =
            |layer: Option<Meaning>, tile: Stamp| match of_tileset[usize::from(tile.tileset)] {
                specific @ Some(Meaning::Doors | Meaning::Player) => specific,
                general => layer.or(general).filter(|it| *it != Meaning::Light),
            };
        for layer in &layers {
            let (mut tiles, mut unexplained) = (0, 0);
            for_each_tile(&layer.layer, |at, tile| {
                let meaning = meaning_of(layer.meaning, tile);
                has_walls |= meaning == Some(Meaning::Walls);
                (tiles, unexplained) = (tiles + 1, unexplained + usize::from(meaning.is_none()));
                meaning.into_iter().for_each(|meaning| plan.put(at, tile, meaning));
            });
            has_walls |= layer.meaning == Some(Meaning::Walls);
            unnamed.extend((unexplained > 0).then_some((layer, tiles < plan.cells.len())));
        }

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
            for_each_tile(&layer.layer, |at, tile| {
                if meaning_of(layer.meaning, tile).is_none() {
                    plan.put(at, tile, meaning);
                }
            });
        }
        Ok(plan)
    }

    /// Empty outside the map.
    pub fn at(&self, cell: IVec2) -> Cell {
        self.index(cell).map(|index| self.cells[index]).unwrap_or_default()
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn put(&mut self, at: IVec2, tile: Stamp, meaning: Meaning) {
        let Some(index) = self.index(at - self.origin) else { return };
        let cell = &mut self.cells[index];
        match meaning {
            Meaning::Walls if cell.is_door => {}
            Meaning::Walls => cell.filling = Some(tile),
            Meaning::Doors => (cell.filling, cell.is_door) = (Some(tile), true),
            Meaning::Floor => cell.floor = Some(tile),
            Meaning::Ceiling => cell.ceiling = Some(tile),
            Meaning::Player | Meaning::Light => self.starts.push(at - self.origin),
        }
    }
}

fn flatten<'map>(
    layers: &mut dyn Iterator<Item = Layer<'map>>,
    group: &Flat<()>,
    tiles: &mut Vec<Flat<TileLayer<'map>>>,
    objects: &mut Vec<Flat<ObjectLayer<'map>>>,
) {
    for layer in layers {
        let (name, meaning) = (layer.name.clone(), Meaning::of(&layer.name).or(group.meaning));
        let is_visible = group.is_visible && layer.visible;
        let offset_px = group.offset_px + DVec2::new(layer.offset_x.into(), layer.offset_y.into());
        match layer.layer_type() {
            LayerType::Tiles(layer) => {
                tiles.push(Flat { layer, name, meaning, is_visible, offset_px })
            }
            LayerType::Objects(layer) => {
                objects.push(Flat { layer, name, meaning, is_visible, offset_px })
            }
            LayerType::Group(inner) => {
                let group = Flat { layer: (), name, meaning, is_visible, offset_px };
                flatten(&mut inner.layers(), &group, tiles, objects);
            }
            LayerType::Image(_) => {}
        }
    }
}

fn for_each_tile(layer: &TileLayer, mut visit: impl FnMut(IVec2, Stamp)) {
    let mut visit = |at, tile: Option<&LayerTileData>| tile.map(|tile| visit(at, Stamp::new(tile)));
    match layer {
        TileLayer::Finite(layer) => {
            let size = UVec2::new(layer.width(), layer.height()).as_ivec2();
            for at in cells_between(IVec2::ZERO, size - 1) {
                visit(at, layer.get_tile_data(at.x, at.y));
            }
        }
        TileLayer::Infinite(layer) => {
            let side = UVec2::new(ChunkData::WIDTH, ChunkData::HEIGHT).as_ivec2();
            for (place, chunk) in layer.chunk_data() {
                for at in cells_between(IVec2::ZERO, side - 1) {
                    visit(IVec2::from(place) * side + at, chunk.get_tile_data(at.x, at.y));
                }
            }
        }
    }
}

/// The first cell and the size. An infinite map ends where its tiles do.
fn bounds(map: &Map, layers: &[Flat<TileLayer>]) -> Result<(IVec2, UVec2), LevelError> {
    let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
    for layer in layers.iter().filter(|_| map.infinite()) {
        for_each_tile(&layer.layer, |at, _| (min, max) = (min.min(at), max.max(at)));
    }
    let (origin, size) = match min.x <= max.x {
        true => (min, (max - min + 1).as_uvec2()),
        false => (IVec2::ZERO, UVec2::new(map.width, map.height)),
    };
    Ok((origin, map_size(size.to_array().map(|side| side as usize))?))
}
