//! Turning a scene into a list of textured boxes.
//!
//! This is the only file of the tracer that knows about cells, tiles and their heights.

use std::ops::Range;

use gridcast::glam::{DVec2, DVec3, IVec2};
use gridcast::world::{Face, Level, Pushwall, Scene, Shape, TextureId, Tile};

use super::geometry::{Aabb, Side};

/// The ground and the walls reach down to here, which is far below any eye.
const BEDROCK_Z: f64 = -1000.0;
/// A map with more cells than this has its floors and ceilings merged into a few large boxes.
const MOST_SEPARATE_CELLS: u32 = 128 * 128;

/// What a box is. Where the surfaces of two boxes coincide, the kind that comes first shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Wall,
    /// A ceiling with no thickness.
    ThinCeiling,
    Pushwall,
    /// A door or a pane.
    ThinWall,
    /// The ground, a slab, or the solid over a ceiling.
    Layer,
}

/// A box with a texture on each side. Each texture repeats once for each cell of length.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub bounds: Aabb,
    pub kind: Kind,
    /// In the order of [`Side`].
    textures: [TextureId; 6],
    /// The part of each upright side that a door beside it covers with its jamb.
    jambs: [Option<Jamb>; 4],
    /// The point that the textures are fixed to. It moves with a door, a pushwall or a lift.
    texture_origin: DVec3,
    /// Whether a ray goes on through the texels that are not opaque.
    pub is_masked: bool,
}

/// A jamb stays on its door's storey, and ends at the first whole height at or above the door.
#[derive(Clone, Copy, Debug)]
struct Jamb {
    texture: TextureId,
    /// The solid that the door stands on.
    sill: Aabb,
    /// The solid over the door.
    lintel: Option<Aabb>,
    top_z: f64,
}

impl Jamb {
    fn new(door: &Tile, cell: IVec2, face: Face) -> Self {
        let (sill, lintel) = solids_around_shape(door, cell);
        let top_z = shape_z(door).end.ceil();
        Self { texture: door.faces[face as usize], sill, lintel, top_z }
    }

    /// A solid that holds the eye is not there. Without its lintel the storey reaches higher, and
    /// without its sill it is no longer the door's.
    fn covers(&self, z: f64, eye: DVec3) -> bool {
        let is_under_lintel = self.lintel.is_none_or(|it| z < it.min.z || it.holds(eye));
        (self.sill.max.z..self.top_z).contains(&z) && is_under_lintel && !self.sill.holds(eye)
    }
}

impl Solid {
    /// Creates an opaque box of a tile over a rectangle of the map, with the textures that the
    /// tile's shape has.
    fn new(kind: Kind, tile: &Tile, area: Range<DVec2>, z: Range<f64>) -> Self {
        let [west, east, north, south] = tile.faces;
        let top = tile.roof.unwrap_or(west);
        Self {
            bounds: Aabb { min: area.start.extend(z.start), max: area.end.extend(z.end) },
            kind,
            textures: [west, east, north, south, top, top],
            jambs: [None; 4],
            texture_origin: area.start.extend(0.0),
            is_masked: false,
        }
    }

    /// Returns the texture of a side at a height, as an eye sees it.
    pub fn texture(&self, side: Side, z: f64, eye: DVec3) -> TextureId {
        match self.jambs.get(side as usize) {
            Some(Some(jamb)) if jamb.covers(z, eye) => jamb.texture,
            _ => self.textures[side as usize],
        }
    }

    /// Returns the texture coordinates of a point in the plane of a side, before they wrap.
    /// On a vertical side, `u` runs to the right of someone who faces it and `v` runs down.
    pub fn uv(&self, side: Side, point: DVec3) -> DVec2 {
        let DVec3 { x, y, z } = point - self.texture_origin;
        match side {
            Side::West => DVec2::new(y, 1.0 - z),
            Side::East => DVec2::new(1.0 - y, 1.0 - z),
            Side::North => DVec2::new(1.0 - x, 1.0 - z),
            Side::South => DVec2::new(x, 1.0 - z),
            // Horizontal textures are fixed to the map, even on a pushwall that moves.
            Side::Bottom | Side::Top => point.truncate(),
        }
    }
}

