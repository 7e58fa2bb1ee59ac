//! Seeded random scenes against the picture oracle, and checks that the oracle can fail.

use fastrand::Rng;
use gridcast::glam::DVec2;
use gridcast::render::{Settings, Setup};
use gridcast::world::{
    Atmosphere, Axis, Camera, Face, Height, Level, Rgb, Scene, Shape, Sprite, Texel, Texture,
    TextureId, Tile,
};
use libtest_mimic::Trial;

use super::check_with_geometry;
use crate::harness::{assert_checked, scene_count};
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Comparison, Solid, Tracer, has_depth, solids_of};
use crate::support::{LevelBuilder, ROOM, between, height, nearest, render, with_alpha};
use crate::worlds::give_heights;

const CAMERAS_PER_SCENE: u32 = 4;
/// These worlds hold what few do: an eye inside a door's lintel, an eye on the top edge of a moving
/// pushwall, a pick that rounds off its wall, and a hole in a ceiling that is less than a row deep.
const RARE_SEEDS: [u32; 4] = [483, 1269, 1858, 2644];
/// The scenes take turns with these.
const SKY_HORIZONS: [f64; 5] = [1.0, 0.7, 1.0, 0.25, 0.0];

pub fn trials() -> Vec<Trial> {
    trials![
        flat_scenes_match_the_oracle,
        scenes_with_heights_match_the_oracle,
        the_oracle_refuses_a_slightly_different_frame,
        the_oracle_refuses_slightly_different_depths,
    ]
}

fn flat_scenes_match_the_oracle() {
    check_seeded_scenes(0..40, false);
}

fn scenes_with_heights_match_the_oracle() {
    check_seeded_scenes(RARE_SEEDS.into_iter().chain(0..scene_count(400)), true);
}

fn check_seeded_scenes(seeds: impl Iterator<Item = u32>, has_heights: bool) {
    let mut compared_px = [0; Palette::KINDS.len()];
    for seed in seeds {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed.into());
        let palette = Palette::new(&mut rng, SKY_HORIZONS[seed as usize % SKY_HORIZONS.len()]);
        let level = random_level(&mut rng, &palette, has_heights);
        let scene = set_in_motion(&mut rng, level);
        let solids = solids_of(&scene);
        for _ in 0..CAMERAS_PER_SCENE {
            let mut camera = random_camera(&mut rng, &scene);
            // A flat level can be seen from any height too.
            if has_heights || rng.u8(..4) == 0 {
                camera = camera.with_z(random_eye_z(&mut rng, &solids, camera.position));
            }
            let coverage = check_with_geometry(&scene, &camera, &random_settings(&mut rng, &scene));
            for (count, texture) in compared_px.iter_mut().zip(palette.one_of_each_kind()) {
                *count += coverage.showing(&[texture]);
            }
        }
    }
    for (count, kind) in compared_px.into_iter().zip(Palette::KINDS) {
        assert_checked(count, 5000, &format!("pixels of {kind}"));
    }
}

fn the_oracle_refuses_a_slightly_different_frame() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let solids = solids_of(&scene);
    let camera = Camera::new(5.3, 3.4, 25.0);
    let settings = nearest(160, 90);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);
    let matches = |drawn_from: Camera| {
        Comparison::new(&render(&scene, &drawn_from, &settings), &tracer).mismatches.is_empty()
    };
    assert!(matches(camera));
    // Each of these moves some edge by about half a pixel.
    assert!(!matches(camera.with_angle_deg(25.3)));
    assert!(!matches(camera.with_pitch_deg(0.3)));
    assert!(!matches(camera.with_eye_height(0.51)));
    assert!(!matches(camera.with_position(DVec2::new(5.3, 3.41))));
}

fn the_oracle_refuses_slightly_different_depths() {
    let builder = LevelBuilder::new();
    let with_step = |top| {
        let step = builder.ground().with_floor_height(height(top));
        builder.scene(&["...ss.", "...ss.", "...ss."], &[('s', step)])
    };
    let scene = with_step(0.25);
    let solids = solids_of(&scene);
    let camera = Camera::new(0.5, 1.5, 0.0);
    let settings = nearest(1, 240);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);
    let matches = |depths: &[f32]| {
        (0..).zip(depths).all(|(y, &depth)| has_depth(&tracer, centre_of(0, y), depth.into()))
    };
    let depths_of = |scene: &Scene| Setup::default().plan(scene, &camera, &settings, &[]).depths();
    let depths = depths_of(&scene);
    assert!(matches(&depths));
    assert!(!matches(&depths_of(&with_step(0.25 + 1.0 / 256.0))));
    // A crack in the step's riser, and then a doubled row at its top edge.
    let edge = depths.iter().position(|&depth| depth == 2.5).unwrap();
    for (row, wrong) in [(edge, f32::INFINITY), (edge - 1, 2.5)] {
        let mut depths = depths.clone();
        depths[row] = wrong;
        assert!(!matches(&depths));
    }
}

