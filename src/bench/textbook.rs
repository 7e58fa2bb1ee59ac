//! The baseline: the raycaster that tutorials teach, drawing the plain scene.
//!
//! Floats, one thread, floor and ceiling by rows, then walls by columns. It has every advantage
//! that such a program has: sizes known at compile time, and no bounds checks in its loops.

use glam::{IVec2, Vec2};

use super::scenes::{SIDE, plain_level};
use crate::render::{Frame, Plan};
use crate::world::{Level, TextureId};

const TEXELS: usize = (SIDE * SIDE) as usize;
const MASK: i32 = SIDE as i32 - 1;

/// The plain level, as a tutorial would hold it.
#[derive(Debug)]
pub struct Textbook {
    is_wall: Box<[bool; TEXELS]>,
    wall: Box<[u32; TEXELS]>,
    floor: Box<[u32; TEXELS]>,
    ceiling: Box<[u32; TEXELS]>,
    fog_distance: f32,
    side_shade: f32,
}

impl Default for Textbook {
    fn default() -> Self {
        let level: Level = plain_level();
        let border = level.tile(IVec2::ZERO).expect("a map has a first cell");
        let texels = |id: TextureId| {
            let picture = level.atlas[id].pictures().next().expect("a texture has a picture");
            Box::new(std::array::from_fn(|index| picture[index].0))
        };
        let shapes: Vec<_> = level.cells().map(|(_, tile)| tile.shape).collect();
        Self {
            is_wall: Box::new(std::array::from_fn(|index| shapes[index].is_solid())),
            wall: texels(border.faces[0]),
            floor: texels(border.floor),
            ceiling: texels(border.ceiling.expect("the plain level has a ceiling")),
            fog_distance: level.atmosphere.fog_distance.expect("the plain level has fog") as f32,
            side_shade: level.atmosphere.side_shade as f32,
        }
    }
}

impl Textbook {
    /// Draws from the plan's camera. It takes nothing else from the plan.
    pub fn render(&self, plan: &Plan, frame: &mut Frame) {
        let (width, height) = (plan.size().width() as usize, plan.size().height() as usize);
        let position = plan.view.origin_q16.as_vec2() / 65536.0;
        let direction = plan.view.forward_q28.as_vec2() / (1 << 28) as f32;
        let focal = plan.view.focal_q16 as f32 / 65536.0;
        let across = direction.perp() / focal;
        let first_ray = direction + across * (0.5 - width as f32 / 2.0);
        let pixels = frame.resize(plan.size());

        // A floor row and its mirror image on the ceiling share their texture coordinates.
        let (upper, lower) = pixels.split_at_mut(height / 2 * width);
        let lower = &mut lower[height % 2 * width..];
        for (row, (floor, ceiling)) in
            lower.chunks_mut(width).zip(upper.rchunks_mut(width)).enumerate()
        {
            let depth = 0.5 * focal / (row as f32 + 0.5);
            let brightness = self.brightness(depth, 1.0);
            let start = (position + first_ray * depth) * SIDE as f32;
            let step = across * depth * SIDE as f32;
            let mut at = start;
            for (floor, ceiling) in floor.iter_mut().zip(ceiling) {
                let texel = index(floor_to_int(at.x), floor_to_int(at.y));
                *floor = darken(self.floor[texel], brightness);
                *ceiling = darken(self.ceiling[texel], brightness);
                at += step;
            }
        }

        for x in 0..width {
            let ray = first_ray + across * x as f32;
            let (depth, side) = self.cast(position, ray);
            let along = (position + ray * depth)[1 - side].fract();
            let is_reversed = (ray[side] < 0.0) == (side == 0);
            let u = (if is_reversed { 1.0 - along } else { along } * SIDE as f32) as i32;
            let brightness = self.brightness(depth, if side == 1 { self.side_shade } else { 1.0 });

            let wall_height = focal / depth;
            let top = (height as f32 - wall_height) / 2.0;
            let rows = top.round() as usize..((top + wall_height).round() as usize).min(height);
            let step = SIDE as f32 / wall_height;
            let mut v = (rows.start as f32 + 0.5 - top) * step;
            for pixel in pixels[x..].iter_mut().step_by(width).take(rows.end).skip(rows.start) {
                *pixel = darken(self.wall[index(u, floor_to_int(v))], brightness);
                v += step;
            }
        }
    }

    /// The depth of the wall, and the axis that was crossed to reach it.
    fn cast(&self, position: Vec2, ray: Vec2) -> (f32, usize) {
        let mut cell = position.as_ivec2();
        let (step, delta) = (ray.signum().as_ivec2(), ray.recip().abs());
        let gap = Vec2::select(ray.cmplt(Vec2::ZERO), position.fract(), 1.0 - position.fract());
        let mut next = gap * delta;
        loop {
            let side = usize::from(next.x >= next.y);
            cell[side] += step[side];
            if self.is_wall[index(cell.x, cell.y)] {
                return (next[side], side);
            }
            next[side] += delta[side];
        }
    }

    fn brightness(&self, depth: f32, shade: f32) -> u32 {
        ((1.0 - depth / self.fog_distance).max(0.0).powi(2) * shade * 256.0) as u32
    }
}

fn index(x: i32, y: i32) -> usize {
    ((y & MASK) * SIDE as i32 + (x & MASK)) as usize
}

/// Rust's `as` saturates, which C's cast does not pay for. Adding 2^23 and a half of it instead
/// leaves the whole number in the low bits.
fn floor_to_int(value: f32) -> i32 {
    (value - 0.5 + 12_582_912.0).to_bits() as i32
}

fn darken(texel: u32, brightness: u32) -> u32 {
    (((texel & 0xff_00ff) * brightness) >> 8) & 0xff_00ff
        | (((texel & 0xff00) * brightness) >> 8) & 0xff00
        | 0xff00_0000
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::Case;
    use crate::render::{Settings, Setup, reference};

    /// A baseline that drew something else, or less, would make every ratio meaningless.
    #[test]
    fn it_draws_the_picture_that_the_reference_does() {
        let case = Case::plain();
        let settings =
            Settings { filter: case.filter, ..Settings::new("320x180".parse().unwrap()) };
        let (mut setup, mut expected, mut actual) =
            (Setup::default(), Frame::default(), Frame::default());
        for frame in 0..8 {
            let plan = setup.plan(&case.scene, &case.path.camera(frame, 8), &settings, &[]);
            reference::render(&plan, &mut expected);
            Textbook::default().render(&plan, &mut actual);
            let is_close = |(a, b): &(&u32, &u32)| {
                a.to_le_bytes().into_iter().zip(b.to_le_bytes()).all(|(a, b)| a.abs_diff(b) <= 2)
            };
            let close = expected.pixels().iter().zip(actual.pixels()).filter(is_close).count();
            assert!(close > 320 * 180 * 9 / 10, "frame {frame}: {close}");
        }
    }
}
