//! The solids of a cell: a short list, sorted from the bottom up, of the ranges of height that are
//! filled. Stairs, pits, windows, bridges and storeys are all such lists. The twin of this file is
//! `shaders/solids.wgsl`.
//!
//! A list starts with the ground, and ends with a marker that lies above everything. The air
//! between two neighbours in a list is a gap. Each block has two lists, one for a ray that is
//! outside its box's footprint and one for a ray inside, where the box is one more solid.

use bytemuck::{Pod, Zeroable};

use super::{Height, Shape, TextureId, Tile};
use crate::limits;

/// The room in a list: for the ground, the slabs, the box, the roof and the end.
pub const LIST_SOLIDS: usize = limits::SLABS + 4;
/// The list without the box comes first, and then the list with it.
pub const BLOCK_SOLIDS: usize = 2 * LIST_SOLIDS;
/// The height of a list's end marker. The ground starts as far below zero.
pub const ENDLESS_Q16: i32 = 1 << 30;

/// This stands in place of the texture on the underside of an end marker, where the sky is.
pub const SKY: u32 = 0xffff;

/// The bits of [`Solid::side`] that hold a texture.
pub const SIDE_TEXTURE: u32 = 0xfff;
/// A flag of [`Solid::side`]: the solid is the block's box, and shows the block's faces.
pub const IS_BOX: u32 = 1 << 12;
/// A flag of [`Solid::side`]: the texture hangs from the solid's top, as on a door or a lift, and
/// is not fixed to the world's heights.
pub const HANGS_FROM_TOP: u32 = 1 << 13;

const _: () = assert!(limits::TEXTURES <= SIDE_TEXTURE as usize + 1);

/// A range of heights that is filled. It holds its bottom, but not its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Solid {
    pub bottom_q16: i32,
    pub top_q16: i32,
    /// The pair of the textures on its top and on its underside.
    pub flats: u32,
    /// The pair of the texture of its sides, with flags, and the plane of light on its top. The
    /// plane before that one is the light on its underside.
    pub side: u32,
}

/// A cell's solids, filled up with end markers.
pub type SolidList = [Solid; LIST_SOLIDS];

impl Solid {
    const END: Self =
        Self { bottom_q16: ENDLESS_Q16, top_q16: ENDLESS_Q16, flats: SKY << 16, side: 0 };

    fn new([bottom_q16, top_q16]: [i32; 2], [side, top, underside]: [TextureId; 3]) -> Self {
        Self { bottom_q16, top_q16, flats: top.0 | underside.0 << 16, side: side.0 }
    }

    #[inline]
    pub fn is_end(&self) -> bool {
        self.bottom_q16 == ENDLESS_Q16
    }

    #[inline]
    pub fn holds(&self, z_q16: i32) -> bool {
        self.bottom_q16 <= z_q16 && z_q16 < self.top_q16
    }

    /// The height that the texture of its sides is fixed to.
    #[inline]
    pub fn anchor_q16(&self) -> i32 {
        if self.side & HANGS_FROM_TOP != 0 { self.top_q16 } else { 0 }
    }

    #[inline]
    pub fn light_plane(&self) -> u32 {
        self.side >> 16
    }
}

/// The air between the top of one solid and the bottom of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    pub floor_q16: i32,
    /// Under the open sky, this is [`ENDLESS_Q16`].
    pub ceiling_q16: i32,
    /// Its first plane of light, which lies on its floor. The others follow at each half cell from
    /// [`Self::base_q16`], and the last lies on its ceiling.
    pub first_plane: u32,
    pub last_plane: u32,
}

impl Gap {
    fn between([below, above]: &[Solid; 2]) -> Self {
        Self {
            floor_q16: below.top_q16,
            ceiling_q16: above.bottom_q16,
            first_plane: below.light_plane(),
            last_plane: above.light_plane().saturating_sub(1),
        }
    }

    /// The whole height at or below its floor.
    #[inline]
    pub fn base_q16(&self) -> i32 {
        self.floor_q16 & !0xffff
    }

    /// The plane of light at or below a height, or the nearest that it has.
    #[inline]
    pub fn plane_at(&self, z_q16: i32) -> u32 {
        let halves = ((z_q16 - self.base_q16()) >> 15).max(0) as u32;
        (self.first_plane + halves).min(self.last_plane)
    }
}

/// The gaps of a list from the bottom up. Where two solids touch, the gap has no height.
pub fn gaps(list: &SolidList) -> impl Iterator<Item = Gap> {
    list.array_windows().take_while(|[below, _]| !below.is_end()).map(Gap::between)
}

/// The place in a list of the highest solid whose top is at or below a height, or else of the ground.
#[inline]
pub fn floor_slot(list: &SolidList, z_q16: i32) -> usize {
    list[1..].iter().take_while(|solid| solid.top_q16 <= z_q16).count()
}