/// The textures of one random scene.
pub struct Palette {
    builder: LevelBuilder,
    other_flat: TextureId,
    sky: TextureId,
    pane: TextureId,
    sprite: TextureId,
}

impl Palette {
    const KINDS: [&str; 10] = [
        "floors",
        "ceilings",
        "other floors and ceilings",
        "walls",
        "doors",
        "jambs",
        "pushwalls",
        "the sky",
        "panes",
        "sprites",
    ];

    fn new(rng: &mut Rng, sky_horizon: f64) -> Self {
        Self::of(rng, sky_horizon, &[0, 0, 90, 255], |_, texture| texture)
    }

    /// Every texel is white, and either opaque or transparent.
    pub fn white(rng: &mut Rng) -> Self {
        let whiten = |texel: Texel| with_alpha([255; 3], texel.rgba()[3]);
        Self::of(rng, 1.0, &[0, 255], |_, texture| texture.map(whiten))
    }

    /// About half of the opaque textures are perfect mirrors.
    pub fn with_mirrors(rng: &mut Rng, sky_horizon: f64) -> Self {
        Self::of(rng, sky_horizon, &[0, 0, 90, 255], |rng, it| it.with_reflect(rng.bool().into()))
    }

    /// `alphas` are those of the panes and the sprites, and `finish` may change each texture.
    fn of(
        rng: &mut Rng,
        sky_horizon: f64,
        alphas: &[u8],
        finish: impl Fn(&mut Rng, Texture) -> Texture,
    ) -> Self {
        let mut texture = |alphas: &[u8], views| {
            let noise = random_texture(rng, alphas, views);
            finish(rng, noise)
        };
        let mut builder = LevelBuilder::of(|_, _| texture(&[255], 1));
        Self {
            other_flat: builder.add(texture(&[255], 1)),
            sky: builder.add(texture(&[255], 1).with_horizon(sky_horizon)),
            pane: builder.add(texture(alphas, 1)),
            sprite: builder.add(texture(alphas, 8)),
            builder,
        }
    }

    /// Returns the textures in the order of [`Self::KINDS`].
    fn one_of_each_kind(&self) -> [TextureId; 10] {
        let LevelBuilder { floor, ceiling, wall, door, jamb, pushwall, .. } = self.builder;
        let Self { other_flat, sky, pane, sprite, .. } = *self;
        [floor, ceiling, other_flat, wall, door, jamb, pushwall, sky, pane, sprite]
    }
}

fn random_colour(rng: &mut Rng) -> Rgb {
    [rng.u8(..), rng.u8(..), rng.u8(..)]
}

/// Returns noise with two frames. It has few texels, so that most pixels lie on no edge.
fn random_texture(rng: &mut Rng, alphas: &[u8], views: u32) -> Texture {
    const FRAMES: u32 = 2;
    let height = rng.u32(2..=4);
    let sheet_width = FRAMES * rng.u32(2..=height);
    let sheet_height = views * height;
    let texels: Vec<_> = (0..sheet_width * sheet_height)
        .map(|_| with_alpha(random_colour(rng), *rng.choice(alphas).unwrap()))
        .collect();
    let texel_at = |x, y| texels[(y * sheet_width + x) as usize];
    Texture::from_sheet(sheet_width, sheet_height, FRAMES, views, texel_at).unwrap().animated(9)
}