/// Returns everything in a scene but its sprites, with all that moves where it is now.
pub fn solids_of(scene: &Scene) -> Vec<Solid> {
    let level = scene.level();
    let mut solids = Vec::new();
    for (cell, tile) in level.cells() {
        match tile.shape {
            Shape::Wall => solids.push(wall(level, tile, cell.as_dvec2(), cell)),
            Shape::Door(axis) | Shape::Pane(axis) => {
                let door = scene.doors().iter().find(|door| door.cell == cell);
                let openness = door.map_or(0.0, |door| door.openness());
                if openness < 1.0 {
                    solids.push(thin_wall(level, tile, cell, axis as usize, openness));
                }
            }
            Shape::Open | Shape::Pushwall => {}
            other => panic!("the oracle does not know {other:?}"),
        }
    }
    for pushwall in scene.pushwalls() {
        let tile = level.tile(pushwall.home).unwrap();
        // A pushwall of no height fills nothing, and so leaves the floor in view.
        if shape_z(tile).is_empty() {
            continue;
        }
        let corner = corner_of(pushwall);
        // A moving pushwall lies in two cells, which may have different doors beside them.
        solids.push(wall(level, tile, corner, corner.floor().as_ivec2()));
        if corner.ceil() != corner.floor() {
            solids.push(wall(level, tile, corner, corner.ceil().as_ivec2()));
        }
    }
    for Patch { columns, rows, tile } in patches(level) {
        let min = IVec2::new(columns.start, rows.start);
        let area = min.as_dvec2()..IVec2::new(columns.end, rows.end).as_dvec2();
        solids.extend(layers(tile, area, ground_z(scene, min)));
    }
    solids
}

/// Returns the height of the ground in a cell, with any lift where it is now.
pub fn ground_z(scene: &Scene, cell: IVec2) -> f64 {
    match scene.lifts().iter().find(|lift| lift.cells.contains(&cell)) {
        Some(lift) => lift.floor_height(),
        None => scene.level().tile(cell).unwrap().floor_height.cells(),
    }
}

/// Returns a tile's ground, its slabs and the solid over its ceiling, from the bottom up.
fn layers(tile: &Tile, area: Range<DVec2>, ground_z: f64) -> Vec<Solid> {
    let layer = |z: Range<f64>, sides, bottom, top| {
        let kind = if z.is_empty() { Kind::ThinCeiling } else { Kind::Layer };
        Solid {
            textures: [sides, sides, sides, sides, bottom, top],
            texture_origin: DVec3::ZERO,
            ..Solid::new(kind, tile, area.clone(), z)
        }
    };
    let riser = tile.riser.unwrap_or(tile.floor);
    let mut ground = layer(BEDROCK_Z..ground_z, riser, tile.floor, tile.floor);
    if tile.lift_height.is_some() {
        ground.texture_origin.z = ground_z;
    }
    let mut layers = vec![ground];
    layers.extend(tile.ceiling.map(|ceiling| {
        let z = tile.ceiling_height.cells()..tile.roof_height.max(tile.ceiling_height).cells();
        layer(z, riser, ceiling, tile.roof.unwrap_or(ceiling))
    }));
    layers.extend(tile.slabs.iter().map(|slab| {
        layer(slab.bottom.cells()..slab.top.cells(), slab.texture, slab.ceiling, slab.floor)
    }));

    // Where two overlap, the one that starts lower fills the part that they share.
    layers.sort_by(|a, b| a.bounds.min.z.total_cmp(&b.bounds.min.z));
    let mut filled_z = BEDROCK_Z;
    layers.retain_mut(|Solid { bounds, .. }| {
        let is_buried = bounds.min.z < filled_z && bounds.max.z <= filled_z;
        bounds.min.z = bounds.min.z.max(filled_z);
        filled_z = filled_z.max(bounds.max.z);
        !is_buried
    });
    layers
}

/// Returns the heights that a tile's shape fills.
fn shape_z(tile: &Tile) -> Range<f64> {
    if tile.shape == Shape::Wall {
        return BEDROCK_Z..tile.wall_height.max(tile.floor_height).cells();
    }
    let (below, above) = solids_around_shape(tile, IVec2::ZERO);
    let ceiling_z = above.map_or(f64::INFINITY, |solid| solid.min.z);
    below.max.z..tile.wall_height.cells().clamp(below.max.z, ceiling_z)
}

/// Returns the solids under and over the air in which a door, a pane or a pushwall stands.
fn solids_around_shape(tile: &Tile, cell: IVec2) -> (Aabb, Option<Aabb>) {
    let area = cell.as_dvec2()..cell.as_dvec2() + 1.0;
    let layers = layers(tile, area, tile.floor_height.cells());
    let base_z = tile.base_height.map_or(BEDROCK_Z, |height| height.cells());
    let support = layers.iter().rposition(|layer| layer.bounds.max.z <= base_z).unwrap_or(0);
    (layers[support].bounds, layers.get(support + 1).map(|layer| layer.bounds))
}

