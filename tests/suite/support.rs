//! Small levels from simple textures, so that no test depends on the built-in art.

use gridcast::formats::{self, Disk};
use gridcast::render::{
    Backend, Batch, Filter, Frame, Hits, Planes, Settings, Setup, Size, reference,
};
use gridcast::world::{
    Atlas, Axis, Camera, Height, Level, Rgb, Scene, Shape, Texel, Texture, TextureId, Tile,
};

/// One step of the renderer's fixed point, in cells: the least that anything can move.
pub const HAIR: f64 = 1.0 / 65536.0;
/// An empty room whose middle is at 4.5, 3.5.
pub const ROOM: &[&str] =
    &["#########", "#.......#", "#.......#", "#.......#", "#.......#", "#.......#", "#########"];

/// The numbers by which [`LevelBuilder::of`] asks for the textures of these parts of a level.
pub const FLOOR_PART: usize = 0;
pub const CEILING_PART: usize = 1;
pub const WALL_PART: usize = 2;
pub const DOOR_PART: usize = 3;

/// Builds levels from rows of characters. It holds a texture for each part of a level.
pub struct LevelBuilder {
    pub atlas: Atlas,
    pub floor: TextureId,
    pub ceiling: TextureId,
    pub wall: TextureId,
    pub door: TextureId,
    pub jamb: TextureId,
    pub pushwall: TextureId,
}

impl LevelBuilder {
    pub fn new() -> Self {
        Self::of(|part, colour| if part < WALL_PART { checks(2, colour) } else { letter(colour) })
    }

    /// Asks `texture` for each part's texture. It is given the number of the part, which counts the
    /// fields from `floor`, and a colour that no other part has.
    pub fn of(mut texture: impl FnMut(usize, Rgb) -> Texture) -> Self {
        let colours = [
            [90, 140, 80],
            [90, 100, 160],
            [200, 110, 80],
            [220, 190, 60],
            [60, 190, 200],
            [190, 90, 200],
        ];
        let mut atlas = Atlas::default();
        let [floor, ceiling, wall, door, jamb, pushwall] =
            std::array::from_fn(|part| atlas.add(texture(part, colours[part])).unwrap());
        Self { atlas, floor, ceiling, wall, door, jamb, pushwall }
    }

    pub fn add(&mut self, texture: Texture) -> TextureId {
        self.atlas.add(texture).unwrap()
    }

    pub fn ground(&self) -> Tile {
        Tile::open(self.floor, Some(self.ceiling))
    }

    /// Returns open ground for `.`, a wall for `#`, a pushwall for `P`, and for `X` or `Y` a door
    /// that is walked through along that axis.
    pub fn tile(&self, key: char) -> Tile {
        let ground = self.ground();
        let door = self.door;
        let jamb = self.jamb;
        match key {
            '.' => ground,
            '#' => ground.with(Shape::Wall, 1, self.wall),
            'P' => ground.with(Shape::Pushwall, 2, self.pushwall),
            'X' => ground.with_shape(Shape::Door(Axis::X)).with_faces([door, door, jamb, jamb]),
            'Y' => ground.with_shape(Shape::Door(Axis::Y)).with_faces([jamb, jamb, door, door]),
            _ => panic!("no tile is called {key}"),
        }
    }

    /// Builds a level with no side shade, so that every surface shows its texels' own colours.
    /// Each character is looked up in `legend` first, and then in [`Self::tile`].
    pub fn level(&self, rows: &[impl AsRef<str>], legend: &[(char, Tile)]) -> Level {
        let tile = |key| match legend.iter().find(|(legend_key, _)| *legend_key == key) {
            Some(&(_, tile)) => tile,
            None => self.tile(key),
        };
        let width = rows[0].as_ref().len() as u32;
        let height = rows.len() as u32;
        let mut level = Level::new(width, height, self.atlas.clone(), tile('.')).unwrap();
        for (y, row) in (0..).zip(rows) {
            for (x, key) in (0..).zip(row.as_ref().chars()) {
                let id = level.add_tile(tile(key)).unwrap();
                level.set(x, y, id);
            }
        }
        level.atmosphere.side_shade = 1.0;
        level
    }

    pub fn scene(&self, rows: &[impl AsRef<str>], legend: &[(char, Tile)]) -> Scene {
        Scene::new(self.level(rows, legend)).unwrap()
    }

