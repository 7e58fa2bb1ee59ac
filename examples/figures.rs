//! Draws the two figures of `docs/caster.md` into the working folder.

use std::error::Error;

use gridcast::formats::{Memory, load};
use gridcast::glam::{DVec2, UVec2};
use gridcast::render::{Filter, Frame, Layout, Settings, Setup, Shading, Size, reference};
use gridcast::world::{Camera, Scene};
use image::{Rgb, RgbImage};

const PANEL: UVec2 = UVec2::new(320, 200);
const GAP: u32 = 8;
const FOV_DEG: f64 = 110.0;

fn main() -> Result<(), Box<dyn Error>> {
    side_by_side(projections()?).save("projections.png")?;
    Ok(side_by_side(walks()?).save("walks.png")?)
}

/// A straight wall: by the camera plane, by even angles, and by even angles with plain distance.
fn projections() -> Result<[RgbImage; 3], Box<dyn Error>> {
    let (scene, mut setup) = (
        scene("version = 1\nfloor = 'tiles'\ngrid = \"222222222\\n.........\\n.........\"")?,
        Setup::default(),
    );
    let camera = Camera::new(4.5, 2.2, 270.0);
    let half_fov_rad = FOV_DEG.to_radians() / 2.0;
    let focal_px = f64::from(PANEL.x) / 2.0 / half_fov_rad.tan();
    let angle_rad = |x: u32| (2.0 * (f64::from(x) + 0.5) / f64::from(PANEL.x) - 1.0) * half_fov_rad;

    let plane = draw(&mut setup, &scene, &camera, PANEL, |it| it.fov_deg = Some(FOV_DEG));
    let plane_x = |x| (f64::from(PANEL.x) / 2.0 + focal_px * angle_rad(x).tan()) as u32;
    // The middle column of a frame is the one whose depth is its distance.
    let lone = |x| {
        let turned = Camera::new(4.5, 2.2, camera.angle_deg + angle_rad(x).to_degrees());
        let fov_deg = 2.0 * (15.5 / focal_px).atan().to_degrees();
        draw(&mut setup, &scene, &turned, PANEL.with_x(31), |it| it.fov_deg = Some(fov_deg))
    };
    let columns: Vec<Frame> = (0..PANEL.x).map(lone).collect();
    Ok([
        panel(|x, y| plane.colour(x, y)),
        panel(|x, y| plane.colour(plane_x(x), y)),
        panel(|x, y| columns[x as usize].colour(15, y)),
    ])
}

/// The points that each way of casting looks at, along a ray that clips a corner.
fn walks() -> Result<[RgbImage; 3], Box<dyn Error>> {
    let (scene, mut setup) = (scene("......2\n......2\n....2.2\n......2")?, Setup::default());
    let (origin, direction) = (DVec2::new(0.4, 3.6), DVec2::from_angle((-22.5f64).to_radians()));
    let camera = Camera::new(origin.x, origin.y, -22.5);
    let map = draw(&mut setup, &scene, &camera, PANEL, |it| {
        (it.layout, it.shading, it.fov_deg, it.view_distance) =
            (Layout::Map, Shading::Flat, Some(10.0), Some(0.1));
    });
    let is_open = |depth: &f64| {
        let cell = (origin + direction * (depth + 1e-9)).as_ivec2();
        scene.level().tile(cell).is_some_and(|tile| !tile.shape.is_solid())
    };
    let until_wall =
        |depths: Vec<f64>| depths[..=depths.iter().take_while(|it| is_open(it)).count()].to_vec();
    let crossings = |axis: usize| {
        let depths = (0..8).map(|line| (f64::from(line) - origin[axis]) / direction[axis]);
        Vec::from_iter(depths.filter(|&depth| depth > 0.0))
    };
    let sorted = |mut depths: Vec<f64>| {
        depths.sort_by(f64::total_cmp);
        depths
    };
    let (blue, green, red) = ([90, 170, 255], [110, 230, 120], [255, 110, 200]);
    let ways = [
        vec![(until_wall((1..40).map(|step| 0.35 * f64::from(step)).collect()), red)],
        vec![(until_wall(sorted(crossings(0))), blue), (until_wall(sorted(crossings(1))), red)],
        vec![(until_wall(sorted([crossings(0), crossings(1)].concat())), green)],
    ];
    // The map is drawn with half a cell to spare on each side.
    let px_per_cell = f64::from(PANEL.x) / 8.0;
    Ok(ways.map(|passes| {
        panel(|x, y| {
            let place = (UVec2::new(x, y).as_dvec2() + 0.5) / px_per_cell - 0.5 - origin;
            let is_near = |depth: &f64| place.distance(direction * *depth) < 0.09;
            let dot = passes.iter().find(|(depths, _)| depths.iter().any(is_near));
            let is_on_ray = place.perp_dot(direction).abs() < 0.015 && place.dot(direction) > 0.0;
            dot.map_or(if is_on_ray { [255; 3] } else { map.colour(x, y) }, |&(_, colour)| colour)
        })
    }))
}

fn scene(text: &str) -> Result<Scene, Box<dyn Error>> {
    let loaded = load(&Memory::default().with("a", text), "a".as_ref(), &Default::default())?;
    Ok(Scene::new(loaded.level)?)
}

fn draw(
    setup: &mut Setup,
    scene: &Scene,
    camera: &Camera,
    size: UVec2,
    change: impl Fn(&mut Settings),
) -> Frame {
    let (mut settings, mut frame) =
        (Settings::new(Size::fitting(size.x.into(), size.y.into())), Frame::default());
    settings.filter = Filter::Smooth;
    change(&mut settings);
    reference::render(&setup.plan(scene, camera, &settings, &[]), &mut frame);
    frame
}

fn panel(colour_at: impl Fn(u32, u32) -> [u8; 3]) -> RgbImage {
    RgbImage::from_fn(PANEL.x, PANEL.y, |x, y| Rgb(colour_at(x, y)))
}

fn side_by_side(panels: [RgbImage; 3]) -> RgbImage {
    RgbImage::from_fn(3 * PANEL.x + 2 * GAP, PANEL.y, |x, y| {
        let pixel =
            panels[(x / (PANEL.x + GAP)) as usize].get_pixel_checked(x % (PANEL.x + GAP), y);
        *pixel.unwrap_or(&Rgb([255; 3]))
    })
}
