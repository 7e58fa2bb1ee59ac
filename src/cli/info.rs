//! `gridcast info`: checks a level, and prints its format, size, start, contents and heights as
//! text or JSON.

use serde::Serialize;
use serde_json::json;

use super::args::LevelArgs;
use super::{Failure, print};
use crate::formats::Loaded;
use crate::world::lifts::lifts_of;
use crate::world::{Level, Shape, solids};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The range of a level's heights, in cells.
#[derive(Serialize)]
struct Heights {
    /// The lowest of the grounds, the tops of slabs and the ends of lifts, in cells with no wall.
    lowest_floor: f64,
    highest_floor: f64,
    /// The top of the highest solid.
    top: f64,
    /// The height of what the player starts on.
    start_z: f64,
}

impl Heights {
    fn of(level: &Level) -> Self {
        let open = level.tiles().iter().filter(|tile| tile.shape != Shape::Wall);
        let floors = open.flat_map(|tile| {
            let slabs = tile.slabs.iter().map(|slab| slab.top);
            slabs.chain([tile.floor_height]).chain(tile.lift_height)
        });
        Self {
            lowest_floor: floors.clone().min().unwrap_or_default().cells(),
            highest_floor: floors.max().unwrap_or_default().cells(),
            top: level.tiles().iter().map(solids::top_of).max().unwrap_or_default().cells(),
            start_z: level.start.floor_height,
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let Loaded { level, format, warnings, maps, is_mandatory, .. } = args.level.load()?;
    let size = level.size();
    let start = level.start;
    let enemies = level.enemies().count();
    let counts = [
        ("walls", level.count(Shape::is_solid)),
        ("doors", level.count(|shape| matches!(shape, Shape::Door(_)))),
        ("pushwalls", level.count(|shape| shape == Shape::Pushwall)),
        ("panes", level.count(|shape| matches!(shape, Shape::Pane(_)))),
        ("slabs", level.cells().map(|(_, tile)| tile.slabs.len()).sum()),
        ("lifts", lifts_of(&level).len()),
        ("sprites", level.sprites.len() - enemies),
        ("enemies", enemies),
        ("lights", level.lights.len()),
        ("textures", level.atlas.iter().len()),
    ];
    let [x, y] = start.position.to_array();
    let angle = start.angle_deg;
    let heights = level.has_heights().then(|| Heights::of(&level));
    if args.json {
        let mut report =
            json!({ "name": level.name, "format": format, "width": size.x, "height": size.y });
        for (what, count) in counts {
            report[what] = count.into();
        }
        report["start"] = json!({ "x": x, "y": y, "angle": angle });
        report["heights"] = json!(heights);
        report["warnings"] = warnings.len().into();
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
    if let Some(Heights { lowest_floor, highest_floor, top, start_z }) = heights {
        let floors = format!("floors from {lowest_floor} to {highest_floor}");
        print(format!("heights    {floors}, solids up to {top}, the start at {start_z}"))?;
    }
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
