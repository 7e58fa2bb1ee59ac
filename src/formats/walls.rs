//! Default textures, for formats that give a wall only a number and name no floor or ceiling.

use super::art;
use crate::world::{Texel, Texture};

/// The floor of a level that names none.
pub(super) const FLOOR: &str = "flagstone";
/// The ceiling of a level that names none.
pub(super) const CEILING: &str = "beams";

/// The built-in textures of walls 1 to 8.
const PLAIN: [&str; 8] =
    ["stone", "brick", "sandstone", "moss", "wood", "slate", "copper", "marble"];

/// Makes textures for wall numbers, decoding each picture once.
#[derive(Default)]
pub(super) struct WallTextures([Option<Texture>; PLAIN.len()]);

impl WallTextures {
    /// The name in the built-in art of walls 1 to 8.
    pub fn name(number: u32) -> Option<&'static str> {
        PLAIN.get(number.checked_sub(1)? as usize).copied()
    }

    /// Returns a built-in texture for walls 1 to 8, and a tinted copy of one for any other number.
    pub fn texture(&mut self, number: u32) -> Texture {
        let index = number.wrapping_sub(1) as usize % PLAIN.len();
        let plain = self.0[index].get_or_insert_with(|| art::embedded(PLAIN[index])).clone();
        if Self::name(number).is_some() { plain } else { tinted(plain, colour_of_number(number)) }
    }
}

/// The colour of a wall number, from the low-discrepancy sequence R3.
///
/// The channels step by 1/g, 1/g² and 1/g³ modulo 1, where g = 1.2207 is the root of x⁴ = x + 1.
/// That spreads any run of numbers evenly through the colour cube.
fn colour_of_number(number: u32) -> [u32; 3] {
    const STEPS_Q32: [u32; 3] = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7];
    // The top byte is mapped to 40..200, so that no wall is black and highlights have room.
    STEPS_Q32.map(|step| 40 + (number.wrapping_mul(step) >> 24) * 5 / 8)
}

/// Recolours a texture so that `average` is its average colour, and keeps its light and shade.
fn tinted(texture: Texture, average: [u32; 3]) -> Texture {
    let brightness = |texel: Texel| texel.rgba()[..3].iter().map(|&c| u32::from(c)).sum::<u32>();
    let total: u64 = texture.pictures().flatten().map(|&texel| u64::from(brightness(texel))).sum();
    let mean = (total / texture.texel_count() as u64).max(1) as u32;
    texture.map(|texel| {
        Texel::opaque(average.map(|channel| (channel * brightness(texel) / mean).min(255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::world::Atlas;

    #[test]
    fn the_most_numbers_fit_the_atlas_and_differ_in_average_colour() {
        let mut walls = WallTextures::default();
        let mut atlas = Atlas::default();
        let mut seen = HashSet::new();
        for number in 0..crate::limits::WALL_NUMBERS as u32 {
            let texture = walls.texture(number);
            let average = [0, 1, 2].map(|channel| {
                let values = texture.pictures().flatten().map(|texel| texel.rgba()[channel]);
                values.map(usize::from).sum::<usize>() / texture.texel_count()
            });
            assert!(seen.insert(average), "wall {number}");
            atlas.add(texture).unwrap();
        }
        atlas.add(art::embedded(FLOOR)).and_then(|_| atlas.add(art::embedded(CEILING))).unwrap();
        assert_eq!(walls.texture(2), art::embedded("brick"));
    }
}
