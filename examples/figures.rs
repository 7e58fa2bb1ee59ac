//! Draws the two figures of `docs/caster.md` into the working folder. Each has three panels.

use std::error::Error;
use std::path::Path;

use gridcast::formats::{Memory, Options, load};
use gridcast::glam::{DVec2, UVec2};
use gridcast::render::{Filter, Frame, Layout, Settings, Setup, Shading, Size, reference};
use gridcast::world::{Camera, Rgb, Scene};
use image::RgbImage;

const PANEL_WIDTH: u32 = 320;
const PANEL_HEIGHT: u32 = 200;
const GAP_PX: u32 = 8;

const WHITE: Rgb = [255; 3];
const RED: Rgb = [255, 110, 200];
const GREEN: Rgb = [110, 230, 120];
const BLUE: Rgb = [90, 170, 255];

fn main() -> Result<(), Box<dyn Error>> {
    side_by_side(projections()?).save("projections.png")?;
    side_by_side(walks()?).save("walks.png")?;
    Ok(())
}

/// Draws a straight wall in three ways: with rays evenly spaced on the camera plane, with rays at
/// even angles, and with rays at even angles whose distance is taken for depth (the fisheye fault).
fn projections() -> Result<[RgbImage; 3], Box<dyn Error>> {
    const FOV_DEG: f64 = 110.0;
    /// Any odd width gives a frame a column that looks straight ahead.
    const STRIP_WIDTH: u32 = 31;

    let scene =
        parse("version = 1\nfloor = 'tiles'\ngrid = \"222222222\\n.........\\n.........\"")?;
    let camera = Camera::new(4.5, 2.2, 270.0);
    let mut setup = Setup::default();
    let half_width_px = f64::from(PANEL_WIDTH) / 2.0;
    let half_fov_rad = FOV_DEG.to_radians() / 2.0;
    let focal_px = half_width_px / half_fov_rad.tan();
    let even_angle_rad = |x: u32| ((f64::from(x) + 0.5) / half_width_px - 1.0) * half_fov_rad;

    let frame = draw(&mut setup, &scene, &camera, &settings(PANEL_WIDTH, FOV_DEG));
    let camera_plane = panel(|x, y| frame.colour(x, y));

    // Each column is taken from where the correct picture has a ray at that column's angle.
    let even_angles = panel(|x, y| {
        let source_x = half_width_px + focal_px * even_angle_rad(x).tan();
        frame.colour(source_x as u32, y)
    });

    // Depth equals distance only straight ahead, so each column is the middle of a narrow frame
    // with the same focal length, from a camera that is turned to that column's angle.
    let strip_fov_deg = 2.0 * (f64::from(STRIP_WIDTH) / 2.0 / focal_px).atan().to_degrees();
    let mut strips = Vec::new();
    for x in 0..PANEL_WIDTH {
        let turned = camera.with_angle_deg(camera.angle_deg + even_angle_rad(x).to_degrees());
        strips.push(draw(&mut setup, &scene, &turned, &settings(STRIP_WIDTH, strip_fov_deg)));
    }
    let fisheye = panel(|x, y| strips[x as usize].colour(STRIP_WIDTH / 2, y));

    Ok([camera_plane, even_angles, fisheye])
}

/// The points at which one pass along a ray looks at the map.
struct Pass {
    distances: Vec<f64>,
    colour: Rgb,
}

