//! What a surface mirrors. There is one bounce, so a mirror in a mirror shows its own texture. The
//! twin of this file is `shaders/mirrors.wgsl`.

use glam::{IVec2, IVec3, IVec4, Vec3Swizzles};

use super::colour::{is_opaque, lit, opacity_q7, over, under};
use super::cutouts::cutout_light;
use super::faces::is_jamb;
use super::fog::fog_at;
use super::sample::{LONGEST_FOOTPRINT_Q16, lod_of, mip_of, sample, tap_step_q16};
use super::shadows::baked_light;
use super::sky::sky_texel;
use super::surface::{SURFACE_BIAS_Q16, Seen, Surface, biased};
use super::tracer::{LONGEST_RAY_Q16, SMALLEST_PART_Q15, TOP, UNDERSIDE};
use super::tracer::{Obstacle, Ray3, Tracer, face_uv_q16, footprint_q16};
use super::vectors::{along_normal, dot_q15, is_normal_axis, mul_q15, normal_of, polar, turns_q16};
use crate::math::ONE_Q16;
use crate::render::plan::{Plan, View, unpack};
use crate::world::solids::{IS_BOX, SIDE_TEXTURE, Solid, gap_at};

/// Ripples are half as strong at this depth, in cells. Far ones are smaller than a pixel, and would
/// be noise.
pub const CALM_DEPTH: u32 = 8;

/// Follows the ray that a surface reflects, and blends the panes and sprites on its way under `front`.
pub fn reflection(plan: &Plan, mirror: &Surface, front: &mut u32) -> Seen {
    let ray = reflected_ray(&plan.view, mirror);
    for hit in Tracer::new(plan, ray, false) {
        let point_q16 = ray.point_q16(hit.distance_q16);
        // A pane or a sprite has baked light in a mirror, as it has when it is seen directly.
        let (face, texel, light) = match hit.what {
            Obstacle::Solid { cell, solid, face } => {
                return Seen::Surface(hit_surface(plan, &ray, point_q16, cell, solid, face));
            }
            Obstacle::Pane { face, texel } => {
                (face, texel, baked_light(plan.grid, plan.lightmap, point_q16, face))
            }
            Obstacle::Cutout { cutout, texel } => (0, texel, cutout_light(cutout, point_q16.z)),
        };
        let fog = fog_on(&plan.view, face, mirrored_depth_q16(&ray, point_q16));
        *front = under(*front, over(fog, lit(texel, light)), opacity_q7(texel));
        if is_opaque(*front) {
            break;
        }
    }
    Seen::Colour(sky_colour_along(plan, &ray))
}

fn reflected_ray(view: &View, mirror: &Surface) -> Ray3 {
    let face = mirror.face;
    let eye_q16 = view.origin_q16.extend(view.eye_z_q16);
    let incoming_q15 =
        polar(mirror.point_q16 - normal_of(face, SURFACE_BIAS_Q16) - eye_q16).unit_q15;
    let steepness_q15 = along_normal(incoming_q15, face).abs();

    // This is the reflection about a normal that is tilted by a small angle, to the first order.
    let is_normal = is_normal_axis(face);
    let tilt_q15 = IVec3::select(is_normal, IVec3::ZERO, ripples_q15(view, mirror));
    let outwards_q15 = (steepness_q15 - dot_q15(incoming_q15, tilt_q15)).max(SMALLEST_PART_Q15);
    let sideways_q15 = incoming_q15 + mul_q15(IVec3::splat(steepness_q15), tilt_q15);
    let direction_q15 = IVec3::select(is_normal, normal_of(face, outwards_q15), sideways_q15);

    let forward_q15 = (view.forward_q28 >> 13i32).extend(0);
    let facing_q15 = IVec3::select(is_normal, -forward_q15, forward_q15).xy();
    Ray3::new(mirror.point_q16, direction_q15, LONGEST_RAY_Q16, facing_q15, mirror.depth_q16)
}

/// Twice the slope of four waves that cross, each a parabola's stand-in for a sine.
fn ripples_q15(view: &View, mirror: &Surface) -> IVec3 {
    // The factors are quarters of a wave for each cell, and 65,536ths of a wave for each tick.
    let times = |value: i32, factors: [i32; 4]| IVec4::splat(value).wrapping_mul(factors.into());
    let places_q18 = times(mirror.point_q16.x, [7, -5, 13, -22])
        .wrapping_add(times(mirror.point_q16.y, [3, 10, -9, -13]))
        .wrapping_add(times(mirror.point_q16.z, [9, -8, 17, 23]));
    let times_q16 = times(view.tracing.tick as i32, [410, 470, 590, 730]);
    let phases_q16 = ((places_q18 >> 2i32).wrapping_add(times_q16) & 0xffff) - 0x8000i32;
    let waves_q15 = (phases_q16 * (0x8000i32 - phases_q16.abs())) >> 13i32;
    let sums = [[4, -2, 3, -2], [2, 4, -2, -1], [3, -3, 2, 2]].map(|it| waves_q15.dot(it.into()));
    let strength_q10 = (unpack(mirror.finish).y * 8 * 256 * CALM_DEPTH)
        / (256 * CALM_DEPTH + (mirror.depth_q16 >> 8));
    (IVec3::from(sums) * strength_q10 as i32) >> 17
}

