//! The released items of `gridcast::limits`.

use gridcast::limits;

const _: u32 = limits::MAP_SIDE;
const _: u32 = limits::FRAME_WIDTH;
const _: u32 = limits::FRAME_HEIGHT;
const _: u32 = limits::TEXTURE_SIDE;
const _: usize = limits::TEXTURES;
const _: usize = limits::ATLAS_TEXELS;
const _: usize = limits::TILES;
const _: usize = limits::DOORS;
const _: usize = limits::PUSHWALLS;
const _: usize = limits::SPRITES;
const _: usize = limits::LIGHTS;
const _: f64 = limits::LIGHT_RADIUS;
const _: usize = limits::PANES;
const _: usize = limits::OVERLAY_PICTURES;
const _: usize = limits::SCAN_CAMERAS;
const _: usize = limits::SCAN_RAYS;
const _: u64 = limits::FILE_BYTES;
