//! The map of what has been seen.

use glam::{DVec2, IVec2};

use super::font::Font;
use super::panel::GOLD;
use crate::game::Game;
use crate::math::heading;
use crate::render::{Picture, Size};
use crate::world::gameplay::Special;
use crate::world::rules::Key;
use crate::world::{Camera, Rgb, Shape};

/// The cells to each side of the player that it shows, where the frame has room.
const REACH: IVec2 = IVec2::new(36, 22);

pub fn draw(game: &Game, camera: &Camera, size: Size, font: &Font, pictures: &mut Vec<Picture>) {
    let frame = size.0.as_ivec2();
    let cell_px = (frame / (2 * REACH + 1)).min_element().max(2);
    let to_px = |place: DVec2| {
        ((place - camera.position) * f64::from(cell_px)).floor().as_ivec2() + frame / 2
    };
    pictures.push(font.backdrop(IVec2::ZERO, frame));

    let (first, last) = (camera.position.as_ivec2() - REACH, camera.position.as_ivec2() + REACH);
    for y in first.y..=last.y {
        let row: Vec<_> = (first.x..=last.x).map(|x| (x, colour(game, IVec2::new(x, y)))).collect();
        for run in row.chunk_by(|left, right| left.1 == right.1) {
            if let (x, Some(colour)) = run[0] {
                let size = IVec2::new(run.len() as i32, 1) * cell_px;
                pictures.push(font.block(to_px(IVec2::new(x, y).as_dvec2()), size, colour));
            }
        }
    }
    // A dart that points the way of the view.
    for step in 0..4 {
        let side = (cell_px * (5 - step) / 6).max(1);
        let place = camera.position + heading(camera.angle_deg) * f64::from(step) * 0.3;
        pictures.push(font.block(to_px(place) - side / 2, IVec2::splat(side), [255; 3]));
    }
}

/// A pushwall looks like any wall until it has moved.
fn colour(game: &Game, cell: IVec2) -> Option<Rgb> {
    let scene = game.scene();
    let shape = scene.level().tile(cell).filter(|_| game.seen.contains(cell))?.shape;
    Some(match (scene.level().gameplay.special(cell), shape) {
        (Some(Special::Exit { .. }), _) => [90, 230, 110],
        (Some(Special::Lock(Key::Gold)), _) => GOLD,
        (Some(Special::Lock(_)), _) => [225, 235, 255],
        (_, Shape::Door(_)) => [200, 110, 60],
        (_, Shape::Pane(_)) => [80, 140, 170],
        _ if scene.is_blocked(cell) => [140, 136, 128],
        _ => [44, 50, 70],
    })
}
