//! Panoramas of one landscape at two hours: mountains and wooded hills in a sea of clouds.
//!
//! A panorama lies on a cylinder around the eye. Positions on it are in texels: x runs around the
//! compass from east through south, and y up from the horizon. Positions in the landscape are in
//! kilometres from the eye, with z up.

mod clouds;
mod day;
mod field;
mod hour;
mod landscape;
mod night;
mod terrain;

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use day::Afternoon;
use hour::Hour;
use night::Dusk;
use terrain::Terrain;

use crate::color::Color;
use crate::math::{repeat, smoothstep};
use crate::picture::{Picture, Pixel};

const WIDTH: usize = 4096;
const HEIGHT: usize = 1120;
const ROWS_OF_LAND: usize = 336;
/// Where the horizon lies, from 0 at the top edge to 1 at the bottom edge.
pub const HORIZON: f32 = TOP_Y / HEIGHT as f32;
const TOP_Y: f32 = (HEIGHT - ROWS_OF_LAND) as f32;
const BOTTOM_Y: f32 = -(ROWS_OF_LAND as f32);
/// The radius of the cylinder, in texels.
const RADIUS: f32 = WIDTH as f32 / TAU;
/// The engine repeats the first and last rows, so each edge is one colour for a whole JPEG block.
const PLAIN_ROWS: f32 = 24.0;
/// Each column is the mean of the landscape at these places across it.
const SAMPLES_X: [f32; 2] = [0.25, 0.75];

pub fn day() -> Picture {
    panorama(&Afternoon)
}

pub fn night() -> Picture {
    panorama(&Dusk)
}

fn panorama<H: Hour>(hour: &H) -> Picture {
    let terrain = Terrain::new();
    let column = |x: usize| -> Vec<Color> {
        let land = SAMPLES_X.map(|within| landscape::column(hour, &terrain, x as f32 + within));
        let color_in = |row: usize| {
            let p = vec2(x as f32, BOTTOM_Y + row as f32) + 0.5;
            let behind = clouds::overhead(hour, p, hour.heavens(p));
            let seen: Color = land.iter().map(|land| land[row].over(behind)).sum();
            (seen / SAMPLES_X.len() as f32)
                .lerp(H::ZENITH, smoothstep(TOP_Y * 0.72, TOP_Y - PLAIN_ROWS, p.y))
                .lerp(H::FOG, smoothstep(BOTTOM_Y * 0.35, BOTTOM_Y + PLAIN_ROWS, p.y))
        };
        (0..HEIGHT).rev().map(color_in).collect()
    };
    let columns: Vec<_> = (0..WIDTH).map(column).collect();
    Picture::from_fn(WIDTH, HEIGHT, |p| Pixel::opaque(columns[p.x as usize][p.y as usize]))
}

/// The x of a bearing, which is in degrees from east towards south.
const fn x_of(bearing_deg: f32) -> f32 {
    bearing_deg / 360.0 * WIDTH as f32
}

/// From `from` to `to` the short way round.
fn offset(from: Vec2, to: Vec2) -> Vec2 {
    vec2(repeat(to.x - from.x, WIDTH as f32), to.y - from.y)
}