/// Returns a small map that may be open at its edges.
pub fn random_level(rng: &mut Rng, palette: &Palette, has_heights: bool) -> Level {
    let builder = &palette.builder;
    let legend = [
        ('o', Tile::open(builder.floor, None)),
        ('f', Tile::open(palette.other_flat, Some(palette.other_flat))),
        ('x', builder.ground().with(Shape::Pane(Axis::X), 3, palette.pane)),
        ('y', Tile::open(builder.floor, None).with(Shape::Pane(Axis::Y), 3, palette.pane)),
    ];
    // A key is repeated to make its tile more common.
    let keys = b"........ooooooofff####PXYxy";
    let width = rng.usize(4..10);
    let rows: Vec<String> = (0..rng.usize(4..10))
        .map(|_| (0..width).map(|_| char::from(*rng.choice(keys).unwrap())).collect())
        .collect();
    let mut level = builder.level(&rows, &legend);

    // The sprites reach through floors, ceilings and walls, and beyond the edge of the map.
    for _ in 0..rng.u32(4..16) {
        let position = random_point(rng, level.size().as_dvec2(), 0.01);
        let sprite = Sprite::new(position.x, position.y, palette.sprite)
            .with_scale(between(rng, 0.2, 2.0))
            .with_lift(if rng.bool() { 0.0 } else { between(rng, -0.5, 1.0) })
            .with_angle_deg(between(rng, 0.0, 360.0))
            .with_frame(rng.bool().then(|| rng.u32(..2)))
            .with_visible(rng.u32(..5) > 0);
        level.sprites.push(sprite);
    }
    if has_heights {
        let area = level.size().to_array().map(|side| 0..side);
        let textures = [builder.floor, builder.ceiling, builder.wall, palette.other_flat];
        give_heights(rng, &mut level, area, &textures);
    }
    // The oracle's tolerance covers the rounding of fog or of side shade. Both together can lose
    // slightly more, so a scene has only one of them.
    let atmosphere = match rng.u32(..3) {
        0 => Atmosphere::default().with_side_shade(between(rng, 0.4, 1.0)),
        1 => level.atmosphere.with_fog_distance(Some(between(rng, 6.0, 40.0))),
        _ => level.atmosphere,
    };
    level.atmosphere = atmosphere
        .with_fog_colour(random_colour(rng))
        .with_sky((rng.u32(..4) > 0).then_some(palette.sky));
    level
}

/// Returns the scene of a level, with all that moves part way along.
pub fn set_in_motion(rng: &mut Rng, level: Level) -> Scene {
    let mut scene = Scene::new(level).unwrap();
    scene.tick = rng.u32(..1000);
    for door in 0..scene.doors().len() {
        scene.set_door(door, between(rng, -0.3, 1.1));
    }
    for pushwall in 0..scene.pushwalls().len() {
        // A pushwall whose way is blocked stays at home, which is worth drawing too.
        scene.set_pushwall(pushwall, rng.choice(Face::ALL).unwrap(), between(rng, 0.0, 1.5));
    }
    for lift in 0..scene.lifts().len() {
        let [start, end] = scene.lifts()[lift].ends.map(|end| end.cells());
        scene.set_lift(lift, start + (end - start) * between(rng, -0.3, 1.3)).unwrap();
    }
    scene
}

pub fn random_point(rng: &mut Rng, map_size: DVec2, margin: f64) -> DVec2 {
    DVec2::new(between(rng, margin, map_size.x - margin), between(rng, margin, map_size.y - margin))
}

/// Returns a camera anywhere on the map, which may be inside a wall, and is often on the edge of a
/// cell. The renderer rounds a camera's place to fixed point, so this one's is a multiple of 1/256,
/// which needs no rounding.
pub fn random_camera(rng: &mut Rng, scene: &Scene) -> Camera {
    let position = random_point(rng, scene.level().size().as_dvec2(), 0.01);
    let [x, y] = position.to_array().map(|cells| match rng.u8(..5) {
        0 => cells.floor(),
        _ => (cells * 256.0).round() / 256.0,
    });
    let angle_deg =
        if rng.u8(..5) == 0 { f64::from(45 * rng.u32(..8)) } else { between(rng, 0.0, 360.0) };
    Camera::new(x, y, angle_deg)
        .with_pitch_deg(between(rng, -20.0, 20.0))
        .with_eye_height(f64::from(rng.u32(32..=224)) / 256.0)
}

/// Returns a height for an eye: over a floor of its own cell, exactly level with a surface nearby,
/// or anywhere from inside the ground to above the roofs.
fn random_eye_z(rng: &mut Rng, solids: &[Solid], position: DVec2) -> f64 {
    let mut any_solid_within = |cells: f64| {
        let is_near = |solid: &&Solid| {
            let nearest = position.clamp(solid.bounds.min.truncate(), solid.bounds.max.truncate());
            nearest.distance(position) <= cells
        };
        rng.choice(solids.iter().filter(is_near).collect::<Vec<_>>()).unwrap().bounds
    };
    let own = any_solid_within(0.0);
    let near = any_solid_within(1.5);
    match rng.u8(..8) {
        0 => near.max.z,
        // The ground has no underside.
        1 if near.min.z >= *Height::CELLS.start() => near.min.z,
        2 | 3 => own.max.z + f64::from(rng.i32(-256..768)) / 256.0,
        _ => own.max.z + f64::from(rng.i32(32..256)) / 256.0,
    }
}

fn random_settings(rng: &mut Rng, scene: &Scene) -> Settings {
    // A view distance brings fog with it.
    let may_have_fog = scene.level().atmosphere.side_shade == 1.0;
    nearest(rng.u32(96..=128), rng.u32(54..=72))
        .with_fov_deg(rng.bool().then(|| between(rng, 40.0, 110.0)))
        .with_view_distance((may_have_fog && rng.u32(..3) == 0).then(|| between(rng, 3.0, 8.0)))
}
