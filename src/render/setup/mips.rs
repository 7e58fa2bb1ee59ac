//! Building mip chains with a box filter that is weighted by area and by opacity. It works in
//! integers, so that every platform gets the same texels.

use glam::{U64Vec3, UVec2};

use crate::render::common::colour::RGB;
use crate::world::Texel;

#[derive(Clone, Debug)]
pub struct Bitmap {
    pub size: UVec2,
    pub texels: Vec<Texel>,
}

/// Halves a picture again and again, down to one texel.
///
/// A picture that is stretched over a square has coarser texels along its shorter side already, so
/// that side is kept until the longer one has come down to it.
pub fn mip_chain(picture: Bitmap, is_stretched: bool) -> Vec<Bitmap> {
    let mut chain = vec![picture];
    while let Some(last) = chain.last().filter(|last| last.size != UVec2::ONE) {
        let half = (last.size + 1) / 2;
        let size =
            if is_stretched { last.size.min(UVec2::splat(half.max_element())) } else { half };
        chain.push(last.downsampled(size));
    }
    for level in (1..chain.len()).rev() {
        let (larger, smaller) = chain.split_at_mut(level);
        larger[level - 1].bleed_from(&smaller[0]);
    }
    chain
}

impl Bitmap {
    /// Each texel becomes the mean of the area that it covers. Transparent texels lend no colour.
    fn downsampled(&self, size: UVec2) -> Self {
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            for x in 0..size.x {
                let mut colour = U64Vec3::ZERO;
                let mut opacity = 0;
                // The top byte holds opacity and emission together.
                let mut top = 0;
                for (source_y, height) in overlaps(y, size.y, self.size.y) {
                    for (source_x, width) in overlaps(x, size.x, self.size.x) {
                        let texel = self.texels[(source_y * self.size.x + source_x) as usize];
                        let [red, green, blue, byte] = texel.0.to_le_bytes().map(u64::from);
                        let weight = width * height * u64::from(texel.opacity());
                        colour += U64Vec3::new(red, green, blue) * weight;
                        opacity += weight;
                        top += width * height * byte;
                    }
                }
                let area = u64::from(self.size.element_product());
                let colour = (colour + opacity / 2) / opacity.max(1);
                let opacity = (opacity + area / 2) / area;
                // Only what is opaque can glow.
                let top = if opacity == u64::from(Texel::OPAQUE) {
                    (top + area / 2) / area
                } else {
                    opacity
                };
                let bytes = [colour.x, colour.y, colour.z, top].map(|byte| byte as u8);
                texels.push(Texel(u32::from_le_bytes(bytes)));
            }
        }
        Self { size, texels }
    }

    /// Alpha bleeding: gives transparent texels the colour of the same place in a smaller level, so
    /// that taps which straddle an edge do not darken it.
    fn bleed_from(&mut self, smaller: &Self) {
        for (index, texel) in (0..).zip(&mut self.texels).filter(|(_, texel)| texel.opacity() == 0)
        {
            let at =
                UVec2::new(index % self.size.x, index / self.size.x) * smaller.size / self.size;
            *texel = Texel(smaller.texels[(at.y * smaller.size.x + at.x) as usize].0 & RGB);
        }
    }
}

/// Along one axis, `sources` texels shrink to `count`. Returns those that lie under the new texel
/// `index`, each with the length of its overlap. The lengths add up to `sources`.
fn overlaps(index: u32, count: u32, sources: u32) -> impl Iterator<Item = (u32, u64)> {
    let start = index * sources;
    let end = start + sources;
    (start / count..end.div_ceil(count)).map(move |source| {
        (source, (end.min((source + 1) * count) - start.max(source * count)).into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrink(texels: &[Texel], width: u32) -> Vec<Texel> {
        let bitmap = Bitmap { size: UVec2::new(texels.len() as u32, 1), texels: texels.to_vec() };
        bitmap.downsampled(UVec2::new(width, 1)).texels
    }

    #[test]
    fn an_odd_texel_is_shared_by_area() {
        let grey = |value| Texel::opaque([value; 3]);
        assert_eq!(shrink(&[grey(0), grey(90), grey(240)], 2), [grey(30), grey(190)]);
    }

    #[test]
    fn clear_texels_thin_a_colour_without_darkening_it() {
        let texels = [Texel::new([200, 100, 0, 255], 255), Texel::new([0; 4], 0)];
        assert_eq!(shrink(&texels, 1), [Texel::new([200, 100, 0, 128], 0)]);
    }
}
