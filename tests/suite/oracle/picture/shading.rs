//! Turning a ray's hits into a colour: point sampling, fog, and front-to-back compositing.

use std::f64::consts::TAU;

use gridcast::glam::{DVec2, DVec3, IVec2};
use gridcast::world::{Rgb, Scene, TICKS_PER_SECOND, Texture, TextureId};

use super::geometry::{Side, Z};
use super::tracer::{Hit, Surface, Tracer};

/// The levels of 255 that the renderer's integers may lose when they apply fog or side shade.
const FOG_ROUNDING: f64 = 3.0;
/// The levels of 255 that they may lose each time that they blend a translucent layer.
const BLEND_ROUNDING: f64 = 1.5;

/// What one ray shows.
pub struct Sample {
    /// Each channel runs from 0 to 255.
    pub colour: DVec3,
    /// How far each channel of the renderer's colour may be from `colour`.
    pub tolerance: f64,
    /// The textures that show in it, from near to far.
    pub textures: Vec<TextureId>,
    /// The texel of a floor or ceiling that shows in it. Texels are counted on from one repeat of
    /// the texture to the next.
    pub horizontal_texel: Option<(TextureId, IVec2)>,
    /// Whether it shows a surface at a depth of zero.
    pub touches_eye: bool,
}

impl Sample {
    /// Returns whether the renderer may show this sample in a colour.
    pub fn allows(&self, colour: Rgb) -> bool {
        // The tiny term allows for the rounding of the tracer's own arithmetic.
        (to_vector(colour) - self.colour).abs().max_element() <= self.tolerance + 1e-9
    }
}

/// A texel on the path of a ray.
struct Fragment {
    texture: TextureId,
    view: u32,
    /// With `None`, the texture's animation plays.
    frame: Option<u32>,
    /// The texture coordinates, before they wrap.
    uv: DVec2,
    fog_depth: f64,
    /// The side of a solid that it lies on.
    side: Option<Side>,
}

impl Fragment {
    fn of_hit(hit: &Hit, eye: DVec3) -> Self {
        let Hit { depth: fog_depth, uv, .. } = *hit;
        match hit.surface {
            Surface::Solid(solid, side) => {
                let texture = solid.texture(side, hit.z, eye);
                Self { texture, view: 0, frame: None, uv, fog_depth, side: Some(side) }
            }
            Surface::Sprite(quad) => Self {
                texture: quad.texture,
                view: quad.view,
                frame: quad.frame,
                uv,
                fog_depth,
                side: None,
            },
        }
    }

    /// The sky is a cylinder with square texels. Above and below it the nearest row repeats, but one
    /// that stands on the horizon ends there. No fog lies over it.
    fn of_sky(scene: &Scene, direction: DVec3) -> Option<Self> {
        let level = scene.level();
        let texture = level.atmosphere.sky?;
        let horizon = level.atlas[texture].horizon();
        if horizon == 1.0 && direction.z <= 0.0 {
            return None;
        }
        let size = size_of(&level.atlas[texture]);
        let radius_texels = size.x / TAU;
        let height_texels = radius_texels * direction.z / direction.truncate().length();
        let u = direction.truncate().to_angle() / TAU;
        let v = (horizon - height_texels / size.y).clamp(0.0, 1.0 - 0.5 / size.y);
        let uv = DVec2::new(u, v);
        Some(Self { texture, view: 0, frame: None, uv, fog_depth: 0.0, side: None })
    }

    /// Returns the texel under `uv`, before it wraps.
    fn texel(&self, scene: &Scene) -> IVec2 {
        (self.uv * size_of(&scene.level().atlas[self.texture])).floor().as_ivec2()
    }

