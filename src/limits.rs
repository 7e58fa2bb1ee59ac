//! The limits on what gridcast takes. Later versions may raise them.
//!
//! Input past one is refused, except where its own comment says otherwise.

use std::ops::RangeInclusive;

/// Cells along either side of a map.
pub const MAP_SIDE: u32 = 4096;
/// Pixels across a frame.
pub const FRAME_WIDTH: u32 = 7680;
/// Pixels down a frame.
pub const FRAME_HEIGHT: u32 = 4320;
/// Texels along either side of one picture of a texture, but see [`PANORAMA_WIDTH`].
pub const TEXTURE_SIDE: u32 = 4096;
/// Texels across a picture that is at least twice as wide as it is tall, such as a sky.
pub const PANORAMA_WIDTH: u32 = 8192;
/// Pixels along either side of one picture in a file. A picture that is within this limit, but too
/// large for a texture, is scaled down with a warning.
pub const PICTURE_SIDE: u32 = 16_384;
/// Pixels in a picture file, in all its frames and views.
pub const PICTURE_PIXELS: u64 = 1 << 27;
/// Textures in a level.
pub const TEXTURES: usize = 4096;
/// Texels in a level, mip levels aside: the largest sky, and 48 textures of 1024x1024.
pub const ATLAS_TEXELS: usize = 80 << 20;
/// Frames and views of all textures in a level. However small, each has a table of its mip levels.
pub(crate) const ATLAS_PICTURES: usize = 15 << 20;
/// Different kinds of cell in a level.
pub const TILES: usize = 8192;
/// Doors in a level.
pub const DOORS: usize = 4096;
/// Pushwalls in a level.
pub const PUSHWALLS: usize = 2048;
/// Lifts in a level. Neighbouring cells of one tile are one lift.
pub const LIFTS: usize = 1024;
/// Slabs in a cell.
pub const SLABS: usize = 6;
/// Sprites in a level.
pub const SPRITES: usize = 16_384;
/// Lights in a level.
pub const LIGHTS: usize = 1024;
/// Cells from a light to the end of its reach.
pub const LIGHT_RADIUS: f64 = 16.0;
/// Muzzle flashes and glowing projectiles at once. The farther ones give no light.
pub(crate) const FLASHES: usize = 2;
/// Triggers in a level.
pub(crate) const TRIGGERS: usize = 1024;
/// Actions in a trigger. Each tag of a list counts.
pub(crate) const ACTIONS: usize = 64;
/// Warnings of one sort about a level. The rest are not shown until those are mended.
pub(crate) const WARNINGS: usize = 50;
/// Different tags in a level.
pub(crate) const TAGS: usize = 4096;
/// Cells in a level that have a tag, hurt or slow. A cell counts each time that it is marked.
pub(crate) const MARKED_CELLS: usize = 1 << 16;
/// Projectiles in flight. While there are this many, a strike launches none.
pub(crate) const PROJECTILES: usize = 64;
/// Scorch marks on walls. The oldest makes room for a new one.
pub(crate) const SCORCHES: usize = 32;
/// Kinds of enemy in a game, of pickup, and of projectile, the built-in ones included.
pub(crate) const KINDS: usize = 256;
/// Weapons in a game, and keys, the built-in ones included. A save has a byte for each set.
pub(crate) const CARRIED_KINDS: usize = 8;
/// Steps in an attack.
pub(crate) const ATTACK_STEPS: usize = 64;
/// Episodes in a game. They fit one page of the menu.
pub(crate) const EPISODES: usize = 12;
/// Levels in a game.
pub(crate) const GAME_LEVELS: usize = 1024;
/// Sounds in a level, with those of its game.
pub(crate) const SOUNDS: usize = 1024;
/// Samples in all those sounds: 25 minutes at 44.1 kHz.
pub(crate) const LEVEL_SAMPLES: usize = 1 << 26;
/// Characters in a tag, a title, or the name of a kind or an episode.
pub(crate) const NAME_CHARS: usize = 40;
/// Characters in a message.
pub(crate) const MESSAGE_CHARS: usize = 240;
/// Characters in an opening or a closing text.
pub(crate) const STORY_CHARS: usize = 2000;
/// Cells within reach of any light.
pub(crate) const LIT_CELLS: usize = 65_535;
/// Planes of baked light, two for each cell of height in each lit cell. They fill 32 MiB.
pub(crate) const LIGHT_PLANES: usize = 335_000;
/// See-through walls drawn in one column. Those behind them are passed over.
pub const PANES: usize = 7;
/// Spans of those walls: one for each cell of height, in each opening that they are seen through.
pub const PANE_SPANS: usize = 31;
/// Runs of wall, floor, ceiling or sky drawn in one column. Fog shows in place of farther ones.
pub const RUNS: usize = 511;
/// Separate openings that one column looks through at once. Fog shows in place of the others.
pub const OPENINGS: usize = 16;
/// Changes of height that one column's ray crosses. Fog shows beyond them.
pub const BOUNDARIES: usize = 2048;
/// Pictures and letters in the overlay. Those under them are passed over.
pub const OVERLAY_PICTURES: usize = 4096;
/// Cameras in a scan.
pub const SCAN_CAMERAS: usize = 1 << 20;
/// Rays in a scan. Their depths fit a 128 MiB binding.
pub const SCAN_RAYS: usize = 1 << 25;
/// Cells in all layers of a Tiled map.
pub(crate) const LAYER_CELLS: usize = 1 << 25;
/// Different sets of tiles and properties that the layers and areas of a Tiled map add up to.
pub(crate) const TILED_COLUMNS: usize = 65_535;
/// Bytes in any one file that is read, but see [`PICTURE_FILE_BYTES`].
pub const FILE_BYTES: u64 = 64 << 20;
/// Bytes in a file that is named as a picture. The largest sky fits with no compression.
pub const PICTURE_FILE_BYTES: u64 = 256 << 20;
/// Bytes in a zip.
pub(crate) const ZIP_BYTES: u64 = 256 << 20;
/// Files and folders in a zip.
pub(crate) const ZIP_ENTRIES: usize = 16_384;
/// Bytes in all the files of a zip, once they are unpacked.
pub(crate) const ZIP_UNPACKED_BYTES: u64 = 512 << 20;
/// Seconds in a sound.
pub(crate) const SOUND_SECONDS: u32 = 30;
/// Seconds in a piece of music. A longer one fails its check, and starts again there in play.
pub(crate) const MUSIC_SECONDS: u32 = 1800;
/// Sample rates of a sound.
pub(crate) const SOUND_RATES_HZ: RangeInclusive<u32> = 1000..=192_000;
/// Sample rates of music, which are those at which every browser can play a stream.
pub(crate) const MUSIC_RATES_HZ: RangeInclusive<u32> = 8000..=96_000;
/// Words, signs and spaces in a TOML file. A grid counts as one.
pub(crate) const TOML_TOKENS: usize = 1_500_000;
/// Lines in a file of text grids.
pub(crate) const TEXT_LINES: usize = 1 << 20;
/// Elements in an XML file, the cells of layers aside.
pub(crate) const XML_ELEMENTS: usize = 1 << 17;
/// Bytes in a save or a demo, once it is unpacked: over four hours of play.
#[cfg(any(front_end, test))]
pub(crate) const RECORD_BYTES: u64 = 16 << 20;
/// Starts of a level, and loads, in a demo.
#[cfg(any(front_end, test))]
pub(crate) const DEMO_SEGMENTS: usize = 1 << 14;
/// Grids in a text file, with the other tables of a program.
pub(crate) const GRIDS: usize = 8192;
/// Different wall numbers in a text grid. Their textures fit the atlas.
pub(crate) const WALL_NUMBERS: usize = 512;
/// Frames of an animation in a cub3D scene.
pub(crate) const CUB_FRAMES: usize = 256;
