//! Building mip chains with the box filter.

use std::borrow::Cow;

use glam::UVec2;

use crate::render::common::colour::{RED_BLUE, RGB};
use crate::world::Texel;
use crate::world::texture::box_filter::{WeightedSum, mean_under};

#[derive(Clone, Debug)]
pub struct Bitmap<'a> {
    pub size: UVec2,
    /// A texture's own are copied only if they have holes to fill.
    pub texels: Cow<'a, [Texel]>,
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
        let divides = last.size % size == UVec2::ZERO;
        chain.push(if divides { last.halved(size) } else { last.downsampled(size) });
    }
    for level in (1..chain.len()).rev() {
        let (larger, smaller) = chain.split_at_mut(level);
        larger[level - 1].bleed_from(&smaller[0]);
    }
    chain
}

impl Bitmap<'_> {
    /// Each texel becomes the mean of the area that it covers.
    fn downsampled(&self, size: UVec2) -> Self {
        let texel_at = |x, y| self.texels[(y * self.size.x + x) as usize];
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            let filtered = |x| mean_under(UVec2::new(x, y), size, self.size, texel_at);
            texels.extend((0..size.x).map(filtered));
        }
        Self { size, texels: texels.into() }
    }

    /// Gives what [`Self::downsampled`] would, much faster, where each side is halved exactly or
    /// kept. Along a side that is kept, a texel counts twice.
    fn halved(&self, size: UVec2) -> Self {
        let width = self.size.x as usize;
        let step = (self.size / size).to_array().map(|step| step as usize);
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for rows in self.texels.chunks_exact(step[1] * width) {
            let (upper, lower) = (&rows[..width], &rows[rows.len() - width..]);
            texels.extend((0..size.x as usize).map(|x| {
                let (left, right) = (x * step[0], (x + 1) * step[0] - 1);
                mean_of_quad([upper[left], upper[right], lower[left], lower[right]])
            }));
        }
        Self { size, texels: texels.into() }
    }

    /// Alpha bleeding: gives transparent texels the colour of the same place in a smaller level, so
    /// that taps which straddle an edge do not darken it.
    fn bleed_from(&mut self, smaller: &Self) {
        // This has no early exit, so that it is vectorised.
        if !self.texels.iter().fold(false, |has_holes, texel| has_holes | (texel.opacity() == 0)) {
            return;
        }
        for (y, row) in (0..).zip(self.texels.to_mut().chunks_exact_mut(self.size.x as usize)) {
            let smaller_row = y * smaller.size.y / self.size.y * smaller.size.x;
            for (x, texel) in (0..).zip(row).filter(|(_, texel)| texel.opacity() == 0) {
                let index = smaller_row + x * smaller.size.x / self.size.x;
                *texel = Texel(smaller.texels[index as usize].0 & RGB);
            }
        }
    }
}

/// The mean of four texels of one size. Only those on the edge of a hole need their weights.
#[inline]
fn mean_of_quad(quad: [Texel; 4]) -> Texel {
    let [Texel(a), Texel(b), Texel(c), Texel(d)] = quad;
    if Texel(a & b & c & d).opacity() == Texel::OPAQUE {
        // Each half of a word has room for the sum of four bytes, so two channels go at once.
        let rounded_mean = |shift: u32| {
            let pair = |texel: u32| texel >> shift & RED_BLUE;
            ((pair(a) + pair(b) + pair(c) + pair(d) + 0x0002_0002) >> 2 & RED_BLUE) << shift
        };
        return Texel(rounded_mean(0) | rounded_mean(8));
    }
    if Texel(a | b | c | d).opacity() == 0 {
        return Texel(0);
    }
    let mut sum = WeightedSum::default();
    for texel in quad {
        sum.add(texel, 1);
    }
    sum.mean()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrink(texels: &[Texel], width: u32) -> Vec<Texel> {
        let bitmap = Bitmap { size: UVec2::new(texels.len() as u32, 1), texels: texels.into() };
        bitmap.downsampled(UVec2::new(width, 1)).texels.into_owned()
    }

    #[test]
    fn an_odd_texel_is_shared_by_area() {
        let grey = |value| Texel::opaque([value; 3]);
        assert_eq!(shrink(&[grey(0), grey(90), grey(240)], 2), [grey(30), grey(190)]);
    }

    #[test]
    fn halving_gives_what_the_general_filter_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let size = UVec2::new(rng.u32(1..9), rng.u32(1..9));
            let source = size * UVec2::new(rng.u32(1..=2), rng.u32(1..=2));
            let tops = rng.choice([0..=0, 0..=1, 0..=255, 126..=129, 128..=255]).unwrap();
            let texel = |_| Texel(rng.u32(..) & RGB | rng.u32(tops.clone()) << 24);
            let texels = (0..source.element_product()).map(texel).collect();
            let bitmap = Bitmap { size: source, texels };
            assert_eq!(bitmap.halved(size).texels, bitmap.downsampled(size).texels, "{bitmap:?}");
        }
    }

    #[test]
    fn clear_texels_thin_a_colour_without_darkening_it() {
        let texels = [Texel::new([200, 100, 0, 255], 255), Texel::new([0; 4], 0)];
        assert_eq!(shrink(&texels, 1), [Texel::new([200, 100, 0, 128], 0)]);
    }
}
