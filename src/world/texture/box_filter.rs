//! Scaling a picture down with a box filter that is weighted by area and by opacity. It works in
//! integers, so that every platform gets the same texels.

use glam::{U64Vec3, UVec2};

use super::Texel;

/// A picture of `source_size` shrinks to `size`. Returns the mean of the area under one new texel.
#[inline]
pub fn mean_under(
    texel: UVec2,
    size: UVec2,
    source_size: UVec2,
    source_at: impl Fn(u32, u32) -> Texel,
) -> Texel {
    let columns = overlaps(texel.x, size.x, source_size.x);
    let mut sum = WeightedSum::default();
    for (y, height) in overlaps(texel.y, size.y, source_size.y) {
        for (x, width) in columns.clone() {
            sum.add(source_at(x, y), width * height);
        }
    }
    sum.mean()
}

/// Along one axis, `sources` texels shrink to `count`. Returns those that lie under the new texel
/// `index`, each with the length of its overlap. The lengths add up to `sources`.
#[inline]
fn overlaps(index: u32, count: u32, sources: u32) -> impl Iterator<Item = (u32, u64)> + Clone {
    let (count, sources) = (u64::from(count), u64::from(sources));
    let start = u64::from(index) * sources;
    let end = start + sources;
    (start / count..end.div_ceil(count)).map(move |source| {
        (source as u32, end.min((source + 1) * count) - start.max(source * count))
    })
}

/// A sum of texels, each weighted by its area. Transparent texels lend no colour.
#[derive(Default)]
pub struct WeightedSum {
    area: u64,
    colour: U64Vec3,
    opacity: u64,
    /// The sum of the top bytes, which hold opacity and emission together.
    top: u64,
}

impl WeightedSum {
    #[inline]
    pub fn add(&mut self, texel: Texel, area: u64) {
        let [red, green, blue, top] = texel.0.to_le_bytes();
        let weight = area * u64::from(texel.opacity());
        self.area += area;
        self.colour += U64Vec3::new(red.into(), green.into(), blue.into()) * weight;
        self.opacity += weight;
        self.top += area * u64::from(top);
    }

    pub fn mean(&self) -> Texel {
        let colour = (self.colour + self.opacity / 2) / self.opacity.max(1);
        let over_area = |sum: u64| (sum + self.area / 2) / self.area;
        let opacity = over_area(self.opacity);
        // Only what is opaque can glow.
        let top = if opacity == u64::from(Texel::OPAQUE) { over_area(self.top) } else { opacity };
        Texel(u32::from_le_bytes([colour.x as u8, colour.y as u8, colour.z as u8, top as u8]))
    }
}
