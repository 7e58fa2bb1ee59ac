//! Holds the shaders' structs and constants to their Rust twins, with no GPU.

use std::mem::offset_of;

use strum::VariantArray;

use super::pipelines::Entry;
use super::schedule::{LANES, Schedule};
use super::{Shaders, buffers, scanner};
use crate::render::Shading;
use crate::render::plan::{self, Bearing, Billboard, Mip, Row, Span, View};
use crate::render::reference::{colour, sample};
use crate::render::scan::{self, Eye};
use crate::world::dda::{self, Hit};
use crate::world::grid::{self, Block};
use crate::world::lightmap;
use crate::{limits, math};

fn module() -> naga::Module {
    Shaders::default().validate().unwrap()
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
    let module = module();
    macro_rules! check {
        ($($name:ident: $($field:ident)*;)*) => {$(
            let offsets = vec![$((stringify!($field), offset_of!($name, $field))),*];
            assert_eq!(wgsl_layout(&module, stringify!($name)), (size_of::<$name>(), offsets));
        )*};
    }
    check! {
        View: origin_q16 forward_q28 half_step_q28 map_size frame_size common_flats map_corner_q16
            map_camera_q2 map_scale_q16 half_fov_q14 cast_width scene_width horizon_q3 focal_q16
            eye_q16 range_q16 angle_q32 sky_mip shading side_shade_q8 fog_colour fog_distance_q16
            bin_shift bins_across;
        Schedule: strip_rows band_rows cells_base lightmap_base;
        Mip: base size;
        Eye: origin_q16 forward_q28 half_step_q28;
        Row: depth_q16 fog mip_class spread_q16;
        Bearing: angle_q32 depth_q16;
        Billboard: mip depth_q16 columns_q3 rows_q3 u_q32 u_step_q32 v_q32 v_step_q32 fog light
            padding;
        Span: mip rows depth_q16 u_and_spread_q16 v_q32 v_step_q32 fog light padding;
        Block: min_q16 max_q16 slide_q16 faces flats flags number;
        Hit: cell point_q16 face depth_q16 u_q16 steps;
    }
}

#[test]
fn tables_are_uploaded_where_the_shaders_look() {
    let module = module();
    let offsets = |name| Vec::from_iter(wgsl_layout(&module, name).1.into_iter().map(|it| it.1));
    assert_eq!(offsets("GridBuffer"), [0, buffers::GRID_WORDS]);
    assert_eq!(offsets("AtlasBuffer"), [0, buffers::ATLAS_TEXELS]);
    assert_eq!(offsets("CastBuffer"), [0, buffers::CAST_SPANS]);
    assert_eq!(
        offsets("SetupBuffer"),
        [0, buffers::SETUP_BEARINGS, buffers::SETUP_BILLBOARDS, buffers::SETUP_BINS]
    );
}

#[test]
fn constants_agree() {
    let module = module();
    let wgsl_value = |name: &str| {
        let (_, constant) =
            module.constants.iter().find(|it| it.1.name.as_deref() == Some(name))?;
        match module.global_expressions[constant.init] {
            naga::Expression::Literal(naga::Literal::U32(value)) => Some(value),
            naga::Expression::Literal(naga::Literal::I32(value)) => Some(value as u32),
            _ => None,
        }
    };
    macro_rules! check {
        ($($module:ident: $($name:ident)*;)*) => {$($(
            assert_eq!(wgsl_value(stringify!($name)), Some($module::$name as u32), stringify!($name));
        )*)*};
    }
    check! {
        math: ONE_Q16 ONE_Q28 FAR_Q16;
        plan: MAX_COLUMNS MAX_ROWS MAX_BILLBOARDS MAX_MIPS MIP_CLASSES FLAT_CLASS;
        grid: MAX_BLOCKS SOLID SEE_THROUGH JAMBS SKY;
        dda: MISS;
        scan: MISSED;
        scanner: SCAN_ROW;
        lightmap: LATTICE_SIDE LATTICE_WORDS PATCH_WORDS NEUTRAL_LIGHT;
        colour: RGB RED_BLUE GREEN OPAQUE CLEAR;
        sample: FLOOR CEILING HALF_HEIGHT;
    }
    assert_eq!(wgsl_value("LANES"), Some(LANES));
    assert_eq!(wgsl_value("MAX_PANES"), Some(limits::PANES as u32));
    for &shading in Shading::VARIANTS {
        let name = format!("SHADING_{shading}").to_uppercase();
        assert_eq!(wgsl_value(&name), Some(shading as u32), "{name}");
    }
}

#[test]
fn every_entry_point_exists() {
    let module = module();
    for &entry in Entry::VARIANTS {
        assert!(module.entry_points.iter().any(|it| it.name == <&str>::from(entry)), "{entry:?}");
    }
}