    /// Builds an open map of any size, with walls in the given cells.
    pub fn field(&self, [width, height]: [u32; 2], walls: &[[i32; 2]]) -> Scene {
        let mut level = Level::new(width, height, self.atlas.clone(), self.ground()).unwrap();
        let wall = level.add_tile(self.tile('#')).unwrap();
        for &[x, y] in walls {
            level.set(x as u32, y as u32, wall);
        }
        level.atmosphere.side_shade = 1.0;
        Scene::new(level).unwrap()
    }
}

pub fn builtin(name: &str) -> Level {
    formats::load(&Disk, format!("builtin:{name}").as_ref(), &Default::default()).unwrap().level
}

/// Returns the rows of an empty square room, its walls included.
pub fn hall(side: usize) -> Vec<String> {
    let is_end = |y| y == 0 || y == side - 1;
    (0..side).map(|y| format!("#{}#", if is_end(y) { "#" } else { "." }.repeat(side - 2))).collect()
}

pub fn height(cells: f64) -> Height {
    Height::new(cells).unwrap()
}

pub fn plain(colour: Rgb) -> Texture {
    Texture::plain(Texel::opaque(colour))
}

pub fn darker(colour: Rgb) -> Rgb {
    colour.map(|channel| channel / 2)
}

pub fn checks(side: u32, colour: Rgb) -> Texture {
    let texel = |x, y| Texel::opaque(if (x + y) % 2 == 0 { colour } else { darker(colour) });
    Texture::from_fn(side, side, texel).unwrap()
}

/// The letter F, which has no symmetry, so that a turned or mirrored texture shows.
pub const LETTER: [&str; 7] = [".....", ".###.", ".#...", ".##..", ".#...", ".#...", "....."];

pub fn is_ink(x: u32, y: u32) -> bool {
    LETTER[y as usize].as_bytes()[x as usize] == b'#'
}

/// Returns an opaque texture of the letter, in a darker shade of its background.
pub fn letter(paper: Rgb) -> Texture {
    let texel = |x, y| Texel::opaque(if is_ink(x, y) { darker(paper) } else { paper });
    Texture::from_fn(5, 7, texel).unwrap()
}

/// Returns a texture of the letter on a transparent background.
pub fn cut_out(ink: Rgb) -> Texture {
    Texture::from_fn(5, 7, |x, y| with_alpha(ink, if is_ink(x, y) { 255 } else { 0 })).unwrap()
}

pub fn with_alpha([red, green, blue]: Rgb, alpha: u8) -> Texel {
    Texel::new([red, green, blue, alpha], 0)
}

/// Returns settings with point sampling, which show each texel's own colour.
pub fn nearest(width: u32, height: u32) -> Settings {
    Settings::new(Size::new(width, height).unwrap()).with_filter(Filter::Nearest)
}

/// Draws a frame with the reference backend.
pub fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    let mut frame = Frame::default();
    reference::render(&Setup::default().plan(scene, camera, settings, &[]), &mut frame);
    frame
}

pub fn cast(scene: &Scene, camera: &Camera, settings: &Settings) -> Hits {
    reference::cast(&Setup::default().plan(scene, camera, settings, &[]))
}

/// Returns every pixel of a frame, row by row.
pub fn pixels_of(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height()).flat_map(move |y| (0..size.width()).map(move |x| (x, y)))
}

pub fn between(rng: &mut fastrand::Rng, min: f64, max: f64) -> f64 {
    min + (max - min) * rng.f64()
}

/// The planes of a batch.
#[derive(PartialEq)]
pub struct Pictures {
    pub rgb: Vec<u8>,
    pub depth: Vec<f32>,
    pub ids: Vec<u32>,
}

/// The planes start out with values that no pixel has, so that one which is left out shows.
pub fn draw_batch(
    batch: &mut Batch,
    backend: &mut Backend,
    scenes: &[&Scene],
    cameras: &[(usize, Camera)],
) -> Pictures {
    let pixels = cameras.len() * batch.settings().size.pixels();
    let (mut rgb, mut depth, mut ids) = (vec![1; 3 * pixels], vec![-1.0; pixels], vec![1; pixels]);
    let planes = Planes::default().with_rgb(&mut rgb).with_depth(&mut depth).with_ids(&mut ids);
    pollster::block_on(batch.draw(backend, scenes, cameras, planes)).unwrap();
    Pictures { rgb, depth, ids }
}
