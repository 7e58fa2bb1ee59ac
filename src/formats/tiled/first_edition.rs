//! What the [first edition](crate::formats::Edition::First) of the reader saw of a Tiled map. The
//! rest is hidden from today's reader, which then makes the same level of it.

/// The custom properties that it read.
const PROPERTIES: [&str; 9] =
    ["ambient", "angle", "color", "colour", "height", "intensity", "lift", "radius", "solid"];
/// It knew this many of the built-in enemies, which come first in their table.
pub const ENEMIES: usize = 13;

pub fn reads(property: &str) -> bool {
    PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(property))
}

/// Spells a property of the type `float` as the number that it took: the nearest one of 32 bits.
pub fn rounded(float: &str) -> Option<String> {
    float.parse::<f32>().ok().map(|number| f64::from(number).to_string())
}
