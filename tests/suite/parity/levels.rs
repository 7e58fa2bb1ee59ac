//! Random levels, and the worst one.

use fastrand::Rng;
use gridcast::glam::{IVec2, UVec2};
use gridcast::render::{Picture, Size};
use gridcast::world::{
    Atlas, Axis, Level, Light, Rgb, Scene, Shape, Sprite, Sun, Texel, Texture, TextureId, Tile,
};

use crate::support::{LevelBuilder, between, with_alpha};
use crate::worlds::give_heights;

/// The features that choose a pipeline.
#[derive(Clone, Copy)]
pub struct Mix {
    pub layers: bool,
    pub flats: bool,
    pub lights: bool,
    pub heights: bool,
}

impl Mix {
    pub const NONE: Self = Self { layers: false, flats: false, lights: false, heights: false };
    /// Every feature that a flat level can have.
    pub const FLAT: Self = Self { layers: true, flats: true, lights: true, heights: false };
    pub const ALL: Self = Self { heights: true, ..Self::FLAT };
}

fn colour(rng: &mut Rng) -> Rgb {
    [rng.u8(..), rng.u8(..), rng.u8(..)]
}

/// Noise, so that a fetch that is one texel off shows.
fn noise(rng: &mut Rng, has_holes: bool, views: u32) -> Texture {
    let side = |rng: &mut Rng| if rng.bool() { 1 << rng.u32(..8) } else { rng.u32(1..70) };
    let (width, frames) = (side(rng), rng.u32(1..3));
    let height = if rng.bool() { width } else { side(rng) };
    let texels: Vec<Texel> = (0..width * frames * height * views)
        .map(|_| {
            let [red, green, blue] = colour(rng);
            let alpha = if has_holes { [0, 0, 255, rng.u8(..)][rng.usize(..4)] } else { 255 };
            Texel::new([red, green, blue, alpha], if rng.u8(..4) == 0 { rng.u8(..) } else { 0 })
        })
        .collect();
    let texel = |x, y| texels[(y * width * frames + x) as usize];
    let texture =
        Texture::from_sheet(width * frames, height * views, frames, views, texel).unwrap();
    // The ranges are clamped, so their ends come up often.
    texture.animated(9).with_reflect(between(rng, -1.0, 1.3)).with_ripple(between(rng, -1.0, 1.3))
}

