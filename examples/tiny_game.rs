//! A game with rules of its own: catch three wisps that drift away from the player.
//!
//! `Game` moves the player and collides it with the walls, and this file adds the wisps. The
//! function `chase` plays, so replace it with a keyboard to play yourself. Each catch is saved as
//! a picture.

use std::error::Error;
use std::path::Path;

use gridcast::formats::{Memory, Options, load};
use gridcast::game::{Game, Input, Look};
use gridcast::glam::DVec2;
use gridcast::render::{Frame, Settings, Setup, Size, cpu};
use gridcast::world::{Camera, Scene, TICKS_PER_SECOND};

/// The player starts at `E`, facing east, and each `w` is a wisp.
const LEVEL: &str = "version = 1
grid = '''
##########
#E......w#
#........#
#w....w..#
##########'''
legend.w.thing = { texture = 'wisp', scale = 0.4, lift = 0.3 }";

const TIME_LIMIT_TICKS: u32 = 60 * TICKS_PER_SECOND;
const CATCH_DISTANCE_CELLS: f64 = 0.8;
const WISP_CELLS_PER_TICK: f64 = 0.02;
/// Wisps stay this far from the edge of the map, which keeps them clear of its outer wall.
const WISP_MARGIN_CELLS: f64 = 1.3;

fn main() -> Result<(), Box<dyn Error>> {
    let files = Memory::default().with("wisps.toml", LEVEL);
    let level = load(&files, Path::new("wisps.toml"), &Options::default())?.level;
    let start = level.start;
    let mut game = Game::new(Scene::new(level)?, &start);

    for tick in 0..TIME_LIMIT_TICKS {
        // A fraction of 1 gives the camera of the latest tick, with no interpolation.
        let camera = game.camera(1.0, Look::default());

        // The wisps are chased one at a time. One that has been caught is invisible.
        let level = game.scene().level();
        let Some(index) = level.sprites.iter().position(|wisp| wisp.visible) else {
            println!("all caught in {tick} ticks");
            return Ok(());
        };
        let mut wisp = level.sprites[index];
        let to_wisp = wisp.position - camera.position;
        if to_wisp.length() < CATCH_DISTANCE_CELLS {
            save_picture(game.scene(), &camera, &format!("wisp-{index}.png"))?;
            wisp.visible = false;
        } else {
            let min = DVec2::splat(WISP_MARGIN_CELLS);
            let max = level.size().as_dvec2() - WISP_MARGIN_CELLS;
            let step = to_wisp.normalize() * WISP_CELLS_PER_TICK;
            wisp.position = (wisp.position + step).clamp(min, max);
        }
        game.scene_mut().set_sprite(index, wisp)?;
        game.tick(&chase(&camera, to_wisp));
    }
    Err("time is up".into())
}

/// Returns the input of a player who runs forwards and steers towards a target.
fn chase(camera: &Camera, to_target: DVec2) -> Input {
    /// The value of an axis of `Input` when a stick is pushed all the way.
    const FULL: i8 = 127;
    /// The player turns at full speed until the target is within 15 degrees or so.
    const TURN_PER_RADIAN: f64 = 500.0;

    let facing = DVec2::from_angle(camera.angle_deg.to_radians());
    let turn = facing.angle_to(to_target) * TURN_PER_RADIAN;
    let mut input = Input::default();
    input.forward = FULL;
    input.turn = turn.clamp(f64::from(-FULL), f64::from(FULL)) as i8;
    input
}

/// Draws one frame and saves it. A game that draws every tick would keep the setup, the renderer
/// and the frame from call to call.
fn save_picture(scene: &Scene, camera: &Camera, name: &str) -> Result<(), Box<dyn Error>> {
    let settings = Settings::new(Size::new(640, 360)?);
    let mut setup = Setup::default();
    let mut renderer = cpu::Renderer::new(None)?;
    let mut frame = Frame::default();
    renderer.render(&setup.plan(scene, camera, &settings, &[]), &mut frame);
    std::fs::write(name, frame.to_png())?;
    Ok(())
}
