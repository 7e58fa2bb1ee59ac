//! The automap: the cells that the player has seen, drawn from above as rectangles in the overlay.
//! It shows the storey that the player is on, and shades each floor by its height.

use glam::{DVec2, DVec3, IVec2};

use super::font::Font;
use super::panel::{Line, Panel, Style, UPPER_RIGHT};
use crate::game::{Game, MapCell};
use crate::math::heading;
use crate::render::{Picture, Size};
use crate::world::gameplay::Special;
use crate::world::rules::{Key, Tables};
use crate::world::{Camera, Rgb, Shape};

/// At each zoom, the map shows about this many cells across the shorter side of the frame.
const SPANS_CELLS: [i32; 4] = [64, 40, 24, 14];
/// A cell is never drawn smaller than this, even if the map then overflows the frame.
const MIN_CELL_PX: i32 = 2;
/// The player is marked by a row of this many shrinking squares, this many cells apart.
const MARKER_SQUARES: i32 = 4;
const MARKER_SPACING_CELLS: f64 = 0.3;
/// A floor that is this many cells above or below the player's is halfway to its farthest colour.
const HALF_SHADE_CELLS: f64 = 1.5;

const EXIT: Rgb = [90, 230, 110];
const DOOR: Rgb = [200, 110, 60];
const PANE: Rgb = [80, 140, 170];
const WALL: Rgb = [140, 136, 128];
const LIFT: Rgb = [170, 120, 210];
/// A floor at the player's own level. Others tend towards the next two colours.
const FLOOR: Rgb = [44, 50, 70];
const HIGH_FLOOR: Rgb = [120, 165, 150];
const LOW_FLOOR: Rgb = [4, 14, 52];
const MARKER: Rgb = [255; 3];

/// An index into [`SPANS_CELLS`].
#[derive(Clone, Copy, Debug)]
pub struct Zoom(usize);

impl Default for Zoom {
    fn default() -> Self {
        Self(1)
    }
}

impl Zoom {
    pub fn stepped(self, is_in: bool) -> Self {
        Self(self.0.saturating_add_signed(if is_in { 1 } else { -1 }).min(SPANS_CELLS.len() - 1))
    }

    /// Returns the next closer zoom, or after the closest the widest.
    pub fn cycled(self) -> Self {
        Self((self.0 + 1) % SPANS_CELLS.len())
    }
}

/// Returns the legend, in which each name has its colour on the map. `how_to_zoom` ends it.
pub fn legend(game: &Game, how_to_zoom: String) -> Panel {
    let (scene, keys) = (game.scene(), &game.tables().keys);
    let specials = &scene.level().gameplay.specials;
    let is_on_a_door = |&key: &Key| {
        scene
            .doors()
            .iter()
            .any(|door| specials.get(&door.cell.to_array()) == Some(&Special::Lock(key)))
    };
    let locks = keys.ids().filter(is_on_a_door).map(|key| {
        let name =
            if key == Key::LOST { "gate".into() } else { format!("{} door", keys.name(key)) };
        (name, keys[key].colour)
    });
    let others = [
        ("you", MARKER, true),
        ("exit", EXIT, game.inventory().is_some()),
        ("lift", LIFT, !scene.lifts().is_empty()),
        ("higher", HIGH_FLOOR, !scene.has_flat_map),
        ("see-through", PANE, true),
        ("door", DOOR, !scene.doors().is_empty()),
    ];
    let others =
        others.into_iter().filter(|it| it.2).map(|(name, colour, _)| (name.to_owned(), colour));
    let lines = others.chain(locks).map(|(name, colour)| Line::new(name, colour, Style::Plain));
    Panel::new(UPPER_RIGHT, lines.chain([Line::hint(how_to_zoom)]))
}

pub fn draw(
    game: &Game,
    camera: &Camera,
    zoom: Zoom,
    size: Size,
    font: &Font,
    pictures: &mut Vec<Picture>,
) {
    let frame = size.0.as_ivec2();
    let cell_px = (frame.min_element() / SPANS_CELLS[zoom.0]).max(MIN_CELL_PX);
    let radius_cells = (frame / (2 * cell_px) + 1).min(IVec2::splat(SPANS_CELLS[0]));
    let to_px = |position: DVec2| {
        ((position - camera.position) * f64::from(cell_px)).floor().as_ivec2() + frame / 2
    };
    pictures.push(font.backdrop(IVec2::ZERO, frame));

    let first = camera.position.as_ivec2() - radius_cells;
    let last = camera.position.as_ivec2() + radius_cells;
    let map = game.map();
    let colour_at = |cell| {
        let special = game.scene().level().gameplay.special(cell);
        map(cell).map(|seen| colour(seen, special, game.tables()))
    };
    for y in first.y..=last.y {
        let row: Vec<_> = (first.x..=last.x).map(|x| colour_at(IVec2::new(x, y))).collect();
        // A run of cells of one colour is one rectangle, which keeps the overlay short.
        let mut x = first.x;
        for run in row.chunk_by(|left, right| left == right) {
            let length = run.len() as i32;
            if let Some(colour) = run[0] {
                let size = IVec2::new(length, 1) * cell_px;
                pictures.push(font.block(to_px(IVec2::new(x, y).as_dvec2()), size, colour));
            }
            x += length;
        }
    }
    for index in 0..MARKER_SQUARES {
        // The squares shrink from five sixths of a cell to two, so they point the way of the view.
        let side = (cell_px * (5 - index) / 6).max(1);
        let centre =
            camera.position + heading(camera.angle_deg) * f64::from(index) * MARKER_SPACING_CELLS;
        pictures.push(font.block(to_px(centre) - side / 2, IVec2::splat(side), MARKER));
    }
}

/// A pushwall looks like any other wall, so the map gives no secret away.
fn colour(cell: MapCell, special: Option<Special>, tables: &Tables) -> Rgb {
    match (special.filter(|_| cell.has_special), cell.shape) {
        (Some(Special::Exit { .. }), _) => EXIT,
        (Some(Special::Lock(key)), Shape::Door(_)) => tables.keys[key].colour,
        (_, Shape::Door(_)) => DOOR,
        (_, Shape::Pane(_)) => PANE,
        (_, Shape::Wall | Shape::Pushwall) => WALL,
        (_, Shape::Open) if cell.is_lift => LIFT,
        (_, Shape::Open) => floor_colour(cell.rise),
    }
}

/// The shade changes fastest near the player's level, where one stair matters.
fn floor_colour(rise: f64) -> Rgb {
    let farthest = if rise > 0.0 { HIGH_FLOOR } else { LOW_FLOOR };
    let [from, to] = [FLOOR, farthest].map(|colour| DVec3::from(colour.map(f64::from)));
    let shade = from.lerp(to, rise.abs() / (rise.abs() + HALF_SHADE_CELLS));
    shade.to_array().map(|channel| channel as u8)
}
