//! Holds the shaders' structs and constants to their Rust twins, with no GPU.

use std::collections::BTreeSet;
use std::mem::offset_of;

use strum::VariantArray;

use super::chunk::{Bases, BatchView, RECORD_VECTORS};
use super::pipelines::{Entry, Variant};
use super::resources::{self, GridLayout};
use super::schedule::{self, ScanRange, Schedule};
use super::shaders::{Module, validate};
use super::upload::WordTexture;
use super::{Shaders, StripRows};
use crate::render::common::rows::{Row, RowSlopes};
use crate::render::common::{
    colour, cutouts, ids, light, mirrors, runs, sample, shadows, surface, tracer,
};
use crate::render::plan::{self, Billboard, Features, MapView, Mip, RayBasis, SkyColumn, View};
use crate::render::tracing::{self, Cutout, PointLight, Tracing};
use crate::render::{Shading, scan, setup};
use crate::world::dda::{self, Hit};
use crate::world::grid::{self, Block};
use crate::world::light_tiles;
use crate::world::solids::{self, Solid};
use crate::{limits, math};

fn parse(module: Module) -> naga::Module {
    validate(&Shaders::default().source(module)).unwrap()
}

fn module() -> naga::Module {
    parse(Module::Frame)
}

/// The size of a WGSL struct, and the name and offset of each member.
fn wgsl_layout<'a>(module: &'a naga::Module, name: &str) -> (usize, Vec<(&'a str, usize)>) {
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
    let offsets = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize));
    (*span as usize, offsets.collect())
}

#[test]
fn structs_are_laid_out_alike() {
    macro_rules! check {
        ($module:expr; $($name:ident: $($field:ident)*;)*) => {
            let module = parse($module);
            $(
            let offsets = vec![$((stringify!($field), offset_of!($name, $field))),*];
            assert_eq!(wgsl_layout(&module, stringify!($name)), (size_of::<$name>(), offsets));
        )*};
    }
    check! {
        Module::Batch;
        BatchView: view grid bases;
        Bases: level_words blocks mips texels sky_columns bins billboards rows first_runs records
            colours ids depths padding;
    }
    check! {
        Module::Frame;
        View: origin_q16 forward_q28 half_step_q28 viewport_px common_flats horizon_q3 focal_q16
            eye_z_q16 range_q16 angle_q32 sky_mip shading side_shade_q8 fog_colour
            fog_distance_q16 largest_flat_texels bin_shift bins_across sky_horizon_q16 tracing;
        Tracing: to_sun_q15 top_q16 sun_colour_q8 sky_radius_q16 window_corner window_size tick
            has_indirect_lightmap padding;
        PointLight: position_q16 radius_q16 colour_q8 padding;
        Cutout: centre_q16 top_q16 height_q16 width_q16 u_per_cell_q16 v_per_cell_q16 angle_q16 mip
            view_texels padding light more_padding;
        MapView: corner_q16 camera_q2 scale_q16 half_fov_q14 left_px right_px;
        GridLayout: size cells_base solids_base lightmap_base light_planes top_q16 has_heights
            indirect_base padding;
        Schedule: strip_rows band_rows first_row rows first_column columns padding;
        ScanRange: first_ray end_ray columns range_q16 has_turns padding more_padding;
        Mip: base size;
        RayBasis: origin_q16 forward_q28 half_step_q28 eye_z_q16 padding;
        RowSlopes: depth_q16 footprint_q16 length_q16 fog_part_q18;
        Row: depth_q16 fog lod tap_step_q16;
        SkyColumn: angle_q32 depth_q16;
        Billboard: mip depth_q16 columns_q3 rows_q3 u_q32 u_step_q32 v_q32 v_step_q32 fog light
            storey_rows_q3 id;
        Solid: bottom_q16 top_q16 flats side;
        Block: min_q16 max_q16 slide_q16 padding faces flags number heights_q16;
        Hit: cell point_q16 face depth_q16 u_q16 steps;
    }
}

#[test]
fn tables_are_uploaded_where_the_shaders_look() {
    let module = module();
    let offsets = |name| Vec::from_iter(wgsl_layout(&module, name).1.into_iter().map(|it| it.1));
    assert_eq!(offsets("LevelBuffer"), [0, resources::LEVEL_MIPS, resources::LEVEL_WORDS]);
    assert_eq!(
        offsets("ViewBuffer"),
        [
            0,
            resources::VIEW_SKY,
            resources::VIEW_BINS,
            resources::VIEW_FINISHES,
            resources::VIEW_LIGHT_LISTS,
            resources::VIEW_CUTOUT_LISTS,
            resources::VIEW_POINT_LIGHTS,
            resources::VIEW_CUTOUTS,
            resources::VIEW_BILLBOARDS
        ]
    );
    assert_eq!(
        offsets("CastBuffer"),
        [0, resources::CAST_ROWS, resources::CAST_FIRST_RUNS, resources::CAST_RECORDS]
    );
}

/// Mesa's OpenGL takes seconds and gigabytes to link a shader with a long one.
#[test]
fn no_array_of_structs_has_a_fixed_length() {
    let module = module();
    for (_, ty) in module.types.iter() {
        if let naga::TypeInner::Array { base, size: naga::ArraySize::Constant(_), .. } = ty.inner {
            let element = &module.types[base];
            assert!(!matches!(element.inner, naga::TypeInner::Struct { .. }), "{:?}", element.name);
        }
    }
}

