//! What the tile layers mean, by their names and those of their tilesets.

use ::tiled::{Layer, LayerType, Map, ObjectLayer};
use glam::{DVec2, IVec2, UVec2};

use super::cells::{Cells, Stamp};
use crate::formats::error::quoted;
use crate::formats::plan::map_size;
use crate::world::LevelError;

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
        Self::of_word(name).or_else(|| words(name).iter().rev().find_map(|it| Self::of_word(it)))
    }

    /// A tileset is named for its theme or for all that it holds, so more is asked of its name:
    /// "walls and doors", "Quick Start" and "dungeon light" mean nothing.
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

/// Parted by anything but a letter, and before a capital.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
    }
    spaced.split(|it: char| !it.is_alphabetic()).map(String::from).collect()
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
    pub fn new(
        map: &'map Map,
        tiles_of: &Cells,
        notes: &mut Vec<String>,
    ) -> Result<Self, LevelError> {
        let (mut layers, mut objects) = (Vec::new(), Vec::new());
        let root = Flat {
            layer: (),
            name: String::new(),
            meaning: None,
            is_visible: true,
            offset_px: DVec2::ZERO,
        };
        flatten(&mut map.layers(), &root, &mut layers, &mut objects);
        // A ceiling is often hidden only to see what is under it; but beside a visible one, it is a draft.
        let mut visible =
            Vec::from_iter(layers.iter().filter(|it| it.is_visible).map(|it| it.meaning));
        visible.push(None);
        layers.retain(|it| it.is_visible || !visible.contains(&it.meaning));
        objects.retain(|it| it.is_visible || it.meaning.is_some());

        let (origin, size) = bounds(map, tiles_of, &layers)?;
        let cells = vec![Cell::default(); size.element_product() as usize];
        let mut plan = Self { size, origin, cells, starts: Vec::new(), objects };
        let of_tileset: Vec<_> =
            map.tilesets().iter().map(|it| Meaning::of_tileset(&it.name)).collect();
        let (mut has_walls, mut unnamed) = (false, Vec::new());
        let meaning_of =
            |layer: Option<Meaning>, tile: Stamp| match of_tileset[tiles_of.locate(tile).0] {
                specific @ Some(Meaning::Doors | Meaning::Player) => specific,
                general => layer.or(general).filter(|it| *it != Meaning::Light),
            };
        for layer in &layers {
            let (mut tiles, mut unexplained) = (0, 0);
            tiles_of.for_each(layer.layer, |at, tile| {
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
            tiles_of.for_each(layer.layer, |at, tile| {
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
    tiles: &mut Vec<Flat<u32>>,
    objects: &mut Vec<Flat<ObjectLayer<'map>>>,
) {
    for layer in layers {
        let (name, meaning) = (layer.name.clone(), Meaning::of(&layer.name).or(group.meaning));
        let is_visible = group.is_visible && layer.visible;
        let offset_px = group.offset_px + DVec2::new(layer.offset_x.into(), layer.offset_y.into());
        match layer.layer_type() {
            LayerType::Tiles(_) => {
                tiles.push(Flat { layer: layer.id(), name, meaning, is_visible, offset_px })
            }
            LayerType::Objects(layer) => {
                objects.push(Flat { layer, name, meaning, is_visible, offset_px })
            }
            LayerType::Group(inner) => {
                // "Floor 1" is a storey.
                let meaning = meaning.filter(|_| !name.contains(|it: char| it.is_ascii_digit()));
                let group = Flat { layer: (), name, meaning, is_visible, offset_px };
                flatten(&mut inner.layers(), &group, tiles, objects);
            }
            LayerType::Image(_) => {}
        }
    }
}

/// The first cell and the size. An infinite map ends where its tiles do.
fn bounds(map: &Map, tiles_of: &Cells, layers: &[Flat<u32>]) -> Result<(IVec2, UVec2), LevelError> {
    let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
    for layer in layers.iter().filter(|_| map.infinite()) {
        tiles_of.for_each(layer.layer, |at, _| (min, max) = (min.min(at), max.max(at)));
    }
    let (origin, size) = match min.x <= max.x {
        true => (min, (max - min + 1).as_uvec2()),
        false => (IVec2::ZERO, UVec2::new(map.width, map.height)),
    };
    Ok((origin, map_size(size.to_array().map(|side| side as usize))?))
}
