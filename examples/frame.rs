//! Builds a level in code, and saves a frame of it as `frame.png`.

use gridcast::formats::builtin_texture;
use gridcast::render::{Frame, Settings, Setup, Size, cpu};
use gridcast::world::{Atlas, Camera, Level, Scene, Shape, Tile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut atlas = Atlas::default();
    let [floor, brick] = ["tiles", "brick"].map(|name| atlas.add(builtin_texture(name).unwrap()));
    let ground = Tile::open(floor?, None);
    let mut level = Level::new(9, 9, atlas, ground)?;
    let wall = level.add_tile(ground.with(Shape::Wall, 1, brick?))?;
    (0..16).for_each(|pillar| level.set(pillar % 4 * 2 + 2, pillar / 4 * 2 + 1, wall));
    let (scene, mut setup, mut frame) = (Scene::new(level)?, Setup::default(), Frame::default());
    let (camera, settings) = (Camera::new(0.5, 4.5, 10.0), Settings::new(Size::new(1280, 720)?));
    cpu::Renderer::new(None)?.render(&setup.plan(&scene, &camera, &settings, &[]), &mut frame);
    Ok(std::fs::write("frame.png", frame.to_png())?)
}