fn constant(module: &naga::Module, name: &str) -> Option<u32> {
    let (_, constant) = module.constants.iter().find(|it| it.1.name.as_deref() == Some(name))?;
    match module.global_expressions[constant.init] {
        naga::Expression::Literal(naga::Literal::U32(value)) => Some(value),
        naga::Expression::Literal(naga::Literal::I32(value)) => Some(value as u32),
        _ => None,
    }
}

#[test]
fn constants_agree() {
    let module = module();
    let wgsl_value = |name: &str| constant(&module, name);
    macro_rules! check {
        ($($module:ident: $($name:ident)*;)*) => {$($(
            assert_eq!(wgsl_value(stringify!($name)), Some($module::$name as u32), stringify!($name));
        )*)*};
    }
    check! {
        math: ONE_Q16 ONE_Q28 FAR_Q16 Q16_FROM_Q3;
        plan: MAX_COLUMNS MAX_ROWS MAX_MIPS FINEST_LOD_TEXELS LODS MEAN_LOD;
        setup: MAX_BIN_WORDS;
        grid: MAX_BLOCKS SOLID SEE_THROUGH JAMBS;
        solids: LIST_SOLIDS BLOCK_SOLIDS ENDLESS_Q16 SKY SIDE_TEXTURE IS_BOX HANGS_FROM_TOP;
        runs: GROUND_SLOT ROOF_SLOT OPEN_SKY;
        schedule: LANES ROUND_COLUMNS;
        resources: MAX_BANDS;
        dda: MISS;
        ids: NO_ID NO_DEPTH FIRST_WALL_KIND FLOOR_KIND CEILING_KIND KIND_SHIFT CELL_BITS ID_OPACITY_Q7;
        scan: MISSED;
        light_tiles: LUXELS_ACROSS PLANE_LUXELS FLAT_PLANES NEUTRAL_LIGHT;
        colour: RGB RED_BLUE OPAQUE TRANSPARENT;
        light: SQUARE_SHIFT;
        tracing: WINDOW_CELLS MAX_LIST_WORDS MAX_POINT_LIGHTS CELL_LIGHTS CELL_CUTOUTS;
        tracer: UNDERSIDE TOP LONGEST_RAY_Q16 SMALLEST_PART_Q15;
        cutouts: HOLDS_LIGHT_Q16;
        surface: SURFACE_BIAS_Q16;
        shadows: ON_CELL_Q16;
        mirrors: CALM_DEPTH;
        sample: LONGEST_FOOTPRINT_Q16 ONE_TAP_TEXELS_Q16;
    }
    for (name, limit) in [
        ("MAX_PANES", limits::PANES),
        ("MAX_PANE_SPANS", limits::PANE_SPANS),
        ("MAX_TEXTURES", limits::TEXTURES),
        ("MAX_CUTOUTS", limits::SPRITES),
        ("MAX_RUNS", limits::RUNS),
        ("MAX_OPENINGS", limits::OPENINGS),
        ("MAX_BOUNDARIES", limits::BOUNDARIES),
    ] {
        assert_eq!(wgsl_value(name), Some(limit as u32), "{name}");
    }
    let in_batch = |name| constant(&parse(Module::Batch), name);
    assert_eq!(in_batch("RECORD_VECTORS"), Some(RECORD_VECTORS as u32));
    assert_eq!(in_batch("BILLBOARD_WORDS"), Some(size_of::<Billboard>() as u32 / 4));
    assert_eq!(wgsl_value("ATLAS_SIDE_SHIFT"), Some(WordTexture::SIDE.ilog2()));
    for &shading in Shading::VARIANTS {
        let name = format!("SHADING_{shading}").to_uppercase();
        assert_eq!(wgsl_value(&name), Some(shading as u32), "{name}");
    }
}

#[test]
fn a_pipeline_is_given_exactly_the_constants_that_its_entry_point_uses() {
    for &entry in Entry::VARIANTS {
        let mut module = parse(entry.module());
        module.entry_points.retain(|it| it.name == <&str>::from(entry));
        assert_eq!(module.entry_points.len(), 1, "{entry:?}");
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let used: BTreeSet<&str> =
            module.overrides.iter().filter_map(|(_, it)| it.name.as_deref()).collect();
        let constants = Variant::new(entry, Features::NONE, StripRows::HARDWARE).constants();
        assert_eq!(BTreeSet::from_iter(constants.iter().map(|it| it.0)), used, "{entry:?}");
    }
}

/// The tool that checks the shaders with AMD's compiler takes this default.
#[test]
fn the_default_of_held_rows_is_the_strip_height_on_hardware() {
    let module = module();
    let is_held_rows = |it: &&naga::Override| it.name.as_deref() == Some("HELD_ROWS");
    let held_rows = module.overrides.iter().map(|(_, it)| it).find(is_held_rows).unwrap();
    let expected = naga::Expression::Literal(naga::Literal::U32(StripRows::HARDWARE.get()));
    assert_eq!(module.global_expressions[held_rows.init.unwrap()], expected);
}
