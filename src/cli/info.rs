//! `gridcast info`: checks a level, and prints its format, size, start and contents as text or
//! JSON.

use serde_json::json;

use super::args::LevelArgs;
use super::{Failure, print};
use crate::formats::Loaded;
use crate::world::Shape;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let Loaded { level, format, maps, is_mandatory, .. } = args.level.load()?;
    let size = level.size();
    let start = level.start;
    let enemies = level.enemies().count();
    let counts = [
        ("walls", level.count(Shape::is_solid)),
        ("doors", level.count(|shape| matches!(shape, Shape::Door(_)))),
        ("pushwalls", level.count(|shape| shape == Shape::Pushwall)),
        ("panes", level.count(|shape| matches!(shape, Shape::Pane(_)))),
        ("sprites", level.sprites.len() - enemies),
        ("enemies", enemies),
        ("lights", level.lights.len()),
        ("textures", level.atlas.iter().len()),
    ];
    let [x, y] = start.position.to_array();
    let angle = start.angle_deg;
    if args.json {
        let mut report =
            json!({ "name": level.name, "format": format, "width": size.x, "height": size.y });
        for (what, count) in counts {
            report[what] = count.into();
        }
        report["start"] = json!({ "x": x, "y": y, "angle": angle });
        if let Some(is_mandatory) = is_mandatory {
            report["mandatory"] = is_mandatory.into();
        }
        if !maps.is_empty() {
            report["maps"] =
                maps.iter().map(|(map, name)| json!({ "map": map, "name": name })).collect();
        }
        return print(report);
    }
    print(format!(
        "name       {}\nformat     {format}\nsize       {}x{}",
        level.name, size.x, size.y
    ))?;
    print(format!("start      {x},{y} facing {angle} degrees"))?;
    for (what, count) in counts {
        if count > 0 {
            print(format!("{what:<11}{count}"))?;
        }
    }
    match is_mandatory {
        Some(true) => print("verdict    valid under the mandatory rules")?,
        Some(false) => {
            print("verdict    not valid under the mandatory rules; valid as a bonus scene")?
        }
        None => {}
    }
    for (map, name) in maps {
        print(format!("--map {map:<5}{name}"))?;
    }
    Ok(())
}
