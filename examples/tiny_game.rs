//! A game with rules of its own: catch three wisps that drift away. `Game` does the walking and
//! the walls. A program plays here, and each catch is saved as a picture; put keys in its place.

use gridcast::formats::{Memory, load};
use gridcast::game::{Game, Input, Look};
use gridcast::glam::DVec2;
use gridcast::render::{Frame, Settings, Setup, Size, cpu};
use gridcast::world::{Camera, Scene, TICKS_PER_SECOND};

const LEVEL: &str = "version = 1
grid = '''
##########
#E......w#
#........#
#w....w..#
##########'''
legend.w.thing = { texture = 'wisp', scale = 0.4, lift = 0.3 }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = Memory::default().with("wisps.toml", LEVEL);
    let level = load(&files, "wisps.toml".as_ref(), &Default::default())?.level;
    let (start, far_corner) = (level.start, level.size().as_dvec2() - 1.3);
    let mut game = Game::new(Scene::new(level)?, &start);
    let (mut setup, mut frame, mut renderer) =
        (Setup::default(), Frame::default(), cpu::Renderer::new(None)?);

    for tick in 0..60 * TICKS_PER_SECOND {
        let (camera, wisps) = (game.camera(1.0, Look::default()), &game.scene().level().sprites);
        let Some(index) = wisps.iter().position(|wisp| wisp.visible) else {
            println!("all caught in {tick} ticks");
            return Ok(());
        };
        let (mut wisp, away) = (wisps[index], wisps[index].position - camera.position);
        let is_caught = away.length() < 0.8;
        if is_caught {
            let settings = Settings::new(Size::new(640, 360)?);
            renderer.render(&setup.plan(game.scene(), &camera, &settings, &[]), &mut frame);
            std::fs::write(format!("wisp-{index}.png"), frame.to_png())?;
        }
        wisp.position =
            (wisp.position + 0.02 * away.normalize()).clamp(DVec2::splat(1.3), far_corner);
        wisp.visible = !is_caught;
        game.scene_mut().set_sprite(index, wisp)?;
        game.tick(&chase(&camera, away));
    }
    Err("time is up".into())
}

fn chase(camera: &Camera, away: DVec2) -> Input {
    let error_rad = DVec2::from_angle(camera.angle_deg.to_radians()).angle_to(away);
    let mut input = Input::default();
    (input.forward, input.turn) = (127, (error_rad * 500.0).clamp(-127.0, 127.0) as i8);
    input
}