/// A map of `size`, with things in the last 14 cells of each axis. It may be open at its edges.
pub fn random_scene(rng: &mut Rng, size: [u32; 2], mix: Mix) -> Scene {
    let mut atlas = Atlas::default();
    let opaque = [(); 5].map(|()| atlas.add(noise(rng, false, 1)).unwrap());
    let holed = [1, 1, 8].map(|views| atlas.add(noise(rng, true, views)).unwrap());
    let pick = |rng: &mut Rng, from: &[TextureId]| from[rng.usize(..from.len())];
    let ground = Tile::open(opaque[0], Some(opaque[1]));
    let mut level = Level::new(size[0], size[1], atlas, ground).unwrap();

    let [across, down] = size.map(|side| side.saturating_sub(14)..side);
    for (x, y) in down.clone().flat_map(|y| across.clone().map(move |x| (x, y))) {
        let axis = if rng.bool() { Axis::X } else { Axis::Y };
        let (shape, textures) = match rng.u8(..32) {
            0..4 => (Shape::Wall, &opaque[..]),
            4 => (Shape::Pushwall, &opaque[..]),
            5 | 6 => (Shape::Door(axis), &opaque[..]),
            7 if mix.layers => (Shape::Door(axis), &holed[..2]),
            8..14 if mix.layers => (Shape::Pane(axis), &holed[..2]),
            _ => (Shape::Open, &opaque[..1]),
        };
        let mut tile = ground.with_shape(shape).with_faces([(); 4].map(|()| pick(rng, textures)));
        if mix.flats {
            (tile.floor, tile.ceiling) =
                (pick(rng, &opaque), rng.bool().then(|| pick(rng, &opaque)));
        }
        let id = level.add_tile(tile).unwrap();
        level.set(x, y, id);
    }

    let place =
        |rng: &mut Rng| [&across, &down].map(|it| between(rng, it.start.into(), it.end.into()));
    for _ in 0..if mix.layers { rng.u32(1..40) } else { 0 } {
        let [x, y] = place(rng);
        let (scale, lift) = (between(rng, 0.1, 1.5), between(rng, -0.4, 0.8));
        let angle_deg = between(rng, 0.0, 360.0);
        level.sprites.push(
            Sprite::new(x, y, pick(rng, &holed))
                .with_scale(scale)
                .with_lift(lift)
                .with_angle_deg(angle_deg),
        );
    }
    for _ in 0..if mix.lights { rng.u32(1..5) } else { 0 } {
        let ([x, y], intensity, height) = (place(rng), between(rng, 0.2, 4.0), rng.f64());
        let light = Light::new(x, y, colour(rng)).with_intensity(intensity).with_height(height);
        level.lights.push(light.with_flicker(rng.f64()));
        level.atmosphere.ambient = colour(rng);
    }
    // The largest maps have no room for a sun.
    if mix.lights && size[0] < 100 && rng.u8(..3) == 0 {
        let sun = Sun::new(between(rng, 0.0, 360.0), between(rng, -10.0, 100.0).clamp(1.0, 90.0));
        level.atmosphere.sun = Some(sun.with_colour(colour(rng)));
        // The sky's light is slow to bake, and to a backend it is only other luxels.
        level.atmosphere.sky_light = Some([0; 3]);
    }
    if mix.heights {
        give_heights(rng, &mut level, [across, down], &opaque);
    }
    level.atmosphere.side_shade = rng.f64();
    level.atmosphere.fog_colour = colour(rng);
    level.atmosphere.fog_distance = rng.bool().then(|| between(rng, 3.0, 40.0));
    level.atmosphere.sky = (mix.flats && rng.u8(..4) > 0).then(|| {
        // The range is clamped, so its ends come up often.
        let horizon = between(rng, -0.2, 1.5);
        let sky = level.atlas[pick(rng, &opaque)].clone().with_horizon(horizon);
        level.atlas.add(sky).unwrap()
    });
    Scene::new(level).unwrap()
}

/// Pictures of the level's own textures, some of them partly or wholly outside the frame.
pub fn random_overlay(rng: &mut Rng, level: &Level, size: Size) -> Vec<Picture> {
    let sides = [size.width(), size.height()];
    let picture = |_| {
        let (texture, pictures) =
            level.atlas.iter().nth(rng.usize(..level.atlas.iter().len())).unwrap();
        let corner = IVec2::from(sides.map(|side| rng.i32(-20..side as i32 + 5)));
        let mut picture =
            Picture::new(corner, UVec2::from(sides.map(|side| rng.u32(..side / 2 + 20))), texture);
        picture.frame = rng.u32(..pictures.frames());
        (picture.fill, picture.is_lit) = (rng.bool().then(|| colour(rng)), rng.bool());
        picture
    };
    (0..12).map(picture).collect()
}

/// 1,000 sprites in a line behind 4 grates, for a camera at 0.5, 0.5 that looks east. Each fills
/// the height of the view and hides almost nothing, so no loop over them ends early. The last is
/// as red as nothing else.
pub fn worst_scene() -> Scene {
    let mut builder = LevelBuilder::new();
    let specks = |index: u32| {
        let texel =
            |_, y: u32| with_alpha([0, 255, index as u8], if y % 251 == index { 40 } else { 0 });
        Texture::from_fn(64, 256, texel).unwrap()
    };
    let (grate, ghost) = (builder.add(specks(100)), builder.add(specks(7)));
    let last = builder.add(Texture::plain(with_alpha([255, 0, 0], 254)));
    let pane = builder.ground().with(Shape::Pane(Axis::X), 3, grate);
    let mut level = builder.level(&[".gggg....#"], &[('g', pane)]);
    level.sprites.extend((1..=1000).map(|index| {
        Sprite::new(0.8 + 0.0005 * f64::from(index), 0.5, if index == 1000 { last } else { ghost })
            .with_scale(8.0)
            .with_lift(-3.5)
    }));
    Scene::new(level).unwrap()
}