/// The depth at which the mirrored camera sees a point of a reflected ray.
fn mirrored_depth_q16(ray: &Ray3, point_q16: IVec3) -> u32 {
    ray.depth_q16 + dot_q15(point_q16 - ray.origin_q16, ray.facing_q15.extend(0)).max(0) as u32
}

fn fog_on(view: &View, face: u32, depth_q16: u32) -> u32 {
    fog_at(view, depth_q16, if face >> 1 == 1 { view.side_shade_q8 } else { 256 })
}

/// The surface of a solid that a ray has hit near a point.
fn hit_surface(
    plan: &Plan,
    ray: &Ray3,
    near_q16: IVec3,
    cell: IVec2,
    solid: &Solid,
    face: u32,
) -> Surface {
    let block = plan.grid.block_at(cell);
    let is_box = solid.side & IS_BOX != 0;
    let (min_q16, max_q16, slide_q16) = if is_box {
        (block.min_q16, block.max_q16, block.slide_q16)
    } else {
        (IVec2::ZERO, IVec2::splat(ONE_Q16), IVec2::ZERO)
    };

    // Rounding is undone by putting the point on its face.
    let low_q16 = ((cell << 16i32) + min_q16).extend(solid.bottom_q16);
    let high_q16 = ((cell << 16i32) + max_q16).extend(solid.top_q16);
    let plane_q16 = if face & 1 == 1 { high_q16 } else { low_q16 };
    let point_q16 =
        IVec3::select(is_normal_axis(face), plane_q16, near_q16.min(high_q16 - 1).max(low_q16));
    let biased_q16 = biased(plan.grid, point_q16, face);

    let (texture, uv_q16, uv_direction_q15) = if face >= UNDERSIDE {
        (unpack(solid.flats)[usize::from(face != TOP)], point_q16.xy(), ray.direction_q15.xy())
    } else {
        let front = plan.grid.block_at(biased_q16.xy() >> 16);
        let floor_q16 = gap_at(plan.grid.bare_list(biased_q16.xy() >> 16), point_q16.z).floor_q16;
        let is_in_doorway =
            front.heights_q16.x == floor_q16 && point_q16.z & !0xffff < front.heights_q16.y;
        let shown = if is_in_doorway && is_jamb(block, front, face) { front } else { block };
        (
            if is_box { shown.faces[face as usize] } else { solid.side & SIDE_TEXTURE },
            face_uv_q16(point_q16, face, slide_q16, solid.anchor_q16()),
            face_uv_q16(ray.direction_q15, face, IVec2::ZERO, 0),
        )
    };

    // The footprint is longer the more the ray grazes, and the taps lie along it.
    let depth_q16 = mirrored_depth_q16(ray, point_q16);
    let width_q16 = footprint_q16(plan, depth_q16).min(0x10000);
    let steepness_q15 = along_normal(ray.direction_q15, face).unsigned_abs();
    let length_q16 = ((width_q16 << 15) / steepness_q15).min(LONGEST_FOOTPRINT_Q16);
    let mip =
        mip_of(plan, texture, lod_of(&plan.view, plan.features, width_q16.max(length_q16 / 4)));
    let tap_step_q16 = tap_step_q16(plan.features, length_q16, unpack(mip.size).x);
    let texel = sample(plan, mip, uv_q16, (uv_direction_q15 * tap_step_q16 as i32) >> 15);
    let fog = fog_on(&plan.view, face, depth_q16);
    Surface { point_q16: biased_q16, face, texel, finish: 0, fog, depth_q16 }
}

/// The sky at the end of a reflected ray, or fog where it has no picture.
fn sky_colour_along(plan: &Plan, ray: &Ray3) -> u32 {
    let (view, direction_q15) = (&plan.view, ray.direction_q15);
    let is_void = direction_q15.z < 0 && view.sky_horizon_q16 == ONE_Q16 as u32;
    if view.sky_mip == u32::MAX || is_void {
        return view.fog_colour;
    }
    let level_q15 = polar(direction_q15.with_z(0)).length.max(1);
    let slope_q12 = ((direction_q15.z.unsigned_abs() << 12) / level_q15).min(0xffff);
    let rise_q16 =
        8 * ((i64::from(view.tracing.sky_radius_q16) * i64::from(slope_q12)) >> 15) as i32;
    let v_q16 = view.sky_horizon_q16 as i32 - rise_q16 * direction_q15.z.signum();
    let uv_q16 = IVec2::new(turns_q16(direction_q15.xy()) as i32, v_q16.clamp(0, 0xffff));
    // The sky has no fog of its own, but a far mirror must not shine through the fog in front of it.
    over(
        fog_at(view, ray.depth_q16, 256),
        sky_texel(plan, plan.mips[view.sky_mip as usize], uv_q16),
    )
}