/// Draws the points that three ways of casting look at, along a ray that clips a corner: fixed
/// steps, one pass for each set of grid lines, and the DDA.
fn walks() -> Result<[RgbImage; 3], Box<dyn Error>> {
    const MARCH_STEP_CELLS: f64 = 0.35;
    const DOT_RADIUS_CELLS: f64 = 0.09;
    const RAY_HALF_WIDTH_CELLS: f64 = 0.015;

    let scene = parse("......2\n......2\n....2.2\n......2")?;
    let camera = Camera::new(0.4, 3.6, -22.5);
    let origin = camera.position;
    let direction = DVec2::from_angle(camera.angle_deg.to_radians());

    // The least field of view and view distance hide the map's own fan of rays.
    let map_settings = settings(PANEL_WIDTH, 10.0)
        .with_view_distance(Some(0.1))
        .with_layout(Layout::Map)
        .with_shading(Shading::Flat);
    let map = draw(&mut Setup::default(), &scene, &camera, &map_settings);

    // A pass visits its points from near to far, and stops at the first that is in a wall.
    let pass = |mut distances: Vec<f64>, colour: Rgb| {
        distances.sort_by(f64::total_cmp);
        let is_open = |distance: &&f64| {
            // The tiny step puts a point on a grid line into the cell beyond that line.
            let cell = (origin + direction * (*distance + 1e-9)).as_ivec2();
            scene.level().tile(cell).is_some_and(|tile| !tile.shape.is_solid())
        };
        let open_points = distances.iter().take_while(is_open).count();
        distances.truncate(open_points + 1);
        Pass { distances, colour }
    };
    let grid_crossings = |axis: usize| -> Vec<f64> {
        let distances = (0..8).map(|line| (f64::from(line) - origin[axis]) / direction[axis]);
        distances.filter(|&distance| distance > 0.0).collect()
    };
    let fixed_steps = (1..40).map(|step| MARCH_STEP_CELLS * f64::from(step)).collect();
    let marching = [pass(fixed_steps, RED)];
    let two_passes = [pass(grid_crossings(0), BLUE), pass(grid_crossings(1), RED)];
    let dda = [pass([grid_crossings(0), grid_crossings(1)].concat(), GREEN)];

    // The map is drawn with half a cell to spare on each side.
    let px_per_cell = f64::from(PANEL_WIDTH) / f64::from(scene.level().size().x + 1);
    let over_map = |passes: &[Pass]| {
        panel(|x, y| {
            let point = (UVec2::new(x, y).as_dvec2() + 0.5) / px_per_cell - 0.5;
            let offset = point - origin;
            let is_in_dot = |&along: &f64| offset.distance(direction * along) < DOT_RADIUS_CELLS;
            let is_on_ray = offset.perp_dot(direction).abs() < RAY_HALF_WIDTH_CELLS
                && offset.dot(direction) > 0.0;
            match passes.iter().find(|pass| pass.distances.iter().any(is_in_dot)) {
                Some(pass) => pass.colour,
                None if is_on_ray => WHITE,
                None => map.colour(x, y),
            }
        })
    };
    Ok([over_map(&marching), over_map(&two_passes), over_map(&dda)])
}

/// Makes a scene from the text of a level file.
fn parse(text: &str) -> Result<Scene, Box<dyn Error>> {
    let files = Memory::default().with("level", text);
    let loaded = load(&files, Path::new("level"), &Options::default())?;
    Ok(Scene::new(loaded.level)?)
}

fn settings(width: u32, fov_deg: f64) -> Settings {
    let size = Size::fitting(width.into(), PANEL_HEIGHT.into());
    Settings::new(size).with_filter(Filter::Smooth).with_fov_deg(Some(fov_deg))
}

fn draw(setup: &mut Setup, scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    let mut frame = Frame::default();
    reference::render(&setup.plan(scene, camera, settings, &[]), &mut frame);
    frame
}

fn panel(colour_at: impl Fn(u32, u32) -> Rgb) -> RgbImage {
    RgbImage::from_fn(PANEL_WIDTH, PANEL_HEIGHT, |x, y| colour_at(x, y).into())
}

fn side_by_side(panels: [RgbImage; 3]) -> RgbImage {
    let mut figure = RgbImage::from_pixel(3 * PANEL_WIDTH + 2 * GAP_PX, PANEL_HEIGHT, WHITE.into());
    for (index, panel) in (0..).zip(&panels) {
        image::imageops::replace(&mut figure, panel, index * i64::from(PANEL_WIDTH + GAP_PX), 0);
    }
    figure
}
