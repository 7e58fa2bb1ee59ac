//! `gridcast cast`: casts one ray for each column of a frame, and prints what each hit as a table
//! or as JSON.

use pollster::block_on;
use serde_json::{Value, json};

use super::args::{BackendArgs, CameraArgs, LevelArgs, size};
use super::given::Given;
use super::{Failure, print};
use crate::bench::set_moment;
use crate::render::{ColumnHit, Frame, Settings, Setup, Size};
use crate::world::Scene;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    level: LevelArgs,
    /// The size of the frame: there is a ray for each column
    #[arg(long, value_name = "WxH", default_value_t = size(640, 360))]
    size: Size,
    /// Set doors and pushwalls from this number, as `compare` does
    #[arg(long, value_name = "N", default_value_t = 0)]
    moment: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let level = args.level.load()?.level;
    let mut camera = level.start;
    let mut settings = Settings::new(args.size);
    args.camera.apply(&level, &mut camera, &mut settings)?;
    let mut scene = Scene::new(level)?;
    set_moment(&mut scene, args.moment);

    let mut setup = Setup::default();
    let plan = setup.plan(&scene, &camera, &settings, &[]);
    let hits = block_on(args.backend.open(&args.given)?.render(&plan, &mut Frame::default()))?;
    if args.json {
        return print(json!({ "columns": hits.iter(&scene).map(to_json).collect::<Vec<_>>() }));
    }
    print("column  cell        face    wall        depth        u  steps")?;
    print(hits.iter(&scene).enumerate().map(to_line).collect::<Vec<_>>().join("\n"))
}

fn to_json(ColumnHit { wall, depth, steps }: ColumnHit) -> Value {
    let Some(wall) = wall else { return json!({ "hit": false, "steps": steps }) };
    json!({
        "hit": true,
        "cell": wall.cell.to_array(),
        "face": wall.face.name(),
        "wall": wall.number,
        "depth": depth,
        "u": wall.u,
        "steps": steps,
    })
}

fn to_line((column, ColumnHit { wall, depth, steps }): (usize, ColumnHit)) -> String {
    let what = wall.map_or("nothing".into(), |wall| {
        let cell = format!("{},{}", wall.cell.x, wall.cell.y);
        format!("{cell:<12}{:<6}{:>6}{depth:>13.5}{:>9.5}", wall.face.name(), wall.number, wall.u)
    });
    format!("{column:>6}  {what:<46}{steps:>7}")
}
