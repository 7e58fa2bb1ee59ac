//! Colour quantisation without dithering, which would read as noise when magnified.

use std::collections::BTreeMap;

use glam::{Vec4, vec4};

pub type Rgba = [u8; 4];

/// How much the eye minds an error in each channel.
const CHANNEL_WEIGHTS: Vec4 = vec4(1.0, 1.25, 0.85, 2.0);
const REFINEMENTS: usize = 4;

/// A distinct colour of the picture.
#[derive(Clone, Copy)]
struct Sample {
    point: Vec4,
    weight: f32,
}

/// Returns a palette sorted by alpha, and each pixel's index into it. Clear and opaque
/// pixels stay exactly so, because cut-outs and glow depend on that.
pub fn quantise(pixels: &[Rgba], max_colors: usize) -> (Vec<Rgba>, Vec<u8>) {
    let mut counts = BTreeMap::<Rgba, u32>::new();
    for &pixel in pixels {
        *counts.entry(pixel).or_default() += 1;
    }
    // The root keeps small bright details from being outvoted by large plain areas.
    let sample =
        |(&color, &count)| Sample { point: to_point(color), weight: (count as f32).sqrt() };
    let samples: Vec<Sample> = counts.iter().map(sample).collect();

    let mut centres = split(&samples, max_colors);
    for _ in 0..REFINEMENTS {
        centres = means(&group(&samples, |point| nearest(&centres, point)));
    }
    centres.sort_by(|a, b| a.w.total_cmp(&b.w));

    let index_of = |&color| (color, nearest(&centres, to_point(color)) as u8);
    let indices: BTreeMap<Rgba, u8> = counts.keys().map(index_of).collect();
    let palette = centres.into_iter().map(to_color).collect();
    (palette, pixels.iter().map(|pixel| indices[pixel]).collect())
}

/// Keeps halving the cluster with the largest error along its widest channel.
fn split(samples: &[Sample], max_colors: usize) -> Vec<Vec4> {
    let measured = |cluster: Vec<Sample>| (squared_error(&cluster), cluster);
    let mut clusters: Vec<_> = group(samples, coverage).into_iter().map(measured).collect();
    while clusters.len() < max_colors {
        clusters.sort_by(|a, b| a.0.element_sum().total_cmp(&b.0.element_sum()));
        let Some((error, worst)) = clusters.pop_if(|(_, cluster)| cluster.len() > 1) else {
            break;
        };
        let channel = error.max_position();
        let middle = mean(&worst)[channel];
        let halves = group(&worst, |point| usize::from(point[channel] > middle));
        clusters.extend(halves.into_iter().map(measured));
    }
    clusters.iter().map(|(_, cluster)| mean(cluster)).collect()
}

/// 0 for clear, 1 for translucent and 2 for opaque.
fn coverage(point: Vec4) -> usize {
    let alpha = point.w / CHANNEL_WEIGHTS.w;
    usize::from(alpha > 0.5) + usize::from(alpha > 254.5)
}

fn nearest(centres: &[Vec4], point: Vec4) -> usize {
    let mut best = (0, f32::MAX);
    for (index, &centre) in centres.iter().enumerate() {
        let distance = centre.distance_squared(point);
        if distance < best.1 && coverage(centre) == coverage(point) {
            best = (index, distance);
        }
    }
    best.0
}

fn group(samples: &[Sample], key: impl Fn(Vec4) -> usize) -> Vec<Vec<Sample>> {
    let mut groups = BTreeMap::<usize, Vec<Sample>>::new();
    for &sample in samples {
        groups.entry(key(sample.point)).or_default().push(sample);
    }
    groups.into_values().collect()
}

fn means(clusters: &[Vec<Sample>]) -> Vec<Vec4> {
    clusters.iter().map(|cluster| mean(cluster)).collect()
}

fn mean(cluster: &[Sample]) -> Vec4 {
    let total: Vec4 = cluster.iter().map(|sample| sample.point * sample.weight).sum();
    total / cluster.iter().map(|sample| sample.weight).sum::<f32>()
}

fn squared_error(cluster: &[Sample]) -> Vec4 {
    let centre = mean(cluster);
    let error = |sample: &Sample| (sample.point - centre) * (sample.point - centre) * sample.weight;
    cluster.iter().map(error).sum()
}

fn to_point(color: Rgba) -> Vec4 {
    Vec4::from(color.map(f32::from)) * CHANNEL_WEIGHTS
}

fn to_color(point: Vec4) -> Rgba {
    (point / CHANNEL_WEIGHTS).to_array().map(|channel| channel.round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_colours_survive_exactly() {
        let pixels = [[9, 8, 7, 255], [0; 4], [200, 10, 30, 90], [9, 9, 7, 255], [0; 4]];
        let (palette, indices) = quantise(&pixels, 16);
        let decoded: Vec<Rgba> = indices.iter().map(|&index| palette[usize::from(index)]).collect();
        assert_eq!(decoded, pixels);
    }

    #[test]
    fn clear_and_opaque_survive_a_small_palette() {
        let pixels: Vec<Rgba> = (0..=255).map(|level| [level; 4]).collect();
        let (palette, indices) = quantise(&pixels, 5);
        assert_eq!(palette.len(), 5);
        assert_eq!(palette[usize::from(indices[0])][3], 0);
        assert_eq!(palette[usize::from(indices[255])][3], 255);
    }
}