    fn rgba(&self, scene: &Scene) -> [u8; 4] {
        let texture = &scene.level().atlas[self.texture];
        let frame = match self.frame {
            Some(frame) => frame.min(texture.frames() - 1),
            None => scene.tick * texture.fps() / TICKS_PER_SECOND % texture.frames(),
        };
        let picture = texture.pictures().nth((self.view * texture.frames() + frame) as usize);
        let size = size_of(texture).as_ivec2();
        let texel = self.texel(scene).rem_euclid(size);
        picture.unwrap()[(texel.y * size.x + texel.x) as usize].rgba()
    }
}

/// Returns the texel that a hit shows, with straight alpha.
pub fn texel_of(tracer: &Tracer, hit: &Hit) -> [u8; 4] {
    Fragment::of_hit(hit, tracer.lens.eye()).rgba(tracer.scene)
}

/// Whether a hit is on an opaque surface that reflects all light.
fn is_mirror(tracer: &Tracer, hit: &Hit) -> bool {
    let texture = &tracer.scene.level().atlas[Fragment::of_hit(hit, tracer.lens.eye()).texture];
    let is_opaque = matches!(hit.surface, Surface::Solid(solid, _) if !solid.is_masked);
    tracer.shows_mirrors && is_opaque && texture.reflect() == 1.0
}

/// Composites the hits of the ray through a point over the sky, or over the fog if there is no sky.
pub fn shade(tracer: &Tracer, at_px: DVec2, hits: &[Hit]) -> Sample {
    let scene = tracer.scene;
    let atmosphere = &scene.level().atmosphere;
    let fog_colour = to_vector(atmosphere.fog_colour);
    let fog_distance = atmosphere.fog_distance.unwrap_or(f64::INFINITY).min(tracer.view_distance);
    let mut hits = hits.to_vec();
    let mut direction = tracer.lens.ray(at_px).direction;
    if let Some(mirror) = hits.pop_if(|hit| is_mirror(tracer, hit)) {
        let (reflected, new_direction) = tracer.reflect(at_px, &mirror);
        hits.extend(reflected);
        direction = new_direction;
    }
    let sky = Fragment::of_sky(scene, direction);

    let mut sample = Sample {
        colour: DVec3::ZERO,
        tolerance: 0.0,
        textures: vec![],
        horizontal_texel: None,
        touches_eye: hits.first().is_some_and(|hit| hit.depth == 0.0),
    };
    let mut transmittance = 1.0;
    for fragment in hits.iter().map(|hit| Fragment::of_hit(hit, tracer.lens.eye())).chain(sky) {
        let [red, green, blue, alpha] = fragment.rgba(scene);
        // Alpha counts in 256ths, except that 255 is opaque.
        let opacity = if alpha == 255 { 1.0 } else { f64::from(alpha) / 256.0 };
        let weight = transmittance * opacity;
        if weight == 0.0 {
            continue;
        }
        let is_shaded = matches!(fragment.side, Some(Side::North | Side::South));
        let brightness = if is_shaded { atmosphere.side_shade } else { 1.0 };
        let visibility = (1.0 - fragment.fog_depth / fog_distance).max(0.0).powi(2);
        let colour = to_vector([red, green, blue]) * brightness;
        sample.colour += weight * fog_colour.lerp(colour, visibility);
        transmittance *= 1.0 - opacity;

        if visibility * brightness < 1.0 {
            sample.tolerance += weight * FOG_ROUNDING;
        }
        if weight < 1.0 {
            sample.tolerance += BLEND_ROUNDING;
        }
        sample.textures.push(fragment.texture);
        if fragment.side.is_some_and(|side| side.axis() == Z) {
            sample.horizontal_texel = Some((fragment.texture, fragment.texel(scene)));
        }
    }
    // Behind a translucent layer, the fog is blended as any other backdrop is.
    sample.colour += transmittance * fog_colour;
    if transmittance > 0.0 && transmittance < 1.0 {
        sample.tolerance += BLEND_ROUNDING;
    }
    sample
}

fn to_vector(colour: Rgb) -> DVec3 {
    DVec3::from(colour.map(f64::from))
}

fn size_of(texture: &Texture) -> DVec2 {
    DVec2::new(texture.width().into(), texture.height().into())
}
