//! Turning a scene into a list of textured boxes.
//!
//! This is the only file of the tracer that knows about cells, tiles, or how tall a wall is.

use std::ops::Range;

use gridcast::glam::{DVec2, DVec3, IVec2};
use gridcast::world::{Face, Level, Scene, Shape, TextureId, Tile};

use super::geometry::{Aabb, Side};

/// The heights that the ground fills. No ray passes its top, so any thickness would do.
const GROUND_Z: Range<f64> = -1.0..0.0;
const WALL_Z: Range<f64> = 0.0..1.0;
/// A ceiling has no thickness: from a cell that is open to the sky, it shows no edge.
const CEILING_Z: Range<f64> = 1.0..1.0;

/// A box with a texture on each side. Each texture repeats once for each cell of length.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub bounds: Aabb,
    /// In the order of [`Side`].
    textures: [TextureId; 6],
    /// The point that the textures are fixed to. It moves with a door or a pushwall.
    texture_origin: DVec3,
    /// Whether a ray goes on through the texels that are not opaque.
    pub is_masked: bool,
}

impl Solid {
    /// Creates an opaque box over a rectangle of the map, with its textures fixed to `area.start`.
    fn new(area: Range<DVec2>, z: Range<f64>, faces: [TextureId; 4]) -> Self {
        let [west, east, north, south] = faces;
        Self {
            bounds: Aabb { min: area.start.extend(z.start), max: area.end.extend(z.end) },
            textures: [west, east, north, south, west, west],
            texture_origin: area.start.extend(0.0),
            is_masked: false,
        }
    }

    pub fn texture(&self, side: Side) -> TextureId {
        self.textures[side as usize]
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
            Side::Bottom | Side::Top => DVec2::new(x, y),
        }
    }
}

/// Returns everything in a scene but its sprites, with doors and pushwalls where they are now.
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
        let travel = pushwall.pushed.inward().as_dvec2() * pushwall.travel_cells();
        let corner = pushwall.home.as_dvec2() + travel;
        // A moving pushwall lies in two cells, which may have different doors beside them.
        solids.push(wall(level, tile, corner, corner.floor().as_ivec2()));
        if corner.ceil() != corner.floor() {
            solids.push(wall(level, tile, corner, corner.ceil().as_ivec2()));
        }
    }
    for patch in patches(level, |tile| Some(tile.floor)) {
        solids.push(Solid::new(patch.area(), GROUND_Z, [patch.texture; 4]));
    }
    for patch in patches(level, |tile| tile.ceiling) {
        solids.push(Solid::new(patch.area(), CEILING_Z, [patch.texture; 4]));
    }
    solids
}

/// Returns the part within `cell` of a wall whose north-west corner is at `corner`.
fn wall(level: &Level, tile: &Tile, corner: DVec2, cell: IVec2) -> Solid {
    let min = corner.max(cell.as_dvec2());
    let max = corner.min(cell.as_dvec2()) + 1.0;
    // A face that borders on a door's cell, at an end of that door, shows the door's jamb.
    let faces = Face::ALL.map(|face| {
        let axis = face as usize / 2;
        let plane = if face.inward()[axis] > 0 { min[axis] } else { max[axis] };
        let door_with_jamb = level.tile(cell - face.inward()).filter(|neighbour| {
            plane.fract() == 0.0
                && matches!(neighbour.shape, Shape::Door(passage) if passage as usize != axis)
        });
        door_with_jamb.unwrap_or(tile).faces[face as usize]
    });
    Solid { texture_origin: corner.extend(0.0), ..Solid::new(min..max, WALL_Z, faces) }
}

/// Returns a door or a pane: a box of no thickness on `axis`, across the middle of its cell.
fn thin_wall(level: &Level, tile: &Tile, cell: IVec2, axis: usize, openness: f64) -> Solid {
    let mut min = cell.as_dvec2() + openness;
    let mut max = cell.as_dvec2() + 1.0;
    min[axis] = f64::from(cell[axis]) + 0.5;
    max[axis] = min[axis];
    let has_holes = |&texture: &TextureId| {
        level.atlas[texture].pictures().flatten().any(|texel| texel.rgba()[3] < 255)
    };
    let is_masked = tile.faces[2 * axis..][..2].iter().any(has_holes);
    Solid { is_masked, ..Solid::new(min..max, WALL_Z, tile.faces) }
}

/// A rectangle of cells that all have the same floor, or the same ceiling.
struct Patch {
    columns: Range<i32>,
    rows: Range<i32>,
    texture: TextureId,
}

impl Patch {
    fn area(&self) -> Range<DVec2> {
        let min = IVec2::new(self.columns.start, self.rows.start);
        let max = IVec2::new(self.columns.end, self.rows.end);
        min.as_dvec2()..max.as_dvec2()
    }
}

/// Covers the cells that have a texture with a few rectangles, since a box for each cell of the
/// largest map would be 16 million boxes. Each run in a row extends an equal run just above it.
fn patches(level: &Level, texture_of: impl Fn(&Tile) -> Option<TextureId>) -> Vec<Patch> {
    let size = level.size().as_ivec2();
    let mut patches: Vec<Patch> = Vec::new();
    for y in 0..size.y {
        let row: Vec<Option<TextureId>> =
            (0..size.x).map(|x| texture_of(level.tile(IVec2::new(x, y)).unwrap())).collect();
        let mut x = 0;
        for run in row.chunk_by(|left, right| left == right) {
            let columns = x..x + run.len() as i32;
            x = columns.end;
            let Some(texture) = run[0] else { continue };
            let is_just_above = |patch: &&mut Patch| {
                patch.rows.end == y && patch.columns == columns && patch.texture == texture
            };
            match patches.iter_mut().rfind(is_just_above) {
                Some(patch) => patch.rows.end += 1,
                None => patches.push(Patch { columns, rows: y..y + 1, texture }),
            }
        }
    }
    patches
}
