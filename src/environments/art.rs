//! The textures of the tasks. All their scenes share one atlas, so none has texels of its own.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, UVec2};

use crate::formats::art::embedded;
use crate::world::texture::box_filter::mean_under;
use crate::world::{Atlas, Rgb, Texel, Texture, TextureId};

/// Green, red, blue, yellow, magenta and cyan. A goal has the first.
pub const ORB_COLOURS: [Rgb; 6] =
    [[40, 230, 60], [240, 40, 40], [50, 90, 255], [250, 220, 30], [235, 60, 235], [40, 225, 235]];
/// The texels across a wall, a floor or an orb. Small pictures show no more, and so few stay in the
/// fastest cache.
const CELL_TEXELS: u32 = 32;

pub static ART: LazyLock<Art> = LazyLock::new(Art::new);

pub struct Art {
    pub atlas: Atlas,
    pub floor: TextureId,
    pub water: TextureId,
    pub ceiling: TextureId,
    /// One for each quarter of a map, as landmarks.
    pub walls: [TextureId; 4],
    pub door: TextureId,
    pub jamb: TextureId,
    pub key: TextureId,
    pub tonic: TextureId,
    pub orbs: [TextureId; ORB_COLOURS.len()],
}

impl Art {
    fn new() -> Self {
        let mut atlas = Atlas::default();
        let mut add =
            |texture| atlas.add(texture).expect("these few textures are within the limits");
        let ceiling = add(Texture::plain(Texel::opaque([150, 165, 185])));
        let orbs = ORB_COLOURS.map(|colour| add(orb(colour)));
        let walls = ["limestone", "brick", "wood", "moss"].map(|name| add(coarse(name)));
        let [floor, water, door, jamb] =
            ["flagstone", "water", "door-gold", "jamb"].map(|it| add(coarse(it)));
        let [key, tonic] = ["gold-key", "tonic"].map(|name| add(embedded(name)));
        Self { atlas, floor, water, ceiling, walls, door, jamb, key, tonic, orbs }
    }
}

/// The first picture of a built-in texture, scaled down for a cell.
fn coarse(name: &str) -> Texture {
    let source = embedded(name);
    let size = UVec2::new(source.width(), source.height());
    let texels = source.pictures().next().expect("a texture has a picture");
    let source_at = |x, y| texels[(y * size.x + x) as usize];
    let texel_at = |x, y| mean_under(UVec2::new(x, y), UVec2::splat(CELL_TEXELS), size, source_at);
    Texture::from_fn(CELL_TEXELS, CELL_TEXELS, texel_at).expect("it is within the limits")
}

/// A ball that is lit from the upper left.
fn orb(colour: Rgb) -> Texture {
    let texel_at = |x, y| {
        let across: DVec2 = (UVec2::new(x, y).as_dvec2() + 0.5) / f64::from(CELL_TEXELS / 2) - 1.0;
        let normal = across.extend((1.0 - across.length_squared()).max(0.0).sqrt());
        let brightness = 0.55 + 0.45 * normal.dot(DVec3::new(-0.48, -0.6, 0.64)).max(0.0);
        let [red, green, blue] = colour.map(|channel| (f64::from(channel) * brightness) as u8);
        Texel::new([red, green, blue, if normal.z > 0.0 { 255 } else { 0 }], 0)
    };
    Texture::from_fn(CELL_TEXELS, CELL_TEXELS, texel_at).expect("an orb is within the limits")
}