/// Returns the number of the tile in a cell, or that of a pushwall which has moved into it.
pub fn number_in(scene: &Scene, cell: IVec2) -> u32 {
    let is_in_cell =
        |wall: &&Pushwall| (corner_of(wall) - cell.as_dvec2()).abs().max_element() < 1.0;
    let home = scene.pushwalls().iter().find(is_in_cell).map_or(cell, |wall| wall.home);
    scene.level().tile(home).unwrap().number
}

/// Returns where the north-west corner of a pushwall is now.
fn corner_of(pushwall: &Pushwall) -> DVec2 {
    pushwall.home.as_dvec2() + pushwall.pushed.inward().as_dvec2() * pushwall.travel_cells()
}

/// Returns the part within `cell` of a wall or pushwall whose north-west corner is at `corner`.
fn wall(level: &Level, tile: &Tile, corner: DVec2, cell: IVec2) -> Solid {
    let min = corner.max(cell.as_dvec2());
    let max = corner.min(cell.as_dvec2()) + 1.0;
    let kind = if tile.shape == Shape::Wall { Kind::Wall } else { Kind::Pushwall };
    let mut solid = Solid::new(kind, tile, min..max, shape_z(tile));
    solid.texture_origin = corner.extend(0.0);
    // A face that borders on a door's cell, at an end of that door, shows the door's jamb, unless it
    // is moving.
    let is_at_rest = corner == corner.floor();
    for face in Face::ALL {
        let axis = face as usize / 2;
        let front = cell - face.inward();
        let door_with_jamb = level.tile(front).filter(|neighbour| {
            is_at_rest
                && !shape_z(neighbour).is_empty()
                && matches!(neighbour.shape, Shape::Door(passage) if passage as usize != axis)
        });
        solid.jambs[face as usize] = door_with_jamb.map(|door| Jamb::new(door, front, face));
    }
    solid
}

/// Returns a door or a pane: a box of no thickness on `axis`, across the middle of its cell. Its
/// texture hangs from its top.
fn thin_wall(level: &Level, tile: &Tile, cell: IVec2, axis: usize, openness: f64) -> Solid {
    let mut min = cell.as_dvec2() + openness;
    let mut max = cell.as_dvec2() + 1.0;
    min[axis] = f64::from(cell[axis]) + 0.5;
    max[axis] = min[axis];
    let has_holes = |&texture: &TextureId| {
        level.atlas[texture].pictures().flatten().any(|texel| texel.rgba()[3] < 255)
    };
    let z = shape_z(tile);
    Solid {
        texture_origin: min.extend(z.end),
        is_masked: tile.faces[2 * axis..][..2].iter().any(has_holes),
        ..Solid::new(Kind::ThinWall, tile, min..max, z)
    }
}

/// A rectangle of cells that all have the same tile.
struct Patch<'a> {
    columns: Range<i32>,
    rows: Range<i32>,
    tile: &'a Tile,
}

/// Covers the map with rectangles. In a small map each is one cell, so that an eye inside the
/// ground sees the side of the next cell's ground. The largest map would take 16 million of those,
/// so there each run of a tile in a row extends an equal run just above it.
fn patches(level: &Level) -> Vec<Patch<'_>> {
    let size = level.size().as_ivec2();
    if level.size().element_product() <= MOST_SEPARATE_CELLS {
        let patch = |(IVec2 { x, y }, tile)| Patch { columns: x..x + 1, rows: y..y + 1, tile };
        return level.cells().map(patch).collect();
    }
    let mut patches: Vec<Patch> = Vec::new();
    for y in 0..size.y {
        let row: Vec<&Tile> = (0..size.x).map(|x| level.tile(IVec2::new(x, y)).unwrap()).collect();
        let mut x = 0;
        for run in row.chunk_by(|&left, &right| std::ptr::eq(left, right)) {
            let columns = x..x + run.len() as i32;
            x = columns.end;
            let is_just_above = |patch: &&mut Patch| {
                patch.rows.end == y && patch.columns == columns && patch.tile == run[0]
            };
            match patches.iter_mut().rfind(is_just_above) {
                Some(patch) => patch.rows.end += 1,
                None => patches.push(Patch { columns, rows: y..y + 1, tile: run[0] }),
            }
        }
    }
    patches
}
