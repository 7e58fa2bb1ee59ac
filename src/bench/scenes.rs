//! What the benchmark draws.

use super::Path;
use super::timedemo::Timedemo;
use crate::formats::{self, Memory};
use crate::game::Game;
use crate::game::demo::{Replay, ReplayError};
use crate::render::{Filter, Lighting};
use crate::world::{Atlas, Camera, Level, LevelError, Scene, Shape, Texel, Texture, Tile};

/// Cells across the plain level, and texels across each of its textures.
pub(super) const SIDE: u32 = 64;

/// A scene with a path through it.
#[derive(Debug)]
pub struct Case {
    /// What reports call it.
    pub name: String,
    /// The scene.
    pub scene: Scene,
    /// The camera's way through it.
    pub path: Path,
    /// The filter that it is drawn with.
    pub filter: Filter,
    /// The lighting that it is drawn with.
    pub lighting: Lighting,
    is_plain: bool,
    /// Gives the frames in place of the scene and the path.
    pub(super) demo: Option<Timedemo>,
}

impl Case {
    /// Any level, with its doors most of the way open so that the camera can pass.
    pub fn new(name: &str, level: Level, filter: Filter) -> Result<Self, LevelError> {
        let path = Path::through(&level);
        let mut scene = Scene::new(level)?;
        (0..scene.doors().len()).for_each(|door| scene.set_door(door, 0.75));
        Ok(Self {
            name: name.to_owned(),
            scene,
            path,
            filter,
            lighting: Lighting::default(),
            is_plain: false,
            demo: None,
        })
    }

    /// A timedemo.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the page has no demos"))]
    pub(crate) fn of_demo(name: &str, (replay, game): (Replay, Game)) -> Result<Self, LevelError> {
        let case = Self::new(name, game.scene().level().clone(), Filter::default())?;
        Ok(Self { demo: Some(Timedemo { replay, game }), ..case })
    }

    pub(super) fn view(
        &mut self,
        frame: u32,
        frames: u32,
    ) -> Result<(&Scene, Camera), ReplayError> {
        if let Some(demo) = &mut self.demo {
            return demo.view(frame, frames);
        }
        self.scene.tick = frame;
        Ok((&self.scene, self.path.camera(frame, frames)))
    }

    /// What every tutorial raycaster can draw.
    pub fn plain() -> Self {
        let case = Self::new("plain", plain_level(), Filter::Nearest);
        Self { is_plain: true, ..case.expect("the plain level is valid") }
    }

    /// Whether the [`Textbook`](super::Textbook) caster can draw it.
    pub fn is_plain(&self) -> bool {
        self.is_plain && self.filter == Filter::Nearest && self.lighting == Lighting::Baked
    }

    /// The showcase, with the default filter.
    pub fn full() -> Self {
        Self::of_builtin("full", "builtin:showcase")
    }

    /// The abbey, which has stairs, a bridge and storeys, with the default filter.
    pub fn heights() -> Self {
        Self::of_builtin("heights", "builtin:heights")
    }

    /// The abbey again, with traced lighting.
    pub fn traced() -> Self {
        Self { name: "traced".into(), lighting: Lighting::Traced, ..Self::heights() }
    }

    fn of_builtin(name: &str, path: &str) -> Self {
        let loaded = formats::load(&Memory::default(), path.as_ref(), &Default::default());
        let level = loaded.expect("the level is embedded").level;
        Self::new(name, level, Filter::default()).expect("a loaded level is valid")
    }
}

/// A walled map of 64x64 with one cell in twelve a wall; one 64x64 texture each for the walls, the
/// floor and the ceiling; and fog.
pub fn plain_level() -> Level {
    let build = || -> Result<Level, LevelError> {
        let mut rng = fastrand::Rng::with_seed(12);
        let mut atlas = Atlas::default();
        // No two neighbouring texels are alike, so nothing can be gained from runs of one colour.
        let mut texture = |tint: [u32; 3]| {
            let shade = |x: u32, y: u32| 128 + 2 * (x ^ y);
            let texel = |x, y| Texel::opaque(tint.map(|part| (part * shade(x, y) / 255) as u8));
            atlas.add(Texture::from_fn(SIDE, SIDE, texel)?)
        };
        let (wall, floor, ceiling) =
            (texture([255, 150, 110])?, texture([150, 200, 140])?, texture([130, 150, 255])?);
        let ground = Tile::open(floor, Some(ceiling));
        let mut level = Level::new(SIDE, SIDE, atlas, ground)?;
        let wall = level.add_tile(ground.with(Shape::Wall, 1, wall))?;
        for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
            let is_border = x.min(y) == 0 || x.max(y) == SIDE - 1;
            if is_border || (rng.u32(..12) == 0 && (x, y) != (SIDE / 2, SIDE / 2)) {
                level.set(x, y, wall);
            }
        }
        level.name = "plain".into();
        level.atmosphere.fog_distance = Some(48.0);
        Ok(level)
    };
    build().expect("the plain level is within the limits")
}
