//! Makes the tileset of a new game from the built-in art.

use std::io::Cursor;

use image::imageops::{FilterType, resize};
use image::{ImageFormat, RgbaImage};

use super::types;
use crate::formats::art::{embedded, height_in_cells};
use crate::world::Texture;

/// The side of a cell in the maps.
const CELL_PX: u32 = 128;

/// The class of a tile, the names of its built-in pictures, and the properties of each.
type Group = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

/// The maps refer to tiles by their order here.
const TILES: [Group; 21] = [
    ("cell", &["stone", "brick", "wood", "moss", "marble", "bookshelf"], &[]),
    ("cell", &["switch", "switch-on"], &[]),
    ("cell", &["exit"], &[("exit", "true")]),
    ("cell", &["banner"], &[("pushwall", "true")]),
    ("cell", &["door"], &[("door", "true")]),
    ("cell", &["door-gold"], &[("door", "true"), ("lock", "gold")]),
    ("cell", &["door-silver"], &[("door", "true"), ("lock", "silver")]),
    ("cell", &["grate"], &[("door", "true"), ("lock", "true")]),
    ("cell", &["glass", "fence", "arch"], &[("pane", "true")]),
    ("cell", &["planks", "tiles", "carpet", "plates"], &[]),
    ("cell", &["water"], &[("speed", "0.6")]),
    ("cell", &["lava"], &[("damage", "20")]),
    ("cell", &["teleporter", "flagstone", "grass", "beams"], &[]),
    ("thing", &["barrel", "pillar", "urn", "tree"], &[("solid", "true")]),
    ("thing", &["fern"], &[]),
    ("light", &["brazier"], &[("colour", "#ffffb060"), ("flicker", "0.3"), ("solid", "true")]),
    ("light", &["lantern"], &[("colour", "#ffffe0b0")]),
    ("start", &["sentinel"], &[]),
    ("enemy", &["warden", "hound", "magus", "colossus"], &[]),
    ("pickup", &["bread", "tonic", "elixir", "charges", "repeater", "cannon"], &[]),
    ("pickup", &["coins", "goblet", "gold-key", "silver-key"], &[]),
];

/// Returns the tileset and its pictures.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    let mut tiles = String::new();
    for (class, names, properties) in TILES {
        for &name in names {
            let sheet = if class == "enemy" { format!("{name}-walk") } else { name.to_owned() };
            let texture = embedded(&sheet);
            let cells = if class == "cell" { 1.0 } else { height_in_cells(&sheet, &texture) };
            let picture = first_picture(&texture, cells);
            let mut properties = properties.to_vec();
            match class {
                "enemy" | "pickup" => properties.push((class, name)),
                "start" => {}
                _ if is_more_than(&texture, &picture) => properties.push(("from", name)),
                _ => {}
            }
            let path = format!("art/{name}.png");
            tiles += &tile(files.len(), class, &properties, &path, &picture);
            let mut png = Cursor::new(Vec::new());
            picture.write_to(&mut png, ImageFormat::Png).expect("memory takes any write");
            files.push((path, png.into_inner()));
        }
    }
    let count = files.len();
    let tileset = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="art" tilewidth="{CELL_PX}" tileheight="{CELL_PX}" tilecount="{count}" columns="0" objectalignment="center">
 <grid orientation="orthogonal" width="1" height="1"/>
{tiles}</tileset>
"#
    );
    files.push(("art.tsx".into(), tileset.into()));
    files
}

fn tile(
    id: usize,
    class: &str,
    properties: &[(&str, &str)],
    path: &str,
    picture: &RgbaImage,
) -> String {
    let lines = properties.iter().map(|&(name, value)| {
        format!(
            "   <property name=\"{name}\"{} value=\"{value}\"/>\n",
            types::attributes(class, name)
        )
    });
    let lines = String::from_iter(lines);
    let properties =
        if lines.is_empty() { lines } else { format!("  <properties>\n{lines}  </properties>\n") };
    let (width, height) = picture.dimensions();
    format!(
        r#" <tile id="{id}" type="{class}">
{properties}  <image source="{path}" width="{width}" height="{height}"/>
 </tile>
"#
    )
}

/// Returns a texture's first frame, at the size that it has in a map if it is so many cells tall.
fn first_picture(texture: &Texture, cells: f64) -> RgbaImage {
    let texels = texture.pictures().next().expect("a texture has a picture");
    let (width, height) = (texture.width(), texture.height());
    let picture =
        RgbaImage::from_fn(width, height, |x, y| texels[(y * width + x) as usize].rgba().into());
    let height_px = (cells * f64::from(CELL_PX)).round() as u32;
    resize(&picture, width * height_px / height, height_px, FilterType::Triangle)
}

/// Whether a texture moves, glows, mirrors or is finer than its tile's picture, so that the game
/// should show it in place of that.
fn is_more_than(texture: &Texture, picture: &RgbaImage) -> bool {
    texture.frames() > 1
        || texture.reflect() > 0.0
        || texture.height() > picture.height()
        || texture.pictures().flatten().any(|texel| texel.glow() > 0)
}
