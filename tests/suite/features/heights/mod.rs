//! Levels with heights.

pub mod caps;
mod edges;
mod light;
mod solids;
mod views;

use gridcast::world::{Camera, Level, Slab, Slabs, TextureId, Tile};
use libtest_mimic::Trial;

use crate::support::{LevelBuilder, height};

pub fn trials() -> Vec<Trial> {
    let groups = [solids::trials, edges::trials, light::trials, views::trials, caps::trials];
    groups.into_iter().flat_map(|group| group()).collect()
}

/// Returns the tile of bare ground under the sky.
fn ground_at(builder: &LevelBuilder, floor_z: f64) -> Tile {
    Tile::open(builder.floor, None)
        .with_floor_height(height(floor_z))
        .with_riser(Some(builder.wall))
}

fn wall_up_to(builder: &LevelBuilder, top_z: f64) -> Tile {
    builder.tile('#').with_ceiling(None).with_wall_height(height(top_z))
}

/// Returns a slab for each pair of a bottom and a top.
fn slabs(heights: &[[f64; 2]], texture: TextureId) -> Slabs {
    let slab = |&[bottom, top]: &[f64; 2]| Slab::new(height(bottom), height(top), texture);
    Slabs::new(&heights.iter().map(slab).collect::<Vec<_>>()).unwrap()
}

/// Returns a yard with a porch, a low wall, two steps, a pit, a bridge and a tower, from west to
/// east. The tower has the builder's door texture, the bridge its jamb texture, and the tops of the
/// walls and of the porch its pushwall texture.
fn yard(builder: &LevelBuilder) -> Level {
    let rows = [
        "rr..w....b...",
        "rr..w.12.b...",
        "rr..w....b.TT",
        "rr..w....b.TT",
        "rr.....ppb...",
        "rr..w..ppb...",
    ];
    let ground = ground_at(builder, 0.0);
    let roof = Some(builder.pushwall);
    let porch = ground.with_ceiling(Some(builder.ceiling)).with_roof_height(height(1.25));
    let legend = [
        ('.', ground),
        ('r', porch.with_roof(roof)),
        ('w', wall_up_to(builder, 0.375).with_roof(roof)),
        ('1', ground_at(builder, 0.25)),
        ('2', ground_at(builder, 0.5)),
        ('p', ground_at(builder, -0.75)),
        ('b', ground.with_slabs(slabs(&[[1.25, 1.5]], builder.jamb))),
        (
            'T',
            wall_up_to(builder, 3.5).with_faces([builder.door; 4]).with_number(7).with_roof(roof),
        ),
    ];
    builder.level(&rows, &legend)
}

/// Returns views of the [`yard`]: from under the porch, from the porch's roof, from the pit, and
/// from above the tower.
fn yard_cameras() -> [Camera; 4] {
    [
        Camera::new(0.5, 2.75, 3.0),
        Camera::new(0.25, 4.25, -12.0).with_floor_height(1.25).with_pitch_deg(-8.0),
        Camera::new(7.25, 5.5, -35.0).with_floor_height(-0.75).with_pitch_deg(25.0),
        Camera::new(12.75, 3.25, 175.0).with_floor_height(3.5).with_pitch_deg(-25.0),
    ]
}
