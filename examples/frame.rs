//! Builds a level in code, draws a frame of it on the CPU, and saves that as `frame.png`.

use std::error::Error;

use gridcast::formats::builtin_texture;
use gridcast::render::{Frame, Settings, Setup, Size, cpu};
use gridcast::world::{Atlas, Camera, Level, Scene, Shape, Tile};

fn main() -> Result<(), Box<dyn Error>> {
    let scene = Scene::new(courtyard()?)?;

    // The camera stands at the west edge of the map and looks a little south of east.
    let camera = Camera::new(0.5, 4.5, 10.0);
    let settings = Settings::new(Size::new(1280, 720)?);
    let overlay = [];

    // A program that draws many frames keeps these three from one frame to the next.
    let mut setup = Setup::default();
    let mut renderer = cpu::Renderer::new(None)?; // `None` means one thread for each core.
    let mut frame = Frame::default();

    let plan = setup.plan(&scene, &camera, &settings, &overlay);
    renderer.render(&plan, &mut frame);
    std::fs::write("frame.png", frame.to_png())?;
    Ok(())
}

/// Builds a tiled floor of 9 by 9 cells, with 16 brick pillars on it and no ceiling.
fn courtyard() -> Result<Level, Box<dyn Error>> {
    let mut atlas = Atlas::default();
    let tiles = atlas.add(builtin_texture("tiles").expect("this texture is built in"))?;
    let brick = atlas.add(builtin_texture("brick").expect("this texture is built in"))?;

    // Every cell starts as open ground.
    let ground = Tile::open(tiles, None);
    let mut level = Level::new(9, 9, atlas, ground)?;

    let pillar = level.add_tile(ground.with_shape(Shape::Wall).with_faces([brick; 4]))?;
    for y in [1, 3, 5, 7] {
        for x in [2, 4, 6, 8] {
            level.set(x, y, pillar);
        }
    }
    Ok(level)
}