/// The gap that holds a height. Inside a solid, it is the gap below, if there is one.
#[inline]
pub fn gap_at(list: &SolidList, z_q16: i32) -> Gap {
    let slot = floor_slot(list, z_q16);
    Gap::between(&[list[slot], list[slot + 1]])
}

/// Whether a list leaves no air below a height.
#[inline]
pub fn is_solid_up_to(list: &SolidList, z_q16: i32) -> bool {
    gaps(list).all(|gap| gap.floor_q16 >= gap.ceiling_q16.min(z_q16))
}

/// The height of the highest thing that a tile can hold.
pub fn top_of(tile: &Tile) -> Height {
    let ceiling = tile.ceiling.map(|_| tile.ceiling_height.max(tile.roof_height));
    let shape = (tile.shape != Shape::Open).then_some(tile.wall_height);
    let others = [ceiling, shape, tile.lift_height, tile.slabs.last().map(|slab| slab.top)];
    others.into_iter().flatten().fold(tile.floor_height, Height::max)
}

/// A tile's solids without its box, with its floor at a height. The gap under the sky has planes of
/// light up to `level_top_q16`.
pub fn bare_list(tile: &Tile, floor_q16: i32, level_top_q16: i32) -> SolidList {
    let riser = tile.riser.unwrap_or(tile.floor);
    let mut ground = Solid::new([-ENDLESS_Q16, floor_q16], [riser, tile.floor, tile.floor]);
    if tile.lift_height.is_some() {
        ground.side |= HANGS_FROM_TOP;
    }
    let slabs = tile.slabs.iter().map(|slab| {
        Solid::new([slab.bottom.q16(), slab.top.q16()], [slab.texture, slab.floor, slab.ceiling])
    });
    let roof = tile.ceiling.map(|ceiling| {
        let heights = [tile.ceiling_height, tile.ceiling_height.max(tile.roof_height)];
        Solid::new(heights.map(Height::q16), [riser, tile.roof.unwrap_or(ceiling), ceiling])
    });
    // The sort is stable, so a slab that starts at the ceiling's height leaves the ceiling in view.
    let mut others: Vec<Solid> = roof.into_iter().chain(slabs).collect();
    others.sort_by_key(|solid| solid.bottom_q16);
    let mut list = stack(ground, others.into_iter());

    // Each gap has a plane for each half cell of the whole cells that it touches, and one more.
    let mut plane = 0;
    for slot in 0..LIST_SOLIDS {
        list[slot].side |= plane << 16;
        if !list[slot].is_end() {
            let ceiling_q16 = list[slot + 1].bottom_q16.min(level_top_q16);
            let cells = ((ceiling_q16 + 0xffff) >> 16) - (list[slot].top_q16 >> 16);
            plane += 2 * cells.max(1) as u32 + 1;
        }
    }
    list
}

/// The box of a tile's shape, among the solids of the tile's own cell.
pub fn box_of(tile: &Tile, bare: &SolidList) -> Solid {
    let gap = gap_at(bare, tile.base_height.map_or(-ENDLESS_Q16, Height::q16));
    let top_q16 = tile.wall_height.q16();
    let heights_q16 = match tile.shape {
        Shape::Wall => [-ENDLESS_Q16, top_q16.max(bare[0].top_q16)],
        _ => [gap.floor_q16, top_q16.clamp(gap.floor_q16, gap.ceiling_q16)],
    };
    let top = tile.roof.unwrap_or(tile.faces[0]);
    let mut solid = Solid::new(heights_q16, [tile.faces[0], top, top]);
    solid.side |= if tile.shape.is_solid() { IS_BOX } else { IS_BOX | HANGS_FROM_TOP };
    solid
}

/// Adds a box to a list. A wall takes the place of all that it covers, and any other box must stand
/// within a gap.
pub fn boxed_list(bare: &SolidList, mut solid: Solid) -> SolidList {
    solid.side |= gap_at(bare, solid.top_q16).plane_at(solid.top_q16) << 16;
    if solid.bottom_q16 == -ENDLESS_Q16 {
        let above = bare.iter().filter(|other| other.top_q16 > solid.top_q16 && !other.is_end());
        return stack(solid, above.copied());
    }
    if solid.bottom_q16 == solid.top_q16 {
        return *bare;
    }
    let mut list = *bare;
    let slot = floor_slot(bare, solid.bottom_q16) + 1;
    list[slot..].rotate_right(1);
    list[slot] = solid;
    list
}

/// Stacks solids, which are sorted by their bottoms, on a first one. Where two overlap, the lower
/// one keeps the part that they share.
fn stack(first: Solid, others: impl Iterator<Item = Solid>) -> SolidList {
    let mut list = [Solid::END; LIST_SOLIDS];
    list[0] = first;
    let mut count = 1;
    for solid in others {
        let below_q16 = list[count - 1].top_q16;
        if solid.top_q16 > below_q16 || solid.bottom_q16 == below_q16 {
            list[count] = Solid { bottom_q16: solid.bottom_q16.max(below_q16), ..solid };
            count += 1;
        }
    }
    list
}
