//! Small levels from simple textures, so that no test depends on the built-in art.

use gridcast::render::{Filter, Frame, Hits, Settings, Setup, Size, reference};
use gridcast::world::{
    Atlas, Axis, Camera, Level, Rgb, Scene, Shape, Texel, Texture, TextureId, Tile,
};

/// The least that anything moves, in cells.
pub const HAIR: f64 = 1.0 / 65536.0;
/// An empty room whose middle is at 4.5, 3.5.
pub const ROOM: &[&str] =
    &["#########", "#.......#", "#.......#", "#.......#", "#.......#", "#.......#", "#########"];

/// An atlas with a texture for each part of a level.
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
        Self::of(|part, colour| if part < 2 { checks(2, colour) } else { letter(colour) })
    }

    /// Makes each part's texture from its place among the fields, and a colour of its own.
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

    /// The tile of `.`, a wall `#`, a pushwall `P`, or a door `X` or `Y` passed along that axis.
    pub fn tile(&self, key: char) -> Tile {
        let (ground, door, jamb) = (self.ground(), self.door, self.jamb);
        match key {
            '.' => ground,
            '#' => ground.with(Shape::Wall, 1, self.wall),
            'P' => ground.with(Shape::Pushwall, 2, self.pushwall),
            'X' => ground.with_shape(Shape::Door(Axis::X)).with_faces([door, door, jamb, jamb]),
            'Y' => ground.with_shape(Shape::Door(Axis::Y)).with_faces([jamb, jamb, door, door]),
            _ => panic!("no tile is called {key}"),
        }
    }

    /// A level in which every surface shows its texels' own colours. `legend` goes before
    /// [`Self::tile`].
    pub fn level(&self, rows: &[impl AsRef<str>], legend: &[(char, Tile)]) -> Level {
        let tile =
            |key| legend.iter().find(|it| it.0 == key).map_or_else(|| self.tile(key), |it| it.1);
        let (width, height) = (rows[0].as_ref().len() as u32, rows.len() as u32);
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

    /// An open map of any size, with walls in the given cells.
    pub fn field(&self, [width, height]: [u32; 2], walls: &[[i32; 2]]) -> Scene {
        let mut level = Level::new(width, height, self.atlas.clone(), self.ground()).unwrap();
        let wall = level.add_tile(self.tile('#')).unwrap();
        walls.iter().for_each(|&[x, y]| level.set(x as u32, y as u32, wall));
        level.atmosphere.side_shade = 1.0;
        Scene::new(level).unwrap()
    }
}

/// The rows of an empty square room, its walls included.
pub fn hall(side: usize) -> Vec<String> {
    let is_end = |y| y == 0 || y == side - 1;
    (0..side).map(|y| format!("#{}#", if is_end(y) { "#" } else { "." }.repeat(side - 2))).collect()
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

/// An F, which no turn or mirror leaves as it was.
pub const LETTER: [&str; 7] = [".....", ".###.", ".#...", ".##..", ".#...", ".#...", "....."];

pub fn is_ink(x: u32, y: u32) -> bool {
    LETTER[y as usize].as_bytes()[x as usize] == b'#'
}

/// The letter in a darker ink.
pub fn letter(paper: Rgb) -> Texture {
    let texel = |x, y| Texel::opaque(if is_ink(x, y) { darker(paper) } else { paper });
    Texture::from_fn(5, 7, texel).unwrap()
}

/// The letter on nothing.
pub fn cut_out(ink: Rgb) -> Texture {
    Texture::from_fn(5, 7, |x, y| with_alpha(ink, if is_ink(x, y) { 255 } else { 0 })).unwrap()
}

pub fn with_alpha([red, green, blue]: Rgb, alpha: u8) -> Texel {
    Texel::new([red, green, blue, alpha], 0)
}

/// Settings that show each texel as it is.
pub fn nearest(width: u32, height: u32) -> Settings {
    Settings::new(Size::new(width, height).unwrap()).with_filter(Filter::Nearest)
}

/// What the reference draws.
pub fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    let mut frame = Frame::default();
    reference::render(&Setup::default().plan(scene, camera, settings, &[]), &mut frame);
    frame
}

pub fn cast(scene: &Scene, camera: &Camera, settings: &Settings) -> Hits {
    reference::cast(&Setup::default().plan(scene, camera, settings, &[]))
}

/// Every pixel of a frame, row by row.
pub fn pixels_of(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height()).flat_map(move |y| (0..size.width()).map(move |x| (x, y)))
}

pub fn between(rng: &mut fastrand::Rng, min: f64, max: f64) -> f64 {
    min + (max - min) * rng.f64()
}
